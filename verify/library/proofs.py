"""Reads the shipped proofs, and puts them in the place of citations."""

from __future__ import annotations

from collections.abc import Container
from functools import cache

from ..certificates.files import read_text
from ..certificates.format import loads
from ..certificates.steps import read_steps, reader
from ..kernel.errors import InputError, Rejected, require
from ..kernel.goals import Goal, Proof
from ..kernel.replay import premises_of
from ..kernel.terms import Term
from .lemmas import Lemma
from .statements import LEMMAS

_STATEMENT_OF = {"have": "formula", "use": "statement"}  # the choice that the rule's first premise proves
_read = reader({})


@cache
def _by_formula() -> dict[Term, Lemma]:
    return {lemma.formula: lemma for lemma in LEMMAS.values()}


def lemma_of(formula: Term) -> Lemma | None:
    return _by_formula().get(formula)


def _lemma_at(step: Proof) -> Lemma | None:
    """The lemma that the step's first premise proves or cites."""
    is_stated = step.rule in _STATEMENT_OF and 0 in step.premises
    return lemma_of(step.choices[_STATEMENT_OF[step.rule]]) if is_stated else None


def self_contained(proof: Proof) -> Proof:
    """The proof with no citation of the library left."""
    premises = {index: self_contained(premise) for index, premise in proof.premises.items()}
    if 0 in premises and premises[0].rule == "cite" and (lemma := _lemma_at(proof)):
        premises[0] = proof_of(lemma)
    return proof._replace(premises=premises)


def citing(proof: Proof, names: Container[str]) -> Proof:
    """The proof with a citation in the place of the proof of each of these lemmas."""
    premises = {index: citing(premise, names) for index, premise in proof.premises.items()}
    if (lemma := _lemma_at(proof)) and lemma.name in names and proof.premises[0] is proof_of(lemma):
        premises[0] = Proof("cite")
    return proof._replace(premises=premises)


@cache
def proof_of(lemma: Lemma) -> Proof:
    """It is read and not checked: that is left to the replay of the proof that takes it in."""
    try:
        roots = read_steps(loads(read_text(lemma.path))[0].proof)
        require(len(roots) == 1, "it holds no proof")
        return self_contained(_with_terms(Goal.of(lemma.formula), roots[0]))
    except Rejected as error:
        message = f"the library's certificate {lemma.path.name} is damaged: {error}"
        raise InputError(message, hint="run python -m verify.library.build") from None


def _with_terms(goal: Goal, written: Proof) -> Proof:
    choices = _read(goal, written.rule, written.choices)
    goals = premises_of(goal, written.rule, choices) if written.premises else []
    require(all(index < len(goals) for index in written.premises), "there is no such premise")
    return Proof(written.rule, choices, {i: _with_terms(goals[i], step) for i, step in written.premises.items()})
