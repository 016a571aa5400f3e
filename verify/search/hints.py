"""Hints that an author gives with `by=` and `using=`. They steer the search and cannot affect soundness."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..kernel.algebra import algebra_of
from ..kernel.errors import InputError, Rejected
from ..kernel.parser import Scope, parse_term, scope_of
from ..kernel.statements import Statement
from ..kernel.terms import Term, subterms

if TYPE_CHECKING:
    from .engine import Search
    from .holes import Hole


class Instance(NamedTuple):
    """A closed statement to cite, with values for some of its variables as text or terms."""

    formula: Term
    values: tuple[tuple[str, str | Term], ...] = ()


def at(formula: Term, **values: str | int | Term) -> Instance:
    names = [domain.name for domain in Statement.of(formula).domains]
    for name in values:
        if name not in names:
            raise InputError(f"the cited statement has no variable {name}", hint=f"it has {', '.join(names) or 'none'}")
    return Instance(formula, tuple((name, v if isinstance(v, Term) else str(v)) for name, v in values.items()))


class Hint(NamedTuple):
    """Make one with the functions below. A list of hints is applied in order, each to what the last left to prove."""

    kind: str
    texts: tuple[str, ...]

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join(map(repr, self.texts))})"


def induction(variable: str) -> Hint:
    """Induction on an integer variable, upward from the start of its range."""
    return Hint("induction", (variable,))


def increasing(variable: str) -> Hint:
    """The larger side less the smaller increases in the variable, so it is enough to look at the lower end."""
    return Hint("increasing", (variable,))


def decreasing(variable: str) -> Hint:
    return Hint("decreasing", (variable,))


def cases(*conditions: str) -> Hint:
    """The first condition; else the second; ...; else none of them."""
    return Hint("cases", conditions)


def each(*variables: str) -> Hint:
    """One case for each value of these integer variables, which have numbers for bounds."""
    return Hint("each", variables)


def via(*claims: str) -> Hint:
    """Proves each claim in turn, and then may use it. A claim may have its own `for` and `if`."""
    return Hint("via", claims)


def substitution(variable: str, value: str, inverse: str) -> Hint:
    """A change of variable: `substitution("u", "log(x)", "x == exp(u)")`."""
    return Hint("substitution", (variable, value, inverse))


def read_in(hole: Hole, text: str | Term, scope: Scope) -> Term:
    if isinstance(text, Term):
        return text
    opaque = (t for t in subterms(hole.goal.claim, *hole.goal.facts) if t.op == "opaque")
    return parse_term(text, {**scope_of(opaque), **scope, **scope_of(hole.goal.variables)})


def follow(search: Search, hole: Hole, hints: Sequence[Hint], scope: Scope) -> list[Hole]:
    """Applies the hints. Returns the holes at which the claim, or what has become of it, is still to prove."""
    holes = [hole]
    for hint in hints:
        holes = [after for before in holes for after in _follow(search, before, hint, scope)]
    return holes


def _values_of(hole: Hole, variable: Term) -> list[Hole]:
    algebra = algebra_of(hole.goal.facts)
    first, last = algebra.signs.numeric_bounds(algebra.normal(variable))
    if first is None or last is None:
        raise Rejected(f"{variable} does not lie between two numbers")
    return hole.apply("enumerate_values", variable=variable, first=int(first.ceil()), last=int(last.floor()))[1:]


def _follow(search: Search, hole: Hole, hint: Hint, scope: Scope) -> list[Hole]:
    from .lines import follow_slope
    from .moves.differences import induction_step

    if hint.kind == "substitution":
        name, value, inverse = hint.texts
        hole = hole.apply("let", name=name, value=read_in(hole, value, scope))[1]
        equation = read_in(hole, inverse, scope)
        if equation.op != "==":
            raise InputError(f"{hint}: the last argument is an equation, such as x == exp(u)")
        return [hole.eliminate(*equation.args)]
    terms = [read_in(hole, text, scope) for text in hint.texts]
    if hint.kind == "via":
        return [hole.knowing(*terms)]
    if hint.kind == "cases":
        holes = []
        for condition in terms:
            case, hole = hole.split(condition)
            holes.append(case)
        return [*holes, hole]
    if hint.kind == "each":
        holes = [hole]
        for variable in terms:
            holes = [case for before in holes for case in _values_of(before, variable)]
        return holes
    if hint.kind == "induction":
        return [induction_step(search, hole, terms[0]).stated()]
    return follow_slope(search, hole, terms[0], rising=hint.kind == "increasing")
