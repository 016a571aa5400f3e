"""Rules that follow one variable along a range.

Each forgets the facts about that variable, leaving G0, and works on a range whose ends do not depend on it. The first
premise is always that the variable lies in the range. f is the claim's margin.
"""

from __future__ import annotations

from ..calculus import continuity_conditions, derivative
from ..errors import require
from ..goals import Goal, rule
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
from .arithmetic import margin_of


class _Line:
    """The range of one variable, the others being fixed."""

    def __init__(self, goal: Goal, variable: Term, lo: Term, hi: Term, brackets: str) -> None:
        require(variable in goal.variables and variable.sort in (REAL, INT), f"{variable} is not a scalar variable")
        require(variable not in lo.free | hi.free, "an end depends on the variable")
        require(brackets in ("[]", "[)", "(]", "()") and lo is not OO and hi is not NEG_OO, "this is not a range")
        self.variable, self.x, self.lo, self.hi, self.brackets = variable, var(variable.value), lo, hi, brackets
        self.inside = goal.asking(holds(conjunction(between(variable, lo, hi, brackets))))
        self.rest = goal.asking(goal.claim).without(variable)

    def over_reals(self, term: Term) -> Term:
        return substitute(term, {self.variable: self.x})

    def along(self, brackets: str, claim: Term, *facts: Term, variable: Term | None = None) -> Goal:
        x = variable or self.x
        return self.rest.introducing(x, [*between(x, self.lo, self.hi, brackets), *facts], claim)

    def across(self, claim: Term) -> Goal:
        """A claim about the other variables, where the range is not empty."""
        if is_infinite(self.lo) or is_infinite(self.hi):
            ends = [defined(end) for end in (self.lo, self.hi) if not is_infinite(end)]
        else:
            ends = [relation(self.hi, ">=" if self.brackets == "[]" else ">", self.lo)]
        return self.rest.knowing(*ends)._replace(claim=claim)

    def at_end(self, f: Term, op: str, side: int, by_limit: bool) -> Goal:
        """`f op 0` at the lower (0) or upper (1) end, or in the limit there."""
        end = (self.lo, self.hi)[side]
        if not by_limit:
            require(not is_infinite(end), "an infinite end needs a limit")
            return self.across(holds(relation(substitute(f, {self.x: end}), op)))
        from ..limits import limit

        require(is_infinite(end) or self.brackets[side] in "()", "a limit needs an open end")
        outer = self.across(TRUE)
        value = limit(outer, f, self.x, end, from_above=side == 0)
        require(value is not NEG_OO and (value is not OO or op != "=="), f"the limit is {value}")
        return outer if value is OO else outer._replace(claim=holds(relation(value, op)))

    def is_continuous(self, f: Term, closed: tuple[bool, bool]) -> Goal:
        """f is continuous, where it is defined, on the range together with the ends marked closed."""
        brackets = ("[" if closed[0] else self.brackets[0]) + ("]" if closed[1] else self.brackets[1])
        return self.along(brackets, conjunction(continuity_conditions(f, self.x)), defined(f))


@rule
def monotone(
    goal: Goal, *, variable: Term, lo: Term, hi: Term, brackets: str, rising: bool, limit: bool = False,
    strictly: bool = False,
) -> list[Goal]:  # fmt: skip
    """f moves away from 0 as the variable leaves one end: lo if `rising`, else hi. For an equation, f is constant.

    Premises: the range;  f and f' are defined inside;  the sign of f' inside;  the claim at that end, or in the
    `limit` there;  f is continuous up to the ends. If f' has its sign `strictly`, and that end is open, a strict claim
    needs only f >= 0 there.
    """
    margin, op = margin_of(goal, ">", ">=", "==")
    line, side = _Line(goal, variable, lo, hi, brackets), 0 if rising else 1
    f = line.over_reals(margin)
    slope = derivative(f, line.x)
    require(not strictly or (op == ">" and (brackets[side] in "()")), "a strict slope is used from an open end")
    sign = "==" if op == "==" else (">" if rising else "<") + ("" if strictly else "=")
    return [
        line.inside,
        line.along("()", conjunction([defined(f), defined(slope)])),
        line.along("()", relation(slope, sign), defined(f), defined(slope)),
        line.at_end(f, ">=" if strictly else op, side, limit),
        line.is_continuous(f, (rising and not limit, not rising and not limit)),
    ]


