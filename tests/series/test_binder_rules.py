"""Each side condition of the rules on binders, with a false claim that only this condition keeps out."""

import pytest

from verify.budget import Budget
from verify.kernel.errors import Rejected
from verify.kernel.evident import opened
from verify.kernel.goals import RULES, Goal
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.replay import premises_of
from verify.kernel.terms import RELATIONS, holds, subterms
from verify.search.binders.bodies import outer_binders
from verify.search.engine import Search

NO_LIMITS, BOTH_LIMITS = [False, False], [True, True]


def premises(rule, text, choices):
    """A rule that rewrites is given the claim with `holds`, and its first binder."""
    goal = opened(Goal((), (), parse(text).formula))
    scope = scope_of([*goal.variables, *(t for t in subterms(goal.claim) if t.op == "opaque")])

    def read(choice):
        if isinstance(choice, list):
            return list(map(read, choice))
        return parse_term(choice, scope) if isinstance(choice, str) else choice

    choices = {name: read(choice) for name, choice in choices.items()}
    if "old" in RULES[rule].__annotations__:
        choices["old"] = outer_binders(goal.claim)[0]
        goal = goal._replace(claim=holds(goal.claim) if goal.claim.op in RELATIONS else goal.claim)
    return premises_of(goal, rule, choices)


def unproved(*application):
    search = Search(Budget(60))
    return [i for i, premise in enumerate(premises(*application)) if search.solve(premise, 1) is None]


def parts(*binders, weights=None):
    return {"parts": list(binders), "weights": weights or ["1"] * len(binders)}


def change(u, new, *, rising=True, limits=NO_LIMITS):
    return {"new": new, "weight": "1", "change": f"integral(diff({u}, t), t, 0, 1)", "rising": rising, "limits": limits}


@pytest.mark.parametrize(
    ("rule", "text", "choices"),
    [
        ("linearity", "sum(2/k + 1, k, 1, n) >= n for n in 1..oo",
         parts("sum(1/j, j, 1, n)", "sum(1, j, 1, n)", weights=["2", "1"])),
        ("telescope", "sum(-1/(k + 1) - -1/k, k, 1, oo) == 1", {}),
        ("antiderivative", "integral(diff(2*sqrt(t), t), t, 0, 1) == 2", {"limits": NO_LIMITS}),
        ("antiderivative", "integral(diff(t*log(t), t), t, 0, 1) == 0", {"limits": [True, False]}),
        ("change_variable", "integral(2*t*t^2, t, 0, 1) == 1/2", change("t^2", "integral(u, u, 0, 1)")),
        ("change_variable", "integral(1 - t, t, 0, 1) == 1/2", change("1 - t", "integral(u, u, 0, 1)", rising=False)),
        ("reindex", "sum(1/(n + 1 - k), k, 1, n) == sum(1/k, k, 1, n) for n in 1..oo",
         {"offset": "n + 1", "reflected": True}),
        ("reverse", "integral(t, t, 1, 0) == -1/2", {}),
        ("cut", "integral(abs(t), t, -1, 1) == 1", {"at": "0"}),
        ("cut", "prod(k, k, 1, 5) == 120", {"at": "6"}),
        ("widen", "sum(k, k, 2, 3) == 5", {"lo": "0", "hi": "9"}),
        ("exchange", "sum(sum(i*j, j, 1, i), i, 1, 3) == 25", {"new": "sum(sum(i*j, i, j, 3), j, 1, 3)"}),
        ("exponentiate", "prod(k, k, 1, 3) == 6", {}),
        ("termwise", "sum(1/k, k, 1, n) < sum(2/j, j, 1, n) for n in 1..oo", parts("sum(1/k, k, 1, n)")),
        ("factorwise", "prod(k, k, 1, n) <= prod(k + 1, k, 1, n) for n in 0..oo", {}),
        ("blockwise", "sum(k, k, 1, n) >= integral(t, t, 0, n) for n in 0..oo", {"offset": "-1"}),
        ("converges", "defined(sum(sin(k)/(k*log(k)^2), k, 2, oo))", {"power": "3/2", "limits": NO_LIMITS}),
        ("converges", "defined(integral(1/sqrt(t - t^2), t, 0, 1))", {"power": "2", "limits": BOTH_LIMITS}),
        ("dominated", "defined(sum(sin(k)/k^2, k, 1, oo))", {"majorant": "sum(1/k^2, k, 1, oo)"}),
    ],
)  # fmt: skip
def test_a_right_step_has_true_premises(rule, text, choices):
    assert unproved(rule, text, choices) == []


