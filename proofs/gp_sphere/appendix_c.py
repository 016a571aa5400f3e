"""Appendix C: the packing of the upper hemisphere, and its cells. One maximum packing is fixed for each d and w."""

from .appendix_d2 import profile
from .notation import gp

gp.define("packing_number(d, w)", "unknown")
gp.define("centres", "floor(packing_number(d, w))")
gp.definition("Definition C.1", note="A maximum w-separated set above the equator; `centres` is its size M.")
gp.definition("Definition C.2", note="Its Voronoi cells in the upper hemisphere, each with its antipodes.")

gp.check("Appendix C, chords", "2*r/pi <= 2*sin(r/2) <= r for r in [0, pi]")

gp.define("log_packing_density(d)", "unknown")
gp.define("c_packing", "exp(log_packing_density(d))")
many_centres = gp.assume(
    "Number of centres",
    "centres >= c_packing/w^d for w in (0, 1]",
    source="Corollary 4.2.13 of Vershynin (2018)",
)

some_centre = gp.assume(
    "The pole fits", "centres >= 1 for w in (0, pi)", reason="it is farther than w/2 from the equator"
)

# overlap(j, k) is the supremum of f_k^2 over the j-th cell. It is taken at the angle worst(j, k) from the k-th centre.
gp.define("cell_supremum(d, eps, N, w, j, k)", "unknown")
gp.define("worst_point(d, N, w, j, k)", "unknown")
gp.define("centre(d, w, k)", "unknown")
gp.define("overlap(j, k)", "cell_supremum(d, eps, N, w, j, k)")
gp.define("worst(j, k)", "rho(worst_point(d, N, w, j, k), centre(d, w, k))")
gp.define("total_overlap(j)", "sum(overlap(j, k), k, 1, centres)")

cells = gp.block("for w in (0, pi), j in 1..oo, k in 1..oo")
supremum = cells.assume(
    "Suprema over cells",
    "overlap(j, k) == f(N, worst_point(d, N, w, j, k), centre(d, w, k))^2",
    reason="a continuous function attains its supremum on the closure of a cell",
)
attained = cells.step(
    "Appendix C, suprema",
    "overlap(j, k) == F(N, worst(j, k))^2",
    using=[supremum, profile.at(x="worst_point(d, N, w, j, k)", z="centre(d, w, k)")],
    extra=True,
)
