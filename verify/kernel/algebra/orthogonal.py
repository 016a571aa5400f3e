"""Normal forms of orthogonal polynomials and Bessel functions, and a zero test that knows their recurrences.

Facts are from the NIST Digital Library of Mathematical Functions (DLMF). Legendre's polynomials and Chebyshev's of
the second kind arrive here as Gegenbauer's.
"""

from __future__ import annotations

from collections.abc import Iterable

from flint import fmpq

from ..clock import poll
from ..errors import TooLarge
from ..functions import FUNCTIONS
from ..parser import instance
from ..terms import Term, call, num
from . import polys
from .core import ZERO_TESTS, Algebra, normalises
from .elementary import alternating, leans_negative
from .polys import UNIT, Monomial, Poly, add, as_number, constant, scale, single, subtract, term_of
from .signs import POSITIVE, ZERO_SIGN

MAX_DEGREE = 100
MAX_TERMS = 2_000
MAX_DISTANCE = 12

# (A, B, C) such that A*f(n + 1) = B*f(n) - C*f(n - 1): DLMF 18.9.1, 10.29.1 and 10.6.1. With polynomials of
# negative degree taken as 0, Gegenbauer's holds for every integer n, and Hermite's from n = 0 on.
_RECURRENCES = {
    "gegenbauer": ("n + 1", "2*(n + a)*x", "n + 2*a - 1"),
    "hermite": ("1", "2*x", "2*n"),
    "chebyshevt": ("1", "2*x", "1"),
    "besseli": ("x", "-2*nu", "-x"),
    "besselj": ("x", "2*nu", "x"),
}
# (function, argument) -> (value, what must be positive): DLMF Table 18.6.1.
_VALUES = {
    ("gegenbauer", 1): ("gamma(n + 2*a)/(factorial(n)*gamma(2*a))", "a"),
    ("gegenbauer", 0): ("cos(n*pi/2)*gamma(n/2 + a)/(factorial(n/2)*gamma(a))", "a"),
    ("hermite", 0): ("cos(n*pi/2)*factorial(n)/factorial(n/2)", "1"),
    ("chebyshevt", 1): ("1", "1"),
    ("chebyshevt", 0): ("cos(n*pi/2)", "1"),
}
# The orders -1/2 and 1/2, over sqrt(2/(pi*x)): DLMF 10.39.1 and 10.16.1.
_HALF_ORDERS = {"besseli": ("cosh", "sinh"), "besselj": ("cos", "sin")}
Members = dict[int, Poly]


def _value(algebra: Algebra, op: str, text: str, *args: Term) -> Poly:
    return algebra.normal(instance(FUNCTIONS[op].parameters, text, *args))


def _extend(algebra: Algebra, op: str, origin: tuple[Term, ...], known: Members, wanted: int) -> bool:
    """Runs the recurrence from two or more consecutive members, numbered from the one with the arguments `origin`."""
    while wanted not in known:
        n, step = (max(known), 1) if wanted > max(known) else (min(known), -1)
        ahead, here, behind = (_value(algebra, op, c, origin[0] + n, *origin[1:]) for c in _RECURRENCES[op][::step])
        if algebra.sign(ahead) & ZERO_SIGN or len(known[n]) > MAX_TERMS:
            return False
        rest = subtract(algebra.product(here, known[n]), algebra.product(behind, known[n - step]))
        known[n + step] = algebra.product(rest, algebra.inverse(ahead))
    return True


@normalises("gegenbauer", "hermite", "chebyshevt")
def _polynomial(algebra: Algebra, t: Term) -> Poly:
    n, *parameters, x = (algebra.tidy(algebra.normal(arg)) for arg in t.args)
    degree = as_number(n)
    if degree is not None and degree.q == 1 and 0 <= degree <= MAX_DEGREE:
        known = {0: UNIT, -1: x if t.op == "chebyshevt" else {}}
        if _extend(algebra, t.op, (num(0), *t.args[1:]), known, int(degree.p)):
            return known[int(degree.p)]
    parity = UNIT
    if x and leans_negative(algebra, x):
        parity, x = alternating(algebra, n), scale(x, -1)
    atom = call(t.op, *map(term_of, (n, *parameters, x)))
    value = _at_special_point(algebra, atom, x)
    return algebra.product(parity, single(atom) if value is None else value)


