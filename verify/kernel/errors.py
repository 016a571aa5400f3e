"""The ways in which the kernel says no."""

from __future__ import annotations


class InputError(ValueError):
    """Input that cannot be read, or that is past a stated limit."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None, hint: str = "") -> None:
        super().__init__(message, line, column, hint)
        self.message, self.line, self.column, self.hint = message, line, column, hint

    def __str__(self) -> str:
        place = ", ".join(f"{word} {n}" for word, n in (("line", self.line), ("column", self.column)) if n)
        return f"{place}{': ' if place else ''}{self.message}{'; ' if self.hint else ''}{self.hint}"


class Rejected(Exception):
    """A rule does not apply, or a proof does not replay. This never means that the statement is false."""


class TooLarge(Rejected):
    """The work that a step asks for is past a limit."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)
