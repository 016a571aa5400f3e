"""Scalar steps of Theorem 2.3, Lemma 4.2 and Appendices B and C."""

from .notation import paper

paper.constant("lam", "1/64")
paper.constant("varrho", "3*sqrt(5)/8")
paper.constant("r0", "30/31")
paper.define(
    "Psi(s)", "piecewise(s <= -lam, 0, s < 0, lam*(((s + lam)/lam)^3 - ((s + lam)/lam)^4/2), s + lam/2)", label="(51)"
)
paper.check("(52) the line below", "Psi(s) >= s + lam/2 for s in R")
paper.check("(53) the radius", "-2*lam + (1/2 - lam)*(1 - x) <= -lam for x in [r0, oo)", extra=True)
paper.check(
    "(54) the margin", "1/2 - 3*lam - (1/2 + lam)*x >= (29 - 33*varrho)/64 > 0 for x in [0, varrho]", extra=True
)
paper.check("Theorem 2.3 (a)", "(x - 1) + 1/x >= 1 for x in [1, oo)", extra=True)
paper.check(
    "Lemma 4.2 the ratio", "eps/sqrt(log(e*d)/sqrt(d)) <= 1/16 for d in 1..oo, eps in (0, 1/(16*d^(1/4))]", extra=True
)
paper.check(
    "(65) the pair",
    "b == asinh(exp(-g)/2*((exp(q) + exp(g + s*b)) - (exp(q) + exp(g - s*b))))/s for b, g, q in R, s in (0, oo)",
    extra=True,
)
paper.erratum(
    "Doob's constant",
    printed="1 <= K/(p - 1)^2 for K in [1, oo), p in (1, oo)",
    repaired="1 <= K/(p - 1)^2 for K in [1, oo), p in (1, 2]",
    survives="Only p = 1 + 1/log(e*d) <= 2 is used.",
)
