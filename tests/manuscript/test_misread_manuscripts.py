"""Manuscripts that were once read with another meaning than the one in print."""

import pytest

from verify.manuscript.chains import read_links
from verify.manuscript.document import read_document


@pytest.fixture
def read(tmp_path):
    def links(text):
        path = tmp_path / "paper.tex"
        path.write_text(text, encoding="utf-8")
        document = read_document(path)
        assert not document.problems
        return read_links(document)

    return links


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        (r"\def\m{n+1}\def\w{2n} \[ \frac1\m \le \frac\w k + \frac{1}\m \]", ["1/(n + 1) <= 2*n/k + 1/(n + 1)"]),
        (r"\def\A{{\mathcal A}}\def\m{n+1} \[ \bar\A \le \frac12\m \]", ["A_cal_bar <= 1/2*n + 1"]),
        (r"\newif\iflong\longtrue \iflong \def\c{1} \else \def\c{2} \fi \[ \c \le 1 \]", ["1 <= 1"]),
        (r"\newif\iflong \def\c{1} \iflong \ifx a b \else \fi \def\c{2} \fi \[ \c \le 1 \]", ["1 <= 1"]),
        (r"\iffalse \ifx a b \fi \[ 2 \le 0 \] \else \[ 0 \le 9 \] \fi", ["0 <= 9"]),
        (r"\iffalse \[ 2 \le 0 \] \ifdefstring{\a}{b}{c}{d} \fi \[ 0 \le 9 \]", ["0 <= 9"]),
        (r"\begin{align} a &\le b \\ \iffalse &\le c \\ \fi &\le d \end{align}", ["a <= b", "b <= d"]),
        (r"\newif\iflong\longtrue \[ a \le \iflong b \else c \fi + 1 \]", ["a <= b + 1"]),
        (r"\def\c{1} \begin{proof} \def\c{5} \[ \c \le 7 \] \end{proof} \[ \c \le 3 \]", ["5 <= 7", "1 <= 3"]),
        (r"\def\c{1} Thus. {\def\c{5} \[ \c \le 7 \] } \[ \c \le 3 \]", ["5 <= 7", "1 <= 3"]),
        (r"\def\c{1} \begingroup \gdef\c{5} \endgroup \[ \c \le 3 \]", ["5 <= 3"]),
        (r"\def\c{1} \AtBeginDocument{\def\c{5}} \[ \c \le 3 \]", ["5 <= 3"]),
        (r"\[ a \le b \quad \text{(by Jensen)} \quad \le c \]", ["a <= b", "b <= c"]),
        (r"\[ a \le b \quad \text{by Lemma 2}, \quad \text{for } x > 0 \]", ["a <= b for x in (0, oo)"]),
        (r"\[ a \le b \quad \text{(for $x > 0$)} \]", ["a <= b for x in (0, oo)"]),
        (r"\begin{align} a &\le b \wedge c \\ &\le b \end{align}", ["a <= min(b, c)", "min(b, c) <= b"]),
        (r"\begin{align} & a \le b \\ & c \le d \end{align}", ["a <= b", "c <= d"]),
        (
            r"\begin{align} a &\le b && \text{if } x > 0 \\ &\le c && \text{if } x > 0 \end{align}",
            ["a <= b for x in (0, oo)", "b <= c for x in (0, oo)"],
        ),
        (r"\[ x² ≥ 0 \]", ["x^2 >= 0"]),
    ],
)
def test_is_read_as_it_prints(read, text, statements):
    assert [link.statement for link in read(text)] == statements


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"\begin{align} a &\le b && \text{if } x > 0 \\ &\le c && \text{if } x < 0 \end{align}", "different cond"),
        (r"\begin{align} a &\le b c \\ &\quad (d + 1) \le y \end{align}", "may or may not go on"),
        (r"\[ a \le b \quad \text{(assuming $x > 0$)} \]", "assuming"),
        (r"\[ a \le \ifx\a\b b \else c \fi \]", "ifx is not read"),
        (r"\[ \mu_* := 1 \] So \[ \mu^* \le 1 \]", "both be read as mu_star"),
    ],
)
def test_is_not_read(read, text, words):
    assert words in read(text)[-1].problem


def test_a_conditional_that_is_never_closed_is_reported(tmp_path):
    path = tmp_path / "paper.tex"
    path.write_text(r"\iffalse \[ 1 \le 0 \]", encoding="utf-8")
    assert "never closed" in read_document(path).problems[0].text
