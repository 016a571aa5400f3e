"""One HTML file that needs no network: mathematics is MathML, and plots and diagrams are inline SVG."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from hashlib import sha256
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..audit.results import STATUSES, Audit, Result
from ..language.typeset import mathml
from ..workers import Workers
from . import diagrams, margins
from .files import SIGNATURE
from .findings import abridged
from .proofs import outline
from .terminal import VACUOUS, evidence, printable, status_word
from .view import Maths, Sentence, View, made_for, omitted, standing, what_is_known, witness_sentence, written

MAX_PLOTS = 100  # of claims that hold. Those of findings are always drawn.
_MARKS = {"proved": "✓", "refuted": "✗", "undefined": "∅", "assumed": "≡", "evidence": "~", "definition": "="}


class Page(View):
    def __init__(self, audit: Audit) -> None:
        super().__init__(audit)
        self.plots: dict[str, margins.Plot | None] = {}
        self.outlines: dict[str, list[Sentence]] = {}
        self.typeset: dict[str, str] = {}  # the MathML of each text

    def illustrated(self, workers: Workers) -> Page:
        holding = [result for result in self.proved if result.grid and "at" in result.grid]
        self.plots = made_for(self.flaws + holding[:MAX_PLOTS], margins.plot_of, workers)
        for label, (sentences, typeset) in made_for(self.proved, partial(_outlined, self.shared), workers).items():
            self.outlines[label] = sentences
            self.typeset |= typeset
        return self

    def maths(self, text: str) -> Markup:
        if text not in self.typeset:
            self.typeset[text] = mathml(text, self.omitted(text))
        return Markup(self.typeset[text])

    def definitions_in(self, *results: Result) -> list[str]:
        """Those of the paper that these statements reach."""
        texts = [*self.audit.definitions, *(f"{c.name} = {c.value}" for c in self.audit.constants)]
        clauses = [result.text.partition(" where ")[2] for result in results]
        return [text for text in texts if any(f" {text}," in f" {clause}," for clause in clauses)]

    def sentence(self, sentence: Sentence) -> Markup:
        return Markup(written(sentence, escape, self.maths))

    def anchor(self, label: str) -> str:
        return "c" + sha256(f"{self.audit.name} {label}".encode(errors="replace")).hexdigest()[:10]


def _outlined(shared: frozenset[str], result: Result) -> tuple[list[Sentence], dict[str, str]]:
    """A proof's outline, and the MathML of its formulas and of its statement."""
    sentences = outline(result)
    texts = {result.text, *(piece.text for sentence in sentences for piece in sentence if isinstance(piece, Maths))}
    return sentences, {text: mathml(text, omitted(shared, result.local)) for text in texts}


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("verify.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (abridged, evidence, standing, status_word, what_is_known, witness_sentence)
    templates.globals |= {helper.__name__: helper for helper in helpers}
    templates.globals |= {"diagrams": diagrams, "margins": margins, "marks": _MARKS, "vacuous": VACUOUS}
    return templates


def render(audits: Sequence[Audit], workers: Workers) -> str:
    pages = [Page(audit).illustrated(workers) for audit in audits]
    template = environment().get_template("report.html")
    return printable(template.render(audits=audits, pages=pages, statuses=STATUSES, signature=SIGNATURE))
