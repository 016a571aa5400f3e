"""Derives a statement from those that its author cites, as a reader would: instance by instance, in the order given.

A paper's terms are large, and a step of this kind seldom looks into them. So each side condition, and the claim, is
tried from few facts and with variables for the terms that it shares with them, before it is tried in full.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ..kernel.definedness import conditions, consequences
from ..kernel.errors import InputError, Rejected
from ..kernel.evident import is_evident
from ..kernel.goals import EVIDENT, Goal, Proof
from ..kernel.parser import Scope
from ..kernel.replay import check_goal
from ..kernel.sorts import ARRAY_RELATIONS
from ..kernel.statements import Statement
from ..kernel.terms import (
    ONE,
    REAL,
    RELATIONS,
    Term,
    conjuncts,
    defined,
    holds,
    margin,
    negation,
    relation,
    substitute,
    subterms,
)
from .abstraction import SMALL, connected, shared_terms, special_terms
from .elimination import by_elimination
from .hints import Hint, Instance, follow, read_in
from .holes import Hole

if TYPE_CHECKING:
    from .engine import Search

_CITED = Proof("cite")
_OWN = -1  # in place of a citation's number
_IS_TRACING = bool(os.environ.get("VERIFY_TRACE"))
_PLAIN = 2 * SMALL  # the size of a hypothesis that is cheap to keep


class Context(NamedTuple):
    borrowed: dict[Term, int]  # the facts that come from a citation, with its number
    stated: frozenset[Term]  # those of them that it claims, rather than needs in order to be defined
    waiting: tuple[int, ...]  # the citations that have no instance yet


class Leaf(NamedTuple):
    """A goal's claim from these facts, with variables for these terms. Signs and statements are facts yet to be had."""

    facts: tuple[Term, ...]
    terms: tuple[Term, ...] = ()
    signs: tuple[Term, ...] = ()
    statements: tuple[Term, ...] = ()


