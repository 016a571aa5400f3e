"""A parsed statement as a claim that the reference of `bench.soundness` can read."""

from __future__ import annotations

from verify.kernel.sorts import ARRAYS
from verify.kernel.statements import Domain, Statement
from verify.kernel.terms import INT, NEG_OO, RELATIONS, Term, is_infinite, subterms

from ..soundness.claims import INTEGERS, Claim, Range
from ..soundness.matrices import Unsure
from ..soundness.reference import Function

_INFIX = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "^", "plus": "+", "scale": "*", "times": "*"}
_INFIX |= {"equals": "==", "preceq": "<=", "prec": "<", **{op: op for op in (*RELATIONS, "and", "or")}}


def name_of(x: Term) -> str:
    """One that Python's grammar takes, and that hides nothing."""
    return f"{x.op}_{x.value.encode().hex()}"


def text_of(t: Term) -> str:
    if t.op in ("defined", "holds", "eigenvalue", "eigencount"):
        raise Unsure
    if t.op == "forall":  # only one over finitely many integers can be checked
        if t.args[1].sort != INT or any(map(is_infinite, t.args[2:])):
            raise Unsure
        return "({} for {} in integers({}, {}))".format(*map(text_of, t.args))
    args = list(map(text_of, t.args))
    if t.op in _INFIX:
        return f"({f' {_INFIX[t.op]} '.join(args)})"
    if t.op in ("num", "neg"):
        return "-oo" if t is NEG_OO else f"({t.value})" if t.op == "num" else f"(-{args[0]})"
    if t.op in ("implies", "derived"):
        return args[0] if t.op == "derived" else f"({args[1]} if {args[0]} else 0 == 0)"
    head = name_of(t) if t.op in ("var", "opaque") else t.op
    return f"{head}({', '.join(args)})" if args else head


def _range_of(domain: Domain) -> Range:
    x = domain.variable
    kind = x.sort if x.sort in ARRAYS else INTEGERS if x.sort == INT else domain.brackets
    return Range(name_of(x), text_of(domain.lo), text_of(domain.hi), kind)


def claim_of(statement: Statement) -> Claim:
    unknowns = {name_of(t): len(t.args) for t in subterms(statement.formula) if t.op == "opaque"}
    return Claim(
        text_of(statement.claim),
        tuple(map(_range_of, statement.domains)),
        tuple(map(text_of, statement.hypotheses)),
        tuple((name, Function(tuple(f"x{i}" for i in range(n)), "unknown")) for name, n in unknowns.items()),
    )
