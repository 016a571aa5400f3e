"""The audit of "The Price of Hidden Curvature" (Rajaraman), a lower bound for bandit convex optimisation.

`notation` has the inventory and the symbols, `cited` what is taken from the literature, and each other module a
section. `model` and `learners` are the paper's objects in numpy, and `experiment` runs them.
"""

from . import (  # noqa: F401 (each adds its checks)
    appendix_a,
    appendix_b,
    appendix_c,
    section_1,
    section_2,
    section_3_1,
    section_3_2,
    section_4,
    section_5,
    trials,
)
from .notation import paper

__all__ = ["paper"]
