"""Reads text as terms and statements: resolves names, checks sorts and expands definitions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache, partial, reduce
from graphlib import CycleError, TopologicalSorter

from .arrays import notation
from .definitions import Definition
from .errors import InputError, Rejected, TooLarge
from .functions import ABBREVIATIONS, FUNCTIONS, SPELLINGS
from .sorts import ARRAYS, MATRIX, VECTOR, noun
from .statements import Domain, Statement
from .syntax import Grammar, Node, error_at, has_script, spelling_at
from .terms import (
    BOOL,
    INT,
    NEG_OO,
    ONE,
    OO,
    PI,
    REAL,
    RELATIONS,
    ZERO,
    E,
    Term,
    call,
    conjuncts,
    fresh,
    is_infinite,
    make,
    negation,
    num,
    substitute,
    subterms,
    var,
)  # fmt: skip

Scope = Mapping[str, Term | Definition]
_CONSTANTS = {"pi": PI, "e": E, "oo": OO}
_BOUND_SORT = {"sum": INT, "prod": INT, "integral": REAL}
_DOMAIN_SORT = {"..": INT, "vector": VECTOR, "matrix": MATRIX}
_OTHER_CALLS = ("diff", "piecewise", "integer", "defined", "holds")
_CALLS = (*FUNCTIONS, *ABBREVIATIONS, *SPELLINGS, *_BOUND_SORT, *_OTHER_CALLS, *notation.ARRAY_FUNCTIONS)
BUILT_IN = frozenset({*_CONSTANTS, *_CALLS})
_SPELLED = BUILT_IN | {"var"}


def parse(text: str, scope: Scope | None = None) -> Statement:
    """A whole statement. `scope` holds names that are already known, such as a paper's definitions."""
    return Statement.of(_Reader(text).whole(scope or {}, BOOL))


def parse_plainly(text: str) -> Statement:
    """The first reading of an ambiguous text, with each use of a definition only filled in.

    A stored certificate may be about this statement, which its digest then shows.
    """
    return Statement.of(_Reader(text, is_wary=False).whole({}, BOOL))


def parse_expression(text: str, scope: Scope | None = None) -> Statement:
    """`EXPR for ... if ... where ...`, read as the statement `defined(EXPR) for ...`."""
    return Statement.of(_Reader(text).whole(scope or {}, REAL))


def parse_term(text: str, scope: Scope | None = None, *, calls_are_built_in: bool = False) -> Term:
    """A term, a formula or an infinite end over the names in `scope`.

    In a certificate `gamma(gamma)` and `pi()` are needed where a variable hides a built-in: `calls_are_built_in`.
    """
    return _Reader(text, calls_are_built_in).whole(scope or {}, None)


def parse_definitions(text: str, outer: Scope) -> Scope:
    """The scope with the definitions in the text of a `where` clause added."""
    scope = dict(outer)
    reader = _Reader(text)
    reader.define(reader.grammar.definitions() if text else (), scope)
    return scope


def scope_of(terms: Iterable[Term]) -> dict[str, Term | Definition]:
    """The scope in which these variables and opaque applications have their names."""
    return {t.value: t if t.op == "var" else _opaque(t.value, len(t.args)) for t in terms}


@lru_cache(maxsize=1 << 13)
def instance(parameters: str, text: str, *args: Term) -> Term:
    """The formula `text` with `args` put for its space-separated parameters."""
    return _template(parameters, text).filled(args)


@lru_cache(maxsize=1024)
def _template(parameters: str, text: str) -> Definition:
    variables = tuple(map(var, parameters.split()))
    return Definition(variables, parse_term(text, scope_of(variables)))


def _opaque(name: str, arity: int) -> Definition:
    parameters = tuple(var(f"x{i}") for i in range(arity))
    return Definition(parameters, make("opaque", *parameters, value=name))


