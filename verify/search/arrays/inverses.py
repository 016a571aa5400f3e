"""Proposes inverses and factorisations. The kernel checks each by multiplying out."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.algebra.polys import term_of
from ...kernel.arrays.notation import dot, minus, plus, scale, times, transpose
from ...kernel.arrays.shapes import rows
from ...kernel.arrays.words import Word, flipped, word_term
from ...kernel.sorts import VECTOR
from ...kernel.terms import ONE, Term, make
from .facts import Step, axiom
from .survey import Survey


def _cut(word: Word) -> int:
    """The length of its column, if it is an outer product, and otherwise 0."""
    return next((i + 1 for i, letter in enumerate(word) if letter.term.sort == VECTOR), 0)


def rank_one_update(survey: Survey, matrix: Term) -> tuple[Term, Term, Term] | None:
    """A, u and v such that the matrix is A + outer(u, v)."""
    form = survey.words.normal(matrix)
    updates = [word for word in form if _cut(word)]
    if len(updates) != 1 or len(form) < 2:
        return None
    (word,) = updates
    base = survey.words.term_of({other: c for other, c in form.items() if other != word}, matrix)
    return base, scale(term_of(form[word]), word_term(word[: _cut(word)])), word_term(flipped(word[_cut(word) :]))


def proposed_inverse(survey: Survey, matrix: Term) -> Term | None:
    """For a product, the inverses in reverse; for a rank-one update, the formula of Sherman and Morrison."""
    if update := rank_one_update(survey, matrix):
        base, u, v = update
        inverse = make("inv", base)
        change = make("outer", times(inverse, u), times(transpose(inverse), v))
        return minus(inverse, scale(ONE / (1 + dot(v, times(inverse, u))), change))
    match list(survey.words.normal(matrix).items()):
        case [(word, c)] if word and not _cut(word) and (len(word) > 1 or word[0].term.op == "inv"):
            return scale(ONE / term_of(c), times(*(make("inv", word_term((letter,))) for letter in reversed(word))))
    return None


def inverse_facts(survey: Survey) -> Iterator[Step]:
    """The formula for each inverse that the normal form leaves as one letter, and for each such determinant."""
    for t in survey.with_op("inv"):
        letters = [letter.term for word in survey.words.normal(t) for letter in word]
        is_whole = len(letters) == 1 and letters[0].op == "inv"
        if is_whole and (inverse := proposed_inverse(survey, matrix := letters[0].args[0])):
            yield axiom("inverse", rows(matrix), matrix, inverse)
    for t in survey.with_op("det"):
        if t.free <= survey.goal.claim.free:
            yield from _determinant_facts(survey, t.args[0])


def _determinant_facts(survey: Survey, matrix: Term) -> Iterator[Step]:
    size = rows(matrix)
    if update := rank_one_update(survey, matrix):
        base, u, v = update
        solved = times(make("inv", base), u)
        yield axiom("det_rank_one", size, v, solved)
        yield axiom("det_product", size, base, plus(make("eye", size), make("outer", solved, v)))
    elif matrix.op == "inv":
        yield axiom("det_product", size, matrix, matrix.args[0])
    elif matrix.op == "times" and survey.algebra.are_equal(size, rows(matrix.args[1])):
        yield axiom("det_product", size, *matrix.args)
        yield from (step for factor in matrix.args for step in _determinant_facts(survey, factor))


def nonsingular(survey: Survey, matrix: Term) -> Iterator[tuple[str, Step]]:
    """Ways to learn that its determinant is not 0."""
    form = survey.words.normal(matrix)
    if form == survey.words.transposed(form):
        yield "positive definite", axiom("det_positive", rows(matrix), matrix)
    if inverse := proposed_inverse(survey, matrix):
        yield "it has an inverse", axiom("inverse", rows(matrix), matrix, inverse)
