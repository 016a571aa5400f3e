"""Checks for the inequalities of theory papers, with certificates that replay."""

__version__ = "0.1.0"
