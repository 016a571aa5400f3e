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
from ..falsify import find_witness, is_opaque
from ..kernel.asymptotics import Asymptotic, Values
from ..kernel.errors import InputError, Rejected
from ..kernel.parser import Scope, parse_term, scope_of
from ..kernel.statements import Domain, Statement
from ..kernel.terms import (
    BOOL,
    ONE,
    OO,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    conjunction,
    is_infinite,
    num,
    relation,
    substitute,
)  # fmt: skip
from . import sequences
from .charts import Chart
from .demands import demands_of
from .frontier import Cut, Frontier, fails
from .guesses import RatioGuesses, seems_true, thresholds_for
from .landscape import Spot
from .proving import Prover, Settled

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
        constants, statement = set(claim.constants), claim.statement
        self.region = statement._replace(hypotheses=tuple(h for h in statement.hypotheses if not h.free & constants))

    def follow(self, choices: Choices) -> Settled | None:
        claim = self.claim
        scope = {**(self.prover.scope or {}), **scope_of([*claim.statement.variables, *claim.constants])}
        try:
            if choices.sequence:
                sequence = _read(
                    choices.sequence, claim.statement.variables, {**scope, claim.counter.value: claim.counter}
                )
                claim.along(sequence, 1)
                self.reason = "it is not shown to fail along that sequence"
                return sequences.refute_along(claim, sequence, self.budget, self.written)
            values = _read(choices.constants, claim.constants, scope)
            thresholds = _read(choices.thresholds, claim.limits, scope)
            claim.explicit(values, thresholds)
        except Rejected as error:
            raise InputError(str(error)) from None
        return self.prove(values, thresholds, 1)

    def run(self) -> Settled | None:
        claim = self.claim
        if is_opaque(claim.statement):
            return _first(self.prove(values, {}, 0.4) for values in self.blind_guesses())
        axes = Chart(self.region._replace(claim=TRUE)).axes
        candidates = sequences.systematic(axes, claim.statement.claim, claim.counter, claim.parameters, claim.limits)
        if found := self.undefined() or self.refute(islice(candidates, _FIRST_SEQUENCES), 0.25):
            return found
        with suppress(OutOfTime):
            if found := self.find_proof(self.budget.share(0.8)):
                return found
        seen = (sequence for spot in self.spots[:2] for sequence in sequences.through(axes, spot, claim.counter))
        return self.refute(chain(seen, candidates), 1)

    def blind_guesses(self) -> Iterator[Values]:
        """Ever looser, if C is large and c is small."""
        for size in map(fmpq, (1, 2, 16, 10**3, 10**9)):
            yield {c: num(1 / size if c.value[0].islower() else size) for c in self.claim.constants}

    def undefined(self) -> Settled | None:
        """A point at which a part of a claim about the whole domain has no value, whatever the constants are."""
        constants = set(self.claim.constants)

        def fixed_parts(term: Term) -> Iterator[Term]:
            if term.free.isdisjoint(constants) and term.sort != BOOL:
                yield term
            elif term.op in ("and", "add", "sub", "mul", "div", "neg", *RELATIONS):
                yield from (part for arg in term.args for part in fixed_parts(arg))

        if self.claim.limits or self.region != self.claim.statement:
            return None
        probe = self.region._replace(claim=conjunction(relation(t, "==", t) for t in fixed_parts(self.region.claim)))
        with suppress(OutOfTime):
            if witness := find_witness(probe, self.budget.share(0.1), effort=0):
                return Settled.refuted(probe, witness)
        return None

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
        if witness is None and not self.reason.startswith("no proof"):
            self.reason = f"no proof was found of {statement}"
        elif witness is not None and share == 1:
            self.reason = f"with those values it is {witness.verdict}: {witness}"
        return None

    def explained(self, settled: Settled, values: Values, thresholds: Values) -> Settled:
        return settled._replace(asymptotic=fields_of(self.claim, self.written, values=values, thresholds=thresholds))

    def find_proof(self, budget: Budget) -> Settled | None:
        claim = self.claim
        if not claim.constants:
            return self.by_frontier() or self.by_ladder({}, budget)
        if self.region == claim.statement and (demands := demands_of(claim)):
            guesses = RatioGuesses(claim, demands, budget)
            self.spots = guesses.spots
            return _first(self.prove(values, thresholds, 0.3) for values, thresholds in guesses)
        if len(claim.constants) == 1 and not claim.limits:
            (c,) = claim.constants
            if found := extreme_constant(claim.statement, c, 3, budget, self.prover):
                return self.explained(found[1], {c: found[0]}, {})
        return _first(self.by_ladder(values, budget) for values in self.blind_guesses())

    def by_ladder(self, values: Values, budget: Budget) -> Settled | None:
        plausible = (near for near in thresholds_for(self.claim) if seems_true(self.claim, values, near, budget))
        return _first(self.prove(values, thresholds, 0.4) for thresholds in islice(plausible, 6))

    def by_frontier(self) -> Settled | None:
        """The least threshold, for one large variable."""
        if len(self.claim.limits) != 1:
            return None
        ((x, end),) = self.claim.limits.items()
        frontier = Frontier(self.claim.explicit({}, {}), x, 1 if end is OO else -1, 3, self.budget.share(0.3))
        if not is_infinite(end) or not frontier.start([]):
            return None
        cuts = (cut for cut in frontier.cuts() if not cut.is_open)
        return _first(self.prove({}, {x: cut.value}, 0.3) for cut in islice(cuts, 2))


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
