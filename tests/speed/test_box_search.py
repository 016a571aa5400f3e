"""The search on boxes: the benchmark rows, optima, counterexamples, points, and several workers."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from verify.budget import Budget
from verify.decide import decide
from verify.kernel.boxes import engines
from verify.kernel.boxes.points import EXCLUDED, FAILS, HOLDS, UNDECIDED, PointTest
from verify.kernel.errors import Rejected
from verify.kernel.parser import parse
from verify.kernel.replay import check
from verify.kernel.terms import relation
from verify.search.boxes import HASTY, false_point, minimum, prove_box_statement, search_box_statement, spreading

ROOT = Path(__file__).parents[2]
FLYSPECK = ROOT.parent / "shared" / "corpus" / "flyspeck.jsonl"
NARROW_VALLEY = "(x + y + z + w)/4 + 0.00001 >= (x*y*z*w)^(1/4) for " + ", ".join(f"{v} in [0.1, 2]" for v in "xyzw")


def statements_in(path):
    return {row["id"]: row["statement"] for row in map(json.loads, path.read_text("utf-8").splitlines())}


SPEED = statements_in(ROOT / "bench" / "speed.jsonl")


@pytest.mark.parametrize("name", SPEED)
def test_a_benchmark_row_is_proved_and_never_once_it_is_tightened(name):
    statement = parse(SPEED[name])
    proof = search_box_statement(statement, Budget(60), HASTY).proof
    assert check(statement.formula, proof) == ()
    small, large = statement.claim.args if statement.claim.op[0] == "<" else reversed(statement.claim.args)
    least = minimum(large - small, statement, Budget(0.2), 1e-3).upper  # attained, so the margin is no larger there
    tightened = statement._replace(claim=relation(large - small, ">", least))
    if len(proof.choices["tree"]) < 10_000:
        assert search_box_statement(tightened, Budget(0.3), HASTY).proof is None
    with pytest.raises(Rejected):
        check(tightened.formula, proof)


@pytest.mark.parametrize(
    "name", ["poly-caprasse", "fly-dihedral-upper", "uni-log-pade", "learn-pinsker", "approx-exp-7"]
)
def test_a_tree_found_in_doubles_replays_in_arb_alone(name, monkeypatch):
    statement = parse(SPEED[name])
    proof = prove_box_statement(statement, Budget(10))
    monkeypatch.setattr(engines, "_arb_alone", True)
    monkeypatch.setattr(engines, "compiled", None)
    assert proof.choices["precision"] == 53 and check(statement.formula, proof) == ()


@pytest.mark.skipif(not FLYSPECK.exists(), reason="the Flyspeck inequalities are not beside the repository")
def test_the_flyspeck_inequalities_are_proved():
    assert [
        name for name, text in statements_in(FLYSPECK).items() if decide(parse(text), Budget(10)).verdict != "proved"
    ] == []


def test_short_sums_and_products_run_in_doubles():
    statement = parse("sum(sin(k*x)/k, k, 1, 50) > prod(cos(x/k), k, 1, 9)/20 for x in [0.01, 2]")
    proof = prove_box_statement(statement, Budget(10))
    assert proof.choices["precision"] == 53 and check(statement.formula, proof) == ()


def test_a_sum_of_independent_parts_is_proved_part_by_part():
    names = [f"x{i}" for i in range(30)]
    domains = ", ".join(f"{x} in [1, 500]" for x in names)
    claim = " + ".join(f"{x}*sin(sqrt({x}))" for x in names) + " <= {} for " + domains
    assert decide(parse(claim.format(12569.49)), Budget(10)).proof.rule == "separate"
    assert decide(parse(claim.format(12569.48)), Budget(10)).verdict == "refuted"


@pytest.mark.parametrize(
    "text", ["sin(x) >= 2*x/pi for x in [0, pi/2]", "cosh(x)^2 - sinh(x)^2 >= 1/2 for x in [0, 40]"]
)
def test_a_first_try_leaves_a_tight_claim_without_waiting_for_the_clock(text):
    assert search_box_statement(parse(text), Budget(1e6), HASTY).proof is None


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2/pi*t/(1 - cos(t)) > 0 for t in [0.1, pi]", 0.87856720578),
        ("gamma(x) > 0 for x in [1, 2]", 0.88560319441),
        ("x + y > 0 for x in [-2, 2], y in [-2, 2] if x^2 + y^2 <= 1", -1.41421356237),
        ("x + 1/x > 0 for x in (0, oo)", 2),
        ("(n - 7.3)^2 + x > 0 for n in 1..oo, x in [1/n, 2]", 0.09 + 1 / 7),
    ],
)
def test_a_minimum_is_enclosed_within_the_tolerance(text, value):
    statement = parse(text)
    lower, upper, _ = minimum(statement.claim.args[0], statement, Budget(20), 1e-6)
    assert float(lower) - 1e-11 <= value <= float(upper) + 1e-11 and float(upper - lower) <= 1e-6 * abs(value)


def test_an_unbounded_term_has_no_lower_bound_and_an_empty_domain_no_minimum():
    falling, empty = parse("log(x) > 0 for x in (0, 1]"), parse("x > 0 for x in [0, 1] if x > 2")
    assert minimum(falling.claim.args[0], falling, Budget(5)).lower is None
    assert minimum(empty.claim.args[0], empty, Budget(5)) is None


def test_a_narrow_dip_is_found_beside_a_valley_where_the_claim_is_tight():
    dip = parse("(x - y)^2*(1 - 2*exp(-1e16*((x - 0.3)^2 + (y - 0.9)^2))) >= 0 for x in [0, 1], y in [0, 1]")
    assert list(map(float, false_point(dip, Budget(20)).values())) == pytest.approx([0.3, 0.9], abs=1e-8)
    assert false_point(parse("x > 0 for x in (0, 1]"), Budget(20), max_boxes=5000) is None


def test_points_hold_fail_or_are_excluded():
    test = PointTest.of(parse("0 < log(x) <= y for x in (0, oo), y in [0, x] if x != 3"))
    points = [(2, 1), (2, 5), (3, 1), (2, 0.5), (1, 0.5), (2, np.log(2))]
    outcomes, margins = test.run(np.repeat(np.array(points, float), 2, axis=1))
    assert (
        outcomes.tolist()[:4] == [HOLDS, EXCLUDED, EXCLUDED, FAILS]
        and outcomes[4] != HOLDS
        and outcomes[5] == UNDECIDED
    )
    assert margins[0] == pytest.approx([1 - np.log(2)] * 2)
    assert PointTest.of(parse("gamma(x) > 0 for x in [1, 2]")) is None
    for ends in ([[1.0, 2.0]], [[2.0, 1.0, 0.0, 0.0]], [[np.nan] * 4]):
        with pytest.raises(Rejected):
            test.run(np.array(ends))


def test_a_tree_is_the_same_on_several_workers_and_they_stop_at_a_false_point():
    alone = prove_box_statement(parse(NARROW_VALLEY), Budget(60))
    dipping = parse(NARROW_VALLEY.replace("0.00001", "0.00001 - max(0, x + y + z + w - 7.99)"))
    with spreading(2):
        assert len(alone.choices["tree"]) > 15_000 and prove_box_statement(parse(NARROW_VALLEY), Budget(60)) == alone
        assert check(parse(NARROW_VALLEY).formula, alone) == ()
        assert float(sum(search_box_statement(dipping, Budget(60), HASTY).point.values())) > 7.99


def test_a_first_run_says_that_it_compiles_and_a_damaged_cache_is_made_again(tmp_path):
    code = (
        "from verify.kernel.boxes import native, floats\n"
        "def twice(n: int) -> int:\n    return 2 * n\n"
        "print(native.compiled(twice)(21))"
    )
    (tmp_path / "script.py").write_text(code)

    def is_announced():
        environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
        done = subprocess.run([sys.executable, tmp_path / "script.py"], env=environment, capture_output=True, text=True)
        assert done.stdout == "42\n"
        return "compiling" in done.stderr

    assert is_announced() and not is_announced()
    (stored,) = tmp_path.rglob("*.o")
    stored.write_bytes(stored.read_bytes()[:-9])
    assert is_announced()


def test_one_proof_is_spread_over_a_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "local_directory": str(tmp_path)}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **options) as cluster:
        command = [sys.executable, "-m", "verify", "prove", NARROW_VALLEY, "--scheduler", cluster.scheduler_address]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert done.stdout == "proved\n" and cluster.workers[0].state.executed_count >= 5
