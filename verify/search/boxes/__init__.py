"""The search for trees of boxes, which the kernel's rule `enclose` checks."""

from .optima import Minimum, false_point, minimum
from .proving import HASTY, PATIENT, Outcome, prove_box_statement, prove_on_box, search_box_statement
from .spreading import spreading

__all__ = [
    "HASTY", "PATIENT", "Minimum", "Outcome", "false_point", "minimum", "prove_box_statement", "prove_on_box",
    "search_box_statement", "spreading",
]  # fmt: skip
