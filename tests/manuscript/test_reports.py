import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import verify
from verify.report.files import write_report

HOSTILE = [
    "<script>alert(1)</script>",
    r"\input{x}",
    "50%",
    "a_b|c",
    '"><img src=x>',
    "[a](b) *c* $d$ #e &amp; ~f^ é ε 漢",
]
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def audit():
    paper = verify.Paper("toy", title=" ".join(HOSTILE), items=["(1)-(6)", "Lemma 1", *HOSTILE])
    paper.variables("T in 1..oo, eta in (0, 1]")
    paper.constant("C_0", "2", note=HOSTILE[1])
    paper.define("bound(eta, T)", "1/eta + eta*T", label="(1)")
    paper.define("regret(eta, T)", "unknown")
    cited = paper.assume("(2)", "regret(eta, T) <= bound(eta, T)", source=HOSTILE[0])
    chain = paper.lemma("Lemma 1", "regret(1/sqrt(T), T) <= C_0*sqrt(T)").chain("regret(1/sqrt(T), T)")
    chain.step("(3)", "<= bound(1/sqrt(T), T)", using=[cited.at(eta="1/sqrt(T)")])
    chain.step("(4)", "== 2*sqrt(T)")
    paper.erratum("(5)", printed="C_0*sqrt(T) <= T", repaired="C_0*sqrt(T) <= T if T >= 4", survives="It needs T >= 4.")
    for text in HOSTILE:
        paper.erratum(text, printed="1/x > 0 for x in [0, 1]", repaired="2 > 1", note=text, survives=text)
    paper.check("unreadable", r"\input{x} <b>")
    paper.erratum("vectors", printed="norm(u_star) <= t for d in 1..oo, u_star in R^d, t in [0, 1]")
    paper.gap("a gap", HOSTILE[3])
    return paper.audit(jobs=1)


def report(audit, path):
    write_report([audit], path)
    return path.read_text(encoding="utf-8")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_html_is_one_file_with_the_findings_first_and_text_as_text(audit, tmp_path):
    page = Page(report(audit, tmp_path / "report.html"))
    names, ids = [tag for tag, _ in page.tags], {attributes.get("id") for _, attributes in page.tags}
    assert names.count("script") == 1 and "img" not in names and {"math", "svg", "polyline"} <= set(names)
    assert all("src" not in a and ("href" not in a or a["href"][1:] in ids) for _, a in page.tags)
    assert all(text in page.text for text in HOSTILE)
    assert page.text.index("It needs T >= 4.") < page.text.index("step proved, rests on assumed")
    assert "fully proved" in page.text and "Direct, from" in page.text


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_html_fits_a_narrow_window_and_its_filters_work(audit, tmp_path):
    probe = """<script>
    const shown = () => [...document.querySelectorAll(".check")].filter((check) => check.offsetHeight).length;
    document.body.style.width = "360px";
    const found = [document.body.scrollWidth, shown()];
    document.querySelector("[value=proved]").click();
    document.title = [...found, shown()].join(" ");
    </script></body>"""
    (tmp_path / "probe.html").write_text(report(audit, tmp_path / "r.html").replace("</body>", probe), encoding="utf-8")
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"
    flags += " --window-size=500,800 --dump-dom" + " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [CHROMIUM, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "probe.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    unproved = sum(result.status != "proved" for result in audit.results.values())
    assert re.search("<title>(.*?)</title>", dom)[1] == f"360 {len(audit.results)} {unproved}"


def test_markdown_has_each_flaw_with_its_witness_repair_and_consequence(audit, tmp_path):
    text = report(audit, tmp_path / "report.md")
    finding = text[text.index("### 1. (5)") : text.index("### 2.")]
    assert all(words in finding for words in ("At $T = 1$", "**Repair** (fully proved)", r"T \ge 4$", "It needs T"))
    assert "No check covers: (6)" in text.partition("## What was not checked")[2]
    page = Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))
    assert {tag for tag, _ in page.tags} <= {"h1", "h2", "h3", "p", "ul", "li", "strong", "code"}
    assert all(hostile in page.text for hostile in HOSTILE)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_obeys_no_label(audit, tmp_path):
    text = report(audit, tmp_path / "appendix.tex")
    assert text.isascii() and r"\input" not in text and r"50\%" in text and "C_{0} = 2" in text
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "appendix.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("name", "words"), [("paper.tex", "is not a report"), ("report.pdf", "must end in")])
def test_a_report_never_replaces_a_manuscript(verify_command, name, words):
    Path("paper.tex").write_text("my work")
    run = verify_command("audit", "--report", name)
    assert run.status == 2 and words in run.err and Path("paper.tex").read_text() == "my work"


def test_results_show_as_mathematics_in_a_notebook(audit):
    result = verify.prove("sqrt(x) <= x for x in [0, 1]")
    assert "<msqrt>" in result._repr_html_() and "refuted" in result._repr_html_()
    assert result._repr_latex_().startswith(r"$\displaystyle \sqrt{x} \le x")
    page = Page(audit._repr_html_())
    assert "script" not in [tag for tag, _ in page.tags] and HOSTILE[0] in page.text
    assert all(result._repr_html_() and result._repr_latex_() for result in audit.results.values())
