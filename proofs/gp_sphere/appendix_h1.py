"""Appendix H.1: Gegenbauer polynomials."""

from verify import cases, library

from .notation import gp

gp.define("at_one(n, eta)", "gamma(n + 2*eta)/(factorial(n)*gamma(2*eta))")
gp.define("gegenbauer_or_0(n, eta, t)", "piecewise(n >= 0, gegenbauer(n, eta, t), 0)")

contiguous = gp.check(
    "(110)",
    "(n + eta)*gegenbauer(n, eta, t) == eta*(gegenbauer(n, eta + 1, t) - gegenbauer_or_0(n - 2, eta + 1, t))"
    " for n in 0..oo, eta in (-1/2, oo), t in [-1, 1]",
    covers=["(110)", "Lemma H.1"],
    note="Also at n = 0, where (40) uses it and the lemma does not state it.",
)

legendre_as_gegenbauer = gp.assume(
    "(111)",
    "gegenbauer(n, eta_d, t) == factorial(n + d - 2)/(factorial(n)*factorial(d - 2))*P(n, t)"
    " for d in 2..oo, n in 0..oo, t in [-1, 1]",
    source="(2.145) of Atkinson and Han (2012)",
    instances={"n": range(9)},
    covers=["(111)", "Lemma H.2"],
)

value_at_one = gp.erratum(
    "(112)",
    printed="gegenbauer(n, eta, 1) == factorial(n + 2*eta - 1)/(factorial(n)*factorial(2*eta - 1))"
    " for n in 0..oo, eta in (-1/2, oo)",
    repaired="gegenbauer(n, eta, 1) == at_one(n, eta) for n in 0..oo, eta in (0, oo)",
    covers=["(112)", "Lemma H.3"],
    note="U3. At eta = 0 the denominator holds (-1)!.",
    survives="The proofs use only eta >= 1/2.",
)
parity = gp.check(
    "(112), parity",
    "gegenbauer(n, eta, -t) == (-1)^n*gegenbauer(n, eta, t) for n in 0..oo, eta in (-1/2, oo), t in [-1, 1]",
    covers=["(112)", "Lemma H.3"],
)

maximum = gp.check(
    "(113)",
    "abs(gegenbauer(n, eta, t)) <= at_one(n, eta) and abs(gegenbauer(n, eta, 1)) == at_one(n, eta)"
    " for n in 0..oo, eta in (0, oo), t in [-1, 1]",
    covers=["(113)", "Lemma H.4"],
)

# Lemma H.5 is cited with no constant. The library's bounds of Bernstein's kind give one.
gp.define("C_114(c, eta)", "2*(pi/2)^eta*(1 + eta)^eta*exp(eta^2/c)/gamma(eta)")
gp.define("bound_114(K, n, eta, xi)", "K*xi^(-eta)*n^(eta - 1)")

degrees = gp.block("for c in (0, oo), eta in (0, oo), n in 1..oo, xi in [c/n, pi/2]")
sine = degrees.step("(114), sine", "1/sin(xi)^eta <= (pi/2)^eta*xi^(-eta)", using=[library.jordan.at(x="xi")])
low_factor = degrees.step("(114), factor for eta <= 1", "2^(1 - eta) <= 2*(1 + eta)^eta*exp(eta^2/c)")
degree = degrees.step("(114), degree", "(n/2 + eta)^(eta - 1) <= 2*(1 + eta)^eta*n^(eta - 1) if eta >= 1")

drift = degrees.step("(114), drift", "exp(eta*(eta - 1)/(2*(n + eta)*xi)) <= exp(eta^2/c) if eta >= 1")
DECAY = "abs(gegenbauer(n, eta, cos(xi))) <= bound_114(C_114(c, eta), n, eta, xi)"
AT = {"a": "eta", "t": "xi"}
halves = [
    degrees.step(
        "(114), eta <= 1", f"{DECAY} if eta <= 1", using=[library.gegenbauer_bernstein_angle.at(**AT), sine, low_factor]
    ),
    degrees.step("(114), eta > 1", f"{DECAY} if eta > 1", using=[library.gegenbauer_szego.at(**AT), degree, drift]),
]
szego = degrees.step("(114)", DECAY, using=halves, by=cases("eta <= 1"), covers=["(114)", "Lemma H.5"])
