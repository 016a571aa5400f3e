"""The kernel's knowledge of orthogonal polynomials and Bessel functions, against mpmath and against false claims."""

import operator
import random
from itertools import product

import mpmath
import pytest

from verify.kernel.algebra import algebra_of
from verify.kernel.algebra.orthogonal import basis_values, with_values
from verify.kernel.algebra.polys import atoms_of, term_of
from verify.kernel.axioms import axiom_statement
from verify.kernel.errors import Rejected
from verify.kernel.evident import is_evident, opened
from verify.kernel.goals import Goal, Proof
from verify.kernel.parser import parse, parse_expression, parse_term
from verify.kernel.replay import check_goal
from verify.kernel.terms import NEG_OO, OO


def evident(text):
    return is_evident(Goal.of(parse(text).formula))


def in_basis(algebra, p, offset=0):
    return with_values(algebra, p, basis_values(algebra, atoms_of(p), offset))


def gegenbauer(n, a, x):
    """From the explicit sum (DLMF 18.5.10), which the kernel does not use."""
    n = int(n)
    return mpmath.fsum(
        (-1) ** k * mpmath.rf(a, n - k) * (2 * x) ** (n - 2 * k) / (mpmath.factorial(k) * mpmath.factorial(n - 2 * k))
        for k in range(n // 2 + 1)
    )


SPELLINGS = {
    "gegenbauer": gegenbauer,
    "chebyshevt": mpmath.chebyt,
    "chebyshevu": mpmath.chebyu,
    "div": operator.truediv,
}


def value(term, point):
    if term.op == "num":
        return mpmath.mpf(int(term.value.p)) / int(term.value.q)
    if not term.args:
        return +mpmath.pi if term.op == "pi" else mpmath.mpf(point[term.value])
    if term.op in ("sum", "integral"):
        body, index, lo, hi = term.args

        def at(k):
            return value(body, {**point, index.value: k})

        if term.op == "sum":
            return mpmath.fsum(map(at, range(60)))
        return mpmath.quad(at, [value(lo, point), value(hi, point)])
    function = SPELLINGS.get(term.op) or getattr(operator, term.op, None) or getattr(mpmath, term.op)
    return function(*(value(arg, point) for arg in term.args))


def points(statement, count):
    rng = random.Random(1)
    for _ in range(count):
        point = {}
        for domain in statement.domains:
            lo = -4 if domain.lo is NEG_OO else float(value(domain.lo, point))
            hi = lo + 7 if domain.hi is OO else float(value(domain.hi, point))
            point[domain.name] = rng.randint(int(lo), int(hi)) if domain.is_integer else rng.uniform(lo, hi)
        yield point


def agree(left, right, statement, count=12):
    with mpmath.workdps(40):
        pairs = [(value(left, point), value(right, point)) for point in points(statement, count)]
        return all(mpmath.almosteq(a, b, 1e-20, 1e-20) for a, b in pairs)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{f} for a in R, x in R" for f in ("gegenbauer(7, a, x)", "hermite(6, x - a)", "chebyshevt(5, x)")),
        *(f"gegenbauer(n, a, {x}) for n in 0..oo, a in (0, oo), x in (0, oo)" for x in ("0", "1", "-1", "-x")),
        *(
            f"{f}(n, {x}) for n in 0..oo, x in (0, pi)"
            for f, x in product(["hermite", "chebyshevt", "chebyshevu"], ["0", "-1", "-x", "cos(x)", "-cos(x)"])
        ),
        *(
            f"{f}({order}, {x}) for n in 0..oo, x in (0, oo)"
            for f in ("besseli", "besselj")
            for order, x in [("-5/2", "x"), ("7/2", "x"), ("-3", "x"), ("-3", "-x"), ("n", "-x"), ("n + 1", "0")]
        ),
        "gegenbauer(n, a, x) + 3*gegenbauer(n + 2, a + 2, x)*gegenbauer(n + 1, a + 1, x) for n in 0..oo, a in (0, 3),"
        " x in R",
        "gegenbauer(n, 0, x) + chebyshevt(n, x) + 5*chebyshevu(n + 3, x) for n in 0..oo, x in R",
        "hermite(n + 2, x)*(hermite(n, x) + 1/hermite(n + 1, x))/(1 + x^2) for n in 0..oo, x in (5, 6)",
        "sqrt(besseli(v + 2, x))^3*x + besseli(v + 2, x)/besseli(v, x) for v in (0, 2), x in (0, oo)",
        "hermite(n + 4, x)^2 - hermite(n, x) for n in 0..oo, x in R",
        "besseli(v, x) + besseli(v + 3, x)*besselj(v + 4, x) - besselj(v, x) for v in R, x in (0, oo)",
    ],
)
def test_the_normal_form_and_the_recurrences_keep_the_value(text):
    statement = parse_expression(text)
    term, algebra = statement.claim.args[0], algebra_of(opened(Goal((), (), statement.formula)).facts)
    for offset in (0, 1):
        assert agree(term, term_of(in_basis(algebra, algebra.normal(term), offset)), statement, 6)


