"""The meaning of a parsed side: how far a function or a sum reaches, and what juxtaposition means."""

from __future__ import annotations

import re
from collections import deque

from verify.kernel.functions import ABBREVIATIONS, FUNCTIONS, SPELLINGS
from verify.language.letters import GREEK

from .commands import TRIGONOMETRIC
from .grammar import Factor, Row, parse_side
from .lexer import SPACED, TOUCHING, WIDE, Lexeme, Unreadable, walk
from .pairing import split
from .text import ATOM, SUM, Text, applied, binding, infix, negated
from .vocabulary import Vocabulary

_Items = deque[Factor | Lexeme]
_Range = tuple[str, Text, Text]
_ONE = Text("1")
BUILT_IN = frozenset({*FUNCTIONS, *ABBREVIATIONS, *SPELLINGS})
_ANGLES = frozenset({"theta", "vartheta", "phi", "varphi", "psi", "alpha", "beta"})
_CONSTANTS = ("e", "pi")
_KNOWN = {("Gamma", 1): "gamma", ("Gamma", 2): "uppergamma", ("zeta", 1): "zeta", ("Phi", 1): "Phi"}
_OFTEN_FUNCTIONS = frozenset({"f", "g", "h", "F", "G", "H", "phi", "varphi", "psi", "Psi", "Phi", "Gamma", "zeta"})
_ASYMPTOTIC = frozenset({"O", "o", "Omega", "Theta", "O_cal", "O_tilde", "O_cal_tilde", "O_star", "Omega_tilde",
                         "Theta_tilde"})  # fmt: skip


def _two_ways(at: int, what: str, hint: str) -> Unreadable:
    return Unreadable(at, f"{what} can be read in two ways", hint)


def _next_factor(items: _Items) -> Factor | None:
    return items[0] if items and isinstance(items[0], Factor) else None


def _only_factor(row: Row) -> Factor | None:
    while isinstance(row, Row) and len(row.items) == 1:
        row = row.items[0]
    return row if isinstance(row, Factor) else None


def _is_symbol(row: Row) -> bool:
    factor = _only_factor(row)
    return factor is not None and factor.head.kind in ("NAME", "NUMBER") and not factor.scripts


def _is_bracket(factor: Factor | None, *shapes: str) -> bool:
    return factor is not None and factor.head.kind == "OPEN" and factor.head.text in shapes


def _factors(product: Row) -> list[Factor]:
    return [item for item in product.items if isinstance(item, Factor)]


def _needs_brackets(inside: Row) -> bool:
    """Whether this could not be a factor without its brackets: a sum, or `\\log T` with no brackets of its own."""
    terms = inside.items[0].items
    first, *others = _factors(terms[-1])
    is_open_ended = first.head.kind == "FUNCTION" and not (others and _is_bracket(others[0], "("))
    return len(inside.items) > 1 or len(terms) > 2 or is_open_ended


def _may_be_a_multiple(bracket: Text) -> bool:
    """Whether this may be a factor of the angle, as in `\\sin(n + 1)\\theta` or `\\cos(2k)x`."""
    is_of_integers = bool(bracket.variables) and bracket.variables <= set("ijklmnN") and bracket.level < ATOM
    return bracket.level == SUM or is_of_integers


def _may_be_integer_part(bracket: Factor, inner: Text) -> bool:
    """`[n/2]` and `[\\log n]`: square brackets that neither hold a sum together nor stand around round ones."""
    if bracket.head.text != "[" or bracket.scripts or inner.level == SUM:
        return False
    is_outer = any(_is_bracket(factor, "(") for factor in _factors(bracket.inside[0].items[0].items[-1]))
    return bool(re.search(r"/\d+$", inner.text)) or not (is_outer or re.search(" [-+] ", inner.text))


def _looks_like_function(name: Lexeme) -> bool:
    letter = name.stem.partition("_")[0]
    is_word = len(letter) > 1 and letter not in GREEK
    is_family = "_up_" in name.text or (bool(name.parts) and letter in ("I", "J", "P", "U"))
    return is_word or is_family or letter in _OFTEN_FUNCTIONS


