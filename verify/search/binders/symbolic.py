"""Antiderivatives and partial fractions that sympy proposes, within a limit on its work."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import lru_cache
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

from flint import fmpq

from ...kernel.algebra.facts import POSITIVE
from ...kernel.algebra.polys import Poly, add
from ...kernel.clock import start_up
from ...kernel.errors import InputError
from ...kernel.terms import Term, rational, subterms
from ..shapes import grouped
from .bodies import Body, has_binder, is_opaque
from .primitives import Split, by_pairing

MAX_CALLS = 2_000_000
_ELEMENTARY = ("exp", "log", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "erf", "erfc")


class _TooLong(BaseException):
    """sympy catches `Exception` in places."""


def ask_sympy(body: Body, p: Poly) -> Split | None:
    if is_opaque(body.body) or has_binder(body.body) or not all(_is_within_reach(body, t) for t in subterms(body.body)):
        return None
    positive = frozenset(y for y in body.body.free if body.algebra.sign_of(y) == POSITIVE)
    proposal = _proposal(body.body, body.x, body.is_discrete, positive)
    if proposal is None:
        return None
    f = body.algebra.normal(proposal)
    if not body.is_discrete:
        return Split(f, {}, [])
    split = by_pairing(body, f)
    fractions = grouped(add(*split.rests), body.varies).items()
    return split._replace(rests=[body.algebra.product({m: fmpq(1)}, c) for m, c in fractions])


def _is_within_reach(body: Body, t: Term) -> bool:
    """Symbolic powers and special functions are left out: there sympy is slow, and finds little that we do not."""
    if not body.varies(t) or t.op in ("var", "add", "sub", "mul", "div", "neg"):
        return True
    if t.op == "pow":
        exponent = rational(t.args[1])
        if body.is_discrete:
            return exponent is not None and exponent.q == 1
        return exponent is not None or not body.varies(t.args[0])
    return not body.is_discrete and t.op in _ELEMENTARY


@lru_cache(maxsize=256)
def _proposal(term: Term, x: Term, is_discrete: bool, positive: frozenset[Term]) -> Term | None:
    with start_up():
        import sympy
        from sympy.simplify.fu import TR8

        from ...language.symbolic import from_sympy, to_sympy

    def propose() -> Any:
        f, t = to_sympy(term, positive=positive), to_sympy(x, positive=positive)
        if is_discrete:
            return sympy.apart(f, t)
        waves = sympy.expand(TR8(f)) if f.has(sympy.sin, sympy.cos) and f.is_Mul else f
        found = sympy.integrate(waves, t, meijerg=False, conds="none")
        generic = found.replace(sympy.Piecewise, lambda *branches: branches[-1][0])
        return None if found.has(sympy.Integral) else generic.replace(sympy.log, lambda u: sympy.log(abs(u)))

    try:
        found = _within_limit(propose)
        return None if found is None else from_sympy(found, {*term.free, x})
    except (InputError, ArithmeticError, NotImplementedError, ValueError, TypeError, sympy.BasePolynomialError):
        return None


def _within_limit(work: Callable[[], Any]) -> Any:
    """sympy has no time limit of its own. Counting calls needs no signal, so it works in any thread."""
    left = MAX_CALLS

    def count(frame: FrameType, event: str, _: object) -> None:
        nonlocal left
        left -= 1
        # A generator or a finaliser may be running where an exception is only printed.
        if (
            left < 0
            and event == "call"
            and not frame.f_code.co_flags & CO_GENERATOR
            and frame.f_globals.get("__name__", "").startswith("sympy")
        ):
            raise _TooLong

    previous = sys.getprofile()
    sys.setprofile(count)
    try:
        return work()
    except _TooLong:
        return None
    finally:
        sys.setprofile(previous)
