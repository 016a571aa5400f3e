"""What `enclose`, `enclose_statement` and `separate` must refuse."""

import random
import re

import pytest
from flint import arb, ctx, fmpq

from verify.budget import Budget
from verify.kernel.boxes import engines
from verify.kernel.enclosures import enclose
from verify.kernel.errors import Rejected
from verify.kernel.evident import opened
from verify.kernel.goals import Goal, Proof
from verify.kernel.intervals import Interval
from verify.kernel.parser import parse
from verify.kernel.replay import check, premises_of
from verify.kernel.terms import num, relation
from verify.search.boxes import HASTY, minimum, prove_box_statement, search_box_statement


def replays(text, tree, precision=53):
    statement = parse(text) if isinstance(text, str) else text
    try:
        check(statement.formula, Proof("enclose_statement", {"tree": tree, "precision": precision}))
    except Rejected:
        return False
    return True


def full_tree(cuts, leaf):
    return cuts[0] + 2 * full_tree(cuts[1:], leaf) if cuts else leaf


@pytest.mark.parametrize("precision", [53, 64])
@pytest.mark.parametrize(
    "tree", ["", "a", "a0", "00", "a000", "b00", "a0-", "a0 0", "a00\n", "é", "a" * 500 + "0" * 501, "B00", "{00"]
)
def test_a_malformed_tree_is_rejected(tree, precision):
    assert replays("x + 1 > 0 for x in [0, 1]", "a00", precision)
    assert not replays("x + 1 > 0 for x in [0, 1]", tree, precision)


@pytest.mark.parametrize(
    ("text", "tree", "precision"),
    [
        ("x + 1 > 0 for x in [0, 1]", "0", 52),
        ("x + 1 > 0 for x in [0, 1]", "0", 10**9),
        ("x + 1 > 0 for x in [0, oo)", "a00", 53),
        ("x + 1 > 0 for x in [1, 1]", "a00", 53),
        ("norm(v) >= 0 for v in R^1", "0", 64),
        ("x + y + 1 > 0 for x in [0, 1], y in [0, 1]", "~", 64),
        ("x*y*z*w + 1 > 0 for x in [0, 1], y in [0, 1], z in [0, 1], w in [0, 1]", "9", 53),
    ],
)
def test_a_choice_outside_the_limits_is_rejected(text, tree, precision):
    assert not replays(text, tree, precision)


def test_too_much_work_is_refused_before_any_is_done():
    tree = full_tree("a" * 19, "~")
    with pytest.raises(Rejected, match="too much work"):
        check(parse("x + 1 > 0 for x in [0, 1]").formula, Proof("enclose_statement", {"tree": tree, "precision": 1024}))


@pytest.mark.parametrize(
    "text",
    [
        "x > 0 for x in [0, 1]",
        "x >= 1/10 + 1e-30 for x in [0.1, 1]",
        "x^2 > 0 for x in [-1, 1]",
        "x != 1/3 for x in [0, 1]",
        "x == x + 1e-40 for x in [0, 1]",
        "exp(x) >= 1 + x + 1e-40 for x in [-1, 1]",
        "exp(-1000*x) <= 0 for x in [1, 2]",
        "exp(1000*x) <= 10^800 for x in [1, 2]",
        "0*log(x) >= -1 for x in [0, 1]",
        "log(x) - log(x) >= -1 for x in [-1, 1]",
        "x/x > 0 for x in [-1, 1]",
        "sqrt(x - 1e-400) >= 0 for x in [0, 1]",
        "abs(tan(x)) >= 0 for x in [1, 2]",
        "max(1, log(x)) > 0 for x in [-1, 1]",
        "1 > 0 for x in [-1, 1] if log(x) > 5",
        "1 > 0 for x in [0, 1], y in [0, 1/x]",
        "x > 0 for x in [-1, 1] if x >= 0",
        "x^(1/3) < 5 for x in [-1, 1]",
        "x^x > -5 for x in [-1, 1]",
        "abs(x - 1/3) >= 1e-30 for x in [0, 1]",
        "piecewise(x < 1/3, 1, x - 1/3) > 0 for x in [0, 1]",
        "sum(0/(k - 2*x), k, 1, 3) >= 0 for x in [1.4, 1.6]",
        "prod(x - k, k, 1, 3) > 0 for x in [3, 4]",
        "sum(x, k, 3, 2) > 0 for x in [1, 2]",
        "abs(n - 2) > 0 for n in 0..5",
        "gamma(x)^2 >= 0 for x in [-1/2, 1]",
        "1 - 2*exp(-1e40*(x - 1/3)^2) > 0 for x in [0, 1]",
    ],
)
def test_no_tree_proves_what_is_false_or_undefined(text):
    trees = [full_tree(cuts, leaf) for cuts in ("", "aaa", "AaA") for leaf in "0139~"]
    assert not any(replays(text, tree, precision) for tree in trees for precision in (53, 90))
    assert search_box_statement(parse(text), Budget(5), HASTY).proof is None


