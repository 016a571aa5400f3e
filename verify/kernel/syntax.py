"""The grammar of the statement language: text to a tree of nodes. `parser` gives the names their meaning."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from .errors import InputError
from .terms import RELATIONS

MAX_LENGTH = 500_000
MAX_NESTING = 300
MAX_DECIMAL_EXPONENT = 100_000
MAX_NUMBER_BITS = 100_000_000  # of all the numbers in one text: each 1e99999 takes 40 kB

KEYWORDS = frozenset({"for", "in", "if", "and", "or", "where"})
_SYMBOLS = {
    "**": "^", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "–": "-", "×": "*", "·": "*",
    "⋅": "*", "∗": "*", "÷": "/", "∈": "in", "…": "..", "...": "..",
    "⪯": "<=", "≼": "<=", "⪰": ">=", "≽": ">=", "≺": "<", "≻": ">",
}  # fmt: skip
_AFTER_A_DOMAIN = (",", "and", "if", "where", ")", "end")
_FACTORS = ("name", "(", "√")  # what may start the second factor of a product that has no *
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(
    r"(?P<space>[\s\ufeff\u200b]+)"
    r"|(?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<raised>⁻?[{_RAISED}]+)"
    rf"|(?P<name>[^\W\d{_RAISED}¼½¾][^\W{_RAISED}¼½¾]*'*|∞)"
    r"|(?P<symbol>\*\*|\.\.\.?|[<>=!]=|.)",
    re.DOTALL,
)
_WORD = re.compile(re.sub(r"\?P<\w+>", "?:", _TOKEN.pattern), re.DOTALL)  # the same, with no groups to fill


class Token(NamedTuple):
    kind: str  # "number", "raised", "name", "end", or the symbol or keyword itself
    text: str
    at: int


class Node(NamedTuple):
    kind: str
    at: int
    parts: tuple[Node, ...] = ()
    value: Any = None


def error_at(text: str, at: int, message: str, hint: str = "") -> InputError:
    return InputError(message, text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at), hint)


def tokens_of(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a statement may have {MAX_LENGTH} characters, and this one has {len(text)}")
    tokens, at = [], 0
    for word in _WORD.findall(text):
        kind, normal = _classified(word)
        if kind != "space":
            tokens.append(tuple.__new__(Token, (kind, normal, at)))  # a third of the time of Token(...)
        at += len(word)
    return [*tokens, Token("end", "", at)]


@lru_cache(maxsize=1 << 12)
def _classified(word: str) -> tuple[str, str]:
    kind = str(next(_TOKEN.finditer(word)).lastgroup)
    if kind == "name":
        word = "oo" if word == "∞" else unicodedata.normalize("NFKC", word)
        return word if word in KEYWORDS else kind, word
    return _SYMBOLS.get(word, word) if kind == "symbol" else kind, word


def spelling_at(text: str, at: int) -> str:
    """A token as it was typed. The names `ℓ` and `l`, or `x₁` and `x1`, are one."""
    return next(_TOKEN.finditer(text, at)).group()


def has_script(word: str, script: str) -> bool:
    """Whether one of its characters is a "sub" or a "super" script."""
    return any(unicodedata.decomposition(character).startswith(f"<{script}>") for character in word)


class Grammar:
    """Recursive descent, one method for each level of precedence."""

    def __init__(self, text: str, is_wary: bool = True) -> None:
        self.text, self.tokens, self.index = text, tokens_of(text), 0
        self.is_wary = is_wary  # refuses the spellings whose first reading may not be their author's
        self.token = self.tokens[0]
        self.nesting = self.open_bars = self.number_bits = 0
        self.repeated = 0  # tokens that stand for themselves once more, as the b of a < b < c does
        self.after_bars: set[str] = set()  # the kinds of token that have followed a |...| in this sum
        self.spellings: dict[str, set[str]] = {}  # of each name, if the text is not ASCII
        for token in () if text.isascii() else self.tokens:
            if token.kind == "name" and is_wary:
                self.note_spelling(token)

    def note_spelling(self, name: Token) -> None:
        """As names, `2ⁿ` would be the product 2*n, and `pⁱ` would be pi."""
        typed = spelling_at(self.text, name.at)
        if has_script(typed, "super"):
            raise error_at(self.text, name.at, f"{typed} has a raised letter", "write a power with ^")
        if has_script(typed[0], "sub"):
            raise error_at(self.text, name.at, f"the subscript {typed} follows no name")
        self.spellings.setdefault(name.text, set()).add(typed)

    def fail(self, message: str, hint: str = "") -> InputError:
        return error_at(self.text, self.token.at, message, hint)

    def advance(self) -> Token:
        token = self.token
        self.index += token.kind != "end"
        self.token = self.tokens[self.index]
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.advance() if self.token.kind in kinds else None

    def expect(self, *kinds: str, wanted: str = "", hint: str = "") -> Token:
        if self.token.kind not in kinds:
            found = repr(self.token.text) if self.token.text else "the end"
            raise self.fail(f"expected {wanted or ' or '.join(map(repr, kinds))}, found {found}", hint)
        return self.advance()

    def listed(self, item: Callable[[], Node], *separators: str) -> tuple[Node, ...]:
        items = [item()]
        while self.accept(*separators):
            items.append(item())
        return tuple(items)

    def whole(self) -> tuple[Node, tuple[Node, ...]]:
        """A statement and the definitions after its `where`."""
        body = self.statement()
        definitions = self.definitions() if self.accept("where") else ()
        self.expect("end", wanted="the end", hint="the order is RELATION for ... if ... where ...")
        return body, definitions

    def definitions(self) -> tuple[Node, ...]:
        return self.listed(self.definition, ",", "and")

    def definition(self) -> Node:
        name = self.expect("name", wanted="a name to define", hint="write `where h(u) = ...`")
        parameters: tuple[Node, ...] = ()
        if self.accept("("):
            parameters = self.listed(self.parameter, ",")
            self.expect(")")
        self.expect("=", hint="a definition reads `h(u) = ...`; a condition goes after `if`")
        return Node("definition", name.at, (self.sum(), *parameters), name.text)

    def parameter(self) -> Node:
        """`x`, `v: vector` or `A: matrix`. The sort is the name's one part."""
        name = self.name()
        if not self.accept(":"):
            return name
        if self.token.text not in ("vector", "matrix"):
            raise self.fail("expected vector or matrix after ':'")
        return name._replace(parts=(Node("sort", self.token.at, value=self.advance().text),))

    def name(self) -> Node:
        token = self.expect("name", wanted="a name")
        return Node("name", token.at, value=token.text)

    def statement(self) -> Node:
        claim = self.disjunction()
        domains = self.listed(self.domain, ",", "and") if self.accept("for") else ()
        hypotheses = self.listed(self.disjunction, ",") if self.accept("if") else ()
        if not domains and not hypotheses:
            return claim
        return Node("statement", claim.at, (claim, *domains, *hypotheses), len(domains))

    def domain(self) -> Node:
        """Parts: the two ends, then the names. Value: the brackets, ".." for integers, or an array's sort."""
        hint = "write a domain as `x in [0, 1]`, `x in (0, oo)` or `n in 1..oo`"
        names = self.listed(self.name, ",")
        at = self.expect("in", hint=hint).at
        if self.token.text == "R" and self.tokens[self.index + 1].kind in ("^", "raised"):
            sizes = self.sizes()
            return Node("domain", at, (sizes[0], sizes[-1], *names), "vector" if len(sizes) == 1 else "matrix")
        if self.token.text in ("R", "Z") and self.tokens[self.index + 1].kind in _AFTER_A_DOMAIN:
            infinity = Node("name", at, value="oo")
            brackets = "()" if self.advance().text == "R" else ".."
            return Node("domain", at, (Node("neg", at, (infinity,)), infinity, *names), brackets)
        if self.token.kind == "[" or (self.token.kind == "(" and self.bracket_holds_comma()):
            left, lo = self.advance(), self.sum()
            self.expect(",", hint=hint)
            hi = self.sum()
            return Node("domain", at, (lo, hi, *names), left.kind + self.expect(")", "]", hint=hint).kind)
        lo = self.sum()
        self.expect("..", hint=hint)
        return Node("domain", at, (lo, self.sum(), *names), "..")

    def sizes(self) -> tuple[Node, ...]:
        """`R^n`, `R^(m x n)`, `R^(m×n)` or `R^(m, n)`."""
        if self.tokens[self.index + 1].kind == "raised" or self.tokens[self.index + 2].kind != "(":
            return (self.power().parts[1],)
        self.advance()
        self.advance()
        if not self.bracket_holds_comma():
            for index in filter(self.is_cross, self.directly_in_bracket()):
                self.tokens[index] = self.tokens[index]._replace(kind=",")
                break
        self.advance()
        sizes = (self.sum(), *((self.sum(),) if self.accept(",") else ()))
        self.expect(")", hint="write `v in R^n` or `A in R^(m x n)`")
        return sizes

    def is_cross(self, index: int) -> bool:
        """Tells the x of `m x n` from the variable in `2x + 1`."""
        if self.tokens[index].text != "x":
            return self.tokens[index].text == "×"
        before, after = self.tokens[index - 1].kind, self.tokens[index + 1].kind
        return before in ("name", "number", "raised", ")") and not (self.is_wary and after in ("+", "-"))

    def bracket_holds_comma(self) -> bool:
        """Tells the interval `(a, b]` from the range `(a + 1)..b`."""
        return any(self.tokens[index].kind == "," for index in self.directly_in_bracket())

    def directly_in_bracket(self) -> Iterator[int]:
        """The indices of the tokens in the bracket that opens here, without those that an inner one encloses."""
        depth = 0
        for index in range(self.index, len(self.tokens)):
            kind = self.tokens[index].kind
            depth += (kind in ("(", "[")) - (kind in (")", "]"))
            if depth == 0:
                return
            if depth == 1:
                yield index

    def disjunction(self) -> Node:
        parts = self.listed(self.conjunction, "or")
        return parts[0] if len(parts) == 1 else Node("or", parts[0].at, parts)

    def conjunction(self) -> Node:
        parts = self.listed(self.chain, "and")
        return parts[0] if len(parts) == 1 else Node("and", parts[0].at, parts)

    def chain(self) -> Node:
        left, links, length = self.sum(), [], 0
        while token := self.accept(*RELATIONS, "="):
            self.repeated += length
            if self.repeated > MAX_LENGTH:
                raise self.fail(f"chains of relations may repeat {MAX_LENGTH} symbols")
            start = self.index + self.repeated
            right = self.sum()
            links.append(Node("==" if token.kind == "=" else token.kind, token.at, (left, right)))
            left, length = right, self.index + self.repeated - start
        return Node("and", links[0].at, tuple(links)) if len(links) > 1 else links[0] if links else left

    def sum(self) -> Node:
        outer, self.after_bars = self.after_bars, set()
        node = self.product()
        while token := self.accept("+", "-"):
            node = Node("add" if token.kind == "+" else "sub", token.at, (node, self.product()))
        self.after_bars = outer
        return node

    def product(self) -> Node:
        node = last = self.signed()
        divides = False
        while True:
            at = self.token.at
            if token := self.accept("*", "/"):
                divides = token.kind == "/"
            elif self.token.kind in _FACTORS or (self.token.kind == "|" and not self.open_bars):
                self.check_implicit_product(last, divides)
            else:
                return node
            last = self.signed()
            node = Node("div" if divides else "mul", at, (node, last))

    def check_implicit_product(self, last: Node, divides: bool) -> None:
        """`2x` is a product. After `/`, `^` or `√` it could be read in two ways."""
        while last.kind == "neg":
            last = last.parts[0]
        word = self.token.text if self.token.kind == "name" else "(...)"
        if divides:
            raise self.fail("this product after '/' can be read in two ways", f"write a/(b*{word}) or (a/b)*{word}")
        if last.kind == "pow" and last.value != "raised":
            raise self.fail("this product after '^' can be read in two ways", f"write a^(b*{word}) or a^b*{word}")
        if last.kind == "root":
            raise self.fail("this product after '√' can be read in two ways", f"write sqrt(a*{word}) or sqrt(a)*{word}")
        if self.token.kind == "|" and self.after_bars and self.is_wary:
            # This bar could close one that was taken to be closed: |2|x| - 1| is not abs(2)*x*abs(-1).
            is_signed = self.tokens[self.index + 1].kind in ("+", "-")
            if is_signed or not self.after_bars.isdisjoint(_FACTORS):
                raise self.fail("these bars can be paired in two ways", "write abs(...), or put * in each product")

    def signed(self) -> Node:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.fail(f"brackets, signs and powers may nest {MAX_NESTING} deep")
        if token := self.accept("-", "+", "√"):
            node = self.signed()
            if token.kind != "+":
                node = Node("neg" if token.kind == "-" else "root", token.at, (node,))
        else:
            node = self.power()
        self.nesting -= 1
        return node

    def power(self) -> Node:
        node = self.atom()
        if token := self.accept("!"):
            if self.token.kind == "!":
                raise self.fail("'!!' can be read in two ways", "write factorial(factorial(n)), or a prod(...)")
            node = Node("factorial", token.at, (node,))
        if token := self.accept("raised"):
            is_apart = self.text[token.at - 1].isspace()
            if is_apart and self.is_wary and self.text.startswith(f"{token.text}√", token.at):
                raise error_at(
                    self.text, token.at, f"{token.text}√ can be read in two ways", "write a^(1/n) for a root"
                )
            digits = unicodedata.normalize("NFKC", token.text).replace("−", "-")
            return Node("pow", token.at, (node, Node("number", token.at, value=fmpq(fmpz(digits)))), "raised")
        if token := self.accept("^"):
            return Node("pow", token.at, (node, self.signed()))
        return node

    def atom(self) -> Node:
        if self.token.kind == "number":
            value = self.number()
            return Node("number", self.advance().at, value=value)
        if token := self.accept("‖", "⟨"):
            arguments = self.listed(self.sum, ",")
            self.expect("‖" if token.kind == "‖" else "⟩", hint=f"a {token.text!r} is still open")
            return Node("call", token.at, arguments, "norm" if token.kind == "‖" else "dot")
        token = self.expect("name", "(", "[", "|", wanted="a number, a name or '('")
        if token.kind == "name":
            if not self.accept("("):
                return Node("name", token.at, value=token.text)
            arguments = () if self.token.kind == ")" else self.listed(self.disjunction, ",")
            self.expect(")", hint=f"the bracket after {token.text} is still open")
            return Node("call", token.at, arguments, token.text)
        self.open_bars += token.kind == "|"
        inner = self.sum() if token.kind == "|" else self.statement()
        self.open_bars -= token.kind == "|"
        if token.kind == "[" and self.accept(","):
            entries = (inner, *self.listed(self.sum, ","))
            self.expect("]", hint="a '[' is still open")
            return Node("call", token.at, entries, "array")
        self.expect({"(": ")", "[": "]", "|": "|"}[token.kind], hint=f"a {token.text!r} is still open")
        if token.kind != "|":
            return Node("group", token.at, (inner,))
        self.after_bars.add(self.token.kind)
        return Node("abs", token.at, (inner,))

    def number(self) -> fmpq:
        mantissa, _, exponent = self.token.text.lower().replace("−", "-").partition("e")
        whole, _, decimals = mantissa.partition(".")
        if len(exponent) > 9 or abs(shift := int(exponent or 0) - len(decimals)) > MAX_DECIMAL_EXPONENT:
            raise self.fail(f"a decimal exponent may reach {MAX_DECIMAL_EXPONENT}", "write a larger one as 10^(...)")
        value = fmpq(fmpz(whole + decimals)) * fmpq(10) ** shift
        self.count_bits(value.height_bits(), self.token.at)
        return value

    def count_bits(self, bits: int, at: int) -> None:
        self.number_bits += bits
        if self.number_bits > MAX_NUMBER_BITS:
            raise error_at(self.text, at, f"the numbers of a text may have {MAX_NUMBER_BITS} bits", "write 10^(...)")
