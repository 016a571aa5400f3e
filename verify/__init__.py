"""Checks for the inequalities of theory papers, with certificates that replay."""
