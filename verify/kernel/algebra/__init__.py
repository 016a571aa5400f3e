"""The normal form of terms under given facts, and the signs that follow from those facts at a glance."""

from ..arrays import numbers  # noqa: F401 (it registers)
from . import binders, elementary, gammas, orthogonal, trigonometry, zeta_uppergamma  # noqa: F401 (they register)
from .core import Algebra, algebra_of

__all__ = ["Algebra", "algebra_of"]
