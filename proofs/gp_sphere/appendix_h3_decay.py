"""Appendix H.3, Lemma H.10: the hard function decays away from its centre and its antipode."""

from verify import cases

from .appendix_d2 import profile, two_terms
from .appendix_h1 import parity, szego
from .appendix_h3 import many_dimensions, peak
from .notation import gp

gp.define("moduli(N, t)", "2*eps*factorial(d)/N^d*(abs(C(N, t)) + abs(C(N - 1, t)))")
gp.define("C_137(c)", "C_114(c/2, eta_d + 1)")
gp.define(
    "bound_137(N, c, r)",
    "2*eps*factorial(d)/N^d*(C_137(c)*r^(-(eta_d + 1))*N^eta_d + C_137(c)*r^(-(eta_d + 1))*(N - 1)^eta_d)",
)
gp.define("C_133(c)", "4*factorial(d)*C_137(c)")
gp.define("envelope(K, N, r)", "eps*K*N^(eta_d - d)*r^(-(eta_d + 1))")

gp.check(
    "(134)",
    "f(N, x, z) == 2*eps/(area*b(N, z, z))*(C(N, cos(rho(x, z))) + C(N - 1, cos(rho(x, z))))",
    using=[peak, two_terms],
)
triangle = gp.check("(135)", "abs(2*eps*y(N, t)) <= moduli(N, t) for t in [-1, 1]", using=[many_dimensions])
gp.check("(136)", "moduli(N, t) == moduli(N, cos(acos(t))) for t in [-1, 1]")

lower_degree = gp.erratum(
    "Appendix H.3, range of Lemma H.5",
    printed="r >= c/(N - 1) for c in (0, oo), N in 2..oo, r in [c/N, pi/2]",
    repaired="r >= (c/2)/(N - 1) for c in (0, oo), N in 2..oo, r in [c/N, pi/2]",
    note="G4. (137) and (141) apply Lemma H.5 at the degree N - 1, outside its range. It applies with c/2 for c.",
    survives="Lemma H.10 holds, with the constant of Lemma H.5 for c/2.",
)

near = gp.block("for c in (0, oo), N in 2..oo, r in [c/N, pi/2]")
by_szego = near.step(
    "(137)",
    "moduli(N, cos(r)) <= bound_137(N, c, r)",
    using=[lower_degree, *(szego.at(c="c/2", eta="eta_d + 1", n=n, xi="r") for n in ("N", "N - 1"))],
)
collected = near.step("(138)", "bound_137(N, c, r) <= envelope(C_133(c), N, r)")

far = gp.block("for c in (0, oo), N in 2..oo, r in [pi/2, pi - c/N]")
mirrored = [
    far.step("(139)", "abs(F(N, r)) <= moduli(N, cos(r))", using=[triangle.at(t="cos(r)")]),
    far.step(
        "(140)",
        "moduli(N, cos(r)) == moduli(N, cos(pi - r))",
        using=[parity.at(n=n, eta="eta_d + 1", t="cos(r)") for n in ("N", "N - 1")],
    ),
    far.step("(141)", "moduli(N, cos(pi - r)) <= bound_137(N, c, pi - r)", using=[by_szego.at(r="pi - r")]),
    far.step("(142)", "bound_137(N, c, pi - r) <= envelope(C_133(c), N, pi - r)", using=[collected.at(r="pi - r")]),
]
halves = [
    near.step(
        "(143), near", "abs(F(N, r)) <= envelope(C_133(c), N, r)", using=[triangle.at(t="cos(r)"), by_szego, collected]
    ),
    far.step("(143), far", "abs(F(N, r)) <= envelope(C_133(c), N, pi - r)", using=mirrored),
]
decay = gp.check(
    "Lemma H.10, in the angle",
    "abs(F(N, r)) <= envelope(C_133(c), N, to_poles(r)) for c in (0, oo), N in 2..oo, r in [c/N, pi - c/N]",
    using=halves,
    by=cases("r <= pi/2"),
)
gp.check(
    "(132)-(133)",
    "abs(f(N, x, z)) <= envelope(C_133(c), N, to_poles(rho(x, z))) for c in (0, oo), N in 2..oo"
    " if c/N <= rho(x, z) <= pi - c/N",
    using=[profile, decay.at(r="rho(x, z)")],
    covers=["(132)", "(133)", "Lemma H.10"],
)
