"""Where arrays meet the scalar normal form: the numbers made from them, and the facts about them."""

from __future__ import annotations

from ..algebra.core import Algebra, normalises
from ..algebra.facts import ANY, ARRAY_FACT_READERS, NONNEGATIVE, POSITIVE, Facts
from ..algebra.polys import UNIT, Poly, atoms_of, common_monomial, monomial, raised, single, term_of
from ..algebra.signs import ATOM_SIGNS
from ..sorts import ARRAY_RELATIONS, ARRAYS, SIGNATURES, SortError
from ..terms import Term, call, make
from .notation import minus, transpose
from .shapes import rows, shape
from .words import Rule, Words, order


def words_of(algebra: Algebra) -> Words:
    if algebra.words is None:
        algebra.words = Words(algebra, algebra.facts.array_rules)
    return algebra.words


@normalises(*(op for op, results in SIGNATURES.items() if ARRAYS.issuperset(results.values())))
def _array(algebra: Algebra, t: Term) -> Poly:
    raise SortError(f"{t} is not a number")


@normalises("rows", "cols")
def _size(algebra: Algebra, t: Term) -> Poly | None:
    size = shape(t.args[0])[t.op == "cols"]
    return algebra.facts.sizes.get(t) if size is t else algebra.normal(size)


@normalises("dot")
def _dot(algebra: Algebra, t: Term) -> Poly:
    words = words_of(algebra)
    return words.product(words.transposed(words.normal(t.args[0])), words.normal(t.args[1])).get((), {})


@normalises("norm")
def _norm(algebra: Algebra, t: Term) -> Poly:
    """|c*x| = |c|*|x|, for the factor c that all the coefficients share."""
    words = words_of(algebra)
    factored = {word: algebra.split(c) for word, c in words.normal(t.args[0]).items()}
    shared = common_monomial({m: UNIT[()] for _, m in factored.values()})
    x = {word: algebra.expand(c, monomial(m + raised(shared, -1))) for word, (c, m) in factored.items()}
    square = words.product(words.transposed(x), x).get((), {})
    return algebra.normal(call("abs", term_of(algebra.expand(UNIT[()], shared))) * call("sqrt", term_of(square)))


@normalises("trace")
def _trace(algebra: Algebra, t: Term) -> Poly:
    words = words_of(algebra)
    return words.trace(words.normal(t.args[0]), rows(t.args[0]))


@normalises("det", "opnorm")
def _same_for_the_transpose(algebra: Algebra, t: Term) -> Poly:
    """Both are 1 at the identity and 0 at 0. A scalar factor comes out to the power of the size, or as its modulus."""
    words, (matrix,) = words_of(algebra), t.args
    x = words.normal(matrix)
    x = min(x, words.transposed(x), key=lambda y: sorted(map(order, y), reverse=True))
    if len(x) != 1:
        return single(make(t.op, words.term_of(x, matrix))) if x else {}
    ((word, c),) = x.items()
    number = algebra.argument(c)
    factor = algebra.normal(number ** rows(matrix) if t.op == "det" else call("abs", number))
    return algebra.product(factor, single(make(t.op, words.term_of({word: UNIT}, matrix))) if word else UNIT)


@normalises("eigenvalue", "eigencount", "opaque")
def _function(algebra: Algebra, t: Term) -> Poly | None:
    if ARRAYS.isdisjoint(arg.sort for arg in t.args):
        return None
    return single(make(t.op, *map(words_of(algebra).spelled, t.args), value=t.value))


def is_square(algebra: Algebra, atom: Term) -> bool:
    """Whether it is the inner product of a vector with itself."""
    return atom.op == "dot" and words_of(algebra).normal(atom.args[0]) == words_of(algebra).normal(atom.args[1])


ATOM_SIGNS["dot"] = lambda algebra, atom: NONNEGATIVE if is_square(algebra, atom) else ANY
ATOM_SIGNS["opnorm"] = ATOM_SIGNS["eigencount"] = lambda algebra, atom: NONNEGATIVE
ATOM_SIGNS["rows"] = ATOM_SIGNS["cols"] = lambda algebra, atom: POSITIVE


def _read_size(facts: Facts, fact: Term, algebra: Algebra) -> bool:
    """`rows(x) == n`, for a variable whose size is not yet known."""
    if fact.op != "==" or (size := fact.args[0]).op not in ("rows", "cols") or size.args[0].op != "var":
        return False
    if size in facts.sizes or size in atoms_of(value := algebra.normal(fact.args[1])):
        return False
    facts.sizes = {**facts.sizes, size: value}
    return True


def _read_relation(facts: Facts, fact: Term, algebra: Algebra) -> bool:
    """An equation, or else its transpose, becomes a rule. A Loewner relation says that a difference is symmetric."""
    if fact.op not in ARRAY_RELATIONS:
        return False
    left, right = fact.args
    if fact.op != "equals":
        left, right = minus(right, left), transpose(minus(right, left))
    for is_transposed in (False, True):
        facts.array_rules += tuple(_rules(Words(algebra, facts.array_rules), left, right, is_transposed))
    return facts.array_rules != algebra.facts.array_rules


def _rules(words: Words, left: Term, right: Term, is_transposed: bool) -> list[Rule]:
    """An equation that gives one letter in terms of others is solved for that letter."""
    sums = [words.normal(x) for x in (left, right, minus(left, right))]
    one, other, zero = map(words.transposed, sums) if is_transposed else sums
    match list(one):
        case [(letter,)] if all(letter.term is not used.term for word in other for used in word):
            return words.oriented(zero, (letter,))
    return words.oriented(zero)


ARRAY_FACT_READERS.extend((_read_size, _read_relation))