@rule
def unimodal(
    goal: Goal, *, variable: Term, lo: Term, hi: Term, brackets: str, weight: Term, limits: list[bool],
    strictly: bool = False,
) -> list[Goal]:  # fmt: skip
    """f'/weight does not increase, for a positive weight: so f rises and then falls, and is least at an end.

    A weight of 1 is concavity. Premises: the range;  all is defined inside;  the weight is positive;  the sign of
    (f'/weight)';  the claim at lo and at hi, or in the `limits` there;  f is continuous up to the ends. If that sign
    holds `strictly`, a strict claim needs only f >= 0 at an open end.
    """
    margin, op = margin_of(goal, ">", ">=")
    require(len(limits) == 2, "there are two ends")
    line = _Line(goal, variable, lo, hi, brackets)
    f, weight = line.over_reals(margin), line.over_reals(weight)
    slope = derivative(f, line.x) / weight
    bend = derivative(slope, line.x)
    smooth = [defined(f), defined(slope), defined(bend)]
    return [
        line.inside,
        line.along("()", conjunction(smooth)),
        line.along("()", relation(weight, ">"), *smooth),
        line.along("()", relation(bend, "<" if strictly else "<="), *smooth),
        *(line.at_end(f, ">=" if strictly and brackets[side] in "()" else op, side, limits[side]) for side in (0, 1)),
        line.is_continuous(f, (not limits[0], not limits[1])),
    ]


@rule
def descend(goal: Goal, *, variable: Term, lo: Term, brackets: str, step: int = 1) -> list[Goal]:
    """f(x) >= f(x + step) >= f(x + 2*step) >= ..., and the limit is not negative. The variable keeps its sort.

    Premises: the range;  G0, x from lo on |- holds(f(x) op f(x + step));  the limit at oo.
    """
    f, op = margin_of(goal, ">", ">=", "==")
    require(step > 0, "the step is positive")
    line = _Line(goal, variable, lo, OO, brackets)
    falls = holds(relation(f, op, substitute(f, {variable: variable + step})))
    at_infinity = line.at_end(line.over_reals(f), "==" if op == "==" else ">=", 1, True)
    return [line.inside, line.along(brackets, falls, variable=variable), at_infinity]


@rule
def induct(goal: Goal, *, variable: Term, lo: Term, hi: Term, rising: bool = True) -> list[Goal]:
    """Strong induction on an integer, up from lo if `rising`, else down from hi. The claim may be any formula.

    Premises: the range;  the start is an integer;  the claim there;  the claim at the next n, given that it is in the
    range, the claim at n, and the statement that it holds from the start to n.
    """
    line = _Line(goal, variable, lo, hi, "[]")
    start = lo if rising else hi
    require(variable.sort == INT and not is_infinite(start), "induction needs an integer variable and a finite start")
    claim = goal.claim.args[0] if goal.claim.op == "holds" else goal.claim
    m = fresh(variable, goal.variables)
    so_far = make(
        "forall", substitute(claim, {variable: m}), m, *((lo, variable) if rising else (variable, hi)), value="[]"
    )
    can_step = (
        between(variable, lo, hi if hi is OO else hi - 1)
        if rising
        else between(variable, lo if lo is NEG_OO else lo + 1, hi)
    )
    following = holds(substitute(claim, {variable: variable + 1 if rising else variable - 1}))
    return [
        line.inside,
        line.across(make("integer", start)),
        line.across(holds(substitute(claim, {variable: start}))),
        line.rest.introducing(variable, [*can_step, claim, so_far], following),
    ]


@rule
def barrier(
    goal: Goal, *, variable: Term, lo: Term, hi: Term, brackets: str, rising: bool, limit: bool = False
) -> list[Goal]:
    """The comparison principle: as `monotone`, but f' need only have its sign where the claim would fail.

    If f were negative somewhere, it could not have fallen there from its last zero. A strict claim needs a strict
    sign and an open range, since a zero of f is then a minimum, where f' = 0. At the end it needs only f >= 0.
    """
    margin, op = margin_of(goal, ">", ">=")
    require(op == ">=" or brackets == "()", "a strict claim needs an open range")
    line = _Line(goal, variable, lo, hi, brackets)
    f = line.over_reals(margin)
    slope, fails = derivative(f, line.x), relation(f, "<" if op == ">=" else "<=")
    return [
        line.inside,
        line.along("()", conjunction([defined(f), defined(slope)])),
        line.along("()", relation(slope if rising else -slope, op), defined(f), defined(slope), fails),
        line.at_end(f, ">=", 0 if rising else 1, limit),
        line.is_continuous(f, (rising and not limit, not rising and not limit)),
    ]
