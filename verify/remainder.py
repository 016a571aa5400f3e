"""What more can be said: of the rest of a domain in which one point fails, and of a statement that stays open."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from .budget import Budget, OutOfTime
from .decide import decide
from .falsify import has_arrays, is_opaque
from .falsify.probe import HOLDS, OUTSIDE, TIE, Probe
from .falsify.recognition import rounded_within
from .falsify.space import Point, Space
from .falsify.tape import Meter
from .kernel.errors import Rejected
from .kernel.evident import without_redundant_facts
from .kernel.goals import Goal
from .kernel.printer import show
from .kernel.replay import check
from .kernel.statements import Domain, Statement
from .kernel.terms import TRUE, Term, conjuncts, disjunction, holds, num, rational, relation
from .kernel.witness import Witness

NOTHING_FOUND = "no proof and no counterexample was found"
_NEARBY = fmpq(1, 10**25)
_MAX_SECONDS = 1.5
_MAX_TEXT = 160


def verdict_elsewhere(statement: Statement, witness: Witness, budget: Budget) -> str:
    """Empty unless the statement holds right beside the witness."""
    culprits = [] if has_arrays(statement) else _isolating(statement, witness)
    if not culprits:
        return ""
    decision = decide(_without(statement, witness, culprits), Budget(min(budget.left, _MAX_SECONDS)))
    place = ", ".join(f"{domain.name} = {witness.texts[domain.name]}" for domain in culprits)
    if decision.witness is not None:
        return f"away from {place} it is {decision.verdict} too: {decision.witness}"
    return f"away from {place} it is {decision.verdict}"


def _isolating(statement: Statement, witness: Witness) -> list[Domain]:
    """The variables of which the least change, either way, makes the statement hold."""
    probe, found = Probe(statement, Meter(20_000)), []
    point: Point = {x: witness.point[x.value] for x in statement.variables}
    for domain in statement.domains:
        x, step = domain.variable, fmpq(1) if domain.is_integer else _NEARBY
        outcomes = {probe.read(point | {x: witness.point[domain.name] + change}).outcome for change in (step, -step)}
        if outcomes != {OUTSIDE} and outcomes <= {HOLDS, TIE, OUTSIDE}:
            found.append(domain)
    return found


def _without(statement: Statement, witness: Witness, culprits: list[Domain]) -> Statement:
    """An end is taken off its range, which the prover finds easier than a hypothesis."""
    domain = culprits[0]
    value, left, right = witness.point[domain.name], domain.brackets[0], domain.brackets[1]
    if len(culprits) == 1 and value in (domain.lo, domain.hi):
        if not domain.is_integer:
            smaller = domain._replace(brackets=f"({right}" if value is domain.lo else f"{left})")
        elif value is domain.lo:
            smaller = domain._replace(lo=_plain(value + 1))
        else:
            smaller = domain._replace(hi=_plain(value - 1))
        return statement._replace(domains=tuple(smaller if d is domain else d for d in statement.domains))
    elsewhere = disjunction(relation(d.variable, "!=", witness.point[d.name]) for d in culprits)
    return statement._replace(hypotheses=(elsewhere, *statement.hypotheses))


def _plain(term: Term) -> Term:
    return term if (exact := rational(term)) is None else num(exact)


def what_is_known(statement: Statement, left: Sequence[Goal], budget: Budget) -> str:
    """The part that is proved, what is `left` after the hints, and what a grid shows."""
    notes = [NOTHING_FOUND]
    budget = Budget(min(budget.left, _MAX_SECONDS))
    is_news = left and left[0].claim not in (holds(statement.formula), statement.claim)
    if is_news and len(text := str(without_redundant_facts(left[0]))) <= _MAX_TEXT:
        notes.append(f"left to show: {text}")
    if is_opaque(statement) or not statement.domains:
        return "; ".join(notes)
    from .falsify.grids import certify_grid

    sampled = certify_grid(statement, budget=Budget(max(budget.left / 2, 0.1)))
    with suppress(OutOfTime):
        notes += _proved_parts(statement, budget.share(0.5)) or _proved_core(statement, budget)
    if sampled.witness is None and (sampled.held or sampled.counts["tied"]):
        notes.append(f"it {sampled}")
    return "; ".join(notes)


def _proved_parts(statement: Statement, budget: Budget) -> list[str]:
    parts = conjuncts(statement.claim)
    if len(parts) == 1:
        return []
    left = [p for p in parts if not _is_proved(statement._replace(claim=p), budget.share(1 / len(parts)))]
    return [f"all is proved but {' and '.join(map(show, left))}"] if 0 < len(left) < len(parts) else []


def _proved_core(statement: Statement, budget: Budget) -> list[str]:
    """The largest of a few boxes that keep away from the ends, which is where a tight claim is usually hard."""
    notes: list[str] = []
    for domains in () if has_arrays(statement) else _cores(statement):
        if domains == statement.domains or not _is_proved(statement._replace(domains=domains), budget.share(0.6)):
            break
        ranges = str(Statement(domains, (), TRUE)).partition(" for ")[2]
        notes = [f"it is proved for {ranges}, and the rest of the domain is left"]
    return notes


def _cores(statement: Statement) -> Iterator[tuple[Domain, ...]]:
    space = Space(statement)

    def core(domain: Domain, size: int) -> Domain:
        if domain.variable not in space.fixed_ends:
            return domain
        lo, hi = ends = space.fixed_ends[domain.variable]
        first = lo if lo is not None else min(hi or 0, 0) - fmpq(size)
        last = hi if hi is not None else max(first, fmpq(0)) + size
        if not domain.is_integer:
            step = min(last - first, fmpq(1)) / size
            first = first if lo is None else rounded_within(first + step, ends, 1)
            last = last if hi is None else rounded_within(last - step, ends, 1)
        return Domain(domain.variable, num(first), num(last))

    return (tuple(core(domain, size) for domain in statement.domains) for size in (10, 100, 10_000))


def _is_proved(statement: Statement, budget: Budget) -> bool:
    from .search import prove_goal
    from .search.boxes import HASTY, search_box_statement

    try:
        proof = search_box_statement(statement, budget.share(0.5), HASTY).proof
        proof = proof or prove_goal(Goal.of(statement.formula), budget)
        return proof is not None and not check(statement.formula, proof)
    except (OutOfTime, Rejected):
        return False
