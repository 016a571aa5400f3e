"""Looks for points at which a statement fails. Only the kernel's `confirm` makes a verdict of one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from flint import fmpq

from ..budget import Budget
from ..kernel.statements import Statement
from ..kernel.terms import Term, is_infinite, num, rational, substitute
from ..kernel.witness import Witness, confirm, is_admissible


def _points(statement: Statement, done: dict[Term, Term]) -> Iterator[dict[str, Term]]:
    if len(done) == len(statement.domains):
        yield {x.value: value for x, value in done.items()}
        return
    domain = statement.domains[len(done)]
    ends = [substitute(end, done) for end in (domain.lo, domain.hi) if not is_infinite(end)]
    inner = [(ends[0] + ends[1]) / 2] if len(ends) == 2 else [num(1), *(end + k for end in ends for k in (1, 10))]
    for value in ends + inner:
        yield from _points(
            statement, {**done, domain.variable: value if rational(value) is None else num(rational(value))}
        )


def find_witness(
    statement: Statement, budget: Budget, *, effort: int = 2, suspects: Sequence[Mapping[Term, fmpq]] = ()
) -> Witness | None:
    for point in islice(_points(statement, {}), 4 * 10**effort):
        budget.check()
        if witness := confirm(statement, point, work=2_000 * 10**effort):
            return witness
    return None


def admissible_point(statement: Statement) -> dict[str, Term] | None:
    return next((p for p in islice(_points(statement, {}), 200) if is_admissible(statement, p, work=5_000)), None)
