"""What cannot be read is refused with its place, its cause and, where there is one, the spelling to use."""

import pickle
import sys

import pytest

from verify.kernel import syntax
from verify.kernel.errors import InputError, Rejected, require
from verify.kernel.parser import parse, parse_definitions, parse_expression, parse_plainly, parse_term, scope_of
from verify.kernel.terms import num, var

DOMAIN = "write a domain as `x in [0, 1]`, `x in (0, oo)` or `n in 1..oo`"
ORDER = "the order is RELATION for ... if ... where ..."
INFINITE = "oo is not a number; it may stand only at the end of a range, a sum or an integral"
RANGE = "a range runs from a number or -oo to a number or oo"
RELATION = "expected a relation; compare two sides with <=, <, >=, >, == or !="
PIECEWISE = "wrong arguments for piecewise; write piecewise(condition, value, ..., otherwise)"
DIFF = "wrong arguments for diff; write diff(expr, x) or diff(expr, x, at)"
EXPONENT = "a decimal exponent may reach 100000; write a larger one as 10^(...)"


def no_domain(name, hint=""):
    return f"the variable {name} has no domain; {hint}add `for {name} in [a, b]`, or `for {name} in a..b` for integers"


def check(marked, message, read=parse):
    """The fault lies after the mark."""
    with pytest.raises(InputError) as refusal:
        read(marked.replace("▸", ""))
    lines = marked.partition("▸")[0].split("\n")
    assert str(refusal.value) == f"line {len(lines)}, column {len(lines[-1]) + 1}: {message}"


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("▸", "expected a number, a name or '(', found the end"),
        ("\n1 >\n  ▸* 2\n", "expected a number, a name or '(', found '*'"),
        ("\n1 > ▸* 2", "expected a number, a name or '(', found '*'"),
        ("1 > 2 ▸3", f"expected the end, found '3'; {ORDER}"),
        ("1 > 0 if 1 > 0 ▸for x in R", f"expected the end, found 'for'; {ORDER}"),
        ("(1 > 0▸", "expected ')', found the end; a '(' is still open"),
        ("[1▸) > 0", "expected ']', found ')'; a '[' is still open"),
        ("(1▸, 2) > 0", "expected ')', found ','; a '(' is still open"),
        ("[1, 2▸) > 0", "expected ']', found ')'; a '[' is still open"),
        ("|1 ▸> 0|", "expected '|', found '>'; a '|' is still open"),
        ("‖v ▸> 0", "expected '‖', found '>'; a '‖' is still open"),
        ("⟨u, v ▸> 0", "expected '⟩', found '>'; a '⟨' is still open"),
        ("sin(1 > 0▸", "expected ')', found the end; the bracket after sin is still open"),
        ("1 > 0 for ▸2 in R", "expected a name, found '2'"),
        ("1 > 0 for x ▸> 0", f"expected 'in', found '>'; {DOMAIN}"),
        ("1 > 0 for x in [0▸; 1]", f"expected ',', found ';'; {DOMAIN}"),
        ("1 > 0 for x in [0, 1▸", f"expected ')' or ']', found the end; {DOMAIN}"),
        ("1 > 0 for x in N▸", f"expected '..', found the end; {DOMAIN}"),
        ("1 > 0 for x in (0)▸, y in (0, 1)", f"expected '..', found ','; {DOMAIN}"),
        ("1 > 0 for x in R^(▸", "expected a number, a name or '(', found the end"),
        ("1 > 0 for x in R^(1, 2▸, 3)", "expected ')', found ','; write `v in R^n` or `A in R^(m x n)`"),
        ("1 > 0 for x in R²▸(2)", f"expected the end, found '('; {ORDER}"),
        ("1 > 0 where ▸2 = 1", "expected a name to define, found '2'; write `where h(u) = ...`"),
        ("1 > 0 where f(x ▸= 1", "expected ')', found '='"),
        ("1 > 0 where f(x: ▸real) = 1", "expected vector or matrix after ':'"),
        (
            "1 > 0 where x ▸> 0",
            "expected '=', found '>'; a definition reads `h(u) = ...`; a condition goes after `if`",
        ),
        ("▸1e100001 > 0", EXPONENT),
        ("▸0.1e-100000 > 0", EXPONENT),
        ("▸1e+000000001 > 0", EXPONENT),
    ],
)
def test_bad_grammar(marked, message):
    check(marked, message)


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("1/2▸x", "this product after '/' can be read in two ways; write a/(b*x) or (a/b)*x"),
        ("1/2▸(x)", "this product after '/' can be read in two ways; write a/(b*(...)) or (a/b)*(...)"),
        ("e^2▸x", "this product after '^' can be read in two ways; write a^(b*x) or a^b*x"),
        ("2*--e^2▸x", "this product after '^' can be read in two ways; write a^(b*x) or a^b*x"),
        ("√2▸x", "this product after '√' can be read in two ways; write sqrt(a*x) or sqrt(a)*x"),
        ("3!▸!", "'!!' can be read in two ways; write factorial(factorial(n)), or a prod(...)"),
        ("2 ▸³√8", "³√ can be read in two ways; write a^(1/n) for a root"),
        ("|2|x▸| - 1|", "these bars can be paired in two ways; write abs(...), or put * in each product"),
        ("|2|-(x)▸| - 1|", "these bars can be paired in two ways; write abs(...), or put * in each product"),
        ("2▸ⁿ", "ⁿ has a raised letter; write a power with ^"),
        ("(x)▸ₙ", "the subscript ₙ follows no name"),
        ("sum(l, ▸ℓ, 1, 2) > 0 for l in R", "ℓ and l are the same name; rename one"),
    ],
)
def test_what_can_be_read_in_two_ways(marked, message):
    check(marked, message)


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("1 + ▸x > 0", no_domain("x")),
        ("▸xz > 0 for x in R", no_domain("xz")),
        ("▸xy > 0 for x, y in R", no_domain("xy", "write x*y for the product, or ")),
        ("▸ln > 0", no_domain("ln", "write ln(...) for the function, or ")),
        ("▸beta > 0", no_domain("beta", "write beta(...) for the function, or ")),
        ("▸I > 0 for x in R where c = 1", no_domain("I")),
        ("▸x > 0 for v in R^2", no_domain("x")),
        ("A <= ▸I for A in R^(2, 3)", "the variable I has no domain; write eye(d) for the identity of size d"),
        ("A^▸T == A for A in R^(2, 2)", "the variable T has no domain; write transpose(A), or dot(u, A*v)"),
        ("▸SINN(1) > 0", "unknown function SINN; did you mean sin?"),
        ("▸risq(1) > 0 where risk(u) = u", "unknown function risq; did you mean risk?"),
        ("▸risq(1) > 0 for risk in R", "unknown function risq; define it with `where risq(x) = ...`"),
        ("▸x(1 - x) > 0 for x in R", "x is a variable here, not a function; write x*(...)"),
        ("▸gamma(2) > 0 for gamma in R", "gamma is a variable here, not a function; write gamma*(...)"),
        ("▸π(2) > 0", "π is a constant, not a function; write π*(...)"),
        ("x > 0 for x in R, ▸x in Z", "x cannot be given a domain here: the name is taken"),
        ("1 > 0 for ▸∞ in R", "∞ cannot be bound: the name is taken"),
        ("sum(1, ▸oo, 1, 2) > 0", "oo cannot be bound: the name is taken"),
        ("x > 0 for x ▸in [y, 1], y in R", "this domain uses y, which is not listed before it; list y first"),
        ("x > 0 for x ▸in [0, c] where c = x", "this domain uses x, which is not listed before it; list x first"),
        ("x > 0 for x in R where ▸x = 1", "x has both a domain and a definition"),
        ("a > 0 where a = 1, ▸a = 2", "a is defined twice"),
        ("a > 0 where c = a, ▸a = b, b = a", "circular definitions: a, b"),
        ("1 > 0 where ▸f(n) = f(n - 1)", "circular definitions: f"),
        ("v == v for v in R^▸rows(I)", "circular definitions: I"),
        ("1 > 0 where ▸f(a, a) = a", "f repeats a parameter"),
        ("sum(▸c, k, 1, 2) > 0 for k in Z where c = k", "k is bound here, and c uses the outer k; rename one"),
        ("(f(1) ▸> 0 for x in R) for x in R where f(u) = x", "x is bound here, and f uses the outer x; rename one"),
        (
            "exp(1) ▸== e where e = unknown",
            "e is an unknown, and is also used in another meaning; rename the unknown",
        ),
        (
            "ln(2) ▸== log(2) where log(x) = unknown",
            "log is an unknown, and is also used in another meaning; rename the unknown",
        ),
    ],
)
def test_bad_names(marked, message):
    check(marked, message)


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        *((f"{claim} for x in R", RELATION) for claim in ("1 ▸+ 1", "1 ▸- 1", "1▸*2", "2▸x", "1▸/x", "▸-x", "▸√x")),
        *((claim, RELATION) for claim in ("3▸!", "3▸^2", "3▸²", "▸|3|", "▸(3)", "▸3", "▸e", "▸‖[1, 2]‖", "▸[1, 2]")),
        ("1 > 0 if ▸1", RELATION),
        ("1 > 0 or ▸1", RELATION),
        ("holds(▸1)", RELATION),
        ("▸(1 < 2) + 1 > 0", "expected a number, found a relation"),
        ("sin(0 ▸< 1 < 2) > 0", "expected a number, found a relation"),
        ("sin(0 ▸< 1 and 1 < 2) > 0", "expected a number, found a relation"),
        ("sin(0 ▸< 1 or 1 < 2) > 0", "expected a number, found a relation"),
        ("integer(▸[1, 2])", "expected a number, found a vector"),
        ("1 < ▸oo", INFINITE),
        ("1 > ▸-oo", INFINITE),
        ("defined(▸oo)", INFINITE),
        ("x > 0 for x ▸in [oo, oo]", RANGE),
        ("x > 0 for x ▸in [0, -oo]", RANGE),
        ("x > 0 for x ▸in (1 < 2)..3", RANGE),
        ("▸sum(k, k, 1, [1, 2]) > 0", RANGE),
        ("v == v for v in R^▸oo", INFINITE),
        ("v == v for v in R^▸[1, 2]", "eye takes a number; it has a vector"),
        ("v == v for v ▸in R^(oo, 2)", RANGE),
        ("v == v for v ▸in R^(2, oo)", "an array has a finite size; write `for d in 1..oo, v in R^d`"),
        ("v == v for v ▸in R^(-oo, 2)", "an array has a finite size; write `for d in 1..oo, v in R^d`"),
        ("▸sin(1, 2) > 0", "sin takes 1 argument, not 2"),
        ("▸min(1) > 0", "min takes 2 arguments, not 1"),
        ("▸beta(1, 2, 3) > 0", "beta takes 2 arguments, not 3"),
        ("▸integer()", "integer takes 1 argument, not 0"),
        ("▸f > 0 where f(u) = u", "f takes 1 argument, not 0"),
        ("▸sum(k, k, 2) > 0", "wrong arguments for sum; write sum(expr, k, a, b)"),
        ("▸integral(1, 2, 0, 1) > 0", "wrong arguments for integral; write integral(expr, k, a, b)"),
        ("▸diff(1) > 0", DIFF),
        ("▸diff(x, x, 0, 1) > 0", DIFF),
        ("diff(1, ▸pi) > 0", "pi is not a scalar variable"),
        ("diff(1, ▸v) > 0 for v in R^2", "v is not a scalar variable; write grad(..., v)"),
        ("diff(n, ▸n) > 0 for n in Z", "n is an integer; write diff(..., n, n) to vary it as a real"),
        ("▸piecewise(1) > 0", PIECEWISE),
        ("▸piecewise(1 > 0, 1) > 0", PIECEWISE),
        ("▸piecewise(1 > 0, 1, 1 > 0, 2) > 0", PIECEWISE),
        ("piecewise(▸defined(1), 1, 0) > 0", "a condition of piecewise is made of relations, `and` and `or`"),
        ("f(▸1) > 0 where f(v: vector) = 1", "expected a vector, found a number"),
        (
            "f(▸[1, 2]) > 0 where f(u) = u",
            "expected a number, found a vector; declare the parameter as in `f(x: vector) = ...`",
        ),
        (
            "f(▸[1, 2]) > 0 where f(u) = g(2*u), g(u) = unknown",
            "expected a number, found a vector; declare the parameter as in `f(x: vector) = ...`",
        ),
    ],
)
def test_bad_sorts_and_arguments(marked, message):
    check(marked, message)


