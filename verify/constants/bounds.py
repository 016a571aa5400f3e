"""Encloses a supremum or an infimum. The comments speak of a supremum.

The upper end U is a proof of `f <= U`. The lower end L is a witness against `f < L`, or a sequence along which f
tends to L. If one closed form serves as both, it is the supremum.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from flint import fmpq

from ..budget import Budget, OutOfTime
from ..falsify.space import Exact
from ..kernel.asymptotics import Asymptotic
from ..kernel.errors import Rejected
from ..kernel.statements import Statement
from ..kernel.terms import (
    FALSE,
    NEG_OO,
    OO,
    ZERO,
    Term,
    defined,
    fresh,
    is_infinite,
    num,
    relation,
    substitute,
    var,
)  # fmt: skip
from . import sequences
from .decimals import DOWN, UP, bits_for, centre_of, decimal_text, ends_of, last_place, rounded, value_of
from .landscape import Landscape, Spot, has_binder, level, quicker
from .points import check_evaluable, point_of, simple_witness, witness_at
from .proving import Prover, Settled
from .recognition import closed_forms, simplified
from .sequences import Point

MAX_RESTARTS = 6
MAX_FORM_LENGTH = 160
BISECTION_DIGITS = 10  # beyond this, a smooth maximum gets the proof of `peaks`


@dataclass
class Bound:
    """`lower` and `upper` are decimals, rounded outward, or `-oo` and `oo`."""

    goal: str  # "sup" or "inf"
    expression: str
    lower: str = "-oo"
    upper: str = "oo"
    # "enclosed" to the digits asked, "unbounded", "empty", "undefined", or "open": the enclosure so far
    verdict: str = "open"
    closed_form: str = ""  # proved from both sides
    attained: bool = False  # the closed form is the value at `point`
    point: dict[str, str] = field(default_factory=dict)  # where the inner end is reached, or nothing is defined
    sequence: dict[str, str] = field(default_factory=dict)  # along which it is approached instead
    index: str = ""  # the variable of that sequence
    reason: str = ""
    parts: dict[str, Settled] = field(default_factory=dict, repr=False)  # what each end rests on

    @property
    def certificates(self) -> dict[str, str]:
        """Their texts, by what they show: `lower`, `upper`, `empty` or `undefined`."""
        return {role: str(settled.certificate()) for role, settled in self.parts.items()}

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value and key not in ("parts", "expression")}

    def __repr__(self) -> str:
        from .wording import describe_bound

        return describe_bound(self.to_json())


class _End(NamedTuple):
    value: Term  # of the supremum of sign*f
    settled: Settled


class _Restart(Exception):
    """A witness is higher than the best spot."""


def enclose(region: Statement, goal: str, digits: int, budget: Budget, prover: Prover | None = None) -> Bound:
    """`region` is as `parse_expression` reads it."""
    check_evaluable(region, "a bound")
    search = _Search(region, 1 if goal == "sup" else -1, digits, budget, prover or Prover())
    with suppress(OutOfTime, Rejected):
        search.run()
    return search.result(Bound(goal, str(region.claim.args[0])))


class _Search:
    def __init__(self, region: Statement, sign: int, digits: int, budget: Budget, prover: Prover) -> None:
        self.region, self.sign, self.digits, self.budget, self.prover = region, sign, digits, budget, prover
        self.f = region.claim.args[0]
        self.height = self.signed(self.f)
        quick = quicker(self.height, region)
        self.landscape = Landscape(region._replace(claim=defined(quick)), lambda read: read(quick), budget.share(0.35))
        self.k = Asymptotic(region).index
        self.inner: _End | None = None
        self.outer: _End | None = None
        self.verdict: tuple[str, Settled] | None = None  # "empty" or "undefined"
        self.reason = ""

    def signed(self, term: Term) -> Term:
        return (
            term
            if self.sign > 0
            else term.args[0]
            if term.op == "neg"
            else -term
            if term.free or term is OO
            else simplified(-term)
        )

    def at_most(self, value: Term, op: str = "<=") -> Statement:
        return self.region._replace(
            claim=relation(self.f, op if self.sign > 0 else op.replace("<", ">"), self.signed(value))
        )

    def run(self) -> None:
        spot = self.landscape.summit()
        self.landscape.budget = self.budget
        spot = spot or self.any_spot()
        for point in self.landscape.undefined[:3]:
            if witness := witness_at(self.at_most(ZERO), point):
                self.verdict = "undefined", Settled.refuted(self.at_most(ZERO), witness)
        for _ in range(MAX_RESTARTS):
            if spot is None or self.verdict:
                return None
            try:
                return self.enclose_from(spot)
            except _Restart as restart:
                found = self.landscape.spot(restart.args[0])
                spot = found and self.landscape.polish(self.landscape.climb(found, step=1e-4))
        self.reason = "each bound that was tried is refuted at a higher point"

    def any_spot(self) -> Spot | None:
        settled = self.prover.decide(self.region._replace(claim=FALSE), self.budget.share(0.6))
        witness = settled.decision.witness
        if witness is None or witness.verdict == "undefined":
            if settled.decision.verdict != "open":
                self.verdict = "undefined" if witness else "empty", settled
            self.reason = "no point of the domain was found, and it is not proved to be empty"
            return None
        spot = self.landscape.spot(point_of(self.region, witness))
        self.reason = "" if spot else "the expression could not be evaluated"
        return spot and self.landscape.polish(spot)

    def enclose_from(self, spot: Spot) -> None:
        self.inner = self.below(spot, min(self.digits, 15))  # in case time runs out
        exact = self.approached(spot)
        if exact is not None and exact.value is OO:
            self.inner = exact
            return
        exact = exact or self.attained(spot)
        if exact is None:
            spot = self.refined(spot)
        self.inner = exact or (self.inner if self.digits <= 15 else self.below(spot, self.digits)) or self.inner
        top = value_of(exact.value, self.digits + 5) if exact else centre_of(spot.height)
        if top is None:
            return
        if exact and self.prove(exact.value, 0.3 if len(self.region.domains) == 1 else 0.5):
            return
        above = partial(self.above, top)
        if self.digits > BISECTION_DIGITS and self.prove_at_peak(above(self.digits), spot):
            return
        if self.prove(above(self.digits), 0.65):
            return
        self.reason = "the bound with all the digits was not proved in time"
        for digits in (n for n in (7, 3, 1) if n < self.digits):
            if self.prove(above(digits), 0.4):
                return
        self.prove(num(rounded(top + 4 * abs(top) + 1, 1, UP)), 0.9)

    def unit(self, value: fmpq, digits: int) -> fmpq:
        return last_place(value or fmpq(1, 10), digits)

    def above(self, top: fmpq, digits: int) -> Term:
        """A decimal that leaves the proof some room."""
        return num(rounded(top + self.unit(top, digits) / (30 if top else 1), digits, UP))

    def below(self, spot: Spot, digits: int) -> _End | None:
        try:
            value = num(rounded(centre_of(spot.height) - centre_of(spot.height.rad()), digits, DOWN))
        except Rejected:
            return None
        statement = self.at_most(value, "<")
        witness = simple_witness(statement, self.landscape.chart, spot, self.budget.share(0.1), digits=min(digits, 7))
        return _End(value, Settled.refuted(statement, witness)) if witness and witness.verdict == "refuted" else None

    def refined(self, spot: Spot) -> Spot:
        if self.digits <= BISECTION_DIGITS:
            return spot
        bits = bits_for(self.digits + 8)
        spot = self.landscape.spot(spot.point, spot.coordinates, bits) or spot
        for i in range(len(spot.coordinates)):
            spot = self.landscape.refine(spot, i, bits)
        return spot

    def is_as_high(self, value: Term, spot: Spot) -> bool:
        ends = ends_of(value, 25)
        return ends is not None and centre_of(spot.height) - centre_of(spot.height.rad()) <= ends[1]

    def attained(self, spot: Spot) -> _End | None:
        """The value at a point in closed form that is as high as the spot."""
        axes = self.landscape.axes
        for point in self.exact_points(spot):
            found = self.landscape.spot(dict(point), spot.coordinates)
            if found is None or found.height < spot.height:
                continue
            guesses = islice(closed_forms(centre_of(found.height), min(self.landscape.bits, 50)), 2) if axes else ()
            for value in (*guesses, self.signed(simplified(substitute(self.f, point)))):
                statement = self.at_most(value, "<")
                if (
                    len(str(value)) <= MAX_FORM_LENGTH
                    and not has_binder(value)
                    and (witness := witness_at(statement, point))
                ):
                    return _End(value, Settled.refuted(statement, witness))
        return None

    def exact_points(self, spot: Spot) -> Iterator[Point]:
        axes, pins = self.landscape.axes, dict[Term, Exact]()
        for count, axis in enumerate(axes):
            x, recipes = axis.variable, sequences.exact_recipes(axes, spot, 18 if self.landscape.is_costly else 30)
            if len(recipes) == len(axes):
                yield sequences.resolved(axes, recipes)
            # Along a level curve any point will do, so a variable that has no closed form is given one.
            if axis is not axes[-1] and (x not in recipes or abs(spot.coordinates[count]) > sequences.FAR):
                pins[x] = sequences.plain_recipes(axis)[0]
                moved = self.landscape.summit(starts=1, pins=pins)
                if moved is None or abs(moved.height - spot.height) > abs(spot.height) * 1e-12:
                    return
                spot = moved._replace(coordinates=self.landscape.chart.coordinates(moved.point))
            pins[x] = spot.point[x]
        if not axes:
            yield {}

    def approached(self, spot: Spot) -> _End | None:
        """A limit along a sequence that is as high as the spot, unless the value there is the same."""
        axes, allowance = self.landscape.axes, self.budget.share(0.25)
        candidates = sequences.through(axes, spot, self.k)
        if self.region.hypotheses or abs(level(spot)) > 1e8:
            candidates = chain(candidates, sequences.beside(axes, spot, self.k))
        if level(spot) > 1e8 or any(abs(u) > 3 for u in spot.coordinates):
            candidates = chain(candidates, islice(sequences.systematic(axes, self.f, self.k), 12))
        best: tuple[fmpq, Term, Point] | None = None
        tried = set()
        for sequence in candidates:
            if allowance.left <= 0:
                break
            if (key := tuple(sequence.values())) in tried or not any(value.free for value in key):
                continue
            tried.add(key)
            value = sequences.limit_along(self.height, sequence, self.k)
            if value is OO and (end := self.along(OO, sequence)):
                return end
            if value is not None and not is_infinite(value) and self.is_as_high(value, spot):
                number = value_of(value) or fmpq(0)
                if best is None or number > best[0] + abs(number) / 10**15:
                    best = number, simplified(value), sequence
        if best is None:
            return None
        end = self.along(*best[1:])
        is_level = centre_of(spot.height) + centre_of(spot.height.rad()) >= best[0] and all(
            abs(u) < 3 for u in spot.coordinates
        )
        return (self.attained(spot) if is_level else None) or end

    def along(self, value: Term, sequence: Point) -> _End | None:
        """No constant C > 0 has `f <= value - C`; for an infinite value, none has `f <= C`."""
        c = fresh(var("C"), self.region.variables)
        statement = self.at_most(c if value is OO else value - c)
        if self.sign < 0 and value is not OO:
            statement = statement._replace(claim=relation(self.f, ">=", self.signed(value) + c))
        settled = sequences.refute_along(Asymptotic(statement, (c,)), sequence, self.budget.share(0.3))
        return settled and _End(value, settled)

    def prove(self, value: Term, share: float) -> bool:
        """Whether the search is over."""
        return self.accept(value, self.prover.decide(self.at_most(value), self.budget.share(share)))

    def prove_at_peak(self, value: Term, spot: Spot) -> bool:
        from .peaks import outline

        axes = self.landscape.axes
        if len(axes) != 1 or axes[0].is_integer:
            return False
        plan = partial(outline, self.landscape.chart, spot, self.digits)
        return self.accept(value, self.prover.complete(self.at_most(value), plan, self.budget.share(0.6)))

    def accept(self, value: Term, settled: Settled) -> bool:
        decision = settled.decision
        if decision.verdict == "proved":
            self.outer = _End(value, settled)
        elif decision.verdict == "undefined":
            self.verdict = "undefined", settled
        elif decision.witness is not None:
            raise _Restart(point_of(self.region, decision.witness))
        return decision.verdict != "open"

    def result(self, bound: Bound) -> Bound:
        inner, outer = ("lower", "upper")[:: self.sign]
        if self.verdict is not None:
            bound.verdict, settled = self.verdict
            bound.parts[bound.verdict] = settled
            if witness := settled.decision.witness:
                bound.point, bound.reason = witness.texts, f"{witness.subterm} has no value"
            else:
                bound.lower = bound.upper = str(self.signed(NEG_OO))
            return bound
        numbers = []
        for role, end, side in ((inner, self.inner, 0), (outer, self.outer, 1)):
            ends = None if end is None or end.value is OO else ends_of(end.value, self.digits + 10)
            if end is not None:
                bound.parts[role] = end.settled
            if ends is not None:
                numbers.append(rounded(ends[side], self.digits, UP if side else DOWN))
                setattr(bound, role, decimal_text(numbers[-1] * self.sign, self.digits))
        if self.inner is not None:
            self.locate(bound, self.inner)
        if self.inner is not None and self.inner.value is OO:
            bound.verdict = "unbounded"
            bound.lower = bound.upper = str(self.signed(OO))
        elif len(numbers) == 2 and (bound.closed_form or self.is_narrow(*numbers)):
            bound.verdict = "enclosed"
        else:
            bound.reason = self.reason if self.outer or not self.inner else f"no {outer} bound was proved in time"
            bound.reason = bound.reason or "time ran out"
        return bound

    def is_narrow(self, lo: fmpq, hi: fmpq) -> bool:
        return bool(hi - lo <= 2 * self.unit(max(abs(lo), abs(hi)) if lo * hi > 0 else fmpq(0), self.digits))

    def locate(self, bound: Bound, inner: _End) -> None:
        witness = inner.settled.decision.witness
        if self.outer is not None and self.outer.value is inner.value:
            bound.closed_form, bound.attained = str(simplified(self.signed(inner.value))), witness is not None
        if witness is not None:
            bound.point = witness.texts
        else:
            bound.sequence, bound.index = dict(inner.settled.asymptotic["sequence"]), self.k.value