class _Reader:
    def __init__(self, text: str, calls_are_built_in: bool = False, is_wary: bool = True) -> None:
        self.text, self.calls_are_built_in, self.is_wary = text, calls_are_built_in, is_wary
        self.grammar = Grammar(text, is_wary)
        self.bound: dict[str, str] = {}  # how each name was typed where it was first bound

    def fail(self, node: Node, message: str, hint: str = "") -> InputError:
        return error_at(self.text, node.at, message, hint)

    def whole(self, outer: Scope, sort: str | None) -> Term:
        node, definitions = self.grammar.whole()
        try:
            if sort is None and not definitions:
                return self.read(node, outer)
            if node.kind != "statement":
                node = Node("statement", node.at, (node,), 0)
            formula = self.statement(node, outer, definitions, is_expression=sort == REAL)
            if sort is not None and (outer or definitions):
                self.check_unknowns_are_distinct(node, formula)
            if sort is not None and self.is_wary:
                self.check_variables_are_distinct(node, formula)
            return formula
        except TooLarge as error:
            raise InputError(str(error)) from None
        except RecursionError:
            raise InputError("this statement has too many operations in a row") from None

    def statement(
        self, node: Node, outer: Scope, definitions: tuple[Node, ...] = (), is_expression: bool = False
    ) -> Term:
        domain_nodes, hypothesis_nodes = node.parts[1 : 1 + node.value], node.parts[1 + node.value :]
        variables: dict[str, Term] = {}
        for domain in domain_nodes:
            for name in domain.parts[2:]:
                self.check_can_be_bound(name)
                if name.value in variables:
                    raise self.fail(name, f"{name.value} cannot be given a domain here: the name is taken")
                variables[name.value] = var(name.value, _DOMAIN_SORT.get(domain.value, REAL))
        self.check_no_capture(node, variables, outer)
        scope = {**outer, **variables}
        for definition in definitions:
            self.check_can_be_bound(definition, is_expanded=True)
            if definition.value in variables:
                raise self.fail(definition, f"{definition.value} has both a domain and a definition")
        self.define((*definitions, *_identity(domain_nodes, definitions, scope, self.is_wary)), scope)
        domains, later = [], set(variables.values())
        for domain in domain_nodes:
            lo, hi = self.ends(domain, scope)
            for early in sorted(t.value for t in (lo.free | hi.free) & later):
                raise self.fail(
                    domain, f"this domain uses {early}, which is not listed before it", f"list {early} first"
                )
            if domain.value in ARRAYS and (is_infinite(lo) or is_infinite(hi)):
                raise self.fail(domain, "an array has a finite size", "write `for d in 1..oo, v in R^d`")
            hi = ONE if domain.value == "vector" else hi
            brackets = "[]" if domain.value in _DOMAIN_SORT else domain.value
            for name in domain.parts[2:]:
                domains.append(Domain(variables[name.value], lo, hi, brackets))
                later.remove(variables[name.value])
        hypotheses = [part for h in hypothesis_nodes for part in conjuncts(self.formula(h, scope))]
        if is_expression:
            claim = make("defined", self.number(node.parts[0], scope))
        else:
            claim = self.formula(node.parts[0], scope)
            self.check_has_no_factorial_equation(node.parts[0], scope)
        return Statement(tuple(domains), tuple(hypotheses), claim).formula

    def check_has_no_factorial_equation(self, claim: Node, scope: Scope) -> None:
        """`n!=1` can be `n! = 1`. Nobody means that in `n!=0`, in `n^2!=2`, or for a real n with no gamma near."""
        for part in claim.parts if claim.kind in ("and", "or", "group") else ():
            self.check_has_no_factorial_equation(part, scope)
        if self.is_wary and claim.kind == "!=" and self.text[claim.at] == "!":
            last, right = claim.parts
            while last.kind in ("add", "sub", "mul", "div", "neg"):
                last = last.parts[-1]
            kin = {"factorial", "gamma", "Gamma", "Γ"} & {*_names_in(right), *(x.kind for x in _nodes_in(right))}
            is_touching = not self.text[claim.at - 1].isspace() and last.kind != "pow"
            if is_touching and (kin or (self.read(last, scope).sort == INT and self.read(right, scope) is not ZERO)):
                raise self.fail(claim, "'!=' can be read in two ways", "write n != 1, or n! == 1")

    def check_can_be_bound(self, node: Node, *, is_expanded: bool = False) -> None:
        """`R` needs oo. And since `ℓ` is the name `l`, and `pᵢ` is `pi`, the one would hide the other unseen."""
        name, typed = node.value, spelling_at(self.text, node.at)
        if name == "oo" and (self.is_wary or not is_expanded):
            raise self.fail(node, f"{typed} cannot be bound: the name is taken")
        first = self.bound.setdefault(name, typed)
        others = self.grammar.spellings.get(name, set()) if name in _CONSTANTS or name in _CALLS else {first}
        for other in sorted(others - {typed}) if self.is_wary else ():
            raise self.fail(node, f"{typed} and {other} are the same name", "rename one")

    def check_variables_are_distinct(self, node: Node, formula: Term) -> None:
        """A witness gives one value to each name, and a claim that is a statement adds its variables to them."""
        for name, count in Counter(domain.name for domain in Statement.of(formula).domains).items():
            if count > 1:
                raise self.fail(node, f"{name} is given two domains", "rename one")

    def check_unknowns_are_distinct(self, node: Node, formula: Term) -> None:
        """With `e = unknown`, the false `exp(1) == e` would be printed as a true statement."""
        parts = list(subterms(formula))
        unknowns = {(t.value, len(t.args)) for t in parts if t.op == "opaque"}
        others = {("e", 0) if t is E else (t.value or t.op, len(t.args)) for t in parts if t.op in _SPELLED}
        for name, _ in sorted(unknowns & others):
            raise self.fail(node, f"{name} is an unknown, and is also used in another meaning", "rename the unknown")

    def check_no_capture(self, node: Node, variables: Collection[str], scope: Scope) -> None:
        """A definition that uses an outer variable must not be expanded under a binder of the same name."""
        for name in sorted(_names_in(node) - set(variables)) if scope else ():
            if isinstance(meaning := scope.get(name), Definition):
                for used in sorted(t.value for t in meaning.body.free - set(meaning.parameters)):
                    if used in variables:
                        raise self.fail(node, f"{used} is bound here, and {name} uses the outer {used}", "rename one")

    def check_varies_throughout(self, body: Node, name: Node, variable: Term, scope: Scope) -> None:
        """A derivative in a parameter x would hold constant each definition that uses the outer x."""
        if variable.value != name.value and self.is_wary:
            self.check_no_capture(body, {name.value}, scope)

    def define(self, definitions: tuple[Node, ...], scope: dict[str, Term | Definition]) -> None:
        """Adds the definitions to the scope, each after those that it uses."""
        nodes: dict[str, Node] = {}
        for node in definitions:
            if nodes.setdefault(node.value, node) is not node:
                raise self.fail(node, f"{node.value} is defined twice")
        uses = {name: _names_in(node.parts[0]) - {p.value for p in node.parts[1:]} for name, node in nodes.items()}
        try:
            order = list(TopologicalSorter({name: sorted(uses[name] & nodes.keys()) for name in nodes}).static_order())
        except CycleError as error:
            circle = sorted(set(error.args[1]))
            raise self.fail(nodes[circle[0]], f"circular definitions: {', '.join(circle)}") from None
        for name in order:
            scope[name] = self.definition(nodes[name], scope)

    def definition(self, node: Node, scope: Scope) -> Definition:
        body, names = node.parts[0], [name.value for name in node.parts[1:]]
        for parameter in node.parts[1:]:
            self.check_can_be_bound(parameter, is_expanded=True)
        if len(set(names)) < len(names):
            raise self.fail(node, f"{node.value} repeats a parameter")
        if body.kind == "name" and body.value == "unknown" and "unknown" not in (*scope, *names):
            return _opaque(node.value, len(names))
        # No text can spell these names, so a parameter captures no variable of another definition.
        parameters = {
            name.value: var(f"{node.value} {name.value}", *(sort.value for sort in name.parts))
            for name in node.parts[1:]
        }
        return Definition(tuple(parameters.values()), self.value(body, {**scope, **parameters}))

    def ends(self, node: Node, scope: Scope) -> tuple[Term, Term]:
        lo, hi = (self.read(end, scope) for end in node.parts[:2])
        if lo is OO or hi is NEG_OO or not {lo.sort, hi.sort} <= {REAL, INT}:
            raise self.fail(node, "a range runs from a number or -oo to a number or oo")
        return lo, hi

    def formula(self, node: Node, scope: Scope) -> Term:
        term = self.read(node, scope)
        if term.sort != BOOL:
            raise self.fail(node, "expected a relation", "compare two sides with <=, <, >=, >, == or !=")
        return term

    def number(self, node: Node, scope: Scope) -> Term:
        term = self.value(node, scope)
        if term.sort in ARRAYS:
            raise self.fail(node, f"expected a number, found {noun(term.sort)}")
        return term

    def value(self, node: Node, scope: Scope) -> Term:
        """A number or an array."""
        term = self.read(node, scope)
        if term.sort == BOOL:
            raise self.fail(node, "expected a number, found a relation")
        return self.finite(node, term)

    def finite(self, node: Node, term: Term) -> Term:
        if is_infinite(term):
            raise self.fail(node, "oo is not a number", "it may stand only at the end of a range, a sum or an integral")
        return term

    def read(self, node: Node, scope: Scope) -> Term:
        kind = node.kind
        if kind == "number":
            return num(node.value)
        if kind == "name":
            return self.name(node, scope)
        if kind == "call":
            return self.call(node, scope)
        if kind == "group":
            return self.read(node.parts[0], scope)
        if kind == "statement":
            return self.statement(node, scope)
        if kind in ("and", "or"):
            return make(kind, *[self.formula(part, scope) for part in node.parts])
        if kind == "neg" and node.parts[0].kind == "name" and self.name(node.parts[0], scope) is OO:
            return NEG_OO
        assert kind in ("add", "sub", "mul", "div", "pow", "neg", "abs", "root", "factorial", *RELATIONS)
        args = [self.value(part, scope) for part in node.parts]
        if any(arg.sort in ARRAYS for arg in args):
            return self.of_arrays(node, notation.operation, kind, args)
        term = make("sqrt" if kind == "root" else kind, *args)
        if term.op == "num":
            self.grammar.count_bits(term.value.height_bits(), node.at)
        return term

    def of_arrays(self, node: Node, build: Callable[..., Term], name: str, args: list[Term]) -> Term:
        try:
            return build(name, *args)
        except Rejected as error:
            message, _, hint = str(error).partition("; ")
            raise self.fail(node, message, hint) from None

    def name(self, node: Node, scope: Scope) -> Term:
        name = node.value
        meaning = scope.get(name)
        if isinstance(meaning, Term):
            return meaning
        if meaning is not None:
            return self.expand(node, meaning, [])
        typed = spelling_at(self.text, node.at)
        if SPELLINGS.get(name, name) in _CONSTANTS and not (self.is_wary and has_script(typed, "sub")):
            return _CONSTANTS[SPELLINGS.get(name, name)]
        hint = f"add `for {typed} in [a, b]`, or `for {typed} in a..b` for integers"
        if SPELLINGS.get(name, name) in (*FUNCTIONS, *ABBREVIATIONS):
            hint = f"write {name}(...) for the function, or {hint}"
        elif name in ("I", "T") and any(isinstance(x, Term) and x.sort in ARRAYS for x in scope.values()):
            hint = "write eye(d) for the identity of size d" if name == "I" else "write transpose(A), or dot(u, A*v)"
        elif all(letter in scope for letter in name):
            hint = f"write {'*'.join(name)} for the product, or {hint}"
        raise self.fail(node, f"the variable {typed} has no domain", hint)

    def expand(self, node: Node, definition: Definition, args: list[Term]) -> Term:
        self.check_arity(node, len(definition.parameters))
        is_opaque = definition.body.op == "opaque" and definition.body.args == definition.parameters
        for part, parameter, arg in () if is_opaque else zip(node.parts, definition.parameters, args, strict=True):
            if noun(arg.sort) != noun(parameter.sort):
                hint = "" if parameter.sort in ARRAYS else f"declare the parameter as in `f(x: {arg.sort}) = ...`"
                raise self.fail(part, f"expected {noun(parameter.sort)}, found {noun(arg.sort)}", hint)
        if bits := _bits(args):
            count, own_bits = _quotients_in(definition.body)
            self.grammar.count_bits(count * (bits + own_bits), node.at)
        return definition.at(args) if self.is_wary else definition.filled(args)

    def check_arity(self, node: Node, arity: int) -> None:
        if len(node.parts) != arity:
            raise self.fail(node, f"{node.value} takes {arity} argument{'s' * (arity != 1)}, not {len(node.parts)}")

    def call(self, node: Node, scope: Scope) -> Term:
        meaning, name = scope.get(node.value), SPELLINGS.get(node.value, node.value)
        is_constant = name in _CONSTANTS and not node.parts  # e() is printed beside a variable e
        if isinstance(meaning, Term) and not self.calls_are_built_in and not is_constant:
            raise self.fail(node, f"{node.value} is a variable here, not a function", f"write {node.value}*(...)")
        if isinstance(meaning, Definition):
            if self.is_wary and self.text[node.at] in "‖⟨[":
                raise self.fail(node, f"this bracket stands for the built-in {name}", "rename the definition")
            return self.expand(node, meaning, [self.value(part, scope) for part in node.parts])
        if name in _CONSTANTS:
            if node.parts:
                raise self.fail(node, f"{node.value} is a constant, not a function", f"write {node.value}*(...)")
            return _CONSTANTS[name]
        if name in _BOUND_SORT or name == "diff":
            return self.binder(node, name, scope)
        if name == "piecewise":
            return self.piecewise(node, scope)
        if name in ("defined", "holds", "integer"):
            self.check_arity(node, 1)
            read = {"defined": self.read, "holds": self.formula, "integer": self.number}[name]
            return make(name, self.finite(node.parts[0], read(node.parts[0], scope)))
        if name in notation.ARRAY_FUNCTIONS:
            args = [self.value(part, scope) for part in node.parts]
            term = self.of_arrays(node, partial(notation.function, is_wary=self.is_wary), name, args)
            if name in ("grad", "hessian"):
                self.check_varies_throughout(node.parts[0], node.parts[1], args[1], scope)
            return term
        if name not in FUNCTIONS and name not in ABBREVIATIONS:
            raise self.unknown_function(node, scope)
        args = [self.number(part, scope) for part in node.parts]
        if name in ABBREVIATIONS:
            return self.expand(node, _template(*ABBREVIATIONS[name]), args)
        if name in ("min", "max") and len(args) > 2:
            return reduce(lambda a, b: make(name, a, b), args)
        self.check_arity(node, len(FUNCTIONS[name].parameters.split()))
        return make(name, *args)

    def unknown_function(self, node: Node, scope: Scope) -> InputError:
        from difflib import get_close_matches

        defined = [name for name, meaning in scope.items() if isinstance(meaning, Definition)]
        near = get_close_matches(node.value.lower(), [*_CALLS, *defined])
        hint = f"did you mean {near[0]}?" if near else f"define it with `where {node.value}(x) = ...`"
        return self.fail(node, f"unknown function {node.value}", hint)

    def binder(self, node: Node, name: str, scope: Scope) -> Term:
        parts = node.parts
        if len(parts) not in ((2, 3) if name == "diff" else (4,)) or parts[1].kind != "name":
            usage = "diff(expr, x) or diff(expr, x, at)" if name == "diff" else f"{name}(expr, k, a, b)"
            raise self.fail(node, f"wrong arguments for {name}", f"write {usage}")
        bound = var(parts[1].value, _BOUND_SORT.get(name, REAL))
        if name == "diff" and len(parts) == 2:
            # The derivative in an outer variable, which definitions may use too.
            outer = self.name(parts[1], scope)
            if outer.op != "var" or outer.sort in ARRAYS:
                hint = f"write grad(..., {parts[1].value})" if outer.op == "var" else ""
                raise self.fail(parts[1], f"{parts[1].value} is not a scalar variable", hint)
            if outer.sort == INT:  # floor(n) has been read as n, which has another derivative
                name = parts[1].value
                raise self.fail(
                    parts[1], f"{name} is an integer", f"write diff(..., {name}, {name}) to vary it as a real"
                )
            self.check_varies_throughout(parts[0], parts[1], outer, scope)
            body = self.number(parts[0], scope)
            bound = fresh(bound, body.free - {outer})
            return make("diff", substitute(body, {outer: bound}), bound, outer)
        self.check_can_be_bound(parts[1])
        self.check_no_capture(parts[0], {bound.value}, scope)
        body = self.number(parts[0], {**scope, bound.value: bound})
        if name == "diff":
            return make("diff", body, bound, self.number(parts[2], scope))
        lo, hi = self.ends(node._replace(parts=parts[2:]), scope)
        if name != "integral":
            lo, hi = lo if lo is NEG_OO else call("ceil", lo), hi if hi is OO else call("floor", hi)
        return make(name, body, bound, lo, hi)

    def piecewise(self, node: Node, scope: Scope) -> Term:
        parts = node.parts
        if len(parts) % 2 == 0 or len(parts) == 1:
            raise self.fail(node, "wrong arguments for piecewise", "write piecewise(condition, value, ..., otherwise)")
        cases = []
        for guard, value in zip(parts[:-1:2], parts[1::2], strict=True):
            condition = self.formula(guard, scope)
            if negation(condition) is None:
                raise self.fail(guard, "a condition of piecewise is made of relations, `and` and `or`")
            cases.append((condition, self.number(value, scope)))
        return reduce(lambda rest, case: make("piecewise", *case, rest), reversed(cases), self.number(parts[-1], scope))


