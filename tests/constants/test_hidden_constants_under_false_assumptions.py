from verify import Paper, decide


def test_an_asymptotic_claim_is_not_refuted_when_only_the_constant_from_a_false_assumption_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(decide, "_witness", lambda *arguments: None)  # so that the grid is the first to see it
    paper = Paper("p")
    false = paper.assume("A", "3*n <= 2*n for n in 1..oo", reason="a mistake")
    paper.check("(1)", "3*n = O(n) for n in 1..oo", using=[false], constants={"C": "2"}, thresholds={"n": "1"})
    result = paper.audit(out=tmp_path, jobs=1)["(1)"]
    assert result.status == "open"
    assert "fail at n = " in result.reason
    assert paper.audit(out=tmp_path, jobs=1)["(1)"].status == "open"
