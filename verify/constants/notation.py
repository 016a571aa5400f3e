"""Reads O, Ω, Θ, ≲, ≳, ≍, "for sufficiently large n" and "for some C" as a statement with constants in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Set
from typing import NamedTuple

from ..audit.vocabulary import Clauses
from ..kernel.asymptotics import Asymptotic
from ..kernel.errors import InputError
from ..kernel.evident import is_evident
from ..kernel.goals import Goal
from ..kernel.parser import parse, parse_term, scope_of
from ..kernel.statements import Domain, Statement
from ..kernel.syntax import tokens_of
from ..kernel.terms import BOOL, OO, Term, conjunction, defined, is_infinite, relation, substitute, subterms, var

_NAME = r"(?!(?:for|if|where|as|in|and|depending)\b)[^\W\d]\w*'*"
_NAMES = rf"{_NAME}(?:(?:\s*,\s*|\s+and\s+){_NAME})*"
_SUBSCRIPT = rf"(?:_(?:\{{\s*(?P<listed>{_NAMES})\s*\}}|(?P<single>{_NAME})))?"
_SIZE = r"(?:sufficiently\s+(?P<size>large|small)|(?P<other>large|small)\s+enough)"
_ARROW = r"(?:->|→)"
_END = r"(?:(?!,|\b(?:for|if|where|depending|and)\b).)+"
_POSITIVE = r"(?P<positive>\s*>\s*0(?![\w.]))?"
_PHRASES = {
    "adverb": re.compile(rf"(?:all\s+)?{_SIZE}\s+(?=(?P<names>{_NAMES})\s*(?:\bin\b|∈))"),
    "size": re.compile(rf",?\s*\bfor\s+(?:all\s+)?{_SIZE}\s+(?P<names>{_NAMES}){_POSITIVE}"),
    "size after": re.compile(rf",?\s*\bfor\s+(?:all\s+)?(?P<names>{_NAMES}){_POSITIVE}\s+{_SIZE}"),
    "some": re.compile(
        rf",?\s*\bfor\s+some\s+(?:(?:(?:universal|absolute|positive)\s+)*constants?\s+)?(?P<names>{_NAMES}){_POSITIVE}"
    ),
    "depending": re.compile(rf",?\s*\bdepending\s+(?:only\s+)?on\s+(?P<names>{_NAMES})"),
    "as": re.compile(rf",?\s*\bas\s+(?P<limits>{_NAMES}\s*{_ARROW}{_END}(?:(?:,|and)\s*{_NAMES}\s*{_ARROW}{_END})*)"),
}
_AFTER_A_PHRASE = re.compile(r"\s*(?:$|,|(?:for|if|where|as|depending)\b)")
_SIGN = re.compile(rf"(?P<sign>≲|≳|≍|<~|>~){_SUBSCRIPT}|(?P<plain><=|>=|==|!=|[<>=≤≥⩽⩾≠∈])")
_ORDER = re.compile(rf"(?<![\w'])(?P<order>O|Omega|Ω|Theta|Θ){_SUBSCRIPT}\s*\(")
_OTHER_ORDER = re.compile(r"(?<![\w'])(?:o|Õ|O~|~O|O\u0303|O_tilde|Otilde|ω)(?=\s*\()")
_ANY = re.compile(
    r"[≲≳≍→]|<~|>~|->|(\bo|Õ|O~|O\u0303|Otilde|ω|O|Omega|Ω|Theta|Θ)\s*[_(]|sufficiently|enough|for\s+some|depending"
)
_SPELLED = {
    "≤": "<=",
    "⩽": "<=",
    "⩾": ">=",
    "<": "<=",
    "≥": ">=",
    ">": ">=",
    "=": "==",
    "∈": "==",
    "<~": "≲",
    ">~": "≳",
    "Ω": "Omega",
    "Θ": "Theta",
}


class Notation(NamedTuple):
    """An ordinary statement's text, in which the constants are free."""

    text: str
    constants: tuple[str, ...]
    parameters: tuple[str, ...]
    limits: dict[str, str]
    has_order: bool  # it uses O, Ω or Θ, so its unbounded variables are large unless it says otherwise
    known: frozenset[str] = frozenset()

    def claim(self, complete: Callable[[str], str] = str) -> Asymptotic:
        """`complete` adds the domains and definitions that a paper supplies."""
        constants = tuple(map(var, self.constants))
        try:
            statement = parse(complete(self.text), scope_of(constants))
            ends = {name: parse_term(re.sub(r"^\+|\^?[+-]$", "", end)) for name, end in self.limits.items()}
        except InputError as error:  # Its column counts in a text that the author has not seen.
            raise InputError(f"{error.message} (reading it as `{self.text}`)", hint=error.hint) from None
        known = {x.value: x for x in statement.variables}
        for name in (*(name for name in self.parameters if name not in self.known), *self.limits):
            if name not in known:
                raise InputError(f"the variable {name} has no domain", hint=f"add `for {name} in 1..oo`, say")
        for name in sorted(set(self.parameters) & set(self.limits)):
            raise InputError(f"{name} tends to a limit, so the constants cannot depend on it")
        for name in sorted(set(self.constants) & set(known)):
            raise InputError(f"{name} is a constant, so it can have no domain")
        limits = {known[name]: end for name, end in ends.items()}
        if self.has_order and not limits:
            limits = {d.variable: OO for d in statement.domains if d.hi is OO and d.name not in self.parameters}
        for domain in statement.domains:
            if domain.name in ends:
                _check_limit(domain, ends[domain.name], self.limits[domain.name])
        parameters = tuple(x for x in statement.variables if x.value in self.parameters)
        return Asymptotic(_without_idle_bars(statement, constants), constants, parameters, limits)


