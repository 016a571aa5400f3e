"""The normal form of terms under given facts, and the signs that follow from those facts at a glance."""

from . import elementary, gammas, orthogonal, trigonometry  # noqa: F401 (they register their normal forms)
from .core import Algebra, algebra_of

__all__ = ["Algebra", "algebra_of"]
