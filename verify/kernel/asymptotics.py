"""Claims with hidden constants, and the ordinary statements that settle them.

A claim says: for all values of the `parameters` there are positive values of the `constants` such that the statement
holds wherever the variables in `limits` are near enough to their ends. How near may depend on the parameters too.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from flint import fmpq

from .algebra import algebra_of
from .algebra.polys import term_of
from .errors import Rejected, require
from .goals import Goal
from .statements import Domain, Statement
from .terms import (
    INT,
    NEG_OO,
    ONE,
    OO,
    REAL,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    between,
    call,
    conjunction,
    conjuncts,
    defined,
    fresh,
    is_infinite,
    make,
    negation,
    num,
    rational,
    relation,
    substitute,
    var,
)  # fmt: skip

Values = Mapping[Term, Term]


class Asymptotic(NamedTuple):
    statement: Statement  # its only free variables are the constants
    constants: tuple[Term, ...] = ()
    parameters: tuple[Term, ...] = ()
    limits: Values = {}  # variable -> oo, -oo or a closed term

    @property
    def counter(self) -> Term:
        """The variable of a sequence."""
        return fresh(var("k", INT), [*self.statement.variables, *self.constants])

    def explicit(self, constants: Values, thresholds: Values) -> Statement:
        """A statement that implies the claim. At a finite end, a threshold is a distance."""
        self._check_shape()
        require(set(constants) == set(self.constants), "each constant needs a value")
        require(set(thresholds) <= set(self.limits), "a threshold is given to a variable that tends nowhere")
        for value in (*constants.values(), *thresholds.values()):
            require(_is_number(value), f"{value} is not a number")
            require(value.free <= set(self.parameters), f"{value} depends on more than the parameters")
        ends = {end for domain in self.statement.domains for end in (domain.lo, domain.hi)}
        require(not any(end.free & set(constants) for end in ends), "a domain may not use a constant")
        near = [c for x, end in self.limits.items() for c in self._near(x, end, thresholds.get(x))]
        hypotheses = [substitute(hypothesis, constants) for hypothesis in self.statement.hypotheses]
        doubtful = [constants[c] for c in self.constants if not (rational(constants[c]) or 0) > 0]
        # These signs stand under the hypotheses, which a constant of the wrong sign could make false.
        require(not doubtful or hypotheses == list(self.statement.hypotheses), "a constant must be a positive fraction")
        claim = conjunction([substitute(self.statement.claim, constants), *(relation(c, ">") for c in doubtful)])
        return Statement(self.statement.domains, (*near, *hypotheses), claim)

    def _near(self, x: Term, end: Term, threshold: Term | None) -> list[Term]:
        if is_infinite(end):
            return [] if threshold is None else [relation(x, ">=" if end is OO else "<=", threshold)]
        radius = None if threshold is None else rational(threshold)
        require(threshold is None or (radius is not None and radius > 0), "a distance is a positive fraction")
        sides = (
            [] if radius is None else [relation(x, ">=", _moved(end, -radius)), relation(x, "<=", _moved(end, radius))]
        )
        domain = next(domain for domain in self.statement.domains if domain.variable is x)
        if end is domain.lo or end is domain.hi:
            side = int(end is domain.hi)
            return [relation(x, "><"[side], end)] * (domain.brackets[side] in "[]") + sides[1 - side : 2 - side]
        return [relation(x, "!=", end), *sides]

    def along(self, sequence: Values, start: int) -> Statement:
        """The statement that from the start on, the sequence is admissible and the claim is defined on it.

        The sequence gives each variable as a term in the index and the constants.
        """
        self._check_shape()
        k, statement = self.counter, self.statement
        require(set(sequence) == set(statement.variables), "a sequence gives a value to each variable")
        for x, value in sequence.items():
            require(_is_number(value) and value.free <= {k, *self.constants}, f"{value} is not a number in {k}")
            require(x not in self.parameters or not value.free, f"the parameter {x} must keep one value")
        parts = [make("integer" if x.sort == INT else "defined", sequence[x]) for x in statement.variables]
        conditions = [c for d in statement.domains for c in between(d.variable, d.lo, d.hi, d.brackets)]
        parts += [substitute(part, sequence) for part in (*conditions, *statement.hypotheses, defined(statement.claim))]
        domains = (*(Domain(c, ZERO, OO, "()") for c in self.constants), Domain(k, num(start), OO, "[)"))
        return Statement(domains, (), conjunction(parts))

    def fails_along(self, sequence: Values) -> bool:
        """Whether the sequence tends to the limits, and the claim fails on it in the end, whatever the constants.

        With a proof of `along(sequence, start)`, this refutes the claim.
        """
        for x, end in self.limits.items():
            value = sequence[x]
            if is_infinite(end):
                arrives = self._is_eventually(relation(value, ">" if end is OO else "<", _FAR if end is OO else -_FAR))
            else:
                gap = call("abs", value - end)
                arrives = self._is_eventually(conjunction([relation(gap, ">"), relation(gap * _FAR, "<", ONE)]))
            if not arrives:
                return False
        failures = filter(None, map(negation, conjuncts(self.statement.claim)))
        return any(self._is_eventually(substitute(failure, sequence)) for failure in failures)

    def _is_eventually(self, formula: Term) -> bool:
        """For any positive constants, the formula is true at each large index at which it is defined."""
        from .limits import read_expansion
        from .limits.expansion import Expansion

        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self._is_eventually, formula.args))
        if formula.op not in RELATIONS:
            return False
        k, others = self.counter, (*self.constants, _FAR)
        goal = Goal(others, tuple(relation(other, ">") for other in others), TRUE)
        x, gap = var(k.value), formula.args[0] - formula.args[1]

        def read(expansion: Expansion, f: Term) -> bool:
            return expansion.truth(relation(f, formula.op))

        # The normal form knows that the index is an integer, as in (-1)^(2*k).
        for is_normalised in (False, True):
            try:
                f = term_of(algebra_of((*goal.facts, relation(k, ">"))).normal(gap)) if is_normalised else gap
                return read_expansion(read, goal, substitute(f, {k: x}), x, OO, from_above=False)
            except Rejected:
                continue
        return False

    def _check_shape(self) -> None:
        variables = set(self.statement.variables)
        names = [x.value for x in (*self.statement.variables, *self.constants)]
        require(len(set(names)) == len(names), "a name is used twice")
        require(all(x.sort in (REAL, INT) for x in variables), "the variables must be numbers")
        require(all(c.op == "var" and c.sort == REAL for c in self.constants), "a constant is a real variable")
        require(self.statement.formula.free <= set(self.constants), "the statement has a variable with no domain")
        require({*self.parameters, *self.limits} <= variables, "a parameter or a limit names no variable")
        require(set(self.parameters).isdisjoint(self.limits), "a parameter cannot tend to a limit")
        for end in self.limits.values():
            require(end is OO or end is NEG_OO or (not end.free and _is_defined(end)), f"{end} is not a limit")


_FAR = var("any threshold")  # no text can spell this name


def _is_number(term: Term) -> bool:
    return term.sort in (REAL, INT) and not is_infinite(term)


def _is_defined(term: Term) -> bool:
    from .evident import is_evident

    return _is_number(term) and is_evident(Goal((), (), defined(term)))


def _moved(end: Term, step: fmpq) -> Term:
    return num(end.value + step) if end.op == "num" else end + step
