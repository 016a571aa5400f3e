"""A LaTeX appendix of certified constants and short proofs. It needs only LaTeX's base packages."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence

from ..audit.results import Audit, Result
from ..kernel.errors import InputError
from ..language.letters import greek_name
from ..language.typeset import latex_clauses
from ..workers import Workers
from .files import SIGNATURE
from .findings import abridged
from .proofs import outline
from .terminal import VACUOUS, status_word
from .view import Sentence, View, made_for, standing, what_is_known, witness_sentence, written

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb}
\begin{document}
\appendix
% To use this in a paper, copy from here to the last \endgroup. It needs amsmath and amssymb.
\begingroup
\raggedright\setlength{\parskip}{5pt plus 2pt}\setlength{\lineskip}{5pt}\setlength{\lineskiplimit}{2pt}"""
_MAX_FORMULA = 3_000
_ESCAPES = {
    **{character: f"\\{character}" for character in "#%&_"},
    **{character: f"$\\{character}$" for character in "${}"},
    **{character: f"${character}$" for character in "<>|"},
    **{"\\": r"$\backslash$", "~": r"$\sim$", "^": r"\^{}", '"': "''", "`": "{`}", "[": "{[}", "*": "{*}"},
    **{"–": "--", "—": "---", "−": "$-$", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\ldots{}", "▸": "$>$"},
    **{"≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "×": r"$\times$", "·": r"$\cdot$", "∞": r"$\infty$"},
    **{"∈": r"$\in$", "→": r"$\to$", "±": r"$\pm$", "ß": r"\ss{}", "ø": r"\o{}", "ł": r"\l{}", "§": r"\S{}"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0308\u030a\u030b\u030c\u0327", "`'^~=u\"rHvc", strict=True))


def render(audits: Sequence[Audit], workers: Workers) -> str:
    paragraphs = [paragraph for audit in audits for paragraph in _Appendix(audit).paragraphs(workers)]
    parts = [f"% {SIGNATURE}\n{_PREAMBLE}", *filter(None, paragraphs), "\\endgroup\n\\end{document}\n"]
    return "\n\n".join(parts)


def escaped(text: str) -> str:
    """Any text, as ASCII that pdflatex prints and does not obey."""
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(character: str) -> str:
    if character in _ESCAPES or character.isspace():
        return _ESCAPES.get(character, " ")
    if character.isascii() and character.isprintable():
        return character
    if name := greek_name(character):
        return f"$\\{name}$"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[U+{ord(character):04X}]}}"


def _breakable(formula: str) -> str:
    """TeX breaks no line between `\\left` and `\\right`."""
    return formula if len(formula) < 250 else formula.replace(r"\left", r"\Bigl").replace(r"\right", r"\Bigr")


def _run_in(label: str, remark: str = "") -> str:
    return rf"\medskip\noindent\textbf{{{escaped(label)}}}" + (f" ({escaped(remark)})." if remark else "")


class _Appendix(View):
    def maths(self, text: str) -> str:
        try:
            clauses = latex_clauses(text, self.omitted(text))
        except InputError:
            return escaped(text[:_MAX_FORMULA])
        if sum(map(len, clauses)) > _MAX_FORMULA:
            return "(a long formula: see the certificate)"
        return "\\ \n".join(rf"$\displaystyle {_breakable(clause)}$" for clause in clauses)

    def sentence(self, sentence: Sentence) -> str:
        return written(sentence, escaped, self.maths)

    def paragraphs(self, workers: Workers) -> Iterator[str]:
        audit = self.audit
        outlines = made_for(self.proved, outline, workers)
        yield rf"\section{{Certified computations: {escaped(audit.title)}}}"
        yield escaped(self.headline) + (
            " Each proof below outlines a certificate that was replayed in exact and interval arithmetic."
        )
        yield from (_run_in("Problem with the audit:") + " " + escaped(problem) for problem in audit.problems)
        sections = {
            "Constants": list(self.constants()),
            "Corrections": [paragraph for result in self.flaws for paragraph in self.correction(result)],
            "Proofs": [text for result in self.proved for text in self.proof(result, outlines.get(result.label, []))],
            "Not certified": list(self.not_certified()),
            "Notation": [";\\quad\n".join(map(self.maths, audit.definitions))] if audit.definitions else [],
        }
        for title, paragraphs in sections.items():
            yield from [rf"\subsection{{{title}}}", *paragraphs] if paragraphs else ()

    def constants(self) -> Iterator[str]:
        for name, value, note, labels in self.audit.constants:
            proved = [label for label in labels if self.audit[label].status == "proved"]
            others = [label for label in labels if label not in proved]
            uses = [f"Proved with this value: {abridged(proved)}." if proved else "No proved check uses it."]
            uses += [f"Used, and not proved: {abridged(others)}."] if others else []
            remarks = " ".join([note.rstrip(".") + "." * bool(note), *uses])
            yield self.maths(f"{name} == {value}") + rf".\quad {escaped(remarks)}"

    def correction(self, result: Result) -> Iterator[str]:
        yield f"{_run_in(result.label, status_word(result))} {self.maths(result.text) if result.text else ''}"
        yield f"{self.sentence(witness_sentence(result))} {escaped(result.note)}".strip()
        for repair in self.repairs(result):
            yield rf"\emph{{Repair}} ({standing(repair)}{VACUOUS * repair.may_be_vacuous}). " + (
                self.maths(repair.text) if repair.text else escaped(repair.label)
            )
        yield escaped(self.consequence(result))

    def proof(self, result: Result, sentences: list[Sentence]) -> Iterator[str]:
        yield f"{_run_in(result.label, standing(result) + VACUOUS * result.may_be_vacuous)} {self.maths(result.text)}"
        cited = [f"This uses {escaped(abridged(result.cites))}."] if result.cites else []
        assumed = [f"It assumes {escaped(abridged(result.assumes))}."] if result.assumes else []
        yield "\n".join([r"\emph{Proof.}", *map(self.sentence, sentences), *cited, *assumed]) + r"\nobreak\ $\square$"

    def not_certified(self) -> Iterator[str]:
        for result in (*self.unsettled, *self.assumptions):
            yield f"{_run_in(result.label, status_word(result))} {escaped(what_is_known(result))}."
        if self.audit.uncovered:
            yield f"No check covers {escaped(abridged(item.name for item in self.audit.uncovered))}."
