"""The lines for each step. Evident premises, and the proofs that terms are defined, are passed over."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ..kernel.algebra import algebra_of
from ..kernel.algebra.polys import product_term, term_of
from ..kernel.axioms import AXIOMS, axiom_statement
from ..kernel.errors import Rejected
from ..kernel.goals import EVIDENT, Goal, Proof
from ..kernel.replay import Reader, premises_of
from ..kernel.statements import Statement
from ..kernel.terms import BOOL, RELATIONS, Term, conjuncts, margin, negation, relation, substitute
from ..library.proofs import lemma_of
from .phrases import PHRASES

MAX_CASES_SHOWN = 3
_SILENT = ("evident", "cite", "intro", "choose", "forget")
_REFLECTED = {
    "log": "Take logarithms",
    "exp": "Take exponentials",
    "power": "Raise both sides to a power",
    "sin": "Take sines",
}


class Line(NamedTuple):
    depth: int
    parts: list[str | Term]


class Step:
    def __init__(self, goal: Goal, proof: Proof, read: Reader | None) -> None:
        self.goal, self.proof, self.read = goal, proof, read
        self.claim = goal.claim.args[0] if goal.claim.op == "holds" else goal.claim

    @cached_property
    def choices(self) -> dict[str, Any]:
        return dict(self.read(self.goal, self.proof.rule, self.proof.choices) if self.read else self.proof.choices)

    @cached_property
    def premises(self) -> list[Step]:
        goals = premises_of(self.goal, self.proof.rule, self.choices)
        return [Step(goal, self.proof.premises.get(i, EVIDENT), self.read) for i, goal in enumerate(goals)]

    def plain(self, term: Term) -> Term:
        """A term, its normal form or its factors, by length. A relation is simplified side by side."""
        if term.sort == BOOL:
            return (
                relation(self.plain(term.args[0]), term.op, self.plain(term.args[1])) if term.op in RELATIONS else term
            )
        algebra = algebra_of(self.goal.facts)
        try:
            p = algebra.normal(term)
            forms = [term, term_of(p), product_term(*algebra.factor(p))]
        except Rejected:
            return term
        return min(forms, key=lambda form: form.size * (2 if form is term else 1))


def lines_of(step: Step, depth: int) -> Iterator[Line]:
    rule = step.proof.rule
    if step.claim.op == "defined" or rule in ("evident", "cite"):
        return iter(())
    if rule in _SILENT:
        return _below(step.premises, depth)
    return _TELLERS.get(rule, _by_phrase)(step, depth)


def _below(steps: Iterable[Step], depth: int) -> Iterator[Line]:
    return (line for step in steps for line in lines_of(step, depth))


def _headed(step: Step, depth: int, *heading: str | Term, otherwise: str | None = None) -> Iterator[Line]:
    """A heading and the step's lines under it. With no such lines the heading ends in `otherwise`, or is dropped."""
    lines = lines_of(step, depth + 1)
    if (first := next(lines, None)) is not None:
        yield from (Line(depth, [*heading, ":"]), first)
        yield from lines
    elif otherwise is not None:
        yield Line(depth, [*heading, otherwise])


def _listed(terms: Iterable[Term]) -> list[str | Term]:
    return [part for term in terms for part in (" and ", term)][1:]


def _by_phrase(step: Step, depth: int) -> Iterator[Line]:
    rule = step.proof.rule
    values = {"claim": step.plain(step.claim), **step.choices}
    pieces = re.split(r"[{}]", PHRASES.get(rule, f"Apply the rule {rule}."))
    filled = [values[piece] if i % 2 else piece for i, piece in enumerate(pieces)]
    yield Line(depth, [part if isinstance(part, Term) else str(part) for part in filled if part != ""])
    if step.proof.premises:
        is_continued = "{claim}" not in PHRASES.get(rule, "") and rule != "enumerate_values"
        premises = step.premises[: MAX_CASES_SHOWN + 1] if rule == "enumerate_values" else step.premises
        yield from _below(premises[:-1], depth + 1)
        yield from lines_of(premises[-1], depth + (not is_continued))


