"""The addition formulas, and trigonometric polynomials as polynomials on circles."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations
from operator import methodcaller

from flint import fmpq

from ...kernel.algebra.polys import Monomial, Poly, subtract, term_of
from ...kernel.statements import Domain, Statement
from ...kernel.terms import NEG_OO, ONE, OO, RELATIONS, ZERO, Term, call, fresh, relation, substitute, subterms, var
from ..holes import Hole
from ..problem import AS_WRITTEN, INEQUALITIES, SPECIFIC, Option, Problem, move

MAX_WAVES = 6
MAX_CIRCLES = 3
MAX_DEGREE = 8


def _is_linear(angle: Poly) -> bool:
    return all([e for atom, e in m if atom.free] in ([], [1]) for m in angle)


def _length(angle: Poly) -> float:
    return sum(abs(float(c)) for c in angle.values())


@move(*INEQUALITIES, order=AS_WRITTEN + 8, depth=1)
def add_angles(problem: Problem) -> Iterator[Option]:
    waves = [t for t in problem.parts if t.op in ("sin", "cos") and t.free][:MAX_WAVES]
    angles = {wave: problem.algebra.normal(wave.args[0]) for wave in waves}
    for whole, part in permutations(waves, 2):
        rest = subtract(angles[whole], angles[part])
        if (
            rest
            and _is_linear(rest)
            and _length(rest) + _length(angles[part]) <= _length(angles[whole]) <= 4 * _length(angles[part])
        ):
            (sin_a, cos_a), (sin_b, cos_b) = ((call("sin", a), call("cos", a)) for a in (part.args[0], term_of(rest)))
            expanded = sin_a * cos_b + cos_a * sin_b if whole.op == "sin" else cos_a * cos_b - sin_a * sin_b
            yield Option(f"expand {whole}", methodcaller("apply", "rewrite", old=whole, new=expanded), 1)
            return


@move(*INEQUALITIES, order=SPECIFIC + 2, depth=1)
def on_circles(problem: Problem) -> Iterator[Option]:
    """Where the variables of the angles occur nowhere else, each base angle is a point (c, s) with c^2 + s^2 = 1."""
    waves = [t for t in subterms(*problem.atoms) if t.op in ("sin", "cos") and t.free]
    angles = {wave: problem.algebra.normal(wave.args[0]) for wave in waves}
    units: dict[Monomial, fmpq] = {}
    for m, c in (item for angle in angles.values() for item in angle.items()):
        units[m] = c.gcd(units.get(m, c))
    inside = frozenset().union(*(wave.free for wave in waves))
    is_apart = inside.isdisjoint(substitute(term_of(problem.poly), dict.fromkeys(waves, ONE)).free)
    degrees = (sum(abs(c / units[m]) for m, c in angle.items()) for angle in angles.values())
    if len(waves) > 1 and is_apart and _is_linear(units) and len(units) <= MAX_CIRCLES and max(degrees) <= MAX_DEGREE:
        yield Option("on circles", partial(_on_circles, problem, angles, units), 0)


def _on_circles(problem: Problem, angles: dict[Term, Poly], units: dict[Monomial, fmpq], hole: Hole) -> None:
    values: dict[Term, Term] = {}
    points, hypotheses = {}, []
    for m, unit in units.items():
        for name in ("cos", "sin"):
            y = fresh(var(name[0]), [*hole.goal.variables, *values])
            values[y] = call(name, term_of({m: unit}))
            signs = (op for op in (">", ">=", "<", "<=") if problem.algebra.signs.shows(relation(values[y], op)))
            hypotheses += [relation(y, op) for op in signs][:1]
        points[m] = c, s = tuple(values)[-2:]
        hypotheses.append(relation(c**2 + s**2, "==", 1))
    expanded = {}
    for wave, angle in angles.items():
        cosine, sine = ONE, ZERO
        for m, multiple in angle.items():
            c, s = points[m][0], points[m][1] * (1 if multiple > 0 else -1)
            for _ in range(abs(int(multiple / units[m]))):
                cosine, sine = cosine * c - sine * s, sine * c + cosine * s
        expanded[wave] = sine if wave.op == "sin" else cosine
    claim = relation(substitute(term_of(problem.poly), expanded), problem.op)
    others = [x for x in hole.goal.variables if x in claim.free]
    kept = [fact for fact in hole.goal.facts if fact.op in RELATIONS and fact.free <= set(others)]
    domains = (*(Domain(x, NEG_OO, OO, "()") for x in others), *(Domain(y, -ONE, ONE) for y in values))
    general = Statement(domains, (*kept, *hypotheses), claim)
    hole.use(general, [*others, *values.values()]).conclude_from(substitute(claim, values))
