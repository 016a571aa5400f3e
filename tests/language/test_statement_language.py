import operator
import random

import pytest

from verify.kernel import syntax
from verify.kernel.errors import InputError
from verify.kernel.parser import parse
from verify.language.latex import read_latex
from verify.language.typeset import latex, mathml

XY = " for x in [0, 1], y in [0, 1], n in 1..oo"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("-x^2 < 0", "-(x^2) < 0"),
        ("2^3^x > 0", "2^(3^x) > 0"),
        ("2^-x*y > 0", "(2^(-x))*y > 0"),
        ("x/y/2 > x - y - 1", "(x/y)/2 > (x - y) - 1"),
        ("0.1 = 1e-1", "1/10 == 1/10"),
        ("2x + 3(y + 1)(x - 1) > 0", "2*x + 3*(y + 1)*(x - 1) > 0"),
        ("x**2 ≤ ln(2) − π·y × 3", "x^2 <= log(2) - pi*y*3"),
        ("x² ≠ √y ≥ y⁻¹", "x^2 != sqrt(y) and sqrt(y) >= y^(-1)"),
        ("|x - |y|| < n!", "abs(x - abs(y)) < factorial(n)"),
        ("-n!^2 < arcsin(x)", "-(factorial(n)^2) < asin(x)"),
        ("\ufeffx\u00a0<\r\n\ty", "x < y"),
        ("max(x, y, 2) > e", "max(max(x, y), 2) > exp(1)"),
        ("x < y or y < x and x < 1", "x < y or (y < x and x < 1)"),
    ],
)
def test_spellings_and_precedence(typed, meant):
    assert parse(typed + XY).formula is parse(meant + XY).formula


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("x < y for x, y ∈ (-∞, inf)", "x < y for x in (-oo, oo), y in (-oo, oo)"),
        ("x < n for x in R and n in Z", "x < n for x in (-oo, oo), n in -oo..oo"),
        ("k < n for n in 1…oo, k in (n + 1)..2*n", "k < n for n in 1..oo, k in n + 1..2*n"),
        ("f(g(x)) > 0 for x in [0, 1] where f(u) = g(u) + x, g(x) = x^2", "(x^2)^2 + x > 0 for x in [0, 1]"),
        ("log(2) > pi where log(u) = u, pi = 3", "2 > 3"),
    ],
)
def test_domains_and_definitions(typed, meant):
    assert parse(typed).formula is parse(meant).formula


def test_a_bound_name_hides_a_built_in_and_a_sum_captures_nothing():
    statement = parse("e*gamma > lambda for e, gamma, lambda in [0, 1]")
    assert statement.claim.free == set(statement.variables)
    body = parse("f(k) > 0 for k in 1..9 where f(u) = sum(u*k, k, 1, 3)").claim.args[0].args[0]
    assert body.args[0] is not body.args[1]


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("1/2x > 0 for x in [1, 2]", 1, 4, "write a/(b*x) or (a/b)*x"),
        ("e^2x > 0 for x in [1, 2]", 1, 4, "write a^(b*x) or a^b*x"),
        ("√2x > 0 for x in [1, 2]", 1, 3, "write sqrt(a*x)"),
        ("3!! > 0", 1, 3, "two ways"),
        ("x > 0\n  for y in [0, 1]", 1, 1, "the variable x has no domain"),
        ("x > 0\n  for x in [0; 1]", 2, 14, "write a domain as"),
        ("xy > 0 for x, y in [0, 1]", 1, 1, "write x*y for the product"),
        ("1 + sinn(1) > 0", 1, 5, "did you mean sin?"),
        ("sin(1, 2) > 0", 1, 1, "takes 1 argument, not 2"),
        ("sin(1 > 0", 1, 10, "still open"),
        ("x(1 - x) > 0 for x in [0, 1]", 1, 1, "write x*(...)"),
        ("1 + 1", 1, 3, "expected a relation"),
        ("(1 < 2) + 1 > 0", 1, 1, "found a relation"),
        ("1 < oo", 1, 5, "oo is not a number"),
        ("x > 0 for x in [y, 1], y in [0, 1]", 1, 13, "list y first"),
        ("x > 0 for x in [0, 1], x in [0, 2]", 1, 24, "the name is taken"),
        ("x > 0 if x > 1 for x in [0, 1]", 1, 16, "the order is"),
        ("a > 0 where a = b, b = a", 1, 13, "circular definitions"),
        ("sum(k, 1, 2) > 0", 1, 1, "write sum(expr, k, a, b)"),
        ("__import__('os') > 0", 1, 12, "expected a number"),
        ("", 1, 1, "found the end"),
    ],
)
def test_an_error_has_its_place_and_a_hint(text, line, column, words):
    with pytest.raises(InputError) as refusal:
        parse(text)
    assert (refusal.value.line, refusal.value.column) == (line, column) and words in str(refusal.value)


