"""What the Python API takes. A value of the wrong kind is an `InputError`, and a lone value stands for a list."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from .kernel.errors import InputError


def as_text(value: object) -> str:
    if not isinstance(value, str) and type(value) is not int:
        raise InputError(f"expected text, found the Python value {value!r}", hint="put it in quotes")
    return str(value)


def as_seconds(timeout: object) -> float:
    if not isinstance(timeout, Real) or not float(timeout) >= 0:
        raise InputError(f"timeout is a number of seconds, not {timeout!r}")
    return float(timeout)


def as_count(name: str, value: object) -> int:
    if not (isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())) or int(value) < 1:
        raise InputError(f"{name} must be a positive integer, not {value!r}")
    return int(value)


def as_mapping(name: str, value: object) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a dictionary with names for keys, not {value!r}")
    return value


def several(values: Any) -> Iterable[Any]:
    """A text and a named tuple, such as a citation, are one value."""
    is_one = isinstance(values, str) or hasattr(values, "_fields") or not isinstance(values, Iterable)
    return () if values is None else (values,) if is_one else values


def as_list(values: Any) -> list[Any]:
    return list(several(values))
