"""The audit of "The Price of Hidden Curvature" (Rajaraman): a d^(5/4) sqrt(T) lower bound for bandit convex problems."""

from . import first_steps  # noqa: F401
from .notation import paper

__all__ = ["paper"]
