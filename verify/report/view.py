"""What the HTML, Markdown and LaTeX reports all say about an audit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from ..audit.results import Audit, Result
from ..kernel.errors import InputError
from ..kernel.syntax import Grammar
from ..language.typeset import latex
from ..workers import Stopped, Workers
from .terminal import PARTIAL, asymptotic_sentence, evidence, status_word


class Prose(NamedTuple):
    """Text from the user or the toolkit. Each format escapes it."""

    text: str


class Maths(NamedTuple):
    """Text in the statement language. Each format typesets it."""

    text: str


Sentence = list[Prose | Maths]
Made = TypeVar("Made")
_SECONDS_EACH = 2


class View:
    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        heads = [text.partition("=")[0].partition("(")[0].strip() for text in audit.definitions]
        self.shared = frozenset([*heads, *(constant.name for constant in audit.constants)])

    @cached_property
    def flaws(self) -> list[Result]:
        """What is false, undefined or missing in the paper. An unproved claim is no flaw."""
        return [r for r in self.audit.findings if r.witness is not None or r.kind in ("erratum", "gap")]

    @cached_property
    def unsettled(self) -> list[Result]:
        flawed = {result.label for result in self.flaws}
        return [r for r in self.audit.results.values() if r.status in ("open", "evidence") and r.label not in flawed]

    @cached_property
    def assumptions(self) -> list[Result]:
        return [result for result in self.audit.results.values() if result.status == "assumed"]

    @cached_property
    def proved(self) -> list[Result]:
        return [result for result in self.audit.results.values() if result.status == "proved"]

    @property
    def headline(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.audit.counts.items())
        complete = sum(result.is_complete for result in self.proved)
        return (
            f"Findings: {len(self.flaws)}. Items: {len(self.audit.items)} ({counts or 'none'})."
            f" Checks proved: {len(self.proved)}, of which {complete} rest on nothing unproved."
            + f" {PARTIAL}"
            * self.audit.is_partial
        )

    def repairs(self, result: Result) -> list[Result]:
        return [self.audit[label] for label in result.repairs]

    def consequence(self, result: Result) -> str:
        """Whether the paper's results survive: the author's words, or else what the citations show."""
        if result.survives:
            return result.survives
        users = [r.label for r in self.audit.results.values() if result.label in r.assumes]
        if users:
            return f"These rest on it and are not established: {', '.join(users)}."
        return "The audit does not say whether the paper's results survive."

    @cached_property
    def _local(self) -> dict[str, str]:
        return {result.text: result.local for result in self.audit.results.values()}

    def omitted(self, text: str) -> frozenset[str]:
        return omitted(self.shared, self._local.get(text, ""))

    def latex(self, text: str) -> str | None:
        """Without the paper's definitions, which are listed once. None if the text is not in the language."""
        try:
            return latex(text, self.omitted(text))
        except InputError:
            return None


def omitted(shared: frozenset[str], local: str) -> frozenset[str]:
    """The paper's definitions are listed once, but a statement that gives a name another meaning shows it."""
    return shared - {node.value for node in Grammar(local).definitions()} if local else shared


def made_for(results: list[Result], make: Callable[[Result], Made], workers: Workers) -> dict[str, Made]:
    """An illustration for each label. One that fails or takes too long is left out, and costs no report."""
    outcomes = workers.map(make, results, _SECONDS_EACH)
    return {result.label: made for result, made in outcomes if not isinstance(made, Stopped)}


def witness_sentence(result: Result) -> Sentence:
    if result.witness is None:
        return []
    if result.asymptotic:
        return [Prose(f"{asymptotic_sentence(result)}.")]
    point = list(_listed([Maths(f"{name} == {value}") for name, value in result.witness.items()]))
    start: Sentence = [Prose("At "), *point, Prose(", ")] if point else [Prose("As it stands, ")]
    if result.status == "undefined":
        return [*start, Maths(result.subterm), Prose(" has no value.")]
    if not result.sides:
        return [*start, Prose("the claim is false.")]
    is_part = result.subterm and (statement := result.statement) and statement.claim.op == "and"
    which: Sentence = [Maths(result.subterm), Prose(" fails: ")] if is_part else []
    return [*start, *which, Prose(f"the left side is {result.sides[0]} and the right side is {result.sides[1]}.")]


def _listed(parts: list[Maths]) -> Iterator[Prose | Maths]:
    for index, part in enumerate(parts):
        if index:
            yield Prose(", ")
        yield part


def written(sentence: Sentence, prose: Callable[[str], str], maths: Callable[[str], str]) -> str:
    return "".join((maths if isinstance(part, Maths) else prose)(part.text) for part in sentence)


def standing(result: Result) -> str:
    """Keeps "this step is proved" apart from "all that it rests on is proved"."""
    if result.status != "proved":
        return status_word(result)
    if result.is_complete:
        return "fully proved"
    return "step proved, rests on unproved" if result.unproved else "step proved, rests on assumed"


def what_is_known(result: Result) -> str:
    """For a check that is neither proved nor refuted."""
    parts = [result.error, result.reason, evidence(result), result.note]
    return "; ".join(part.rstrip(".") for part in parts if part) or "no reason is recorded"
