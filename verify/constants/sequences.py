"""Sequences that run to the edge of a domain, and the refutation of a claim along one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from math import lcm, sinh

from flint import arb, fmpq

from ..budget import Budget
from ..certificates.asymptotic import fields_of
from ..falsify.recognition import convergents
from ..falsify.space import REACH, approximately
from ..kernel.asymptotics import Asymptotic
from ..kernel.errors import Rejected
from ..kernel.evaluation import Evaluator, Undefined, certain, settle
from ..kernel.goals import Goal
from ..kernel.limits import limit
from ..kernel.statements import Domain, Statement
from ..kernel.terms import (
    NEG_OO,
    ONE,
    OO,
    PI,
    TRUE,
    ZERO,
    Term,
    call,
    is_infinite,
    num,
    relation,
    substitute,
    subterms,
    var,
)  # fmt: skip
from .charts import end_of, folded, is_open
from .decimals import centre_of, rounded, value_of
from .landscape import Spot
from .proving import Prover, Settled
from .recognition import closed_forms, simplified

FAR = 1.9  # the coordinate from which a variable may be on its way to an end
STARTS = (1, 2, 3, 4, 6, 10, 16, 100, 10**4, 10**7, 10**20)
MAX_COMBINATIONS = 3000

# The recipe for a variable is a term in the index and in the variables before it.
Recipes = Mapping[Term, Term]
Point = dict[Term, Term]


def resolved(axes: Sequence[Domain], recipes: Recipes) -> Point:
    point: Point = {}
    for axis in axes:
        point[axis.variable] = simplified(substitute(recipes[axis.variable], point))
    return point


def toward(axis: Domain, side: int, rate: Term) -> Term:
    """The recipe that goes to an end as the rate goes to infinity."""
    end, other = end_of(axis, side), end_of(axis, 1 - side)
    if is_infinite(end):
        step = rate if side else -rate
        return step if not other.free else (call("ceil", other) if axis.is_integer else other) + step
    step = (ONE if is_infinite(other) or not (end.free or other.free) else axis.hi - axis.lo) / rate
    return end - step if side else end + step


def _open_sides(axis: Domain) -> list[int]:
    return [side for side in (1, 0) if is_open(axis, side) and (is_infinite(end_of(axis, side)) or not axis.is_integer)]


def exact_recipes(axes: Sequence[Domain], spot: Spot, bits: int) -> dict[Term, Term]:
    """The closed ends at which variables stand, and closed forms for the values of those that have one."""
    recipes = {}
    for axis, u in zip(axes, spot.coordinates, strict=True):
        x, number = axis.variable, approximately(spot.point, axis.variable)
        if axis.lo is axis.hi or (abs(u) == REACH and not is_open(axis, int(u > 0)) and not axis.is_integer):
            recipes[x] = end_of(axis, int(u > 0))
        elif number is not None and (
            form := num(number) if axis.is_integer else next(closed_forms(number, bits), None)
        ):
            recipes[x] = form
    return recipes


def rough_recipes(axes: Sequence[Domain], spot: Spot, bits: int) -> dict[Term, Term]:
    """A simple place for each variable, not far from where it stands."""
    recipes = {}
    for axis in axes:
        number = approximately(spot.point, axis.variable) or fmpq(0)
        is_tied = axis.lo.free | axis.hi.free
        recipes[axis.variable] = plain_recipes(axis)[0] if is_tied else num(rounded(number, 3))
    return recipes | exact_recipes(axes, spot, bits)


def plain_recipes(axis: Domain) -> list[Term]:
    """Its closed ends, and a point inside."""
    ends = [end_of(axis, side) for side in (0, 1) if not is_open(axis, side)]
    if is_infinite(axis.lo) or is_infinite(axis.hi):
        inside = (
            [axis.lo + 1, axis.lo + 3] if axis.lo is not NEG_OO else [ONE, ZERO] if axis.hi is OO else [axis.hi - 1]
        )
    else:
        inside = [(axis.lo + axis.hi) / 2]
    whole = [call("floor" if t is axis.hi else "ceil", folded(t)) for t in ends + inside]
    return whole if axis.is_integer else inside[:1] + ends


def far_axes(axes: Sequence[Domain], spot: Spot, reach: float = FAR) -> dict[Domain, float]:
    """Those along which the spot is far on its way to an open end, with its coordinates."""
    pairs = zip(axes, spot.coordinates, strict=True)
    return {axis: u for axis, u in pairs if abs(u) > reach and int(u > 0) in _open_sides(axis)}


def through(axes: Sequence[Domain], spot: Spot, k: Term) -> Iterator[Point]:
    """Sequences on which the spot seems to lie: its far variables go on to their ends, at related rates."""
    far = {axis: (int(u > 0), _log_rate(axis, spot, u)) for axis, u in far_axes(axes, spot).items()}
    rough = rough_recipes(axes, spot, 18)
    plain = {axis.variable: plain_recipes(axis)[0] for axis in axes}
    options: list[Recipes] = []
    if far:
        options.append({axis.variable: toward(axis, side, k) for axis, (side, _) in far.items()})
    if len(far) > 1:
        slowest = max(min(size for _, size in far.values()), 1)
        powers = {axis: _simple_ratio(max(size / slowest, 1)) for axis, (_, size) in far.items()}
        common = lcm(*(int(power.q) for power in powers.values()))
        rates = {a: k ** (p * common) * _coefficient(far[a][1] - slowest * float(p)) for a, p in powers.items()}
        options.append({axis.variable: toward(axis, far[axis][0], rate) for axis, rate in rates.items()})
    options += [{axis.variable: toward(axis, side, k)} for axis in axes for side in _open_sides(axis)]
    for recipes in options:
        yield resolved(axes, rough | dict(recipes))
        if far.keys() - {axis for axis in axes if axis.variable in recipes}:
            yield resolved(axes, plain | dict(recipes))


def _log_rate(axis: Domain, spot: Spot, u: float) -> float:
    """The logarithm of the rate at which `toward` would put the variable where it stands."""
    if end_of(axis, int(u > 0)).free or abs(u) > 5:
        return abs(sinh(u))
    end = end_of(axis, int(u > 0))
    start = None if is_infinite(end) else value_of(end, 60)
    distance = (approximately(spot.point, axis.variable) or fmpq(0)) - (start or 0)
    return abs(float(arb(abs(distance)).log())) if distance else abs(sinh(u))


def _simple_ratio(ratio: float) -> fmpq:
    return next(c for c in convergents(centre_of(arb(ratio))) if abs(float(c) - ratio) < 0.15)


def _coefficient(logarithm: float) -> Term:
    return next(closed_forms(centre_of(arb(logarithm).exp()), 14), ONE) if abs(logarithm) < 7 else ONE


def beside(axes: Sequence[Domain], spot: Spot, k: Term) -> Iterator[Point]:
    """Sequences to an inner point that the hypotheses leave out, such as a pole."""
    recipes = rough_recipes(axes, spot, 26)
    for axis in axes:
        for step in () if axis.is_integer else (1 / k, -1 / k):
            yield resolved(axes, recipes | {axis.variable: recipes[axis.variable] + step})


def systematic(
    axes: Sequence[Domain], formula: Term, k: Term, fixed: Iterable[Term] = (), limits: Mapping[Term, Term] = {}
) -> Iterator[Point]:
    """Each variable stays or goes to an end, at one of several rates. The simplest sequences come first."""
    rates = [k, k**2, num(2) ** k, k**5] if len(axes) > 1 else [k]
    ops = {t.op for t in subterms(formula)}
    choices = []
    for axis in axes:
        x, end = axis.variable, limits.get(axis.variable)
        own = [*rates, *_periodic(axis, ops, k)]
        if x in fixed:
            recipes = plain_recipes(axis) + [axis.lo + n for n in (2, 9, 99) if axis.hi is OO and axis.lo is not NEG_OO]
        elif end is not None and not is_infinite(end):
            recipes = [end + sign / rate for rate in own for sign in (1, -1)]
        else:
            sides = _open_sides(axis) if end is None else [int(end is OO)]
            recipes = [toward(axis, side, rate) for rate in own for side in sides if side in _open_sides(axis)]
            if end is None:
                recipes = [*plain_recipes(axis)[:1], *recipes[:2], *plain_recipes(axis)[1:], *recipes[2:]]
            elif not recipes:
                recipes = [*plain_recipes(axis), *(rates if end is OO else [-rate for rate in rates])]
        choices.append(list(enumerate(recipes)))
    combinations = sorted(islice(product(*choices), 30 * MAX_COMBINATIONS), key=lambda c: sum(i for i, _ in c))
    for combination in combinations[:MAX_COMBINATIONS]:
        yield resolved(axes, {axis.variable: recipe for axis, (_, recipe) in zip(axes, combination, strict=True)})


def _periodic(axis: Domain, ops: set[str], k: Term) -> list[Term]:
    if axis.is_integer:
        return [2 * k, 2 * k + 1] if ops & {"pow", "floor", "ceil", "cos", "sin"} else []
    turns = [2 * PI * k + PI * fmpq(j, 2) for j in range(4)] if ops & {"sin", "cos"} else []
    return turns + ([k + fmpq(1, 2)] if ops & {"floor", "ceil"} else [])


def limit_along(term: Term, sequence: Point, k: Term) -> Term | None:
    x = var(k.value)
    along = substitute(term, sequence)
    for f in (along, None):
        try:
            f = f or simplified(along, (relation(k, ">"),), always=True)
            return limit(Goal((), (), TRUE), substitute(f, {k: x}), x, OO, from_above=False)
        except Rejected:
            continue
    return None


def refute_along(claim: Asymptotic, sequence: Point, budget: Budget, written: str = "") -> Settled | None:
    try:
        needed = claim.along(sequence, 1)
        start = _first_admissible(needed)
        if start is None or not claim.fails_along(sequence):
            return None
    except Rejected:
        return None
    for first in dict.fromkeys((start, max(start, 100))):
        settled = Prover().decide(claim.along(sequence, first), budget.share(0.4))
        if settled.decision.verdict == "proved":
            return settled._replace(asymptotic={**fields_of(claim, written, sequence=sequence), "from": first})
    return None


def _first_admissible(needed: Statement) -> int | None:
    *constants, k = needed.variables

    def is_admissible(evaluator: Evaluator) -> bool:
        try:
            return certain(evaluator.truth(needed.claim))
        except Undefined:
            return False

    first = None
    for start in reversed(STARTS):
        if settle(is_admissible, {**dict.fromkeys(constants, ONE), k: num(start)}, work=3000) is False:
            break
        first = start
    return first
