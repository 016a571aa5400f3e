"""Appendix D.1: the peak and its width on the circle."""

from verify import Lemma, induction

from .appendix_h3 import peak
from .notation import gp
from .section_2 import addition, angle, legendre_on_circle

gp.define("zonal(N, t)", "sum(dim(n)/area*P(n, t), n, 0, N)")
zonal = gp.check("(34)", "b(N, x, z) == zonal(N, cos(rho(x, z))) for N in 0..oo", using=[addition])


@gp.lemma("(27), in the angle", "zonal(N, cos(r)) == dirichlet(N, r)/(2*pi) for d in 1..1, N in 0..oo, r in R")
def cosines(proof: Lemma) -> None:
    chain = proof.chain("zonal(N, cos(r))")
    chain.step("(27), cosines", "== sum(dim(n)/area*cos(n*r), n, 0, N)", using=[legendre_on_circle])
    chain.step("(27), dimensions", "== dirichlet(N, r)/(2*pi)", by=induction("N"))


on_circle = gp.check(
    "(27)",
    "b(N, x, z) == dirichlet(N, rho(x, z))/(2*pi) for d in 1..1, N in 0..oo",
    using=[zonal, cosines.at(r="rho(x, z)")],
    covers=["(13)", "(27)"],
)

bounded = gp.check("(28), the kernel", "abs(dirichlet(N, t)) <= 1 + 2*N for N in 0..oo, t in R")
gp.check(
    "(28)",
    "abs(f(N, x, z)) == 2*eps*abs(b(N, x, z))/abs(b(N, z, z)) <= 2*eps for d in 1..1, N in 0..oo",
    using=[peak, on_circle, bounded.at(t="rho(x, z)")],
)

closed_form = gp.check("(29)", "dirichlet(N, t) == sine_ratio(N, t) for N in 0..oo, t in (0, pi]", by=induction("N"))


@gp.lemma("Remark D.1, half height", "dirichlet(N, t)/dirichlet(N, 0) <= 1/2 for t in [pi/N, pi]")
def half_height(proof: Lemma) -> None:
    chain = proof.chain("dirichlet(N, t)/dirichlet(N, 0)")
    chain.step("(30)", "== sin((N + 1/2)*t)/((1 + 2*N)*sin(t/2))", using=[closed_form])
    chain.step("(31)", "<= 1/((1 + 2*N)*sin(pi/(2*N)))")
    chain.step("(32)", "<= 1/((1 + 2*N)*(pi/(2*N))*(2/pi))")
    chain.step("(33)", "<= 1/2")


as_ratio = gp.check(
    "Remark D.1, the hard function",
    "f(N, x, z) == 2*eps*(dirichlet(N, rho(x, z))/dirichlet(N, 0)) for d in 1..1",
    using=[peak, on_circle],
)
gp.check(
    "Remark D.1",
    "f(N, x, z) < eps for d in 1..1 if rho(x, z) >= pi/N",
    using=[angle, as_ratio, *(step.at(t="rho(x, z)") for step in half_height.steps)],
)
