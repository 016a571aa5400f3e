"""The expansion of a term, by its shape."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq

from ..algebra import polys
from ..algebra.facts import NEGATIVE, POSITIVE, SIGN_OF_RELATION, ZERO_SIGN
from ..algebra.polys import UNIT, Poly, term_of
from ..errors import Rejected, require
from ..evident import is_evident
from ..functions import FUNCTIONS
from ..goals import Goal
from ..parser import instance
from ..terms import NEG_OO, OO, RELATIONS, ZERO, Term, call, defined, is_infinite, margin, negation, num, rational
from .scales import FLAT, VANISHING, NeedsSign, Scales, T
from .series import Arithmetic, Imprecise, Series, constant

Expander = Callable[["Expansion", Term], Series]
EXPANDERS: dict[str, Expander] = {}
MAX_WHOLE_POWER = 64


def expands(*ops: str) -> Callable[[Expander], Expander]:
    def register(expander: Expander) -> Expander:
        EXPANDERS.update(dict.fromkeys(ops, expander))
        return expander

    return register


class Expansion(Arithmetic):
    """Expands terms as x tends to an end: x is t, -t, or the end plus or minus 1/t.

    A term that is expanded is defined wherever the whole is, near the end. So is any that is put in its place.
    """

    def __init__(self, goal: Goal, x: Term, end: Term, from_above: bool, scales: Scales, order: int) -> None:
        super().__init__(scales, order)
        self.goal, self.x, self.end, self.from_above = goal, x, end, from_above
        self.doubt: NeedsSign | None = None  # the first unknown sign for which a rougher series was accepted
        if is_infinite(end):
            start = Series({T: polys.constant(1 if end is OO else -1)})
        else:
            step = Series({scales.raised(T, num(-1)): polys.constant(1 if from_above else -1)})
            start = self.add(constant(self.algebra.normal(end)), step)
        self._known = {x: start}

    def of(self, term: Term) -> Series:
        if term not in self._known:
            self._known[term] = self._expand(term)
        return self._known[term]

    def _expand(self, term: Term) -> Series:
        if self.x not in term.free:
            return constant(self.algebra.normal(term))
        if term.op in EXPANDERS:
            return EXPANDERS[term.op](self, term)
        function = FUNCTIONS.get(term.op)
        if function is None or not function.equals:
            raise Rejected(f"{term} has no expansion in {self.x}")
        return self.of(instance(function.parameters, function.equals, *term.args))

    def limit(self, term: Term) -> Term:
        a = self.of(term)
        if any(self.scales.growth(m).sign == POSITIVE for m in a.terms):
            lead = self.leading(a)
            if lead is None:
                return ZERO
            c, m, _ = lead
            if self.goes(m) == POSITIVE:
                return OO if self.settled_sign(c) == POSITIVE else NEG_OO
            return self.algebra.argument(c) if self.goes(m) == ZERO_SIGN else ZERO
        _, c, rest = self.parts(a)
        self.require_below(rest, FLAT)
        return self.algebra.argument(c)

    def distance(self, term: Term) -> Series:
        """A term minus its finite limit."""
        return self.parts(self.of(term))[2]  # growing terms cancel, and the errors are o(1)

    def is_defined(self, term: Term) -> bool:
        return is_evident(self.goal._replace(claim=defined(term)))

    def near(self, value: Term) -> Series:
        """value + o(1)."""
        return self.add(constant(self.algebra.normal(value)), Series({}, (VANISHING,)))

    def note(self, failure: Rejected) -> None:
        if isinstance(failure, NeedsSign):
            self.doubt = self.doubt or failure

    def truth(self, formula: Term) -> bool:
        """The truth value that a formula has near the end."""
        if self.x not in formula.free:
            for value, claim in ((True, formula), (False, negation(formula))):
                if claim is not None and self.algebra.signs.shows(claim):
                    return value
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self.truth, formula.args))
        require(formula.op in RELATIONS, f"{formula} may not settle near the end")
        term, op = margin(formula)
        return bool(self.sign(self.of(term)) & SIGN_OF_RELATION[op])


@expands("add", "sub", "neg")
def _sum(e: Expansion, t: Term) -> Series:
    *first, last = map(e.of, t.args)
    return e.add(*first, last if t.op == "add" else last.scaled(-1))


@expands("mul", "div")
def _product(e: Expansion, t: Term) -> Series:
    a, b = t.args
    return e.multiply(e.of(a), e.of(b if t.op == "mul" else b**-1))


@expands("exp", "log")
def _exp_or_log(e: Expansion, t: Term) -> Series:
    return (e.exp if t.op == "exp" else e.log)(e.of(t.args[0]))


@expands("pow")
def _power(e: Expansion, t: Term) -> Series:
    base, exponent = t.args
    a, n = e.of(base), rational(exponent)
    if n is not None and n.q == 1 and n <= MAX_WHOLE_POWER:
        return e.whole_power(a, int(n.p))
    if e.x in exponent.free:
        sign = e.sign(a)
        if sign == ZERO_SIGN:
            return constant(UNIT if e.sign(e.of(exponent)) == ZERO_SIGN else {})
        size = e.of(call("exp", exponent * call("log", base if sign == POSITIVE else -base)))
        return size if sign == POSITIVE else e.bound(size)
    try:
        return e.power(a, exponent)
    except Rejected as failure:
        e.note(failure)
        if e.settled_sign(e.algebra.normal(exponent)) != POSITIVE:
            raise
    if all(e.scales.growth(m).sign == NEGATIVE for m in a.without(FLAT).monomials) and FLAT in a.terms:
        return e.near(term_of(a.terms[FLAT]) ** exponent)  # a positive power is continuous on its closed domain
    return Series({}, tuple(e.scales.raised(m, exponent) for m in e.bound(a).errors))


@expands("abs")
def _abs(e: Expansion, t: Term) -> Series:
    a = e.of(t.args[0])
    try:
        return a.scaled(-1) if e.sign(a) == NEGATIVE else a
    except (NeedsSign, Imprecise) as failure:
        e.note(failure)
    for m, c in a.terms.items():  # |c*m + r| = |c|*m + O(r)
        size: Poly = e.algebra.normal(call("abs", term_of(c)))
        return e.add(Series({m: size}), e.bound(a.without(m)))
    return a


@expands("min", "max")
def _extremum(e: Expansion, t: Term) -> Series:
    a, b = t.args
    try:
        return e.of(a if (e.sign(e.of(a - b)) == POSITIVE) == (t.op == "max") else b)
    except (NeedsSign, Imprecise):
        gap = call("abs", a - b)
        return e.of(a + b + gap if t.op == "max" else a + b - gap).scaled(fmpq(1, 2))


@expands("floor")
def _floor(e: Expansion, t: Term) -> Series:
    u = t.args[0]
    try:
        if not is_infinite(centre := e.limit(u)):
            whole = call("floor", centre)
            return e.of(whole - 1 if e.sign(e.of(u - whole)) == NEGATIVE else whole)
    except (NeedsSign, Imprecise) as failure:
        e.note(failure)
    return e.add(e.of(u), Series({}, (FLAT,)))


@expands("piecewise")
def _piecewise(e: Expansion, t: Term) -> Series:
    return e.of(t.args[1] if e.truth(t.args[0]) else t.args[2])
