"""Codac, Z3 and cvc5. This module runs again in their interpreter, as a worker."""

from __future__ import annotations

import importlib
import json
import operator
import os
import re
import resource
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

from .jobs import Answer, Job, Peer, last_words
from .rewriting import PI, boxed, doubles_around, restrict
from .statements import (
    ARITHMETIC,
    Expr,
    Parser,
    Relation,
    Statement,
    Unsupported,
    make,
)

FUNCTIONS = {
    "z3": "sqrt abs min max floor",
    "cvc5": "pi exp log sqrt sin cos tan asin acos atan abs min max floor",
    "codac": "pi exp log sqrt sin cos tan asin acos atan sinh cosh tanh abs min max floor ceil",
}


def smtlib(statement: Statement) -> str:
    """SMT-LIB assertions that are satisfied exactly by the counterexamples."""
    lines = [f"(declare-const {v.name} {'Int' if v.is_integer else 'Real'})" for v in statement.variables]
    integers = {v.name for v in statement.variables if v.is_integer}
    inverses: dict[Expr, str] = {}
    renamed = {"neg": "-", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}

    def term(e: Expr) -> str:
        if e.op == "num":
            text = f"(/ {abs(e.value.numerator)}.0 {e.value.denominator}.0)"
            return f"(- {text})" if e.value < 0 else text
        if e.op == "var":
            return f"(to_real {e.name})" if e.name in integers else e.name
        if e.op == "pi":
            return "real.pi"
        a, b = term(e.args[0]), term(e.args[1]) if len(e.args) > 1 else ""
        if e.op in ("sqrt", "log"):
            if e not in inverses:
                y = inverses[e] = f"w{len(inverses)}"
                root = f"(and (>= {y} 0.0) (= (* {y} {y}) {a}))"
                definition = root if e.op == "sqrt" else f"(= (exp {y}) {a})"
                lines.append(f"(declare-const {y} Real) (assert {definition})")
            return inverses[e]
        if e.op == "^":
            return f"(let ((p {a})) (*{' p' * int(e.args[1].value)}))"
        if e.op == "abs":
            return f"(let ((p {a})) (ite (< p 0.0) (- p) p))"
        if e.op in ("min", "max"):
            return f"(let ((p {a}) (q {b})) (ite ({'<' if e.op == 'min' else '>'} p q) p q))"
        if e.op == "floor":
            return f"(to_real (to_int {a}))"
        return f"({renamed.get(e.op, e.op)} {a} {b})"

    def formula(r: Relation) -> str:
        return f"({r.op.replace('==', '=')} {term(r.left)} {term(r.right)})"

    formulas = [*map(formula, statement.assumptions()), f"(not {formula(statement.claim)})"]
    return "\n".join(lines + [f"(assert {f})" for f in formulas])


def build(expr: Expr, leaf: Callable[[Expr], Any], functions: Callable[[str], Any]) -> Any:
    """Evaluate a tree with a library's overloaded operators and its functions."""
    if not expr.args:
        return leaf(expr)
    if expr.op == "^":
        return functions("^")(build(expr.args[0], leaf, functions), int(expr.args[1].value))
    args = [build(a, leaf, functions) for a in expr.args]
    if expr.op == "neg":
        return -args[0]
    return (ARITHMETIC.get(expr.op) or functions(expr.op))(*args)


def solve_z3(z3: Any, statement: Statement, setting: str) -> tuple[str, str]:
    solver = z3.Solver() if setting == "default" else z3.Tactic(setting).solver()
    solver.from_string(smtlib(statement))
    answer = str(solver.check())
    return {"unsat": "proved", "sat": "refuted"}.get(answer, "unknown"), answer


def solve_cvc5(cvc5: Any, statement: Statement, setting: str) -> tuple[str, str]:
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("incremental", "false")
    solver.setOption("nl-ext-tplanes", "true")
    solver.setOption("nl-cov", "true" if setting == "coverings" else "false")
    parser = cvc5.InputParser(solver)
    logic = "QF_NRA" if setting == "coverings" else "ALL"
    source = f"(set-logic {logic})\n{smtlib(statement)}"
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, source, "goal")
    while not (command := parser.nextCommand()).isNull():
        if complaint := command.invoke(solver, parser.getSymbolManager()):
            return "unknown", last_words(complaint)
    answer = solver.checkSat()
    return "proved" if answer.isUnsat() else "refuted" if answer.isSat() else "unknown", str(answer)


def solve_codac(codac: Any, statement: Statement, setting: str) -> tuple[str, str]:
    """Pave the closure of the set of counterexamples; an empty paving is a proof."""
    box, conditions = boxed(statement)
    names = list(box)
    x = codac.VectorVar(len(names))

    def leaf(e: Expr) -> Any:
        if e.op == "var":
            return x[names.index(e.name)]
        return codac.ScalarExpr(codac.Interval(*(PI if e.op == "pi" else doubles_around(e.value))))

    def function(name: str) -> Any:
        if name == "^":
            return lambda base, n: codac.sqr(base) if n == 2 else base**n
        return getattr(codac, name)

    def keep_nonnegative(e: Expr) -> Any:
        f = codac.AnalyticFunction([x], build(e, leaf, function))
        return codac.CtcInverse(f, codac.Interval(0, codac.oo), setting == "centred")

    slacks = [*(r.slack() for r in conditions), make("neg", statement.claim.slack())]
    contractor = reduce(operator.and_, map(keep_nonnegative, slacks))
    sides = [[doubles_around(low)[0], doubles_around(high)[1]] for low, high in box.values()]
    paving = codac.pave(codac.IntervalVector(sides), contractor, 1e-12)
    left = sum(not b.is_empty() for b in paving.boxes(codac.PavingOut.outer))
    return ("unknown", f"{left} boxes left") if left else ("proved", "")


SOLVERS = {"z3": solve_z3, "cvc5": solve_cvc5, "codac": solve_codac}


def cpu_seconds() -> float:
    """Unlike time.process_time, this stays fine-grained while a CPU timer is armed."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def worker(peer: str, setting: str, path: str) -> None:
    """Solve one statement in this process and print the answer as JSON."""
    statement = restrict(Parser(Path(path).read_text()).statement(), FUNCTIONS[peer])
    module = importlib.import_module(peer)
    start = cpu_seconds()
    verdict, detail = SOLVERS[peer](module, statement, setting)
    print("\nanswer", json.dumps([verdict, cpu_seconds() - start, detail]), flush=True)
    os._exit(0)  # skip the peer's tear-down


def worker_read(output: str, status: int) -> Answer:
    if found := re.search(r"^answer (\[.*\])$", output, re.MULTILINE):
        verdict, seconds, detail = json.loads(found[1])
        return verdict, seconds, detail
    return "unknown", None, f"exit status {status}: {last_words(output)}"


def python_peer(name: str, *settings: str) -> Peer:
    def jobs(text: str) -> list[Job]:
        statement = restrict(Parser(text).statement(), FUNCTIONS[name])
        chosen = list(settings)
        if name == "codac" and not boxed(statement)[0]:
            raise Unsupported("no variable")
        if name == "cvc5" and re.search(r"\((exp|sin|cos|tan|arc|to_)|real\.pi", smtlib(statement)):
            chosen.remove("coverings")  # for real polynomial problems only
        return [Job(s, "statement.txt", text, ("-m", __name__, name, s)) for s in chosen]

    return Peer("PEERS_PYTHON", sys.executable, 0.5, jobs, worker_read)


if __name__ == "__main__":
    worker(*sys.argv[1:])
