import subprocess
import sys

AUDIT = """
from verify import Paper
paper = Paper("mine")
paper.define("f(x)", "unknown")
paper.check("(1)", "x^2 >= 0 for x in [-1, 1]")
paper.check("Lemma 2", "x < 1 for x in [0, 1]")
paper.erratum("(3)", printed="2 < 1", repaired="1 < 2")
paper.assume("A", reason="measure theory")
paper.check("(4)", "f(0) > 0")
"""


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", "--verify-timeout=0.3", *arguments]
    lines = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout.splitlines()
    results = [line.partition("[")[0].rpartition("::")[2] for line in lines if line.endswith("%]")]
    words = ("PASSED", "FAILED", "SKIPPED", "XFAIL")
    return {r.partition(f" {word}")[0]: word for r in results for word in words if word in r}, "\n".join(lines)


def test_checks_are_tests_with_their_labels(tmp_path):
    (tmp_path / "audit_mine.py").write_text(AUDIT)
    (tmp_path / "audit_log.py").write_text("raise SystemExit('another kind of audit')")
    outcomes, output = run_pytest(tmp_path)
    assert outcomes == {
        "(1)": "PASSED",
        "Lemma 2": "FAILED",
        "(3)": "PASSED",
        "(3) repaired": "PASSED",
        "A": "SKIPPED",
        "(4)": "FAILED",
        "assumptions are consistent": "PASSED",
    }
    assert "refuted at x = 1" in output and not (tmp_path / "certificates").exists()


def test_a_named_file_a_selection_and_kept_certificates(tmp_path):
    (tmp_path / "mine.py").write_text(AUDIT)
    outcomes, _ = run_pytest(tmp_path, "mine.py", "-k", "4 or 1", "--verify-allow-open", "--verify-out=kept")
    assert outcomes == {"(1)": "PASSED", "(4)": "XFAIL"}
    assert sorted(path.name for path in (tmp_path / "kept/mine").iterdir()) == ["eq-1.json", "eq-4.json"]


def test_the_plugin_imports_no_more_of_the_toolkit():
    code = (
        "import sys, verify.pytest_plugin; print(*sorted(m for m in sys.modules if m.startswith(('verify', 'flint'))))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        "verify",
        "verify.pytest_plugin",
    ]
