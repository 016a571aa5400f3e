"""The functions of the language. Formulas here are text in the statement language, read when first needed."""

from __future__ import annotations

from typing import NamedTuple


class Function(NamedTuple):
    """A primitive. Unless it `jumps`, it is continuous in its last argument on its domain.

    `derivative` is in the last argument. Wherever that formula is defined, the function is defined on a
    neighbourhood and differentiable. `equals` gives the same value through other primitives, on the whole domain.
    Outside the domain of a function that `extends`, books differ or Arb has a value: a statement is then neither
    proved nor called undefined.
    """

    parameters: str
    domain: str = ""
    derivative: str = ""
    equals: str = ""
    jumps: bool = False
    extends: bool = False


_DEGREE = "integer(n) and n >= 0"
_BESSEL = "integer(nu) or (nu >= 0 and x >= 0) or x > 0"

FUNCTIONS: dict[str, Function] = {
    "exp": Function("x", derivative="exp(x)"),
    "log": Function("x", "x > 0", "1/x"),
    "sqrt": Function("x", "x >= 0", "1/(2*sqrt(x))", "x^(1/2)"),
    "sin": Function("x", derivative="cos(x)"),
    "cos": Function("x", derivative="-sin(x)"),
    "tan": Function("x", "cos(x) != 0", "1 + tan(x)^2", "sin(x)/cos(x)"),
    "asin": Function("x", "x >= -1 and x <= 1", "1/sqrt(1 - x^2)"),
    "acos": Function("x", "x >= -1 and x <= 1", "-1/sqrt(1 - x^2)", "pi/2 - asin(x)"),
    "atan": Function("x", derivative="1/(1 + x^2)"),
    "sinh": Function("x", derivative="cosh(x)", equals="(exp(x) - exp(-x))/2"),
    "cosh": Function("x", derivative="sinh(x)", equals="(exp(x) + exp(-x))/2"),
    "tanh": Function("x", derivative="1 - tanh(x)^2", equals="(exp(2*x) - 1)/(exp(2*x) + 1)"),
    "asinh": Function("x", derivative="1/sqrt(x^2 + 1)", equals="log(x + sqrt(x^2 + 1))"),
    "acosh": Function("x", "x >= 1", "1/sqrt(x^2 - 1)", "log(x + sqrt(x^2 - 1))"),
    "atanh": Function("x", "x > -1 and x < 1", "1/(1 - x^2)", "(log(1 + x) - log(1 - x))/2"),
    "abs": Function("x", derivative="x/abs(x)"),
    "min": Function("a x"),
    "max": Function("a x"),
    "floor": Function("x", jumps=True),
    "ceil": Function("x", equals="-floor(-x)", jumps=True),
    "gamma": Function("x", "x > 0 or floor(x) < x", "gamma(x)*digamma(x)"),
    "factorial": Function("x", "x > -1 or floor(x) < x", "factorial(x)*digamma(x + 1)", "gamma(x + 1)"),
    "loggamma": Function("x", "x > 0", "digamma(x)", "log(gamma(x))"),
    "digamma": Function("x", "x > 0 or floor(x) < x", "polygamma(1, x)"),
    "polygamma": Function("n x", "integer(n) and n >= 1 and x > 0", "polygamma(n + 1, x)", extends=True),
    "binomial": Function("n x", "n > -1 or integer(x)", extends=True),
    "erf": Function("x", derivative="2/sqrt(pi)*exp(-x^2)", equals="1 - erfc(x)"),
    "erfc": Function("x", derivative="-2/sqrt(pi)*exp(-x^2)"),
    "uppergamma": Function("s x", "x > 0 or (x >= 0 and s > 0)", "-x^s*exp(-x)/x", extends=True),
    "lambertw": Function("x", "x >= -1/e", "exp(-lambertw(x))/(1 + lambertw(x))"),
    "zeta": Function("x", "x != 1"),
    "besseli": Function("nu x", _BESSEL, "besseli(nu + 1, x) + nu/x*besseli(nu, x)", extends=True),
    "besselj": Function("nu x", _BESSEL, "nu/x*besselj(nu, x) - besselj(nu + 1, x)", extends=True),
    "gegenbauer": Function("n a x", _DEGREE, "piecewise(n >= 1, 2*a*gegenbauer(n - 1, a + 1, x), 0)", extends=True),
    "legendre": Function(
        "n x", _DEGREE, "piecewise(n >= 1, gegenbauer(n - 1, 3/2, x), 0)", "gegenbauer(n, 1/2, x)", extends=True
    ),
    "chebyshevu": Function(
        "n x", _DEGREE, "piecewise(n >= 1, 2*gegenbauer(n - 1, 2, x), 0)", "gegenbauer(n, 1, x)", extends=True
    ),
    "chebyshevt": Function("n x", _DEGREE, "piecewise(n >= 1, n*chebyshevu(n - 1, x), 0)", extends=True),
    "hermite": Function("n x", _DEGREE, "piecewise(n >= 1, 2*n*hermite(n - 1, x), 0)", extends=True),
}

# Expanded as they are read, like the definitions after `where`: name -> (parameters, body).
ABBREVIATIONS: dict[str, tuple[str, str]] = {
    "log2": ("x", "log(x)/log(2)"),
    "log10": ("x", "log(x)/log(10)"),
    "cot": ("x", "cos(x)/sin(x)"),
    "sec": ("x", "1/cos(x)"),
    "csc": ("x", "1/sin(x)"),
    "coth": ("x", "cosh(x)/sinh(x)"),
    "sign": ("x", "piecewise(x > 0, 1, x < 0, -1, 0)"),
    "pos": ("x", "max(x, 0)"),
    "mod": ("a b", "a - b*floor(a/b)"),
    "beta": ("a b", "gamma(a)*gamma(b)/gamma(a + b)"),
    "lowergamma": ("s x", "exp(loggamma(s)) - uppergamma(s, x)"),
    "normcdf": ("x", "erfc(-x/sqrt(2))/2"),
    "normpdf": ("x", "exp(-x^2/2)/sqrt(2*pi)"),
    "entropy": ("p", "piecewise(p == 0, 0, p == 1, 0, -p*log(p) - (1 - p)*log(1 - p))"),
    # The zero multiples of square roots keep q in [0, 1] when p is 0 or 1.
    "kl": (
        "p q",
        "piecewise(p == 0, 0*sqrt(q) - log(1 - q), p == 1, 0*sqrt(1 - q) - log(q),"
        " p*(log(p) - log(q)) + (1 - p)*(log(1 - p) - log(1 - q)))",
    ),
}

SPELLINGS = {
    "ln": "log",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arcsinh": "asinh",
    "arsinh": "asinh",
    "arccosh": "acosh",
    "arcosh": "acosh",
    "arctanh": "atanh",
    "artanh": "atanh",
    "ceiling": "ceil",
    "binom": "binomial",
    "lgamma": "loggamma",
    "Gamma": "gamma",
    "Γ": "gamma",
    "ζ": "zeta",
    "Phi": "normcdf",
    "Φ": "normcdf",
    "product": "prod",
    "π": "pi",
    "inf": "oo",
    "infinity": "oo",
}
