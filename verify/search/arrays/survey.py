"""The vectors, norms, forms and atoms that a goal speaks of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from ...kernel.algebra.polys import UNIT, Poly, atoms_of
from ...kernel.arrays.numbers import words_of
from ...kernel.arrays.shapes import mentions_arrays, rows
from ...kernel.arrays.words import Sum, Word, flipped, order, word_term
from ...kernel.evident import is_evident
from ...kernel.terms import RELATIONS, Term, defined, num, subterms
from ..problem import Problem
from .lemmas import Form

MAX_VECTORS = 12


class Survey:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.goal, self.algebra = problem, problem.goal, problem.algebra
        self.words = words_of(self.algebra)
        relations = [fact for fact in self.goal.facts if fact.op in RELATIONS and mentions_arrays(fact)]
        scope = set(self.goal.variables)
        self.parts = [t for t in subterms(self.goal.claim, *relations) if t.free <= scope]

    @cached_property
    def forms(self) -> list[Form]:
        """The inner product, then the Loewner facts that can be used without first showing them to be defined."""
        orders = [fact for fact in self.goal.facts if fact.op in ("preceq", "prec")]
        return [Form(), *(Form(fact) for fact in orders if self.is_defined(fact))]

    def with_op(self, *ops: str) -> list[Term]:
        return [t for t in self.parts if t.op in ops]

    def atoms_in(self, terms: Iterable[Term]) -> list[Term]:
        """The atoms made of arrays in the normal forms of these numbers, at any depth."""
        atoms = [atom for t in terms for atom in atoms_of(self.algebra.normal(t))]
        return [t for t in subterms(*atoms) if t.op in ("dot", "trace", "opnorm")]

    @cached_property
    def atoms(self) -> list[Term]:
        return self.atoms_in(self.with_op("dot", "norm", "trace", "opnorm"))

    def distinct(self, vectors: Iterable[Term]) -> list[Term]:
        """Those that are not 0, one for each normal form up to sign."""
        kept: dict[Term, Sum] = {}
        for x in vectors:
            form = self.words.normal(x)
            if form and form not in kept.values() and self.words.scaled({(): -UNIT[()]}, form) not in kept.values():
                kept[x] = form
        return list(kept)[:MAX_VECTORS]

    @cached_property
    def normed(self) -> list[Term]:
        return self.distinct(t.args[0] for t in self.with_op("norm"))

    @cached_property
    def has_long_roots(self) -> bool:
        """Whether expanding the claim would leave a sum of inner products under a root."""
        uses = (t for t in subterms(self.goal.claim) if not (t.op == "pow" and t.args[1] is num(2)))
        norms = (arg for t in uses for arg in t.args if arg.op == "norm" and arg in self.parts)
        return any(len(self.words.normal(norm.args[0])) > 1 for norm in norms)

    @cached_property
    def written(self) -> list[Term]:
        return self.distinct(x for t in self.with_op("dot", "norm") for x in t.args)

    def cuts(self, atom: Term) -> Iterator[tuple[Word, Word]]:
        """The ways to read an atom as the inner product of two words."""
        sides = [list(self.words.normal(x)) for x in atom.args] if atom.op == "dot" else []
        if [len(side) for side in sides] == [1, 1]:
            word = flipped(sides[0][0]) + sides[1][0]
            yield from ((self.words.mirror(word[:i]), word[i:]) for i in range(1, len(word)))

    @cached_property
    def factors(self) -> list[Term]:
        """The words on either side of any cut, the shortest first."""
        words = {word for atom in self.atoms for cut in self.cuts(atom) for word in cut}
        return self.distinct(map(word_term, sorted(words, key=order)))

    def fit(self, form: Form, *vectors: Term) -> bool:
        sizes = [rows(x) for x in (*vectors, *([form.matrix] if form.order else []))]
        return all(self.algebra.are_equal(sizes[0], size) for size in sizes[1:])

    def is_known(self, number: Term) -> bool:
        """Whether it is made of atoms that the goal has, and is not a constant."""
        atoms = self.atoms_in([number])
        return bool(atoms) and set(atoms) <= set(self.atoms)

    def quotient(self, p: Poly, q: Poly) -> Poly:
        return self.algebra.tidy(self.algebra.product(p, self.algebra.inverse(q)))

    def shows(self, claim: Term) -> bool:
        return is_evident(self.goal.asking(claim))

    def is_defined(self, *terms: Term) -> bool:
        return all(self.shows(defined(t)) for t in terms)
