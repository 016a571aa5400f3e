"""A manuscript's own macros: their definitions, and their expansion within fixed limits."""

from __future__ import annotations

import re
from typing import NamedTuple

from verify.language.latex.commands import ACCENT_OF, TWO_ARGUMENTS

MAX_DEPTH = 50
MAX_EXPANSIONS = 5_000
MAX_LENGTH = 50_000
DEFINERS = frozenset({
    "newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "DeclareMathOperator",
    "DeclarePairedDelimiter", "def", "gdef", "edef", "let",
})  # fmt: skip

_ARITIES = {**dict.fromkeys(TWO_ARGUMENTS, 2), **dict.fromkeys((*ACCENT_OF, r"\text", r"\operatorname"), 1)}
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[a-zA-Z@]+|\\.|.)", re.DOTALL)
_BRACKET = re.compile(r"\\.|[{}\]]", re.DOTALL)
_STAR = re.compile(r"\s*\*?")
_PARAMETERS = re.compile(r"\s*(?:#\d)*\s*(?=\{)")
_EQUALS = re.compile(r"\s*=?")


class MacroError(Exception):
    """A definition or a use that cannot be followed."""


class Macro(NamedTuple):
    body: str | None  # None: it is defined in a way that is not followed
    arity: int = 0
    default: str | None = None  # of an optional first argument
    takes_star: bool = False


def argument(text: str, at: int) -> tuple[str, int]:
    """The braced group or the single token at this place, and the place after it."""
    token = _TOKEN.match(text, at)
    if token is None or token[1] == "}":
        raise MacroError("an argument is missing")
    return _enclosed(text, token.end(), "}") if token[1] == "{" else (token[1], token.end())


def optional(text: str, at: int) -> tuple[str | None, int]:
    token = _TOKEN.match(text, at)
    return _enclosed(text, token.end(), "]") if token and token[1] == "[" else (None, at)


def _enclosed(text: str, start: int, closer: str) -> tuple[str, int]:
    depth = 0
    for match in _BRACKET.finditer(text, start, start + MAX_LENGTH):
        if depth == 0 and match[0] == closer:
            return text[start : match.start()], match.end()
        depth += (match[0] == "{") - (match[0] == "}")
    raise MacroError(f"a {closer!r} is missing")


def _arguments_of_commands(text: str) -> set[int]:
    """The places at which the arguments of `\\frac`, `\\hat` and their kin start."""
    places = set()
    wanted = [0]  # for each open group, the number of arguments still to come in it
    for token in _TOKEN.finditer(text.rstrip()):
        if wanted[-1]:
            places.add(token.start(1))
        wanted[-1] = _ARITIES.get(token[1], max(wanted[-1] - 1, 0))
        if token[1] == "{":
            wanted.append(0)
        elif token[1] == "}" and len(wanted) > 1:
            wanted.pop()
    return places


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


class Macros:
    def __init__(self) -> None:
        self.known: dict[str, Macro] = {}
        self.expansions = 0
        self.groups: list[dict[str, Macro]] = []  # for each open group, the meanings that come back at its end

    def end_group(self) -> None:
        """A macro that was new in the group is kept: a use of it outside would not have compiled."""
        self.known |= self.groups.pop() if self.groups else {}

    def define(self, definer: str, text: str, at: int) -> int:
        """Reads the definition after `definer`, and returns the place after it."""
        command, at = argument(text, _skip(_STAR, text, at))
        name = command.strip().removeprefix("\\")
        if definer == "let":
            # A protected command stands for the built-in one, whatever is defined later.
            other, at = argument(text, _skip(_EQUALS, text, at))
            macro = self.known.get(other[1:]) or Macro(other.replace("\\", "\\\0", 1))
        elif definer == "DeclarePairedDelimiter":
            left, at = argument(text, at)
            right, at = argument(text, at)
            macro = Macro(rf"\left{left} #2 \right{right} ", 2, "", takes_star=True)
        elif definer.endswith("def") and not _PARAMETERS.match(text, at):
            macro = Macro(None)
        elif definer.endswith("def"):
            start = _skip(_PARAMETERS, text, at)
            body, end = argument(text, start)
            macro, at = Macro(body, text.count("#", at, start)), end
        else:
            count, at = optional(text, at)
            default, at = optional(text, at)
            body, at = argument(text, at)
            if not re.fullmatch("[0-9]?", (count or "").strip()):
                raise MacroError(f"{count!r} is not a number of arguments")
            body = rf"\operatorname{{{body}}}" if definer == "DeclareMathOperator" else body
            macro = Macro(body, int((count or "").strip() or 0), default)
        if self.groups and name in self.known and definer != "gdef":
            self.groups[-1].setdefault(name, self.known[name])
        if macro.body in ("\\\0relax", "\\\0undefined"):
            self.known.pop(name, None)
        elif definer != "providecommand" or name not in self.known:
            self.known[name] = macro
        return at

    def expand(self, text: str) -> str:
        self.expansions = 0
        return self._expand(text, 0).replace("\0", "")

    def _expand(self, text: str, depth: int) -> str:
        pieces, at, length = [], 0, 0
        whole: set[int] | None = None  # where a macro is an argument, as in \frac1\n, and so stays in one piece
        while match := _COMMAND.search(text, at):
            pieces.append(text[at : match.start()])
            name, at = match[1], match.end()
            if name not in self.known:
                pieces.append(match[0])
                continue
            self.expansions += 1
            if depth > MAX_DEPTH or self.expansions > MAX_EXPANSIONS or max(length, len(text)) > MAX_LENGTH:
                raise MacroError(f"\\{name} expands without end, or past {MAX_LENGTH} characters")
            body, at = self.use(name, text, at)
            # A body that ends in another macro, as an alias does, takes that one's arguments from what follows.
            while (last := re.search(r"\\([a-zA-Z]+)\s*$", body[-80:])) and self._takes_arguments(last[1]):
                self.expansions += 1
                if self.expansions > MAX_EXPANSIONS:
                    raise MacroError(f"\\{name} expands without end")
                rest, at = self.use(last[1], text, at)
                body = f"{body[: -len(last[0])]} {rest}"
            expanded = self._expand(body, depth + 1)
            length += len(expanded)
            whole = _arguments_of_commands(text) if whole is None else whole
            pieces.append(f"{{{expanded}}}" if match.start() in whole else f" {expanded} ")
        return "".join(pieces) + text[at:]

    def _takes_arguments(self, name: str) -> bool:
        return name in self.known and self.known[name].arity > 0

    def use(self, name: str, text: str, at: int) -> tuple[str, int]:
        """The macro's body with the arguments at this place, and the place after them."""
        macro, values = self.known[name], []
        if macro.body is None:
            raise MacroError(f"\\{name} is defined with delimited parameters, which are not followed")
        at = _skip(_STAR, text, at) if macro.takes_star else at
        if macro.default is not None:
            value, at = optional(text, at)
            values.append(macro.default if value is None else value)
        while len(values) < macro.arity:
            value, at = argument(text, at)
            values.append(value)
        named = {f"#{number}": value for number, value in enumerate(values, 1)}
        if sum(len(value) * macro.body.count(key) for key, value in named.items()) > MAX_LENGTH:
            raise MacroError(f"\\{name} expands without end, or past {MAX_LENGTH} characters")
        return re.sub(r"#\d", lambda match: f" {named.get(match[0], match[0])} ", macro.body), at
