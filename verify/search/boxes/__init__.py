"""The search for trees of boxes, which the kernel's rule `enclose` checks."""

from .proving import Outcome, prove_box_statement, prove_on_box, search_box

__all__ = ["Outcome", "prove_box_statement", "prove_on_box", "search_box"]
