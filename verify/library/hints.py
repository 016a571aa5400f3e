"""What the search needs to be told to prove the library's lemmas."""

from ..search.hints import Hint, Instance, increasing, induction, substitution, via
from .statements import ENERGY, GROWTH, LEMMAS, SLOPE

_COSINE = substitution("x", "cos(t)", "t == acos(x)")
_FALL = f"a*(a - 1)/(n + a)*(1 - x^2)^(a - 5/2)/{GROWTH}*(sqrt(1 - x^2)*gegenbauer(n, a, x) + {SLOPE})^2"
_SQUARES = "((legendre(n + 1, x) - x*legendre(n, x))^2 + (1 - x^2)*legendre(n, x)^2)/(n + 2)"


def _turan(n: str) -> str:
    return f"(legendre({n}, x)^2 - legendre({n} - 1, x)*legendre({n} + 1, x))"


BY: dict[str, list[Hint]] = {
    "sin_multiple": [
        induction("n"),
        via(
            "sin((n + 1)*x) == sin(n*x)*cos(x) + cos(n*x)*sin(x)",
            "abs(sin((n + 1)*x)) <= abs(sin(n*x)) + abs(sin(x))",
        ),
    ],
    "gegenbauer_energy": [increasing("x"), via(f"diff({ENERGY}/{GROWTH}, x, x) == -{_FALL}", f"{_FALL} >= 0")],
    "gegenbauer_decay": [
        via(
            f"(1 - x^2)^(a - 1)*{SLOPE}^2/{GROWTH} >= 0",
            f"(1 - x^2)^a*gegenbauer(n, a, x)^2/{GROWTH} <= ((n/2 + a)^(a - 1)/gamma(a))^2",
        )
    ],
    "legendre_turan": [
        induction("n"),
        via(
            f"{_turan('n + 1')} == n/(n + 2)*{_turan('n')} + {_SQUARES}",
            f"n/(n + 2)*{_turan('n')} >= 0",
            f"{_SQUARES} >= 0",
        ),
    ],
    "gegenbauer_bernstein_angle": [via("-1 < cos(t) < 1"), _COSINE],
    "gegenbauer_decay_angle": [via("0 <= cos(t) < 1"), _COSINE],
}
USING: dict[str, list[Instance]] = {
    "gegenbauer_decay": [LEMMAS["gegenbauer_energy"].at(n="n", a="a", x="x")],
}
