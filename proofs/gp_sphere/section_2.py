"""Section 2: the problem, the cited tools, and the harmonics and eigenvalues of the sphere."""

from .notation import gp

# 2.1 and 2.2. Lemmas 2.1 and 2.3 are stated where they are applied, in Appendices A and E.

gp.define("kernel(distance, theta)", "exp(-distance^2/theta)", label="(1)")
gp.check("(1), on the sphere", "kernel(2*sin(r/2), theta) == exp(-2*(1 - cos(r))/theta) for r in [0, pi]", extra=True)
gp.definition("Definition 2.2", note="Shifts of g_eps to the points of a grid in the cube.")
gp.assume("Lemma 2.4", source="Lemma 5 of Scarlett et al. (2017). Lemmas A.3 and 4.3 replace it")

binary_kl = gp.check(
    "Lemma 2.3, the constant 2.4",
    "kl(1 - delta, delta) >= log(1/(2.4*delta))",
    note="The scalar half of the lemma. The other half is the data-processing inequality.",
    extra=True,
)

# 2.3

gp.definition("Definition 2.8", note="Homogeneous harmonic polynomials, restricted to the sphere.")

gp.erratum(
    "Section 2.3.1, dimension",
    printed="dim_formula(n) >= 1 for n in 0..oo",
    repaired="dim(n) >= 1 for n in 0..oo",
    note="U1. At n = 0 and d = 1 the formula for N_{n,d+1} is 0*(-1)!. The repair sets N_{0,d+1} = 1.",
    survives="The paper uses the value 1 there.",
)
gp.check(
    "Section 2.3.1, dimension as binomials",
    "dim(n) == binomial(n + d - 1, d - 1) + binomial(n + d - 2, d - 1) for n in 1..oo",
    extra=True,
)

angle = gp.assume(
    "Geodesic distance", "0 <= rho(x, z) <= pi and rho(z, z) == 0", reason="it is the arccos of an inner product"
)
addition = gp.assume(
    "(7)",
    "sum(Y(n, j, z)*Y(n, j, x), j, 1, dim(n)) == dim(n)/area*P(n, cos(rho(x, z))) for n in 0..oo",
    source="the addition theorem, Theorem 2.9 of Atkinson and Han (2012)",
)
legendre_on_circle = gp.assume(
    "(7), P on the circle",
    "P(n, cos(r)) == cos(n*r) for d in 1..1, n in 0..oo, r in R",
    source="Atkinson and Han (2012), with the addition theorem",
    instances={"d": [1], "n": range(9)},
)
gp.check(
    "(7), on the circle",
    "(cos(n*s)*cos(n*t) + sin(n*s)*sin(n*t))/pi == dim(n)/area*cos(n*(s - t))"
    " for d in 1..1, n in 1..oo, s in R, t in R",
    note="The addition theorem for the basis cos(n*s)/sqrt(pi), sin(n*s)/sqrt(pi).",
    extra=True,
)

# Lemma 2.9. The eigenvalue is the closed form that the Funk-Hecke formula gives.

gp.define("nu(n)", "n + eta_d")
gp.define("lam(n)", "2*pi^((d + 1)/2)*exp(-2/theta)*theta^eta_d*besseli(nu(n), 2/theta)")
gp.define("decay(n)", "(2*e/theta)^n/(2*n + d - 1)^(n + d/2)")
gp.define("C_limit", "2*pi^(d/2)*exp(-2/theta)*(2*e)^eta_d")
gp.define("C_8", "exp(-1/6)*C_limit")
gp.define("lam_lower(n)", "C_8*decay(n)")

eigenvalues = gp.assume(
    "Lemma 2.9, eigenvalues",
    source="Theorem 2 of Minh et al. (2006): the harmonics of degree n are eigenfunctions, with the eigenvalue lam(n)",
)
gp.check(
    "Lemma 2.9, on the circle",
    "2*integral(exp(-2*(1 - cos(r))/theta)*cos(n*r), r, 0, pi) == lam(n) for d in 1..1, n in 0..oo",
    extra=True,
)
gp.evidence(
    "Lemma 2.9, on the 2-sphere",
    "2*pi*integral(exp(-2*(1 - t)/theta)*legendre(n, t), t, -1, 1) == lam(n) for d in 2..2, n in 0..oo",
    instances={"d": [2], "n": range(4)},
    extra=True,
)

# lam(n)/(C_limit*decay(n)) is the product of these two factors, which both tend to 1.
gp.define("stirling(v)", "sqrt(2*pi*v)*(v/e)^v/gamma(v + 1)")
gp.define("bessel_ratio(v)", "gamma(v + 1)*theta^v*besseli(v, 2/theta)")
EVERY_DEGREE = "for n in 0..oo if n + d >= 2"

factors = gp.check(
    "(8), factors", f"lam(n) == C_limit*decay(n)*stirling(nu(n))*bessel_ratio(nu(n)) {EVERY_DEGREE}", extra=True
)
stirling = gp.check("(8), Stirling", "exp(-1/(12*v)) <= stirling(v) <= 1 for v in [1/2, oo)", extra=True)
bessel = gp.check(
    "(8), Bessel",
    "1 + 1/(theta^2*(v + 1)) <= bessel_ratio(v) <= exp(1/(theta^2*(v + 1))) for v in [1/2, oo)",
    extra=True,
)
both_factors = gp.check(
    "(8), both factors",
    "exp(-1/(12*v))*(1 + 1/(theta^2*(v + 1))) <= stirling(v)*bessel_ratio(v) <= exp(1/(theta^2*(v + 1)))"
    " for v in [1/2, oo)",
    using=[stirling, bessel],
    extra=True,
)
sandwich = gp.check(
    "(8), from both sides",
    "exp(-1/(12*nu(n)))*(1 + 1/(theta^2*(nu(n) + 1)))*C_limit*decay(n)"
    f" <= lam(n) <= exp(1/(theta^2*(nu(n) + 1)))*C_limit*decay(n) {EVERY_DEGREE}",
    using=[factors, both_factors.at(v="nu(n)")],
    note="So lam(n)/decay(n) tends to C_limit.",
    extra=True,
)
eigenvalue_lower = gp.erratum(
    "(8)",
    printed="lam(n) >= lam_lower(n) for n in 0..oo",
    repaired=f"lam(n) >= lam_lower(n) {EVERY_DEGREE}",
    using=[eigenvalues, sandwich],
    covers=["(8)", "Lemma 2.9"],
    note="U2. At n = 0 and d = 1 the bound divides by 0^(1/2). Elsewhere it holds with the explicit constant C_8.",
    survives="Lemma 4.1 needs it only at n = N >= 1.",
)
eigenvalue_positive = gp.check("Lemma 2.9, sign", "lam(n) > 0 for n in 0..oo", extra=True)
