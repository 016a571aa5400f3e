"""LaTeX to lexemes. Arguments follow TeX's rules, and a letter is joined with its accents and subscript."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from verify.language.letters import GREEK, greek_name

from .commands import (
    ACCENT_OF,
    ANNOTATED,
    BIG_OPERATORS,
    BOLD,
    DELIMITED,
    DISPLAYS,
    IGNORED,
    IGNORED_WITH_ARGUMENT,
    MARKS,
    OPERATORS,
    SIZES,
    SPACES,
    SYMBOLS,
    TRANSPARENT,
    TWO_ARGUMENTS,
    UPRIGHT,
    WEAKENING,
    WORDS,
)  # fmt: skip

MAX_LENGTH = 50_000
MAX_NESTING = 60
TOUCHING, BLANK, SPACED, WIDE = range(4)
_WIDE_FROM = 10  # the width of \;\;

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|[<>=:]=|=:|\.\.\.|\S", re.DOTALL)
_NUMBER = re.compile(r"[0-9]{1,3}(?:(?:\\,|\{,\})[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]*\.[0-9]+|[0-9]+")
_LETTERS = re.compile(r"[a-zA-Z]+")
_EXPONENT = re.compile(r"[eE][-+]?[0-9]")
_NEXT_FORMULA = re.compile(r"\s+\$")
_NOT_ZERO = re.compile(r"!=\s*0(?![.!0-9])")
_BARE_OPERATOR = re.compile("log|exp|sin|cos|tan|max|min|sqrt|abs|erf|sup|inf|^ln$|^pi$|^eps$|^and$|^for$")
_SPELLED = {"+": "plus", "-": "minus", "/": "over", ",": "_", ";": "_", r"\infty": "inf", "'": "prime", **MARKS}
_BOUNDS = {">": "gt", **{text: "ge" for text, meaning in SYMBOLS.items() if meaning == ("RELATION", ">=")}}


class Unreadable(Exception):
    def __init__(self, at: int, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.at, self.message, self.hint = at, message, hint


class Lexeme(NamedTuple):
    kind: str
    text: str
    at: int
    gap: int = TOUCHING  # the space before it
    parts: tuple[list[Lexeme], ...] = ()  # its arguments; for a name, its indices
    stem: str = ""  # a name without its indices
    look: str = ""  # what the text of a name does not show: its font, and which of its labels are raised
    sides: str = ""  # "_" or "^" for each index of a name


class _Token(NamedTuple):
    text: str
    at: int
    gap: int


def lex(source: str) -> list[Lexeme]:
    """What cannot be read becomes a BAD lexeme, so that the other sides of a chain are still read."""
    if len(source) > MAX_LENGTH:
        raise Unreadable(0, f"a formula may have {MAX_LENGTH} characters, and this one has {len(source)}")
    tokens: list[_Token] = []
    end, gap, width, tabs = 0, TOUCHING, 0, 0
    for match in _TOKEN.finditer(source):
        text = match.group()
        gap, end = max(gap, BLANK if match.start() > end else TOUCHING), match.end()
        tabs += text == "&"
        if text == "&" and tokens and SYMBOLS.get(tokens[-1].text, [""])[0] not in ("RELATION", "VAGUE"):
            # A second tab starts another column, except in eqnarray's `a &=& b`.
            text = "," if tabs > 1 else r"\quad"
        if text == "$" and _NEXT_FORMULA.match(source, end):
            text = r"\quad"
        if text in SPACES:
            width += SPACES[text]
            gap = WIDE if width >= _WIDE_FROM else SPACED
        elif text not in IGNORED:
            gap = WIDE if text == r"\hspace" else gap
            tokens.append(_Token(f"\\{name}" if (name := greek_name(text)) else text, match.start(), gap))
            gap, width = TOUCHING, 0
    return _Lexer(source, tokens, 0).lexemes()


def walk(lexemes: list[Lexeme]) -> Iterator[list[Lexeme]]:
    """This list and each list of arguments inside it, but not the indices of names."""
    yield lexemes
    for lexeme in lexemes:
        for part in lexeme.parts if lexeme.kind != "NAME" else ():
            yield from walk(part)


class _Lexer:
    def __init__(self, source: str, tokens: list[_Token], depth: int) -> None:
        if depth > MAX_NESTING:
            raise Unreadable(tokens[0].at if tokens else 0, f"braces may nest {MAX_NESTING} deep")
        self.source, self.depth = source, depth
        self.rest = tokens[::-1]

    def peek(self) -> str:
        return self.rest[-1].text if self.rest else ""

    def inner(self, tokens: list[_Token]) -> list[Lexeme]:
        return _Lexer(self.source, tokens, self.depth + 1).lexemes()

    def lexemes(self) -> list[Lexeme]:
        found: list[Lexeme] = []
        while self.rest:
            token = self.rest.pop()
            try:
                lexeme = self.lexeme(token)
            except Unreadable as error:
                lexeme = Lexeme("BAD", "; ".join(filter(None, (error.message, error.hint))), error.at)
            if lexeme:
                found.append(lexeme._replace(gap=token.gap))
            elif self.rest:
                self.rest[-1] = self.rest[-1]._replace(gap=max(token.gap, self.rest[-1].gap))
        return found

    def until(self, opener: _Token, closer: str) -> list[_Token]:
        tokens: list[_Token] = []
        depth = 0
        while self.rest and (depth or self.peek() != closer):
            tokens.append(self.rest.pop())
            depth += (tokens[-1].text == "{") - (tokens[-1].text == "}")
        if not self.rest:
            raise Unreadable(opener.at, f"this {opener.text!r} is never closed")
        self.rest.pop()
        return tokens

    def argument(self, owner: _Token, *, digit_may_follow: bool = False) -> list[_Token]:
        """A braced group or one token, as in TeX."""
        if not self.rest:
            raise Unreadable(owner.at, f"{owner.text} lacks an argument")
        token = self.rest.pop()
        if token.text == "{":
            return self.until(token, "}")
        wanted = 2 if token.text in TWO_ARGUMENTS else token.text in (r"\sqrt", *UPRIGHT, *BOLD, *ACCENT_OF)
        if wanted and owner.text in "^_":
            tokens = [token]
            for _ in range(wanted):
                inside = self.argument(token, digit_may_follow=True)
                tokens += [token._replace(text="{"), *inside, token._replace(text="}")]
            return tokens
        runs_on = self.rest and self.rest[-1].gap == TOUCHING and _NUMBER.match(self.source, self.rest[-1].at)
        if (
            token.text in "(-"
            or (runs_on and token.text in "0123456789+" and not digit_may_follow)
            or token.text == "."
        ):
            raise Unreadable(token.at, f"TeX gives {owner.text} only the {token.text!r}", "put its argument in braces")
        return [token]

    def lexeme(self, token: _Token) -> Lexeme | None:
        text, at = token.text, token.at
        if number := _NUMBER.match(self.source, at) if text in "0123456789." else None:
            return self.number(token, number)
        if text in SIZES:
            return self.sized(token)
        if text == "!" and self.source.startswith("!=", at) and (token.gap or _NOT_ZERO.match(self.source, at)):
            raise Unreadable(at, "'!=' can be a factorial or 'not equal'", r"write \ne, or n! = ...")
        if text == r"\not" and self.peek() == "=":
            return Lexeme("RELATION", "!=", self.rest.pop().at)
        if text in SYMBOLS:
            return Lexeme(*SYMBOLS[text], at)
        if text == "{":
            return self.group(token)
        if text in (r"\underbrace", r"\overbrace"):
            inside = self.inner(self.argument(token))
            if self.peek() == ("_" if text == r"\underbrace" else "^"):
                self.argument(self.rest.pop())
            return Lexeme("GROUP", "{", at, parts=(inside,))
        if text in "^_":
            return Lexeme("SUPER" if text == "^" else "SUB", text, at, parts=(self.inner(self.argument(token)),))
        if text in TWO_ARGUMENTS:
            first = self.inner(self.argument(token, digit_may_follow=True))
            return Lexeme(TWO_ARGUMENTS[text], text, at, parts=(first, self.inner(self.argument(token))))
        if text == r"\sqrt":
            degree = self.inner(self.until(self.rest.pop(), "]")) if self.peek() == "[" else []
            return Lexeme("ROOT", text, at, parts=(self.inner(self.argument(token)), degree))
        if text in BIG_OPERATORS:
            return self.big_operator(token)
        if text in ANNOTATED:
            return self.annotated(token)
        if text in DELIMITED and self.peek() == "{":
            self.rest.pop()
            opener, closer = DELIMITED[text]
            tokens = self.until(token, "}")
            end = tokens[-1].at + len(tokens[-1].text) if tokens else at
            self.rest += [_Token(closer, end, TOUCHING), *tokens[::-1], token._replace(text=opener)]
            return None
        if text in UPRIGHT:
            return self.upright(token)
        if text == r"\mathbb":
            return self.number_set(token)
        if text in ACCENT_OF or text in BOLD:
            return self.accented(token)
        if text.isascii() and text.isalpha():
            self.check_not_a_word(token)
            return self.name(token, text)
        if text[1:] in GREEK:
            return self.name(token, text[1:])
        if text[1:] in OPERATORS and text[1:] not in ("abs", "floor", "ceil"):
            return Lexeme("FUNCTION", OPERATORS[text[1:]], at)
        self.skip_layout(token)
        return None

    def skip_layout(self, token: _Token) -> None:
        text = token.text
        if text in IGNORED_WITH_ARGUMENT:
            if self.peek() == "*":
                self.rest.pop()
            self.argument(token)
        elif text in (r"\begin", r"\end"):
            name = "".join(t.text for t in self.argument(token))
            if name.rstrip("*") not in DISPLAYS:
                while text == r"\begin" and self.rest and self.peek() != r"\end":
                    self.rest.pop()
                raise Unreadable(token.at, f"the {name} environment is not read")
            if text == r"\begin" and self.peek() == "[" and "".join(t.text for t in self.rest[-3:-1]) in ("]t", "]b"):
                del self.rest[-3:]
            if text == r"\begin" and name.rstrip("*").endswith("at"):
                self.argument(token)  # its number of columns
        elif text == "\\\\":
            if self.rest and self.peek() not in (r"\end", r"\label"):
                raise Unreadable(token.at, "this is more than one row", "give one row, or use `verify scan`")
        elif text not in TRANSPARENT:
            raise Unreadable(token.at, f"{text} is not read" if text != "}" else "this '}' closes nothing")

    def annotated(self, token: _Token) -> Lexeme:
        """A remark on a relation is passed over. On anything else it is part of the meaning."""
        remark = "".join(t.text for t in self.argument(token) if t.text not in "{}")
        base = self.inner(self.argument(token))
        if [x.kind for x in base] not in (["RELATION"], ["VAGUE"], ["LOGIC"]):
            raise Unreadable(token.at, f"{token.text} is read only on a relation")
        if WEAKENING.fullmatch(remark):
            return Lexeme("VAGUE", f"with {remark} on it, this is not an exact relation between numbers", token.at)
        return base[0]

    def group(self, token: _Token) -> Lexeme | None:
        tokens = self.until(token, "}")
        if tokens and tokens[0].text == r"\rm":
            self.rest += [token._replace(text="}"), *tokens[:0:-1], token]
            return self.upright(token)
        inside = self.inner(tokens)
        if len(inside) == 1 and inside[0].kind == "NAME" and not inside[0].parts and self.peek() in ("_", "'"):
            return self.name(token, inside[0].stem, inside[0])
        if [x.kind for x in inside] == ["NAME"] and self.peek() in ("(", r"\left"):
            return inside[0]
        if len(inside) == 1 and inside[0].kind in ("RELATION", "VAGUE", "SIGN", "TIMES", "FUNCTION", "UPRIGHT_D"):
            return inside[0]
        if not inside and self.peek() in ("^", "_"):
            raise Unreadable(token.at, "this script belongs to no symbol")
        return Lexeme("GROUP", "{", token.at, parts=(inside,)) if inside else None

    def number(self, token: _Token, match: re.Match[str]) -> Lexeme:
        last = token
        while self.rest and self.rest[-1].at < match.end():
            last = self.rest.pop()
        digits = re.sub(r"[^0-9.]", "", self.source[token.at : last.at + 1])
        if self.rest and _EXPONENT.match(self.source, match.end()):
            raise Unreadable(token.at, "this e can be Euler's number or an exponent", r"write 10^{-3}, or 2e - 1")
        if re.match("0[0-9]", digits):
            raise Unreadable(token.at, f"{digits} is not a number", "write thousands without a comma")
        return Lexeme("NUMBER", "0" + digits if digits[0] == "." else digits, token.at)

    def sized(self, token: _Token) -> Lexeme | None:
        if self.peek() == ".":
            self.rest.pop()
        elif self.peek() in ("|", r"\vert") and SIZES[token.text]:
            return Lexeme(SIZES[token.text], "abs", self.rest.pop().at)
        elif self.peek() in ("<", ">"):
            raise Unreadable(self.rest.pop().at, "angle brackets are not read")
        return None

    def big_operator(self, token: _Token) -> Lexeme:
        ends: dict[str, list[Lexeme]] = {}
        while self.peek() in ("_", "^") and self.peek() not in ends:
            script = self.rest.pop()
            ends[script.text] = self.inner(self.argument(script))
        name = BIG_OPERATORS[token.text]
        kind = "INTEGRAL" if name == "integral" else "BIG"
        return Lexeme(kind, name, token.at, parts=(ends.get("_", []), ends.get("^", [])))

    def upright(self, token: _Token) -> Lexeme | None:
        if self.peek() == "*":
            self.rest.pop()
        tokens = self.argument(token)
        if tokens and "$" in self.source[token.at : tokens[-1].at]:
            self.rest += self.without_dollars(token, tokens)[::-1]
            return None
        word = "".join(" " * bool(t.gap) + t.text for t in tokens).strip()
        if not word.removeprefix(")").strip(",. "):
            return Lexeme(*SYMBOLS[word[0]], token.at) if word else None
        if word[0] == "(" and word[1:].lower().strip() in WORDS:
            self.rest += [token._replace(text="}"), *tokens[:0:-1], token._replace(text="{"), token]
            return Lexeme("OPEN", "(", token.at)
        if word.lower().strip(", ") in WORDS:
            return Lexeme("WORD", WORDS[word.lower().strip(", ")], token.at)
        if word in OPERATORS:
            return Lexeme("FUNCTION", OPERATORS[word], token.at)
        if word == "d":
            return Lexeme("UPRIGHT_D", word, token.at)
        is_prose = token.text.startswith((r"\text", r"\mbox")) and (token.gap >= SPACED or tokens[0].gap)
        if is_prose or not re.fullmatch("[a-zA-Z][a-zA-Z0-9]*", word) or word in ("or", "in", "i", "oo", "mod"):
            return Lexeme("PROSE", f"the words {word!r} are not read", token.at)
        font = token.text if len(word) == 1 and word != "e" and token.text in (r"\mathsf", r"\mathtt") else ""
        return self.name(token, word, Lexeme("NAME", "", token.at, look=font))

    def without_dollars(self, token: _Token, tokens: list[_Token]) -> list[_Token]:
        """`\\text{if $x > 0$ and}` as `\\text{if} x > 0 \\text{and}`."""
        dollars = [at for at in range(token.at, tokens[-1].at) if self.source[at] == "$"]
        found: list[_Token] = []
        for count, group in groupby(tokens, lambda t: bisect_left(dollars, t.at)):
            run = list(group)
            opening = [_Token(text, run[0].at, SPACED) for text in (r"\text", "{")]
            found += run if count % 2 else [*opening, *run, run[-1]._replace(text="}")]
        return found

    def check_not_a_word(self, token: _Token) -> None:
        if token.at and self.source[token.at - 1].isalpha():
            return
        word = _LETTERS.match(self.source, token.at)
        if word and (len(word[0]) > 4 or _BARE_OPERATOR.search(word[0]) or word[0] in GREEK - {"mu", "nu", "xi"}):
            hint = rf"write \{word[0]} or \mathrm{{{word[0]}}}, or put spaces between the letters"
            raise Unreadable(token.at, f"{word[0]} can be a word or a product of letters", hint)

    def number_set(self, token: _Token) -> Lexeme:
        spelled = _spell(self.argument(token))
        while self.peek() in ("_", "^"):
            spelled += "_" + _spell(self.argument(self.rest.pop()), _BOUNDS)
        return Lexeme("SET", spelled, token.at)

    def accented(self, token: _Token) -> Lexeme:
        inside = self.inner(self.argument(token))
        if token.text in BOLD:
            raise Unreadable(token.at, "vectors and matrices are not read")
        while [x.kind for x in inside] == ["GROUP"]:
            inside = inside[0].parts[0]
        if len(inside) != 1 or inside[0].kind != "NAME":
            bad = next((lexeme.text for lexeme in inside if lexeme.kind == "BAD"), None)
            raise Unreadable(token.at, bad or f"{token.text} is read only on a single letter")
        letter = inside[0]
        stem = f"{letter.stem}_{ACCENT_OF[token.text]}"
        return self.name(token, stem, letter)

    def name(self, token: _Token, stem: str, core: Lexeme | None = None) -> Lexeme:
        """Takes the scripts that belong to the name, after those of its `core`. A power is put back for the grammar."""
        core = core or Lexeme("NAME", "", token.at)
        suffix, indices, look, sides = core.text.removeprefix(core.stem), core.parts, core.look, core.sides
        power: list[_Token] = []
        while self.peek() in ("_", "^", "'"):
            script = self.rest.pop()
            tokens = [] if script.text == "'" else self.argument(script)
            texts = [t.text for t in tokens]
            if script.text == "'":
                stem += "_prime"
            elif texts in (["+"], ["-"]):
                raise Unreadable(script.at, "this sign can mark a name or a positive part", "write (x)_+ for the part")
            elif script.text == "^" and texts[:1] and texts[0] in UPRIGHT and "".join(texts[1:]) in ("T", "{T}"):
                raise Unreadable(script.at, "vectors and matrices are not read")
            elif _is_label(texts, script.text):
                stem += "_" + (label := _spell(tokens))
                look += "^" * (script.text == "^" and not label.startswith("prime"))
            elif script.text == "_" or (stem != "e" and _is_bracketed(texts)):
                if script.text == "^" and len(texts) > 3 and {"+", "-", "/", r"\frac"} & set(texts):
                    raise Unreadable(script.at, "this can be a power or an upper index", "drop the brackets of a power")
                suffix += ("_" if script.text == "_" else "_up") + _spell(tokens)
                indices += (self.inner(tokens if script.text == "_" else tokens[1:-1]),)
                sides += script.text
            elif power:
                raise Unreadable(script.at, "a double superscript can be read in two ways", "add braces")
            else:
                power = [script, script._replace(text="{"), *tokens, script._replace(text="}")]
        self.rest += power[::-1]
        return Lexeme("NAME", stem + suffix, token.at, parts=indices, stem=stem, look=look, sides=sides)


def _is_label(texts: list[str], script: str) -> bool:
    """A star, a prime or an upright word: part of the name, and neither a power nor an index."""
    if texts and all(text in MARKS for text in texts):
        return True
    letters = "".join(text for text in texts[1:] if text not in "{}")
    is_word = bool(texts) and texts[0] in (*UPRIGHT, r"\rm") and letters.isalnum() and "}" not in texts[:-1]
    return is_word and (script == "_" or letters not in ("e", "T"))


def _is_bracketed(texts: list[str]) -> bool:
    depth = 0
    for count, text in enumerate(texts, 1):
        depth += (text == "(") - (text == ")")
        if depth == 0:
            return count == len(texts) > 2
    return False


def _spell(tokens: list[_Token], more: dict[str, str] | None = None) -> str:
    """A script as part of a name. Different scripts get different spellings."""
    pieces: list[str] = []
    scripts: list[int] = []  # the depth in braces of each inner script that is still open
    depth = 0
    for index, token in enumerate(tokens):
        text, before = token.text, tokens[index - 1].text if index else "^"
        # Without a mark at the end of an inner script, t_i+1 and t_{i+1} would be spelled alike.
        while scripts and scripts[-1] >= depth and before not in ("^", "_", *UPRIGHT, *ACCENT_OF):
            scripts.pop()
            pieces.append("")
        depth += (text == "{") - (text == "}")
        scripts += [depth] * (text in "^_")
        if text in _SPELLED or text in (more or {}):
            pieces.append((more or {}).get(text) or _SPELLED[text])
        elif text in "^_":
            pieces.append("up" if text == "^" else "sub")
        elif text in "()" and 0 < index < len(tokens) - 1:
            pieces.append("of" if text == "(" else "end")
        elif text in ACCENT_OF or text[1:] in GREEK or text[1:] in OPERATORS:
            pieces.append(ACCENT_OF.get(text, text[1:]))
        elif text.isascii() and text.isalnum():
            pieces.append(text)
        elif text not in ("{", "}", "(", ")", r"\rm", *UPRIGHT, *BOLD):
            raise Unreadable(token.at, f"{text} is not read in a subscript")
    if not pieces:
        raise Unreadable(tokens[0].at if tokens else 0, "this script is empty")
    is_order = len(tokens) > 2 and tokens[0].text == "(" and tokens[-1].text == ")"
    return "_" * is_order + "".join(piece or "." for piece in pieces).rstrip(".").replace(".", "end")
