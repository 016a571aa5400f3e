"""A manuscript's relations as the checks of a paper. They are read again at each audit, so they follow its edits."""

from __future__ import annotations

from pathlib import Path

from verify.audit.paper import Paper
from verify.audit.vocabulary import Clauses
from verify.kernel.errors import InputError

from .chains import IMPLICATION, Reading, read_links
from .document import read_document


class Manuscript:
    """Make it after the paper's domains and definitions, which settle whether `g(1 + x)` is a product."""

    def __init__(self, paper: Paper, path: str | Path) -> None:
        self.paper, self._document = paper, read_document(Path(path))
        definitions = paper.vocabulary.definitions
        functions = {name for name, entry in definitions.items() if entry.text.startswith(f"{name}(")}
        variables = {*paper.vocabulary.domains, *definitions} - functions
        self._readings = {reading.label: reading for reading in read_links(self._document, functions, variables)}
        self._clauses: dict[str, Clauses] = {}

    def __getitem__(self, label: str) -> str:
        """The statement that a link is read as, for `paper.erratum(label, printed=manuscript[label], ...)`."""
        if label not in self._readings:
            raise self._unknown(label, list(self._readings))
        reading = self._readings[label]
        if reading.problem:
            raise InputError(f"{label} is not read: {reading.problem}")
        statement = Clauses.of(reading.statement)
        for name in _names_of(reading):
            statement = statement.within(self._clauses.get(name, Clauses()))
        return str(statement)

    def restrict(self, label: str, clauses: str) -> None:
        """Clauses such as `"for x in [0, 1] if x <= a"`, for one link, one display, or a theorem with its proof."""
        names = [name for reading in self._readings.values() for name in _names_of(reading)]
        if label not in names:
            raise self._unknown(label, names)
        if (added := Clauses.of(clauses)).claim:
            raise InputError(f"the clauses for {label} must start with `for`, `if` or `where`")
        self._clauses[label] = added.within(self._clauses.get(label, Clauses()))

    def add_checks(self) -> None:
        """Adds a check for each link that the audit has not already declared under its label."""
        paper = self.paper
        declared = {check.title for check in paper.checks.values()}
        paper.items = list(dict.fromkeys([*(display.name for display in self._document.displays), *paper.items]))
        for label, reading in self._readings.items():
            if not declared.isdisjoint((label, reading.display.name)):
                continue
            if self._is_defined(reading):
                paper.definition(label, note=reading.statement).options["covers"] = reading.covers
            elif reading.problem or IMPLICATION in reading.flags:
                why = f"not read: {reading.problem}" if reading.problem else f"not checked: it is {IMPLICATION}"
                paper.check(label, None, covers=reading.covers, note=f"{_whereabouts(reading)}; {why}")
            else:
                paper.check(label, self[label], covers=reading.covers, note=_whereabouts(reading))
        for place, problem in self._document.problems:
            paper.check(str(place), None, note=f"not read: {problem}")
            paper.items.append(str(place))

    def _is_defined(self, reading: Reading) -> bool:
        """Whether the audit defines the name exactly so. If not, the link is checked against the definition."""
        if reading.defines is None:
            return False
        entry = self.paper.vocabulary.definitions.get(reading.defines[0].partition("(")[0])
        return entry is not None and entry.text == " = ".join(reading.defines)

    def _unknown(self, label: str, known: list[str]) -> InputError:
        from difflib import get_close_matches

        near = get_close_matches(label, known, n=1)
        hint = f"did you mean {near[0]!r}?" if near else "`verify scan` lists the labels"
        return InputError(f"{self._document.path.name} has nothing labelled {label!r}", hint=hint)


def _names_of(reading: Reading) -> list[str]:
    """From the narrowest to the widest."""
    return list(dict.fromkeys([reading.label, reading.display.name, *reading.display.within]))


def _whereabouts(reading: Reading) -> str:
    display = reading.display
    words = [f"equation ({display.number})" if display.number and display.label else ""]
    if display.within:
        words.append(f"in {'the proof of ' * display.is_in_proof}{display.within[0]}")
    place = " ".join(filter(None, [*words, f"at {reading.place}"]))
    return place + "".join(f'; the text says "{flag}"' for flag in display.flags)
