"""The definitions after `where`. Like a built-in function, one has a value only where its arguments have."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .functions import FUNCTIONS
from .sorts import ARRAYS
from .terms import ONE, ZERO, Term, is_infinite, make, rational, substitute, subterms

_TOTAL = frozenset({"num", "var", "pi", "opaque", "add", "sub", "mul", "neg"})


class Definition(NamedTuple):
    parameters: tuple[Term, ...]
    body: Term

    def filled(self, args: Sequence[Term]) -> Term:
        return substitute(self.body, dict(zip(self.parameters, args, strict=True)))

    def at(self, args: Sequence[Term]) -> Term:
        """An argument that may lack a value, and that the body may pass over, is kept as a multiple of zero."""
        value = self.filled(args)
        for parameter, arg in zip(self.parameters, args, strict=True):
            if parameter not in _needed(self.body) and not all(map(_is_total, subterms(arg))):
                zero = ZERO * (make("rows", arg) if arg.sort in ARRAYS else arg)
                value = make("scale", ONE + zero, value) if value.sort in ARRAYS else value + zero
        return value


@lru_cache(maxsize=1 << 12)
def _needed(t: Term) -> frozenset[Term]:
    """Variables that are evaluated wherever the term is."""
    if t.op == "var":
        return frozenset({t})
    if t.op == "piecewise":
        guard, then, otherwise = map(_needed, t.args)
        return guard | (then & otherwise)
    may_be_empty = t.op in ("sum", "prod", "integral") and not _has_points(*t.args[2:])
    return frozenset().union(*map(_needed, t.args[2:] if may_be_empty else t.args))


def _has_points(lo: Term, hi: Term) -> bool:
    a, b = rational(lo), rational(hi)
    return is_infinite(lo) or is_infinite(hi) if a is None or b is None else a + 1 <= b


def _is_total(t: Term) -> bool:
    """Whether the outermost operation has a value at all arguments."""
    if t.op == "div":
        return bool(rational(t.args[1]))
    if t.op == "pow":
        return (n := rational(t.args[1])) is not None and n >= 0 and n.q == 1
    return t.op in _TOTAL or (t.op in FUNCTIONS and not FUNCTIONS[t.op].domain)
