"""Facts that tie together the numbers made of a goal's arrays, so that the scalar search can do the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations
from typing import NamedTuple

from ...kernel.algebra import polys
from ...kernel.algebra.polys import Poly, term_of
from ...kernel.arrays.notation import dot, minus, plus, scale, times, transpose
from ...kernel.arrays.shapes import cols, rows, shape
from ...kernel.arrays.words import Sum, Word, word_term
from ...kernel.terms import Term, make, relation, subterms
from ..holes import Hole
from .lemmas import CAUCHY_SCHWARZ_OF_FORMS, DOT_BOUND, TRIANGLE, Form
from .survey import Survey

Step = Callable[[Hole], Hole]  # adds a fact


class Sign(NamedTuple):
    """A number that the step shows not to be negative."""

    number: Term
    step: Step


def axiom(name: str, *values: Term) -> Step:
    return lambda hole: hole.axiom(name, *values)


def squares(survey: Survey, *, of_sums: bool) -> Iterator[Sign]:
    """Each form at the vectors in sight and, if asked, at their sums and differences."""
    vectors = survey.distinct([*survey.factors, *survey.written])
    pairs = [pair for pair in combinations(survey.factors, 2) if of_sums and survey.fit(Form(), *pair)]
    for x in [*vectors, *(join(*pair) for pair in pairs for join in (plus, minus))]:
        for form in survey.forms:
            if survey.fit(form, x):
                yield Sign(form.at(x, x), partial(form.with_square, x=x))


def traces(survey: Survey) -> Iterator[Sign]:
    """Traces of squares, and of products of two semidefinite matrices."""
    written = [t.args[0] for t in survey.with_op("trace")]
    if not written:
        return
    for x in dict.fromkeys(t.args[1] for t in survey.with_op("times") if t.sort == "matrix"):
        yield Sign(make("trace", times(transpose(x), x)), axiom("matrix_square", *shape(x), x))
    inverses = [
        x for x in survey.with_op("inv") if survey.words.transposed(survey.words.normal(x)) == survey.words.normal(x)
    ]
    identities = dict.fromkeys(make("eye", survey.words.spelled(rows(x))) for x in written)
    positive = [*(form.matrix for form in survey.forms[1:]), *(inverses if survey.forms[1:] else ()), *identities]
    for a, b in combinations(positive, 2):
        if survey.algebra.are_equal(rows(a), rows(b)):
            yield Sign(make("trace", times(a, b)), axiom("trace_product", rows(a), a, b))


def form_facts(survey: Survey) -> Iterator[Step]:
    """What the Loewner hypotheses say of the atoms in sight."""
    in_sight = survey.distinct([*survey.factors, *survey.written])
    values = [(x, form.at(x, x)) for x in in_sight for form in survey.forms[1:] if survey.fit(form, x)]
    used = {x for x, value in values if not set(survey.atoms_in([value])).isdisjoint(survey.atoms)}
    for form in survey.forms[1:]:
        assert form.order is not None
        vectors = [x for x in in_sight if survey.fit(form, x)]
        for x, y in combinations(vectors, 2):
            if not used.isdisjoint((x, y)) and survey.is_known(form.at(x, y)):
                yield from (partial(form.with_square, x=z) for z in (x, y) if z not in used)
                yield partial(_cauchy_schwarz, form, x, y)
        for x in filter(used.__contains__, vectors):
            if form.order.op == "prec" and survey.shows(relation(dot(x, x), ">")):
                yield axiom("strict_order_on_forms", rows(x), *form.order.args, x)
            else:
                yield partial(form.with_square, x=x)
    yield from (sign.step for sign in traces(survey) if survey.is_known(sign.number))


def _cauchy_schwarz(form: Form, x: Term, y: Term, hole: Hole) -> Hole:
    assert form.order is not None
    return CAUCHY_SCHWARZ_OF_FORMS.at(form.weakened(hole), x, y, *form.order.args)


def _lemma(lemma: Callable[..., Hole], *values: Term) -> Step:
    return lambda hole: lemma(hole, *values)


def norm_facts(survey: Survey, *, expand_norms: bool) -> Iterator[Step]:
    """Cauchy-Schwarz, operator norms and, where norms stay whole, the triangle inequality."""
    normed = list(survey.normed)
    if expand_norms:
        pairs = [tuple(map(word_term, cut)) for atom in survey.atoms for cut in survey.cuts(atom)]
    else:
        pairs = [t.args for t in survey.with_op("dot")]
        pairs += [pair for pair in combinations(normed, 2) if survey.fit(Form(), *pair) and _is_written(survey, *pair)]
    for x, y in {frozenset(pair): pair for pair in pairs}.values():
        if len(survey.distinct([x, y])) == 2:
            yield _lemma(DOT_BOUND.at, x, y)
            normed += [x, y]
    if expand_norms:
        normed = list(survey.factors)
    else:
        yield from (_lemma(TRIANGLE.at, *sides) for sides in _triangles(survey, survey.normed))
        claimed = [x for x in survey.normed if make("norm", x) in subterms(survey.goal.claim)]
        for x in () if any(_triangles(survey, claimed)) else claimed:
            parts = _summands(survey, x)
            yield from (_lemma(TRIANGLE.at, plus(*parts[:i]), parts[i]) for i in range(1, len(parts)))
            normed += parts
    for x in survey.distinct(normed):
        yield from _operator_norms(survey, x)


def _is_written(survey: Survey, x: Term, y: Term) -> bool:
    atoms = survey.atoms_in([dot(x, y)])
    return set(atoms) <= set(survey.atoms_in(survey.with_op("dot")))


def _summands(survey: Survey, x: Term) -> list[Term]:
    """The words of a vector, gathered by the matrices that they start with, if there are any."""
    groups: dict[Word, Sum] = {}
    form = survey.words.normal(x)
    for word, c in form.items():
        groups.setdefault(word[: len(word) > 1 or max(map(len, form)) == 1], {})[word] = c
    return [survey.words.term_of(group, x) for group in groups.values()]


def _operator_norms(survey: Survey, x: Term) -> Iterator[Step]:
    """|W*y| <= opnorm(W)*|y| if the vector is W*y, and so on for y."""
    words, form = survey.words, survey.words.normal(x)
    for matrix in (t.args[0] for t in survey.with_op("opnorm") if len(words.normal(t.args[0])) > 1):
        for y in survey.factors:
            if survey.algebra.are_equal(cols(matrix), rows(y)) and words.normal(times(matrix, y)) == form:
                yield axiom("opnorm_bounds", *shape(matrix), matrix, y)
    heads = {word[:1] if len(word) > 1 else () for word in form}
    if len(heads) == 1 and (head := heads.pop()) and survey.is_known(make("opnorm", matrix := word_term(head))):
        rest = {word[1:]: c for word, c in form.items()}
        y = words.term_of(rest, word_term(next(iter(rest))))
        yield axiom("opnorm_bounds", *shape(matrix), matrix, y)
        yield from _operator_norms(survey, y)


def _triangles(survey: Survey, normed: list[Term]) -> Iterator[tuple[Term, Term]]:
    """Multiples of two normed vectors that add up to a third."""
    for x, y, z in permutations(normed[:6], 3):
        if x.key < y.key and (weights := coordinates(survey, z, x, y)):
            yield scale(weights[0], x), scale(weights[1], y)


def coordinates(survey: Survey, z: Term, x: Term, y: Term) -> tuple[Term, Term] | None:
    """Nonzero a and b with z == a*x + b*y, by Cramer's rule."""
    algebra = survey.algebra
    xs, ys, zs = map(survey.words.normal, (x, y, z))

    def minor(p: Sum, q: Sum, at: tuple[Word, Word]) -> Poly:
        return polys.subtract(*(algebra.product(p.get(i, {}), q.get(j, {})) for i, j in (at, at[::-1])))

    for at in combinations({**xs, **ys}, 2) if set(zs) <= {*xs, *ys} else ():
        if not algebra.is_zero(whole := minor(xs, ys, at)):
            a, b = survey.quotient(minor(zs, ys, at), whole), survey.quotient(minor(xs, zs, at), whole)
            weights = term_of(a), term_of(b)
            rest = survey.words.normal(minus(z, plus(scale(weights[0], x), scale(weights[1], y))))
            return (
                weights
                if a and b and all(map(algebra.is_zero, rest.values())) and survey.is_defined(*weights)
                else None
            )
    return None


def block_facts(survey: Survey) -> Iterator[Step]:
    """What is known of each partial trace in the normal forms of the goal's matrices."""
    sums = [survey.words.normal(t) for t in survey.with_op("partial_trace")]
    for letter in dict.fromkeys(letter.term for x in sums for word in x for letter in word):
        if letter.op == "partial_trace":
            matrix, n = letter.args
            count = survey.words.spelled(rows(matrix) / n)
            if matrix.op == "kron":
                yield axiom("partial_trace_kron", count, n, *matrix.args)
            elif matrix.op == "outer" and all(x.op == "vec" for x in matrix.args):
                yield axiom("partial_trace_outer", count, n, *(x.args[0] for x in matrix.args))
            elif survey.with_op("trace"):
                yield axiom("partial_trace_trace", count, n, matrix)
    for form in survey.forms[1:]:
        for n in dict.fromkeys(t.args[1] for t in survey.with_op("partial_trace")):
            yield axiom("partial_trace_positive", survey.words.spelled(rows(form.matrix) / n), n, form.matrix)
