"""Encloses a supremum or an infimum. The comments speak of a supremum.

The upper end U is a proof of `f <= U`. The lower end L is a witness against `f < L`, or a sequence along which f
tends to L. If one closed form serves as both, it is the supremum.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from flint import fmpq

from ..budget import Budget, OutOfTime
from ..falsify import simplest
from ..falsify.space import REACH, Point
from ..kernel.printer import show
from ..kernel.statements import Statement
from ..kernel.terms import FALSE, NEG_OO, OO, ZERO, Term, num, relation, subterms
from ..truth import NoTruthValue
from . import outlines
from .decimals import DOWN, UP, decimal_text, ends_of, last_place, rounded
from .landscape import Spot
from .optima import End, Optimum, ends_at
from .points import check_evaluable, point_of, witness_at
from .proving import Prover, Settled

MAX_RESTARTS = 6
BISECTION_DIGITS = 10  # beyond this, bisection does not resolve a smooth maximum


@dataclass
class Bound(NoTruthValue):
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


class _Higher(Exception):
    """A witness is higher than the best spot."""

    def __init__(self, point: Point) -> None:
        self.point = point


def enclose(
    region: Statement, goal: str, digits: int, budget: Budget, prover: Prover | None = None, scope: Sequence[Term] = ()
) -> Bound:
    """`region` is as `parse_expression` reads it, and `scope` has the names that its text binds."""
    check_evaluable(region, "a bound")
    search = _Search(Optimum(region, 1 if goal == "sup" else -1, budget), digits, prover or Prover(), scope)
    with suppress(OutOfTime):
        search.run()
    return search.result(Bound(goal, str(region.claim.args[0])))


class _Search:
    def __init__(self, optimum: Optimum, digits: int, prover: Prover, scope: Sequence[Term]) -> None:
        self.optimum, self.digits, self.prover, self.scope = optimum, digits, prover, scope
        self.region, self.landscape, self.budget = optimum.region, optimum.landscape, optimum.budget
        self.inner: End | None = None
        self.outer: End | None = None
        self.verdict: tuple[str, Settled] | None = None  # "empty" or "undefined"
        self.reason = "time ran out"

    def run(self) -> None:
        landscape, f = self.landscape, self.optimum.f
        anything = self.region._replace(claim=relation(f, "==", f))  # it fails only where it is undefined
        landscape.budget = self.budget.share(0.35)
        spot = landscape.summit()
        landscape.budget = self.budget
        for point in landscape.undefined[:3]:
            if (witness := witness_at(anything, point)) and witness.verdict == "undefined":
                self.verdict = "undefined", Settled.refuted(anything, simplest(anything, witness, point, self.budget))
                return
        spot = spot or self.any_spot()
        for _ in range(MAX_RESTARTS):
            if spot is None:
                return
            try:
                self.enclose_from(spot)
                return
            except _Higher as higher:
                self.reason = "each bound that was tried is refuted at a higher point"
                found = landscape.spot(higher.point)
                spot = found and landscape.polish(landscape.climb(found, step=1e-4))

    def any_spot(self) -> Spot | None:
        settled = self.prover.decide(self.region._replace(claim=FALSE), self.budget.share(0.6))
        witness = settled.decision.witness
        if witness is None or witness.verdict == "undefined":
            if settled.decision.verdict != "open":
                self.verdict = "undefined" if witness else "empty", settled
            self.reason = "no point of the domain was found, and it is not proved to be empty"
            return None
        spot = self.landscape.spot(point_of(self.region, witness))
        if spot is None:
            self.reason = "the expression could not be evaluated"
            with suppress(_Higher):
                self.accept(ZERO, self.prover.decide(self.optimum.at_most(ZERO), self.budget.share(0.5)))
        return spot and self.landscape.polish(spot)

    def enclose_from(self, spot: Spot) -> None:
        optimum, exact = self.optimum, None
        with suppress(OutOfTime):
            exact = optimum.exact(spot)
            if exact is None and (self.digits > BISECTION_DIGITS or self.has_peak):
                spot = optimum.refined(spot, self.digits)
        self.inner = exact or optimum.decimal(spot, self.digits) or self.inner
        if exact is not None and exact.value is OO:
            return
        top = (ends_of(exact.value, self.digits + 5) or (None, None) if exact else ends_at(spot))[1]
        if exact and self.prove(exact.value, spot, 0.3 if self.has_peak else 0.5):
            return
        if top is None:
            self.reason = "its value is too large to write out"
            return
        if exact and self.has_peak:
            spot = optimum.refined(spot, self.digits)
        for digits, share in [(self.digits, 0.7), *((n, 0.4) for n in (7, 3, 1) if n < self.digits)]:
            if self.prove(self.above(top, digits), spot, share, digits):
                return
            self.reason = "the bound with all the digits was not proved in time"
        self.prove(num(rounded(top + 4 * abs(top) + 1, 1, UP)), spot, 0.9)

    @property
    def has_peak(self) -> bool:
        """Whether the outline for a smooth maximum may apply."""
        axes = self.landscape.axes
        return len(axes) == 1 and not axes[0].is_integer and not self.landscape.is_costly

    def above(self, top: fmpq, digits: int) -> Term:
        """A decimal that leaves the proof some room."""
        return num(rounded(top + _unit(top, digits) / (30 if top else 1), digits, UP))

    def prove(self, value: Term, spot: Spot, share: float, digits: int = 0) -> bool:
        """Whether the search is over. `digits` are those of a decimal value."""
        statement, budget, chart = self.optimum.at_most(value), self.budget.share(share), self.landscape.chart
        ways: list[Callable[[Budget], Settled]] = [partial(self.prover.decide, statement)]
        if self.has_peak and digits > 3 and abs(spot.coordinates[0]) < REACH:
            way = partial(self.prover.complete, statement, partial(outlines.at_peak, chart, spot, digits))
            ways.insert(0 if digits > BISECTION_DIGITS or has_special_function(statement.claim) else 1, way)
        elif outlines.has_long_tail(chart, spot):
            ways.append(partial(self.prover.complete, statement, partial(outlines.head_and_tail, chart, spot)))
        return any(self.accept(value, way(budget.share(1 if way is ways[-1] else 0.5))) for way in ways)

    def accept(self, value: Term, settled: Settled) -> bool:
        decision = settled.decision
        if decision.verdict == "proved":
            self.outer = End(value, settled)
        elif decision.verdict == "undefined":
            self.verdict = "undefined", settled
        elif decision.witness is not None:
            raise _Higher(point_of(self.region, decision.witness))
        return decision.verdict != "open"

    def result(self, bound: Bound) -> Bound:
        sign, signed = self.optimum.sign, self.optimum.signed
        if self.verdict is not None:
            bound.verdict, settled = self.verdict
            bound.parts[bound.verdict] = settled
            if witness := settled.decision.witness:
                bound.point, bound.reason = witness.texts, f"{witness.subterm} has no value"
            else:
                bound.lower = bound.upper = str(signed(NEG_OO))
            return bound
        numbers = []
        for side, (role, end) in enumerate(zip(("lower", "upper"), (self.inner, self.outer)[::sign], strict=True)):
            if end is not None:
                bound.parts[role] = end.settled
            if end is not None and end.value is not OO and (ends := ends_of(signed(end.value), self.digits + 10)):
                numbers.append(rounded(ends[side], self.digits, UP if side else DOWN))
                setattr(bound, role, decimal_text(numbers[-1], self.digits))
        if self.inner is not None:
            self.locate(bound, self.inner)
        if self.inner is not None and self.inner.value is OO:
            bound.verdict = "unbounded"
            bound.lower = bound.upper = str(signed(OO))
        elif bound.closed_form or (len(numbers) == 2 and self.is_narrow(*numbers)):
            bound.verdict = "enclosed"
        else:
            missing = "upper" if sign > 0 else "lower"
            is_unproved = self.outer is None and "in time" in self.reason
            bound.reason = f"no {missing} bound was proved in time" if is_unproved else self.reason
        return bound

    def is_narrow(self, lo: fmpq, hi: fmpq) -> bool:
        """Within two units of the last digit. Around 0, the digits are decimal places."""
        return bool(hi - lo <= 2 * _unit(max(abs(lo), abs(hi)) if lo * hi > 0 else fmpq(0), self.digits))

    def locate(self, bound: Bound, inner: End) -> None:
        witness = inner.settled.decision.witness
        if self.outer is not None and self.outer.value is inner.value:
            bound.closed_form, bound.attained = show(self.optimum.signed(inner.value), self.scope), witness is not None
        if witness is not None:
            bound.point = witness.texts
        else:
            bound.sequence, bound.index = dict(inner.settled.asymptotic["sequence"]), self.optimum.k.value


def _unit(value: fmpq, digits: int) -> fmpq:
    return last_place(value or fmpq(1, 10), digits)


def has_special_function(term: Term) -> bool:
    """One whose boxes close slowly."""
    return any(t.op in ("besseli", "besselj", "zeta", "uppergamma", "polygamma") for t in subterms(term))