@pytest.mark.parametrize(
    ("rule", "text", "choices", "false_premise"),
    [
        ("linearity", "sum(k, k, 1, 3) == 10", parts("sum(k, k, 1, 4)"), 0),
        ("linearity", "integral(t, t, 1, 0) == 0", parts(), 0),
        ("linearity", "sum(k, k, 1, 3) == 3", parts("sum(1, k, 1, 3)"), 1),
        ("linearity", "sum(k/k, k, 0, 3) == 4", parts("sum(1, k, 0, 3)"), 1),
        ("linearity", "sum(0, k, 1, oo) == 0", parts("sum(1, k, 1, oo)", "sum(-1, k, 1, oo)"), 2),
        ("telescope", "sum((k + 1) - k, k, 5, 1) == -3", {}, 0),
        ("telescope", "sum(1/(k + 1) - 1/k, k, 0, 0) == 1", {}, (1, 3)),
        ("telescope", "sum(1/(k - 4) - 1/(k - 5), k, 1, oo) == 1/4", {}, (1, 2)),
        ("telescope", "sum(2*k - k, k, 1, 3) == 5", {}, 2),
        ("antiderivative", "integral(diff(1/t, t), t, 1, -1) == -2", {"limits": NO_LIMITS}, 0),
        ("antiderivative", "integral(diff(t/abs(t), t), t, 0, 0) == -2", {"limits": BOTH_LIMITS}, 0),
        ("antiderivative", "integral(diff(abs(t), t), t, -1, 1) == 0", {"limits": NO_LIMITS}, 1),
        ("antiderivative", "integral(diff(1/t, t), t, -1, 1) == 2", {"limits": NO_LIMITS}, (1, 2)),
        ("antiderivative", "integral(diff(log(t), t), t, -2, -1) <= 0", {"limits": NO_LIMITS}, (2, 3)),
        ("change_variable", "integral(2, t, 0, 1) == 1", change("2*t", "integral(1, u, 0, 1)"), 0),
        ("change_variable", "integral(-1/t^2, t, -1, 1) == 2", change("1/t", "integral(1, u, -1, 1)"), (1, 2)),
        ("change_variable", "integral(-1, t, 0, 1) == 1",
         change("t", "integral(1, u, 1, 0)", rising=False, limits=NO_LIMITS), (2, 4)),
        ("change_variable", "integral(t^2, t, 0, 1) == 1/2", change("t^2", "integral(u, u, 0, 1)"), 3),
        ("reindex", "sum(k, k, 1, 3) == 6", {"offset": "1/2"}, (0, 1)),
        ("cut", "sum(k, k, 1, 3) == 10", {"at": "5"}, 0),
        ("cut", "sum(k, k, 3, 4) == 9", {"at": "2"}, 0),
        ("cut", "integral(t/t, t, -1, 1) == 2", {"at": "0"}, 1),
        ("widen", "sum(k, k, 1, 4) == 9", {"lo": "2", "hi": "4"}, 0),
        ("widen", "sum(k, k, 1, 4) == 6", {"lo": "1", "hi": "3"}, 0),
        ("widen", "sum(k, k, 4, 1) == -5", {"lo": "0", "hi": "9"}, 0),
        ("exchange", "sum(sum(1, j, 1, i), i, 1, 2) == 4", {"new": "sum(sum(1, i, 1, 2), j, 1, 2)"}, 5),
        ("exchange", "sum(sum(1, j, 1, 2), i, 1, 2) == 3", {"new": "sum(sum(1, i, j, 2), j, 1, 2)"}, 2),
        ("exchange", "sum(sum(i, j, 1, 1), i, 1, 2) == 2", {"new": "sum(sum(j, i, 1, 2), j, 1, 1)"}, (2, 5)),
        ("exponentiate", "prod(-k, k, 1, 1) > 0", {}, 0),
        ("termwise", "integral(1, t, 1, 0) >= 0", parts("integral(1, t, 1, 0)"), 0),
        ("termwise", "integral(1, t, 1, 1) > 0", parts("integral(1, t, 1, 1)"), 0),
        ("termwise", "sum(1, k, 1, n) > 0 for n in 0..oo", parts("sum(1, k, 1, n)"), 0),
        ("termwise", "sum(1, k, 1, 2) >= sum(1, k, 1, 3)",
         parts("sum(1, k, 1, 2)", "sum(1, k, 1, 3)", weights=["1", "-1"]), 0),
        ("termwise", "sum(k, k, 1, 2) >= 4", parts("sum(k, k, 1, 2)"), 1),
        ("termwise", "sum(2 - k, k, 1, 4) >= 0", parts("sum(2 - k, k, 1, 4)"), 2),
        ("factorwise", "prod(2, k, 1, 3) <= prod(2, k, 1, 2)", {}, 0),
        ("factorwise", "prod(-2, k, 1, 2) <= prod(1, k, 1, 2)", {}, 1),
        ("blockwise", "sum(1, k, 1, 3) <= integral(1, t, 1, 3)", {"offset": "0"}, 0),
        ("blockwise", "sum(0, k, 3, 1) <= integral(1, t, 3, 2)", {"offset": "0"}, 0),
        ("blockwise", "sum(0, k, 2, 1) < integral(1, t, 2, 2)", {"offset": "0"}, 0),
        ("blockwise", "sum(k, k, 1, 2) >= integral(t, t, 1, 3)", {"offset": "0"}, 1),
        ("converges", "defined(sum(1/(k*log(k)), k, 2, oo))", {"power": "1", "limits": NO_LIMITS}, 0),
        ("converges", "defined(integral(1/t, t, 1, -1))", {"power": "2", "limits": NO_LIMITS}, 0),
        ("converges", "defined(sum(1/(k - 7)^2, k, 1, oo))", {"power": "2", "limits": NO_LIMITS}, 1),
        ("converges", "defined(integral(1/t, t, 0, 1))", {"power": "2", "limits": NO_LIMITS}, 1),
        ("converges", "defined(integral(1/t^2, t, -1, oo))", {"power": "2", "limits": BOTH_LIMITS}, 1),
        ("dominated", "defined(sum(1/k, k, 1, oo))", {"majorant": "sum(1, k, 1, oo)"}, 0),
        ("dominated", "defined(integral(1/t, t, 1, -1))", {"majorant": "integral(1, t, 1, -1)"}, 0),
        ("dominated", "defined(sum(-1, k, 1, oo))", {"majorant": "sum(1/k^2, k, 1, oo)"}, 1),
    ],
)  # fmt: skip
def test_a_wrong_step_has_a_false_premise(rule, text, choices, false_premise):
    assert unproved(rule, text, choices) == list(false_premise if isinstance(false_premise, tuple) else [false_premise])


