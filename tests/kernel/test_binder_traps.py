"""False statements about binders, boxes and arrays, each with the proof that one side condition alone keeps out."""

import pytest
from flint import acb, arb, arb_series, ctx, fmpz

from verify.kernel.boxes import workspace
from verify.kernel.boxes.native import double_below
from verify.kernel.errors import Rejected, TooLarge
from verify.kernel.evaluation import Evaluator, Undefined
from verify.kernel.evident import is_evident, opened
from verify.kernel.goals import Goal, Proof
from verify.kernel.integration import quadrature
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.replay import check, premises_of
from verify.kernel.terms import holds, subterms
from verify.kernel.witness import confirm

COMPUTE = Proof("compute")


def goal_of(text):
    return opened(Goal((), (), parse(text).formula))


def premises(rule, text, **choices):
    goal = goal_of(text)
    scope = scope_of([*goal.variables, *(t for t in subterms(goal.claim) if t.op == "opaque")])

    def read(name, choice):
        if isinstance(choice, list):
            return [read(name, item) for item in choice]
        return parse_term(choice, scope) if isinstance(choice, str) and name not in ("tree", "box") else choice

    goal = goal._replace(claim=holds(goal.claim)) if "old" in choices else goal
    return premises_of(goal, rule, {name: read(name, choice) for name, choice in choices.items()})


@pytest.mark.parametrize(
    "term",
    [
        "diff(integral(sqrt(t), t, 0, x), x, 0)",
        "diff(integral(sqrt(-t), t, x, -1), x, 0)",
        "diff(diff(x*integral(t^2*sqrt(t), t, 0, x), x), x, 0)",
        "diff(sum(integral(sqrt(t), t, 0, k*x), k, 1, 2), x, 0)",
    ],
)
def test_an_integral_that_exists_on_one_side_has_no_derivative(term):
    with pytest.raises(Rejected):
        check(parse(f"{term} == 0").formula, COMPUTE)
    witness = confirm(parse(f"{term} == 1"), {}, work=20_000)
    assert witness is None or witness.verdict == "undefined"


def test_an_integral_that_exists_on_both_sides_has_one():
    assert check(parse("diff(integral(sqrt(t), t, 0, x), x, 4) == 2").formula, COMPUTE) == ()
    assert check(parse("diff(integral(exp(t^2), t, 0, x), x, 0) == 1").formula, COMPUTE) == ()


@pytest.mark.parametrize(
    "text",
    [
        "sum(1, k, 1, n) == n for n in Z",
        "sum(k, k, 1, n + 1) == sum(k, k, 1, n) + n + 1 for n in Z",
        "sum(1/k, k, n - 1, 0) <= 0*n + sum(1/k, k, n, 0) - 1 for n in 2..oo",
        "prod(k, k, 1, n + 1) == (n + 1)*prod(k, k, 1, n) for n in -1..oo",
        "prod(k - 3, k, 4, n - 1) == 0 for n in 3..oo",
        "sum(1/k^2, k, 1, n) > 0 for n in 0..oo",
        "prod(1/2, k, 1, oo) > 0",
        "prod(-1, k, 1, n) <= 0 for n in 1..oo",
        "integral(exp(t^2), t, 0, x) >= 0 for x in R",
        "integral(exp(t^2), t, 0, x) > 0 for x in [0, oo)",
        "integral(abs(t), t, 0, x) == x^2/2 for x in R",
        "sum(abs(k), k, -n, n) == 0 for n in 0..oo",
        "sum(k_*k, k, 1, n) == sum(k^2, k, 1, n) for n in 1..oo, k_ in 1..oo",
        "sum(abs(k), k, m, n) == sum(k, k, m, n) for m, n in Z, k in 0..oo",
        "sum(sum(j, j, 1, k), k, 1, n) == sum(sum(k, j, 1, k), k, 1, n) for n in 1..oo",
        "integral(t*x, t, 0, t) == t^3/2 for t, x in (0, oo)",
        "a(x) >= 0 for x in [1, 9] if (a(k) >= 0 for k in 1..9) where a(k) = unknown",
        "a(0) >= 0 if (a(x) >= 0 for x in (0, 1]) where a(x) = unknown",
        "a(1) > 0 if (a(x) >= 0 for x in [0, 1]) where a(x) = unknown",
        "a(1) >= 0 if (a(x) >= 0 for x in [0, 1] if x < 1) where a(x) = unknown",
        "a(1) >= 1 if (abs(a(x)) >= 1 for x in [0, 1]) where a(x) = unknown",
        "a(1, 2) >= 0 if (a(x, x) >= 0 for x in R) where a(x, y) = unknown",
        "a(1, 2) >= 0 if (a(y, x) >= 0 for x in R, y in [x, oo)) where a(x, y) = unknown",
        "trace(B*A) == m for m, n in 1..oo, A in R^(m x n), B in R^(n x m) if B*A == eye(n)",
        "trace(A*B) == n for m, n in 1..oo, A in R^(m x n), B in R^(n x m) if A*B == eye(m)",
        "dot(u, A*v) == dot(v, A*u) for n in 1..oo, u, v in R^n, A, B in R^(n x n) if A <= B",
        "norm(u) == 0 for n in 1..oo, u in R^n, t in R if t*u == 0",
        "trace(inv(A)*transpose(A)) == n for n in 1..oo, A in R^(n x n) if det(A) != 0",
        "trace(partial_trace(eye(2*n), n)) == n for n in 1..oo",
        "rows(u) >= 2 for n in 1..oo, u in R^n",
    ],
)
def test_the_normal_form_of_binders_and_arrays_shows_nothing_false(text):
    assert not is_evident(goal_of(text))