@pytest.mark.parametrize("bad_leaf", range(0, 1 << 14, 3001))
def test_every_leaf_is_tested_by_some_thread(bad_leaf):
    needle = f"1 - {{}}*exp(-1e20*(x - {bad_leaf} - 1/2)^2) > 0 for x in [0, 2^14]"
    threads = engines.replay_threads.set(3)
    try:
        assert replays(needle.format("1/2"), full_tree("a" * 14, "6"))
        assert not replays(needle.format("2"), full_tree("a" * 14, "6"))
    finally:
        engines.replay_threads.reset(threads)


def test_arb_halves_a_leaf_of_the_doubles_that_it_cannot_close_whole(monkeypatch):
    monkeypatch.setattr(engines, "_arb_alone", True)
    assert replays("x^2 - x + 0.4 > 0 for x in [0, 1]", "0")
    assert not replays("x^2 - x + 0.4 > 0 for x in [0, 1]", "0", precision=64)
    assert not replays("x^2 - x + 0.25 > 0 for x in [0, 1]", "0")


def test_a_box_narrower_than_the_facts_leaves_premises():
    goal = opened(Goal((), (), parse("x > 0 for x in [-1, 1]").formula))
    choices = {"variables": list(goal.variables), "box": ["0.5", "1"], "tree": "0", "precision": 53}
    assert [str(premise.claim) for premise in premises_of(goal, "enclose", choices)] == ["x >= 1/2"]
    for box in (["nan", "1"], ["2", "1"], ["inf", "inf"], ["one", "2"], ["1"]):
        with pytest.raises(Rejected):
            premises_of(goal, "enclose", {**choices, "box": box})


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("x + y > 0 for x in [0, 1], y in [0, 1]", [0, 0]),
        ("x + y + 1 < 0 for x in [0, 1], y in [0, 1]", [0, 0]),
        ("x + y > 1 for x in [0, 1], y in [0, 1]", [1, 1]),
        ("x + y > 1 for x in [0, 1], y in [0, 1]", [2]),
        ("x + y + 1 == 0 for x in [0, 1], y in [0, 1]", [0, 0]),
        ("x + y + 1 > 3*x*y for x in [0, 2], y in [0, 2]", [0, 0]),
        ("x + y + 1 > 0 for x in [0, 1], y in [0, 1] if log(x) < 1", [0, 0]),
        ("x + y + 1 > 0 for x in [0, 1], y in [0, 1/x]", [0, 0]),
        ("x + y + 1 > 0 for x in [0, 1], y in [0, 1], z in [0, log(-1)]", [0, 0]),
        ("x + y + 1 + 0*log(y) > 0 for x in [0, 1], y in [0, 1]", [0, 0]),
        ("x + y + 1 > pi for x in [0, 1], y in [0, 1]", [0, 0]),
    ],
)
def test_separating_proves_nothing_false(text, bounds):
    leaf = Proof("enclose_statement", {"tree": "0", "precision": 64})
    proof = Proof("separate", {"bounds": list(map(num, bounds))}, dict.fromkeys(range(len(bounds)), leaf))
    with pytest.raises(Rejected):
        check(parse(text).formula, proof)


def random_term(rng, names, depth):
    if depth == 0:
        return rng.choice([*names, *names, f"({rng.randint(-20, 20)}/7)"])
    shape = rng.choice([
        "(a + b)", "(a - b)", "(a*b)", "(a*b)", "(a/(1 + b^2))", "(a^2)", "(a^3)", "sin(a)", "cos(a)", "atan(a)",
        "abs(a)", "exp(a/(1 + abs(b)))", "log(1/9 + a^2)", "sqrt(1/9 + a^2)", "(1/9 + a^2)^(1/3)", "max(a, b)",
        "min(a, b)",
    ])  # fmt: skip
    parts = {"a": random_term(rng, names, depth - 1), "b": random_term(rng, names, rng.randrange(depth))}
    return re.sub(r"\b[ab]\b", lambda letter: parts[letter[0]], shape)


@pytest.mark.parametrize("seed", range(40))
def test_a_random_bound_is_proved_below_the_minimum_and_its_tree_fails_above(seed, monkeypatch):
    rng = random.Random(seed)
    names = "xyz"[: 1 + seed % 3]
    domains = ", ".join(f"{name} in [{rng.randint(-15, 0) / 10}, {rng.randint(1, 15) / 10}]" for name in names)
    hypothesis = f" if {random_term(rng, names, 1)} <= 4 - 6*{names[-1]}^2" if seed % 4 == 0 else ""
    statement = parse(f"{random_term(rng, names, 3)} + {'*'.join(names)}/3 >= 0 for {domains}{hypothesis}")
    term = statement.claim.args[0]
    least = minimum(term, statement, Budget(10), 1e-3)
    with ctx.workprec(200):
        assert enclose(term, {x: Interval.of(v) for x, v in least.point.items()}, 200).lo <= arb(least.upper)
    true = statement._replace(claim=relation(term, ">=", least.lower - fmpq(1, 100)))
    false = statement._replace(claim=relation(term, ">=", least.upper + fmpq(1, 10**12)))
    proof = prove_box_statement(true, Budget(5))
    assert search_box_statement(false, Budget(5), HASTY).proof is None
    for arb_alone in (False, True):
        monkeypatch.setattr(engines, "_arb_alone", arb_alone)
        assert check(true.formula, proof) == ()
        with pytest.raises(Rejected):
            check(false.formula, proof)
