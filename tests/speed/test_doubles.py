"""The arithmetic of doubles, as machine code, against Arb and against the IEEE 1788 test cases."""

import math
import random
import re
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from flint import arb, ctx

from verify.certificates.checking import replay
from verify.kernel.boxes import engines
from verify.kernel.boxes import float_functions as kernels
from verify.kernel.boxes.native import rounds_as_assumed
from verify.kernel.boxes.points import HOLDS, PointTest
from verify.kernel.parser import parse

ROOT = Path(__file__).parents[2]
ITF1788 = ROOT.parent / "shared" / "corpus" / "itf1788"
TINY, NORMAL, LARGEST = 5e-324, sys.float_info.min, sys.float_info.max
EDGES = [0.0, TINY, 3 * TINY, NORMAL, 1e-200, 1e-154, 2.0**-27, 0.4142, 0.5, 1.0, 1.4142, 2.0, 2.4142, 708.0, 709.0]
EDGES += [709.78, 745.0, 2.0**40, 2.0**53, 1e154, 1e300, LARGEST]


def ranges_of(term, rows):
    """Its range on each box, given as the ends of x, y and z."""
    domains = ", ".join(f"{name} in (-oo, oo)" for name in "xyz"[: len(rows[0]) // 2])
    return PointTest.of(parse(f"{term} >= 0 for {domains}")).run(np.array(rows))[1].tolist()


def draw(rng):
    x = rng.choice([
        rng.choice(EDGES), rng.uniform(0, 4), rng.uniform(0, 800), math.ldexp(rng.random(), rng.randint(-1074, 1023)),
        rng.randint(1, 2 ** rng.randint(1, 42)) * (math.pi / 2), (rng.randint(0, 1000) + 0.5) * math.log(2),
    ])  # fmt: skip
    for _ in range(rng.randint(0, 2)):
        x = math.nextafter(x, rng.choice([0.0, LARGEST]))
    return rng.choice([x, -x])


def draw_side(rng):
    """Its ends, and points in it."""
    x = draw(rng)
    lo, hi = sorted([x, rng.choice([x, draw(rng), 0.0, min(abs(x) + rng.random(), LARGEST)])])
    points = [lo, hi, min(max(lo / 2 + hi / 2, lo), hi), min(max(draw(rng), lo), hi)]
    return [-math.inf if rng.random() < 0.05 else lo, math.inf if rng.random() < 0.05 else hi], points


UNARY = [
    "exp",
    "log",
    "sqrt",
    "sin",
    "cos",
    "tan",
    "atan",
    "asin",
    "acos",
    "sinh",
    "cosh",
    "tanh",
    "asinh",
    "acosh",
    "atanh",
]
IN_ARB = {
    **{f"{name}(x)": lambda x, y, name=name: getattr(x, name)() for name in UNARY},
    "x + y": lambda x, y: x + y,
    "x - y": lambda x, y: x - y,
    "x*y": lambda x, y: x * y,
    "x/y": lambda x, y: x / y,
    "x/3 - y/10": lambda x, y: x / 3 - y / 10,
    "x^2": lambda x, y: x * x,
    "x^7": lambda x, y: x**7,
    "x^(-4)": lambda x, y: 1 / x**4,
    "x^(2/3)": lambda x, y: (x.log() * 2 / 3).exp(),
    "x^y": lambda x, y: (x.log() * y).exp(),
    "abs(x) - max(x, y)": lambda x, y: abs(x) - x.max(y),
}


@pytest.mark.parametrize("term", IN_ARB)
def test_ranges_hold_the_values_that_arb_finds(term):
    rng = random.Random(term)
    cases = [(draw_side(rng), draw_side(rng)) for _ in range(700)]
    ranges, compared = ranges_of(term, [x[0] + y[0] for x, y in cases]), 0
    with ctx.workprec(300):
        for (x, y), (lo, hi) in zip(cases, ranges, strict=True):
            assert lo <= hi and lo < math.inf and hi > -math.inf, (x, y)
            for point in zip(x[1], y[1], strict=True):
                value = IN_ARB[term](*map(arb, point))
                assert not (value < arb(lo) or value > arb(hi)), (x[0], y[0], point)
                compared += value.is_finite()
    assert compared > 500


@pytest.mark.parametrize("term", ["exp(x)", "log(x)", "sqrt(x)", "sin(x)", "cos(x)", "atan(x)", "1/x", "x^7"])
def test_the_range_at_a_moderate_point_is_narrow(term):
    points = [[k / 37] * 2 for k in range(1, 200)]
    assert all(hi - lo < 5e-14 * max(1, abs(hi)) for lo, hi in ranges_of(term, points))


@pytest.mark.parametrize(
    ("term", "lo", "hi"),
    [
        ("log(x)", 0, 1), ("sqrt(x)", -TINY, 1), ("1/x", -1, 0), ("x^(1/3)", -1, 1), ("tan(x)", 1, 2),
        ("asin(x)", 0, 1 + 2**-52), ("acosh(x)", -3, -2), ("atanh(x)", 0, 1), ("x^x", -1, -0.5), ("log(x)^0", -1, 1),
    ],
)  # fmt: skip
def test_a_box_that_leaves_the_domain_never_holds(term, lo, hi):
    test = PointTest.of(parse(f"0*{term} >= -1 for x in (-oo, oo)"))
    assert test.run(np.array([[lo, hi]]))[0][0] != HOLDS


ITF_TERMS = {
    **{name: f"{name}(x)" for name in [*UNARY, "abs", "log2", "log10"]},
    "neg": "-x", "add": "x + y", "sub": "x - y", "mul": "x*y", "div": "x/y", "recip": "1/x", "sqr": "x^2",
    "fma": "x*y + z", "pow": "x^y", "exp2": "2^x", "exp10": "10^x", "min": "min(x, y)", "max": "max(x, y)",
    "expm1": "exp(x) - 1", "logp1": "log(1 + x)", "hypot": "sqrt(x^2 + y^2)", "sec": "1/cos(x)", "csc": "1/sin(x)",
    "cot": "cos(x)/sin(x)", "pown": "x^({})",
}  # fmt: skip


def itf_ends(text):
    ends = ["-infinity", "infinity"] if text == "entire" else text.split(",")
    return [float.fromhex(end) if "x" in end.lower() else float(end) for end in (ends[0], ends[-1])]


@pytest.mark.skipif(not ITF1788.is_dir(), reason="the ITF1788 cases are not beside the repository")
def test_each_ieee_1788_result_is_enclosed():
    cases = {}
    for path in sorted(ITF1788.glob("*.itl")):
        for name, given, result in re.findall(r"^\s*(\w+) +(\[.*)= *(\[.*);", path.read_text("utf-8"), re.MULTILINE):
            if name in ITF_TERMS and not re.search("empty|nai", given + result):
                sides = [itf_ends(side.strip()) for side in re.findall(r"\[(.*?)\]", given + result)]
                term = ITF_TERMS[name].format(given.split()[-1])
                cases.setdefault(term, []).append((sum(sides[:-1], []), sides[-1]))
    missed = [
        (term, box, expected, found)
        for term, rows in cases.items()
        for (box, expected), found in zip(rows, ranges_of(term, [box for box, _ in rows]), strict=True)
        if not found[0] <= expected[0] <= expected[1] <= found[1]
    ]
    assert sum(map(len, cases.values())) > 4000 and not missed


def test_the_errors_of_the_polynomial_kernels_are_certified_in_arb(monkeypatch):
    monkeypatch.setattr(engines, "_arb_alone", True)
    found = [replay(path.read_text("utf-8")) for path in (ROOT / "certificates" / "float-kernels").glob("*.json")]
    assert all(certificate.verdict == "proved" and not certificate.cites for certificate in found)
    assert {parse(c.statement).formula for c in found} == {
        parse(s).formula for s in kernels.kernel_statements().values()
    }


@pytest.mark.parametrize(
    ("coefficients", "reach"),
    [
        (kernels.EXP, kernels.EXP_REACH), (kernels.COS, kernels.WAVE_REACH**2), (kernels.SIN, kernels.WAVE_REACH**2),
        (kernels.ATAN, kernels.ATAN_REACH**2), (kernels.ATANH, kernels.ATANH_REACH**2),
    ],
)  # fmt: skip
def test_the_rounding_and_the_slope_of_each_kernel_are_as_assumed(coefficients, reach):
    sizes = [abs(Fraction(c)) * Fraction(reach) ** k for k, c in enumerate(coefficients)]
    assert sum((2 * k + 1) * size for k, size in enumerate(sizes)) < 3
    assert sum(k * size for k, size in enumerate(sizes)) / Fraction(reach) < 2


def test_the_constants_are_enclosed():
    with ctx.workprec(200):
        pairs = [(kernels.LOG_2, arb(2).log()), (kernels.HALF_PI, arb.pi() / 2), (kernels.QUARTER_PI, arb.pi() / 4)]
        assert all(arb(span.lo) < value < arb(span.hi) for span, value in pairs)
    assert rounds_as_assumed()