class Derivation:
    def __init__(self, search: Search, goal: Goal, using: Sequence[Instance], by: Sequence[Hint], scope: Scope) -> None:
        self.search, self.goal, self.using, self.by, self.scope = search, goal, using, by, scope
        self.depth = 0
        self.offered: tuple[int, ...] = ()
        self.used: set[int] = set()  # the citations that the last attempt leaned on
        self._solved: dict[Term, list[tuple[Leaf, Proof]]] = {}

    def run(self, depth: int) -> Proof | None:
        """No part gets more work than `depth` steps. A proof cites only what it needs."""
        self.depth, self.offered = depth, tuple(range(len(self.using)))
        best = None
        while (proof := self._attempt()) is not None:
            best = proof
            if self.used.issuperset(self.offered):
                break
            self.offered = tuple(number for number in self.offered if number in self.used)
        return best

    def _attempt(self) -> Proof | None:
        self.used = set()
        root, context = Hole(self.goal), Context({}, frozenset(), self.offered)
        if self.goal.claim.op != "holds":
            return None
        statement = Statement.of(self.goal.claim.args[0])
        try:
            hole = self._opened(root, statement, context)
            is_done = hole is not None and all(self._derive(*part) for part in self._after_hints(hole, context))
        except Rejected:
            return None
        return root.proof() if is_done else None

    def _opened(self, root: Hole, statement: Statement, context: Context) -> Hole | None:
        """The hole for `holds(claim)` at any point, where instances serve the claim and its definedness at once."""
        if not statement.domains and not statement.hypotheses:
            return root
        pointwise = statement._replace(claim=holds(statement.claim))
        lemma, rest = root.have(pointwise.formula)
        hypotheses_are_defined, inner = lemma.apply("intro")
        for hole in rest.apply("intro"):
            self._conclude(hole, pointwise)
        return inner.apply("intro")[0] if self._prove(hypotheses_are_defined, context) else None

    def _conclude(self, hole: Hole, pointwise: Statement) -> None:
        """Closes the statement, or a part of its definedness, with the pointwise form and its own definedness."""
        claim = hole.goal.claim
        if _is_known(hole.goal):
            return
        if {*pointwise.variables} <= {*hole.goal.variables} and {*pointwise.hypotheses} <= {*hole.goal.facts}:
            *premises, hole = hole.apply("use", statement=pointwise.formula, values=list(pointwise.variables))
            context = Context(dict.fromkeys(hole.goal.facts[len(premises[0].goal.facts) :], _OWN), frozenset(), ())
            is_done = all(self._prove(part, context) for part in (*premises, hole))
        elif claim.op in ("forall", "implies") or (claim.op == "defined" and claim.args[0].op in ("forall", "implies")):
            for part in hole.apply("intro"):
                self._conclude(part, pointwise)
            return
        else:
            nothing = Context({}, frozenset(), ())
            is_done = self._prove(hole, nothing) or self._derive(hole, nothing._replace(waiting=self.offered))
        if not is_done:
            raise Rejected("a hypothesis is not shown to be defined")

    def _after_hints(self, hole: Hole, context: Context) -> Iterator[tuple[Hole, Context]]:
        if not self.by:
            yield hole, context
            return
        if any(hint.kind != "cases" for hint in self.by):
            is_defined, hole = hole.apply("intro")
            yield is_defined, context
        follow(self.search, hole, self.by, self.scope)
        for part in list(hole.open_holes()):
            yield part, context

    def _derive(self, hole: Hole, context: Context) -> bool:
        """Takes the instances that can be taken here, and then proves the goal."""
        claim = hole.goal.claim
        if (claim.args[0] if claim.op == "holds" else claim) in hole.goal.facts:
            return self._prove(hole, context)
        for number, statement, values in self._instances(hole, context):
            source, *conditions, after = hole.apply("use", statement=statement.formula, values=values)
            if number != _OWN:
                source.fill(_CITED)
            context = context._replace(waiting=tuple(other for other in context.waiting if other != number))
            if not all(self._meets(condition, context) for condition in conditions):
                hole.reopen()
                continue
            stated = conjuncts(substitute(statement.claim, dict(zip(statement.variables, values, strict=True))))
            new = dict.fromkeys(after.goal.facts[len(hole.goal.facts) :], number)
            hole, context = after, Context(context.borrowed | new, context.stated | {*stated}, context.waiting)
        return self._prove(hole, context)

    def _meets(self, hole: Hole, context: Context) -> bool:
        """A side condition. It may well be false here, so one that the facts deny or never mention is given up."""
        claim, facts = hole.goal.claim.args[0], hole.goal.facts
        if claim.op in ("forall", "implies"):
            return self._prove(hole, context)
        if claim.op in RELATIONS and claim not in facts:
            is_strange = any(side.op == "opaque" and side not in set(subterms(*facts)) for side in claim.args)
            if is_strange or negation(claim) in facts:
                return False
        return self._prove(hole, context._replace(waiting=()))

    def _instances(self, hole: Hole, context: Context) -> list[tuple[int, Statement, list[Term]]]:
        """Of the goal's own quantified hypotheses, and then of the citations."""
        offers = [(_OWN, Instance(fact)) for fact in _quantified(hole.goal)]
        offers += [(number, self.using[number]) for number in context.waiting]
        found = [(number, Statement.of(cited.formula), self._values(hole, cited)) for number, cited in offers]
        return [(number, statement, values) for number, statement, values in found if values is not None]

    def _values(self, hole: Hole, cited: Instance) -> list[Term] | None:
        """Those that the author gave, and for the other variables their namesakes."""
        given, namesakes = dict(cited.values), {x.value: x for x in hole.goal.variables}
        try:
            values = [
                read_in(hole, given[x.value], self.scope) if x.value in given else namesakes[x.value]
                for x in Statement.of(cited.formula).variables
            ]
        except (KeyError, InputError):
            return None
        return values if all(value.free.issubset(hole.goal.variables) for value in values) else None

    def _prove(self, hole: Hole, context: Context) -> bool:
        goal, claim = hole.goal, hole.goal.claim
        self.search.budget.check()
        if facts := _facts_that_say(goal):
            self.used.update(context.borrowed[fact] for fact in facts if fact in context.borrowed)
        if facts is not None:
            return True
        if claim.op in ("forall", "implies"):
            inner = hole.apply("intro")[0]
            if claim.args[0].op == "defined" and self._solve(inner, context, [self._plainly(inner.goal, context)], -1):
                return True
            return self._derive(inner, context)
        if claim.op not in (*RELATIONS, "or", "integer"):
            is_binder = claim.op == "defined" and claim.args[0].op in ("sum", "prod", "integral", "diff")
            if claim.op in ("holds", "and", "defined"):
                is_cheap = claim.op == "defined" or claim.size <= _PLAIN
                if is_cheap and self._solve(hole, context, [self._plainly(goal, context)], -1):
                    return True
                with suppress(Rejected):  # an improper sum or integral cannot be taken apart
                    if all(self._prove(part, context) for part in hole.apply("intro")):
                        return True
                hole.reopen()
                if not is_binder:
                    return False
        for leaf, proof in self._solved.get(claim, ()):
            if {*leaf.facts} <= {*goal.facts} and self._fill(hole, context, leaf, proof):
                return True
        may_go_inside = bool(context.waiting or _quantified(goal))
        is_spoken_of = any(binder in set(subterms(*context.stated)) for _, binder in _binders_of(claim))
        if may_go_inside and not is_spoken_of and self._termwise(hole, context):
            return True
        for depth in range(-1, self.depth + 1):
            if self._solve(hole, context, self._leaves(goal, context, depth), depth):
                return True
            if depth == 0 and may_go_inside and is_spoken_of and self._termwise(hole, context):
                return True
        if _IS_TRACING:
            print(f"not derived at depth {self.depth}: {claim}"[:400], file=sys.stderr)
        return False

    def _termwise(self, hole: Hole, context: Context) -> bool:
        """Under a sum or an integral, its variable may give the citations that are waiting their instances."""
        found = _binders_of(hole.goal.claim)
        if len({(binder.op, *binder.args[2:]) for _, binder in found}) != 1:
            return False
        weights, parts = map(list, zip(*found, strict=True))
        are_defined, identity, inside = hole.apply("termwise", weights=weights, parts=parts)
        leaf = self._plainly(identity.goal, context)._replace(terms=tuple(dict.fromkeys(parts)))
        if (
            self._solve(identity, context, [leaf], 0)
            and self._derive(inside, context)
            and self._prove(are_defined, context)
        ):
            return True
        hole.reopen()
        return False

    def _plainly(self, goal: Goal, context: Context) -> Leaf:
        own = (fact for fact in goal.facts if fact not in context.borrowed and fact.size <= _PLAIN and fact.free)
        needs = _needs(goal)
        return Leaf(tuple(fact for fact in own if _is_plain(fact) and (fact not in needs or _is_sign(fact))))

    def _leaves(self, goal: Goal, context: Context, depth: int) -> Iterator[Leaf]:
        """From the cheapest to the fullest. The dearer ones join in as the depth grows."""
        plain, needs = self._plainly(goal, context), _needs(goal)
        telling = [
            fact
            for fact in goal.facts
            if _is_plain(fact) and fact not in plain.facts and (fact in context.stated or fact not in needs)
        ]
        parts = {t for t in subterms(*telling) if t.size > SMALL or t.op == "opaque"}
        if parts.isdisjoint(subterms(goal.claim)) or goal.claim.size <= _PLAIN or depth >= 1:
            yield plain
        if telling and _is_plain(goal.claim):
            formulas = [goal.claim, *telling]
            choices = [shared_terms(formulas, opens=opens) for opens in (False, True)]
            for terms in dict.fromkeys(map(tuple, [*choices, special_terms(formulas)] if depth >= 0 else choices)):
                facts = _with_needs(connected([goal.claim, *plain.facts], telling, terms), terms, goal)
                mentioned = set(subterms(goal.claim, *plain.facts, *facts))
                terms = tuple(term for term in terms if term in mentioned)
                leaf = Leaf((*plain.facts, *facts), terms)
                if depth < 0:
                    yield leaf
                yield leaf._replace(signs=tuple(filter(None, (_sign_of(term, goal, plain) for term in terms))))
        loose = [self.using[n].formula for n in self.offered if n in context.waiting or not self.using[n].values]
        has_matrices = any(fact.op in ARRAY_RELATIONS for fact in goal.facts)  # no other leaf keeps those facts
        if depth >= (0 if has_matrices else 1 if context.waiting else 2):
            everything = tuple(
                f for f in goal.facts if f not in context.borrowed or f in context.stated or f.op == "defined"
            )
            yield Leaf(everything, statements=tuple(f for f in dict.fromkeys(loose) if Statement.of(f).domains))

    def _solve(self, hole: Hole, context: Context, leaves: Iterator[Leaf] | list[Leaf], depth: int) -> bool:
        for leaf in leaves:
            small = _generalised(hole.goal, leaf)
            if depth < 0:
                proof = EVIDENT if is_evident(small) else by_elimination(small)
            else:
                proof = (by_elimination(small) if depth == 0 else None) or self.search.solve(small, depth)
            if proof is not None:
                leaf = self._trimmed(hole.goal, context, leaf, proof)
                self._solved.setdefault(hole.goal.claim, []).append((leaf, proof))
                return self._fill(hole, context, leaf, proof)
        return False

    def _trimmed(self, goal: Goal, context: Context, leaf: Leaf, proof: Proof) -> Leaf:
        """Without the citations and signs that the proof does not need."""
        numbers = dict.fromkeys(context.borrowed[fact] for fact in leaf.facts if fact in context.borrowed)
        groups = [{fact for fact in leaf.facts if context.borrowed.get(fact) == number} for number in numbers]
        for group in [*groups, {*leaf.signs}, *({formula} for formula in (*leaf.statements, *leaf.signs))]:
            facts, signs, statements = (tuple(f for f in fs if f not in group) for fs in (leaf.facts, *leaf[2:]))
            smaller = Leaf(facts, leaf.terms, signs, statements)
            if smaller != leaf and _proves(proof, _generalised(goal, smaller)):
                leaf = smaller
        return leaf

    def _fill(self, hole: Hole, context: Context, leaf: Leaf, proof: Proof) -> bool:
        plain = self._plainly(hole.goal, context)
        for formula in (*leaf.signs, *leaf.statements):
            if formula not in hole.goal.facts:
                lemma, hole = hole.have(formula)
                if formula in leaf.statements:
                    lemma.fill(_CITED)
                    continue
                is_defined, sign = lemma.apply("intro")
                _narrowed(sign, plain)
                if not self._prove(is_defined, context):
                    return False
        _narrowed(hole, leaf).fill(proof)
        self.used.update(context.borrowed[fact] for fact in leaf.facts if fact in context.borrowed)
        self.used.update(number for number, cited in enumerate(self.using) if cited.formula in leaf.statements)
        return True


