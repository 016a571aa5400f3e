"""The search on special functions and polynomials, with no hints. Each proof is replayed by the kernel."""

import pytest

from verify.budget import Budget
from verify.kernel.goals import Goal
from verify.kernel.parser import parse
from verify.kernel.replay import check
from verify.search.attempt import Attempt

POSITIVE = "a in (0, oo), b in (0, oo), c in (0, oo)"
REAL = "x in R, y in R, z in R"

TRUE = {
    "sonin": "abs(legendre(n, x) + legendre(n + 1, x)) <= 2 for n in 0..oo, x in [-1, 1]",
    "sonin with a weight": "hermite(n, x)^2 <= 2^n*factorial(n)*exp(2*x^2) for n in 0..oo, x in R",
    "sonin from a cut on": "sqrt(x)*abs(besselj(1, x)) <= 0.9 for x in [1/2, oo)",
    "a tangent": "gegenbauer(n, (d - 2)/2, t)/gegenbauer(n, (d - 2)/2, 1) >= 1 - n*(n + d - 2)/(d - 1)*(1 - t)"
    " for n in 0..oo, d in 3..oo, t in [-1, 1]",
    "one index": "besseli(n + d/2, 2) <= 2/gamma(n + d/2 + 1) for n in 0..oo, d in 1..oo",
    "strictly inside": "abs(legendre(n, x)) < 1 for n in 1..oo, x in (-1, 1)",
    "markov": "abs(diff(chebyshevt(n, x), x, x)) <= n^2 for n in 0..oo, x in [-1, 1]",
    "two steps": "chebyshevt(n, 1 + x) >= 1 + n^2*x for n in 0..oo, x in [0, oo)",
    "two steps at a rate": "hermite(n, x) > 0 for n in 0..oo, x in (0, oo) if x^2 >= 2*n",
    "pell": "chebyshevt(n, x)^2 - (x^2 - 1)*chebyshevu(n - 1, x)^2 == 1 for n in 1..oo, x in R",
    "christoffel": "sum((2*k + 1)*legendre(k, x), k, 0, n) == (n + 1)*(legendre(n, x) - legendre(n + 1, x))/(1 - x)"
    " for n in 0..oo, x in [-1, 1)",
    "regions": "2*chebyshevt(m, x)*chebyshevt(n, x) == chebyshevt(m + n, x) + chebyshevt(m - n, x)"
    " for n in 0..oo, m in n..oo, x in R",
    "composition": "chebyshevt(m, chebyshevt(n, x)) == chebyshevt(m*n, x) for m in 0..oo, n in 0..oo, x in [-1, 1]",
    "riccati": "besseli(nu + 1, x)/besseli(nu, x) >= 1 - (2*nu + 1)/x for nu in [0, oo), x in (0, oo)",
    "turan for I": "besseli(nu, x)^2 > besseli(nu - 1, x)*besseli(nu + 1, x) for nu in [1, oo), x in (0, oo)",
    "turan for J": "besselj(nu, x)^2 >= besselj(nu - 1, x)*besselj(nu + 1, x) for nu in [1, oo), x in (0, oo)",
    "integral": "integral(exp(2*x*cos(t)), t, 0, pi) == pi*besseli(0, 2*x) for x in R",
    "a face outside the lemma": "abs(besselj(1, x)) <= x/2 for x in [0, oo)",
    "debye": "besseli(n, x) <= exp(x) for n in 0..oo, x in [0, oo)",
    "stirling": "lam^k*exp(-lam)/factorial(k) <= 1/sqrt(2*pi*k) for k in 1..oo, lam in (0, oo)",
    "binomial": "binomial(n, k) <= 2^n + k for n in 0..oo, k in 0..n",
    "term ratio": "factorial(m)*factorial(n) <= factorial(m + n) for m in 0..oo, n in 0..oo",
    "duplication": "gamma(n + 1/2) == factorial(2*n)*sqrt(pi)/(4^n*factorial(n)) for n in 0..oo",
    "nesbitt": f"a/(b + c) + b/(a + c) + c/(a + b) >= 3/2 for {POSITIVE}",
    "am-gm with an equation": f"a + b + c >= 3 for {POSITIVE} if a*b*c == 1",
    "am-gm in four": f"x^4 + y^4 + z^4 + w^4 >= 4*x*y*z*w for {REAL}, w in R",
    "schur": f"x^2*(x - y)*(x - z) + y^2*(y - x)*(y - z) + z^2*(z - x)*(z - y) >= 0 for {REAL}",
    "motzkin": f"x^4*y^2 + x^2*y^4 + z^6 >= 3*x^2*y^2*z^2 for {REAL}",
    "irrational zeros": f"(x^2 + y^2 + z^2)^2 >= 3*(x^3*y + y^3*z + z^3*x) for {REAL}",
    "strict": f"x^4 + y^4 + z^4 + 1 > x*y*z + x*y for {REAL}",
    "a ball": f"x + 2*y + 2*z <= 3 for {REAL} if x^2 + y^2 + z^2 <= 1",
}
FALSE = {
    "sonin": "abs(legendre(n, x) + legendre(n + 1, x)) <= 2 - 1e-40 for n in 0..oo, x in (-1, 1)",
    "two steps": "chebyshevt(n, 1 + x) >= 1 + (n^2 + 1e-40*n)*x for n in 0..oo, x in [0, oo)",
    "riccati": "besseli(1, x)/besseli(0, x) <= 1 - 1e-40 for x in (0, oo)",
    "term ratio": "binomial(2*n, n) >= 4^n/1e40 for n in 0..oo",
    "squares": f"x^4 + y^4 + z^4 + w^4 >= (4 + 1e-40)*x*y*z*w for {REAL}, w in R",
    "strict squares": f"x^2 + y^2 + z^2 > x*y + y*z + z*x for {REAL}",
    "huge coefficients": f"x^4 + 1e400*y^4 + z^4 + 1e-400 >= 1e500*x*y*z^2 for {REAL}",
}


@pytest.mark.parametrize("text", TRUE.values(), ids=TRUE)
def test_it_is_proved_and_cites_nothing(text):
    formula = parse(text).formula
    proof = Attempt(Goal.of(formula)).run(Budget(20))
    assert proof is not None and check(formula, proof) == ()


@pytest.mark.parametrize("text", FALSE.values(), ids=FALSE)
def test_a_claim_that_only_just_fails_finds_no_proof(text):
    assert Attempt(Goal.of(parse(text).formula)).run(Budget(0.5)) is None
