"""Appendix D.2, (35)-(42) and property 1: the hard function is a sum of two Gegenbauer polynomials."""

from verify import Lemma, cases, induction

from .appendix_d1 import closed_form, cosines, zonal
from .appendix_h1 import contiguous, legendre_as_gegenbauer, maximum
from .appendix_h3 import chebyshev_pair, peak
from .notation import gp
from .section_2 import angle

gp.define("scale_35(n)", "factorial(n)*factorial(d - 2)/factorial(n + d - 2)")
gp.define("G(n, t)", "gegenbauer(n, eta_d, t)")

rescaled = gp.check(
    "(35)", "P(n, t) == scale_35(n)*G(n, t) for d in 2..oo, n in 0..oo, t in [-1, 1]", using=[legendre_as_gegenbauer]
)


@gp.lemma("(42), d >= 2", "zonal(N, t) == (C(N, t) + C(N - 1, t))/area for d in 2..oo, t in [-1, 1]")
def telescoped(proof: Lemma) -> None:
    chain = proof.chain("zonal(N, t)")
    chain.step("(36)", "== sum(dim(n)*scale_35(n)*G(n, t), n, 0, N)/area", using=[rescaled])
    chain.step("(37)", "== sum(dim_formula(n)*scale_35(n)*G(n, t), n, 0, N)/area")
    chain.step("(38)", "== sum((2*n + d - 1)/(d - 1)*G(n, t), n, 0, N)/area")
    chain.step("(39)", "== sum((n + eta_d)/eta_d*G(n, t), n, 0, N)/area")
    chain.step("(40)", "== sum(C(n, t) - gegenbauer_or_0(n - 2, eta_d + 1, t), n, 0, N)/area", using=[contiguous])
    chain.step("(41)", "== (C(N, t) + C(N - 1, t))/area", by=induction("N"))


on_circle = gp.check(
    "(42), d = 1",
    "zonal(N, cos(r)) == (C(N, cos(r)) + C(N - 1, cos(r)))/area for d in 1..1, r in [0, pi]",
    using=[cosines, closed_form.at(t="r"), chebyshev_pair.at(xi="r")],
    by=cases("r > 0"),
)
two_terms = gp.check(
    "(42)",
    "b(N, x, z) == (C(N, cos(rho(x, z))) + C(N - 1, cos(rho(x, z))))/area",
    using=[angle, zonal, telescoped.at(t="cos(rho(x, z))"), on_circle.at(r="rho(x, z)")],
    by=cases("d >= 2"),
)
profile = gp.check("(42), the hard function", "f(N, x, z) == F(N, rho(x, z))", using=[peak, two_terms])

at_centre = gp.check("Lemma 4.1, property 1, maxima", "at_one(N, eta_d + 1) + at_one(N - 1, eta_d + 1) == D(N)")
normalised = gp.check(
    "Lemma 4.1, property 1, in the angle",
    "-2*eps <= F(N, r) <= 2*eps and F(N, 0) == 2*eps for r in R",
    using=[at_centre, *(maximum.at(n=degree, eta="eta_d + 1", t="cos(r)") for degree in ("N", "N - 1"))],
)
gp.check(
    "Lemma 4.1, property 1",
    "abs(f(N, x, z)) <= 2*eps and f(N, z, z) == 2*eps",
    using=[peak, profile, normalised.at(r="rho(x, z)")],
)
