"""Stored certificates whose text the parser refuses, or reads with the arguments that a definition passes over."""

from pathlib import Path

import pytest

from verify.certificates.checking import replay
from verify.certificates.format import Certificate, digest_of
from verify.kernel.errors import Rejected
from verify.kernel.parser import parse_plainly

RESTATED = Path(__file__).with_name("format-1-restated")


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("unused-argument", "1 == 1 for x in [0, 1]"),
        ("raised-letter", "θa >= 0 for θa in [0, 1]"),
        ("bars", "abs(x)*y + 2*abs(z) >= 0 for x in [0, 1], y in [0, 1], z in [0, 1]"),
        ("two-spellings", "sum(l, l, 1, 3) == sum(l, l, 1, 3)"),
        ("raised-root", "2^3*sqrt(4) == 16"),
        ("derivative", "diff(x^2, x_1, x) == 0 for x in (-oo, oo)"),
    ],
)
def test_it_opens_as_the_statement_that_it_proves(name, statement):
    certificate = replay((RESTATED / f"{name}.json").read_text("utf-8"))
    assert (certificate.statement, certificate.verdict) == (statement, "proved")
    assert replay(str(certificate)) == certificate


def test_a_replay_does_not_call_the_stored_text_proved(verify_command):
    run = verify_command("replay", RESTATED)
    assert run.status == 3
    assert "1 == 1 for x in [0, 1]" in run.out and run.out.endswith("6 in all: 6 restated\n")


def stored(text, digested=None):
    digest = digest_of(parse_plainly(digested or text).formula)
    return str(Certificate(statement=text, verdict="proved", digest=digest, proof=[{"step": 0, "rule": "evident"}]))


@pytest.mark.parametrize(
    ("text", "carries_over"),
    [
        ("h(1/x) == 1 for x in [1, 2]", True),
        ("h(1/x) == 1 for x in [0, 2] if x > 0", True),
        ("1 == 1 for x in [0, 2] if h(1/x) > 0 and x > 0", False),
        ("1 == 1 for x in [1, 2], y in [0, h(1/x)]", True),
        ("1 == 1 for x in [0, 2], y in [0, h(1/x)] if x > 0", False),
        ("sum(h(1/k), k, 1, 2) == 2", True),
        ("sum(h(1/k), k, 1, 2) == 1 + h(1/x) for x in [0, 1]", False),
        ("sum(h(1/k), k, 0, 1) == 2 for k in 1..2", False),
    ],
)
def test_the_verdict_carries_over_where_the_lost_arguments_have_values(text, carries_over):
    assert ("stored_as" not in replay(stored(f"{text} where h(t) = 1")).recorded) == carries_over


def test_a_refused_text_with_another_digest_is_rejected():
    with pytest.raises(Rejected, match="raised letter"):
        replay(stored("θᵃ >= 0 for θᵃ in [0, 1]", "1 == 1"))
