"""Machine code for the box tests: compiling it, keeping it on disk, and calling it."""

from __future__ import annotations

import ctypes
import hashlib
import math
import os
import sys
import tempfile
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from flint import arb, fmpq

from ..clock import start_up
from ..intervals import Interval


def double_below(x: fmpq | arb) -> float:
    """The largest double, or -oo, that is at most an exact number."""
    if isinstance(x, arb):
        near = float(x)
        return near if arb(near) <= x else math.nextafter(near, -math.inf)
    p, q = int(x.p), int(x.q)
    try:
        near = p / q
    except OverflowError:
        return sys.float_info.max if p > 0 else -math.inf
    numerator, denominator = near.as_integer_ratio()
    return near if numerator * q <= p * denominator else math.nextafter(near, -math.inf)


def doubles_around(x: fmpq | Interval) -> tuple[float, float]:
    if isinstance(x, Interval):
        return double_below(x.lo), 0.0 - double_below(x.hi.neg(exact=True))
    if x.q == 1 and x.height_bits() <= 53:
        return (float(x.p),) * 2
    return double_below(x), 0.0 - double_below(-x)


class _Table(array):  # type: ignore[type-arg]
    """The addresses of the rows, which lie one after another in `cells`."""

    cells: array[float]


class Doubles:
    """Memory that machine code can address. An interval takes two places."""

    precision = 128  # of constants, before they are rounded outward

    def integers(self, values: Sequence[int]) -> Any:
        return array("q", values)

    def floats(self, size: int) -> Any:
        return array("d", bytes(8 * size))

    numbers = floats

    def intervals(self, size: int) -> Any:
        return self.floats(2 * size)

    def number_table(self, rows: int, size: int) -> Any:
        cells, step = self.floats(rows * size + rows), 8 * (size + 1)
        table = _Table("q", range(cells.buffer_info()[0], cells.buffer_info()[0] + rows * step, step))
        table.cells = cells
        return table

    float_table = number_table

    def enclosures(self, values: Sequence[fmpq | Interval]) -> Any:
        return array("d", [end for value in values for end in doubles_around(value)])


def rounds_as_assumed() -> bool:
    """Another library in the process may have changed the rounding mode, or turned gradual underflow off."""
    tiny, one = float.fromhex("0x1p-1022"), float.fromhex("0x1p0")
    return tiny / 4 * 4 == tiny and one + 2**-54 == one == one - 2**-55 and one + 3 * 2**-54 > one


def compiled(function: Callable[..., int]) -> Callable[..., int]:
    """The function in doubles. It takes ints, arrays and dataclasses of those, and may change the last two."""
    code = _load(function)[0]

    def call(*args: Any) -> int:
        records: list[tuple[Any, array[int]]] = []
        result: int = code(*[_word(arg, records) for arg in args])
        for record, words in records:
            for name, word in zip(record.__slots__, words, strict=True):
                if type(getattr(record, name)) is int:
                    setattr(record, name, word)
        return result

    return call


def _word(value: Any, records: list[tuple[Any, array[int]]]) -> int:
    if type(value) is int:
        return value
    if isinstance(value, array):
        return value.buffer_info()[0]
    if not hasattr(value, "__dataclass_fields__"):
        return 0
    records.append((value, array("q", [_word(getattr(value, name), records) for name in value.__slots__])))
    return records[-1][1].buffer_info()[0]


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "verify-lemmas")


@cache
@start_up()
def _load(function: Callable[..., int]) -> tuple[Any, object]:
    """The machine code, and the engine that keeps it in memory."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    processor = {"cpu": llvm.get_host_cpu_name(), "features": llvm.get_host_cpu_features().flatten()}
    machine = llvm.Target.from_default_triple().create_target_machine(opt=2, jit=True, **processor)
    digest = hashlib.sha256(f"{llvm.llvm_version_info} {machine.triple} {processor}".encode())
    for folder in (Path(__file__).parent, Path(function.__code__.co_filename).parent):
        for source in sorted(folder.glob("*.py")):
            digest.update(source.read_bytes())
    path = cache_folder() / f"{function.__name__}-{digest.hexdigest()[:32]}.o"
    code = _read(path) or _write(path, _compile(function, machine))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * function.__code__.co_argcount)
    return prototype(engine.get_function_address(function.__name__)), engine


@cache
def _announce() -> None:
    print(f"verify: compiling interval code for this machine; it is kept in {cache_folder()}", file=sys.stderr)


def _compile(function: Callable[..., int], machine: Any) -> bytes:
    import llvmlite.binding as llvm

    from .compiler import translate

    _announce()
    module = llvm.parse_assembly(translate([function]))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = False  # the loops are short
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(module)
    return code


def _read(path: Path) -> bytes | None:
    """A file starts with the SHA-256 of the rest, so that a damaged one is compiled again."""
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:32] == hashlib.sha256(stored[32:]).digest():
            return stored[32:]
    return None


def _write(path: Path, code: bytes) -> bytes:
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(hashlib.sha256(code).digest() + code)
        os.replace(file.name, path)
    return code
