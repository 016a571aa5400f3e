"""One statement, outside any paper."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..arguments import as_seconds
from ..constants.notation import read_notation
from ..constants.single import asymptotic_certificate
from ..kernel.parser import parse
from .assessment import result_of
from .checks import text_of
from .jobs import lone_job
from .results import Result
from .work import search


def prove(
    statement: Any,
    *,
    timeout: float = 10,
    using: Sequence[Any] = (),
    by: Any = None,
    domains: Mapping[Any, Any] | None = None,
    given: Sequence[Any] = (),
    constants: Mapping[str, int | str] = {},
    thresholds: Mapping[str, int | str] = {},
    sequence: Mapping[str, int | str] = {},
) -> Result:
    """Proves or refutes a statement, in this process, within `timeout` seconds of CPU time.

    The statement is text, or a sympy relation with its `domains` and the hypotheses `given`. `using` lists results
    from the library and `by` is a hint; neither can make a false statement proved. Bad input raises `InputError`.
    An asymptotic claim may be given its `constants` and `thresholds`, or a `sequence` along which it fails.
    """
    timeout = as_seconds(timeout)
    text = text_of(statement, {"domains": domains or {}, "given": given})
    if notation := read_notation(text):
        return result_of(asymptotic_certificate(text, notation, timeout, using, by, (constants, thresholds, sequence)))
    return result_of(search(lone_job(text, timeout, using, by), parse(text)))
