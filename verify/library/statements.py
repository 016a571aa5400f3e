"""The lemmas by topic. Each may rest on those before it."""

from .lemmas import Lemma

_GEGENBAUER_AT_1 = "gamma(n + 2*a)/(factorial(n)*gamma(2*a))"
_BESSEL_AT_0 = "(x/2)^nu/gamma(nu + 1)"
# With x = cos(t) and u = sin(t)^a*C_n(x), the energy is u^2 + (u'/(n + a))^2, and SLOPE is u'/((n + a)*sin(t)^(a - 1)).
SLOPE = "((n + 1)/(n + a)*gegenbauer(n + 1, a, x) - x*gegenbauer(n, a, x))"
_ENERGY = f"(1 - x^2)^(a - 1)*((1 - x^2)*gegenbauer(n, a, x)^2 + {SLOPE}^2)"
GROWTH = "exp(a*(a - 1)*x/((n + a)*sqrt(1 - x^2)))"


def normalised(n: str) -> str:
    return f"(gegenbauer({n}, a, x)/gegenbauer({n}, a, 1))"


def pair(n: str) -> str:
    """A quadratic form in two neighbours, which does not increase with the degree."""
    here, ahead = normalised(n), normalised(f"{n} + 1")
    return f"((1 - x^2)*{here}^2 + (x*{here} - {ahead})^2)"


