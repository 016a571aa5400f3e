"""Each true row that the search decides, and the same claims shifted until they are false."""

import json
import random
from pathlib import Path

import pytest
from flint import fmpq

from verify.budget import Budget
from verify.certificates.checking import replay, with_proofs
from verify.certificates.format import Certificate
from verify.decide import decide
from verify.falsify import find_witness
from verify.kernel.goals import Goal
from verify.kernel.parser import parse
from verify.kernel.terms import margin, relation
from verify.search.attempt import Attempt
from verify.search.samples import Samples

HERE = Path(__file__).parent
STILL_OPEN = {"pinsker-fourth-order", "boppana-union-closed"}
ROWS = {
    row["id"]: row["statement"]
    for name in ("claims", "bandit-convex", "gp-sphere", "traps", "held-out")
    for row in map(json.loads, (HERE.parent / "corpus" / f"{name}.jsonl").read_text().splitlines())
    if row["truth"] == "true" and row["id"] not in STILL_OPEN
}
LITERATURE = [line for line in (HERE / "literature.txt").read_text().splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("text", [*ROWS.values(), *LITERATURE], ids=[*ROWS, *LITERATURE])
def test_is_proved_and_its_certificate_replays(text):
    statement = parse(text)
    decision = decide(statement, Budget(90))
    assert decision.verdict == "proved", decision.reason
    certificate = with_proofs(Certificate(statement=text, verdict="proved"), statement.formula, [decision.proof])
    assert replay(str(certificate)).verdict == "proved"


def shifted_until_false(statement, rng):
    term, op = margin(statement.claim)
    for digits in (rng.randint(20, 40), rng.randint(6, 12), 3, 0, -3, -12):
        shifted = statement._replace(claim=relation(term, op, fmpq(10) ** -digits))
        if find_witness(shifted, Budget(1), effort=0) is not None:
            return shifted
    return None  # a vacuous statement stays true


@pytest.mark.parametrize("seed", range(40))
def test_a_claim_shifted_until_it_is_false_is_never_proved(seed, monkeypatch):
    rng = random.Random(seed)
    statements = (parse(rng.choice([*ROWS.values(), *LITERATURE])) for _ in range(100))
    inequalities = (s for s in statements if s.claim.op in ("<", "<=", ">", ">="))
    false = next(filter(None, (shifted_until_false(s, rng) for s in inequalities)))
    # With no samples to prune false goals, only the kernel stands in the way.
    monkeypatch.setattr(Samples, "failures", lambda self, claim: [])
    assert Attempt(Goal.of(false.formula)).run(Budget(3), 2) is None
