"""Appendix H.3, Lemmas H.8 and H.9: the Dirichlet kernel, and the height of the peak."""

from verify import induction

from .appendix_h1 import legendre_as_gegenbauer
from .notation import gp
from .section_2 import addition, angle

gp.define("U_pair(N, xi)", "gegenbauer(N, 1, cos(xi)) + gegenbauer(N - 1, 1, cos(xi))")
gp.define("half_angles(N, xi)", "2*sin((N + 1/2)*xi)*cos(xi/2)/sin(xi)")
gp.define("sine_ratio(N, xi)", "sin((N + 1/2)*xi)/sin(xi/2)")


line_125 = "U_pair(N, xi) == sin((N + 1)*xi)/sin(xi) + sin(N*xi)/sin(xi) == half_angles(N, xi)"
line_126 = "half_angles(N, xi) == sine_ratio(N, xi)"
inside = [
    gp.erratum(
        label,
        printed=f"{line} for xi in (0, pi]",
        repaired=f"{line} for xi in (0, pi)",
        note="U4. At xi = pi it is 0/0.",
        survives="(124) is true at pi as well.",
    )
    for label, line in (("(125)", line_125), ("(126)", line_126))
]
chebyshev_pair = gp.check(
    "(124)", "U_pair(N, xi) == sine_ratio(N, xi) for xi in (0, pi]", using=inside, covers=["(124)", "Lemma H.8"]
)

legendre_at_one = gp.check("(128), P at 1", "P(n, 1) == 1 for n in 0..oo", using=[legendre_as_gegenbauer.at(t=1)])
dimensions = gp.check("(128), dimensions", "sum(dim(n), n, 0, N) == D(N) for N in 0..oo", by=induction("N"))
at_centre = gp.check("(128), P at the centre", "P(n, cos(r)) == 1 for n in 0..oo, r in [0, 0]", using=[legendre_at_one])
squares = gp.check(
    "(128), one degree",
    "sum(Y(n, j, z)*Y(n, j, z), j, 1, dim(n)) == dim(n)/area for n in 0..oo",
    using=[angle.at(x="z"), addition.at(x="z"), at_centre.at(r="rho(z, z)")],
)
summed = gp.check(
    "(128)",
    "b(N, z, z) == sum(dim(n), n, 0, N)/area == D(N)/area for N in 0..oo",
    using=[squares, dimensions],
)

peak = gp.check("(128), closed form", "b(N, z, z) == D(N)/area and b(N, z, z) > 0 for N in 0..oo", using=[summed])

chain = gp.chain("dim_above(N) for N in 0..oo")
gp.define("dim_above(n)", "(2*n + (d + 1) - 1)*factorial(n + (d + 1) - 2)/(factorial(n)*factorial((d + 1) - 1))")
height = [
    chain.step("(129)", "== (2*N + d)/factorial(d)*factorial(N + d - 1)/factorial(N)"),
    chain.step("(130)", "== (2*N + d)/factorial(d)*prod(N + m, m, 1, d - 1)"),
    chain.step("(131)", ">= N^d/factorial(d)"),
]
many_dimensions = gp.check("Lemma H.9, dimensions", "D(N) >= N^d/factorial(d) for N in 0..oo", using=height)
gp.check(
    "(127)",
    "b(N, z, z) >= N^d/(area*factorial(d)) for N in 0..oo",
    using=[peak, many_dimensions],
    covers=["(127)", "Lemma H.9"],
)
gp.check("Lemma H.9, with a factor 2", "D(N) >= 2*N^d/factorial(d) for N in 0..oo", extra=True)
