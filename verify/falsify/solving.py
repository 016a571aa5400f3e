"""Where a statement is most likely to fail, as equations, and their exact solutions in one variable."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from ..kernel.algebra import algebra_of, polys
from ..kernel.definedness import own_conditions
from ..kernel.errors import Rejected
from ..kernel.statements import Statement
from ..kernel.terms import BINDERS, PI, RELATIONS, ZERO, Term, call, num, rational, subterms

_MAX_SOLUTIONS = 6


def critical_pairs(statement: Statement) -> list[tuple[Term, Term]]:
    """Pairs of terms that are equal at a pole, at the edge of a function's domain, at a kink or at a needle's tip."""
    pairs: dict[tuple[Term, Term], None] = {}
    variables = set(statement.variables)
    for t in subterms(*statement.hypotheses, statement.claim):
        if t.op in ("div", "pow", "abs"):
            pairs[t.args[t.op == "div"], ZERO] = None
        elif t.op in ("min", "max"):
            pairs[t.args[0], t.args[1]] = None
        elif t.op in ("gamma", "digamma", "factorial", "floor", "ceil"):
            pairs.update(dict.fromkeys((t.args[0], num(n)) for n in (0, -1, 1)))
        elif t.op not in BINDERS and t.op != "implies":
            conditions = t.args[:1] if t.op == "piecewise" else own_conditions(t)
            pairs.update(dict.fromkeys((r.args[0], r.args[1]) for c in conditions for r in relations_in(c)))
    return [(a, b) for a, b in pairs if a.free | b.free and a.free | b.free <= variables]


def relations_in(formula: Term) -> list[Term]:
    if formula.op in ("and", "or"):
        return [found for part in formula.args for found in relations_in(part)]
    return [formula] if formula.op in RELATIONS else []


@lru_cache(maxsize=1 << 10)
def solutions(left: Term, right: Term, x: Term) -> list[Term]:
    """Terms free of x at which the two may be equal. Some are spurious, and some solutions are missed."""
    if x in right.free:
        left, right = (left - right, ZERO) if x in left.free else (right, left)
    try:
        return list(dict.fromkeys(_solve(left, right, x, 3)))[:_MAX_SOLUTIONS] if x in left.free else []
    except Rejected:
        return []


def _solve(f: Term, target: Term, x: Term, patience: int) -> Iterator[Term]:
    holders = [i for i, arg in enumerate(f.args) if x in arg.free]
    if f is x:
        yield target
    elif f.op in BINDERS:
        return
    elif f.op in ("min", "max") or (target is ZERO and f.op in ("mul", "div", "pow")):
        for i in holders if f.op in ("min", "max", "mul") else set(holders) & {0}:
            yield from _solve(f.args[i], target, x, patience)
    elif len(holders) == 1:
        if inverse := _INVERSES.get((f.op, holders[0])):
            for value in inverse(target, f.args[-1 - holders[0]]):
                exact = rational(value)
                yield from _solve(f.args[holders[0]], value if exact is None else num(exact), x, patience)
    elif patience and f.size < 300:
        algebra = algebra_of(())
        difference = algebra.normal(f - target)
        for factor, exponent in algebra.factor(difference)[1] if difference else ():
            if exponent > 0 and x in factor.free:
                yield from _solve_factor(factor, x, patience - 1)


def _solve_factor(factor: Term, x: Term, patience: int) -> Iterator[Term]:
    """Solves a*u^2 + b*u + c = 0, where u is a power of the only atom that holds x."""
    p = algebra_of(()).normal(factor)
    atoms = [atom for atom in polys.atoms_of(p) if x in atom.free]
    if len(atoms) != 1:
        return
    by_power = {e: polys.term_of(c) for e, c in polys.by_powers(p, atoms[0]).items()}
    powers = sorted(by_power)
    c, *rest = (by_power[e] for e in powers)
    if len(rest) == 1:
        roots = [-c / rest[0]]
    elif len(rest) == 2 and powers[0] + powers[2] == 2 * powers[1]:
        b, a = rest
        roots = [(-b + call("sqrt", b**2 - 4 * a * c)) / (2 * a), (-b - call("sqrt", b**2 - 4 * a * c)) / (2 * a)]
    else:
        yield from _solve(atoms[0], ZERO, x, patience) if not rest else ()
        return
    step = polys.number_of(powers[1] - powers[0])
    for root in roots:
        yield from _solve(atoms[0] if step == 1 else atoms[0] ** step, root, x, patience)


def _roots(target: Term, exponent: Term) -> list[Term]:
    n = rational(exponent)
    if n is None or n == 0:
        return [target ** (1 / exponent)]
    root = call("sqrt", target) if n == 2 else target ** num(1 / n)
    return [root] if n.q != 1 else [root, -root] if n.p % 2 == 0 else [root, -((-target) ** num(1 / n))]


def _angle(name: str, target: Term) -> Term:
    """The inverse function, as a multiple of pi where the target is 0 or ±1."""
    value = rational(target)
    if value not in (0, 1, -1):
        return call(name, target)
    quarters = {"asin": 2 * value, "acos": 2 - 2 * value, "atan": value}[name]
    return polys.term_of(polys.scale(polys.single(PI), quarters / 4))


def _by(name: str) -> Callable[[Term, Term], list[Term]]:
    return lambda y, _: [call(name, y)]


# (operation, the argument to solve for) -> that argument, from the result y and the other argument
_INVERSES: dict[tuple[str, int], Callable[[Term, Term], list[Term]]] = {
    **{("add", i): lambda y, other: [y - other] for i in (0, 1)},
    **{("mul", i): lambda y, other: [y / other] for i in (0, 1)},
    ("sub", 0): lambda y, other: [y + other],
    ("sub", 1): lambda y, other: [other - y],
    ("div", 0): lambda y, other: [y * other],
    ("div", 1): lambda y, other: [other / y],
    ("pow", 0): _roots,
    ("pow", 1): lambda y, other: [call("log", y) / call("log", other)],
    ("neg", 0): lambda y, _: [-y],
    ("abs", 0): lambda y, _: [y, -y],
    ("sqrt", 0): lambda y, _: [y**2],
    ("floor", 0): lambda y, _: [y],
    ("ceil", 0): lambda y, _: [y],
    ("sin", 0): lambda y, _: [_angle("asin", y), PI - _angle("asin", y), -PI - _angle("asin", y)],
    ("cos", 0): lambda y, _: [_angle("acos", y), -_angle("acos", y), 2 * PI - _angle("acos", y)],
    ("tan", 0): lambda y, _: [_angle("atan", y), PI + _angle("atan", y)],
    ("cosh", 0): lambda y, _: [call("acosh", y), -call("acosh", y)],
    ("lambertw", 0): lambda y, _: [y * call("exp", y)],
    **{
        (name, 0): _by(inverse)
        for name, inverse in (("exp", "log"), ("log", "exp"), ("sinh", "asinh"), ("tanh", "atanh"))
    },
    **{(f"a{name}", 0): _by(name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