def _quantified(goal: Goal) -> list[Term]:
    """The quantified facts, other than what is known of all points at once."""
    facts = (fact for fact in goal.facts if fact.op == "forall")
    return [fact for fact in facts if Statement.of(fact).claim.op not in ("holds", "defined")]


def _binders_of(claim: Term) -> list[tuple[Term, Term]]:
    return list(_weighted_binders(margin(claim)[0], ONE)) if claim.op in RELATIONS and claim.op != "!=" else []


def _weighted_binders(t: Term, weight: Term) -> Iterator[tuple[Term, Term]]:
    """The sums and integrals in which the term is linear, as it is written."""
    if t.op in ("sum", "integral"):
        yield weight, t
    elif t.op in ("add", "sub"):
        yield from _weighted_binders(t.args[0], weight)
        yield from _weighted_binders(t.args[1], weight if t.op == "add" else -weight)
    elif t.op == "neg":
        yield from _weighted_binders(t.args[0], -weight)
    elif t.op == "div":
        yield from _weighted_binders(t.args[0], weight / t.args[1])
    elif t.op == "mul":
        left, right = t.args
        yield from list(_weighted_binders(right, weight * left)) or _weighted_binders(left, weight * right)


def _is_plain(formula: Term) -> bool:
    return formula.op in (*RELATIONS, "integer") or (formula.op in ("and", "or") and all(map(_is_plain, formula.args)))


