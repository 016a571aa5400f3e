"""Normal forms, signs and closed forms of random binders, against the kernel's numerical evaluation."""

from random import Random

import pytest
from flint import fmpq

from verify.budget import Budget
from verify.kernel.algebra import algebra_of
from verify.kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from verify.kernel.algebra.polys import term_of
from verify.kernel.errors import Rejected
from verify.kernel.evaluation import Evaluator, Undefined, Unknown, Work
from verify.kernel.evident import opened
from verify.kernel.goals import Goal
from verify.kernel.parser import parse_expression
from verify.kernel.terms import num
from verify.search.binders.closed_forms import evaluate
from verify.search.binders.rewriting import Rewriting
from verify.search.engine import Search

FACTORS = ("k", "k^2", "(k - n)", "x", "1/x", "x^k", "2^(-k)", "1/k", "1/(k + 1)", "1/(n - k)", "abs(k - 1)", "exp(-k)")
ENDS = ("-1", "0", "1", "2", "n", "n - 1", "n + 2", "2*n")


def random_goal(rng):
    body = " + ".join("*".join(rng.sample(FACTORS, rng.randint(1, 2))) for _ in range(rng.randint(1, 2)))
    op = rng.choice(("sum", "sum", "prod", "integral"))
    least, edge = rng.randint(-1, 2), rng.choice(("[-1", "[0", "(0"))
    hi = "oo" if op != "prod" and rng.random() < 0.2 else rng.choice(ENDS)
    statement = parse_expression(f"{op}({body}, k, {rng.choice(ENDS)}, {hi}) for n in {least}..oo, x in {edge}, 1]")
    goal = opened(Goal((), (), statement.formula))
    xs = [x for x in (fmpq(-1), fmpq(0), fmpq(1, 2), fmpq(1)) if x > 0 or (x == 0 and edge != "(0") or edge == "[-1"]
    return goal, [dict(zip(goal.variables, (num(least + rng.randint(0, 2)), num(x)), strict=True)) for x in xs]


def value(term, point):
    """None if the term is undefined. Raises `Unknown`."""
    try:
        return Evaluator(point, Work(20_000)).interval(term)
    except Undefined:
        return None
    except Rejected:
        raise Unknown from None


def known_values(terms, points):
    for point in points:
        try:
            yield point, [value(term, point) for term in terms]
        except Unknown:
            continue


@pytest.mark.parametrize("seed", range(4))
def test_the_normal_form_and_the_sign_agree_with_the_value(seed):
    rng, compared = Random(seed), 0
    for goal, points in (random_goal(rng) for _ in range(25)):
        binder, algebra = goal.claim.args[0], algebra_of(goal.facts)
        sign = algebra.sign_of(binder)
        for point, (ours, normal) in known_values([binder, term_of(algebra.normal(binder))], points):
            if ours is not None:
                compared += 1
                assert normal is not None, (binder, point)
                assert not ours.certainly("!=", normal), (binder, point)
                for op, side in ((">", POSITIVE), ("<", NEGATIVE), ("==", ZERO_SIGN)):
                    assert sign & side or not ours.certainly(op), (binder, point)
    assert compared > 20


@pytest.mark.parametrize("seed", range(4))
def test_a_proved_closed_form_is_the_value_everywhere(seed):
    rng, compared = Random(seed), 0
    for goal, points in (random_goal(rng) for _ in range(25)):
        binder, rewriting = goal.claim.args[0], Rewriting.of_term(goal, goal.claim.args[0])
        root = rewriting.hole
        try:
            evaluate(rewriting, binder)
        except Rejected:
            continue
        if Search(Budget(30)).close(root, 0):
            for point, (ours, closed) in known_values([binder, rewriting.term], points):
                compared += 1
                assert ours is not None, (binder, point)
                assert closed is not None, (binder, point)
                assert not ours.certainly("!=", closed), (binder, point)
    assert compared > 3