NO_LIMITS = [False, False]


def slope(u):
    return f"integral(diff({u}, t), t, 0, 1)"


@pytest.mark.parametrize(
    ("rule", "text", "choices", "false_premise"),
    [
        ("change_variable", "integral(2*t, t, 1, 0) == 1",
         {"new": "integral(1, u, 1, 0)", "weight": "-1", "change": slope("t"), "rising": True, "limits": NO_LIMITS}, 0),
        ("change_variable", "integral(1/2, t, -1, 1) == 0",
         {"new": "integral(1/(4*sqrt(u)), u, 1, 1)", "weight": "1", "change": slope("t^2"), "rising": True,
          "limits": NO_LIMITS}, 2),
        ("cut", "integral(1, t, 0, 1) == 1", {"at": "1/0"}, 0),
        ("cut", "prod(2, k, 1, 3) == 16", {"at": "5"}, 0),
        ("widen", "integral(1/t, t, -1, 1) == 0", {"lo": "1", "hi": "1"}, 0),
        ("termwise", "0 > 0", {"weights": ["1"], "parts": ["sum(1, k, 1, oo)"]}, 0),
        ("factorwise", "prod(3, k, 1, 2) <= prod(2, k, 1, 2)", {}, 1),
        ("blockwise", "sum(1, k, 1, 3) <= integral(1, t, 2, 4)", {"offset": "0"}, 0),
        ("converges", "defined(integral(1/t, t, 0, 0*log(-1)))", {"power": "2", "limits": NO_LIMITS}, 0),
        ("dominated", "defined(sum(1, k, 1, oo))", {"majorant": "sum(1/k^2, k, 1, oo)"}, 1),
        ("dominated", "defined(sum(0/k, k, 0, oo))", {"majorant": "sum(2^(-k), k, 0, oo)"}, 1),
        ("dominated", "defined(integral(1/t, t, 0, 1))", {"majorant": "integral(1/t, t, 1/2, 1)"}, 0),
        ("enclose", "x < 2 for x in [0, 3]", {"variables": ["x"], "box": ["0", "1"], "tree": "0", "precision": 53}, 0),
    ],
)  # fmt: skip
def test_a_wrong_step_leaves_a_premise_that_is_not_evident(rule, text, choices, false_premise):
    if rule in ("change_variable", "cut", "widen"):
        choices = {**choices, "old": text.partition(" == ")[0]}
    assert not is_evident(premises(rule, text, **choices)[false_premise])


def box(*variables, ends=("0", "1")):
    return {"variables": list(variables), "box": list(ends) * len(variables), "tree": "0", "precision": 64}


