"""A best constant against a parameter."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..kernel.errors import InputError, Rejected
from ..kernel.parser import parse_expression, parse_term
from ..kernel.statements import Statement
from ..kernel.syntax import tokens_of
from ..kernel.terms import BOOL, is_infinite
from .wording import along, assignments

MAX_ROWS = 10_000
FORMATS = ("text", "csv", "latex")


def parameter_values(text: str) -> tuple[str, list[str]]:
    """Reads `d=1..10` or `theta=1/2,1,2`."""
    match = re.fullmatch(r"\s*([^\W\d]\w*)\s*(?:=|\bin\b|∈)(.+)", text, re.DOTALL)
    if match is None:
        raise InputError(f"{text!r} does not list the values of a parameter", hint="write d=1..10 or theta=1/2,1,2")
    values: list[str] = []
    for item in _items(match[2]):
        if ends := re.fullmatch(r"(-?\d{1,30})\s*\.\.\s*(-?\d{1,30})", item):
            values += map(str, range(int(ends[1]), int(ends[2]) + 1)[: MAX_ROWS + 1])
        elif ".." in item or (value := parse_term(item)).sort == BOOL or is_infinite(value):
            raise InputError(f"{item} is not a number or a finite range of integers")
        else:
            values.append(item)
        if len(values) > MAX_ROWS:
            raise InputError(f"a table may have {MAX_ROWS} rows")
    if not values:
        raise InputError(f"{text} lists no values")
    return match[1], values


def _items(text: str) -> list[str]:
    cuts, depth = [-1], 0
    for token in tokens_of(text):
        depth += (token.kind == "(") - (token.kind == ")")
        cuts += [token.at] * (token.kind == "end" or (token.kind == "," and depth == 0))
    return [text[start + 1 : stop].strip() for start, stop in zip(cuts, cuts[1:], strict=False)]


def region_at(text: str, values: Mapping[str, str]) -> Statement:
    """The expression with values for its parameters, whether or not it gives them domains."""
    from ..certificates.checking import instance_of

    region = parse_expression(text, {name: parse_term(value) for name, value in values.items()})
    own = {domain.name: values[domain.name] for domain in region.domains if domain.name in values}
    if missing := set(values) - {token.text for token in tokens_of(text)}:
        raise InputError(f"the expression does not use {min(missing)}")
    try:
        return instance_of(region, own) if own else region
    except Rejected as error:
        raise InputError(str(error)) from None


def table(name: str, rows: Sequence[tuple[str, Mapping[str, Any]]], style: str = "text") -> str:
    """`rows` pairs each value of the parameter with the JSON of its bound."""
    header = [name, "lower", "upper", "closed form", "where", "status"]
    cells = [
        [value, row.get("lower", ""), row.get("upper", ""), row.get("closed_form", ""), _where(row), _status(row)]
        for value, row in rows
    ]
    if style == "csv":
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([header, *cells])
        return text.getvalue().rstrip("\n")
    kept = [i for i in range(len(header)) if any(row[i] not in ("", "enclosed") for row in cells)]
    if style == "latex":
        return _latex([header[i] for i in kept if i != 4], [[row[i] for i in kept if i != 4] for row in cells])
    widths = {i: max(len(row[i]) for row in (header, *cells)) for i in kept}
    return "\n".join("  ".join(row[i].ljust(widths[i]) for i in kept).rstrip() for row in (header, *cells))


def _where(row: Mapping[str, Any]) -> str:
    return along(row["sequence"], row["index"]) if "sequence" in row else assignments(row.get("point", {}))


def _status(row: Mapping[str, Any]) -> str:
    return str(row.get("verdict", "error"))


def _latex(header: list[str], rows: list[list[str]]) -> str:
    from ..language.typeset import latex, latex_name

    def cell(column: str, text: str) -> str:
        if not text or column == "status":
            return text
        if column in ("lower", "upper"):
            return "$" + re.sub(r"e(-?\d+)", r"\\times 10^{\1}", text).replace("oo", r"\infty") + "$"
        return f"${latex(text)}$"

    lines = [[f"${latex_name(header[0])}$", *header[1:]]]
    lines += [[cell(column, text) for column, text in zip(["", *header[1:]], row, strict=True)] for row in rows]
    body = [" & ".join(line) + r" \\" for line in lines]
    columns = "r" + "l" * (len(header) - 1)
    return "\n".join(
        [rf"\begin{{tabular}}{{{columns}}}", r"\hline", body[0], r"\hline", *body[1:], r"\hline", r"\end{tabular}"]
    )
