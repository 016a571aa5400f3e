"""The ways of choosing points, each with its share of the work."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import count, islice, product

from flint import arb, ctx, fmpq

from ..kernel.terms import INT, Term, call, subterms
from .descent import Line, Objective, Sign, descend
from .faces import faces_of, main_spaces
from .hunt import Hunt
from .probe import Reading
from .recognition import convergents
from .solving import critical_pairs, relations_in
from .space import Point, Recipe, Space, balls, fraction
from .tape import value_of


def search(hunt: Hunt, *, is_thorough: bool) -> None:
    """Raises `Found`."""
    spaces = main_spaces(hunt.statement)
    if hunt.probe.is_costly:
        with hunt.allowance(5 if is_thorough else 25):
            _far_points(hunt, spaces[0])
    for method, shares in ((_simple_points, 1), (_random_points, 1), (_lines, 2), (_descents, 2)):
        for space in spaces:
            with hunt.allowance(shares / len(spaces)):
                method(hunt, space)
    with hunt.allowance(0.5):
        _towers(hunt, spaces[0])
    with hunt.allowance(1):
        _near_integers(hunt)
    with hunt.allowance(1):
        _integers_in_turn(hunt, spaces[0])
    faces = list(islice((face for space in spaces for face in faces_of(space)), 200 if is_thorough else 40))
    faces += islice((edge for face in faces for edge in faces_of(face)), 60 if is_thorough else 0)
    for method in (_simple_points, _random_points, _descents, _integers_in_turn):
        faces = [face for face in faces if face.free or method is _simple_points]
        for face in faces:
            with hunt.allowance(1.5 / len(faces)):
                method(hunt, face)


def _simple_points(hunt: Hunt, space: Space) -> None:
    for recipe in space.lattice():
        hunt.visit(recipe, is_special=True)


def _far_points(hunt: Hunt, space: Space) -> None:
    """A long sum or an improper integral needs more work than a point usually gets. A few telling points get it."""
    usual, hunt.meter.kernel_limit = hunt.meter.kernel_limit, 2 * hunt.size
    try:
        for base in islice(space.lattice(), 2):
            hunt.visit(base)
            for size, x in product((2, 7, 50, -7, 500), space.free):
                (lo, hi), value = space.fixed_ends.get(x, (None, None)), fmpq(10) ** size
                is_inside = (lo is None or lo < value) and (hi is None or value < hi)
                if is_inside and (size > 0 or x.sort != INT) and (size < 500 or hunt.size > 100_000):
                    hunt.visit(base | {x: value})
    finally:
        hunt.meter.kernel_limit = usual


def _random_points(hunt: Hunt, space: Space) -> None:
    for i in range(4 ** min(len(space.free), 12) * 50 if space.free else 0):
        hunt.visit(space.draw(hunt.random, 1 + i % 3))


def _towers(hunt: Hunt, space: Space) -> None:
    """Numbers too long to write out, for claims about iterated logarithms."""
    for size in (4, 9, 30, 100, 1000) if not hunt.probe.is_costly else ():
        for x, sign in product(space.free, (1, -1)):
            lo, hi = space.fixed_ends.get(x, (None, None))
            value = call("exp", sign * fmpq(10) ** size)
            if hi is None if sign > 0 else x.sort != INT and not (lo and lo > 0):
                for base in islice(space.lattice(), 2 * len(space.free) - 1):
                    hunt.visit(base | {x: call("ceil", value) if x.sort == INT else value}, is_special=True)


def _objectives(hunt: Hunt) -> list[Objective]:
    parts = range(len(hunt.probe.parts))
    return [partial(hunt.probe.score, part=i, is_relative=is_relative) for is_relative in (True, False) for i in parts]


def _start(hunt: Hunt, space: Space, objective: Objective) -> Recipe:
    """The best of a few draws. The best of many would lie where the claim is tight and true."""
    draws = [space.draw(hunt.random, hunt.random.choice((0.3, 1))) for _ in range(2 + 2 * len(space.free))]
    return min(draws, key=lambda recipe: objective(hunt.visit(recipe)))


def _lines(hunt: Hunt, space: Space) -> None:
    objectives, is_alone = _objectives(hunt), len(space.free) == 1
    sides = [(r.args[0], r.args[1]) for h in hunt.statement.hypotheses for r in relations_in(h)]
    sides += [(part.args[0], part.args[1]) for part in hunt.probe.parts if part.op == "!="]
    watched = [pair for pair in critical_pairs(hunt.statement) + sides if pair[0].args or pair[1].free]
    for turn in range(3 if is_alone else 1_000 if space.free else 0):
        base = _start(hunt, space, objectives[turn % len(objectives)])
        for x in space.free:
            differences = [_difference(hunt, a, b) for a, b in watched if x in a.free | b.free or not is_alone]
            size = (16 if hunt.probe.is_costly else 40) * (6**turn if is_alone else 1)
            for side in space.sides(x) if is_alone else [hunt.random.choice(space.sides(x))]:
                depth = 2 + 4 * turn if is_alone else 1
                Line(hunt, base, x).explore(space.ladder(x, size, side), objectives, differences, depth)


def _difference(hunt: Hunt, a: Term, b: Term) -> Sign:
    constant = None if b.free else value_of(b, {})

    def difference(reading: Reading) -> arb:
        with ctx.workprec(128):
            return hunt.probe.value(reading, a) - (hunt.probe.value(reading, b) if constant is None else constant)

    return difference


def _descents(hunt: Hunt, space: Space) -> None:
    objectives = _objectives(hunt)
    for turn in range(4 if len(space.free) == 1 else 1_000 if space.free else 0):
        objective = objectives[turn % len(objectives)]
        descend(hunt, space, _start(hunt, space, objective), objective, (20 if turn % 3 else 70) * len(space.free))


def _integers_in_turn(hunt: Hunt, space: Space) -> None:
    """All combinations of the first values of the integer variables, in ever larger cubes."""
    integers = [x for x in space.free if x.sort == INT]

    def cube(point: Point, size: int, is_new: bool, rest: Recipe) -> Iterator[Recipe]:
        if len(point) == len(space.order):
            if is_new:
                yield dict(point)
            return
        x = space.order[len(point)]
        if x not in integers:
            yield from cube(space.point({**point, x: rest[x]}), size, is_new, rest)
            return
        lo, hi = space.ends(x, point)
        for k in range(size - 1 if x is integers[-1] and not is_new else 0, size):
            hunt.meter.steps += 5
            value = lo + k if lo is not None else hi - k if hi is not None else fmpq((k + 1) // 2 * (-1) ** k)
            if hi is not None and value > hi:
                break
            yield from cube({**point, x: value}, size, is_new or k == size - 1, rest)

    for size in count(1) if integers else ():
        recipes = cube({}, size, False, space.draw(hunt.random, 0.3) if len(integers) < len(space.order) else {})
        if not sum(1 for recipe in recipes if hunt.visit(recipe, is_special=True)) and size > 50:
            return


def _near_integers(hunt: Hunt) -> None:
    """Where floor(c*n) jumps or sin(c*n) turns, n is near a denominator of the continued fraction of c or 2c/pi."""
    space, statement = hunt.space, hunt.statement
    periodic = [t for t in subterms(*statement.hypotheses, statement.claim) if t.op in _PERIODIC]
    for n in (x for x in space.free if x.sort == INT):
        for t in (t for t in periodic if n in t.free and t.free <= set(space.free)):
            base = space.point(_start(hunt, space, _objectives(hunt)[0]))
            with ctx.workprec(1024):
                far = [value_of(t.args[0], balls(base | {n: fmpq(10**80 + k)})) for k in (0, 1)]
                slope = fraction((far[1] - far[0]) * (1 if t.op in ("floor", "ceil") else 2 / arb.pi()))
            for convergent in convergents(slope, 70) if slope is not None else ():
                for factor in (1, 2, 3):
                    hunt.visit({**base, n: fmpq(factor * convergent.q)}, is_special=True)


_PERIODIC = ("floor", "ceil", "sin", "cos", "tan")
