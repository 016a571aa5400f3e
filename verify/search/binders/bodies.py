"""The body of a binder, read in the normal form that holds within its range."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from itertools import product

from flint import fmpq

from ...kernel.algebra import Algebra, algebra_of, polys
from ...kernel.algebra.core import is_sum
from ...kernel.algebra.elementary import log_of
from ...kernel.algebra.polys import Monomial, Poly, term_of
from ...kernel.errors import Rejected
from ...kernel.goals import Goal
from ...kernel.rules.spans import BINDING, Span
from ...kernel.terms import BINDERS, ONE, TRUE, Term, is_infinite, substitute, subterms
from ..samples import Samples, samples_of
from ..shapes import grouped, slope_of

Shape = dict[Monomial, Poly]  # products of varying atoms, each with its constant coefficient


def binders_in(term: Term, goal: Goal) -> list[Term]:
    """Those that mention no bound variable, inner ones first."""
    known = set(goal.variables)
    return [t for t in subterms(term) if t.op in BINDING and t.free <= known]


def outer_binders(term: Term) -> list[Term]:
    return outermost(term, lambda t: t.op in BINDING)


def outermost(term: Term, is_wanted: Callable[[Term], bool]) -> list[Term]:
    """The wanted subterms that lie within no other, and within no binder."""
    found: dict[Term, None] = {}
    seen: set[Term] = set()

    def visit(t: Term) -> None:
        if is_wanted(t):
            found[t] = None
        elif t not in seen and t.op not in BINDERS:
            seen.add(t)
            for arg in t.args:
                visit(arg)

    visit(term)
    return list(found)


def has_binder(term: Term) -> bool:
    return any(t.op in BINDING for t in subterms(term))


def is_opaque(term: Term) -> bool:
    return any(t.op == "opaque" and t.args for t in subterms(term))


class Body(Span):
    @cached_property
    def inner(self) -> Goal:
        return self.throughout(TRUE)

    @cached_property
    def algebra(self) -> Algebra:
        return algebra_of(self.inner.facts)

    @cached_property
    def outer(self) -> Algebra:
        return algebra_of(self.goal.facts)

    @cached_property
    def samples(self) -> Samples:
        """An equation for a sum is passed over: no sample would meet it, and it seldom says much of one term."""
        facts = tuple(fact for fact in self.inner.facts if fact.op != "==" or not has_binder(fact))
        return samples_of(self.inner._replace(facts=facts))

    def is_aligned(self, other: Term) -> bool:
        """Whether another binder is of this kind and has this range."""
        pairs = [(a, b) for a, b in zip(other.args[2:], self.ends, strict=True) if a is not b]
        is_finite = not any(is_infinite(end) for pair in pairs for end in pair)
        return other.op == self.op and is_finite and all(self.outer.are_equal(*pair) for pair in pairs)

    def varies(self, atom: Term) -> bool:
        return self.x in atom.free

    def is_constant(self, p: Poly) -> bool:
        return not any(map(self.varies, polys.atoms_of(p)))

    def is_polynomial(self, p: Poly) -> bool:
        return all(not self.varies(a) or (a is self.x and e > 0 and e.denominator == 1) for m in p for a, e in m)

    def quotient(self, p: Poly, q: Poly, algebra: Algebra | None = None) -> Poly:
        """With common factors cancelled."""
        algebra = algebra or self.algebra
        (c, m), (d, n) = algebra.factor(p), algebra.factor(q)
        if not d:
            raise Rejected("division by 0")
        return algebra.expand(c / d, polys.monomial(m + polys.raised(n, -1)))

    def weight(self, p: Poly, q: Poly) -> Term | None:
        """The constant by which p is a multiple of q."""
        ratio = self.quotient(p, q) if q else polys.single(self.x)
        return term_of(ratio) if self.is_constant(ratio) else None

    def weight_of(self, part: Term) -> Term | None:
        """The factor by which the body is a multiple of one of its parts."""
        weight = substitute(self.body, {part: ONE})
        return weight if self.algebra.are_equal(self.body, weight * part) else None

    def factors(self) -> list[Term]:
        """Those of the body as it is written, with the ones that divide it as reciprocals."""

        def of(t: Term, is_below: bool) -> list[Term]:
            if t.op in ("mul", "div"):
                return of(t.args[0], is_below) + of(t.args[1], is_below != (t.op == "div"))
            return [t**-1 if is_below else t]

        return of(self.body, False)

    def factored(self, term: Term) -> Term:
        """A term that does not vary, with common factors cancelled."""
        return polys.product_term(*self.outer.factor(self.outer.normal(term)))

    def slope(self, p: Poly) -> Poly:
        return slope_of(self.algebra, term_of(p), self.x)

    def shape(self, p: Poly) -> Shape:
        """The parts of log|p| that vary."""
        return self.varying_parts(log_of(self.algebra, p))

    def varying_parts(self, p: Poly) -> Shape:
        return {m: c for m, c in grouped(p, self.varies).items() if m}

    def combination(self, target: Shape, first: Shape, second: Shape) -> list[Poly] | None:
        """The constants by which one shape is made of two others."""
        times = self.algebra.product

        def minor(a: Shape, b: Shape, m: Monomial, n: Monomial) -> Poly:
            return polys.subtract(times(a.get(m, {}), b.get(n, {})), times(a.get(n, {}), b.get(m, {})))

        for m, n in product(first, second) if target.keys() <= first.keys() | second.keys() else ():
            if determinant := minor(first, second, m, n):
                a, b = (self.quotient(minor(*pair, m, n), determinant) for pair in ((target, second), (first, target)))
                sums = {
                    k: polys.add(times(a, first.get(k, {})), times(b, second.get(k, {}))) for k in {**first, **second}
                }
                fits = all(self.algebra.is_zero(polys.subtract(c, target.get(k, {}))) for k, c in sums.items())
                return [a, b] if fits else None
        return None

    def families(self, p: Poly) -> list[Poly]:
        """p as a sum of parts, within each of which the terms differ by rational functions."""
        found: dict[Monomial, Poly] = {}
        for m, c in p.items():
            label = polys.monomial((a, e % 1 if self._is_polynomial_atom(a) else e) for a, e in m if self.varies(a))
            found.setdefault(label, {})[m] = c
        return list(found.values())

    def _is_polynomial_atom(self, atom: Term) -> bool:
        return atom is self.x or (is_sum(atom) and self.is_polynomial(self.algebra.normal(atom)))

    def polynomial_and_rest(self, family: Poly) -> tuple[Poly, Poly]:
        """The family as a polynomial, times one product of powers."""
        common, rest = self.algebra.over_common_denominator(family)
        whole = tuple(
            (a, e if a is not self.x else int(e)) for a, e in common if not self.varies(a) or (a is self.x and e > 0)
        )
        whole = polys.monomial(whole)
        return self.algebra.product(rest, {whole: fmpq(1)}), {polys.monomial(common + polys.raised(whole, -1)): fmpq(1)}

    def fraction(self, p: Poly, algebra: Algebra | None = None) -> tuple[Poly, Poly] | None:
        """p as a quotient of two polynomials."""
        algebra = algebra or self.algebra
        c, m = algebra.factor(p)
        above = algebra.expand(c, tuple((a, e) for a, e in m if e > 0))
        below = algebra.expand(fmpq(1), tuple((a, -e) for a, e in m if e < 0))
        return (above, below) if self.is_polynomial(above) and self.is_polynomial(below) else None

    def term_ratio(self, p: Poly) -> tuple[Poly, Poly] | None:
        """Polynomials A and B such that p(x + 1)/p(x) = A(x)/B(x + 1)."""
        algebra, term = algebra_of(self.throughout(TRUE, brackets="[)").facts), term_of(p)
        found = self.fraction(
            self.quotient(algebra.normal(self.at(term, self.x + 1)), algebra.normal(term), algebra), algebra
        )
        return found and (found[0], algebra.normal(self.at(term_of(found[1]), self.x - 1)))

    def moved(self, p: Poly, value: Term) -> Poly:
        return self.algebra.normal(self.at(term_of(p), value))

    def coefficients(self, p: Poly) -> dict[int, Poly]:
        """Those of a polynomial that are not 0."""
        return {
            int(e): self.algebra.tidy(c) for e, c in polys.by_powers(p, self.x).items() if not self.algebra.is_zero(c)
        }
