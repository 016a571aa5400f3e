"""Settles a claim with hidden constants: finds explicit ones and proves the claim, or finds a sequence against it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from flint import fmpq

from ..budget import Budget, OutOfTime
from ..certificates.asymptotic import fields_of
from ..decide import Decision
from ..falsify import is_opaque
from ..kernel.asymptotics import Asymptotic, Values
from ..kernel.errors import InputError, Rejected
from ..kernel.parser import Scope, parse_term, scope_of
from ..kernel.statements import Domain, Statement
from ..kernel.terms import NEG_OO, ONE, OO, ZERO, Term, conjuncts, defined, is_infinite, num, substitute, subterms
from . import sequences
from .charts import Chart
from .decimals import UP, centre_of, rounded
from .demands import Demand, demand_of, general_shapes, particular_shapes
from .frontier import Cut, Frontier, fails, failures
from .landscape import Landscape, Spot, quicker
from .proving import Prover, Settled
from .recognition import simplified

LADDER = (2, 3, 16, 100, 10**4, 10**8, 10**20, 10**100)
MODERATE = 10**9  # a larger constant is a last resort: the ratio may be unbounded
_FIRST_SEQUENCES = 24


class Choices(NamedTuple):
    """What an author gives in place of the search, as text."""

    constants: Mapping[str, str | int] = {}
    thresholds: Mapping[str, str | int] = {}
    sequence: Mapping[str, str | int] = {}


def settle(
    claim: Asymptotic, written: str, budget: Budget, prover: Prover | None = None, choices: Choices | None = None
) -> Settled:
    """The decision is that of the statement to which the claim is reduced: `asymptotic` says what follows."""
    try:
        claim.explicit(dict.fromkeys(claim.constants, ONE), {})
    except Rejected as error:
        raise InputError(str(error)) from None
    search = _Search(claim, written, budget, prover or Prover())
    found = None
    with suppress(OutOfTime):
        found = search.follow(choices) if choices and any(choices) else search.run()
    unsettled = Decision("open", reason=search.reason)
    return found or Settled(claim.statement, unsettled, fields_of(claim, written))


def extreme_constant(
    statement: Statement, c: Term, digits: int, budget: Budget, prover: Prover
) -> tuple[Term, Settled] | None:
    """The least or the greatest positive value of the free variable for which the statement is proved."""
    family = statement._replace(domains=(Domain(c, ZERO, OO, "()"), *statement.domains))

    def at(cut: Cut) -> Statement:
        return Statement.of(substitute(statement.formula, {c: cut.value}))

    for side in (1, -1):
        frontier = Frontier(family, c, side, digits, budget.share(0.3), is_nearest=True)
        with suppress(OutOfTime):
            start = frontier.landscape.summit(pins={c: fmpq(10) ** (-6 * side)})
            if start and fails(start) and frontier.advance(start) and (found := frontier.settle(at, prover, budget)):
                return found[0].value, found[1]
    settled = prover.decide(at(Cut(ONE)), budget.share(0.5))
    return (ONE, settled) if settled.decision.verdict == "proved" else None


class _Search:
    def __init__(self, claim: Asymptotic, written: str, budget: Budget, prover: Prover) -> None:
        self.claim, self.written, self.budget, self.prover = claim, written, budget, prover
        self.reason = "neither explicit constants nor a sequence against it were found"
        self.spots: list[Spot] = []  # where a ratio was largest
        self.tried: set[Term] = set()

    def follow(self, choices: Choices) -> Settled | None:
        claim = self.claim
        scope = {**(self.prover.scope or {}), **scope_of([*claim.statement.variables, *claim.constants])}
        try:
            if choices.sequence:
                sequence = _read(choices.sequence, claim.statement.variables, {**scope, claim.index.value: claim.index})
                claim.along(sequence, 1)
                self.reason = "it is not shown to fail along that sequence"
                return sequences.refute_along(claim, sequence, self.budget, self.written)
            values, thresholds = (
                _read(choices.constants, claim.constants, scope),
                _read(choices.thresholds, claim.limits, scope),
            )
            claim.explicit(values, thresholds)
        except Rejected as error:
            raise InputError(str(error)) from None
        return self.prove(values, thresholds, 1)

    def run(self) -> Settled | None:
        claim = self.claim
        if is_opaque(claim.statement):
            guesses = (
                {c: num(fmpq(n) ** (-1 if c.value[0] == "c" else 1)) for c in claim.constants}
                for n in (1, 2, 16, 10**6)
            )
            return _first(self.prove(values, {}, 0.4) for values in guesses)
        axes = Chart(
            claim.explicit(dict.fromkeys(claim.constants, ONE), {})._replace(hypotheses=self.fixed_hypotheses)
        ).axes
        candidates = sequences.systematic(axes, claim.statement.claim, claim.index, claim.parameters, claim.limits)
        if found := self.refute(islice(candidates, _FIRST_SEQUENCES), 0.25):
            return found
        whole, self.budget = self.budget, self.budget.share(0.75)
        with suppress(OutOfTime):
            if found := self.find_proof():
                return found
        self.budget = whole
        seen = (sequence for spot in self.spots[:3] for sequence in sequences.through(axes, spot, claim.index))
        return self.refute(chain(seen, candidates), 1)

    @property
    def fixed_hypotheses(self) -> tuple[Term, ...]:
        return tuple(h for h in self.claim.statement.hypotheses if h.free.isdisjoint(self.claim.constants))

    def refute(self, candidates: Iterable[sequences.Point], share: float) -> Settled | None:
        allowance = self.budget.share(share)
        for sequence in candidates:
            if found := sequences.refute_along(self.claim, sequence, self.budget, self.written):
                return found
            if allowance.left <= 0:
                break
        return None

    def prove(self, values: Values, thresholds: Values, share: float) -> Settled | None:
        try:
            statement = self.claim.explicit(values, thresholds)
        except Rejected:
            return None
        if statement.formula in self.tried:
            return None
        self.tried.add(statement.formula)
        settled = self.prover.decide(statement, self.budget.share(share))
        witness = settled.decision.witness
        if settled.decision.verdict == "proved":
            return self.explained(settled, values, thresholds)
        if witness is None and not self.reason.startswith("it seems"):
            self.reason = f"it seems to hold as {statement}, but that is not proved"
        elif witness is not None and share == 1:
            self.reason = f"with those values it is {witness.verdict}: {witness}"
        is_hopeless = witness is not None and witness.verdict == "undefined" and not self.claim.limits
        return settled if is_hopeless and self.is_free_of_constants(witness.subterm) else None

    def is_free_of_constants(self, subterm: Term | None) -> bool:
        """Whether that subterm has no value whatever the constants are."""
        statement = self.claim.statement
        return self.fixed_hypotheses == statement.hypotheses and subterm in set(subterms(statement.formula))

    def explained(self, settled: Settled, values: Values, thresholds: Values) -> Settled:
        return settled._replace(asymptotic=fields_of(self.claim, self.written, values=values, thresholds=thresholds))

    def find_proof(self) -> Settled | None:
        claim = self.claim
        demands = [
            demand_of(part, claim) for part in conjuncts(claim.statement.claim) if part.free & set(claim.constants)
        ]
        solved = [demand for demand in demands if demand]
        is_linear = self.fixed_hypotheses == claim.statement.hypotheses and len(solved) == len(demands)
        if (
            is_linear
            and claim.constants
            and sorted(d.constant.value for d in solved) == sorted(c.value for c in claim.constants)
        ):
            return self.by_ratios(solved)
        if not claim.constants:
            return self.by_frontier({}) or self.by_ladder({})
        if len(claim.constants) == 1 and not claim.limits:
            (c,) = claim.constants
            if found := extreme_constant(claim.statement, c, 3, self.budget, self.prover):
                return self.explained(found[1], {c: found[0]}, {})
        sizes = [num(fmpq(n) ** sign) for n in (1, 2, 16, 1000) for sign in (1, -1)]
        return _first(self.by_ladder(dict.fromkeys(claim.constants, size)) for size in dict.fromkeys(sizes))

    def thresholds(self, size: Term) -> Values | None:
        """Each variable is at least that near to its limit."""
        limits = self.claim.limits
        if size.free and not all(map(is_infinite, limits.values())):
            return None
        return {x: size if end is OO else -size if end is NEG_OO else 1 / size for x, end in limits.items()}

    def ladder(self) -> Iterator[Values]:
        yield {}
        sizes = [num(n) for n in LADDER] if self.claim.limits else []
        shapes = general_shapes(self.claim)[1:] if sizes else []
        sizes += [simplified(n * shape) for shape in shapes for n in (1, 4, 100)]
        yield from filter(None, map(self.thresholds, sizes))

    def seems_true(self, values: Values, thresholds: Values) -> bool:
        self.budget.check()
        try:
            statement = _parameters_first(self.claim.explicit(values, thresholds), self.claim.parameters)
        except Rejected:
            return False
        landscape = failures(statement, self.budget.share(0.2))
        with suppress(OutOfTime):
            spots = landscape.scan()
            return not (spots and (fails(spots[0]) or fails(landscape.climb(spots[0], tolerance=1e-3))))
        return True

    def by_ladder(self, values: Values) -> Settled | None:
        plausible = (thresholds for thresholds in self.ladder() if self.seems_true(values, thresholds))
        return _first(self.prove(values, thresholds, 0.4) for thresholds in islice(plausible, 6))

    def by_frontier(self, values: Values) -> Settled | None:
        """The least threshold, for one large variable."""
        if len(self.claim.limits) != 1:
            return None
        ((x, end),) = self.claim.limits.items()
        frontier = Frontier(self.claim.explicit(values, {}), x, 1 if end is OO else -1, 3, self.budget.share(0.3))
        if not is_infinite(end) or not frontier.start([]):
            return None
        cuts = (cut for cut in frontier.cuts() if not cut.is_open)
        return _first(self.prove(values, {x: cut.value}, 0.4) for cut in islice(cuts, 2))

    def by_ratios(self, demands: list[Demand]) -> Settled | None:
        return _first(self.prove(values, thresholds, 0.35) for values, thresholds in self.proposals(demands))

    def proposals(self, demands: list[Demand]) -> Iterator[tuple[Values, Values]]:
        immoderate: list[tuple[Term, Values]] = []
        for thresholds in self.ladder():
            options = [self.values_for(demand, thresholds, immoderate) for demand in demands]
            for values in islice(zip(*options, strict=False), 5):
                yield {d.constant: value for d, value in zip(demands, values, strict=True)}, thresholds
        yield from (({demands[0].constant: value}, thresholds) for value, thresholds in immoderate if len(demands) == 1)

    def values_for(self, demand: Demand, thresholds: Values, immoderate: list[tuple[Term, Values]]) -> Iterator[Term]:
        """A number times a shape in the parameters: as small as seems right, and then with room to spare."""
        alone = self.claim._replace(
            statement=self.claim.statement._replace(claim=demand.claim), constants=(demand.constant,)
        )
        region = _parameters_first(alone.explicit({demand.constant: ONE}, thresholds), alone.parameters)
        checker = _Search(alone, "", self.budget, self.prover)
        general = general_shapes(alone)
        for shape in dict.fromkeys([*general[:1], *particular_shapes(demand.ratio, alone, thresholds), *general[1:]]):
            self.budget.check()
            ratio = quicker(demand.ratio / shape, region)
            landscape = Landscape(
                region._replace(claim=defined(ratio)), lambda read: read(ratio), self.budget.share(0.2), 36
            )  # noqa: B023
            spot = landscape.summit(starts=2)
            self.spots += [spot] if spot and shape is ONE else []
            if spot is not None and not abs(spot.height) < 1e300:
                continue
            top = centre_of(spot.height) if spot and spot.height > 1e-300 else fmpq(1)
            factors = dict.fromkeys([rounded(top * (1 - fmpq(1, 10**9)), 2, UP), rounded(2 * top, 1, UP)])
            values = [demand.value(factor, shape) for factor in factors]
            if not checker.seems_true({demand.constant: values[-1]}, thresholds):
                continue
            if top < MODERATE:
                yield from values
            elif shape is ONE and spot and all(abs(u) < 7.9 for u in spot.coordinates):
                immoderate.append((values[-1], thresholds))


def _first(results: Iterable[Settled | None]) -> Settled | None:
    return next(filter(None, results), None)


def _read(texts: Mapping[str, str | int], variables: Iterable[Term], scope: Scope) -> dict[Term, Term]:
    known = {x.value: x for x in variables}
    for name, text in texts.items():
        if name not in known:
            raise InputError(f"{name} is given a value, and is none of: {', '.join(known) or '(nothing)'}")
        if isinstance(text, float):
            raise InputError(f"{name} is given the Python float {text!r}", hint=f'write it as "{text!r}"')
    return {known[name]: parse_term(str(text), scope) for name, text in texts.items()}


def _parameters_first(statement: Statement, parameters: tuple[Term, ...]) -> Statement:
    """So that a threshold in the parameters narrows the other variables."""
    domains = sorted(statement.domains, key=lambda d: d.variable not in parameters or bool(d.lo.free | d.hi.free))
    return statement._replace(domains=tuple(domains))
