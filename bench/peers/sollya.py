"""Sollya: one variable only."""

from __future__ import annotations

import re
from fractions import Fraction

from .jobs import Answer, Job, Peer, last_words
from .rewriting import infix, restrict, single_goal
from .statements import (
    Expr,
    Parser,
    Unsupported,
    num,
)

SOLLYA_FUNCTIONS = "pi exp log sqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh abs floor ceil"
# Sollya's timer reads wall time; run_job caps the figure at the process's CPU time.
SOLLYA_FILE = """prec = 165!; diam = 1b-45!; verbosity = 0!; f = v0;
seconds = time({{ answer = ({test}); }});
print("answer", answer, seconds);
quit;
"""


def is_polynomial(expr: Expr) -> bool:
    return all(
        e.op in ("num", "var", "neg", "+", "-", "*", "^") or (e.op == "/" and e.args[1].op == "num")
        for e in expr.walk()
    )


def sollya_jobs(text: str) -> list[Job]:
    statement = restrict(Parser(text).statement(), SOLLYA_FUNCTIONS)
    box, claim = single_goal(statement, SOLLYA_FUNCTIONS)
    if len(box) > 1:
        raise Unsupported("more than one variable")
    low, high = box.get("v0", (Fraction(0), Fraction(0)))
    domain = f"[{infix(num(low), {})}; {infix(num(high), {})}]"
    # Sollya bounds absolute values, and |g - C| <= C implies g >= 0.
    gap = " - 1b-110" if claim.op in ("<", ">") else ""
    slack = infix(claim.slack(), {})
    tests = [("checkinfnorm", f"checkinfnorm({slack} - 1b40, {domain}, 1b40{gap})")]
    if claim.left.op == "abs" and claim.op in ("<", "<=") and claim.right.op == "num":
        error, bound = claim.left.args[0], infix(claim.right, {})
        if claim.op == "<=":
            tests = [("checkinfnorm", f"checkinfnorm({infix(error, {})}, {domain}, {bound})")]
        if error.op == "-":  # p - f, f - p or p/f - 1, for a polynomial p
            a, b = error.args
            shapes = [(a, b, "absolute"), (b, a, "absolute")]
            if a.op == "/" and b == num(1):
                shapes = [(a.args[0], a.args[1], "relative")]
            for p, f, mode in shapes:
                if is_polynomial(p) and not is_polynomial(f):
                    norm = f"supnorm(horner({infix(p, {})}), {infix(f, {})}, {domain}, {mode}"
                    tests[:0] = [
                        (f"supnorm {bits} bits", f"sup({norm}, 1b-{bits})) {claim.op} {bound}") for bits in (30, 8)
                    ]
    return [Job(label, "goal.sollya", SOLLYA_FILE.format(test=test)) for label, test in tests]


def sollya_read(output: str, status: int) -> Answer:
    found = re.search(r"answer (true|false) ([\d.e+-]+)", output)
    if not found:
        return "unknown", None, last_words(output)
    return "proved" if found[1] == "true" else "unknown", float(found[2]), ""


SOLLYA = Peer("PEERS_SOLLYA", "sollya", 0.05, sollya_jobs, sollya_read)
