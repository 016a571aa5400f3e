"""One bound, threshold, repair or asymptotic claim, outside any paper. Each runs in this process."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..arguments import as_count, as_mapping, as_seconds, as_text
from ..budget import Budget
from ..kernel.errors import InputError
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
    from .points import names_bound_in
    from .tables import region_at

    if (sup is None) == (inf is None):
        raise InputError("give either sup or inf")
    check_digits(digits)
    goal, text = ("inf", as_text(inf)) if sup is None else ("sup", as_text(sup))
    region = region_at(text, {name: as_text(value) for name, value in as_mapping("at", at or {}).items()})
    return enclose(region, goal, digits, Budget(as_seconds(timeout)), _prover(using, by), names_bound_in(text))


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
    return find_threshold(as_text(statement), variable, digits, Budget(as_seconds(timeout)), _prover(using, by))


def repair(statement: str, *, digits: int = 4, count: int = 3, timeout: float = 10) -> Repairs:
    """Up to `count` proved statements that differ from a false one in one place, the nearest first."""
    from .repairs import find_repairs

    check_digits(digits)
    return find_repairs(as_text(statement), digits, as_count("count", count), Budget(as_seconds(timeout)))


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
    from ..audit.jobs import lone_offers
    from .proving import Prover

    return Prover(lone_offers(using), by)
