"""Bounds on single atoms that the sign test uses unasked: op -> relations on its value y, each with its condition.

Within a function the sharper come first. A bound is written in the function's own parameters.
"""

ATOM_BOUNDS: dict[str, tuple[tuple[str, str], ...]] = {
    "exp": (("y > 1", "x > 0"), ("y >= 1", "x >= 0"), ("y < 1", "x < 0"), ("y <= 1", "x <= 0"), ("y > 0", "")),
    "log": (("y > 0", "x > 1"), ("y >= 0", "x >= 1"), ("y < 0", "x < 1"), ("y <= 0", "x <= 1")),
    "sin": (
        ("y > 0", "0 < x < pi"), ("y >= 0", "0 <= x <= pi"), ("y < 0", "-pi < x < 0"), ("y <= 0", "-pi <= x <= 0"),
        ("y < 1", "-pi <= x < pi/2"), ("y <= 1", ""), ("y >= -1", ""),
    ),
    "cos": (
        ("y > 0", "-pi/2 < x < pi/2"), ("y >= 0", "-pi/2 <= x <= pi/2"), ("y < 0", "pi/2 < x < 3*pi/2"),
        ("y <= 0", "pi/2 <= x <= 3*pi/2"), ("y < 1", "0 < x < 2*pi"), ("y <= 1", ""), ("y > -1", "-pi < x < pi"),
        ("y >= -1", ""),
    ),
    "asin": (
        ("y > 0", "x > 0"), ("y >= 0", "x >= 0"), ("y < pi/2", "x < 1"), ("y <= pi/2", ""), ("y > -pi/2", "x > -1"),
        ("y >= -pi/2", ""),
    ),
    "atan": (("y > 0", "x > 0"), ("y >= 0", "x >= 0"), ("y < pi/2", ""), ("y > -pi/2", "")),
    "erfc": (("y < 1", "x > 0"), ("y <= 1", "x >= 0"), ("y < 2", ""), ("y > 0", "")),
    "abs": (("y > 0", "x != 0"), ("y >= 0", ""), ("y >= x", ""), ("y >= -x", "")),
    "min": (("y <= a", ""), ("y <= x", ""), ("y > 0", "a > 0 and x > 0"), ("y >= 0", "a >= 0 and x >= 0")),
    "max": (("y >= a", ""), ("y >= x", ""), ("y < 0", "a < 0 and x < 0")),
    "floor": (("y <= x", ""), ("y > x - 1", ""), ("y >= 1", "x >= 1"), ("y >= 0", "x >= 0")),
    "gamma": (("y > 0", "x > 0"), ("y != 0", "")),
    "polygamma": (("y > 0", "integer((n + 1)/2)"), ("y < 0", "integer(n/2)")),
    "binomial": (("y >= 0", "integer(n) and integer(x) and n >= 0"),),
    "lambertw": (("y > 0", "x > 0"), ("y >= 0", "x >= 0"), ("y < 0", "x < 0"), ("y > -1", "x > -1/e"), ("y >= -1", "")),
    "uppergamma": (("y > 0", ""),),
    "zeta": (("y > 1", "x > 1"),),
    "besseli": (("y > 0", "x > 0 and nu > -1"), ("y >= 0", "x >= 0 and nu >= 0")),
    "pow": (
        ("y > 0", "a > 0"), ("y >= 0", "a >= 0"), ("y >= 0", "integer(x/2)"), ("y <= 1", "-1 <= a <= 1 and x >= 0"),
        ("y >= -1", "-1 <= a <= 1 and x >= 0"), ("y != 0", "a != 0"),
    ),
}  # fmt: skip
