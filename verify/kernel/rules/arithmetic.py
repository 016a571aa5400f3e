"""Rules that rest on exact polynomial arithmetic."""

from __future__ import annotations

from itertools import pairwise

from flint import fmpq, fmpq_poly

from ..errors import Rejected, require
from ..goals import Formula, Goal, rule
from ..terms import (
    BOOL,
    NEG_OO,
    ONE,
    OO,
    RELATIONS,
    ZERO,
    Term,
    between,
    conjunction,
    defined,
    holds,
    margin,
    rational,
    relation,
)  # fmt: skip

MAX_DEGREE = 400


def margin_of(goal: Goal, *ops: str) -> tuple[Term, str]:
    """The claim as `t op 0`, for one of these ops."""
    require(goal.claim.op in RELATIONS, "the claim is not a relation")
    term, op = margin(goal.claim)
    require(op in ops, f"the rule does not prove a claim with {goal.claim.op}")
    return term, op


@rule
def combine(goal: Goal, *, summands: list[list[Formula]]) -> list[Goal]:
    """The claim's margin is a sum of products whose signs give its own.

    A factor is a relation, which stands for its margin and is a premise, or a bare term, which is only to be defined.
    A product with an equation is zero; any other has only `>` and `>=`, or for a claim with `!=` only `>` and `!=`.
    The last premise is the identity.
    """
    target, op = margin_of(goal, ">", ">=", "==", "!=")
    premises: dict[Term, None] = {}
    total, kinds = ZERO, []
    for factors in summands:
        product, ops = ONE, set()
        for factor in factors:
            require(factor.sort != BOOL or factor.op in RELATIONS, "a factor is a relation or a term")
            term, factor_op = margin(factor) if factor.sort == BOOL else (factor, "any")
            premises[holds(factor) if factor.sort == BOOL else defined(factor)] = None
            product = term if product is ONE else product * term
            ops.add(factor_op)
        total = product if total is ZERO else total + product
        if "==" not in ops:
            kinds.append(ops)
    signed = all(ops <= {">", ">="} for ops in kinds)
    if op == "!=":
        require(len(kinds) == 1 and kinds[0] <= {">", "!="}, "one product of nonzero factors is needed")
    elif op == "==":
        require(not kinds, "each product needs an equation")
    else:
        require(signed, "a factor has no sign")
        require(op == ">=" or any(ops <= {">"} for ops in kinds), "a strict claim needs a positive product")
    return [*map(goal.asking, premises), goal.asking(relation(target, "==", total))]


@rule
def roots(goal: Goal, *, term: Term, lo: Term, hi: Term, brackets: str, coefficients: list[Term]) -> list[Goal]:
    """The margin is a rational polynomial in a term that lies in a range, where Sturm's theorem gives its sign.

    Premises: the term is in the range; the margin is the polynomial, whose constant coefficient comes first.
    """
    target, op = margin_of(goal, ">", ">=")
    require(
        brackets in ("[]", "[)", "(]", "()") and len(coefficients) <= MAX_DEGREE, "bad brackets, or too high a degree"
    )
    polynomial = fmpq_poly([_number(c) for c in coefficients])
    a, b = None if lo is NEG_OO else _number(lo), None if hi is OO else _number(hi)
    require(has_sign(polynomial, a, b, brackets, strictly=op == ">"), "the polynomial does not have that sign")
    value = ZERO
    for c in reversed(coefficients):
        value = c if value is ZERO else value * term + c
    inside = conjunction([defined(term), *between(term, lo, hi, brackets)])
    return [goal.asking(holds(inside)), goal.asking(relation(target, "==", value))]


def _number(term: Term) -> fmpq:
    value = rational(term)
    if value is None:
        raise Rejected(f"{term} is not a rational number")
    return value


def has_sign(p: fmpq_poly, lo: fmpq | None, hi: fmpq | None, brackets: str, *, strictly: bool) -> bool:
    """Whether p > 0, or p >= 0, on a range of positive length. None is an infinite end."""
    if p.is_zero() or (lo is not None and hi is not None and lo >= hi):
        return False
    if strictly and any(
        end is not None and b in "[]" and p(end) == 0 for end, b in zip((lo, hi), brackets, strict=True)
    ):
        return False
    content, factors = p.factor()
    sign = 1 if content > 0 else -1
    for factor, multiplicity in factors:
        if (strictly or multiplicity % 2) and _has_root_inside(factor, lo, hi):
            return False
        # Just below hi: a factor that vanishes at hi is linear, and has there the sign opposite to its slope.
        near_hi = _sign_at(factor, hi, 1) or -_sign_at(factor, None, 1)
        sign *= near_hi**multiplicity
    return sign > 0


def _has_root_inside(irreducible: fmpq_poly, lo: fmpq | None, hi: fmpq | None) -> bool:
    if irreducible.degree() == 1:
        root = -irreducible[0] / irreducible[1]
        return bool((lo is None or lo < root) and (hi is None or root < hi))
    chain = [irreducible, irreducible.derivative()]
    while chain[-1].degree() > 0:
        remainder = -(chain[-2] % chain[-1])
        chain.append(remainder / abs(remainder.leading_coefficient()))

    def changes(end: fmpq | None, side: int) -> int:
        return sum(a != b for a, b in pairwise(filter(None, (_sign_at(q, end, side) for q in chain))))

    return changes(lo, -1) != changes(hi, 1)


def _sign_at(p: fmpq_poly, x: fmpq | None, side: int) -> int:
    value = p.leading_coefficient() * side ** p.degree() if x is None else p(x)
    return int(value > 0) - int(value < 0)
