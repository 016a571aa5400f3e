"""Mutation testing and branch coverage of the kernel."""
