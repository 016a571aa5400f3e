"""Each construct that the compiler of the box tests knows, as machine code against the same source run by Python."""

import math
from array import array
from dataclasses import dataclass
from functools import cache

import pytest

from verify.kernel.boxes import native
from verify.kernel.boxes.balls import around
from verify.kernel.boxes.compiler import translate
from verify.kernel.boxes.floats import Span, from_bits, to_bits
from verify.kernel.boxes.native import compiled

TABLE, TWO = [0.5, -1.25, 3.0], Span(2.0, 2.0)


@dataclass(slots=True)
class Record:
    count: int
    out: list[float]


def put(record: Record, x: float) -> None:
    """Appends."""
    if x != x:
        return
    record.out[record.count] = x
    record.count += 1


def exercise(record: Record, n: int) -> int:
    for i in range(3):
        for j in range(1, n):
            a, b = TABLE[i], float(j)
            put(record, min(a, b) - max(-a, b) * abs(a) / math.sqrt(b) + from_bits(to_bits(a) + 1))
            put(record, float(int(a) + (i << j) % 5 - (-j >> 1) * (j & 1)))
            put(record, 1.0 if (0 < i <= j and not j > 2) or a >= b or i == 0 else 2.0)
            put(record, 1.0 if i in (0, 2) and j not in (1, 2) else a if a < b else math.sqrt(b))
        span = abs(-Span(TABLE[i], 4.0) * TWO + TWO).hull(TWO) / TWO - TWO
        put(record, span.lo)
        put(record, span.hi)
    while n < 100:
        n *= 3
    return n


def primitive(x: float) -> float:
    return around(x).hi


def agrees(code):
    records = [Record(0, array("d", [0.0] * 50)) for _ in range(2)]
    return code(records[0], 4) == exercise(records[1], 4) and records[0] == records[1]


def test_machine_code_agrees_with_python_and_a_damaged_file_is_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(native, "_load", cache(native._load.__wrapped__))
    assert agrees(compiled(exercise))
    [path] = native.cache_folder().iterdir()
    stored = path.read_bytes()
    path.write_bytes(stored[:-1])
    native._load.cache_clear()
    assert agrees(compiled(exercise)) and path.read_bytes() == stored


def test_a_primitive_of_arb_becomes_that_of_the_doubles():
    assert "define internal {double, double} @around.1(double %x)" in translate([primitive])


def with_a_list(n: int) -> int:
    return [n][0]


def with_a_break(n: int) -> None:
    while n > 0:
        break


@pytest.mark.parametrize("function", [with_a_list, with_a_break])
def test_what_is_not_known_is_not_compiled(function):
    with pytest.raises(NotImplementedError):
        translate([function])
