"""A proof in lines that a mathematician can follow. The certificate, not this account, is what the kernel checks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from ..certificates.format import Certificate
from ..certificates.readings import read_statement
from ..certificates.steps import read_steps, reader
from ..kernel.goals import Goal, Proof
from ..kernel.statements import Statement
from .steps import Line, Step, lines_of

__all__ = ["Line", "as_text", "explain_certificate", "explain_proof"]

MAX_LINES = 30
MAX_FORMULA = 160


def explain_proof(statement: Statement, proof: Proof) -> Iterator[Line]:
    return _whole(Step(Goal.of(statement.formula), proof, None))


def explain_certificate(certificate: Certificate) -> Iterator[Line]:
    """Of a certificate that replays, and that proves its statement."""
    goal = Goal.of(read_statement(certificate)[1].formula)
    return _whole(Step(goal, read_steps(certificate.proof)[0], reader(certificate.symbols)))


def _whole(root: Step) -> Iterator[Line]:
    lines = lines_of(root, 0)
    yield next(lines, Line(0, ["Direct, from the normal form and the ranges of the variables."]))
    yield from lines


def as_text(lines: Iterable[Line], *, in_full: bool = False) -> list[str]:
    """Unless `in_full`, the deepest lines of a long proof and the middles of long formulas are left out."""
    every = list(lines)
    shown = every
    while not in_full and len(shown) > MAX_LINES and (deepest := max(line.depth for line in shown)) > 1:
        shown = [line for line in shown if line.depth < deepest]
    shown = list(islice(shown, None if in_full else MAX_LINES))
    texts = ["  " * line.depth + "".join(_text(part, in_full) for part in line.parts) for line in shown]
    left_out = len(every) - len(shown)
    return texts + [f"({left_out} more lines: `verify explain --full` shows them.)"] * (left_out > 0)


def _text(part: object, in_full: bool) -> str:
    text = str(part)
    is_whole = in_full or isinstance(part, str) or len(text) <= MAX_FORMULA
    return text if is_whole else f"{text[: MAX_FORMULA // 2]} ... {text[-MAX_FORMULA // 4 :]}"