def test_each_way_of_reading_checks_what_it_is_given():
    scope = parse_definitions("c = x, e = unknown", scope_of([var("x")]))
    clash = "e is an unknown, and is also used in another meaning; rename the unknown"
    check("c ▸> 0 for x in R", "x is bound here, and c uses the outer x; rename one", lambda text: parse(text, scope))
    check("exp(1) ▸> e", clash, lambda text: parse(text, scope))
    check("1 ▸+ 1", RELATION, parse_plainly)
    check("1 ▸> 0", "expected a number, found a relation", parse_expression)
    check("▸x(1)", "x is a variable here, not a function; write x*(...)", lambda text: parse_term(text, scope))
    check("▸a where a = 1", RELATION, parse_term)


def test_brackets_nest_up_to_the_limit_and_any_number_may_follow_each_other():
    depth = syntax.MAX_NESTING - 1
    assert parse_term("(" * depth + "1" + ")" * depth) is num(1)
    assert parse_term("1" + "+(1)" * 2 * depth).depth == 2 * depth + 1
    for opening in ("(", "1 + ("):
        check(opening * (depth + 1) + "▸1", "brackets, signs and powers may nest 300 deep")


def test_a_text_and_its_exponents_may_reach_their_limits():
    assert parse_term("1".rjust(syntax.MAX_LENGTH)) is num(1)
    assert parse_term("1.0e100001") is num(10**100_001)
    with pytest.raises(InputError, match="may have 500000 characters"):
        parse_term("1".rjust(syntax.MAX_LENGTH + 1))


