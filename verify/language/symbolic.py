"""Terms to and from sympy. sympy simplifies as it builds (`x/x` is 1), so what comes back is only a proposal."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any

import sympy
from flint import fmpq
from sympy.core.function import AppliedUndef

from verify.kernel.errors import InputError
from verify.kernel.functions import FUNCTIONS
from verify.kernel.parser import BUILT_IN, Scope, instance
from verify.kernel.printer import show
from verify.kernel.syntax import Grammar, tokens_of
from verify.kernel.terms import (
    FALSE,
    INT,
    NEG_OO,
    ONE,
    OO,
    PI,
    REAL,
    RELATIONS,
    TRUE,
    E,
    Term,
    call,
    conjunction,
    disjunction,
    make,
    num,
    substitute,
    subterms,
    var,
)  # fmt: skip

_RENAMED = {"abs": "Abs", "min": "Min", "max": "Max", "ceil": "ceiling", "lambertw": "LambertW"}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: getattr(sympy, _RENAMED.get(name, name)) for name in FUNCTIONS if hasattr(sympy, _RENAMED.get(name, name))
}
_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "neg": operator.neg,
    "pi": lambda: sympy.pi,
    "oo": lambda: sympy.oo,
    "and": sympy.And,
    "or": sympy.Or,
    "piecewise": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
    **_FUNCTIONS,
}
_BINDERS = {"sum": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}
_CONSTANTS = {
    sympy.pi: PI,
    sympy.E: E,
    sympy.oo: OO,
    -sympy.oo: NEG_OO,
    sympy.true: TRUE,
    sympy.false: FALSE,
    sympy.EulerGamma: -call("digamma", 1),
    sympy.GoldenRatio: (1 + call("sqrt", 5)) / 2,
}
# sympy's functions that the language spells as abbreviations.
_ABBREVIATED = {
    **{getattr(sympy, name): name for name in ("cot", "sec", "csc", "coth", "sign", "beta", "lowergamma")},
    sympy.Mod: "mod",
}


def to_sympy(term: Term, *, positive: Iterable[Term] = ()) -> Any:
    """Variables become real or integer symbols of the same names; those in `positive` become positive ones."""
    known_positive = frozenset(positive)
    done: dict[Term, Any] = {}

    def visit(t: Term) -> Any:
        if t not in done:
            done[t] = convert(t, [visit(arg) for arg in t.args])
        return done[t]

    def convert(t: Term, args: list[Any]) -> Any:
        if t.op == "num":
            return sympy.Rational(int(t.value.p), int(t.value.q))
        if t.op == "var":
            sign = {"positive": True} if t in known_positive else {}
            return sympy.Symbol(t.value, **{"integer" if t.sort == INT else "real": True}, **sign)
        if t.op == "opaque":
            return sympy.Function(t.value, real=True)(*args)
        if t.op in RELATIONS:
            return sympy.Rel(*args, t.op, evaluate=False)
        if t.op in _BINDERS:
            return _BINDERS[t.op](args[0], tuple(args[1:]))
        if t.op == "diff":
            slope = sympy.Derivative(args[0], args[1])
            return slope if t.args[1] is t.args[2] else sympy.Subs(slope, args[1], args[2])
        if t.op not in _OPERATORS:
            raise InputError(f"sympy has no counterpart of {t.op}")
        return _OPERATORS[t.op](*args)

    try:
        return visit(term)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"sympy cannot build {term}: {error}") from None


def from_sympy(expression: Any, scope: Iterable[Term] | Scope = ()) -> Term:
    """`scope` gives the variables, matched by name. Another symbol becomes a new variable, integer if it says so."""
    if isinstance(scope, Mapping):
        return _Converter({name: t for name, t in scope.items() if isinstance(t, Term)}).term(expression)
    return _Converter({t.value: t for t in scope}).term(expression)


def statement_text(claim: Any, domains: Mapping[Any, Any] | None = None, given: Iterable[Any] = ()) -> str:
    """A sympy relation or expression as text. A domain is text, an Interval, a Range or a set such as S.Naturals.

    A symbol with no entry in `domains` has the domain that its assumptions state, if they state one.
    """
    hypotheses = list(given)
    for part in (claim, *hypotheses):
        if part in (True, False) and isinstance(part, bool | sympy.logic.boolalg.BooleanAtom):
            hint = "write Eq(a, b) for ==, pass evaluate=False, or give the statement as text"
            raise InputError(f"the relation was evaluated to {part} before it arrived", hint=hint)
    converter = _Converter({})
    body, conditions = converter.term(claim), [converter.term(part) for part in hypotheses]
    for t in (t for part in (body, *conditions) for t in subterms(part) if t.op == "opaque" and t.value in BUILT_IN):
        raise InputError(f"the undefined function {t.value} has the name of a built-in", hint="rename it")
    listed = {str(symbol): domain for symbol, domain in (domains or {}).items()}
    free = {t.value for part in (body, *conditions) for t in part.free}
    free |= {s.name for domain in listed.values() for s in getattr(domain, "free_symbols", ())}
    known = [var(name) for name in (*free, *listed)]  # one may hide e or pi
    ranges = [converter.domain(name, domain, known) for name, domain in listed.items()]
    for name in listed.keys() & converter.symbols.keys():
        _check_has_domain(converter.symbols[name], ranges[list(listed).index(name)])
    assumed = [(name, _assumed_domain(converter.symbols[name])) for name in sorted(free - set(listed))]
    for name in (name for name, domain in assumed if not domain and name in BUILT_IN):
        raise InputError(f"the symbol {name} has no domain", hint="give it one in `domains`, or use sympy's constant")
    ranges = [f"{name} in {domain}" for name, domain in assumed if domain] + ranges
    text = show(body, known) + (" for " + ", ".join(ranges) if ranges else "")
    return text + (" if " + ", ".join(show(part, known) for part in conditions) if conditions else "")


def _check_has_domain(symbol: Any, domain: str) -> None:
    """sympy simplifies by assumptions: sin(pi*n) is 0 for an integer, and (-1)**n is 1 if it is even."""
    if symbol.is_integer and Grammar(domain).domain().value != "..":
        raise InputError(f"{symbol} is an integer, and its domain is not", hint="give a Range or '1..oo'")
    for kind in ("even", "odd", "prime", "composite"):
        if getattr(symbol, f"is_{kind}"):
            raise InputError(f"no domain can say that {symbol} is {kind}", hint="use a plain integer, as in 2*k")


def _assumed_domain(symbol: Any) -> str:
    for sign, integers, reals in (
        ("positive", "1..oo", "(0, oo)"),
        ("negative", "-oo..-1", "(-oo, 0)"),
        ("nonnegative", "0..oo", "[0, oo)"),
        ("nonpositive", "-oo..0", "(-oo, 0]"),
        ("real", "-oo..oo", "(-oo, oo)"),
    ):
        if getattr(symbol, f"is_{sign}"):
            plain = sympy.Symbol(symbol.name, **{sign: True}, **({"integer": True} if symbol.is_integer else {}))
            # `even`, `prime` or `nonzero` say more than a range can.
            return (integers if symbol.is_integer else reals) if plain.assumptions0 == symbol.assumptions0 else ""
    return ""


def _check_is_name(name: str) -> None:
    if [(token.kind, token.text) for token in tokens_of(name)[:-1]] != [("name", name)] or name == "oo":
        raise InputError(f"the symbol {name!r} cannot be a name", hint="use letters, digits and underscores")


class _Converter:
    def __init__(self, variables: dict[str, Term]) -> None:
        self.variables = variables
        self.symbols: dict[str, Any] = {}

    def term(self, e: Any) -> Term:
        if isinstance(e, int):
            return num(e)
        if isinstance(e, float | sympy.Float):
            raise InputError(f"the Float {float(e)!r} is not exact", hint=f"write Rational('{float(e)!r}')")
        if not isinstance(e, sympy.Basic):
            raise InputError(f"expected a sympy expression, found {type(e).__name__}")
        if e.is_Rational:
            return num(fmpq(int(e.p), int(e.q)))
        if e.is_Symbol:
            return self.variable(e)
        if e in _CONSTANTS:
            return _CONSTANTS[e]
        if e.is_Add:
            return self.sum(e.args)
        if e.is_Mul or e.is_Pow:
            return self.product(sympy.Mul.make_args(e))
        if e.is_Relational:
            return make(e.rel_op, self.term(e.lhs), self.term(e.rhs))
        if isinstance(e, sympy.And | sympy.Or):
            return (conjunction if isinstance(e, sympy.And) else disjunction)(map(self.term, e.args))
        if isinstance(e, sympy.Piecewise) and e.args[-1].cond == sympy.true:
            branches = [(self.term(branch.cond), self.term(branch.expr)) for branch in e.args]
            return reduce(lambda rest, branch: make("piecewise", *branch, rest), branches[-2::-1], branches[-1][1])
        if e.func in _BINDERS.values():
            return self.binder(e)
        if isinstance(e, sympy.Derivative) and e.derivative_count.is_Integer:
            return reduce(lambda body, x: make("diff", body, x, x), map(self.term, e.variables), self.term(e.expr))
        if isinstance(e, sympy.Subs):
            pairs = zip(e.variables, e.point, strict=True)
            return substitute(self.term(e.expr), {self.term(old): self.term(new) for old, new in pairs})
        return self.function(e)

    def variable(self, symbol: Any) -> Term:
        name = f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name
        if name not in self.variables:
            _check_is_name(name)
            if self.symbols.setdefault(name, symbol) != symbol:
                raise InputError(f"two different symbols are both named {name}")
        return self.variables.get(name) or var(name, INT if symbol.is_integer else REAL)

    def sum(self, addends: tuple[Any, ...]) -> Term:
        parts = sorted(addends, key=lambda part: bool(part.as_coeff_Mul()[0].is_negative))
        total = self.term(parts[0])
        for part in parts[1:]:
            total = total - self.term(-part) if part.as_coeff_Mul()[0].is_negative else total + self.term(part)
        return total

    def product(self, factors: tuple[Any, ...]) -> Term:
        above: list[Term] = []
        below: list[Term] = []
        is_negative = False
        for factor in factors:
            if factor.is_Rational:
                is_negative ^= factor.p < 0
                above += [num(abs(int(factor.p)))] * (abs(factor.p) != 1)
                below += [num(int(factor.q))] * (factor.q != 1)
            elif not factor.is_Pow:
                above.append(self.term(factor))
            elif factor.exp.is_Rational and factor.exp.p < 0:
                below.append(self.power(factor.base, -factor.exp))
            else:
                above.append(self.power(factor.base, factor.exp))
        first, *others = above or [ONE]
        top = reduce(operator.mul, others, -first if is_negative else first)
        return top / reduce(operator.mul, below) if below else top

    def power(self, base: Any, exponent: Any) -> Term:
        if exponent is sympy.S.Half:
            return call("sqrt", self.term(base))
        return self.term(base) if exponent is sympy.S.One else self.term(base) ** self.term(exponent)

    def binder(self, e: Any) -> Term:
        op = next(name for name, kind in _BINDERS.items() if e.func is kind)
        if any(len(limit) != 3 for limit in e.limits):
            raise InputError(f"{e} has no ends", hint="give both ends of each range")
        outer, body = self.variables, e.function if len(e.limits) == 1 else e.func(e.function, *e.limits[:-1])
        symbol, lo, hi = e.limits[-1]
        ends = self.term(lo), self.term(hi)
        bound = var(self.variable(symbol).value, REAL if op == "integral" else INT)
        self.variables = {**outer, bound.value: bound}
        inner = self.term(body)
        self.variables = outer
        if op != "integral":
            ends = (
                ends[0] if ends[0] is NEG_OO else call("ceil", ends[0]),
                ends[1] if ends[1] is OO else call("floor", ends[1]),
            )
        return make(op, inner, bound, *ends)

    def function(self, e: Any) -> Term:
        if isinstance(e, AppliedUndef):
            _check_is_name(e.func.__name__)
            return make("opaque", *map(self.term, e.args), value=e.func.__name__)
        if e.func not in _NAMES and e.func not in _ABBREVIATED:
            raise InputError(f"the statement language has no counterpart of sympy's {e}")
        name, args = _NAMES.get(e.func) or _ABBREVIATED[e.func], [self.term(arg) for arg in e.args]
        if e.func in _ABBREVIATED:
            parameters = ["a", "b"][: len(args)]
            return instance(" ".join(parameters), f"{name}({', '.join(parameters)})", *args)
        if name in ("min", "max"):
            return reduce(lambda a, b: make(name, a, b), args)
        if name == "polygamma" and e.args[0] == 0:
            return make("digamma", args[1])
        if name == "log" and len(args) == 2:
            return make("log", args[0]) / make("log", args[1])
        if len(args) != len(FUNCTIONS[name].parameters.split()):
            raise InputError(f"the statement language has no counterpart of sympy's {e}")
        return make(name, *args)

    def domain(self, name: str, domain: Any, known: list[Term]) -> str:
        named = {sympy.S.Naturals: "1..oo", sympy.S.Naturals0: "0..oo", sympy.S.Integers: "-oo..oo"}
        if isinstance(domain, sympy.Interval):
            left, right = "(" if domain.left_open else "[", ")" if domain.right_open else "]"
            lo, hi = (show(self.term(end), known) for end in (domain.start, domain.end))
            return f"{name} in {left}{lo}, {hi}{right}"
        if isinstance(domain, sympy.Range | range) and domain.step == 1:
            return f"{name} in {self.term(domain.start)}..{self.term(domain.stop - 1)}"
        if isinstance(domain, str) or (isinstance(domain, sympy.Set) and domain in named):
            return f"{name} in {named.get(domain, domain)}"
        raise InputError(f"{domain!r} is not a domain for {name}", hint="give an Interval, a Range or '(0, 1]'")
