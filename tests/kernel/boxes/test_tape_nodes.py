"""The straight-line code of a goal, against forms derived by hand. Stored trees of boxes rest on these forms."""

import pickle

import mpmath
import pytest
from flint import ctx, fmpq

from verify.kernel.boxes import tape as ops
from verify.kernel.boxes.engines import Balls
from verify.kernel.boxes.evaluation import closes
from verify.kernel.boxes.tape import Tape, operands, summands
from verify.kernel.boxes.workspace import workspace
from verify.kernel.parser import parse_term, scope_of
from verify.kernel.terms import INT, ONE, REAL, TRUE, defined, holds, make, var

X, Y, Z, N = VARIABLES = var("x"), var("y"), var("z"), var("n", INT)
NAMES = {
    getattr(ops, name.upper()): name
    for name in "product power abs max select reciprocal sqrt exp log sin cos atan and or implies defined".split()  # noqa: SIM905
}


def term(text):
    return parse_term(text, scope_of(VARIABLES)) if isinstance(text, str) else text


def spelled(tape, index):
    """A constant is in braces, a foreign term in brackets, and a claim is followed by what it may assume."""
    op, args, whole, value, weights = tape.nodes[index]
    parts = [spelled(tape, arg) for arg in args]
    if op == ops.VARIABLE:
        return str(tape.variables[index])
    if op == ops.SUM:
        multiples = [{1: "", -1: "-"}.get(w, f"{w}*") + part for w, part in zip(weights, parts, strict=True)]
        return f"({' + '.join(multiples + [str(value)] * (value != 0))})" if parts else str(value)
    if op in (ops.SIGN, ops.CLAIM):
        return f"{parts[0]} {['>=', '>'][whole]} 0" + (f" given [{', '.join(parts[1:])}]" if op == ops.CLAIM else "")
    if op in (ops.POWER, ops.ROOT):
        return f"{parts[0]}^{whole if op == ops.POWER else value}"
    heads = {**NAMES, ops.CONSTANT: f"{{{value}}}", ops.FOREIGN: f"[{value}]", ops.UNKNOWN: "unknown"}
    return heads[op] + (f"({', '.join(parts)})" if parts else "")


def tape_of_term(text):
    return Tape(VARIABLES, (), TRUE, watched=[term(text)])


def code(text):
    tape = tape_of_term(text)
    return spelled(tape, tape.watched[0])


def claim(formula, *facts):
    tape = Tape(VARIABLES, list(map(term, facts)), term(formula))
    return spelled(tape, tape.claim)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2^3 - 1/2", "15/2"),
        ("x + 0", "x"),
        ("x + 1", "(x + 1)"),
        ("-x", "(-x)"),
        ("3 + 2*(y - x/4) - (1 - y)*5", "(-1/2*x + 7*y + -2)"),
        ("x*0 + y - y", "(0*x + 0*y)"),
        ("x/1", "x"),
        ("x/0", "product(x, reciprocal(0))"),
        ("1/x", "reciprocal(x)"),
        ("2/x", "product(2, reciprocal(x))"),
        ("(3*x)/(2*y)", "(3*product(x, reciprocal((2*y))))"),
        ("(2*y)*(x*3)*(-z/5)", "(-6/5*product(z, product(x, y)))"),
        ("5*(x*y) - (2*y)*x", "(3*product(x, y))"),
        ("(2*x)*(3*x)", "(6*x^2)"),
        ("pi + 1", "{pi + 1}"),
        ("-pi", "{-pi}"),
        ("(2*pi)*x", "(2*product(x, {pi}))"),
        ("x*(pi/e)", "product(x, {pi/e})"),
        ("x/pi", "product(x, reciprocal({pi}))"),
        ("sqrt(exp(log(sin(cos(atan(x))))))", "sqrt(exp(log(sin(cos(atan(x))))))"),
        ("x^0", "x^0"),
        ("x^1", "x"),
        ("x^2 + x^3", "(x^2 + x^3)"),
        ("x^(-1)", "reciprocal(x)"),
        ("x^(-3)", "reciprocal(x^3)"),
        ("x^(1/2)", "sqrt(x)"),
        ("x^(-1/2)", "reciprocal(sqrt(x))"),
        ("x^(1/3) + x^(3/2)", "(x^1/3 + x^3/2)"),
        ("x^(2^20)", "x^1048576"),
        ("x^(2^21)", "[x^(2^21)](x, 2097152, exp((2097152*log(x))))"),
        ("(1/2)^x", "exp(product(x, {log(1/2)}))"),
        ("0^x", "[0^x](0, x, exp(product(x, {log(0)})))"),
        ("pi^x", "[pi^x]({pi}, x, exp(product(x, {log(pi)})))"),
        ("x^y", "[x^y](x, y, exp(product(y, log(x))))"),
        ("abs(x)", "abs(x, (-x), (2*x))"),
        ("max(x, y)", "max(x, y, (x + -y))"),
        ("min(x, y)", "(-max((-x), (-y), (-x + y)))"),
        ("piecewise(x < 1, y, z)", "select((-x + 1) > 0, y, z)"),
        ("gamma(x + 1)", "[gamma(x + 1)]((x + 1))"),
        ("sum(k*x, k, 2, 4)", "(9*x)"),
        ("sum(k*x, k, 2, 2)", "(2*x)"),
        ("prod(k*x, k, 2, 3)", "(6*x^2)"),
        ("sum(x, k, 1, 200)", "(200*x)"),
        ("sum(x, k, 1, 201)", "[sum(x, k, 1, 201)](x)"),
        ("sum(x, k, 3, 2)", "[sum(x, k, 3, 2)](x)"),
        (make("sum", X, N, term("1/2"), ONE), "[sum(x, n, 1/2, 1)](x)"),
        ("sum(k, k, 1, n)", "[sum(k, k, 1, n)](n)"),
        ("integral(x, t, 1, 2)", "[integral(x, t, 1, 2)](x)"),
    ],
)
def test_the_code_of_a_term(text, expected):
    assert code(text) == expected


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [
        ("tan", [-2, 0.5], []), ("asin", [-1, 0.5, 1], [-1.5, 1.5]), ("acos", [-1, 0.5, 1], [-1.5, 1.5]),
        ("sinh", [-2], []), ("cosh", [-2], []), ("tanh", [-2], []), ("asinh", [-2], []),
        ("acosh", [1, 2], [-2, 0.5]), ("atanh", [-0.5], [-2, -1, 1, 2]),
    ],
)  # fmt: skip
def test_a_derived_function_keeps_its_value_and_its_domain(name, inside, outside):
    tape = tape_of_term(f"{name}(x)")
    [node] = tape.watched
    assert tape.is_elementary
    for x in inside + outside:
        with ctx.workprec(100):
            w = workspace(tape, [x, x], 0, Balls())
            closes(w, 0)
        assert w.is_defined[node] == (x in inside)
        if x in inside:
            ends = [float(w.range[node].lo), float(w.range[node].hi)]
            assert ends == pytest.approx([float(getattr(mpmath, name)(x))] * 2)


