"""`n!=1`, the room that the numbers of a text may take, and statements in which one name hides another."""

import pytest

from verify.kernel import syntax
from verify.kernel.errors import InputError
from verify.kernel.parser import parse, parse_plainly
from verify.kernel.printer import show

DOMAINS = " for n in 0..1, x in [2, 3]"


@pytest.mark.parametrize(
    "claim",
    [
        "n!=1", "n!=n", "3!=6", "x + n!=1", "x - n!=1", "x*n!=1", "x/n!=1", "x*-n!=1", "(n + 1)!=2", "x > 0 and n!=1",
        "x > 0 or (n!=1)", "x!=gamma(x + 1)", "x!=Gamma(x + 1)", "x!=Γ(x + 1)", "x!=x*(x - 1)!",
    ],
)  # fmt: skip
def test_a_factorial_equation_is_not_read_as_an_inequation(claim):
    with pytest.raises(InputError, match="'!=' can be read in two ways; write n != 1, or n! == 1") as refusal:
        parse(claim + DOMAINS)
    assert refusal.value.column == claim.index("!=") + 1
    assert parse_plainly(claim + DOMAINS).formula is parse(claim.replace("!=", " != ") + DOMAINS).formula


@pytest.mark.parametrize(
    "text",
    [
        *(claim + DOMAINS for claim in ("n!=0", "x!=1", "n + x!=1", "-n^2!=2", "x!=n", "n≠1", "n !=1", "n<1")),
        f"x > 0{DOMAINS} if n!=1",
        f"piecewise(n!=1, 1, 0) >= 0{DOMAINS}",
    ],
)
def test_an_inequation_that_nobody_means_otherwise_is_read(text):
    assert parse(text).formula is parse(text.replace("!=", " != ")).formula


def test_many_long_numbers_are_refused_where_they_pass_the_limit():
    with pytest.raises(InputError, match="the numbers of a text may have 100000000 bits") as refusal:
        parse("max(" + "1e99999," * 400 + "0) > 0")
    assert refusal.value.column == 5 + 8 * 301


@pytest.mark.parametrize(
    ("text", "bits"),
    [
        ("255 > 3", 8 + 2),
        ("255/2 > pi", 8 + 2 + 8),
        ("-255 > pi", 8 + 8),
        ("f(255) > pi where f(x) = -x + x/7 + x/15 + x", 8 + 3 + 4 + 3 * (8 + 4)),
        ("f(255, 3) > pi where f(x, y) = x/y", 8 + 2 + (8 + 2)),
        ("f(pi) > pi where f(x) = x/7", 3),
    ],
)
def test_the_numbers_that_are_typed_and_those_that_are_formed_count(monkeypatch, text, bits):
    monkeypatch.setattr(syntax, "MAX_NUMBER_BITS", bits)
    assert parse(text).claim.op == ">"
    monkeypatch.setattr(syntax, "MAX_NUMBER_BITS", bits - 1)
    with pytest.raises(InputError, match=r"bits; write 10\^"):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "(x >= 0 for x in [0, 1]) for x in [-1, 1]",
        "(x >= y for x in 0..1, z in 0..1 if x > 0) for x in [-1, 1], y in 0..1",
        "((x >= 0 for x in [0, 1]) for x in [0, 2]) for x in [0, 3]",
        "e() == e + pi()*pi for e in [0, 1], pi in [0, 1]",
        "Gamma(x) > gamma + log(x) for gamma in [1, 2], x in [1, 2]",
        "Γ(2) > gamma + Gamma for gamma in [1, 2], Gamma in [1, 2]",
    ],
)
def test_a_statement_with_a_hidden_name_prints_as_it_is_read(text):
    assert str(parse_plainly(text)) == text


def test_a_term_of_a_certificate_keeps_the_built_in_name():
    assert show(parse("Gamma(gamma) > 0 for gamma in [1, 2]").claim) == "gamma(gamma) > 0"


@pytest.mark.parametrize("claim", ["e(1) > 0", "x() > 0"])
def test_only_a_constant_is_called_with_nothing(claim):
    with pytest.raises(InputError, match="is a variable here"):
        parse(f"{claim} for e, x in [0, 1]")
