"""The rows of one display, each with its number and label."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from verify.language.latex.commands import DISPLAYS

_STRUCTURE = re.compile(r"\\(begin|end)\s*\{([^{}]*)\}|\\\\\*?(?:\[[-+0-9. ]+[a-z]{2}\])?|\\.|[{}]", re.DOTALL)
_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_LAYOUT = re.compile(
    rf"\\(?:short)?intertext\s*{_GROUP}|\\begin\s*\{{align(?:ed)?at\*?\}}\s*\{{\d+\}}|\\begin\s*\{{aligned\}}\[[tbc]\]"
)
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_TAG = re.compile(rf"\\tag\*?\s*{_GROUP}|\\eqno\s*\(?([\w.]+)\)?|\\q?quad\s*\((\d+(?:\.\d+)*[a-z]?)\)\s*$")
_UNNUMBERED = re.compile(r"\\(?:nonumber|notag)\b")
# A reason set beside a step, such as `\quad \text{(by Jensen)}`. A condition is not one.
_REASON = re.compile(
    r"(?:\\q?quad|&)(?:[\s&]|\\q?quad){0,20}(?:\(\s*)?\\(?:text|mbox|textrm)\s*\{\s*"
    r"(?:\(?(?:[Bb]y|[Ss]ince|[Uu]sing|[Ff]rom|[Bb]ecause)\b|\((?!\s*\$))"
)
_CONDITION = re.compile(
    r"(?:only )?(?:for|if|when|whenever|where|with|provided|assuming|suppose|given|unless|as long)\b", re.IGNORECASE
)
_BRACKETED_REASON = re.compile(r"[^{]*\{\s*\((?:[^{}]|\{[^{}]*\})*\)[.,]?\s*\}")
_LATER_TEXT = re.compile(
    r"(?:\\q?quad|&|,)[\s\\,;]*?(?:\\forall|\\(?:text|mbox|textrm)\s*\{\s*(?:for|if|when|where)\b)"
)


class Row(NamedTuple):
    latex: str
    label: str
    tag: str
    is_numbered: bool


def split_rows(body: str) -> Iterator[tuple[str, int]]:
    """Cuts at each `\\\\` outside braces and matrices, and gives each piece with its offset."""
    start = depth = 0
    for match in _STRUCTURE.finditer(body):
        if match[1] and match[2].rstrip("*") not in DISPLAYS:
            depth += 1 if match[1] == "begin" else -1
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0 and match[0].startswith("\\\\"):
            yield body[start : match.start()], start
            start = match.end()
    yield body[start:], start


def _without_reason(formula: str) -> str:
    """What follows a reason may go on with the chain, or say where it holds."""
    reason = _REASON.search(formula)
    if reason is None:
        return formula
    bracketed = _BRACKETED_REASON.match(formula, reason.start())
    later = _LATER_TEXT.search(formula, reason.end())
    end = bracketed.end() if bracketed else later.start() if later else len(formula)
    is_condition = reason[0].endswith("(") and _CONDITION.match(formula[reason.end() :].lstrip())
    return formula if is_condition else f"{formula[: reason.start()]} {formula[end:]}"


def row_of(latex: str) -> Row:
    label, tag = _LABEL.search(latex), _TAG.search(latex)
    formula = " ".join(_LAYOUT.sub(" ", _TAG.sub(" ", _LABEL.sub(" ", latex))).split())
    return Row(
        _without_reason(formula).strip(),
        " ".join(label[1].split()) if label else "",
        " ".join("".join(filter(None, tag.groups())).split()) if tag else "",
        not _UNNUMBERED.search(latex),
    )
