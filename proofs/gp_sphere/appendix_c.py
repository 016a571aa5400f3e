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
    "Appendix C, number of centres",
    "centres >= c_packing/w^d for w in (0, 1]",
    source="Corollary 4.2.13 of Vershynin (2018)",
)

# The supremum of f_k^2 over the j-th cell is taken at the angle `worst(j, k)` from the k-th centre.
gp.define("worst_angle(d, N, w, j, k)", "unknown")
gp.define("worst(j, k)", "worst_angle(d, N, w, j, k)")
gp.define("overlap(j, k)", "F(N, worst(j, k))^2")
gp.define("total_overlap(j)", "sum(overlap(j, k), k, 1, centres)")
attained = gp.assume(
    "Suprema over cells",
    reason="a continuous function of the angle attains its supremum on the closure of a cell",
    using=[profile],
)
