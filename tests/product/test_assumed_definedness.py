"""A true assumption about a derivative whose formula has no value must not prove a false claim."""

import pytest

from verify import Paper


@pytest.mark.parametrize(
    ("assumed", "claim", "status"),
    [
        ("diff(integral(sin(t)/t, t, 0, x), x, 0) == 1", "diff(integral(sin(t)/t, t, 0, x), x, 0) == 0", "open"),
        ("f(x) >= diff(sqrt(x)^3, x) for x in [1, 2]", "f(x) >= 0 for x in [1, 2]", "proved"),
    ],
)
def test_what_rests_on_it(assumed, claim, status, tmp_path, verify_command):
    paper = Paper("toy")
    paper.define("f(x)", "unknown")
    paper.check("B", claim, using=[paper.assume("A", assumed, source="a textbook")])
    result = paper.audit(tmp_path, jobs=1, timeout=5).results["B"]
    replayed = verify_command("replay", tmp_path)
    assert result.status == status
    for words in (result.reason, replayed.out):
        assert ("it rests on A, which is not proved" in words) == (status == "open")
