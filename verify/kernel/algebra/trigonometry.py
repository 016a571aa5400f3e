"""Normal forms of the circular functions, and a zero test that knows every identity between sines and cosines."""

from __future__ import annotations

from flint import fmpq

from ..parser import instance
from ..terms import PI, Term, call, make
from . import polys
from .core import ZERO_TESTS, Algebra, normalises
from .elementary import alternating, leans_negative
from .polys import UNIT, Monomial, Poly, add, constant, exponent_of, formal_product, scale, single, subtract, term_of

MAX_MULTIPLE = 64
_PI: Monomial = ((PI, 1),)
_COSINES = {"0": "1", "1/6": "sqrt(3)/2", "1/4": "sqrt(2)/2", "1/3": "1/2", "1/2": "0"}  # of these multiples of pi
_INVERSES = {
    "asin": {"1/2": "1/6", "sqrt(2)/2": "1/4", "sqrt(3)/2": "1/3", "1": "1/2"},
    "atan": {"sqrt(3)/3": "1/6", "1": "1/4", "sqrt(3)": "1/3"},
}
_UNDONE = {  # of this value, under this condition, the inverse function is this angle
    "asin": (
        ("sin(x)", "-pi/2 <= x <= pi/2", "x"),
        ("sin(x)", "pi/2 <= x <= 3*pi/2", "pi - x"),
        ("cos(x)", "0 <= x <= pi", "pi/2 - x"),
        ("-cos(x)", "0 <= x <= pi", "x - pi/2"),
    ),
    "atan": (("tan(x)", "-pi/2 < x < pi/2", "x"),),
}
_COSINE_AND_SINE_OF = {"asin": ("sqrt(1 - x^2)", "x"), "atan": ("1/sqrt(1 + x^2)", "x/sqrt(1 + x^2)")}
Point = tuple[Poly, Poly]  # the cosine and the sine of an angle


@normalises("sin", "cos")
def _circular(algebra: Algebra, t: Term) -> Poly:
    return _point_at(algebra, algebra.tidy(algebra.normal(t.args[0])))[t.op == "sin"]


def _point_at(algebra: Algebra, angle: Poly) -> Point:
    for m, c in angle.items():
        if (known := _known_point(algebra, m, c)) is not None:
            return _turned(algebra, known, _point_at(algebra, subtract(angle, {m: c})))
    turns = angle.get(_PI, fmpq(0))
    rest = subtract(angle, scale({_PI: fmpq(1)}, turns))
    if rest and leans_negative(algebra, rest):
        cosine, sine = _point_at(algebra, scale(angle, -1))
        return cosine, scale(sine, -1)
    quarters = int((2 * turns).floor())
    turns -= fmpq(quarters, 2)
    if not rest and str(turns) in _COSINES:
        cosine, sine = (algebra.normal(instance("", _COSINES[str(c)])) for c in (turns, fmpq(1, 2) - turns))
    else:
        reduced = term_of(add(rest, scale({_PI: fmpq(1)}, turns)))
        cosine, sine = single(call("cos", reduced)), single(call("sin", reduced))
    for _ in range(quarters % 4):
        cosine, sine = scale(sine, -1), cosine
    return cosine, sine


def _known_point(algebra: Algebra, m: Monomial, c: fmpq) -> Point | None:
    """The point at an integer multiple of pi, of an arcsine or of an arctangent."""
    if c.q != 1:
        return None
    others = tuple(power for power in m if power != _PI[0])
    if others and others != m and polys.is_integer_monomial(others):
        return alternating(algebra, {others: c}), {}
    if len(m) == 1 and m[0][1] == 1 and m[0][0].op in _COSINE_AND_SINE_OF and abs(c) <= MAX_MULTIPLE:
        atom = m[0][0]
        cosine, sine = (algebra.normal(instance("x", text, atom.args[0])) for text in _COSINE_AND_SINE_OF[atom.op])
        point: Point = (UNIT, {})
        for _ in range(abs(int(c.p))):
            point = _turned(algebra, point, (cosine, sine if c > 0 else scale(sine, -1)))
        return point
    return None


def _turned(algebra: Algebra, a: Point, b: Point) -> Point:
    times = algebra.product
    return subtract(times(a[0], b[0]), times(a[1], b[1])), add(times(a[1], b[0]), times(a[0], b[1]))


@normalises("asin", "atan")
def _inverse(algebra: Algebra, t: Term) -> Poly:
    p = algebra.tidy(algebra.normal(t.args[0]))
    if not p:
        return {}
    side = -1 if leans_negative(algebra, p) else 1
    p = scale(p, side)
    if not any(atom.free for atom in polys.atoms_of(p)):
        for value, turns in _INVERSES[t.op].items():
            if p == algebra.normal(instance("", value)):
                return {_PI: fmpq(turns) * side}
    for atom in (atom for atom in polys.atoms_of(p) if atom.op in ("sin", "cos")):
        for value, condition, angle in _UNDONE[t.op]:
            is_value = algebra.normal(instance("x", value, *atom.args)) == p
            if is_value and algebra.signs.shows(instance("x", condition, *atom.args)):
                return scale(algebra.normal(instance("x", angle, *atom.args)), side)
    return scale(single(call(t.op, term_of(p))), side)


_I = make("imaginary unit")


def _vanishes_by_euler(algebra: Algebra, p: Poly) -> bool:
    """Puts cos(u) = (z + 1/z)/2 and sin(u) = (z - 1/z)/(2i), where z = exp(iu) is a product over the terms of u."""
    if not any(atom.op in ("sin", "cos") for atom in polys.atoms_of(p)):
        return False
    parts = []
    for m, c in p.items():
        part: Poly = constant(c)
        for atom, e in m:
            whole = int(e) if atom.op in ("sin", "cos") and e <= MAX_MULTIPLE else 0
            if whole:
                angle = algebra.normal(atom.args[0])
                z = polys.monomial((make("turn", term_of({n: fmpq(1)})), exponent_of(k)) for n, k in angle.items())
                forth, back = {z: fmpq(1, 2)}, {polys.raised(z, -1): fmpq(1, 2)}
                wave = add(forth, back) if atom.op == "cos" else formal_product(subtract(back, forth), single(_I))
                for _ in range(whole):
                    part = formal_product(part, wave)
            part = formal_product(part, {polys.monomial([(atom, e - whole)]): fmpq(1)})
        parts.append(part)
    by_unit = polys.by_powers(add(*parts), _I)
    real, imaginary = (
        subtract(*(add(*(q for e, q in by_unit.items() if e % 4 == r)) for r in (k, k + 2))) for k in (0, 1)
    )
    return not real and not imaginary


ZERO_TESTS.append(_vanishes_by_euler)