@pytest.mark.parametrize(("room", "written"), [(8, 0), (9, 1), (17, 1), (18, 2), (26, 2), (27, 3)])
def test_sums_are_written_out_while_there_is_room(room, written, monkeypatch):
    """Each has 3 terms of size 3."""
    monkeypatch.setattr(ops, "MAX_WRITTEN_OUT", room)
    assert code("sum(k*x, k, 2, 4) + sum(k*y, k, 2, 4) + sum(k*z, k, 2, 4)").count("[sum") == 3 - written


def test_summands_keep_their_order_and_what_cancels():
    found = summands((term("z - 2*(y - 1)"), fmpq(3)), (term("x + z"), fmpq(-3)))
    assert list(found.items()) == [(ONE, 6), (Z, 0), (Y, -6), (X, -3)]


def test_the_operands_of_a_binder_come_in_one_order_in_every_process():
    """A tape may be built in one process and run in another. These variables have only three keys between them."""
    variables = [var(name, sort) for name in ("buckeroo", "plumless", "x", "y") for sort in (INT, REAL)]
    binder = make("integral", sum(variables), Z, ONE, ONE)
    assert operands(binder) == tuple(sorted(variables, key=lambda variable: variable.key))


def test_a_shared_subterm_is_opened_once(monkeypatch):
    opened = []
    monkeypatch.setattr(ops, "_scaled", opened.append)
    square, wave = X, Y
    for _ in range(10):
        square, wave = square * square, make("max", wave, wave)
    tape_of_term(square + wave)
    assert len(opened) < 100


def test_equal_nodes_are_shared():
    tape = Tape(VARIABLES, (), TRUE, watched=[term(text) for text in ("x*y + 1", "1 + y*x", "x*y + 1/2", "x*y/2 + 1")])
    assert tape.watched[0] == tape.watched[1] and len(set(tape.watched)) == 3


@pytest.mark.parametrize(("text", "is_elementary"), [("x^y + pi", True), ("gamma(2)*x", True), ("gamma(x)", False)])
def test_doubles_run_powers_and_constants_but_no_other_foreign_term(text, is_elementary):
    assert tape_of_term(text).is_elementary == is_elementary


def test_a_tape_travels_without_the_tables_that_built_it():
    tape = tape_of_term("x*y + pi")
    copy = pickle.loads(pickle.dumps(tape))
    assert copy.nodes == tape.nodes and set(vars(copy)) == {"variables", "nodes", "nonnegative", "claim", "watched"}


