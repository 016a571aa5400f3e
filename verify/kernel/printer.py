"""Writes terms as text that the parser reads back as the same term."""

from __future__ import annotations

from collections.abc import Iterable

from flint import fmpq, fmpz

from .functions import SPELLINGS
from .sorts import ARRAYS, VECTOR
from .statements import Domain, Statement
from .terms import RELATIONS, E, Term, num, subterms

_STATEMENT, _OR, _AND, _RELATION, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(9)
# op -> symbol, own level, least level of the left operand, least level of the right one
_INFIX = {
    "add": (" + ", _SUM, _SUM, _PRODUCT),
    "sub": (" - ", _SUM, _SUM, _PRODUCT),
    "mul": ("*", _PRODUCT, _PRODUCT, _POWER),
    "div": ("/", _PRODUCT, _PRODUCT, _POWER),
    "pow": ("^", _POWER, _ATOM, _ATOM),
    **{op: (f" {op} ", _RELATION, _SUM, _SUM) for op in RELATIONS},
    "plus": (" + ", _SUM, _SUM, _PRODUCT),
    **dict.fromkeys(("scale", "times"), ("*", _PRODUCT, _PRODUCT, _POWER)),
    "equals": (" == ", _RELATION, _SUM, _SUM),
    "preceq": (" <= ", _RELATION, _SUM, _SUM),
    "prec": (" < ", _RELATION, _SUM, _SUM),
}


def show(term: Term, scope: Iterable[Term] = ()) -> str:
    """`scope` lists other variables that the reader of the text will know, since they may hide `e` or `pi`."""
    return _Printer(_names_in((*subterms(term), *scope)), {}).at(term, _STATEMENT)


def _names_in(terms: Iterable[Term]) -> set[str]:
    return {t.value for t in terms if t.op in ("var", "opaque")}


def show_statement(formula: Term) -> str:
    """A closed formula, with the `where` clause that declares its opaque symbols."""
    arities = {t.value: len(t.args) for t in subterms(formula) if t.op == "opaque"}
    heads = [
        f"{name}({', '.join(f'x{i + 1}' for i in range(n))})" if n else name for name, n in sorted(arities.items())
    ]
    names = _names_in(subterms(formula))
    # Beside a variable gamma, the function is Gamma.
    spellings = {op: other for other, op in reversed(SPELLINGS.items()) if op in names and other not in names}
    text = _Printer(names, spellings).at(formula, _STATEMENT)
    return text + (" where " + ", ".join(f"{head} = unknown" for head in heads) if heads else "")


def show_number(value: fmpq) -> str:
    """The shortest of `7/20`, `0.35` and `35e-2`, with a leaning to the first."""
    plain = str(value)
    places = value.q.bit_length()
    scaled = abs(value) * fmpz(10) ** places
    if scaled.q != 1:
        return plain
    sign, digits = "-" if value < 0 else "", str(scaled.p).rstrip("0")
    exponent = len(str(scaled.p)) - len(digits) - places
    if abs(exponent) > len(digits) + 4:
        short = f"{sign}{digits}e{exponent}"
    elif exponent < 0:
        padded = digits.rjust(1 - exponent, "0")
        short = f"{sign}{padded[:exponent]}.{padded[exponent:]}"
    else:
        return plain
    return short if len(short) < len(plain) else plain


class _Printer:
    def __init__(self, names: set[str], spellings: dict[str, str]) -> None:
        self.names, self.spellings = names, spellings

    def at(self, term: Term, least: int) -> str:
        text, level = self.text(term)
        return text if level >= least else f"({text})"

    def text(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        if op == "plus" and args[1].op == "scale" and args[1].args[0] is num(-1):
            return f"{self.at(args[0], _SUM)} - {self.at(args[1].args[1], _PRODUCT)}", _SUM
        if op == "array" and len(args) > 1:
            return f"[{', '.join(self.at(arg, _SUM) for arg in args)}]", _ATOM
        if op in _INFIX:
            symbol, level, left, right = _INFIX[op]
            return self.at(args[0], left) + symbol + self.at(args[1], right), level
        if op == "num":
            text = show_number(term.value)
            return text, _PRODUCT if "/" in text else _SIGNED if term.value < 0 else _ATOM
        if op == "var" or (op == "opaque" and not args):
            return term.value, _ATOM
        if op in ("pi", "oo") or term is E:
            name = "e" if term is E else op
            return f"{name}()" if name in self.names else name, _ATOM
        if op == "neg":
            return "-" + self.at(args[0], _POWER), _SIGNED
        if op in ("and", "or"):
            level = _AND if op == "and" else _OR
            return f" {op} ".join(self.at(arg, level + 1) for arg in args), level
        if op in ("forall", "implies"):
            return self.statement(Statement.of(term)), _STATEMENT
        if op == "diff" and args[1] is args[2]:
            args = args[:2]
        return f"{term.value or self.spellings.get(op, op)}({', '.join([self.at(arg, _OR) for arg in args])})", _ATOM

    def statement(self, statement: Statement) -> str:
        names = [domain.name for domain in statement.domains]
        for index in (index for index, name in enumerate(names) if name in names[:index]):
            # One list may not give a name two domains.
            inner = self.statement(statement._replace(domains=statement.domains[index:]))
            return f"({inner}) for " + ", ".join(map(self.domain, statement.domains[:index]))
        text = self.at(statement.claim, _OR)
        if statement.domains:
            text += " for " + ", ".join(map(self.domain, statement.domains))
        if statement.hypotheses:
            text += " if " + " and ".join(self.at(hypothesis, _RELATION) for hypothesis in statement.hypotheses)
        return text

    def domain(self, domain: Domain) -> str:
        lo, hi = self.at(domain.lo, _SUM), self.at(domain.hi, _SUM)
        if domain.variable.sort in ARRAYS:
            return f"{domain.name} in R^({lo if domain.variable.sort == VECTOR else f'{lo}, {hi}'})"
        if domain.is_integer:
            return f"{domain.name} in {lo}..{hi}"
        return f"{domain.name} in {domain.brackets[0]}{lo}, {hi}{domain.brackets[1]}"
