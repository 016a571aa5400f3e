"""The quick share of `python -m bench.soundness`."""

from collections import Counter
from contextlib import nullcontext
from unittest.mock import patch

import pytest

from bench.soundness.claims import Claim, Range
from bench.soundness.trials import claim_of, kernel_alone, trial
from verify.decide import Decision
from verify.kernel.terms import num
from verify.kernel.witness import Witness


@pytest.mark.parametrize(("mode", "first"), [(nullcontext, 100_000), (kernel_alone, 200_000)])
def test_no_verdict_is_wrong(mode, first):
    with mode():
        trials = [trial(claim_of(seed), 0.05) for seed in range(first, first + 120)]
    assert [t for t in trials if t.verdict == "crashed" or t.finding == "WRONG"] == []
    confirmed = Counter(t.verdict for t in trials if t.finding == "confirmed")
    assert confirmed["proved"] > 10
    assert (confirmed["refuted"] > 10) == (mode is nullcontext)


@pytest.mark.parametrize(
    ("relation", "decision"),
    [
        ("x^2 > 0", Decision("proved")),
        ("x/x == 1", Decision("proved")),
        ("exp(x) >= 1 + x + 1e-12", Decision("proved")),
        ("x^2 >= 0", Decision("refuted", witness=Witness("refuted", {"x": num(0)}))),
        ("x <= 1", Decision("refuted", witness=Witness("refuted", {"x": num(2)}))),
        ("x^0 == 1", Decision("undefined", witness=Witness("undefined", {"x": num(0)}))),
    ],
)
def test_a_wrong_verdict_would_be_noticed(relation, decision):
    with patch("bench.soundness.trials.decide", lambda *_: decision):
        assert trial(Claim(relation, (Range("x", "-1", "1", "[]"),)), 1).finding == "WRONG"
