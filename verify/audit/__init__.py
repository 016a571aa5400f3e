"""Audits of papers: their checks and lemmas, how these run, and their results."""
