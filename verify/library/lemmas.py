"""A lemma of the library. Its statement is parsed when it is first needed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..kernel.parser import parse
from ..kernel.statements import Statement
from ..kernel.terms import Term

if TYPE_CHECKING:
    from ..search.hints import Instance

CERTIFICATES = Path(__file__).parent / "certificates"


@dataclass(frozen=True)
class Lemma:
    name: str
    text: str

    @cached_property
    def statement(self) -> Statement:
        return parse(self.text)

    @cached_property
    def formula(self) -> Term:
        return self.statement.formula

    @property
    def path(self) -> Path:
        """Of its certificate."""
        return CERTIFICATES / f"{self.name}.json"

    def at(self, **values: str | int | Term) -> Instance:
        """For `using=`: this lemma with expressions put for some of its variables."""
        from ..search.hints import at

        return at(self.formula, **values)

    def __str__(self) -> str:
        return self.text
