"""What the search needs to be told to prove the library's lemmas."""

from ..search.hints import Hint, Instance, increasing, induction, substitution, via
from .statements import GROWTH, LEMMAS, SLOPE

_COSINE = substitution("x", "cos(t)", "t == acos(x)")

BY: dict[str, list[Hint]] = {
    "sin_multiple": [
        induction("n"),
        via(
            "sin((n + 1)*x) == sin(n*x)*cos(x) + cos(n*x)*sin(x)",
            "abs(sin((n + 1)*x)) <= abs(sin(n*x)) + abs(sin(x))",
        ),
    ],
    "gegenbauer_energy": [
        increasing("x"),
        via(f"a*(a - 1)/(n + a)*(1 - x^2)^(a - 5/2)/{GROWTH}*(sqrt(1 - x^2)*gegenbauer(n, a, x) + {SLOPE})^2 >= 0"),
    ],
    "gegenbauer_bernstein_angle": [via("-1 < cos(t) < 1"), _COSINE],
    "gegenbauer_decay_angle": [via("0 <= cos(t) < 1"), _COSINE],
}
USING: dict[str, list[Instance]] = {
    "gegenbauer_decay": [LEMMAS["gegenbauer_energy"].at(n="n", a="a", x="x")],
}
