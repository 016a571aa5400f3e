"""What the search needs to be told to prove the library's lemmas."""

from ..kernel.terms import Term, call, substitute, var
from ..search.hints import Hint, Instance, increasing, induction, via
from .statements import GROWTH, LEMMAS, SLOPE, normalised, pair

_FALL = f"a*(a - 1)/(n + a)*(1 - x^2)^(a - 5/2)/{GROWTH}*(sqrt(1 - x^2)*gegenbauer(n, a, x) + {SLOPE})^2"
_LOSS = f"4*a*(n + a + 1)/(n + 2*a + 1)^2*({normalised('n')} - x*{normalised('n + 1')})^2"
_SQUARES = "((legendre(n + 1, x) - x*legendre(n, x))^2 + (1 - x^2)*legendre(n, x)^2)/(n + 2)"


def _turan(n: str) -> str:
    return f"(legendre({n}, x)^2 - legendre({n} - 1, x)*legendre({n} + 1, x))"


def _bound(name: str) -> Term:
    return LEMMAS[name].statement.claim.args[1]


def _in_the_angle(name: str) -> Hint:
    """The bound in x, at cos(t), is the bound in t."""
    in_t, at_cosine = _bound(f"{name}_angle"), substitute(_bound(name), {var("x"): call("cos", var("t"))})
    sine = "sqrt(1 - cos(t)^2)"
    return via("-1 < cos(t) < 1", f"sin(t) == {sine}", f"log(sin(t)) == log({sine})", f"{in_t} == {at_cosine}")


BY: dict[str, list[Hint]] = {
    "sin_multiple": [
        induction("n"),
        via(
            "sin((n + 1)*x) == sin(n*x)*cos(x) + cos(n*x)*sin(x)",
            "abs(sin((n + 1)*x)) <= abs(sin(n*x)) + abs(sin(x))",
        ),
    ],
    "gegenbauer_pair": [induction("n"), via(f"{pair('n')} - {pair('n + 1')} == {_LOSS}", f"{_LOSS} >= 0")],
    "gegenbauer_gap": [
        via(
            f"(x*{normalised('n')} - {normalised('n + 1')})^2 >= 0",
            f"(1 - x^2)*{normalised('n')}^2 <= (1 - x^2)*(x^2 + (1 - x^2)/(2*a + 1)^2)",
        )
    ],
    "gegenbauer_energy": [increasing("x"), via(f"{_FALL} >= 0")],
    "gegenbauer_decay": [
        via(
            f"(1 - x^2)^(a - 1)*{SLOPE}^2/{GROWTH} >= 0",
            f"(1 - x^2)^a*gegenbauer(n, a, x)^2/{GROWTH} <= ((n/2 + a)^(a - 1)/gamma(a))^2",
        )
    ],
    "gegenbauer_szego": [
        via(
            "a*log(sin(t)) >= a*log(2*t/pi)",
            "a*(a - 1)*cot(t)/(2*(n + a)) <= a*(a - 1)/(2*(n + a)*t)",
            f"{_bound('gegenbauer_decay_angle')} <= {_bound('gegenbauer_szego')}",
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
    "gegenbauer_bernstein_angle": [_in_the_angle("gegenbauer_bernstein")],
    "gegenbauer_decay_angle": [_in_the_angle("gegenbauer_decay")],
}
USING: dict[str, list[Instance]] = {
    "gegenbauer_gap": [LEMMAS["gegenbauer_pair"].at(n="n", a="a", x="x")],
    "gegenbauer_decay": [LEMMAS["gegenbauer_energy"].at(n="n", a="a", x="x")],
    "gegenbauer_bernstein_angle": [LEMMAS["gegenbauer_bernstein"].at(n="n", a="a", x="cos(t)")],
    "gegenbauer_decay_angle": [LEMMAS["gegenbauer_decay"].at(n="n", a="a", x="cos(t)")],
    "gegenbauer_szego": [LEMMAS["gegenbauer_decay_angle"].at(n="n", a="a", t="t")],
}
