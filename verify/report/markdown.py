"""A referee's report in Markdown, with formulas between dollars."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..audit.results import Audit, Result
from ..workers import Workers
from .files import SIGNATURE
from .findings import abridged
from .summary import code, plain
from .terminal import VACUOUS, printable, status_word
from .view import View, standing, what_is_known, witness_sentence, written

_METHOD = (
    "A step is called proved only if a certificate for its whole domain was replayed in exact and interval arithmetic,"
    " and false only at a point confirmed in the same way. Formulas are shown as they were read."
)


def render(audits: Sequence[Audit], _: Workers) -> str:
    blocks = [block for audit in audits for block in _Report(audit).blocks()]
    return printable("\n\n".join([f"<!-- {SIGNATURE} -->", *filter(None, blocks)])) + "\n"


def _spaced(text: str) -> str:
    return " " * text.startswith(" ") + plain(text) + " " * (text.endswith(" ") and bool(text.strip()))


class _Report(View):
    def maths(self, text: str) -> str:
        return f"${formula}$" if (formula := self.latex(text)) else code(text)

    def blocks(self) -> Iterator[str]:
        audit = self.audit
        yield from (f"# Report on {plain(audit.title)}", self.headline, _METHOD)
        yield from (f"**Problem with the audit:** {plain(problem)}" for problem in audit.problems)
        yield "## Findings"
        for number, result in enumerate(self.flaws, 1):
            yield from self.finding(number, result)
        yield "" if self.flaws else "No step was found to be false."
        yield "## What was proved"
        for heading, is_complete in (("With all that they rest on", True), ("From assumed or unproved results", False)):
            items = [i.name for i in audit.items if i.status == "proved" and bool(i.assumes) != is_complete]
            yield f"{heading}: {plain(abridged(items))}." if items else ""
        yield "\n".join(f"- **{plain(r.label)}**{VACUOUS}" for r in self.proved if r.may_be_vacuous)
        yield "" if self.proved else "Nothing."
        yield from self.unchecked()
        if audit.constants:
            yield "## Constants"
            yield "\n".join(
                f"- {self.maths(f'{c.name} == {c.value}')}{': ' * bool(c.note)}{plain(c.note)}" for c in audit.constants
            )
        if audit.definitions:
            yield "## Notation"
            yield "\n".join(f"- {self.maths(text)}" for text in audit.definitions)

    def finding(self, number: int, result: Result) -> Iterator[str]:
        yield f"### {number}. {plain(result.label)}: {status_word(result)}"
        yield (
            f"As {'printed' if result.is_printed else 'the audit states it'}: {self.maths(result.text)}"
            if result.text
            else ""
        )
        witness = written(witness_sentence(result), _spaced, self.maths)
        lines = [f"- **Witness.** {witness}"] if witness else []
        lines += ["- **Witness.** None was found."] if result.kind == "erratum" and not witness else []
        lines += [f"- **Remark.** {plain(result.note)}"] if result.note else []
        for repair in self.repairs(result):
            what = self.maths(repair.text) if repair.text else plain(repair.label)
            lines.append(f"- **Repair** ({standing(repair)}{VACUOUS * repair.may_be_vacuous}). {what}")
        lines += [] if result.repairs else ["- **Repair.** None is given."]
        yield "\n".join([*lines, f"- **Consequence.** {plain(self.consequence(result))}"])

    def unchecked(self) -> Iterator[str]:
        yield "## What was not checked"
        for heading, results in (("Not proved, and not refuted", self.unsettled), ("Assumed", self.assumptions)):
            yield f"{heading}:" if results else ""
            yield "\n".join(f"- **{plain(r.label)}**: {plain(what_is_known(r))}." for r in results)
        if self.audit.uncovered:
            yield f"No check covers: {plain(abridged(item.name for item in self.audit.uncovered))}."
        yield "The prose, and whatever the audit does not list as an item."
