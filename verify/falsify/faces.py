"""Parts of the domain on which an equation holds exactly: a hypothesis, its edge, a pole or a kink."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from flint import fmpq

from ..kernel.statements import Statement
from ..kernel.terms import INT, Term, call, conjuncts, substitute
from .solving import critical_pairs, relations_in, solutions
from .space import Space

_NUDGE = fmpq(1, 10**30)


def main_spaces(statement: Statement) -> list[Space]:
    """The faces on which the equations among the hypotheses hold, as far as they can be solved."""
    return list(islice(_on_equations(Space(statement), _equations(statement)), 8))


def faces_of(space: Space) -> Iterator[Space]:
    """The edges of the hypotheses, the poles and kinks, and the places where a strict claim has equal sides."""
    statement = space.statement
    for edge in (r for h in statement.hypotheses for r in relations_in(h) if r not in _equations(statement)):
        yield from _solved(space, edge.args[0], edge.args[1], is_strict=edge.op in ("<", ">", "!="))
    for left, right in critical_pairs(statement):
        yield from _solved(space, left, right)
    for part in conjuncts(statement.claim):
        if part.op in ("<", ">", "!="):
            yield from _solved(space, part.args[0], part.args[1])


def _equations(statement: Statement) -> list[Term]:
    return [part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis) if part.op == "=="]


def _on_equations(space: Space, remaining: Sequence[Term]) -> Iterator[Space]:
    if not remaining:
        yield space
        return
    for face in list(_solved(space, remaining[0].args[0], remaining[0].args[1])) or [space]:
        yield from _on_equations(face, remaining[1:])


def _solved(space: Space, left: Term, right: Term, *, is_strict: bool = False) -> Iterator[Space]:
    """Faces on which the two are equal, or nearly equal if `is_strict`. Late real variables are solved for first."""
    for _ in space.pins:
        left, right = substitute(left, space.pins), substitute(right, space.pins)
    unknowns = sorted(space.free, key=lambda x: (x.sort == INT, -space.free.index(x)))
    for x in islice((x for x in unknowns if solutions(left, right, x)), 2):
        for root in solutions(left, right, x):
            values = [root + _NUDGE, root - _NUDGE] if is_strict else [root]
            if x.sort == INT:
                down, up = call("floor", root), call("ceil", root)
                values = [down + 1, up - 1] if is_strict else [down, up]
            yield from filter(None, (space.pinned(x, value) for value in dict.fromkeys(values)))
