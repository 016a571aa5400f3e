"""A margin that is a sum of parts with no variable in common."""

from __future__ import annotations

from functools import reduce
from operator import add
from typing import NamedTuple

from flint import fmpq

from ..errors import require
from ..statements import Domain, Statement
from ..terms import INT, ONE, REAL, Term, num, relation
from .tape import summands


class Part(NamedTuple):
    term: Term
    domains: tuple[Domain, ...]

    def at_least(self, bound: fmpq) -> Statement:
        return Statement(self.domains, (), relation(self.term, ">=", bound))


def parts_of(statement: Statement) -> tuple[list[Part], fmpq]:
    """The larger side less the smaller is the sum of the parts and the number, and is defined where they are.

    Each domain goes to one part. The first also takes the closed summands, and the variables that do not occur.
    """
    domains, hypotheses, claim = statement
    require(claim.op in ("<", "<=", ">", ">=") and not hypotheses, "an inequality without hypotheses is needed")
    require(not any(domain.lo.free or domain.hi.free for domain in domains), "the domains must be independent")
    require(len(set(statement.variables)) == len(domains), "the variables must differ")
    require(all(x.sort in (REAL, INT) for x in statement.variables), "the variables must be numbers")
    small, large = claim.args if claim.op[0] == "<" else reversed(claim.args)
    weights = summands((large, fmpq(1)), (small, fmpq(-1)))
    constant = weights.pop(ONE)
    owner = {x: position for position, x in enumerate(statement.variables)}
    for term in weights:
        joined = {owner[x] for x in term.free}
        owner = {x: min(joined) if group in joined else group for x, group in owner.items()}
    groups = sorted({owner[x] for term in weights for x in term.free})
    require(len(groups) > 1, "the margin is not a sum of independent parts")
    owner = {x: group if group in groups else groups[0] for x, group in owner.items()}
    terms: dict[int, list[Term]] = {group: [] for group in groups}
    for term, weight in weights.items():
        terms[min((owner[x] for x in term.free), default=groups[0])].append(num(weight) * term)
    return [
        Part(reduce(add, terms[group]), tuple(domain for domain in domains if owner[domain.variable] == group))
        for group in groups
    ], constant