@pytest.mark.parametrize(
    "name",
    [
        "gamma_duplication",
        "gamma_reflection",
        "besseli_series",
        "besselj_series",
        "besseli_integral",
        "besselj_integral",
    ],
)
def test_an_axiom_agrees_with_mpmath(name):
    statement = axiom_statement(name)
    assert agree(*statement.claim.args, statement, 4)


@pytest.mark.parametrize(
    "text",
    [
        "(n + 2)*legendre(n + 2, x) == (2*n + 3)*x*legendre(n + 1, x) - (n + 1)*legendre(n, x) for n in 0..oo, x in R",
        "(1 - x^2)*diff(legendre(n, x), x) == n*(legendre(n - 1, x) - x*legendre(n, x)) for n in 1..oo, x in R",
        "2*chebyshevt(n, x) == chebyshevu(n, x) - chebyshevu(n - 2, x) for n in 2..oo, x in R",
        "besselj(3/2, x) == sqrt(2/(pi*x))*(sin(x)/x - cos(x)) for x in (0, oo)",
        "gegenbauer(2, -1, x) == 1 for x in R",
    ],
)
def test_an_identity_between_neighbours_is_evident(text):
    assert evident(text)
    assert not evident(text.replace(" == ", " == 1e-30 + "))


@pytest.mark.parametrize(
    "text",
    [
        # The closed form has a pole in its denominator at a = 0, and would make these values nonzero.
        "gegenbauer(n, a, 1) != 0 for n in 1..oo, a in [0, 1]",
        "gegenbauer(2*n, a, 0) != 0 for n in 1..oo, a in [0, 1]",
        # sin((n + 1)*t)/sin(t) is not U(n) where the sine vanishes.
        "chebyshevu(n, cos(t))^2*sin(t)^2 > 0 for n in 0..0, t in [0, 1]",
        "besseli(v, 0) == 0 for v in [0, 1]",
        "besseli(1/2, x) > 0 for x in [0, 1]",
        "besselj(-1, x) == besselj(1, x) for x in R",
        "besseli(n, -x) == besseli(n, x) for n in 0..oo, x in R",
        # Not neighbours.
        "hermite(n + 2, x) == 2*x*hermite(n + 1, 2*x) - 2*(n + 1)*hermite(n, x) for n in 0..oo, x in R",
        "x*besseli(v, x) - x*besseli(v + 2, x) == 2*(v + 1)*besseli(v + 3/2, x) for v in [0, oo), x in (0, oo)",
    ],
)
def test_a_false_claim_is_not_evident(text):
    assert not evident(text)


def test_the_recurrence_does_not_divide_by_what_may_vanish():
    goal = opened(Goal((), (), parse("besselj(2, x) + besselj(0, x) > 0 for x in [0, 1]").formula))
    algebra = algebra_of(goal.facts)
    p = algebra.normal(goal.claim.args[0])
    assert in_basis(algebra, p) == p


@pytest.mark.parametrize(
    ("text", "brackets", "is_accepted"),
    [
        ("x > 0 for x in (0, 1)", "()", True),
        ("x > 0 for x in [0, 1)", "[)", False),
        ("0*x > 0 for x in (0, 1)", "()", False),
        ("-x >= 0 for x in [0, 1]", "[]", False),
        ("x - 1/2 >= 0 for x in [0, 1]", "[]", False),
        ("x >= 0 for x in [-1, 1]", "[]", False),
        ("1/(1/2 - x) >= 0 for x in [0, 1]", "[]", False),
    ],
)
def test_the_barrier_rule_checks_its_conditions(text, brackets, is_accepted):
    goal = opened(Goal((), (), parse(text).formula))
    choices = {"variable": goal.variables[0], "lo": parse_term("0"), "hi": parse_term("1"), "rising": True}
    proof = Proof("barrier", {**choices, "brackets": brackets})
    if is_accepted:
        assert check_goal(goal, proof) == ()
    else:
        with pytest.raises(Rejected):
            check_goal(goal, proof)
