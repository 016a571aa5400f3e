"""True claims are proved with no hints. False and divergent ones are not, even with no samples to stop the search."""

from pathlib import Path

import pytest

from verify.budget import Budget
from verify.certificates.checking import replay, with_proofs
from verify.certificates.format import Certificate
from verify.kernel.errors import Rejected
from verify.kernel.evident import opened
from verify.kernel.goals import Goal
from verify.kernel.parser import parse
from verify.kernel.terms import relation
from verify.search import engine
from verify.search.attempt import Attempt
from verify.search.binders import sampling  # noqa: F401 (enters the samplers)
from verify.search.samples import Samples, samples_of

LINES = (Path(__file__).parent / "claims.txt").read_text(encoding="utf-8").splitlines()
CLAIMS = dict(line.split(": ", 1) for line in LINES if not line.startswith("#"))


@pytest.fixture(autouse=True)
def faults_in_moves_are_raised(monkeypatch):
    monkeypatch.setattr(engine, "MOVE_FAILURES", (Rejected, RecursionError))


@pytest.mark.parametrize("text", CLAIMS.values(), ids=CLAIMS)
def test_is_proved_and_its_certificate_replays(text):
    formula = parse(text).formula
    proof = Attempt(Goal.of(formula)).run(Budget(60))
    assert proof is not None
    certificate = with_proofs(Certificate(statement=text, verdict="proved"), formula, [proof])
    assert replay(str(certificate)).verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        "sum(2^k, k, 0, oo) == -1",
        "sum((-1)^k, k, 0, oo) == 1/2",
        "sum(1/sqrt(k), k, 1, oo) >= 0",
        "sum(x^k, k, 0, oo) >= 1 for x in (0, 1]",
        "sum(1/k^s, k, 1, oo) >= 1 for s in [1, 2]",
        "sum(1/((k - 200)*(k - 199)), k, 1, oo) == -1/199",
        "sum(1/k - 1/(k + 1), k, 1, oo) == sum(1/k, k, 1, oo) - sum(1/(k + 1), k, 1, oo)",
        "sum((-1)^k*binomial(n, k), k, 0, n) == 0 for n in 0..oo",
        "sum(x^k, k, 0, n) == (x^(n + 1) - 1)/(x - 1) for n in 0..oo, x in (0, 2)",
        "sum(2^k, k, 3, n) == 2^(n + 1) - 8 for n in 0..oo",
        "prod(1 + 1/k, k, 1, oo) >= 1",
        "integral(t/(1 + t^2), t, -oo, oo) == 0",
        "integral(1/t^2, t, -1, 1) == -2",
        "integral(t^a, t, 0, 1) >= 0 for a in [-1, 0]",
        "integral(t^a, t, 1, 2) == (2^(a + 1) - 1)/(a + 1) for a in [-2, 1]",
        "integral(exp(t^2), t, 0, x) >= 0 for x in R",
        "integral(exp(s*t)*t^(d/2 - 1)*exp(-t/2), t, 0, oo) > 0 for d in 1..oo, s in [0, 1/2]",
        "integral(exp(s*z^2)*normpdf(z), z, -oo, oo) >= 1 for s in [0, 1/2]",
        "integral(t^(d/2 - 2)*exp(-t/2), t, 0, oo) > 0 for d in 2..oo",
        "sum(a(k)^2, k, 1, oo) >= 0 where a(k) = unknown",
        "integral(f(t), t, 0, 1) >= 0 if (0 <= f(t) <= 1 for t in [0, 1]) where f(t) = unknown",
    ],
)
def test_is_never_proved(text, monkeypatch):
    monkeypatch.setattr(Samples, "failures", lambda self, claim: [])
    assert Attempt(Goal.of(parse(text).formula)).run(Budget(30), 1) is None


@pytest.mark.parametrize(
    "text",
    [
        "integral(t^(d/2 - 1)*exp(-t/2), t, x, oo) == 2^(d/2)*uppergamma(d/2, x/2) for d in 1..oo, x in (0, oo)",
        "integral(exp(-(t - m)^2), t, -oo, oo) == sqrt(pi) for m in R",
        "integral(exp(-abs(t - m)), t, 0, oo) == 2 - exp(-m) for m in (0, oo)",
        "integral(t^(a - 1), t, 0, 1) == 1/a for a in (0, oo)",
        "sum(k^(-s), k, 1, oo) == zeta(s) for s in (1, oo)",
        "sum(x^k/factorial(k), k, 0, oo) == exp(x) for x in R",
        "sum(sum(1/k, j, 1, k), k, 1, n) == n for n in 0..oo",
    ],
)
def test_samples_have_values_and_never_contradict_an_identity(text):
    goal = opened(Goal((), (), parse(text).formula))
    samples = samples_of(goal)
    assert sum(map(bool, samples.signs(goal.claim.args[0]))) >= 6
    assert samples.allows(goal.claim)


def test_samples_of_unknown_sequences_meet_the_hypotheses():
    text = "sum(a(k), k, 1, n) <= n for n in 1..oo if (b(k) <= 1 and a(k) <= b(k) for k in 1..n)"
    goal = opened(Goal((), (), parse(text + " where a(k) = unknown, b(k) = unknown").formula))
    total, n = goal.claim.args
    assert samples_of(goal).allows(goal.claim)
    assert not samples_of(goal).allows(relation(total, "<=", n / 2))


def test_a_sequence_with_a_recurrence_is_not_sampled():
    text = "a(n) <= a(0) for n in 0..oo if (a(k + 1) <= a(k) for k in 0..oo) where a(k) = unknown"
    goal = opened(Goal((), (), parse(text).formula))
    assert not any(samples_of(goal).signs(goal.claim.args[0]))