def _check_limit(domain: Domain, end: Term, written: str) -> None:
    if end.sort == BOOL:
        raise InputError("a limit is a number, oo or -oo")
    own = domain.hi if end is OO or written.endswith("-") else domain.lo
    if is_infinite(end) and not is_infinite(own) and not own.free:
        raise InputError(f"{domain.name} cannot tend to {end}: its domain ends at {own}")
    gaps = [a - b for a, b in ((domain.lo, end), (end, domain.hi)) if not (is_infinite(a) or is_infinite(b))]
    outside = (conjunction([defined(gap), relation(gap, ">")]) for gap in gaps if not gap.free)
    if not is_infinite(end) and (domain.is_integer or any(is_evident(Goal((), (), claim)) for claim in outside)):
        raise InputError(f"{domain.name} cannot tend to {end} in its domain")
    if written.endswith(("+", "-")) and own is not end:
        raise InputError(f"{domain.name} -> {written} needs a domain that ends there")


def read_notation(text: str, known: Set[str] = frozenset()) -> Notation | None:
    """None if the text uses none of this notation. `known` has the names to which a paper gives a meaning."""
    if not _ANY.search(text):
        return None
    reader = _Reader(text, known)
    clauses = Clauses.of(reader.without_phrases(" ".join(text.replace("−", "-").split())))
    for name in sorted(known & set(reader.constants)):
        raise InputError(f"{name} already has a meaning in this paper", hint="give the constant another name")
    claim = reader.claim(clauses.claim, f"{clauses.domains} {clauses.definitions}")
    if not (reader.constants or reader.limits or reader.parameters):
        return None
    names = tuple(reader.constants), tuple(dict.fromkeys(reader.parameters))
    return Notation(str(clauses._replace(claim=claim)), *names, reader.limits, reader.has_order, frozenset(known))


def _names(text: str | None) -> list[str]:
    return [token.text for token in tokens_of(text or "") if token.kind == "name"]