class Reader:
    """`stated` holds the names that the user has defined or given a domain."""

    def __init__(self, vocabulary: Vocabulary, stated: frozenset[str] = frozenset()) -> None:
        self.vocabulary, self.stated = vocabulary, stated
        self.indices: list[str] = []
        self.counts: set[str] = set()  # the variables that have stood where integers do

    def counted(self, text: Text) -> Text:
        self.counts |= text.variables if not re.search("[(/]", text.text) else set()
        return text

    def read(self, lexemes: list[Lexeme], at: int) -> Text:
        first, *rest = parse_side(lexemes, at).items
        if not rest:
            return self.lattice(first)
        above, below = self.lattice(first), self.lattice(rest[1])
        return infix(above, "/", below) if rest[0].text == "over" else applied("binomial", above, below)

    def lattice(self, row: Row) -> Text:
        operands, marks = row.items[::2], row.items[1::2]
        if not marks:
            return self.sum(operands[0])
        reaches = any(
            factor.head.kind == "BIG" or (factor.head.kind == "FUNCTION" and not _is_bracket(after, "(", "[", "{"))
            for operand in operands[:-1]
            for factors in [_factors(operand.items[-1])]
            for factor, after in zip(factors, factors[1:], strict=False)
        )
        if reaches or len({mark.text for mark in marks}) > 1 or any(len(operand.items) > 1 for operand in operands):
            raise _two_ways(marks[0].at, r"this \wedge or \vee", "put brackets around it, or around its operands")
        return applied(marks[0].text, *map(self.sum, operands))

    def sum(self, row: Row) -> Text:
        total: Text | None = None
        sign = "+"
        for item in row.items:
            if isinstance(item, Lexeme):
                sign = item.text
                continue
            term = self.product(deque(item.items))
            if total is None:
                total = negated(term) if sign == "-" else term
            else:
                self.check_reach(total, term, item.items[0].head.at)
                total = infix(total, f" {sign} ", term)
        assert total is not None
        return total

    def check_reach(self, earlier: Text, later: Text, at: int) -> None:
        for index in sorted(earlier.bound & later.variables - earlier.variables - set(self.indices)):
            raise _two_ways(at, f"this {index}, after a sum or integral over {index},", "bracket the summand")

    def product(self, items: _Items, *, over: str = "") -> Text:
        """Takes all the items. With `over`, they follow an operator whose reach matters, and must end in its index."""
        total = last = self.operand(items)
        count, at, divided = 1, 0, False
        while items:
            mark = items.popleft() if isinstance(items[0], Lexeme) else None
            sign = items.popleft() if isinstance(items[0], Lexeme) else None
            following = items[0]
            assert isinstance(following, Factor) and not isinstance(mark, Factor) and not isinstance(sign, Factor)
            at = following.head.at
            if mark is None:
                self.check_juxtaposition(last, following, divided)
            divided = mark is not None and mark.text == "/"
            last = self.operand(items, is_enclosed=divided)
            self.check_reach(total, last, at)
            total = infix(total, "/" if divided else "*", negated(last) if sign and sign.text == "-" else last)
            count += 1
        if over and count > 1 and over not in last.variables:
            raise _two_ways(at, f"this factor, which does not depend on {over},", "put brackets around the operand")
        return total

    def check_juxtaposition(self, last: Text, following: Factor, divided: bool) -> None:
        head = following.head
        if divided:
            raise _two_ways(head.at, "this product after '/'", r"write \frac{a}{bc} or (a/b)c")
        if head.gap == WIDE:
            raise _two_ways(head.at, "what follows this wide space", r"write \cdot for a product, or remove a remark")
        is_plain = head.kind == "NUMBER" and not following.scripts
        if is_plain and head.gap == TOUCHING and last.level == ATOM and last.text[-1] != ")":
            raise _two_ways(head.at, "this number after a factor", r"write \cdot, or a subscript")
        if last.text.replace(".", "").isdigit():
            if head.kind == "NUMBER":
                raise _two_ways(head.at, "this number after a number", r"write \cdot")
            if head.kind == "FRACTION" and all([x.kind for x in part] == ["NUMBER"] for part in head.parts):
                raise _two_ways(head.at, "a fraction after a whole number", r"write \cdot or +")

    def operand(self, items: _Items, *, is_enclosed: bool = False) -> Text:
        """Takes one factor, with what it applies to."""
        factor = items.popleft()
        assert isinstance(factor, Factor)
        if factor.head.kind == "FUNCTION":
            return self.function(factor, items)
        if factor.head.kind == "BIG":
            return self.big_operator(factor, items, is_enclosed)
        if factor.head.kind == "INTEGRAL" and _is_bracket(after := _next_factor(items), "("):
            assert after is not None
            raise _two_ways(after.head.at, "this bracket after a differential", r"write \cdot; measures are not read")
        if factor.head.kind == "NAME" and self.is_applied(factor, _next_factor(items)):
            return self.application(factor, items)
        return self.scripted(self.atom(factor), factor.scripts, factor)

    def scripted(self, base: Text, scripts: list[Lexeme], owner: Factor) -> Text:
        kinds = [script.kind for script in scripts]
        if len(set(kinds)) < len(kinds) or kinds[:2] == ["SUPER", "BANG"]:
            raise _two_ways(scripts[-1].at, "this repeated '!' or script", "add brackets")
        for script in sorted(scripts, key=lambda script: script.kind != "SUB"):
            if script.kind == "BANG":
                base = applied("factorial", self.counted(base))
            elif [x.text for x in script.parts[0]] == ["+"] and _is_bracket(owner, "(", "[", "{"):
                base = applied("max", base, Text("0"))
            elif script.kind == "SUB":
                raise Unreadable(script.at, "a subscript is read only on a letter, or in (x)_+")
            else:
                exponent = self.read(script.parts[0], script.at)
                is_euler = base.text == "e" and "e" not in (*self.stated, *self.indices)
                exponent = self.counted(exponent) if base.text == "-1" else exponent
                base = applied("exp", exponent) if is_euler else infix(base, "^", exponent)
        return base

    def atom(self, factor: Factor) -> Text:
        head = factor.head
        if head.kind == "NUMBER":
            return Text(head.text)
        if head.kind == "NAME":
            return self.name(head)
        if head.kind == "SET":
            raise Unreadable(head.at, "sets, probabilities and expectations are not read")
        if head.kind == "OPEN":
            return self.bracket(factor)
        if head.kind == "INTEGRAL":
            return self.integral(factor)
        is_of_ds = head.kind == "FRACTION" and all(part and part[0].text == "d" for part in head.parts)
        if is_of_ds and [x.kind for x in head.parts[1][1:2]] == ["NAME"]:
            raise _two_ways(head.at, "this fraction of d's", "write a derivative as diff(expr, x)")
        first = self.read(head.parts[0], head.at)
        if head.kind == "GROUP":
            is_stacked = any(x.kind == "INFIX" for x in head.parts[0])
            is_loose = split(head.parts[0], "SIGN", "SLASH", "LATTICE")[1] or (factor.scripts and first.level < ATOM)
            if is_loose and not is_stacked:
                raise Unreadable(head.at, "these braces do not show in print", "write brackets")
            return first
        if head.kind == "ROOT" and not head.parts[1]:
            return applied("sqrt", first)
        second = self.read(head.parts[1], head.at)
        if head.kind == "ROOT":
            return infix(first, "^", infix(_ONE, "/", second))
        if head.kind == "FRACTION":
            return infix(first, "/", second)
        return applied("binomial", self.counted(first), self.counted(second))

    def name(self, head: Lexeme) -> Text:
        if head.text in _CONSTANTS and head.text not in (*self.stated, *self.indices):
            return Text(head.text)
        if self.depends_on_index(head) or f"{head.stem}_" in self.stated and head.parts:
            return self.unknown(f"{head.stem}_", self.indices_of(head), head.look + head.sides, head.at)
        self.vocabulary.check_is_one_symbol(head.text, head.look, head.at)
        return Text(head.text, variables=frozenset({head.text}))

    def depends_on_index(self, head: Lexeme) -> bool:
        """`a_k` under a sum over k is a sequence, `a_(k)`, and no single variable."""

        def mentions(lexeme: Lexeme) -> bool:
            is_index = lexeme.kind == "NAME" and lexeme.text in self.indices
            return is_index or any(mentions(inner) for part in lexeme.parts for inner in part)

        return any(mentions(lexeme) for part in head.parts for lexeme in part)

    def indices_of(self, head: Lexeme) -> list[Text]:
        pieces = [piece for part in head.parts for piece in split(part, "COMMA")[0]]
        for piece in pieces:
            if [x.kind for x in piece[:2]] == ["NAME", "NAME"]:
                raise _two_ways(piece[0].at, "this subscript", "put a comma between indices")
        return [self.read(piece, head.at) for piece in pieces]

    def unknown(self, name: str, arguments: list[Text], look: str, at: int) -> Text:
        self.vocabulary.check_is_one_symbol(f"{name}({', '.join('.' * len(arguments))})", look, at)
        text = applied(name, *arguments)
        return text._replace(functions=text.functions | {(name, len(arguments))})

    def arguments(self, bracket: Factor) -> list[Text]:
        if bracket.tail is None or bracket.tail.text != bracket.head.text:
            raise Unreadable(bracket.head.at, "this bracket is closed by one of another shape")
        return [self.lattice(row) for row in bracket.inside]

    def bracket(self, factor: Factor) -> Text:
        shape, only = factor.head.text, _only_factor(factor.inside[0])
        if shape == "abs" and only and not only.scripts and (only.head.kind == "SET" or "_cal" in only.head.stem):
            size = only.head._replace(text=f"size_{only.head.text}", stem=f"size_{only.head.stem}")
            return self.name(size)
        inner, *others = self.arguments(factor)
        if others:
            raise Unreadable(factor.head.at, "a list is read only after a function")
        is_positive_part = [x.text for script in factor.scripts[:1] for part in script.parts for x in part] == ["+"]
        is_needless = _is_symbol(factor.inside[0]) or (inner.level > SUM and shape == "{" and not factor.scripts)
        if shape in "[{" and (is_needless or _may_be_integer_part(factor, inner)) and not is_positive_part:
            raise _two_ways(factor.head.at, "this bracket", r"write (x), or \lfloor x \rfloor for the integer part")
        return inner if shape in "([{" else applied(shape, inner)

    def is_applied(self, factor: Factor, after: Factor | None) -> bool:
        """Whether this name is a function of the bracket after it."""
        head = factor.head
        is_order = head.text in _ASYMPTOTIC or (head.stem in _ASYMPTOTIC and head.stem.partition("_")[0] == "O")
        if is_order and _is_bracket(after, "(", "[", "{") and self.stated.isdisjoint((head.text, head.stem)):
            hint = "state the bound with the constant, or with O(...) in the statement language"
            raise Unreadable(head.at, "asymptotic notation hides a constant", hint)
        if after is None or not _is_bracket(after, "(") or any(script.kind == "BANG" for script in factor.scripts):
            if _is_bracket(after, "[") and head.text in ("E", "P", "Var", "Pr") and head.text not in self.stated:
                raise Unreadable(head.at, "probabilities and expectations are not read")
            return False
        role = self.vocabulary.role(
            head.stem if head.parts and head.stem in self.stated - self.vocabulary.variables else head.text
        )
        inside = after.inside[0]
        is_plain = len(after.inside) > 1 or _is_symbol(inside)
        if head.text in _CONSTANTS and head.text not in self.stated:
            role = "both" if is_plain and not factor.scripts else "variable"
        if role in ("function", "variable"):
            return role == "function"
        if role == "unknown" and head.text in ("f", "Gamma", "Phi", "zeta"):
            return True
        if role == "unknown" and (after.scripts or _needs_brackets(inside)) and not _looks_like_function(head):
            return False
        hint = rf"write {head.text} \cdot (...) for a product, or define the function"
        raise Unreadable(head.at, f"{head.text}(...) can be a product or a function", hint)

    def application(self, factor: Factor, items: _Items) -> Text:
        head, bracket = factor.head, items.popleft()
        assert isinstance(bracket, Factor)
        arguments = self.arguments(bracket)
        known = _KNOWN.get((head.text, len(arguments))) if head.text not in self.stated else None
        if known:
            is_hidden = known == "gamma" and known in (*self.vocabulary.variables, *self.stated)
            value = applied("Gamma" if is_hidden else known, *arguments)
        else:
            has_letters = any(x.kind != "NUMBER" for part in head.parts for x in part)
            is_family = head.text not in self.stated and (has_letters or head.stem in self.stated)
            name, indices = (head.stem, self.indices_of(head)) if is_family else (head.text, [])
            if name in BUILT_IN and name not in self.stated:
                raise Unreadable(head.at, f"the function {name} is not defined", "define it after `where`")
            for script in factor.scripts:
                if any(x.kind == "NAME" for row in walk(script.parts[0]) for x in row):
                    hint = "put a power after brackets around the value, and an index below"
                    raise _two_ways(script.at, "this superscript on a function", hint)
            value = self.unknown(name, [*indices, *arguments], head.look + head.sides * is_family, head.at)
        return self.scripted(self.raised(value, factor.scripts), bracket.scripts, factor)

    def raised(self, value: Text, scripts: list[Lexeme]) -> Text:
        """`sin^2 x` is the square of the value."""
        if not scripts:
            return value
        if [script.kind for script in scripts] != ["SUPER"]:
            raise Unreadable(scripts[0].at, "this script on a function is not read")
        exponent = scripts[0].parts[0]
        is_order = [x.kind for x in exponent[::2]] == ["OPEN", "CLOSE"] and len(exponent) == 3
        if is_order or [x.text for x in exponent] in (["-", "1"], ["+"]):
            raise _two_ways(scripts[0].at, "this superscript on a function", r"write \arcsin x, or (\sin x)^{-1}")
        return infix(value, "^", self.read(exponent, scripts[0].at))

    def function(self, factor: Factor, items: _Items) -> Text:
        name, after = factor.head.text, _next_factor(items)
        if after is None:
            raise Unreadable(factor.head.at, f"{name} lacks an argument")
        bases = [script for script in factor.scripts if script.kind == "SUB"]
        if bases and (name != "log" or len(bases) > 1):
            raise Unreadable(bases[0].at, f"{name} over a set is not read", "state the bound for every point instead")
        outer: list[Lexeme] = []
        if after.head.kind == "GROUP" and after.head.parts[0][0].kind == "OPEN":
            only = _only_factor(parse_side(after.head.parts[0], after.head.at))
            after = only._replace(scripts=after.scripts) if only and not only.scripts else after
        if _is_bracket(after, "(", "[", "{"):
            items.popleft()
            arguments, outer = self.arguments(after), after.scripts
            is_power = [script.kind for script in outer] == ["SUPER"] and not factor.scripts[len(bases) :]
            if (
                outer
                and name not in ("min", "max")
                and not (is_power and (name != "log" or _is_symbol(after.inside[0])))
            ):
                raise _two_ways(outer[0].at, f"this script after {name}(...)", r"write \log^2(x) or \log((x)^2)")
            following = _next_factor(items) if name in TRIGONOMETRIC and _may_be_a_multiple(arguments[0]) else None
            if following and following.head.kind in ("NAME", "FRACTION", "OPEN") and following.head.text != "e":
                hint = rf"write \{name}((n+1)x) or \{name}(n+1) \cdot x"
                raise _two_ways(following.head.at, f"the argument of {name}", hint)
        else:
            arguments = [self.bare_argument(name, items)]
        arity = len((FUNCTIONS[name].parameters if name in FUNCTIONS else ABBREVIATIONS[name][0]).split())
        if len(arguments) != arity and not (name in ("min", "max") and len(arguments) > 2):
            raise Unreadable(factor.head.at, f"{name} takes {arity} argument{'s' * (arity > 1)}, not {len(arguments)}")
        value = applied(name, *arguments)
        if bases:
            value = infix(value, "/", applied("log", self.read(bases[0].parts[0], bases[0].at)))
        return self.scripted(self.raised(value, [s for s in factor.scripts if s.kind != "SUB"]), outer, factor)

    def bare_argument(self, name: str, items: _Items) -> Text:
        """The argument of `\\log n`, `\\sin 2x` or `\\cos n\\theta`: it ends at the next operator or function."""
        first = _next_factor(items)
        assert first is not None
        hint = rf"write \{name}(...) with brackets"
        if first.head.kind == "GROUP" and first.scripts:
            raise _two_ways(first.head.at, f"the argument of {name}", hint)
        argument = self.operand(items, is_enclosed=True)
        may_go_on = first.head.kind == "NUMBER" or (name in TRIGONOMETRIC and first.head.kind == "NAME")
        last = first.head
        while (after := _next_factor(items)) and after.head.kind not in ("FUNCTION", "BIG", "INTEGRAL"):
            if (
                not may_go_on
                or first.scripts
                or after.head.kind != "NAME"
                or after.head.gap >= SPACED
                or after.head.text == "e"
                or last.stem in _ANGLES  # \cos\theta x_1 + \sin\theta x_2
                or (last.stem in ("x", "y", "z", "t") and after.head.gap)
                or (len(items) > 1 and isinstance(items[1], Factor) and _is_bracket(items[1], "("))
            ):
                raise _two_ways(after.head.at, f"the argument of {name}", hint)
            argument, last = infix(argument, "*", self.operand(items)), after.head
        if len(items) < 2 or not isinstance(slash := items[0], Lexeme) or slash.text != "/":
            return argument
        below = items[1]
        # log(1) is 0 and x/x is 1, so nobody means those; and log x / log y is a quotient of logarithms.
        if name == "log" and argument.text == "1" and len(items) == 2:
            items.popleft()
            return infix(argument, "/", self.operand(items))
        if isinstance(below, Factor) and (
            (below.head.kind == "FUNCTION" and below.head.text not in ("min", "max"))
            or (below.head.kind == "NAME" and below.head.text == argument.text)
        ):
            return argument
        raise _two_ways(slash.at, f"this '/' after {name}", hint)

    def big_operator(self, factor: Factor, items: _Items, is_enclosed: bool) -> Text:
        head = factor.head
        ranges = self.ranges_of(head)
        if factor.scripts or _next_factor(items) is None:
            raise Unreadable(head.at, f"this {head.text} has no terms")
        self.indices += [index for index, _, _ in ranges]
        try:
            # A factor may move into a sum or out of it. It may not for a product, or for a sum inside a function.
            body = self.product(items, over=ranges[-1][0] if is_enclosed or head.text == "prod" else "")
        finally:
            del self.indices[-len(ranges) :]
        for index, lo, hi in reversed(ranges):
            body = binding(head.text, body, index, self.counted(lo), self.counted(hi))
        return body

    def ranges_of(self, head: Lexeme) -> list[_Range]:
        """One range, or those of `i, j = 1` or of `1 \\le i < j \\le n`."""
        below, above = head.parts
        pieces, marks = split(below, "RELATION", "IN")
        shape = [mark.text for mark in marks]
        if shape in (["=="], ["in"]) and [x.kind for x in pieces[0]] == ["NAME", "COMMA", "NAME"]:
            return [self.range_of(head._replace(parts=([x, *below[3:]], above))) for x in pieces[0][::2]]
        is_pair = len(shape) == 3 and [x.kind for x in (*pieces[1], *pieces[2])] == ["NAME", "NAME"]
        if is_pair and set(shape) <= {"<", "<="} and not above and pieces[1] and pieces[2]:
            outer = self.range_of(head._replace(parts=([*pieces[0], marks[0], *pieces[1], marks[2], *pieces[3]], [])))
            first = Text(outer[0], variables=frozenset({outer[0]}))
            return [outer, (pieces[2][0].text, infix(first, " + ", _ONE) if shape[1] == "<" else first, outer[2])]
        return [self.range_of(head)]

    def range_of(self, head: Lexeme) -> _Range:
        below, above = head.parts
        pieces, marks = split(below, "RELATION", "IN")
        shape = [mark.text for mark in marks]
        index = pieces[len(shape) == 2]
        if [x.kind for x in index] == ["NAME"]:
            name, last = index[0].text, [x.text for x in pieces[-1]]
            if shape == ["=="] and above:
                return name, self.read(pieces[1], head.at), self.read(above, head.at)
            if shape in ([">="], [">"]) and not above:
                lo = self.end(pieces[1], marks[0], " + ")
                if lo.variables.isdisjoint(self.indices):  # Under a sum over i, j > i ends where i does.
                    return name, lo, Text("oo")
            if len(shape) == 2 and set(shape) <= {"<", "<="} and not above:
                return name, self.end(pieces[0], marks[0], " + "), self.end(pieces[2], marks[1], " - ")
            if shape == ["in"] and not above and last in (["N_plus"], ["Z_gt0"]):
                return name, _ONE, Text("oo")
            if shape == ["in"] and not above and len(last) == 3 and last[0] == last[2] == "[":
                return name, _ONE, self.read(pieces[1][1:2], head.at)
        raise Unreadable(head.at, f"the range of this {head.text} is not stated", rf"write \{head.text}_{{k=1}}^{{n}}")

    def end(self, lexemes: list[Lexeme], relation: Lexeme, inward: str) -> Text:
        end = self.read(lexemes, relation.at)
        if "=" in relation.text or end.text in ("oo", "-oo"):
            return end
        return infix(end if end.text.isdigit() else applied("floor" if "+" in inward else "ceil", end), inward, _ONE)

    def integral(self, factor: Factor) -> Text:
        head = factor.head
        assert factor.tail is not None
        if not all(head.parts):
            raise Unreadable(head.at, "this integral lacks an end", r"write \int_a^b")
        lo, hi = (self.read(end, head.at) for end in head.parts)
        self.indices.append(factor.tail.text)
        try:
            body = self.lattice(factor.inside[0]) if factor.inside else _ONE
        finally:
            self.indices.pop()
        is_of_time = any(x.text in body.variables for part in factor.tail.parts for x in part)
        if is_of_time and factor.tail.text not in body.variables:
            raise Unreadable(factor.tail.at, "an integral along a process is not read")
        return binding("integral", body, factor.tail.text, lo, hi)