def implies(hypothesis, body):
    return make("implies", term(hypothesis), term(body))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("x < y", "(-x + y) > 0"),
        ("x <= y", "(-x + y) >= 0"),
        ("x > y", "(x + -y) > 0"),
        ("x >= y", "(x + -y) >= 0"),
        ("x == y", "and((x + -y) >= 0, (-x + y) >= 0)"),
        ("x != y", "or((x + -y) > 0, (-x + y) > 0)"),
        ("x > 0 and y > 0", "and(x > 0, y > 0)"),
        ("x > 0 or y > 0", "or(x > 0, y > 0)"),
        ("abs(x) > 0", "abs(x, (-x), (2*x)) > 0"),
        (implies("x > 0", "y > 0"), "implies(x > 0, y > 0)"),
        (holds(term("x > 0")), "and(defined(x > 0), x > 0)"),
        (defined(term("log(x)")), "defined(log(x))"),
        (defined(term("x > 0")), "defined(x > 0)"),
        ("integer(n)", "(0*n + 1) > 0"),
        ("integer(x)", "unknown"),
        ("(t > x for t in [0, 1])", "unknown"),
    ],
)
def test_a_hypothesis_assumes_nothing(formula, expected):
    assert code(formula) == expected


@pytest.mark.parametrize(
    ("fact", "margins"),
    [
        ("x > y", "(x + -y)"),
        ("x >= y", "(x + -y)"),
        ("x < y", "(-x + y)"),
        ("x <= y", "(-x + y)"),
        ("x == y", "(x + -y), (-x + y)"),
        ("x != y", ""),
        ("x > 0 and y > 0", "x, y"),
        ("x > 0 or y > 0", ""),
        (holds(term("x > 0")), "x"),
        (defined(term("x > 0")), ""),
    ],
)
def test_a_claim_assumes_the_margins_of_the_facts(fact, margins):
    assert claim("z > 0", fact) == f"z > 0 given [{margins}]"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("x == 0", "and(x >= 0 given [z], (-x) >= 0 given [z])"),
        ("x > 0 and y > 0", "and(x > 0 given [z], y > 0 given [z])"),
        ("x > 0 or y > 0", "or(x > 0 given [z], y > 0 given [z, (-x)])"),
        ("x <= 0 or y > 0", "or((-x) >= 0 given [z], y > 0 given [z, x])"),
        ("x == 0 or y > 0", "or(and(x >= 0 given [z], (-x) >= 0 given [z]), y > 0 given [z])"),
        ("x != 0 or y > 0", "or(or(x > 0 given [z], (-x) > 0 given [z]), y > 0 given [z])"),
        ("integer(n) or y > 0", "or((0*n + 1) > 0, y > 0 given [z])"),
        (implies("x > 0", "y > 0"), "implies(x > 0, y > 0 given [z, x])"),
        (holds(term("x > 0")), "and(defined(x > 0 given [z]), x > 0 given [z])"),
    ],
)
def test_a_part_of_a_claim_assumes_what_holds_wherever_it_matters(formula, expected):
    assert claim(formula, "z >= 0") == expected


@pytest.mark.parametrize(
    ("text", "cases"),
    [
        ("3*abs(x) > 1", [("(2*x)", "(3*x + -1) > 0"), ("(-2*x)", "(-3*x + -1) > 0")]),
        ("max(x, y) >= 0", [("(x + -y)", "x >= 0"), ("(-x + y)", "y >= 0")]),
        ("min(x, y) >= 0", [("(-x + y)", "x >= 0"), ("(x + -y)", "y >= 0")]),
    ],
)
def test_a_kink_gives_a_claim_for_each_piece(text, cases):
    branches = [f"implies(and({guard} >= 0), {body} given [z, {guard}])" for guard, body in cases]
    assert claim(text, "z >= 0") == f"and({', '.join(branches)})"


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("max(x, max(y, z)) > 0", 3),
        ("max(x, min(y, z)) > 0", 3),
        ("abs(x) + abs(y) + abs(z) + abs(n) > 0", 16),
        ("abs(x) + abs(y) + abs(z) + abs(n) + abs(x - 1) > 0", 16),
        ("max(x, max(y, z)) + abs(x) + abs(y) + abs(z) > 0", 12),
        ("abs(pi) + x > 0", 1),
        ("sin(abs(x)) > 0", 1),
        ("abs(x) == 1", 2),
    ],
)
def test_a_claim_has_at_most_16_cases(text, claims):
    assert claim(text).count("given") == claims


def test_the_last_node_is_that_the_facts_imply_the_claim():
    tape = Tape(VARIABLES, [term("x > 0"), term("y >= 0")], term("z > 0"), watched=[term("sin(x)")])
    assert spelled(tape, -1) == "implies(and(x > 0, y >= 0), z > 0 given [x, y])"
