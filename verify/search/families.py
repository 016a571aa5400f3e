"""Orthogonal polynomials and Bessel functions in a goal: their values at samples, and linear algebra over a basis."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flint import arb

from ..kernel.algebra import Algebra, polys
from ..kernel.algebra.orthogonal import basis_values, with_values
from ..kernel.algebra.polys import Poly, subtract
from ..kernel.errors import Rejected
from ..kernel.terms import REAL, Term, call, subterms
from .problem import Problem
from .samples import NAN, SAMPLERS, Column, Pool
from .shapes import grouped

POLYNOMIALS = ("gegenbauer", "hermite", "chebyshevt")  # the others have these for their normal form
FAMILIES = (*POLYNOMIALS, "besseli", "besselj")
MAX_SAMPLED_ORDER = 120

# The argument comes first.
_VALUES: dict[str, Callable[..., arb]] = {
    "gegenbauer": arb.gegenbauer_c,
    "legendre": arb.legendre_p,
    "chebyshevt": arb.chebyshev_t,
    "chebyshevu": arb.chebyshev_u,
    "hermite": arb.hermite_h,
    "besseli": arb.bessel_i,
    "besselj": arb.bessel_j,
}


def _sampled(pool: Pool, t: Term) -> Column:
    return [
        _VALUES[t.op](x, *indices) if all(abs(index) < MAX_SAMPLED_ORDER for index in indices) else NAN
        for *indices, x in zip(*map(pool.values, t.args), strict=True)
    ]


SAMPLERS.update(dict.fromkeys(_VALUES, _sampled))


def is_member(atom: Term) -> bool:
    return atom.op in FAMILIES


def has_member(term: Term) -> bool:
    return any(t.op in _VALUES for t in subterms(term))


def members_of(*ps: Poly) -> list[Term]:
    return list(dict.fromkeys(atom for p in ps for atom in polys.atoms_of(p) if is_member(atom)))


def argument_variables(problem: Problem, members: list[Term]) -> list[Term]:
    """The real variables that occur in the argument of each member, and in no degree or parameter."""
    return [
        x
        for x in problem.variables
        if x.sort == REAL
        and members
        and all(x in t.args[-1].free and all(x not in index.free for index in t.args[:-1]) for t in members)
    ]


def in_one_basis(algebra: Algebra, ps: Sequence[Poly], offset: int = 0) -> list[Poly]:
    """The polys through the same two members of each family, and with no squared cosine beside its sine."""
    values = basis_values(algebra, members_of(*ps), offset)
    return _without_squared_cosines(algebra, [with_values(algebra, p, values) for p in ps])


def _without_squared_cosines(algebra: Algebra, ps: list[Poly]) -> list[Poly]:
    for sine in dict.fromkeys(atom for p in ps for atom in polys.atoms_of(p) if atom.op == "sin"):
        cosine, square = call("cos", sine.args[0]), algebra.normal(1 - sine**2)
        ps = [
            polys.add(
                *(
                    algebra.product(c, algebra.power(polys.single(cosine), e % 2), algebra.power(square, e // 2))
                    if isinstance(e, int) and e >= 0
                    else algebra.product(c, polys.single(cosine, e))
                    for e, c in polys.by_powers(p, cosine).items()
                )
            )
            for p in ps
        ]
    return ps


def cancelled(algebra: Algebra, p: Poly) -> Poly:
    return algebra.expand(*algebra.factor(p))


def weights_for(algebra: Algebra, target: Poly, first: Poly, second: Poly) -> tuple[Poly, Poly, Poly]:
    """a, b and a rest, all free of members, with target = a*first + b*second + rest. Each is linear in the members."""
    ps = in_one_basis(algebra, [target, first, second])
    basis = members_of(*ps)
    labels = [(), *(((member, 1),) for member in basis)]
    groups = [grouped(p, has_member) for p in ps]
    if len(basis) != 2 or any(label not in labels for group in groups for label in group):
        raise Rejected("the terms are not linear in two members of one family")
    t, f, s = ([group.get(label, {}) for label in labels] for group in groups)

    def determinant(p: list[Poly], q: list[Poly]) -> Poly:
        return subtract(algebra.product(p[1], q[2]), algebra.product(p[2], q[1]))

    *above, below = _without_squared_cosines(algebra, [determinant(t, s), determinant(f, t), determinant(f, s)])
    if not below:
        raise Rejected("the terms are proportional")
    a, b = (_quotient(algebra, p, below) for p in above)
    return a, b, subtract(t[0], polys.add(algebra.product(a, f[0]), algebra.product(b, s[0])))


def _quotient(algebra: Algebra, p: Poly, q: Poly) -> Poly:
    (c, m), (d, n) = algebra.factor(p), algebra.factor(q)
    return algebra.expand(c / d, polys.monomial(m + polys.raised(n, -1)))
