"""The normal form of arrays: sums of words, with polys for coefficients.

A word is a product of letters, each an array that is not taken apart further, or its transpose. The empty word is
the identity. A row followed by a column is a number, and leaves the word for the coefficient as an atom `dot`.
The form has the array's value wherever the facts are true and the array is defined. It need not be unique.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..algebra import polys
from ..algebra.facts import ZERO_SIGN
from ..algebra.polys import UNIT, Poly, single, term_of
from ..clock import poll
from ..errors import TooLarge
from ..sorts import ARRAYS, VECTOR
from ..terms import ZERO, Term, make
from .notation import dot, plus, scale, times, transpose
from .shapes import rows, shape

if TYPE_CHECKING:
    from ..algebra import Algebra

MAX_WORDS = 2_000
MAX_REWRITES = 200
_ENDLESS = "the equations between arrays rewrite each other without end"


class Letter(NamedTuple):
    term: Term
    is_transposed: bool = False


Word = tuple[Letter, ...]
Sum = dict[Word, Poly]
Rule = tuple[Word, Sum]  # an equation, used from left to right


def order(word: Word) -> tuple[int, list[tuple[int, bool]]]:
    return len(word), [(letter.term.key, letter.is_transposed) for letter in word]


def flipped(word: Word) -> Word:
    return tuple(map(_flipped_letter, reversed(word)))


def _flipped_letter(letter: Letter) -> Letter:
    lines = letter.term.args
    is_table = letter.term.op == "array" and all(line.op == "array" for line in lines)
    if is_table and len({len(line.args) for line in lines}) == 1:
        columns = zip(*(line.args for line in lines), strict=True)
        return Letter(make("array", *(make("array", *column) for column in columns)), letter.is_transposed)
    return Letter(letter.term, not letter.is_transposed)


def added(*sums: Sum) -> Sum:
    total: Sum = {}
    for word, c in (item for part in sums for item in part.items()):
        total[word] = polys.add(total[word], c) if word in total else c
    if len(total) > MAX_WORDS:
        raise TooLarge("a product of matrices has too many terms to expand")
    return {word: c for word, c in total.items() if c}


def word_term(word: Word) -> Term:
    """A word that is a vector or a matrix, and is not empty."""
    for i, letter in enumerate(word[:-1]):
        if letter.term.sort == VECTOR:
            return make("outer", word_term(word[: i + 1]), word_term(flipped(word[i + 1 :])))
    return times(*(transpose(letter.term) if letter.is_transposed else letter.term for letter in word))


class Words:
    def __init__(self, algebra: Algebra, rules: tuple[Rule, ...]) -> None:
        self.algebra, self.rules = algebra, rules
        self._normal: dict[Term, Sum] = {}
        self._reduced: dict[Word, Sum] = {}
        self._inverting: set[Letter] = set()

    def normal(self, x: Term) -> Sum:
        if x not in self._normal:
            self._normal[x] = self._normalise(x)
        return self._normal[x]

    def _normalise(self, x: Term) -> Sum:
        match x.op, x.args:
            case "plus", (a, b):
                return added(self.normal(a), self.normal(b))
            case "scale", (c, a):
                return self.scaled(self.algebra.normal(c), self.normal(a))
            case "times", (a, b):
                return self.product(self.normal(a), self.normal(b))
            case "outer", (a, b):
                return self.product(self.normal(a), self.transposed(self.normal(b)))
            case "transpose", (a,):
                return self.transposed(self.normal(a))
            case "derived", (a, _):
                return self.normal(a)
            case "eye", _:
                return {(): UNIT}
            case "zeros", _:
                return {}
            case "inv", (a,):
                return self._inverse(a)
            case "partial_trace", (a, n):
                parts = ((self._partial_trace(word, a, n), c) for word, c in self.normal(a).items())
                return added(*(self.scaled(c, part) for part, c in parts))
        letter = x if x.op in ("var", "array") else make(x.op, *map(self.spelled, x.args))
        return self.reduced((Letter(letter),))

    def _inverse(self, matrix: Term) -> Sum:
        """(c*A)^-1 = A^-1/c. A sum gives up the coefficient of its least word, if that is not 0."""
        x = self.normal(matrix)
        match list(x.items()):
            case [((), c)]:
                return {(): self.algebra.inverse(c)}
            case [((Letter(a, is_transposed),), c)]:
                inverse = self.normal(a.args[0]) if a.op == "inv" else self.reduced((Letter(make("inv", a)),))
                return self.scaled(self.algebra.inverse(c), self.transposed(inverse) if is_transposed else inverse)
        least = x[min(x, key=order)] if x else {}
        factor = UNIT if self.algebra.sign(least) & ZERO_SIGN else self.algebra.inverse(least)
        return self.scaled(factor, self.reduced((Letter(make("inv", self.term_of(self.scaled(factor, x), matrix))),)))

    def _partial_trace(self, word: Word, matrix: Term, n: Term) -> Sum:
        if not word:
            return {(): self.algebra.normal(rows(matrix) / n)}
        return self.reduced((Letter(make("partial_trace", word_term(word), self.spelled(n))),))

    def scaled(self, factor: Poly, x: Sum) -> Sum:
        return {word: p for word, c in x.items() if (p := self.algebra.product(factor, c))}

    def product(self, x: Sum, y: Sum, depth: int = 0) -> Sum:
        if len(x) * len(y) > MAX_WORDS:
            raise TooLarge("a product of matrices has too many terms to expand")
        pairs = ((a + b, self.algebra.product(c, d)) for a, c in x.items() for b, d in y.items())
        return added(*(self.scaled(c, self.reduced(word, depth)) for word, c in pairs))

    def transposed(self, x: Sum) -> Sum:
        return self.product({flipped(word): c for word, c in x.items()}, {(): UNIT})

    def reduced(self, word: Word, depth: int = 0) -> Sum:
        """The word, once no equation applies to it and no part of it is a number."""
        if depth > MAX_REWRITES:
            raise TooLarge(_ENDLESS)
        if word not in self._reduced:
            poll()
            self._reduced[word] = self._reduce(word, depth)
        return self._reduced[word]

    def _reduce(self, word: Word, depth: int) -> Sum:
        for old, new in (*self.rules, *(rule for letter in word for rule in self._rules_of_inverse(letter))):
            for i in range(len(word) - len(old) + 1):
                if word[i : i + len(old)] == old:
                    replaced = {word[:i] + middle: c for middle, c in new.items()}
                    return self.product(replaced, {word[i + len(old) :]: UNIT}, depth + 1)
        ends = [i for i, letter in enumerate(word) if letter.term.sort == VECTOR]
        for i, j in zip(ends, ends[1:], strict=False):
            if word[i].is_transposed:
                rest = self.reduced(word[:i] + word[j + 1 :], depth + 1)
                return self.scaled(single(self._inner_product(word[i : j + 1])), rest)
        return {word: UNIT}

    def _rules_of_inverse(self, letter: Letter) -> list[Rule]:
        """For the letter A^-1: A*A^-1 = A^-1*A = I, and its transpose is itself if A is symmetric."""
        if letter.term.op != "inv":
            return []
        if letter in self._inverting:  # as under A == inv(I + A)
            raise TooLarge(_ENDLESS)
        self._inverting.add(letter)
        try:
            matrix = self.normal(letter.term.args[0])
            inverted = self.transposed(matrix) if letter.is_transposed else matrix
        finally:
            self._inverting.remove(letter)
        if letter.is_transposed and inverted == matrix:
            return [((letter,), {(Letter(letter.term),): UNIT})]
        on_left = {(*word, letter): c for word, c in inverted.items()}
        on_right = {(letter, *word): c for word, c in inverted.items()}
        return [rule for side in (on_left, on_right) for rule in self.oriented(added(side, {(): polys.constant(-1)}))]

    def oriented(self, zero: Sum, word: Word | None = None) -> list[Rule]:
        """The equation `zero == 0` solved for a word, by default its largest, if that has a nonzero coefficient."""
        word = max(zero, key=order, default=()) if word is None else word
        if not word or word not in zero or self.algebra.sign(zero[word]) & ZERO_SIGN:
            return []
        factor = polys.scale(self.algebra.inverse(zero[word]), -1)
        return [(word, self.scaled(factor, {other: c for other, c in zero.items() if other != word}))]

    def _inner_product(self, word: Word) -> Term:
        """The atom for a row, matrices and a column. A number equals its transpose."""
        word = min(word, self.mirror(word), key=order)
        half = len(word) // 2
        return dot(word_term(self.mirror(word[:half])), word_term(word[half:]))

    def mirror(self, word: Word) -> Word:
        """The transpose, with each symmetric letter as it was."""
        pairs = zip(reversed(word), flipped(word), strict=True)
        return tuple(old if self.reduced((new,)) == {(old,): UNIT} else new for old, new in pairs)

    def trace(self, x: Sum, size: Term, depth: int = 0) -> Poly:
        return polys.add(*(self.algebra.product(c, self._trace(word, size, depth)) for word, c in x.items()))

    def _trace(self, word: Word, size: Term, depth: int) -> Poly:
        """A trace is the same for a word, its rotations and its transpose."""
        if not word:
            return self.algebra.normal(size)
        for i, letter in enumerate(word):
            if letter.term.sort == VECTOR:
                return self.reduced(word[i + 1 :] + word[: i + 1]).get((), {})
        for turn in self._turns(word) if depth < len(word) + 8 else ():
            if (shorter := self.reduced(turn)) != {turn: UNIT}:
                return self.trace(shorter, shape(turn[0].term)[turn[0].is_transposed], depth + 1)
        return single(make("trace", word_term(min(self._turns(word), key=order))))

    def _turns(self, word: Word) -> Iterator[Word]:
        for w in (word, self.mirror(word)):
            for i in range(len(word)):
                poll()
                yield w[i:] + w[:i]

    def spelled(self, x: Term) -> Term:
        """The spelling of an array or a number inside a letter or an atom."""
        return self.term_of(self.normal(x), x) if x.sort in ARRAYS else self.algebra.argument(self.algebra.normal(x))

    def term_of(self, x: Sum, like: Term) -> Term:
        """`like` has the same sort and size."""
        size = self.spelled(rows(like))
        if not x:
            return make("zeros", size) if like.sort == VECTOR else scale(ZERO, like)
        terms = [(word_term(word) if word else make("eye", size), x[word]) for word in sorted(x, key=order)]
        return plus(*(term if c == UNIT else scale(term_of(self.algebra.tidy(c)), term) for term, c in terms))
