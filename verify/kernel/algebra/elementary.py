"""Normal forms of exp, log, powers, and the functions that go by cases."""

from __future__ import annotations

from flint import fmpq, fmpz

from ..calculus import value_of_diff
from ..errors import Rejected
from ..terms import ONE, E, Term, call, negation, num
from . import polys
from .core import MINUS_ONE, Algebra, normalises
from .polys import UNIT, Monomial, Poly, add, as_number, constant, exponent_of, number_of, scale, single, subtract
from .signs import NEGATIVE, POSITIVE, ZERO_SIGN

MAX_FACTORED_BITS = 64
MAX_SHIFT = 24


def magnitude(algebra: Algebra, p: Poly, *, known: int | None) -> Monomial | None:
    """|p| as powers of primes and of atoms that are not negative, or None if p is 0.

    `known` may say that p is POSITIVE, or POSITIVE | ZERO_SIGN. That can fix the sign of a last doubtful factor.
    """
    c, m = algebra.factor(p)
    if not c:
        return None
    signs = {atom: algebra.signs.of_power(atom, e if e.denominator > 1 else 1) for atom, e in m}
    doubtful = [atom for atom, e in m if e % 2 == 1 and signs[atom] & NEGATIVE and signs[atom] & POSITIVE]
    if known and len(doubtful) == 1:
        others = tuple(power for power in m if power[0] is not doubtful[0])
        rest = algebra.signs.of_product(c, others)
        if known == POSITIVE:
            rest &= ~ZERO_SIGN
        if rest in (POSITIVE, NEGATIVE):
            signs[doubtful[0]] = rest
    powers = [(num(prime), k * side) for part, side in ((c.p, 1), (c.q, -1)) for prime, k in _primes(abs(part))]
    for atom, e in m:
        if atom.op == "pow" and atom.args[0] is MINUS_ONE:
            continue
        if signs[atom] & NEGATIVE:
            atom = call("abs", atom) if signs[atom] & POSITIVE else algebra.opposite(atom)
        powers.append((atom, e))
    return polys.monomial(powers)


def _primes(n: fmpz) -> list[tuple[fmpz, polys.Exponent]]:
    """A large number is only stripped of its small primes."""
    if n.bit_length() <= MAX_FACTORED_BITS:
        return list(n.factor())
    found: list[tuple[fmpz, polys.Exponent]] = []
    for prime in map(fmpz, (2, 3, 5, 7)):
        part = n.gcd(prime ** n.bit_length())
        found += part.factor()
        n //= part
    return [*found, (n, 1)] if n > 1 else found


def log_of(algebra: Algebra, p: Poly) -> Poly:
    m = magnitude(algebra, p, known=POSITIVE)
    if m is None:
        return single(call("log", 0))
    return add(*(scale(_log_of_atom(algebra, atom), number_of(e)) for atom, e in m))


def _log_of_atom(algebra: Algebra, atom: Term) -> Poly:
    if atom.op == "exp":
        return algebra.normal(atom.args[0])
    if atom.op == "lambertw":  # W(x)*exp(W(x)) = x, and both are positive here
        return subtract(log_of(algebra, algebra.normal(atom.args[0])), single(atom))
    return single(call("log", atom))


def exp_of(algebra: Algebra, p: Poly) -> Poly:
    powers = []
    factors = []
    for m, c in algebra.tidy(p).items():
        lone = m[0][0] if len(m) == 1 and m[0][1] == 1 else ONE
        if lone.op == "log" and lone.args[0] is not num(0):
            powers.append((lone.args[0], exponent_of(c)))
        elif lone.op == "lambertw" and algebra.sign_of(lone.args[0]) == POSITIVE:
            factors.append(root_of(algebra, algebra.normal(lone.args[0] / lone), c))
        else:
            powers.append((call("exp", polys.product_term(fmpq(1), m)), exponent_of(c)))
    return algebra.product(algebra.expand(fmpq(1), polys.monomial(powers)), *factors)


def root_of(algebra: Algebra, p: Poly, exponent: fmpq) -> Poly:
    """p to a rational power."""
    if exponent.q == 1:
        return algebra.power(p, int(exponent.p))
    m = magnitude(algebra, p, known=POSITIVE if exponent < 0 else POSITIVE | ZERO_SIGN)
    return {} if m is None else algebra.expand(fmpq(1), polys.raised(m, exponent_of(exponent)))


def alternating(algebra: Algebra, n: Poly) -> Poly:
    """(-1)^n, for an n whose value is an integer."""
    whole = {m: c for m, c in n.items() if polys.is_integer({m: c})}
    parts = [{m: fmpq(1)} for m, c in whole.items() if m and c.p % 2] + [subtract(n, whole)]
    signs = [single(MINUS_ONE ** polys.term_of(part)) for part in parts if part]
    return algebra.product(constant(-1 if whole.get((), fmpq(0)).p % 2 else 1), *signs)


@normalises("exp")
def _exp(algebra: Algebra, t: Term) -> Poly:
    return exp_of(algebra, algebra.normal(t.args[0]))


