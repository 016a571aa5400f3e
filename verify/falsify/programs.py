"""Fuzzes Python functions against a stated bound. What they return is taken as exact, and the kernel does the rest."""

from __future__ import annotations

import inspect
import math
import numbers
from collections.abc import Callable, Mapping
from typing import Any

from flint import arb, ctx, fmpq

from ..budget import Budget
from ..kernel.errors import InputError
from ..kernel.parser import parse, parse_definitions
from ..kernel.statements import Statement
from ..kernel.terms import INT, Term, num, rational, substitute, subterms
from ..kernel.witness import UNDEFINED, Witness, confirm, is_admissible
from . import is_opaque
from .fuzzing import Fuzzing, run
from .probe import HOLDS, TIE, Probe
from .space import Point, approximately
from .strategies import Drawer
from .tape import Meter, value_of

Programs = Mapping[str, Callable[..., Any]]
_REACH = 7.2  # 1e-290 to 1e290


def fuzz_programs(text: str, programs: Programs, examples: int, seed: int, budget: Budget) -> Fuzzing:
    heads = ", ".join(f"{name}({_parameters(name, program)}) = unknown" for name, program in programs.items())
    statement = parse(text, parse_definitions(heads, {}))
    calls = [t for t in subterms(statement.claim) if t.op == "opaque"]
    frame = statement._replace(claim=substitute(statement.claim, dict.fromkeys(calls, num(0))))
    if is_opaque(frame) or any(t.value not in programs or not t.free <= set(statement.variables) for t in calls):
        raise InputError("a Python function may be called only in the claim, and not at the index of a sum")
    log: list[str] = []

    def trial(point: Point) -> Witness | arb | None:
        values = {x: _representable(point, x) for x in statement.variables}
        terms = {x.value: num(value) for x, value in values.items() if value is not None}
        if not is_admissible(frame, terms, work=20_000):
            return None
        lines: list[str] = []
        outcome = _outcome(statement, terms, calls, programs, lines)
        log[:] = lines if isinstance(outcome, Witness) else log
        return outcome

    report = run(Drawer(frame, _REACH), trial, examples, seed, budget, shrinks=True)
    report.paste = "\n".join(log)
    return report


def _parameters(name: str, program: Callable[..., Any]) -> str:
    """Those that a call must give. A built-in function that hides its signature is taken to have one."""
    if not (name.isidentifier() and callable(program)):
        raise InputError(f"functions maps names to Python functions, and has {name!r}: {program!r}")
    try:
        parameters = inspect.signature(program).parameters.values()
    except ValueError:
        return "x"
    needed = [p for p in parameters if p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return ", ".join(f"x{i}" for i in range(len(needed) or 1))


def _representable(point: Point, x: Term) -> fmpq | None:
    """The nearest float, so that the function and the bound see the same number."""
    value = approximately(point, x)
    if value is None or x.sort == INT:
        return value
    return fmpq(*(int(value.p) / int(value.q)).as_integer_ratio()) if abs(value) < 10**300 else None


def _outcome(
    statement: Statement, point: dict[str, Term], calls: list[Term], programs: Programs, log: list[str]
) -> Witness | arb | None:
    results: dict[Term, Term] = {}
    at = {x: point[x.value] for x in statement.variables}
    for t in calls:
        arguments = [_argument(substitute(substitute(arg, results), at), arg.sort == INT) for arg in t.args]
        if None in arguments:
            return None
        text = f"{t.value}({', '.join(map(repr, arguments))})"
        try:
            result = programs[t.value](*arguments)
        except Exception as error:
            log.append(f"{text}  # raises {error!r}")
            return Witness(UNDEFINED, point, t)
        log.append(f"{text}  # returns {result!r}")
        if (exact := _exact(result, text)) is None:
            return Witness(UNDEFINED, point, t)
        results[t] = num(exact)
    known = statement._replace(claim=substitute(statement.claim, results))
    probe = Probe(known, Meter(20_000))
    reading = probe.read({x: value.value for x, value in at.items()})
    if reading.outcome in (HOLDS, TIE):
        return min(probe.score(reading, part, is_relative=True)[1] for part in range(len(probe.parts)))
    return confirm(known, point, work=100_000)


def _argument(term: Term, is_integer: bool) -> int | float | None:
    exact = rational(term)
    if is_integer and exact is not None:
        return int(exact.p)
    with ctx.workprec(256):
        ball = value_of(term, {})
    return (
        (int(float(ball)) if is_integer else float(ball)) if ball.is_finite() and math.isfinite(float(ball)) else None
    )


def _exact(result: Any, call: str) -> fmpq | None:
    """None for a NaN or an infinity."""
    try:
        ratio = (int(result), 1) if isinstance(result, numbers.Integral) else result.as_integer_ratio()
    except (ValueError, OverflowError):
        return None
    except AttributeError:
        raise InputError(f"{call} returns {result!r}, which is not a real number") from None
    return fmpq(*map(int, ratio))