TOPICS: dict[str, dict[str, str]] = {
    "Exponentials and logarithms": {
        "exp_tangent": "exp(x) >= 1 + x for x in R",
        "exp_taylor": "exp(x) >= 1 + x + x^2/2 for x in [0, oo)",
        "exp_taylor_negative": "exp(x) <= 1 + x + x^2/2 for x in (-oo, 0]",
        "exp_quadratic": "exp(x) <= 1 + x + x^2 for x in (-oo, 1]",
        "exp_reciprocal": "exp(x) <= 1/(1 - x) for x in (-oo, 1)",
        "exp_convex": "exp(t*x + (1 - t)*y) <= t*exp(x) + (1 - t)*exp(y) for t in [0, 1], x in R, y in R",
        "compound_interest": "(1 + x/n)^n <= exp(x) for n in (0, oo), x in (-n, oo)",
        "log_tangent": "1 - 1/x <= log(x) <= x - 1 for x in (0, oo)",
        "log_mean": "2*(x - 1)/(x + 1) <= log(x) <= (x - 1)/sqrt(x) for x in [1, oo)",
        "log_sum": "(a + b)*log((a + b)/(c + d)) <= a*log(a/c) + b*log(b/d)"
        " for a in (0, oo), b in (0, oo), c in (0, oo), d in (0, oo)",
        "cosh_gaussian": "cosh(x) <= exp(x^2/2) for x in R",
    },
    "Circular functions": {
        "jordan": "2*x/pi <= sin(x) <= x for x in [0, pi/2]",
        "sin_taylor": "x - x^3/6 <= sin(x) <= x for x in [0, oo)",
        "sin_multiple": "abs(sin(n*x)) <= n*abs(sin(x)) for n in 0..oo, x in R",
        "cos_taylor": "1 - x^2/2 <= cos(x) <= 1 - x^2/2 + x^4/24 for x in R",
        "cos_parabola": "cos(x) <= 1 - 2*x^2/pi^2 for x in [-pi, pi]",
        "atan_tangent": "x/(1 + x^2) <= atan(x) <= x for x in [0, oo)",
    },
    "Powers and means": {
        "bernoulli": "(1 + x)^r >= 1 + r*x for r in [1, oo), x in [-1, oo)",
        "bernoulli_concave": "(1 + x)^r <= 1 + r*x for r in [0, 1], x in (-1, oo)",
        "power_subadditive": "(a + b)^r <= a^r + b^r for r in (0, 1], a in [0, oo), b in [0, oo)",
        "power_mean": "(a + b)^r <= 2^(r - 1)*(a^r + b^r) for r in [1, oo), a in [0, oo), b in [0, oo)",
        "am_gm": "a^t*b^(1 - t) <= t*a + (1 - t)*b for t in [0, 1], a in (0, oo), b in (0, oo)",
        "am_gm_3": "27*a*b*c <= (a + b + c)^3 for a in [0, oo), b in [0, oo), c in [0, oo)",
        "am_gm_4": "256*a*b*c*d <= (a + b + c + d)^4 for a in [0, oo), b in [0, oo), c in [0, oo), d in [0, oo)",
        "young": "a*b <= a^p/p + (1 - 1/p)*b^(p/(p - 1)) for p in (1, oo), a in [0, oo), b in [0, oo)",
        "peter_paul": "a*b <= a^2/(2*t) + t*b^2/2 for t in (0, oo), a in R, b in R",
        "cauchy_schwarz": "(a*x + b*y + c*z)^2 <= (a^2 + b^2 + c^2)*(x^2 + y^2 + z^2)"
        " for a in R, b in R, c in R, x in R, y in R, z in R",
        "schur": "a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0"
        " for a in [0, oo), b in [0, oo), c in [0, oo)",
    },
    "Probability and information": {
        "pinsker": "kl(p, q) >= 2*(p - q)^2 for p in [0, 1], q in (0, 1)",
        "kl_chi_square": "kl(p, q) <= (p - q)^2/(q*(1 - q)) for p in [0, 1], q in (0, 1)",
        "kl_separation": "kl(p, q) >= p*log(1/q) - log(2) for p in [0, 1], q in (0, 1)",
        "hoeffding": "log(1 - p + p*exp(t)) <= p*t + t^2/8 for p in [0, 1], t in R",
        "bennett": "(1 + u)*log(1 + u) - u >= u^2/(2 + 2*u/3) for u in [0, oo)",
        "softmax": "max(x, y) < log(exp(x) + exp(y)) <= max(x, y) + log(2) for x in R, y in R",
        "softmax_variational": "p*x + (1 - p)*y + entropy(p) <= log(exp(x) + exp(y)) for p in [0, 1], x in R, y in R",
        "erfc_gaussian": "erfc(x) <= exp(-x^2) for x in [0, oo)",
        "komatsu": "2*exp(-x^2)/(sqrt(pi)*(x + sqrt(x^2 + 2))) < erfc(x) < 2*exp(-x^2)/(sqrt(pi)*(x + sqrt(x^2 + 1)))"
        " for x in [0, oo)",
        "gaussian_tail": "1 - normcdf(x) <= exp(-x^2/2)/2 for x in [0, oo)",
        "mills": "x/(1 + x^2)*normpdf(x) < 1 - normcdf(x) < normpdf(x)/x for x in (0, oo)",
    },
    "Gamma function and binomials": {
        "digamma_bounds": "log(x) - 1/x < digamma(x) < log(x) - 1/(2*x) for x in (0, oo)",
        "stirling": "s < gamma(x + 1) < s*exp(1/(12*x)) for x in (0, oo) where s = sqrt(2*pi*x)*(x/e)^x",
        "robbins": "s*exp(1/(12*n + 1)) < factorial(n) < s*exp(1/(12*n)) for n in 1..oo where s = sqrt(2*pi*n)*(n/e)^n",
        "wendel": "x*(x + s)^(s - 1) <= gamma(x + s)/gamma(x) <= x^s for x in (0, oo), s in [0, 1]",
        "gautschi": "x^(1 - s) <= gamma(x + 1)/gamma(x + s) <= (x + s)^(1 - s) for x in (0, oo), s in [0, 1]",
        "gamma_ratio": "gamma(x + s)/gamma(x) <= (x + s)^s for x in (0, oo), s in [0, oo)",
        "gamma_midpoint": "gamma(x + s)/gamma(x) <= (x + (s - 1)/2)^s for x in (0, oo), s in [1, oo)",
        "gamma_tail": "uppergamma(s, x) <= gamma(s)*(1 - t)^(-s)*exp(-t*x) for s in (0, oo), t in [0, 1), x in [0, oo)",
        "binomial_power": "binomial(n, k) <= n^k/factorial(k) for n in 1..oo, k in 0..n",
        "binomial_bounds": "(n/k)^k <= binomial(n, k) <= (e*n/k)^k for n in 1..oo, k in 1..n",
        "binomial_entropy": "binomial(n, k) <= exp(n*entropy(k/n)) for n in 1..oo, k in 0..n",
        "binomial_total": "binomial(n, k) <= 2^n for n in 0..oo, k in 0..n",
        "central_binomial": "4^n/sqrt(pi*(n + 1/2)) <= binomial(2*n, n) <= 4^n/sqrt(pi*(n + 1/4)) for n in 0..oo",
    },
    "Orthogonal polynomials": {
        "chebyshev_cos": "chebyshevt(n, x) == cos(n*acos(x)) for n in 0..oo, x in [-1, 1]",
        "chebyshev_cosh": "chebyshevt(n, x) == cosh(n*acosh(x)) for n in 0..oo, x in [1, oo)",
        "chebyshev_sup": "abs(chebyshevt(n, x)) <= 1 for n in 0..oo, x in [-1, 1]",
        "chebyshevu_envelope": "abs(chebyshevu(n, x)) <= 1/sqrt(1 - x^2) for n in 0..oo, x in (-1, 1)",
        "gegenbauer_sup": f"abs(gegenbauer(n, a, x)) <= {_GEGENBAUER_AT_1} for n in 0..oo, a in (0, oo), x in [-1, 1]",
        "gegenbauer_pair": f"{pair('n')} <= (1 - x^2)*(x^2 + (1 - x^2)/(2*a + 1)^2)"
        " for n in 1..oo, a in (0, oo), x in R",
        "gegenbauer_gap": f"abs(gegenbauer(n, a, x)) <= {_GEGENBAUER_AT_1}*sqrt(x^2 + (1 - x^2)/(2*a + 1)^2)"
        " for n in 1..oo, a in (0, oo), x in (-1, 1)",
        "gegenbauer_outside": f"gegenbauer(n, a, x) >= {_GEGENBAUER_AT_1}*x^n"
        " for n in 0..oo, a in (0, oo), x in [1, oo)",
        "gegenbauer_bernstein": "abs(gegenbauer(n, a, x)) <= 2^(1 - a)*n^(a - 1)/(gamma(a)*(1 - x^2)^(a/2))"
        " for n in 1..oo, a in (0, 1], x in (-1, 1)",
        "gegenbauer_energy": f"{_ENERGY}/{GROWTH} <= ((n/2 + a)^(a - 1)/gamma(a))^2"
        " for n in 1..oo, a in [1, oo), x in [0, 1)",
        "gegenbauer_decay": "abs(gegenbauer(n, a, x)) <= (n/2 + a)^(a - 1)/(gamma(a)*(1 - x^2)^(a/2))"
        "*exp(a*(a - 1)*x/(2*(n + a)*sqrt(1 - x^2))) for n in 1..oo, a in [1, oo), x in [0, 1)",
        "gegenbauer_bernstein_angle": "abs(gegenbauer(n, a, cos(t))) <= 2^(1 - a)*n^(a - 1)/(gamma(a)*sin(t)^a)"
        " for n in 1..oo, a in (0, 1], t in (0, pi)",
        "gegenbauer_decay_angle": "abs(gegenbauer(n, a, cos(t))) <= (n/2 + a)^(a - 1)/(gamma(a)*sin(t)^a)"
        "*exp(a*(a - 1)*cot(t)/(2*(n + a))) for n in 1..oo, a in [1, oo), t in (0, pi/2]",
        "gegenbauer_szego": "abs(gegenbauer(n, a, cos(t))) <= (n/2 + a)^(a - 1)/gamma(a)*(pi/(2*t))^a"
        "*exp(a*(a - 1)/(2*(n + a)*t)) for n in 1..oo, a in [1, oo), t in (0, pi/2]",
        "legendre_turan": "legendre(n - 1, x)*legendre(n + 1, x) <= legendre(n, x)^2 for n in 1..oo, x in [-1, 1]",
        "hermite_turan": "hermite(n - 1, x)*hermite(n + 1, x) < hermite(n, x)^2 for n in 1..oo, x in R",
    },
    "Bessel functions": {
        "besseli_order": "besseli(nu + 1, x) < besseli(nu, x) for nu in [-1/2, oo), x in (0, oo)",
        "besseli_ratio": "x/(nu + 1 + sqrt((nu + 1)^2 + x^2)) <= besseli(nu + 1, x)/besseli(nu, x)"
        " <= x/(nu + 1/2 + sqrt((nu + 1/2)^2 + x^2)) for nu in [0, oo), x in (0, oo)",
        "besseli_leading": f"besseli(nu, x) >= {_BESSEL_AT_0} for nu in (-1, oo), x in (0, oo)",
        "besseli_two_terms": f"besseli(nu, x) >= {_BESSEL_AT_0}*(1 + x^2/(4*(nu + 1)))"
        " for nu in (-1, oo), x in (0, oo)",
        "besseli_gaussian": f"besseli(nu, x) <= {_BESSEL_AT_0}*exp(x^2/(4*(nu + 1))) for nu in (-1, oo), x in (0, oo)",
        "besseli_cosh": f"besseli(nu, x) <= {_BESSEL_AT_0}*cosh(x) for nu in [-1/2, oo), x in (0, oo)",
        "besseli_debye": "besseli(nu, x) <= exp(sqrt(nu^2 + x^2))*(x/(nu + sqrt(nu^2 + x^2)))^nu"
        " for nu in [0, oo), x in (0, oo)",
        "besselj_sup": "abs(besselj(nu, x)) <= 1 for nu in 0..oo, x in R",
        "besselj_leading": f"abs(besselj(nu, x)) <= {_BESSEL_AT_0} for nu in [-1/2, oo), x in (0, oo)",
    },
}

LEMMAS = {name: Lemma(name, text) for topic in TOPICS.values() for name, text in topic.items()}