def _is_known(goal: Goal) -> bool:
    return _facts_that_say(goal) is not None


def _facts_that_say(goal: Goal) -> list[Term] | None:
    """The facts that make the claim evident to the letter, with no normal form."""
    claim = goal.claim
    for said in (claim, *claim.args[: claim.op == "holds"]):
        if said in goal.facts:
            return [said]
    if claim.op == "holds":
        parts = [defined(claim.args[0]), claim.args[0]]
    elif claim.op == "and":
        parts = list(claim.args)
    elif claim.op == "defined" and all(part in goal.facts for part in conditions(claim.args[0])):
        return list(conditions(claim.args[0]))
    else:
        return None
    found = [_facts_that_say(goal._replace(claim=part)) for part in parts]
    return None if None in found else [fact for facts in found for fact in facts or ()]


def _sign_of(term: Term, goal: Goal, plain: Leaf) -> Term | None:
    signs = (relation(term, op) for op in (">", ">="))
    return next((sign for sign in signs if is_evident(Goal(goal.variables, plain.facts, sign))), None)


def _needs(goal: Goal) -> set[Term]:
    """What the facts and the claim need in order to be defined."""
    return {need for formula in (*goal.facts, defined(goal.claim)) for need in consequences(formula)}


def _is_sign(fact: Term) -> bool:
    return fact.op in (">", ">=") or (fact.op == "!=" and fact.args[0].op == "var" and fact.args[0].sort == REAL)


