"""Witnesses: exact points at which a statement is false or undefined. Only `confirm` makes a verdict of one."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import fmpq

from .errors import Rejected
from .evaluation import MAX_WORK, PRECISIONS, Evaluator, Undefined, Unknown, Work, certain, each, settle
from .goals import Proof
from .intervals import Interval
from .printer import show, show_number
from .statements import Statement
from .terms import INT, NEGATED, REAL, Term, conjunction, is_infinite, make, negation, substitute, var
from .values import Value, as_interval

if TYPE_CHECKING:
    from .replay import Reader

Point = Mapping[str, Term]
OUTSIDE, HOLDS, REFUTED, UNDEFINED = "outside", "holds", "refuted", "undefined"


class Witness(NamedTuple):
    verdict: str  # REFUTED or UNDEFINED
    point: dict[str, Term]  # closed terms, in the order of the domains
    subterm: Term | None = None  # what has no value there, or the relation that fails
    sides: tuple[str, str] | None = None  # the values of that relation's sides, for reading
    proof: Proof | None = None  # of `failure(statement, point)`, where evaluation cannot settle it

    @property
    def texts(self) -> dict[str, str]:
        return {name: show(value, map(var, self.point)) for name, value in self.point.items()}

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {"verdict": self.verdict, "point": self.texts}
        if self.subterm is not None:
            record["subterm"] = show(self.subterm)
        if self.sides is not None:
            record["sides"] = list(self.sides)
        return record

    def __str__(self) -> str:
        place = ", ".join(f"{name} = {text}" for name, text in self.texts.items())
        if self.verdict == UNDEFINED:
            found = f"{self.subterm} has no value"
        elif self.sides is not None and self.subterm is not None:
            found = f"{self.sides[0]} {self.subterm.op} {self.sides[1]} is false"
        else:
            found = "the claim is false"
        return f"at {place}, {found}" if place else found


def confirm(
    statement: Statement,
    point: Point,
    proof: Proof | None = None,
    *,
    work: int | Work = MAX_WORK,
    read: Reader | None = None,
) -> Witness | None:
    """The witness, if the point is admissible and the claim is certainly false or undefined there."""
    values = _by_variable(statement, point)
    if values is None:
        return None
    ordered = {variable.value: value for variable, value in values.items()}
    if proof is not None:
        return Witness(REFUTED, ordered, proof=proof) if _is_proof(failure(statement, point), proof, read) else None

    def examine(evaluator: Evaluator) -> Witness | None:
        try:
            if not admits(statement, evaluator) or certain(evaluator.truth(statement.claim)):
                return None
        except Undefined as error:
            return Witness(UNDEFINED, ordered, error.subterm)
        failed = _failed_part(statement.claim, evaluator)
        sides = show_sides(*each(evaluator.value, failed.args)) if failed.op in NEGATED else None
        return Witness(REFUTED, ordered, failed, sides)

    witness = settle(examine, values, work)
    is_blurred = witness is not None and "[" in "".join(witness.sides or ())
    return (settle(examine, values, 20_000, PRECISIONS[1:2]) if is_blurred else None) or witness


def is_admissible(statement: Statement, point: Point, *, work: int | Work = MAX_WORK) -> bool:
    """Whether the point certainly lies in the domains and meets the hypotheses."""
    values = _by_variable(statement, point)
    try:
        return values is not None and bool(settle(lambda evaluator: admits(statement, evaluator), values, work))
    except Undefined:
        return False


def admits(statement: Statement, evaluator: Evaluator) -> bool:
    """Reads domains and hypotheses from left to right, so `Undefined` means that the statement is undefined."""
    try:
        for variable in statement.variables:
            value = evaluator.value(variable)
            is_in_doubt = variable.sort == INT and not (isinstance(value, fmpq) and value.q == 1)
            # The variable's sort would answer for it, so its term is asked.
            if is_in_doubt and not certain(evaluator.truth(make("integer", evaluator.point[variable]))):
                return False
    except Undefined:
        return False
    for domain in statement.domains:
        each(evaluator.value, [end for end in (domain.lo, domain.hi) if not is_infinite(end)])
        if not certain(evaluator.truth(conjunction(domain.conditions))):
            return False
    return all(certain(evaluator.truth(hypothesis)) for hypothesis in statement.hypotheses)


def failure(statement: Statement, point: Point) -> Term | None:
    """The closed formula that says that the point is admissible and the claim is false there."""
    values, opposite = _by_variable(statement, point), negation(statement.claim)
    if values is None or opposite is None:
        return None
    parts = [make("integer" if v.sort == INT else "defined", value) for v, value in values.items()]
    conditions = [condition for domain in statement.domains for condition in domain.conditions]
    return conjunction(parts + [substitute(f, values) for f in (*conditions, *statement.hypotheses, opposite)])


def _is_proof(formula: Term | None, proof: Proof, read: Reader | None) -> bool:
    from .replay import check

    try:
        return formula is not None and not check(formula, proof, read)  # it may cite nothing
    except Rejected:
        return False


def _by_variable(statement: Statement, point: Point) -> dict[Term, Term] | None:
    names = [domain.name for domain in statement.domains]
    if sorted(names) != sorted(point) or statement.formula.free:
        return None
    for variable in statement.variables:
        value = point[variable.value]
        if value.free or not (value.sort == variable.sort or {value.sort, variable.sort} == {INT, REAL}):
            return None
    return {domain.variable: point[domain.name] for domain in statement.domains}


def _failed_part(claim: Term, evaluator: Evaluator) -> Term:
    if claim.op != "and":
        return claim
    for part in claim.args:
        if evaluator.truth(part) is False:
            return _failed_part(part, evaluator)
    raise Unknown


def show_value(value: Value, digits: int = 6) -> str:
    """A short fraction as it is. Anything else to that many digits, or as a range if fewer are known."""
    if isinstance(value, fmpq) and value.height_bits() < 2_000 and len(text := show_number(value)) <= digits + 2:
        return text
    interval = as_interval(value)
    if not interval.is_bounded():
        return repr(interval)
    lo, hi = (str(end.str(digits, radius=False)) for end in (interval.lo, interval.hi))
    if lo == hi or interval.ball().rel_accuracy_bits() > 3.4 * digits:
        return lo.replace("e+", "e")
    return f"[{lo}, {hi}]".replace("e+", "e")


def show_sides(left: Value, right: Value) -> tuple[str, str]:
    """Both sides, with digits enough to tell them apart if 60 do."""
    gap = as_interval(left) - as_interval(right)
    digits = 6
    if gap.certainly_nonzero() and gap.is_bounded():
        size = max(abs(as_interval(left)).hi, abs(as_interval(right)).hi)
        lost = Interval.around((size / abs(gap).lo).log_base(10))
        digits = max(digits, int(float(lost.hi)) + 3) if lost.hi < 58 else digits
    return show_value(left, digits), show_value(right, digits)
