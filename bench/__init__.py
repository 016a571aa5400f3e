"""Benchmarks. Run `python -m bench` from the root of the repository."""