@pytest.mark.parametrize(
    ("rule", "text", "choices"),
    [
        ("linearity", "sum(2^(-k), k, 0, oo) == 3/2", parts("sum(2^(-k), k, 0, 1)")),
        ("linearity", "sum(k, k, 0, 1) == 1/2", parts("integral(k, k, 0, 1)")),
        ("linearity", "prod(2, k, 1, 3) == 2", parts("prod(1, k, 1, 3)", weights=["2"])),
        ("linearity", "sum(k, k, 0, 1) == 1", parts("sum(k, k, 0, 1)", weights=["1", "1"])),
        ("linearity", "holds(sum(k, k, 0, 1) == 1 or 1 == 2)", parts("sum(k, k, 0, 1)")),
        ("telescope", "sum(2^(k + 1) - 2^k, k, 0, oo) == -1", {}),
        ("telescope", "sum((-1)^(k + 1) - (-1)^k, k, 0, oo) == -1", {}),
        ("telescope", "sum(k + 1, k, 0, 1) == 0", {}),
        ("antiderivative", "integral(diff(log(t), t), t, 0, 1) >= 0", {"limits": BOTH_LIMITS}),
        ("antiderivative", "integral(diff(sin(t), t), t, 0, oo) == 0", {"limits": NO_LIMITS}),
        ("antiderivative", "integral(diff(floor(t), t), t, 0, 1) == 1", {"limits": NO_LIMITS}),
        ("antiderivative", "integral(diff(u*t, u, t), t, 0, 1) == 1", {"limits": NO_LIMITS}),
        ("antiderivative", "integral(diff(u^2, u, 1), t, 0, 1) == 1", {"limits": NO_LIMITS}),
        ("antiderivative", "integral(diff(t, t), t, 0, 1) == 1", {"limits": [False]}),
        ("change_variable", "integral(exp(-t), t, 0, 1) == 1", change("t", "integral(exp(-u), u, 0, oo)")),
        ("reverse", "integral(exp(-t), t, 0, oo) == -1", {}),
        ("reverse", "sum(k, k, 1, 2) == 0", {}),
        ("cut", "sum(2^(-k), k, 0, oo) == 2", {"at": "oo"}),
        ("widen", "sum(2^(-k), k, 0, oo) == 3/2", {"lo": "0", "hi": "1"}),
        ("exchange", "sum(sum(0, j, 1, oo), i, 1, oo) == 0", {"new": "sum(sum(0, i, 1, oo), j, 1, oo)"}),
        ("exchange", "sum(sum(1, j, 1, 2), i, 1, 2) == 3", {"new": "3"}),
        ("termwise", "prod(-1, k, 1, 2) <= 0", parts("prod(-1, k, 1, 2)", weights=["-1"])),
        ("termwise", "sum((-1)^k, k, 1, 2) != 0", parts("sum((-1)^k, k, 1, 2)")),
        ("factorwise", "prod(1, k, 1, 2) < prod(1, k, 1, 2)", {}),
        ("blockwise", "sum((-1)^k, k, 1, 2) != integral(0, t, 1, 3)", {"offset": "0"}),
        ("converges", "defined(sum(1/k, k, 1, oo))", {"power": "2", "limits": NO_LIMITS}),
        ("converges", "defined(sum(2^(-k), k, -oo, oo))", {"power": "2", "limits": NO_LIMITS}),
        ("converges", "defined(sum(x^k, k, 0, oo)) for x in (0, 1]", {"power": "2", "limits": NO_LIMITS}),
        ("converges", "defined(integral(t/(1 + t^2), t, -oo, oo))", {"power": "2", "limits": NO_LIMITS}),
        ("converges", "defined(integral(1/(1 - t), t, 0, 1))", {"power": "2", "limits": BOTH_LIMITS}),
        ("converges", "defined(integral(f(t), t, 0, 1)) where f(t) = unknown", {"power": "2", "limits": NO_LIMITS}),
        ("converges", "defined(prod(-1/k^2, k, 1, oo))", {"power": "2", "limits": NO_LIMITS}),
        ("dominated", "defined(integral(sin(f(t)), t, 0, 1)) where f(t) = unknown",
         {"majorant": "integral(1, t, 0, 1)"}),
    ],
)  # fmt: skip
def test_a_step_is_refused(rule, text, choices):
    with pytest.raises(Rejected):
        premises(rule, text, choices)
