"""Goals, proofs and the table of rules.

A goal is valid if its claim is true at every point at which all its facts are true and the claim is defined.
A fact that is true is also defined. A statement S is true exactly if the goal `holds(S)`, with no facts, is valid.
A rule takes a goal and returns premises whose validity gives the goal's, or raises `Rejected`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from .definedness import consequences
from .terms import Term, conjuncts, defined, holds

Value = Term  # in the signature of a rule: a number or an array. `Term` admits a number alone
Formula = Term  # in the signature of a rule: a choice that need not be a number


class Goal(NamedTuple):
    variables: tuple[Term, ...]
    facts: tuple[Term, ...]
    claim: Term

    @classmethod
    def of(cls, formula: Term) -> Goal:
        return cls((), (), holds(formula))

    @classmethod
    def about(cls, claim: Term, *facts: Term) -> Goal:
        """The goal whose variables are those of the claim and the facts."""
        variables = claim.free.union(*(fact.free for fact in facts))
        return cls(tuple(sorted(variables, key=lambda x: (x.value, x.sort))), (), claim).knowing(*facts)

    def assuming(self, *formulas: Term) -> Goal:
        added = [part for formula in formulas for part in conjuncts(formula)]
        return self._replace(facts=tuple(dict.fromkeys([*self.facts, *added])))

    def knowing(self, *formulas: Term) -> Goal:
        """Assumes formulas, each after the conditions for it to be defined."""
        plain = [formula.args[0] if formula.op == "holds" else formula for formula in formulas]
        parts = [part for formula in plain for part in conjuncts(formula)]
        return self.assuming(*(fact for part in parts for fact in (*consequences(part), part)))

    def asking(self, claim: Term) -> Goal:
        """Another claim, at the points where this goal's claim is defined."""
        return self.assuming(*consequences(defined(self.claim)))._replace(claim=claim)

    def without(self, variable: Term) -> Goal:
        """Forgets the variable and every fact about it. The caller replaces the claim."""
        variables = tuple(other for other in self.variables if other is not variable)
        return Goal(variables, tuple(fact for fact in self.facts if variable not in fact.free), self.claim)

    def introducing(self, variable: Term, facts: Iterable[Term], claim: Term) -> Goal:
        """A claim about one more variable, which must be new."""
        assert variable not in self.variables
        return Goal((*self.variables, variable), self.facts, claim).knowing(*facts)

    def __str__(self) -> str:
        return f"{self.claim}" + (f" given {', '.join(map(str, self.facts))}" if self.facts else "")


class Proof(NamedTuple):
    """A rule with its choices, and the proofs of its premises by position. A premise with none must be evident."""

    rule: str
    choices: Mapping[str, Any] = {}
    premises: Mapping[int, Proof] = {}


EVIDENT = Proof("evident")
Rule = TypeVar("Rule", bound=Callable[..., list[Goal]])
RULES: dict[str, Callable[..., list[Goal]]] = {}


def rule(function: Rule) -> Rule:
    """Registers a rule. Its choices are keyword arguments annotated Term, Value, Formula, str, int, bool or list."""
    RULES[function.__name__] = function
    return function