def _at_special_point(algebra: Algebra, atom: Term, x: Poly) -> Poly | None:
    """At 0 and 1, and Chebyshev's polynomials at a cosine (DLMF 18.5.1 and 18.5.2)."""
    for (op, point), (text, positive) in _VALUES.items():
        if (
            op == atom.op
            and x == constant(point)
            and algebra.sign(_value(algebra, op, positive, *atom.args)) == POSITIVE
        ):
            return _value(algebra, op, text, *atom.args)
    n, argument = atom.args[0], atom.args[-1]
    if argument.op == "cos":
        angle = argument.args[0]
        if atom.op == "chebyshevt":
            return algebra.normal(call("cos", n * angle))
        if atom.op == "gegenbauer" and atom.args[1] is num(1) and not algebra.sign_of(call("sin", angle)) & ZERO_SIGN:
            return algebra.normal(call("sin", (n + 1) * angle) / call("sin", angle))
    return None


@normalises("besseli", "besselj")
def _bessel(algebra: Algebra, t: Term) -> Poly | None:
    nu, x = (algebra.tidy(algebra.normal(arg)) for arg in t.args)
    order = as_number(nu)
    if not x:
        return UNIT if not nu else None if algebra.sign(nu) & ZERO_SIGN else {}
    if order is not None and order.q == 2 and abs(order) <= MAX_DISTANCE and algebra.sign(x) == POSITIVE:
        first, second = (_value(algebra, t.op, f"sqrt(2/(pi*x))*{f}(x)", *t.args) for f in _HALF_ORDERS[t.op])
        known, index = {-1: first, 0: second}, int(order.floor())
        return known[index] if _extend(algebra, t.op, (num(fmpq(1, 2)), t.args[1]), known, index) else None
    if not polys.is_integer(nu):
        return None
    # An integer order: DLMF 10.4.1, 10.11.1, 10.27.1 and 10.34.1.
    signs = []
    if leans_negative(algebra, x):
        x, signs = scale(x, -1), [alternating(algebra, nu)]
    if order is not None and order < 0:
        nu, signs = scale(nu, -1), [*signs, alternating(algebra, nu) if t.op == "besselj" else UNIT]
    return algebra.product(single(call(t.op, term_of(nu), term_of(x))), *signs)


def basis_values(algebra: Algebra, atoms: Iterable[Term], offset: int = 0) -> dict[Term, Poly]:
    """Each family of neighbouring functions of one argument, written through two consecutive members.

    Neighbours differ by integers in their degree or order, and in their parameter. The two start `offset` >= 0 above
    the lowest degree.
    """
    families: dict[tuple[str, tuple[Term, ...]], dict[Term, list[int]]] = {}
    for atom in atoms:
        if atom.op in _RECURRENCES:
            op, args = atom.op, atom.args
            if op == "chebyshevt":
                op, args = "gegenbauer", (args[0], num(1), args[1])
            indices = [algebra.normal(arg) for arg in args[:-1]]
            shifts = [int(index.get((), fmpq(0)).floor()) for index in indices]
            stems = [term_of(subtract(index, constant(k))) for index, k in zip(indices, shifts, strict=True)]
            families.setdefault((op, (*stems, args[-1])), {})[atom] = shifts
    values: dict[Term, Poly] = {}
    for (op, family), members in families.items():
        if len(members) > 1:
            values.update(_through_two(algebra, op, family, members, offset))
    return {atom: value for atom, value in values.items() if value != single(atom)}


