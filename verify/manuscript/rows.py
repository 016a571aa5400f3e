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
    r"(?:\(?(?:[Bb]y|[Ss]ince|[Uu]sing|[Ff]rom|[Bb]ecause)\b|\((?!\s*(?:for|if|when|with|provided|\$))).*",
    re.DOTALL,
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


def row_of(latex: str) -> Row:
    label, tag = _LABEL.search(latex), _TAG.search(latex)
    formula = " ".join(_LAYOUT.sub(" ", _TAG.sub(" ", _LABEL.sub(" ", latex))).split())
    return Row(
        _REASON.sub("", formula).strip(),
        " ".join(label[1].split()) if label else "",
        " ".join("".join(filter(None, tag.groups())).split()) if tag else "",
        not _UNNUMBERED.search(latex),
    )
