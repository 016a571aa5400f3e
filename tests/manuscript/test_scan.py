from pathlib import Path

import pytest

PAPER = r"""\documentclass{article}
\newcommand{\sq}[1]{\left(#1\right)^2}
\def\eps{\varepsilon}
\DeclareMathOperator{\erf}{erf}
\newtheorem{thm}{Theorem}[section]
\newtheorem{lem}[thm]{Lemma}
\begin{document}
\section{Results}
\begin{thm}\label{main} For $x \in [0, 1]$,
\begin{equation}\label{eq:main} \sq{1 - x} \le 1. \end{equation}
\end{thm}
\begin{lem} For sufficiently large $n$,
\[ \erf(\eps) \le n \] % \[ 1 \le 0 \]
\end{lem}
\input{proof}
\end{document}
\[ 2 \le 1 \]
"""
PROOF = r"""\begin{proof}[Proof of Theorem~\ref{main}]
\begin{align}
  \sq{1 - x} &= 1 - 2x \nonumber \\
             &\quad + x^2 \\
             &\le 1 - x \le 1 && \text{(since $x \le 1$)} \\
  \|v\|      &\le 1
\end{align}
\end{proof}
"""


def links(run):
    return {link["label"]: link.get("statement") for row in run.rows for link in row.get("links", ())}


@pytest.fixture
def scan(verify_command):
    def run(text, name="paper.tex", *options):
        Path(name).write_bytes(text.encode())
        Path("proof.tex").write_text(PROOF)
        return verify_command("scan", name, "--json", *options)

    return run


def test_displays_have_their_labels_numbers_places_and_links(scan):
    run = scan(PAPER)
    assert run.status == 0
    assert [(r["item"], r["number"], r["file"], r["line"], r["within"]) for r in run.rows if "item" in r] == [
        ("eq:main", "1", "paper.tex", 10, "Theorem 1.1"),
        ("display 2", None, "paper.tex", 13, "Lemma 1.2"),
        ("(2)", "2", "proof.tex", 3, "Theorem 1.1"),
        ("(3)", "3", "proof.tex", 5, "Theorem 1.1"),
        ("(4)", "4", "proof.tex", 6, "Theorem 1.1"),
    ]
    assert links(run) == {
        "eq:main": "(1 - x)^2 <= 1",
        "display 2": "erf(varepsilon) <= n",
        "(2)": "(1 - x)^2 == 1 - 2*x + x^2",
        "(3) link 1": "1 - 2*x + x^2 <= 1 - x",
        "(3) link 2": "1 - x <= 1",
        "(4)": None,
    }
    assert run.rows[1]["flags"] == ["sufficiently large"] and "norms" in run.rows[4]["links"][0]["unread"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\u00a0").replace("-", "\u2212"),
    ],
)
def test_a_manuscript_as_people_save_it_reads_as_the_clean_one(scan, save):
    clean, saved = scan(PAPER), scan(save(PAPER))
    assert links(saved) == links(clean)
    assert [(row["line"], row.get("flags")) for row in saved.rows] == [(r["line"], r.get("flags")) for r in clean.rows]


def test_markdown_as_models_write_it(scan):
    text = "\n".join([
        "**Lemma 2.** It costs $5, or 50%.", "", "## Proof of Lemma 1", r"$$ a \le b $$ (7)", "",
        r"$$\le c \tag{8}$$", "", "```", r"$$ 1 \le 0 $$", "```", r"\[ x^2 \ge 0 \]",
        "$$", r"\begin{aligned} u &< v \\ &< w \end{aligned}", "$$",
    ])  # fmt: skip
    run = scan(text, "proof.md")
    assert list(links(run).values()) == ["a <= b", "b <= c", "x^2 >= 0", "u < v", "v < w"]
    assert [(row["item"], row["within"]) for row in run.rows[:2]] == [("(7)", "Lemma 1"), ("(8)", "Lemma 1")]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (r"\def\a{\a\a} \[ \a \le 1 \]", "expands without end"),
        (r"\newcommand{\a}[1]{\a{#1#1}} \[ \a{x} \le 1 \]", "expands without end"),
        (r"\input{absent}", "names no file"),
        (r"\input{../outside}", "leaves the manuscript's folder"),
        (r"\input{link}", "leaves the manuscript's folder"),
        (r"\input{paper}", "includes itself"),
        (r"\begin{equation} x \le 1", "never closed"),
        (r"\begin{proof}", "never closed"),
        (r"\newcommand{\a}{x", "is missing"),
    ],
)
def test_a_fault_gets_its_file_and_line_and_the_rest_is_scanned(scan, fault, words):
    Path("inner").mkdir()
    Path("outside.tex").write_text(r"\[ s \le 1 \]")
    Path("inner/link.tex").symlink_to(Path("outside.tex").resolve())
    run = scan(f"\\[ a \\le 1 \\]\n{fault}\n\n\\[ b \\le 1 \\]", "inner/paper.tex")
    assert run.status == 2 and "paper.tex:2: " in run.err and words in run.err
    assert list(filter(None, links(run).values())) == ["a <= 1", "b <= 1"]


@pytest.mark.parametrize(
    ("name", "words"), [("absent.tex", "No such file"), ("paper.pdf", "not UTF-8"), (".", "directory")]
)
def test_what_is_no_manuscript_is_refused(verify_command, name, words):
    Path("paper.pdf").write_bytes(b"%PDF-1.5\n\xe2\xe3\xcf\xd3")
    run = verify_command("scan", name)
    assert run.status == 2 and words in run.err


def fill_in_the_starter():
    starter = Path("audit_paper.py")
    text = starter.read_text().replace('# paper.variables("x', 'paper.variables("x')
    restriction = 'manuscript.restrict("Lemma 1.2", "for n in 1..oo, varepsilon in (0, 1)")'
    starter.write_text(text.replace("manuscript.add_checks()", f"{restriction}\nmanuscript.add_checks()"))


def test_the_starter_audit_is_never_overwritten_and_follows_the_manuscript(scan, verify_command):
    scan(PAPER)
    fill_in_the_starter()
    edited = Path("audit_paper.py").read_text()
    run = verify_command("audit", "audit_paper.py", "--json", "--jobs", 1)
    assert [row["status"] for row in run.rows] == ["proved"] * 4 + ["open"] and run.status == 3
    assert "kept audit_paper.py" in scan(PAPER.replace(r"\le 1. ", r"\le x. ")).err
    assert Path("audit_paper.py").read_text() == edited
    run = verify_command("audit", "audit_paper.py", "--jobs", 1)
    assert run.status == 1 and "4 certificates replayed, 1 checks searched" in run.out


def test_text_from_a_manuscript_never_becomes_code(scan, verify_command):
    hostile = '"); open("made", "w") # \'\'\' \\\\'
    scan(f"\\title{{{hostile}}}\n\\begin{{equation}}\\label{{{hostile}}} y := 2 \\end{{equation}}")
    run = verify_command("audit", "audit_paper.py", "--json")
    assert [(row["item"], row["status"]) for row in run.rows] == [(hostile, "definition")]
    assert not Path("made").exists()
