import json
import random
from pathlib import Path

import pytest

from verify.kernel.errors import InputError
from verify.kernel.parser import parse
from verify.language.latex import read_latex
from verify.language.latex.lexer import MAX_LENGTH

HERE = Path(__file__).parent
CORPUS = [json.loads(line) for line in (HERE.parent / "corpus/latex.jsonl").read_text(encoding="utf-8").splitlines()]


def table(name):
    return [line.split("  ==>  ") for line in (HERE / name).read_text(encoding="utf-8").splitlines()[1:]]


@pytest.mark.parametrize(("source", "reading"), table("latex_read.txt"))
def test_is_read(source, reading):
    assert read_latex(source) == reading


@pytest.mark.parametrize(("source", "words"), table("latex_refused.txt"))
def test_is_refused(source, words):
    with pytest.raises(InputError) as refusal:
        read_latex(source)
    assert words in str(refusal.value)
    assert 1 <= refusal.value.column <= len(source)


@pytest.mark.parametrize("row", CORPUS, ids=lambda row: row["id"])
def test_corpus_row_has_the_labelled_sides(row):
    from verify.language.symbolic import to_sympy

    names = "x n K T eta L d c c_0 c_1 C_2 Delta_min p q a varepsilon sigma delta t b"
    domains = f" for {', '.join(names.split())} in (0, oo)"
    read, labelled = (to_sympy(parse(text + domains).claim) for text in (read_latex(row["latex"]), row["plain"]))
    assert (read.rel_op, read.lhs.expand(), read.rhs.expand()) == (
        labelled.rel_op,
        labelled.lhs.expand(),
        labelled.rhs.expand(),
    )


def test_known_names_settle_products_and_functions():
    assert read_latex(r"g(1+x) \le 1", functions=["g"]) == "g(1 + x) <= 1"
    assert read_latex(r"g(1+x) \le 1", variables=["g"]) == "g*(1 + x) <= 1"


def test_an_error_in_the_plain_tail_has_its_true_place():
    with pytest.raises(InputError) as refusal:
        read_latex("x \\le 1\n  for x in [0; 1]")
    assert (refusal.value.line, refusal.value.column) == (2, 14)


@pytest.mark.parametrize(
    "source",
    ["x+" * MAX_LENGTH, "{" * 500 + "x" + "}" * 500 + "<1", "(" * 500 + "x" + ")" * 500 + "<1", "|x" * 99 + "<1"],
    ids=["long", "braces", "brackets", "bars"],
)
def test_input_past_a_limit_is_refused(source):
    with pytest.raises(InputError):
        read_latex(source)


def test_damaged_input_is_read_or_refused_and_never_crashes():
    rng = random.Random(0)
    sources = [source for name in ("latex_read.txt", "latex_refused.txt") for source, _ in table(name)]
    readings = 0
    for _ in range(3000):
        first, second = rng.choice(sources), rng.choice(sources)
        cut, start = rng.randrange(len(first)), rng.randrange(len(second))
        damaged = first[:cut] + second[start : start + rng.randrange(9)] + first[cut + rng.randrange(4) :]
        try:
            readings += bool(read_latex(damaged))
        except InputError:
            continue
    assert readings > 100