@pytest.mark.parametrize(
    ("rule", "text", "choices"),
    [
        ("enclose", "x + y < 3 for x in [0, 1], y in [0, 9]", box("x")),
        ("enclose", "x < 1/2 for x in [0, 1], y in [0, 1] if y^2 < 1/9", box("x")),
        ("enclose", "x^2 < 2 for x in [0, 1]", box("x^2")),
        ("enclose", "x < 2 for x in [0, 1]", box("x", "x")),
        ("enclose", "defined(log(x)) for x in [0, 1]", box("x")),
        ("enclose", "defined(sum(x, k, 1, oo)) for x in [0, 1]", box("x")),
        ("enclose", "integer(x) for x in [0, 1]", box("x")),
        ("enclose", "x > 0 or x < 0 for x in [0, 1]", box("x")),
        ("enclose", "x > 1/2 for x in [0, 1] if x^2 > 1/2 or x^2 < 1/9", box("x")),
        ("enclose", "integral(x, x, -9, 0) + x > -10 for x in [0, 1]", box("x")),
        ("enclose", "9 - x > 0 for x in [0, oo)", {**box("x", ends=("0", "inf")), "tree": "~"}),
        ("enclose_statement", "x < 2 for x in [0, 1]", {"tree": "0", "precision": 53}),
        ("separate", "x + y > -1 for x, y in [0, 1]", {"bounds": ["0", "0"]}),
        ("compute", "x == 0 for x in [0, 1]", {}),
        ("compute", "trace(inv(0*eye(2)))*0 == 0", {}),
        ("widen", "sum(2^k, k, -oo, 0) == 3/2", {"old": "sum(2^k, k, -oo, 0)", "lo": "-1", "hi": "0"}),
        ("exponentiate", "sum(2, k, 1, 3) == 8", {"old": "sum(2, k, 1, 3)"}),
        ("reindex", "integral(t, t, 0, 1) == 1", {"old": "integral(t, t, 0, 1)", "offset": "0"}),
        ("telescope", "integral((t + 1) - t, t, 0, 1) == 2", {"old": "integral((t + 1) - t, t, 0, 1)"}),
        ("termwise", "0 > 0", {"weights": [], "parts": []}),
        ("dominated", "defined(sum(1/k^2, k, 1, oo)) and 1 < 0", {"majorant": "sum(1/k^2, k, 1, oo)"}),
        ("dominated", "defined(sum(1, k, 1, oo))", {"majorant": "sum(1, k, 1, 2)"}),
        ("dominated", "defined(sum(sin(pi*k) + 1, k, 1, oo))", {"majorant": "prod(1, k, 1, oo)"}),
    ],
)
def test_a_step_is_refused(rule, text, choices):
    with pytest.raises(Rejected):
        premises(rule, text, **choices)


def test_a_constant_gradient_has_a_gradient():
    goal = goal_of("grad(dot(grad(dot(a, v), v), a), v) == 0 for a, v in R^2")
    assert premises_of(goal, "compare_words", {}) == []


@pytest.mark.parametrize("term", ["trace(outer(vec(eye(100)), vec(eye(100))))", "det(eye(400))"])
def test_a_large_product_of_arrays_is_refused_before_it_is_formed(term):
    with pytest.raises(TooLarge):
        Evaluator({}).value(parse_term(term))


def test_models_that_would_fill_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr(workspace, "MAX_COEFFICIENTS", 50)
    with pytest.raises(Rejected, match="terms in all"):
        check(parse("x + 1 > 0 for x in [0, 1]").formula, Proof("enclose_statement", {"tree": "9", "precision": 53}))


@pytest.mark.parametrize("stop", [KeyboardInterrupt, MemoryError, Undefined(None)])
def test_nothing_that_an_integrand_raises_is_lost_in_arb(stop):
    calls = []

    def integrand(z, _):
        calls.append(z)
        if len(calls) == 9:
            raise stop
        return z.exp()

    with pytest.raises(stop if isinstance(stop, type) else Undefined):
        quadrature(integrand, arb(0), arb(1))


def test_what_the_kernel_assumes_of_python_flint(monkeypatch):
    long = 2**200 + 1
    with ctx.workprec(30):
        assert arb(long).is_exact() and arb(long).neg(exact=True) == -long and arb(0.1).is_exact()
        assert arb(long).lower() < long < arb(long).upper()
        assert arb(0, arb(1, 1)).contains(2)  # a radius that is a ball is rounded up
    assert fmpz(-3).rising(2) == 6 and fmpz(-1).rising(3) == 0
    assert arb(1) / arb("inf") == 0 and not (arb(0) * arb("inf")).is_finite()
    assert not any(f(acb(arb(0, 0.1), arb(0, 0.1))).is_finite() for f in (acb.gamma, acb.digamma, lambda z: z**-1))
    assert not acb(arb(1, 0.1)).zeta().is_finite() and not acb(arb(1.57, 0.1)).tan().is_finite()
    assert not arb(-1).lambertw().is_finite()
    for x in (arb(2) ** 5000, arb(2) ** -5000, arb(3) * arb(2) ** -1075):
        assert all(arb(double_below(y)) <= y for y in (x, -x))
    monkeypatch.setattr(ctx, "cap", 30)
    for method in ("exp", "log", "sqrt", "sin", "cos", "atan", "erf", "erfc", "gamma", "lgamma"):
        assert not (1 / getattr(arb_series([3, 1]), method)())[29].is_zero()