def test_the_middle_of_a_chain_counts_twice():
    middle = "piecewise(0<1+1<2,3,4)"  # 14 symbols, and 3 of them again
    for text, repeated in [("0<1", 0), ("0<1+1<2<3", 3 + 1), (f"0<{middle}<5", 3 + 14 + 3), (f"0<1<2<{middle}", 2 + 3)]:
        grammar = syntax.Grammar(text)
        grammar.whole()
        assert grammar.repeated == repeated


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("piecewise(0 < " * 40 + "1" + " < 1, 0, 1)" * 40 + " > 0", "chains of relations may repeat"),
        ("a40 > 0 where a0 = 3, " + ", ".join(f"a{n + 1} = a{n}/(1/a{n})" for n in range(40)), "a quotient of numbers"),
        ("a40 > 0 where a0 = e, " + ", ".join(f"a{n + 1} = a{n} + a{n}" for n in range(40)), "a term may be"),
    ],
    ids=["chains", "quotients", "sums"],
)
def test_a_short_text_that_doubles_again_and_again_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_the_argument_of_defined_is_read_once():
    assert parse("defined(" * 60 + "1" + ")" * 60).claim.depth == 61


@pytest.mark.parametrize("text", ["{} > 0", "0 < 1 for v in R^({})"])
def test_a_sum_that_is_deeper_than_the_stack_is_refused(text):
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(600)
    try:
        with pytest.raises(InputError, match="too many operations in a row"):
            parse(text.format("1+" * 300 + "1"))
    finally:
        sys.setrecursionlimit(limit)


def test_an_error_keeps_its_parts_between_processes():
    error = InputError("no", 2, 3, "say yes")
    copy = pickle.loads(pickle.dumps(error))
    assert copy.args == (copy.message, copy.line, copy.column, copy.hint) == ("no", 2, 3, "say yes")
    assert (str(copy), str(InputError("no"))) == ("line 2, column 3: no; say yes", "no")


def test_a_requirement_names_what_fails():
    require([0], "it is empty")
    with pytest.raises(Rejected, match=r"^it is empty$"):
        require([], "it is empty")
