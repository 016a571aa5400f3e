"""A formula seen as a statement: its domains, then its hypotheses, then its claim."""

from __future__ import annotations

from typing import NamedTuple

from .terms import INT, NEG_OO, OO, Term, between, make


class Domain(NamedTuple):
    variable: Term
    lo: Term
    hi: Term
    brackets: str = "[]"

    @property
    def name(self) -> str:
        return str(self.variable.value)

    @property
    def is_integer(self) -> bool:
        return self.variable.sort == INT

    @property
    def conditions(self) -> list[Term]:
        return between(self.variable, self.lo, self.hi, self.brackets)


class Statement(NamedTuple):
    domains: tuple[Domain, ...]
    hypotheses: tuple[Term, ...]
    claim: Term

    @classmethod
    def of(cls, formula: Term) -> Statement:
        domains, hypotheses = [], []
        while formula.op == "forall":
            body, variable, lo, hi = formula.args
            domains.append(Domain(variable, lo, hi, formula.value))
            formula = body
        while formula.op == "implies":
            hypotheses.append(formula.args[0])
            formula = formula.args[1]
        return cls(tuple(domains), tuple(hypotheses), formula)

    @property
    def formula(self) -> Term:
        body = self.claim
        for hypothesis in reversed(self.hypotheses):
            body = make("implies", hypothesis, body)
        for domain in reversed(self.domains):
            left, right = (
                "(" if domain.lo is NEG_OO else domain.brackets[0],
                ")" if domain.hi is OO else domain.brackets[1],
            )
            body = make("forall", body, domain.variable, domain.lo, domain.hi, value=left + right)
        return body

    @property
    def variables(self) -> tuple[Term, ...]:
        return tuple(domain.variable for domain in self.domains)

    def __str__(self) -> str:
        from .printer import show_statement

        return show_statement(self.formula)
