"""Closed forms for numbers, guessed from their digits or simplified by the normal form."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ..falsify import recognition
from ..kernel.algebra import algebra_of
from ..kernel.algebra.polys import term_of
from ..kernel.errors import Rejected
from ..kernel.terms import E, Term, call, lift, make
from .charts import folded


def closed_forms(value: fmpq, bits: int) -> Iterator[Term]:
    return (simplified(lift(form)) for form in recognition.closed_forms(value, bits))


def _readable(term: Term) -> Term:
    """Writes 1 - 1/e for -exp(-1) + 1, and 2^d for exp(d*log(2))."""
    if term is call("exp", -1):
        return 1 / E
    if (
        term.op == "exp"
        and term.args[0].op == "neg"
        and (power := _readable(call("exp", term.args[0].args[0]))).op == "pow"
    ):
        return 1 / power
    if term.op == "exp" and term.args[0].op == "mul" and term.args[0].args[1].op == "log":
        return term.args[0].args[1].args[0] ** term.args[0].args[0]
    if term.op not in ("add", "sub", "mul", "div", "neg"):
        return term
    a, b = term.args[0], term.args[-1]
    if term.op == "mul" and b is call("exp", -1):
        return a / E
    if term.op == "add" and a.op == "neg":
        return _readable(b - a.args[0])
    return make(term.op, *map(_readable, term.args))


def simplified(term: Term, facts: tuple[Term, ...] = (), *, always: bool = False) -> Term:
    """The normal form of a defined term, if that is shorter or is `always` wanted."""
    try:
        algebra = algebra_of(facts)
        normal = term_of(algebra.tidy(algebra.normal(term)))
        normal = normal if always else _readable(normal)
    except Rejected:
        return term
    return folded(normal if always else min(normal, term, key=lambda t: len(str(t))))