def _split(step: Step, depth: int) -> Iterator[Line]:
    if step.proof.rule == "cases":
        conditions = step.choices["alternatives"].args
    else:
        conditions = step.choices["condition"], negation(step.choices["condition"])
    for condition, case in zip(conditions, step.premises[1:], strict=True):
        if case.proof.rule == "eliminate":
            condition = relation(case.choices["variable"], "==", case.choices["value"])
            case = case.premises[1]
        yield from _headed(case, depth, "Where ", condition, otherwise=" it is direct.")


def _eliminate(step: Step, depth: int) -> Iterator[Line]:
    yield Line(depth, ["Substitute ", relation(step.choices["variable"], "==", step.choices["value"]), "."])
    yield from lines_of(step.premises[1], depth)


def _have(step: Step, depth: int) -> Iterator[Line]:
    formula = step.choices["formula"]
    if lemma_of(formula) is None:
        yield from _headed(step.premises[0], depth, "First, ", formula)
    yield from lines_of(step.premises[1], depth)


def _instance(step: Step, depth: int) -> Iterator[Line]:
    name = step.choices.get("name", "")
    statement = axiom_statement(name) if name else Statement.of(step.choices["statement"])
    at = dict(zip(statement.variables, step.choices["values"], strict=True))
    claim, conditions = substitute(statement.claim, at), step.premises[0 if name else 1 : -1]
    if "_reflects_" in name:
        yield Line(depth, [f"{_REFLECTED[name.partition('_')[0]]} in ", claim, "."])
        yield from _below(conditions, depth)
    else:
        lemma = None if name else lemma_of(statement.formula)
        if not name and lemma is None:
            yield from _headed(step.premises[0], depth, "More generally, ", statement.formula)
        source = f"By {name} ({AXIOMS[name].source})" if name else f"By the lemma {lemma.name}" if lemma else None
        yield Line(depth, [f"{source}, " if source else "As an instance of what is known, ", claim, "."])
        yield from _below(conditions, depth + 1)
    yield from lines_of(step.premises[-1], depth)


def _combine(step: Step, depth: int) -> Iterator[Line]:
    summands = step.choices["summands"]
    hard = [p for p in step.premises[:-1] if p.proof.rule != "evident" and p.claim.op != "defined"]
    if len(summands) == 1 and len(hard) == 1:
        yield from lines_of(hard[0], depth)
        return
    is_sum = len(summands) > 1
    factors = [f for factors in summands for f in factors if f.sort == BOOL and (f.free or len(factors) == 1)]
    listed = _listed(dict.fromkeys(map(step.plain, factors)))
    if listed:
        yield Line(
            depth, [step.plain(step.claim), " follows by combining " if is_sum else " follows from ", *listed, "."]
        )
    yield from _below(hard, depth + 1)


def _monotone(step: Step, depth: int) -> Iterator[Line]:
    _, _, slope, end, _ = step.premises
    x, is_rising = step.choices["variable"], step.choices["rising"]
    f, op = margin(step.claim)
    trend = "is constant" if op == "==" else "increases" if is_rising else "decreases"
    place = step.choices["lo" if is_rising else "hi"]
    at_end: list[str | Term] = [", and as ", x, " tends to "] if step.choices.get("limit") else [", and at ", x, " = "]
    value = [end.plain(side) for part in conjuncts(end.claim)[:1] for side in part.args[:1]]
    is_infinite = step.choices.get("limit") and end.goal.claim.op != "holds"
    outcome: list[str | Term] = [" it grows without bound."] if is_infinite else [" it is ", *value, "."]
    derivative = slope.plain(slope.claim)
    yield Line(
        depth, [step.plain(f), f" {trend} in ", x, ", since its derivative ", derivative, *at_end, place, *outcome]
    )
    yield from _below((slope, end), depth + 1)


_TELLERS: dict[str, Callable[[Step, int], Iterator[Line]]] = {
    "split": _split,
    "cases": _split,
    "eliminate": _eliminate,
    "have": _have,
    "use": _instance,
    "axiom": _instance,
    "combine": _combine,
    "monotone": _monotone,
}
