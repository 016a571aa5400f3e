"""One HTML file that needs no network: mathematics is MathML, and plots and diagrams are inline SVG."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..audit.results import STATUSES, Audit, Result
from ..language.typeset import mathml
from . import diagrams, margins
from .files import SIGNATURE
from .findings import abridged
from .proofs import outline
from .terminal import VACUOUS, evidence, printable, status_word
from .view import Sentence, View, standing, what_is_known, witness_sentence, written

# CPU seconds for each paper's plots of claims that hold. Those of findings are always drawn.
PLOT_SECONDS = 3
_MARKS = {"proved": "✓", "refuted": "✗", "undefined": "∅", "assumed": "≡", "evidence": "~", "definition": "="}


class Page(View):
    def __init__(self, audit: Audit) -> None:
        super().__init__(audit)
        self.plots_end = time.process_time() + PLOT_SECONDS

    def maths(self, text: str) -> Markup:
        return Markup(mathml(text, self.shared))

    def definitions_in(self, *results: Result) -> list[str]:
        """Those of the paper that these statements reach."""
        texts = [*self.audit.definitions, *(f"{c.name} = {c.value}" for c in self.audit.constants)]
        clauses = [result.text.partition(" where ")[2] for result in results]
        return [text for text in texts if any(f" {text}," in f" {clause}," for clause in clauses)]

    def sentence(self, sentence: Sentence) -> Markup:
        return Markup(written(sentence, escape, self.maths))

    def anchor(self, label: str) -> str:
        return "c" + sha256(f"{self.audit.name} {label}".encode(errors="replace")).hexdigest()[:10]

    def plot(self, result: Result) -> margins.Plot | None:
        return margins.plot_of(result) if result.witness or time.process_time() < self.plots_end else None


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("verify.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (abridged, evidence, outline, standing, status_word, what_is_known, witness_sentence)
    templates.globals |= {helper.__name__: helper for helper in helpers}
    templates.globals |= {"diagrams": diagrams, "margins": margins, "marks": _MARKS, "vacuous": VACUOUS}
    return templates


def render(audits: Sequence[Audit]) -> str:
    pages = map(Page, audits)
    template = environment().get_template("report.html")
    return printable(template.render(audits=audits, pages=pages, statuses=STATUSES, signature=SIGNATURE))
