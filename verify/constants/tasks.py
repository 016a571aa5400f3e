"""What a worker does for a check whose statement is not known in advance: a constant is sought, or is hidden."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ..budget import Budget
from ..certificates.asymptotic import fields_of
from ..certificates.checking import replay
from ..certificates.format import Certificate
from ..kernel.asymptotics import Asymptotic
from ..kernel.errors import InputError, Rejected
from ..kernel.parser import parse, parse_definitions, parse_expression, parse_term, scope_of
from ..kernel.statements import Statement
from ..kernel.terms import substitute, var
from .named import Sought, names_in

if TYPE_CHECKING:
    from .proving import Prover, Settled

    # The value, or why there is none; the proof with that value; a witness against a better one.
    Outcome = tuple[str, Settled | None, Settled | None]


class Task(NamedTuple):
    label: str
    name: str  # of the constant, or the claim as it was written
    problem: Sought | Asymptotic  # the text of a `Sought` stands alone
    check: str  # the statement that a sought constant completes
    seconds: float
    fingerprint: str
    using: tuple[Any, ...] = ()
    labels: Mapping[str, str] = {}
    by: Any = None
    definitions: str = ""
    choices: tuple[Mapping[str, Any], ...] = ({}, {}, {})
    previous: tuple[str, ...] = ()  # the texts of the certificates that an earlier run made for the same task
    taken: frozenset[str] = frozenset()  # the paper's names, which may hide `e` or a function in a closed form


class Found(NamedTuple):
    """`certificate` settles the check, and `sharpness` shows that the constant cannot be much better."""

    certificate: Certificate
    sharpness: Certificate | None = None
    was_kept: bool = False
    error: str = ""

    @property
    def value(self) -> str:
        return str(self.certificate.recorded.get("value", ""))


def work(task: Task) -> Found:
    try:
        return _kept(task) or _search(task)
    except (InputError, Rejected) as error:
        return Found(Certificate(label=task.label), error=str(error))


def _kept(task: Task) -> Found | None:
    """A sought value is not trusted: the audit goes on to check the statement that it completes."""
    try:
        certificate, *sharpness = map(replay, task.previous)
    except (Rejected, ValueError):
        return None
    if isinstance(task.problem, Asymptotic):
        claim, keys = fields_of(task.problem, task.name), ("written", "claim", "constants", "parameters", "limits")
        if any(certificate.asymptotic.get(key) != claim.get(key) for key in keys):
            return None
    elif certificate.asymptotic or _is_misread(Found(certificate).value, task):
        return None
    return Found(certificate, next(iter(sharpness), None), was_kept=True)


def _search(task: Task) -> Found:
    from .proving import Prover

    budget, problem = Budget(task.seconds), task.problem
    if isinstance(problem, Asymptotic):
        from .asymptotics import Choices, settle

        scope = parse_definitions(task.definitions, scope_of(problem.statement.variables))
        prover = Prover(task.using, task.by, scope, may_cite=True)
        certificate = settle(problem, task.name, budget, prover, Choices(*task.choices)).certificate(labels=task.labels)
        return Found(_stamped(certificate, task))
    constant = {task.name: var(task.name)}
    wanted = parse(task.check, constant)
    scope = parse_definitions(task.definitions, constant | scope_of(wanted.variables))
    prover = Prover(task.using, task.by, scope, may_cite=True)
    finder = {"threshold": _threshold, "extreme": _extreme}.get(problem.kind, _bound)
    found, holds, sharpness = finder(task.name, problem, budget, prover)
    if holds is None:
        return _without_value(task, found)
    for value in _decimals_beside(found, problem) if _is_misread(found, task) else [found]:
        formula = substitute(wanted.formula, {constant[task.name]: parse_term(value)})
        if formula is not holds.statement.formula:
            holds = prover.decide(Statement.of(formula), Budget(task.seconds / 2))
        if holds.decision.verdict == "proved":
            break
    if holds.decision.witness is not None:  # The value is the toolkit's own, so this is no flaw of the paper.
        return _without_value(task, f"{value} was tried, and {holds.decision.witness}")
    certificate = _stamped(holds.certificate(labels=task.labels), task, value=value)
    return Found(certificate, sharpness and _stamped(sharpness.certificate(), task))


def _is_misread(value: str, task: Task) -> bool:
    """Whether a name in the closed form has another meaning in the paper or in the check."""
    from .points import names_bound_in

    return not names_in(value).isdisjoint([*task.taken, *(name.value for name in names_bound_in(task.check))])


def _decimals_beside(value: str, sought: Sought) -> list[str]:
    """On the safe side, or on both if that is not known."""
    from .decimals import DOWN, UP, decimal_text, ends_of

    ends = ends_of(parse_term(value), sought.digits + 10)
    if ends is None:
        raise InputError(f"its value {value} uses a name that this paper redefines")
    above, below = decimal_text(ends[1], sought.digits, UP), decimal_text(ends[0], sought.digits, DOWN)
    return {"inf": [below], "extreme": [above, below]}.get(sought.kind, [above])


def _without_value(task: Task, why: str) -> Found:
    return Found(_stamped(Certificate(recorded={"reason": f"no value was found for {task.name}: {why}"}), task))


def _stamped(certificate: Certificate, task: Task, **recorded: str) -> Certificate:
    """An open one records its limit, so that a longer one searches again."""
    search = {"search": task.fingerprint, "limit": task.seconds} if certificate.verdict == "open" else {}
    return replace(certificate, recorded={**certificate.recorded, **recorded, **search, "task": task.fingerprint})


def _bound(name: str, sought: Sought, budget: Budget, prover: Prover) -> Outcome:
    from .bounds import enclose

    bound = enclose(parse_expression(sought.text), sought.kind, sought.digits, budget, prover)
    inner, outer = ("lower", "upper")[:: 1 if sought.kind == "sup" else -1]
    if outer not in bound.parts:
        return " ".join(repr(bound).split()), None, None
    value = bound.parts[outer].statement.claim.args[1]
    is_decimal = parse_term(getattr(bound, outer)) is value
    sharpness = bound.parts[inner] if bound.verdict == "enclosed" else None
    return (
        getattr(bound, outer) if is_decimal else str(value),
        bound.parts[outer],
        sharpness,
    )


def _threshold(name: str, sought: Sought, budget: Budget, prover: Prover) -> Outcome:
    from .thresholds import find_threshold

    found = find_threshold(sought.text, sought.variable, sought.digits, budget, prover, is_onward=True)
    lo = next(domain.lo for domain in parse(sought.text).domains if domain.name == found.variable)
    start = found.start or ("-oo" if lo.free else str(lo))
    if found.verdict != "proved" or start == "-oo":
        return " ".join(repr(found).split()), None, None
    return start, found.parts["holds"], found.parts.get("below") if found.sharp else None


def _extreme(name: str, sought: Sought, budget: Budget, prover: Prover) -> Outcome:
    from .asymptotics import extreme_constant

    found = extreme_constant(parse(sought.text, {name: var(name)}), var(name), sought.digits, budget, prover)
    return (str(found[0]), found[1], None) if found else ("none was proved to meet its condition", None, None)