class _Reader:
    def __init__(self, text: str, known: Set[str]) -> None:
        self.known, self.taken = known, {*known, *_names(text)}
        self.constants: list[str] = []
        self.parameters: list[str] = []
        self.limits: dict[str, str] = {}
        self.has_order = False

    def without_phrases(self, text: str) -> str:
        for kind, pattern in _PHRASES.items():
            while match := pattern.search(text):
                before, after = text[: match.start()].rstrip(), text[match.end() :].lstrip()
                if before.endswith("(") and after.startswith(")"):  # an aside, as in `(for some C)`
                    text = f"{before[:-1]} {match[0]} {after[1:]}"
                    continue
                # What is left of `for some C > 1` would join the relation before it.
                if _depths(text)[match.start()] or not (kind == "adverb" or _AFTER_A_PHRASE.match(text, match.end())):
                    hint = "put it outside all brackets, and any condition after `if`"
                    raise InputError(f"`{match[0].strip(', ')}` is not read where it stands", hint=hint)
                text = f"{text[: match.start()]} {text[match.end() :]}"
                if kind == "as":
                    for names, end in re.findall(rf"({_NAMES})\s*{_ARROW}({_END})", match["limits"]):
                        self.limits |= dict.fromkeys(_names(names), end.strip())
                elif kind in ("some", "depending"):
                    (self.constants if kind == "some" else self.parameters).extend(_names(match["names"]))
                else:
                    small = "0+" if match.groupdict().get("positive") else "0"
                    self.limits |= dict.fromkeys(_names(match["names"]), "oo" if "large" in match.groups() else small)
        return text

    def constant(self, letter: str) -> str:
        names = (letter, *(f"{letter}_{n}" for n in range(1, len(self.taken) + 2)))
        self.constants.append(name := next(n for n in names if n not in self.taken))
        self.taken.add(name)
        return name

    def claim(self, text: str, declarations: str) -> str:
        signs = list(_outermost(_SIGN, text))
        cuts = [0, *(place for match in signs for place in match.span()), len(text)]
        sides = [text[start:stop].strip() for start, stop in zip(cuts[::2], cuts[1::2], strict=True)]
        hidden = {*self.known, *_names(declarations)}
        for other in (match[0] for match in _OTHER_ORDER.finditer(text) if match[0] not in hidden):
            hint = "write the logarithms inside O(...), or give a rate in place of o(...); or define it after `where`"
            raise InputError(f"{other}(...) is not read", hint=hint)
        orders = [match for match in _ORDER.finditer(text) if match.group()[:-1].strip() not in hidden]
        if not orders and not any(match["sign"] for match in signs):
            return text
        if not all(sides) or not signs or any(_outermost(re.compile(r"\b(and|or)\b"), text)):
            raise InputError("an asymptotic claim is one relation or one chain of them")
        links = [self.link(left, sign, right) for left, sign, right in zip(sides, signs, sides[1:], strict=False)]
        if len(orders) > 1 or (orders and not self.has_order):
            raise InputError("O, Omega or Theta may stand once, at the end of the last side", hint="write f = h + O(g)")
        return " and ".join(links)

    def link(self, left: str, match: re.Match[str], right: str) -> str:
        self.parameters += _names(match["listed"] or match["single"])
        sign = _SPELLED.get(match["sign"] or match["plain"], match["sign"] or match["plain"])
        if match["sign"]:
            lower = [f"{left} >= {self.constant('c')}*({right})"] if sign != "≲" else []
            return " and ".join(lower + ([f"{left} <= {self.constant('C')}*({right})"] if sign != "≳" else []))
        order = next(_outermost(_ORDER, right), None)
        head = right[: order.start()].strip() if order else ""
        if order is None or head[-1:] not in ("", "+", "-") or _closing(right, order.end()) != len(right):
            return f"{left} {match['plain']} {right}"
        if head[:-1].rstrip().endswith(tuple("^*/×·⋅∗÷√+-")):
            raise InputError(f"{order['order']} is read only as a term of a sum", hint="write e^(-c*n) for some c")
        self.has_order = True
        self.parameters += _names(order["listed"] or order["single"])
        name, size = _SPELLED.get(order["order"], order["order"]), f"abs({right[order.end() : -1]})"
        if sign == "==":
            error = f"abs({left} - ({head[:-1]}))" if head[:-1].strip() else f"abs({left})"
            # 1 - Omega(x) is less than 1. Only a bare Omega(x) has no sign.
            base = head[:-1].strip() or "0"
            gap = {"+": f"{left} - ({base})", "-": f"{base} - ({left})", "": error}[head[-1:]]
            lower = [f"{gap} >= {self.constant('c')}*{size}"] if name != "O" else []
            return " and ".join(lower + ([f"{error} <= {self.constant('C')}*{size}"] if name != "Omega" else []))
        if name != ("O" if (sign == "<=") != (head[-1:] == "-") else "Omega") or sign not in ("<=", ">="):
            hint = "write f <= h + O(g), f >= h - O(g), f >= h + Omega(g) or f <= h - Omega(g)"
            raise InputError(f"{order['order']} cannot follow {match['plain']} with this sign", hint=hint)
        return f"{left} {sign} {head} {self.constant('C' if name == 'O' else 'c')}*{size}"


def _depths(text: str) -> list[int]:
    """The number of brackets that are open before each character, and at the end."""
    depths = [0]
    for character in text:
        depths.append(depths[-1] + (character in "([") - (character in ")]"))
    return depths


def _outermost(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    depths = _depths(text)
    return (match for match in pattern.finditer(text) if depths[match.start()] == 0)


def _closing(text: str, inside: int) -> int | None:
    """The position after the bracket that closes the one before `inside`."""
    return next((i for i, depth in enumerate(_depths(text)) if i > inside and depth == 0), None)


def _without_idle_bars(statement: Statement, constants: tuple[Term, ...]) -> Statement:
    """|t| is t where t >= 0 is evident."""
    known = {*statement.variables, *constants}
    goal = Goal((*constants, *statement.variables), (), statement.claim)
    goal = goal.knowing(*(c for domain in statement.domains for c in domain.conditions), *statement.hypotheses)
    bars = [t for t in subterms(statement.claim) if t.op == "abs" and t.free <= known]
    idle = {t: t.args[0] for t in bars if is_evident(goal._replace(claim=relation(t.args[0], ">=")))}
    return statement._replace(claim=substitute(statement.claim, idle)) if idle else statement
