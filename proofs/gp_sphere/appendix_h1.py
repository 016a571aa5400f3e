"""Appendix H.1: Gegenbauer polynomials."""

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

gp.define("log_szego(c, eta)", "unknown")
gp.define("C_114(c, eta)", "exp(log_szego(c, eta))")

szego = gp.assume(
    "(114)",
    "abs(gegenbauer(n, eta, cos(xi))) <= C_114(c, eta)*xi^(-eta)*n^(eta - 1)"
    " for c in (0, oo), eta in (0, oo), n in 1..oo, xi in [c/n, pi/2]",
    source="(7.33.6) of Szego (1939)",
    covers=["(114)", "Lemma H.5"],
)
gp.check("(114), eta = 1", "abs(gegenbauer(n, 1, cos(xi))) <= (pi/2)/xi for n in 1..oo, xi in (0, pi/2]", extra=True)
for eta, constant in (("3/2", "2.0882"), ("2", "2.4675"), ("5/2", "2.8974"), ("3", "3.758")):
    gp.check(
        f"(114), eta = {eta}",
        f"abs(gegenbauer(n, {eta}, cos(xi))) <= {constant}*xi^(-{eta})*n^({eta} - 1) for n in 1..8, xi in [1/n, pi/2]",
        extra=True,
    )