def _identity(domains: Iterable[Node], definitions: Iterable[Node], scope: Scope, is_wary: bool) -> list[Node]:
    """The definition of `I`, where that name and `eye` are free and all the arrays have one size."""
    sizes = {_unplaced(size): size for domain in domains if domain.value in ARRAYS for size in domain.parts[:2]}
    taken = {*scope, *(node.value for node in definitions)}
    if len(sizes) != 1 or "I" in taken or (is_wary and "eye" in taken):
        return []
    return [Node("definition", size.at, (Node("call", size.at, (size,), "eye"),), "I") for size in sizes.values()]


def _bits(terms: Iterable[Term]) -> int:
    """The length of the numbers among them."""
    return sum(t.value.height_bits() for t in terms if t.op == "num")


@lru_cache(maxsize=1024)
def _quotients_in(body: Term) -> tuple[int, int]:
    """How many of its parts may fold to a new number, and the length of the longest number in it."""
    parts = list(subterms(body))
    return sum(t.op in ("div", "neg") for t in parts), max(_bits([t]) for t in parts)


def _unplaced(node: Node) -> tuple[object, ...]:
    return tuple((inner.kind, inner.value, len(inner.parts)) for inner in _nodes_in(node))


def _names_in(node: Node) -> set[str]:
    return {inner.value for inner in _nodes_in(node) if inner.kind in ("name", "call")}


def _nodes_in(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        yield (top := stack.pop())
        stack.extend(top.parts)
