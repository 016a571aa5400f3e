"""Reading a poly as a function of one variable: its kinds of atoms, its zeros, and the variable's range."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from flint import arb, fmpq

from ..kernel.algebra import Algebra, polys
from ..kernel.algebra.core import is_sum
from ..kernel.algebra.facts import NEGATIVE, POSITIVE
from ..kernel.algebra.polys import Monomial, Poly, term_of
from ..kernel.calculus import derivative
from ..kernel.errors import Rejected
from ..kernel.terms import INT, NEG_OO, OO, Term, call, margin, num, relation, substitute, subterms, var
from .problem import MIXED, Problem

LARGE_FACTOR = 60
GROWING = ("exp", "gamma", "pow")  # their derivatives and ratios keep them as factors
_ALGEBRAIC = frozenset({"var", "num", "pi", "add", "sub", "mul", "div", "neg", "sqrt"})
_INVERSES = {"log": "exp", "exp": "log", "atan": "tan", "asin": "sin", "cos": "acos", "sin": "asin"}


def is_transcendental(atom: Term, x: Term) -> bool:
    return any(x in t.free and t.op not in _ALGEBRAIC and not _is_rational_power(t) for t in subterms(atom))


def _is_rational_power(t: Term) -> bool:
    return t.op == "pow" and t.args[1].op == "num"


def grouped(p: Poly, is_label: Callable[[Term], bool]) -> dict[Monomial, Poly]:
    """p as a sum of monomials in the chosen atoms, with coefficients in the others."""
    groups: dict[Monomial, Poly] = {}
    labels = {atom for atom in polys.atoms_of(p) if is_label(atom)}
    for m, c in p.items():
        label = tuple(power for power in m if power[0] in labels)
        groups.setdefault(label, {})[tuple(power for power in m if power[0] not in labels)] = c
    return groups


def raw_slope(term: Term, x: Term) -> Term:
    """The derivative, also in an integer variable."""
    real = var(x.value)
    return derivative(term, x) if x is real else substitute(derivative(substitute(term, {x: real}), real), {real: x})


def slope_of(algebra: Algebra, term: Term, x: Term) -> Poly:
    return algebra.normal(raw_slope(term, x))


def doubtful_factors(algebra: Algebra, p: Poly) -> list[Term]:
    """The factors of p whose sign matters and is not evident, or would be costly to ask."""
    odd = [atom for atom, e in algebra.split(p)[1] if e % 2 == 1]
    return [atom for atom in odd if atom.size > LARGE_FACTOR or algebra.signs.of_atom(atom) & MIXED == MIXED]


def difficulty(terms: list[Term]) -> tuple[int, int]:
    """The number of transcendental subterms that vary, and the size."""
    parts = [t for t in subterms(*terms) if t.free and t.op not in _ALGEBRAIC and not _is_rational_power(t)]
    kinds = {(t.op, t.free) if t.op == "exp" else ("sin", t.args) if t.op == "cos" else t for t in parts}
    return len(kinds), sum(term.size for term in terms)


def cost_of_step(here: tuple[int, int], there: tuple[int, int]) -> int:
    """By the difficulty before and after. Steps that remove a transcendental part are free, since they must end."""
    if there[0] < here[0] and there[1] < 6 * here[1]:
        return 0
    return 1 if there < here else 2 if there[0] <= here[0] and there[1] < 3 * here[1] else 3


def zeros(algebra: Algebra, p: Poly, x: Term) -> Iterator[Term]:
    """Candidates for the value of x at which p vanishes."""
    groups = grouped(p, lambda atom: x in atom.free)
    varying = [m for m in groups if m]
    if not varying:
        return
    rest = groups.get((), {})
    if len(varying) == 1 and len(varying[0]) == 1:
        ((atom, e),) = varying[0]
        value = algebra.product(polys.scale(rest, -1), algebra.inverse(groups[varying[0]]))
        yield from _inverted(algebra, atom, e, term_of(value), x)
    elif len(varying) == 2 and all(len(m) == 1 for m in varying):
        (low,), (high,) = sorted(varying, key=lambda m: m[0][1])
        if low[0] is high[0] and high[1] == 2 * low[1]:
            a, b, c = (term_of(q) for q in (groups[(high,)], groups[(low,)], rest))
            for side in (1, -1):
                root = (side * call("sqrt", b * b - 4 * a * c) - b) / (2 * a)
                yield from _inverted(algebra, *low, term_of(algebra.normal(root)), x)
    elif all(len(m) == 1 and m[0][0].op == "log" and m[0][1] == 1 for m in varying):
        scale = algebra.inverse(groups[varying[0]])
        if all(polys.as_number(algebra.product(groups[m], scale)) is not None for m in varying):
            power = algebra.normal(call("exp", term_of(algebra.product(p, scale))) - 1)
            for factor, e in algebra.split(power)[1]:
                if e > 0 and is_sum(factor) and not is_transcendental(factor, x):
                    yield from zeros(algebra, algebra.normal(factor), x)


def _inverted(algebra: Algebra, atom: Term, e: polys.Exponent, value: Term, x: Term) -> Iterator[Term]:
    if e != 1 and atom.op != "exp":
        value = value ** (1 / polys.number_of(e))
    for side in (value, -value) if e % 2 == 0 and atom.op != "exp" else (value,):
        if atom is x:
            yield term_of(algebra.normal(side))
        elif is_sum(atom):
            yield from zeros(algebra, algebra.normal(atom - side), x)
        elif atom.op in _INVERSES:
            inner = call(_INVERSES[atom.op], side) / polys.number_of(e if atom.op == "exp" else 1)
            for factor in _factors_with(algebra, algebra.normal(atom.args[0] - inner), x):
                yield from zeros(algebra, factor, x)


def _factors_with(algebra: Algebra, p: Poly, x: Term) -> list[Poly]:
    return [algebra.normal(atom) for atom, e in algebra.split(p)[1] if e > 0 and x in atom.free]


def simple_between(lo: fmpq, hi: fmpq) -> fmpq:
    """The fraction with the least denominator strictly between two others."""
    if lo < 0 < hi:
        return fmpq(0)
    if hi <= 0:
        return -simple_between(-hi, -lo)
    whole = lo.floor()
    if whole + 1 < hi:
        digits = 10 ** max(len(str((hi - lo).floor())) - 2, 0)
        return fmpq(((lo / digits).floor() + 1) * digits)
    if lo == whole:
        return whole + 1 / fmpq((1 / (hi - whole)).floor() + 1)
    return whole + 1 / simple_between(1 / (hi - whole), 1 / (lo - whole))


def fraction_of(value: arb) -> fmpq:
    mantissa, exponent = value.mid().man_exp()
    if abs(exponent) > 5000:
        raise Rejected("the number is out of range")
    return mantissa * fmpq(2) ** int(exponent)


class End(NamedTuple):
    term: Term
    is_open: bool

    def holds_for(self, x: Term, side: int) -> Term:
        return relation(x, "><"[side] + ("" if self.is_open else "="), self.term)


class Range(NamedTuple):
    """The bounds of a variable when the others are fixed. On each side, the one that binds most often is first."""

    variable: Term
    lower: list[End]
    upper: list[End]
    rivals: dict[int, Term]  # for a side on which it varies which bound binds, the condition that tells

    def end(self, side: int) -> End:
        ends = (self.lower, self.upper)[side]
        return ends[0] if ends else End((NEG_OO, OO)[side], True)

    @property
    def choices(self) -> dict[str, Term | str]:
        """As the rules that follow a variable take it."""
        lo, hi = self.end(0), self.end(1)
        brackets = "[("[lo.is_open] + "])"[hi.is_open]
        return {"variable": self.variable, "lo": lo.term, "hi": hi.term, "brackets": brackets}


def range_of(problem: Problem, x: Term) -> Range:
    if x not in problem.ranges:
        problem.ranges[x] = _range_of(problem, x)
    return problem.ranges[x]


def _range_of(problem: Problem, x: Term) -> Range:
    algebra, samples = problem.algebra, problem.samples
    indexed = algebra.facts.bounds.get(x, ((), ()))
    sides = [{term_of(b.value): b.is_strict for b in side} for side in indexed]
    for fact in problem.hypotheses:
        if fact.op == "!=" or x not in fact.free:
            continue
        term, op = margin(fact)
        for factor in _factors_with(algebra, algebra.normal(term), x):
            for end in zeros(algebra, factor, x):
                gap = samples.signs(x - end)
                if x in end.free or gap.count(0) > len(gap) / 3:
                    continue
                sign = samples.strict_sign(x - end) if gap else problem.evident_sign(algebra.normal(x - end))
                if sign in (POSITIVE, NEGATIVE):
                    side = sides[sign == NEGATIVE]
                    side[end] = side.get(end, False) or op == ">"
    ends: list[list[End]] = []
    rivals = {}
    for inward, side in zip((POSITIVE, NEGATIVE), sides, strict=True):
        listed = [End(*item) for item in side.items()]
        losses = {a: sum(samples.signs(b.term - a.term).count(inward) for b in listed if b is not a) for a in listed}
        listed.sort(key=lambda end: (losses[end], not end.is_open, end.term.size))
        ends.append(listed)
        if listed and losses[listed[0]]:
            winner = max(listed[1:], key=lambda end: samples.signs(end.term - listed[0].term).count(inward))
            rivals[len(ends) - 1] = relation(listed[0].term, ">=", winner.term)
    if x.sort == INT:
        ends = [[_closed(end, step) for end in listed] for listed, step in zip(ends, (1, -1), strict=True)]
    return Range(x, ends[0], ends[1], rivals)


def _closed(end: End, step: int) -> End:
    if end.is_open and end.term.sort == INT:
        return End(num(end.term.value + step) if end.term.op == "num" else end.term + step, False)
    return end