def _with_needs(facts: Sequence[Term], terms: Sequence[Term], goal: Goal) -> list[Term]:
    """The facts, each after the signs that make it defined outside these terms; and those that make the claim so."""
    hidden = {need for term in terms for need in consequences(defined(term))}

    def signs(formula: Term) -> list[Term]:
        needs = (need for need in consequences(formula) if need not in hidden and need.free and need in goal.facts)
        return [need for need in needs if _is_sign(need) or (need.op == "!=" and need.args[0] in terms)]

    return list(dict.fromkeys([*(f for fact in facts for f in (*signs(fact), fact)), *signs(defined(goal.claim))]))


def _narrowed(hole: Hole, leaf: Leaf) -> Hole:
    """Signs come after the facts on variables, and before those that they help to read."""
    first = [fact for fact in leaf.facts if fact.size <= SMALL] if leaf.signs else []
    wanted = dict.fromkeys((*first, *leaf.signs, *leaf.facts, *leaf.statements))
    positions = {fact: index for index, fact in enumerate(hole.goal.facts)}
    return hole.apply("generalise", facts=[positions[fact] for fact in wanted], terms=list(leaf.terms))[0]


def _generalised(goal: Goal, leaf: Leaf) -> Goal:
    return _narrowed(Hole(goal.assuming(*leaf.signs, *leaf.statements)), leaf).goal


def _proves(proof: Proof, goal: Goal) -> bool:
    try:
        check_goal(goal, proof)
    except Rejected:
        return False
    return True