DOUBLING = ", ".join(f"f{n + 1}(u) = f{n}(f{n}(u))" for n in range(40))
PAST_A_LIMIT = {
    "brackets": "(" * 100_000 + "1" + ")" * 100_000 + " > 0",
    "calls": "sin(" * 50_000 + "1" + ")" * 50_000 + " > 0",
    "signs": "-" * 100_000 + "1 > 0",
    "tower": "2^" * 100_000 + "2 > 0",
    "terms": "pi + " * 90_000 + "1 > 0",
    "length": " " * syntax.MAX_LENGTH + "1 > 0",
    "exponent": "1e999999999 > 0",
    "definitions": f"f40(pi) > 0 where f0(u) = u + u, {DOUBLING}",
    "variables": "1 > 0 for " + ", ".join(f"x{n} in [0, 1]" for n in range(20_000)),
}


@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(kind):
    with pytest.raises(InputError, match=r"may|too many"):
        parse(PAST_A_LIMIT[kind])


def random_expression(rng, depth, names=("x", "y", "n")):
    def inner(more=()):
        return random_expression(rng, depth - 1, (*names, *more))

    if depth == 0 or rng.random() < 0.15:
        return rng.choice([*names, *names, "2", "3", "10", "0.25", "pi"])
    shapes = [
        *(lambda op=op: f"({inner()}){op}({inner()})" for op in "+-**//^"),
        lambda: f"-({inner()})",
        lambda: f"{rng.choice(['sin', 'log', 'exp', 'sqrt', 'abs', 'floor', 'factorial', 'gamma'])}({inner()})",
        lambda: f"{rng.choice(['min', 'max', 'binomial'])}({inner()}, {inner()})",
        lambda: f"{rng.choice(['sum', 'prod'])}({inner('k')}, k, 1, n)",
        lambda: f"integral({inner('t')}, t, 0, y)",
    ]
    return rng.choice(shapes)()


def random_claims(count):
    rng = random.Random(0)
    return [f"{random_expression(rng, 4)} {rng.choice(['<', '>=', '=='])} 1" for _ in range(count)]


def test_what_is_printed_reads_back_as_the_same_term():
    for claim in random_claims(500):
        statement = parse(claim + XY)
        assert parse(str(statement)).formula is statement.formula, claim


def residue(term, prime=2**61 - 1):
    """Arithmetic modulo a prime, with all else hashed. Typeset products do not show how they are grouped."""
    args = [residue(arg) for arg in term.args]
    if term.op == "num":
        return int(term.value.p) * pow(int(term.value.q), -1, prime) % prime
    if term.op == "div":
        return args[0] * pow(args[1], prime - 2, prime) % prime
    if term.op in ("add", "sub", "mul", "neg"):
        return getattr(operator, term.op)(*args) % prime
    return hash((term.op, term.value, *args)) % prime


def test_typeset_latex_is_read_back_as_it_was_or_refused():
    read = 0
    for claim in random_claims(600):
        try:
            reading = read_latex(latex(claim) + XY)
        except InputError:
            continue
        read += 1
        assert residue(parse(reading).claim) == residue(parse(claim + XY).claim), latex(claim)
    assert read > 400


def test_vectors_are_typeset():
    typeset = latex("dot(v, inv(A)*v) <= norm(v)^2 for d in 1..oo, v in R^d, A in R^(d x d)")
    assert all(part in typeset for part in (r"\langle v, A^{-1} v\rangle", r"v\right\|^{2}", r"R}^{d \times d}"))


def test_a_name_with_a_superscript_gets_no_second_one():
    assert latex("inv(K_star) < transpose(A') + x'^2").count(r"})^{") == 3


def test_mathml_is_made_for_every_statement():
    assert all(mathml(claim + XY).startswith("<math") for claim in random_claims(60))


def test_damaged_text_is_read_or_refused_and_never_crashes():
    rng, read = random.Random(1), 0
    texts = [f"{claim}{XY} if x < y where f(u) = u" for claim in random_claims(200)]
    pieces = [
        *"()[],|!^-=.'√²∞",
        "..",
        " for ",
        " if ",
        " where ",
        " in ",
        "oo",
        "diff(",
        "piecewise(",
        "unknown",
        "\0",
    ]
    for _ in range(4000):
        text = rng.choice(texts)
        cut = rng.randrange(len(text))
        try:
            statement = parse(text[:cut] + rng.choice(pieces) + text[cut + rng.randrange(3) :])
        except InputError as error:
            assert error.column
            continue
        read += 1
        assert parse(str(statement)).formula is statement.formula
    assert read > 100