def with_values(algebra: Algebra, p: Poly, values: dict[Term, Poly]) -> Poly:
    """p with values for whole powers of atoms. For speed it is put together in FLINT, over one denominator."""
    if values.keys().isdisjoint(polys.atoms_of(p)):
        return p
    taken, p = algebra.over_common_denominator(p)
    shared = tuple((atom, e) for atom, e in taken if atom in values and e > 0)
    taken, p = tuple(power for power in taken if power not in shared), polys.formal_product(p, {shared: fmpq(1)})
    cleared = {atom: algebra.over_common_denominator(value) for atom, value in values.items()}
    denominator = _denominator(m for m, _ in cleared.values())
    below = algebra.expand(fmpq(1), denominator)
    above = {
        atom: algebra.product(algebra.expand(fmpq(1), polys.monomial(m + denominator)), q)
        for atom, (m, q) in cleared.items()
    }
    # Multiplying out a sum puts its atoms in normal form once more, which can bring new denominators.
    further = {_denominator(m for q in (below, *above.values()) for m in q): fmpq(1)}
    below, above = polys.formal_product(below, further), {a: polys.formal_product(q, further) for a, q in above.items()}
    groups: dict[tuple[tuple[Term, int], ...], Poly] = {}
    for m, c in p.items():
        replaced = tuple((atom, int(e)) for atom, e in m if atom in values and e.denominator == 1)
        groups.setdefault(replaced, {})[tuple(power for power in m if power not in replaced)] = c
    degrees = {label: sum(e for _, e in label) for label in groups}
    top = max(degrees.values(), default=0)
    if top > MAX_DISTANCE:
        raise TooLarge("a product of too many special functions")
    ring = polys.Ring(p, below, *above.values())
    unit, numerator = ring.lift(below), ring.lift({})
    for label, rest in groups.items():
        part = ring.lift(rest) * unit ** (top - degrees[label])
        for factor in (lifted for atom, e in label for lifted in [ring.lift(above[atom])] * e):
            poll()
            part *= factor
        numerator += part
    common = numerator.gcd(unit**top)
    upper, lower = (algebra.reduced(ring.lower(q / common)) for q in (numerator, unit**top))
    return algebra.product(upper, algebra.product({taken: fmpq(1)}, algebra.inverse(lower)))


def _denominator(monomials: Iterable[Monomial]) -> Monomial:
    """The least factor that leaves none of them a negative exponent."""
    return polys.raised(polys.common_monomial(dict.fromkeys([(), *monomials], fmpq(1))), -1)


def _through_two(
    algebra: Algebra, op: str, stems: tuple[Term, ...], members: dict[Term, list[int]], offset: int
) -> dict[Term, Poly]:
    """The members through two with the highest parameter, as far as the recurrence runs."""
    lowest = min(shifts[0] for shifts in members.values()) + offset
    highest = max(shifts[-1] for shifts in members.values())
    parameters = [algebra.argument(algebra.normal(stem + highest)) for stem in stems[1:-1]]
    degrees = [algebra.argument(algebra.normal(stems[0] + (lowest + k))) for k in (0, 1)]
    known = {k: single(call(op, degree, *parameters, stems[-1])) for k, degree in enumerate(degrees)}
    x = algebra.normal(stems[-1])
    values = {}
    for atom, shifts in members.items():
        n, raises = shifts[0] - lowest, highest - shifts[-1] if parameters else 0
        if n + raises > MAX_DISTANCE:
            continue
        # By the generating functions, T(n) = U(n) - x*U(n - 1), and C(n, a) = C(n, a + 1) - 2x*C(n - 1, a + 1)
        # + C(n - 2, a + 1): DLMF 18.12.4 and 18.12.8. The weights are those of the degrees n, n - 1, ...
        weights = [UNIT, scale(x, -1)] if atom.op == "chebyshevt" else [UNIT]
        for _ in range(raises):
            padded = [{}, {}, *weights, {}, {}]
            triples = zip(padded, padded[1:], padded[2:], strict=False)
            weights = [add(u, algebra.product(scale(x, -2), v), w) for u, v, w in triples]
        if all(_extend(algebra, op, (degrees[0], *parameters, stems[-1]), known, n - j) for j in range(len(weights))):
            values[atom] = add(*(algebra.product(weight, known[n - j]) for j, weight in enumerate(weights)))
    return values


def _vanishes_by_recurrences(algebra: Algebra, p: Poly) -> bool:
    values = basis_values(algebra, polys.atoms_of(p))
    if not values:
        return False
    reduced = with_values(algebra, p, values)
    numerator = algebra.over_common_denominator(reduced)[1]
    return not numerator or any(test(algebra, numerator) for test in ZERO_TESTS if test is not _vanishes_by_recurrences)


ZERO_TESTS.append(_vanishes_by_recurrences)
