"""The sizes of arrays, and what each operation on them needs to be defined. Every size is at least 1."""

from __future__ import annotations

from functools import lru_cache

from ..sorts import ARRAYS, MATRIX, VECTOR
from ..terms import ONE, Term, make, num, relation, subterms


@lru_cache(maxsize=1 << 14)
def mentions_arrays(term: Term) -> bool:
    return any(t.sort in ARRAYS for t in subterms(term))


@lru_cache(maxsize=1 << 12)
def shape(x: Term) -> tuple[Term, Term]:
    """Its rows and columns where it is defined, in terms of those of its variables. A vector is a column."""
    if x.op == "var":
        return make("rows", x), make("cols", x) if x.sort == MATRIX else ONE
    first, last = x.args[0], x.args[-1]
    match x.op:
        case "plus" | "inv" | "derived":
            return shape(first)
        case "scale":
            return shape(last)
        case "times":
            return rows(first), cols(last)
        case "outer":
            return rows(first), rows(last)
        case "transpose":
            return cols(first), rows(first)
        case "eye" | "partial_trace":
            return last, last
        case "zeros":
            return first, ONE
        case "vec":
            return rows(first) * cols(first), ONE
        case "kron":
            return rows(first) * rows(last), cols(first) * cols(last)
    assert x.op == "array"
    return num(len(x.args)), rows(first) if first.sort == VECTOR else ONE


def rows(x: Term) -> Term:
    return shape(x)[0]


def cols(x: Term) -> Term:
    return shape(x)[1]


def size_conditions(*sizes: Term) -> list[Term]:
    return [condition for n in sizes if n is not ONE for condition in (make("integer", n), relation(n, ">=", 1))]


def array_conditions(t: Term) -> list[Term]:
    """What an operation in `SIGNATURES` asks of its arguments, once they are defined."""
    first, last = t.args[0], t.args[-1]
    match t.op:
        case "plus" | "dot" | "equals":
            return _agree(*zip(shape(first), shape(last), strict=True))
        case "preceq" | "prec":
            return _agree(*zip(shape(first), shape(last), strict=True), shape(first))
        case "times":
            return _agree((cols(first), rows(last)))
        case "array" if first.sort == VECTOR:
            return _agree(*((rows(first), rows(row)) for row in t.args))
        case "eye" | "zeros":
            return size_conditions(first)
        case "trace" | "det":
            return _agree(shape(first))
        case "inv":
            return [*_agree(shape(first)), relation(make("det", first), "!=")]
        case "partial_trace":
            return [*_agree(shape(first)), *size_conditions(last), make("integer", rows(first) / last)]
        case "eigenvalue" | "eigencount":
            index = [*size_conditions(last), relation(last, "<=", rows(first))] if t.op == "eigenvalue" else []
            return [*_agree(shape(first)), make("equals", first, make("transpose", first)), *index]
    return []


def _agree(*pairs: tuple[Term, Term]) -> list[Term]:
    return [relation(a, "==", b) for a, b in pairs if a is not b]
