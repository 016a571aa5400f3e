"""The range of a sum, a product or an integral, as the rules about them see it.

A sum or product needs integer ends and terms that are all defined. An infinite one is the limit of its partial ones.
An integrand is defined strictly between the ends, and the integral is that of Henstock and Kurzweil, which includes
the improper ones. With two infinite or singular ends, each converges by itself.
"""

from __future__ import annotations

from ..calculus import continuity_conditions
from ..errors import require
from ..goals import Goal
from ..terms import (
    INT,
    NEG_OO,
    OO,
    REAL,
    TRUE,
    Term,
    between,
    conjunction,
    defined,
    fresh,
    holds,
    is_infinite,
    make,
    relation,
    substitute,
    var,
)  # fmt: skip

BINDING = {"sum": "a sum", "prod": "a product", "integral": "an integral"}


def in_order(lo: Term, op: str, hi: Term) -> list[Term]:
    """`lo op hi` between ends, for op `<` or `<=`: no formula if it is plain, and a refusal if it is plainly false."""
    if lo is NEG_OO or hi is OO:
        return []
    require(lo is not OO and hi is not NEG_OO, "the ends are out of order")
    return [relation(lo, op, hi)]


def shifted(end: Term, step: Term | int) -> Term:
    return end if is_infinite(end) or step == 0 else end + step


class Span:
    """A binder in a goal. Its body is written in a variable `x` that is new to the goal."""

    def __init__(self, goal: Goal, binder: Term, *ops: str) -> None:
        require(binder.op in (ops or BINDING), f"{binder} is not {' or '.join(BINDING[op] for op in ops or BINDING)}")
        bound, self.lo, self.hi = binder.args[1:]
        self.op, self.is_discrete = binder.op, binder.op != "integral"
        require(bound.op == "var" and bound.sort == (INT if self.is_discrete else REAL), "the index has the wrong sort")
        require(self.lo is not OO and self.hi is not NEG_OO, "this is not a range")
        self.goal, self.binder, self.x = goal.asking(TRUE), binder, fresh(bound, goal.variables)
        self.ends = self.lo, self.hi
        self.body = self.body_of(binder)

    def body_of(self, binder: Term) -> Term:
        require(binder.op == self.op and binder.args[1].sort == self.x.sort, f"{binder} is not {BINDING[self.op]}")
        return substitute(binder.args[0], {binder.args[1]: self.x})

    def at(self, term: Term, value: Term) -> Term:
        return substitute(term, {self.x: value})

    def of(self, body: Term, lo: Term | None = None, hi: Term | None = None) -> Term:
        return make(self.op, body, self.x, lo or self.lo, hi or self.hi)

    def has(self, *formulas: Term) -> Goal:
        """The premise that the formulas hold and the ends are defined: as integers, unless this is an integral."""
        finite = [end for end in self.ends if not is_infinite(end)]
        ends = [make("integer", end) if self.is_discrete else defined(end) for end in finite]
        return self.goal.asking(holds(conjunction([*ends, *formulas])))

    def is_forward(self, *, strictly: bool = False) -> list[Term]:
        """Sums need no order, since a reversed one is empty. `strictly`: the range is not empty."""
        if self.is_discrete and not strictly:
            return []
        return in_order(self.lo, "<" if strictly and not self.is_discrete else "<=", self.hi)

    def has_ends(self, lo: Term, hi: Term) -> list[Term]:
        pairs = [(ours, theirs) for ours, theirs in zip(self.ends, (lo, hi), strict=True) if ours is not theirs]
        require(not any(is_infinite(end) for pair in pairs for end in pair), "the ranges differ")
        return [relation(ours, "==", theirs) for ours, theirs in pairs]

    def throughout(self, claim: Term, *facts: Term, brackets: str = "") -> Goal:
        inside = between(self.x, self.lo, self.hi, brackets or ("[]" if self.is_discrete else "()"))
        return self.goal.introducing(self.x, [*inside, *facts], claim)

    def is_continuous(self, f: Term, limits: list[bool]) -> Goal:
        """f is defined and continuous inside the range, and at each finite end where no limit is taken."""
        require(len(limits) == 2, "there are two ends")
        smooth = conjunction([defined(f), *map(holds, continuity_conditions(f, self.x))])
        return self.throughout(smooth, brackets="[("[limits[0]] + "])"[limits[1]])

    def limit(self, f: Term, side: int) -> Term:
        """The limit of f at the lower (0) or upper (1) end of a range that is not empty."""
        from ..limits import limit

        real = var(self.x.value)
        finite = [defined(end) for end in self.ends if not is_infinite(end)]
        outer = self.goal.knowing(*finite, *self.is_forward(strictly=True))
        return limit(outer, self.at(f, real), real, self.ends[side], from_above=side == 0)

    def at_end(self, f: Term, side: int, by_limit: bool) -> Term:
        return self.limit(f, side) if by_limit or is_infinite(self.ends[side]) else self.at(f, self.ends[side])
