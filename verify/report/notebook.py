"""How results show in Jupyter."""

from __future__ import annotations

from ..audit.results import Audit, Result
from ..kernel.errors import InputError
from ..language.typeset import latex


def result_html(result: Result) -> str:
    return _rendered(Audit("", "", [], {result.label: result}, [], [], []), [result], has_headline=False)


def audit_html(audit: Audit) -> str:
    return _rendered(audit, audit.findings, has_headline=True)


def _rendered(audit: Audit, results: list[Result], *, has_headline: bool) -> str:
    from .html import Page, environment

    template = environment().get_template("notebook.html")
    return template.render(page=Page(audit), results=results, has_headline=has_headline)


def result_latex(result: Result) -> str:
    """For front ends that export to PDF."""
    point = ", ".join(latex(f"{name} == {value}") for name, value in (result.witness or {}).items())
    word = "step proved" if result.status == "proved" and result.assumes else result.status
    word += ", perhaps vacuously" * result.may_be_vacuous
    try:
        statement = latex(result.text) + r" \qquad "
    except InputError:
        statement = ""
    return rf"$\displaystyle {statement}\textbf{{{word}}}" + (rf"\text{{ at }} {point}$" if point else "$")
