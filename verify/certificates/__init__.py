"""Certificates: their format, their files and their replay. Nothing here imports more than the kernel."""