@normalises("log")
def _log(algebra: Algebra, t: Term) -> Poly:
    return log_of(algebra, algebra.normal(t.args[0]))


@normalises("pow")
def _power(algebra: Algebra, t: Term) -> Poly:
    base, exponent = algebra.normal(t.args[0]), algebra.tidy(algebra.normal(t.args[1]))
    if (value := as_number(exponent)) is not None:
        return root_of(algebra, base, value)
    sign = algebra.sign(base)
    if sign == POSITIVE:
        return exp_of(algebra, algebra.product(exponent, log_of(algebra, base)))
    if sign == NEGATIVE:  # defined, so the exponent is an integer
        size = exp_of(algebra, algebra.product(exponent, log_of(algebra, scale(base, -1))))
        return algebra.product(alternating(algebra, exponent), size)
    if sign == ZERO_SIGN and not algebra.sign(exponent) & ZERO_SIGN:
        return {}
    c, m = algebra.factor(base)
    if c and (polys.is_integer(exponent) or (c > 0 and not any(algebra.signs.of_atom(a) & NEGATIVE for a, _ in m))):
        parts = [(num(c), 1), *m]
        return algebra.product(*(_power_of_atom(algebra, atom, scale(exponent, number_of(e))) for atom, e in parts))
    return single(algebra.argument(base) ** polys.term_of(exponent))


def _power_of_atom(algebra: Algebra, atom: Term, exponent: Poly) -> Poly:
    """Where the base may be 0, u^(v + j) = u^v * u^j needs v >= 0. The least such v is kept."""
    if algebra.sign_of(atom) in (POSITIVE, NEGATIVE):
        return algebra.normal(atom ** polys.term_of(exponent))
    least = algebra.signs.numeric_bounds(exponent)[0]
    whole = int(least.floor()) if least is not None and 1 <= least <= MAX_SHIFT else 0
    rest = atom ** polys.term_of(subtract(exponent, constant(whole)))
    return algebra.product(single(rest), algebra.power(algebra.normal(atom), whole))


@normalises("abs")
def _abs(algebra: Algebra, t: Term) -> Poly:
    p = algebra.normal(t.args[0])
    sign = algebra.sign(p)
    if not sign & NEGATIVE:
        return p
    if not sign & POSITIVE:
        return scale(p, -1)
    m = magnitude(algebra, p, known=None)
    return {} if m is None else algebra.expand(fmpq(1), m)


@normalises("min", "max")
def _extremum(algebra: Algebra, t: Term) -> Poly:
    a, b = map(algebra.normal, t.args)
    sign = algebra.sign(subtract(a, b))
    if not sign & NEGATIVE:
        return a if t.op == "max" else b
    if not sign & POSITIVE:
        return b if t.op == "max" else a
    return single(call(t.op, *sorted(map(algebra.argument, (a, b)), key=lambda arg: arg.key)))


@normalises("floor")
def _floor(algebra: Algebra, t: Term) -> Poly:
    p = algebra.tidy(algebra.normal(t.args[0]))
    whole = {m: fmpq(c.floor()) for m, c in p.items() if polys.is_integer_monomial(m) and (c.q == 1 or not m)}
    whole = {m: c for m, c in whole.items() if c}
    rest = subtract(p, whole)
    lo, hi = algebra.signs.numeric_bounds(rest)
    if lo is not None and hi is not None and hi.floor() - lo.floor() <= 2:
        for k in range(int(lo.floor()), int(hi.floor()) + 1):
            above = subtract(rest, constant(k))
            if not algebra.sign(above) & NEGATIVE and algebra.sign(subtract(above, UNIT)) == NEGATIVE:
                return add(whole, constant(k))
    return add(whole, single(call("floor", polys.term_of(rest))))


@normalises("piecewise")
def _piecewise(algebra: Algebra, t: Term) -> Poly | None:
    condition, then, otherwise = t.args
    for guard, branch in ((condition, then), (negation(condition), otherwise)):
        if guard is not None and algebra.signs.shows(guard):
            return algebra.normal(branch)
    return None


@normalises("diff")
def _diff(algebra: Algebra, t: Term) -> Poly | None:
    try:
        return algebra.normal(value_of_diff(t))
    except Rejected:
        return None


@normalises("lambertw")
def _lambertw(algebra: Algebra, t: Term) -> Poly | None:
    p = algebra.normal(t.args[0])
    return {} if not p else UNIT if p == single(E) else constant(-1) if p == scale(single(E, -1), -1) else None


@normalises("erfc")
def _erfc(algebra: Algebra, t: Term) -> Poly:
    p = algebra.tidy(algebra.normal(t.args[0]))
    if not p:
        return UNIT
    if leans_negative(algebra, p):
        return subtract(constant(2), single(call("erfc", polys.term_of(scale(p, -1)))))
    return single(call("erfc", polys.term_of(p)))


def leans_negative(algebra: Algebra, p: Poly) -> bool:
    """Picks one of p and -p, the positive one if that is evident."""
    sign = algebra.sign(p) & ~ZERO_SIGN
    return sign == NEGATIVE or (sign != POSITIVE and polys.leading_coefficient(p) < 0)
