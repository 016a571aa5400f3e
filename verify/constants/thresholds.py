"""The least n from which a claim holds, or the widest range of a real variable on which it does."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from flint import fmpq

from ..budget import Budget, OutOfTime
from ..falsify import admissible_point
from ..falsify.space import Point, approximately
from ..kernel.errors import InputError
from ..kernel.parser import parse
from ..kernel.printer import show
from ..kernel.statements import Domain, Statement
from ..kernel.terms import NEG_OO, OO, TRUE, Term, is_infinite, num
from ..truth import NoTruthValue
from .decimals import last_place, rounded, value_of
from .frontier import Cut, Frontier, fails, failures
from .points import check_evaluable, names_bound_in, point_of, simple_witness
from .proving import Prover, Settled


@dataclass
class Threshold(NoTruthValue):
    variable: str
    # "proved" on `range`; "refuted" or "undefined" at `witnesses[0]`, with no range found; or "open"
    verdict: str = "open"
    range: str = ""
    start: str = ""  # the new lower end, if it moved
    stop: str = ""
    statement: str = ""  # as it is proved
    witnesses: list[dict[str, str]] = field(default_factory=list)  # just outside each end that moved
    sharp: bool = False  # each witness is the next integer, or within a unit of the last digit
    vacuous: bool = False  # it is proved, and no point of the range was found that meets the hypotheses
    reason: str = ""
    parts: dict[str, Settled] = field(default_factory=dict, repr=False)

    @property
    def certificates(self) -> dict[str, str]:
        """Their texts: `holds`, and a witness `below` or `above`."""
        return {role: str(settled.certificate()) for role, settled in self.parts.items()}

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value and key != "parts"}

    def __repr__(self) -> str:
        from .wording import describe_threshold

        return describe_threshold(self.to_json())


def narrowed(statement: Statement, x: Term, side: int, cut: Cut) -> Statement:
    """With the lower end of the variable at the cut if `side` is 1, and otherwise its upper end."""

    def moved(domain: Domain) -> Domain:
        if side > 0:
            return domain._replace(lo=cut.value, brackets="[("[cut.is_open] + domain.brackets[1])
        return domain._replace(hi=cut.value, brackets=domain.brackets[0] + "])"[cut.is_open])

    return statement._replace(domains=tuple(moved(d) if d.variable is x else d for d in statement.domains))


def domains_text(*domains: Domain, scope: Sequence[Term] = ()) -> str:
    return show(Statement(domains, (), TRUE).formula, scope).partition(" for ")[2]


def chosen_domain(statement: Statement, name: str | None) -> Domain:
    names = [domain.name for domain in statement.domains]
    if name is not None and name not in names:
        raise InputError(f"the statement has no variable {name}", hint=f"it has {', '.join(names) or 'none'}")
    unbounded = [domain for domain in statement.domains if domain.hi is OO]
    candidates = [d for d in statement.domains if name in (d.name, None)]
    if len(candidates) != 1 and len(candidates := unbounded) != 1:
        raise InputError("name the variable whose range is sought", hint=f"it has {', '.join(names) or 'none'}")
    return candidates[0]


def find_threshold(
    text: str, name: str | None, digits: int, budget: Budget, prover: Prover, *, is_onward: bool = False
) -> Threshold:
    """With `is_onward`, the range must keep its upper end and hold its lower one."""
    statement, scope = parse(text), names_bound_in(text)
    check_evaluable(statement, "a threshold")
    domain = chosen_domain(statement, name)
    x, result = domain.variable, Threshold(domain.name)
    first = prover.decide(statement, budget.share(0.3))
    witness = first.decision.witness
    if first.decision.verdict == "proved":
        return _proved(result, first, x, scope)
    seeds = [point_of(statement, witness)] if witness else []
    if witness is not None:
        result.verdict, result.witnesses = witness.verdict, [witness.texts]
        result.parts["fails"] = first
    result.reason = "no range was found on which it holds" if witness else first.decision.reason
    frontiers = _frontiers(statement, domain, digits, seeds, budget.share(0.6))
    if not frontiers or (is_onward and frontiers[-1].side < 0):
        return result
    *others, last = frontiers
    last.is_closed = is_onward
    cuts = [(other, other.cuts()[0]) for other in others]
    base = narrowed(statement, x, others[0].side, cuts[0][1]) if others else statement
    found = last.settle(partial(narrowed, base, x, last.side), prover, budget.share(0.9))
    if found is None:
        if last.failing is not None:
            guess = narrowed(base, x, last.side, last.cuts()[0]).domains[last.index]
            result.verdict, result.reason = (
                "open",
                f"it seems to hold for {domains_text(guess, scope=scope)}, but that is not proved",
            )
        return result
    result = _proved(Threshold(domain.name, sharp=True), found[1], x, scope)
    for frontier, cut in sorted([*cuts, (last, found[0])], key=lambda pair: -pair[0].side):
        setattr(result, "start" if frontier.side > 0 else "stop", show(cut.value, scope))
        _add_witness(result, statement, frontier, cut, budget)
    return result


def _proved(result: Threshold, settled: Settled, x: Term, scope: Sequence[Term]) -> Threshold:
    result.verdict, result.statement, result.parts = "proved", str(settled.statement), {"holds": settled}
    result.range = domains_text(settled.statement.domains[settled.statement.variables.index(x)], scope=scope)
    result.vacuous = admissible_point(settled.statement) is None
    return result


def _frontiers(statement: Statement, domain: Domain, digits: int, seeds: list[Point], budget: Budget) -> list[Frontier]:
    """One that keeps an end of the range, an infinite one if it can; or else two, around a place where all is well."""
    x, found = domain.variable, []
    for side in (-1, 1) if domain.lo is NEG_OO and domain.hi is not OO else (1, -1):
        frontier = Frontier(statement, x, side, digits, budget.share(0.6))
        if frontier.start(seeds):
            found.append(frontier)
            if is_infinite(domain.hi if side > 0 else domain.lo):
                return [frontier]
    if found:
        return [max(found, key=lambda frontier: abs((frontier.reach or 0) - frontier.first))]
    with suppress(OutOfTime):
        if (middle := _middle_of_longest_run(statement, x, budget.share(0.5))) is not None:
            halves = {side: narrowed(statement, x, -side, Cut(num(middle))) for side in (1, -1)}
            found = [Frontier(half, x, side, digits, budget) for side, half in halves.items()]
    return found if all(frontier.start([]) for frontier in found) else []


def _middle_of_longest_run(statement: Statement, x: Term, budget: Budget) -> fmpq | None:
    landscape = failures(statement, budget)
    worst: dict[fmpq, bool] = {}
    for spot in landscape.scan():
        value = approximately(spot.point, x) or fmpq(0)
        worst[value] = worst.get(value, False) or fails(spot)
    runs: list[list[fmpq]] = [[]]
    for value in sorted(worst):
        runs += [[]] * worst[value]
        runs[-1] += [value] * (not worst[value])
    longest = max(filter(None, runs), key=lambda run: run[-1] - run[0], default=None)
    return None if longest is None else longest[len(longest) // 2]


def _add_witness(result: Threshold, statement: Statement, frontier: Frontier, cut: Cut, budget: Budget) -> None:
    spot, edge = frontier.failing, value_of(cut.value, frontier.digits + 5) or fmpq(0)
    assert spot is not None
    step = fmpq(1) if frontier.axis.is_integer else last_place(edge or fmpq(1, 10), frontier.digits)
    outside = edge - frontier.side * step
    nearest = (
        cut.value
        if cut.is_open
        else outside
        if frontier.axis.is_integer
        else rounded(outside, frontier.digits, frontier.side)
    )
    for value in (nearest, rounded(frontier.last, frontier.digits, -frontier.side), frontier.last):
        pins = {frontier.x: value}
        moved = spot._replace(point={**spot.point, **pins})
        if witness := simple_witness(statement, frontier.landscape.chart, moved, budget.share(0.3), pins=pins):
            result.witnesses.append(witness.texts)
            result.parts["below" if frontier.side > 0 else "above"] = Settled.refuted(statement, witness)
            result.sharp &= value is nearest or (isinstance(value, fmpq) and abs(value - edge) <= step)
            return
    result.sharp = False
