"""One bound, threshold, repair or asymptotic claim, outside any paper. Each runs in this process."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..budget import Budget
from ..kernel.errors import InputError
from ..kernel.parser import parse
from .decimals import check_digits

if TYPE_CHECKING:
    from ..certificates.format import Certificate
    from .bounds import Bound
    from .notation import Notation
    from .proving import Prover
    from .repairs import Repairs
    from .thresholds import Threshold


def bound(
    *,
    sup: str | None = None,
    inf: str | None = None,
    digits: int = 8,
    at: Mapping[str, int | str] | None = None,
    timeout: float = 10,
    using: Sequence[Any] = (),
    by: Any = None,
) -> Bound:
    """Encloses the supremum or the infimum of `"EXPR for ..."` to that many significant digits.

    `at` gives values to parameters. When the CPU seconds of `timeout` run out, the verdict is `open`, and the
    enclosure is the one so far.
    """
    from .bounds import enclose
    from .tables import region_at

    if (sup is None) == (inf is None):
        raise InputError("give either sup or inf")
    check_digits(digits)
    region = region_at(_text(inf if sup is None else sup), {name: _text(value) for name, value in (at or {}).items()})
    return enclose(region, "inf" if sup is None else "sup", digits, Budget(timeout), _prover(using, by))


def threshold(
    statement: str,
    *,
    variable: str | None = None,
    digits: int = 6,
    timeout: float = 10,
    using: Sequence[Any] = (),
    by: Any = None,
) -> Threshold:
    """The widest range of one variable on which the statement is proved, with a witness just outside it."""
    from .thresholds import find_threshold

    check_digits(digits)
    return find_threshold(parse(_text(statement)), variable, digits, Budget(timeout), _prover(using, by))


def repair(statement: str, *, digits: int = 4, count: int = 3, timeout: float = 10) -> Repairs:
    """Up to `count` proved statements that differ from a false one in one place, the nearest first."""
    from .repairs import find_repairs

    check_digits(digits)
    if count < 1:
        raise InputError("count must be positive")
    return find_repairs(_text(statement), digits, count, Budget(timeout))


def asymptotic_certificate(
    text: str,
    notation: Notation,
    timeout: float,
    using: Sequence[Any] = (),
    by: Any = None,
    choices: Sequence[Mapping[str, int | str]] = (),
) -> Certificate:
    """`choices` are the constants, the thresholds and the sequence that the author gives."""
    from .asymptotics import Choices, settle

    written, prover = " ".join(text.split()), _prover(using, by)
    return settle(notation.claim(), written, Budget(timeout), prover, Choices(*choices)).certificate()


def _prover(using: Sequence[Any], by: Any) -> Prover:
    from ..audit.jobs import citable
    from .proving import Prover

    return Prover(tuple(map(citable, using)), by)


def _text(value: object) -> str:
    if type(value) not in (str, int):
        raise InputError(f"expected text, found the Python value {value!r}", hint="put it in quotes")
    return str(value)
