"""Compiling small functions afresh: what they compute, and how their code is kept on disk."""

import importlib.util
import math
import tempfile
from array import array
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import llvmlite.binding as llvm
import pytest
from flint import arb

from verify.kernel.boxes import floats, native
from verify.kernel.boxes.balls import ONE, around, sqrt
from verify.kernel.boxes.compiler import translate
from verify.kernel.boxes.native import Doubles, cache_folder, compiled, rounds_as_assumed
from verify.kernel.intervals import Interval


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A new user in a new process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    for name in ("_load", "_announce"):
        monkeypatch.setattr(native, name, cache(getattr(native, name).__wrapped__))


@dataclass(slots=True)
class Sheet:
    name: str
    total: int
    spans: list[Interval]
    rows: list[list[arb]]


def fill(sheet: Sheet, n: int) -> int:
    for i in range(3):
        if i > 0 and i < 3 and i != 2:
            sheet.spans[i] = Interval(-ONE, ONE)
        else:
            sheet.spans[i] = around(float(i + 5))
    row = sheet.rows[0]
    for i in range(2):
        row[i] = -0.0 if i == 0 else math.sqrt(2.0)
        row = sheet.rows[1]
    sheet.total += n
    return -n


def test_intervals_and_balls_become_doubles_and_integers_have_64_bits():
    sheet = Sheet("sheet", 1, Doubles().intervals(3), Doubles().number_table(2, 2))
    assert compiled(fill)(sheet, 2**60) == -(2**60)
    assert (sheet.name, sheet.total, sheet.spans) == ("sheet", 2**60 + 1, array("d", [5, 5, -1, 1, 7, 7]))
    cells = [floats.to_bits(cell) for cell in sheet.rows.cells if floats.to_bits(cell)]
    assert cells == [floats.to_bits(-0.0), floats.to_bits(math.sqrt(2))]


def test_only_an_address_in_a_field_or_a_table_is_taken_to_be_fixed():
    loads = [line for line in translate([fill]).splitlines() if " = load " in line]
    fixed = [line for line in loads if "invariant" in line]
    assert len(fixed) == 6 and all("load ptr" in line and ".slot" not in line for line in fixed)


def root(x: Interval) -> Interval:
    return sqrt(x)


def test_a_function_of_arb_becomes_that_of_the_doubles():
    assert "call double @llvm.sqrt.f64" in translate([root])


@pytest.fixture
def twice(tmp_path):
    """A function in a folder of its own."""
    path = tmp_path / "source" / "doubling.py"
    path.parent.mkdir()
    path.write_text("def twice(n: int) -> int:\n    return 2 * n\n")
    spec = importlib.util.spec_from_file_location("doubling", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module.twice


def files_after_a_run(twice):
    native._load.cache_clear()
    assert compiled(twice)(21) == 42
    return len(list(cache_folder().glob("*")))


def test_the_folder_is_the_one_that_the_user_has_for_caches(tmp_path, monkeypatch):
    assert cache_folder() == tmp_path / ".cache" / "verify-lemmas"
    monkeypatch.setenv("XDG_CACHE_HOME", "elsewhere")
    assert cache_folder().parts == ("elsewhere", "verify-lemmas")


def test_code_is_compiled_once_and_kept_in_private(twice, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))  # a draft must be on the folder's own disk
    assert files_after_a_run(twice) == 1 and cache_folder().stat().st_mode & 0o777 == 0o700
    out, err = capsys.readouterr()
    assert not out and "compiling" in err and str(cache_folder()) in err
    monkeypatch.setattr(native, "_compile", None)
    assert files_after_a_run(twice) == 1


def test_code_runs_where_it_cannot_be_kept(twice, tmp_path):
    (tmp_path / ".cache").write_text("not a folder")
    assert files_after_a_run(twice) == 0


def test_code_is_not_reused_for_other_source_or_another_processor(twice, tmp_path, monkeypatch):
    monkeypatch.setattr(native, "__file__", str(tmp_path / "native.py"))
    assert files_after_a_run(twice) == 1
    (tmp_path / "source" / "neighbour.py").write_text("N = 1")
    assert files_after_a_run(twice) == 2
    (tmp_path / "floats.py").write_text("ULP = 0")
    assert files_after_a_run(twice) == 3
    monkeypatch.setattr(llvm, "get_host_cpu_name", lambda: "generic")
    assert files_after_a_run(twice) == 4


def arithmetic(bits, to_integer, flushes):
    """Positive floating-point numbers, as another library may have set the processor to compute them."""

    def rounded(exact):
        step = Fraction(2) ** (exact.numerator.bit_length() - exact.denominator.bit_length() + 1 - bits)
        return Number(0 if flushes and exact < Fraction(2) ** -1022 else to_integer(exact / step) * step)

    class Number(Fraction):
        fromhex = staticmethod(lambda text: Number(float.fromhex(text)))

    for name in ("__add__", "__sub__", "__mul__", "__truediv__"):
        setattr(Number, name, lambda a, b, name=name: rounded(getattr(Fraction, name)(a, Fraction(b))))
    return Number


@pytest.mark.parametrize(
    ("bits", "to_integer", "flushes", "is_assumed"),
    [
        (53, round, False, True),
        (53, round, True, False),
        (53, math.ceil, False, False),
        (53, math.floor, False, False),
        (52, round, False, False),
        (24, round, False, False),
        (64, round, False, False),
    ],
)
def test_only_ieee_doubles_rounded_to_nearest_are_trusted(bits, to_integer, flushes, is_assumed, monkeypatch):
    monkeypatch.setattr(native, "float", arithmetic(bits, to_integer, flushes), raising=False)
    assert rounds_as_assumed() == is_assumed
