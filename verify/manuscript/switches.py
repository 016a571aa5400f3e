"""The switches of `\\newif`, which choose between two versions of a paper, and so between two meanings of a macro."""

from __future__ import annotations

import re

from .macros import MacroError

_COMMAND = re.compile(r"\\([a-zA-Z@]+|.)", re.DOTALL)
_SETTING = re.compile("(.+)(true|false)")
_ARGUMENT = re.compile(r"\s*\{")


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
        if self._is_conditional(name, text, at):
            if not self.values.get(name, True):
                name, at = self._end_of_branch(text, at)
                self.is_followed += [True] * (name == "else")
            else:
                self.is_followed.append(name in self.values)
        elif setting and f"if{setting[1]}" in self.values:
            self.values[f"if{setting[1]}"] = setting[2] == "true"
        elif name == "else" and self.is_followed[-1:] == [True]:
            self.is_followed.pop()
            at = self._end_of_branch(text, at)[1]
        elif name == "fi":
            del self.is_followed[-1:]
        return at

    def followed_in(self, text: str) -> str:
        """With blanks for its known conditionals and for the branches that they do not take."""
        outer, self.is_followed = self.is_followed, []
        pieces, at = [], 0
        try:
            while match := _COMMAND.search(text, at):
                is_known = match[1] in self.values or (match[1] in ("else", "fi") and self.is_followed[-1:] == [True])
                end = self.after(match[1], text, match.end())
                passed = text[match.start() : end]
                pieces += [text[at : match.start()], re.sub(".", " ", passed) if is_known else passed]
                at = end
        except MacroError:  # The branch runs on past this text, which is then not read.
            return text
        finally:
            self.is_followed = outer
        return "".join(pieces) + text[at:]

    def _is_conditional(self, name: str, text: str, at: int) -> bool:
        """A macro such as `\\ifthenelse{...}` takes arguments, and has no `\\fi`."""
        may_be_one = name.startswith("if") and name not in ("iff", "ifdef")
        return name in self.values or (may_be_one and not _ARGUMENT.match(text, at))

    def _end_of_branch(self, text: str, at: int) -> tuple[str, int]:
        """The `else` or `fi` that ends the branch, and the place after it."""
        depth = 0
        for match in _COMMAND.finditer(text, at):
            if depth == 0 and match[1] in ("else", "fi"):
                return match[1], match.end()
            depth += self._is_conditional(match[1], text, match.end()) - (match[1] == "fi")
        raise MacroError(r"this conditional is never closed by \fi")
