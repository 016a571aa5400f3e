"""Derivatives and continuity, read from the shape of a term."""

from __future__ import annotations

from .errors import Rejected
from .functions import FUNCTIONS
from .parser import instance
from .terms import (
    INT,
    ONE,
    ZERO,
    Term,
    call,
    disjunction,
    is_infinite,
    make,
    negation,
    num,
    rational,
    relation,
    substitute,
)

_ON_INTERVAL, _TWO_SIDED, _KNOWN_TO_EXIST = range(3)


def derivative(term: Term, x: Term, *, two_sided: bool = False) -> Term:
    """A formula D. If the term and D are defined on an open interval of the real x, the derivative there is D.

    Nothing that depends on x is dropped from D, so a kink or a vertical tangent leaves D undefined.
    `two_sided`: it is enough that both are defined at one point.
    """
    return _derivative(term, x, _TWO_SIDED if two_sided else _ON_INTERVAL)


def value_of_diff(t: Term) -> Term:
    """A formula that is defined and equal to `diff(body, x, at)` wherever that is defined.

    That must not depend on how an exponent is spelled: `diff(x^2, x, 0)` stays defined when a real variable is put
    for the 2, although the two-sided formula does not.
    """
    body, x, at = t.args
    return substitute(_derivative(body, x, _KNOWN_TO_EXIST), {x: at})


def _derivative(term: Term, x: Term, purpose: int) -> Term:
    if x.sort == INT:
        raise Rejected("a derivative is taken in a real variable")
    done: dict[Term, Term] = {x: ONE}

    def slope(t: Term) -> Term:
        if x not in t.free:
            return ZERO
        if t not in done:
            done[t] = by_shape(t)
        return done[t]

    def chain(outer: Term, inner: Term) -> Term:
        return ZERO if x not in inner.free else outer if inner is x else outer * slope(inner)

    def by_shape(t: Term) -> Term:
        a, b = t.args[0], t.args[-1]
        if t.op == "add":
            return _plus(slope(a), slope(b))
        if t.op == "sub":
            return _minus(slope(a), slope(b))
        if t.op == "neg":
            return -slope(a)
        if t.op == "mul":
            return _plus(chain(b, a), chain(a, b))
        if t.op == "div":
            return _minus(slope(a) / b if x in a.free else ZERO, chain(a / b**2, b))
        if t.op == "pow":
            return _plus(chain(_slope_in_base(a, b, purpose), a), chain(t * call("log", a), b))
        if t.op in ("min", "max"):
            kink = (a - b) / call("abs", a - b) * _minus(slope(a), slope(b))
            return (_plus if t.op == "max" else _minus)(_plus(slope(a), slope(b)), kink) / 2
        if t.op == "piecewise" and x not in a.free:
            return make("piecewise", a, slope(t.args[1]), slope(b))
        if t.op == "diff":
            # The zero multiples keep the conditions under which the inner formula is the inner derivative.
            inner = substitute(_derivative(a, t.args[1], max(purpose, _TWO_SIDED)) + 0 * a, {t.args[1]: b})
            if purpose == _TWO_SIDED and _may_end(b, x):  # the inner formula may pass over its point
                inner += 0 * b
            return slope(inner) + 0 * inner
        if t.op == "sum" and all(x not in end.free and not is_infinite(end) for end in t.args[2:]):
            return make("sum", slope(a), *t.args[1:])
        if t.op == "integral" and (t.args[1] is x or x not in a.free):
            integrand = _only_where_continuous(t)
            lo, hi = (chain(substitute(integrand, {t.args[1]: end}), end) for end in t.args[2:])
            return _minus(hi, lo)
        function = FUNCTIONS.get(t.op)
        if function and function.derivative and all(x not in arg.free for arg in t.args[:-1]):
            return chain(instance(function.parameters, function.derivative, *t.args), b)
        raise Rejected(f"{t} has no formula for its derivative in {x}")

    return slope(term)


def _may_end(term: Term, x: Term) -> bool:
    from .definedness import conditions

    return any(x in condition.free for condition in conditions(term))


def _only_where_continuous(integral: Term) -> Term:
    """The integrand, with no value where the ends of an integral in it meet and it may jump."""
    integrand, t = integral.args[:2]
    for condition in continuity_conditions(integrand, t):
        apart = condition.args[0] if condition.op == "or" else condition
        if apart.op != "!=":
            raise Rejected(f"the integrand of {integral} may not be continuous")
        integrand += 0 / (apart.args[0] - apart.args[1])
    return integrand


def _slope_in_base(base: Term, exponent: Term, purpose: int) -> Term:
    value = rational(exponent)
    lowered = exponent - 1 if value is None else num(value - 1)
    is_whole = exponent.sort == INT or (value is not None and value.q == 1)
    if is_whole or purpose == _KNOWN_TO_EXIST or (value is not None and purpose == _ON_INTERVAL):
        return exponent * (base if lowered is ONE else base**lowered)
    # Dividing keeps the base from 0, where the power ends or, as 0^0, jumps.
    return exponent * base**exponent / base


def _plus(a: Term, b: Term) -> Term:
    return b if a is ZERO else a if b is ZERO else a + b


def _minus(a: Term, b: Term) -> Term:
    return a if b is ZERO else -b if a is ZERO else a - b


def continuity_conditions(term: Term, x: Term) -> list[Term]:
    """Formulas such that the term is continuous in x on any interval where it is defined and they are true.

    They are defined wherever the term is.
    """
    found: dict[Term, None] = {}
    seen: set[Term] = set()

    def visit(t: Term) -> None:
        if x not in t.free or t is x or t in seen:
            return
        seen.add(t)
        parts = t.args
        if t.op == "pow" and x in t.args[1].free:
            # 0^y jumps at y = 0. A negative base needs an integer exponent, which cannot vary continuously.
            found[disjunction([relation(t.args[0], ">"), relation(t.args[1], ">")])] = None
        elif t.op == "integral" and (t.args[1] is x or x not in t.args[0].free):
            parts = t.args[2:]
            if all(x in end.free for end in parts):
                from .meeting_ends import where_ends_meet

                found.update(dict.fromkeys(where_ends_meet(t)))
        elif t.op in ("sum", "prod") and all(x not in end.free and not is_infinite(end) for end in t.args[2:]):
            inner = continuity_conditions(t.args[0], x)
            found.update(dict.fromkeys(make("forall", c, *t.args[1:], value="[]") for c in inner))
            parts = ()
        elif t.op == "piecewise" and x not in t.args[0].free:
            for guard, branch in ((t.args[0], t.args[1]), (negation(t.args[0]), t.args[2])):
                assert guard is not None
                found.update(dict.fromkeys(make("implies", guard, c) for c in continuity_conditions(branch, x)))
            parts = ()
        elif t.op in FUNCTIONS:
            is_joint = t.op in ("min", "max") or all(x not in arg.free for arg in t.args[:-1])
            if FUNCTIONS[t.op].jumps or not is_joint:
                raise Rejected(f"{t} may not be continuous in {x}")
            if t.op == "binomial":
                found[relation(t.args[0], ">", -1)] = None
        elif t.op not in ("add", "sub", "mul", "div", "neg", "pow"):
            raise Rejected(f"{t} may not be continuous in {x}")
        for part in parts:
            visit(part)

    visit(term)
    return list(found)
