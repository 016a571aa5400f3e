"""The switches of `\\newif`, which choose between two versions of a paper, and so between two meanings of a macro."""

from __future__ import annotations

import re

from .macros import MacroError

_COMMAND = re.compile(r"\\([a-zA-Z@]+|.)", re.DOTALL)
_SETTING = re.compile("(.+)(true|false)")
# These start with "if" and have no \fi.
_NOT_CONDITIONALS = ("iff", "ifthenelse", "iftoggle", "ifbool", "ifdef", "ifstrequal", "ifstrempty", "ifblank")


class Switches:
    def __init__(self) -> None:
        self.values = {"iftrue": True, "iffalse": False}
        self.is_followed: list[bool] = []  # for each open conditional: whether its condition is known

    def after(self, name: str, text: str, at: int) -> int:
        """The place from which to go on after this command: past the branch that it does not take."""
        setting = _SETTING.fullmatch(name)
        if name == "newif" and (switch := _COMMAND.search(text, at, at + 100)):
            self.values[switch[1]] = False
            return switch.end()
        if _is_conditional(name):
            if not self.values.get(name, True):
                name, at = _end_of_branch(text, at)
                self.is_followed += [True] * (name == "else")
            else:
                self.is_followed.append(name in self.values)
        elif setting and f"if{setting[1]}" in self.values:
            self.values[f"if{setting[1]}"] = setting[2] == "true"
        elif name == "else" and self.is_followed[-1:] == [True]:
            self.is_followed.pop()
            at = _end_of_branch(text, at)[1]
        elif name == "fi":
            del self.is_followed[-1:]
        return at


def _is_conditional(name: str) -> bool:
    return name.startswith("if") and name not in _NOT_CONDITIONALS


def _end_of_branch(text: str, at: int) -> tuple[str, int]:
    """The `else` or `fi` that ends the branch, and the place after it."""
    depth = 0
    for match in _COMMAND.finditer(text, at):
        if depth == 0 and match[1] in ("else", "fi"):
            return match[1], match.end()
        depth += _is_conditional(match[1]) - (match[1] == "fi")
    raise MacroError(r"this conditional is never closed by \fi")
