"""The sum of Lemma 4.3 on explicit packings of the circle and of the 2-sphere."""

from decimal import Decimal
from functools import partial

from flint import fmpq

from verify import Check, cases, each

from ..appendix_c import attained
from ..appendix_d4 import squared_peak
from ..appendix_h3 import chebyshev_pair
from ..notation import gp

# On the circle, M = N/2 - 1 equally spaced centres are a maximum packing for w = 2*pi/N. From a cell, two centres lie
# at each distance m*pi/M up to the equator. For each m: where (f/eps)^2 is about largest, in units of pi/M,
# and a bound on it.
ARCS = {
    8: "0.5054:0.193226",
    16: "0.607:0.189934 1.5:0.033251 2.7518:0.010937",
    32: "0.6602:0.189063 1.6021:0.033677 2.5301:0.013763 3.5:0.006879 4.8421:0.004012 5.766:0.002936 6.6896:0.002278",
    64: "0.6874:0.188839 1.6682:0.033441 2.6346:0.013524 3.5982:0.007299 4.5609:0.004577 5.523:0.003149"
    " 6.5:0.002285 7.9274:0.001573 8.889:0.001269 9.8505:0.001050 10.812:0.000887 11.7735:0.000762"
    " 12.7349:0.000665 13.6962:0.000588 14.6576:0.000526",
}

gp.define("arc_angle(N, j, m, side)", "unknown")
gp.define("circle(N, r)", "2*sine_ratio(N, r)/(2*N + 1)")
on_circle = gp.check(
    "Overlap, the profile on the circle",
    "F(N, r) == eps*circle(N, r) for d in 1..1, r in (0, pi]",
    using=[chebyshev_pair.at(xi="r")],
)


def on_arcs(degree: int) -> tuple[Check, Check]:
    """Returns the assumption that describes the packing, and the bound on the sum."""
    size, arcs = degree // 2 - 1, [arc.split(":") for arc in ARCS[degree].split()]
    table = ", ".join(f"m <= {m}, {height}" for m, (_, height) in enumerate(arcs, 1))
    gp.define(f"arc_bound_{degree}(m)", f"piecewise({table}, 0)")
    total = 4 + 2 * sum(Decimal(height) for _, height in arcs)
    gp.constant(f"overlap_d1_N{degree}", str(total), note=f"{size} equally spaced centres. At most 0.00005 too large.")
    title, last = f"Overlap, d = 1, N = {degree}", len(arcs)
    setting = f"where d = 1, N = {degree}, w = 2*pi/N"
    pair = "F(N, arc_angle(N, j, m, 0))^2 + F(N, arc_angle(N, j, m, 1))^2"
    ends = f"(m - 1/2)*pi/{size}", f"(m + 1/2)*pi/{size}"
    arc = f"m in 1..{last}"

    counted = gp.assume(
        f"Equally spaced centres, N = {degree}",
        f"centres == {size} and total_overlap(j) == overlap(j, j) + sum({pair}, m, 1, {last})"
        f" for j in 1..{size} {setting}",
        reason="the cells are arcs of length pi/M with their antipodes",
    )
    placed = gp.assume(
        f"Arcs, N = {degree}",
        f"{ends[0]} <= to_poles(arc_angle({degree}, j, m, side)) <= {ends[1]} for j in 1..{size}, {arc}, side in 0..1",
        reason="the cells are arcs of length pi/M with their antipodes",
    )
    heights = gp.check(
        f"{title}, arcs",
        f"circle({degree}, r)^2 <= arc_bound_{degree}(m) and circle({degree}, pi - r)^2 <= arc_bound_{degree}(m)"
        f" for {arc}, r in [{ends[0]}, {ends[1]}]",
        by=each("m"),
    )
    one_arc = gp.check(
        f"{title}, one centre",
        f"F(N, r)^2 <= eps^2*arc_bound_{degree}(m) for {arc}, r in R"
        f" if {ends[0]} <= to_poles(r) <= {ends[1]} {setting}",
        using=[on_circle.at(d=1, N=degree), heights.at(r="to_poles(r)")],
        by=cases("r <= pi/2"),
    )
    angles = [f"arc_angle({degree}, j, m, {side})" for side in (0, 1)]
    all_arcs = gp.check(
        f"{title}, all centres",
        f"sum({pair}, m, 1, {last}) <= 2*eps^2*sum(arc_bound_{degree}(m), m, 1, {last}) for j in 1..{size} {setting}",
        using=[placed.at(side=0), placed.at(side=1), *(one_arc.at(r=angle) for angle in angles)],
    )
    reached = " + ".join(f"circle({degree}, {place}*pi/{size})^2" for place, _ in arcs)
    inside = " and ".join(f"abs({place} - {m}) <= 1/2" for m, (place, _) in enumerate(arcs, 1))
    gp.check(f"{title}, sharpness", f"4 + 2*({reached}) >= overlap_d1_N{degree} - 0.00005 and {inside}")
    return counted, gp.check(
        title,
        f"total_overlap(j) <= overlap_d1_N{degree}*eps^2 for j in 1..{size} {setting}",
        using=[
            counted,
            attained.at(d=1, N=degree, w="w", k="j"),
            squared_peak.at(d=1, N=degree, r="worst(j, j)"),
            all_arcs,
        ],
    )


ON_CIRCLE = {degree: on_arcs(degree) for degree in ARCS}

# On the 2-sphere, with N = 10 and w = 0.6, every centre but its own adds at most the square of the leak.

gp.define("other_angle(d, N, w, j, m)", "unknown")
renumbered = gp.assume(
    "The other centres",
    "total_overlap(j) == overlap(j, j) + sum(F(N, other_angle(d, N, w, j, m))^2, m, 2, centres)"
    " for w in (0, pi), j in 1..centres",
    reason="they are numbered anew",
)
outside_caps = gp.assume(
    "A cell avoids the other caps",
    "w/2 <= other_angle(d, N, w, j, m) <= pi - w/2 for w in (0, pi), j in 1..oo, m in 2..oo",
    reason="Definitions C.1 and C.2: each cell holds the caps of radius w/2 around its centre and its antipode",
)
SPHERE = "where d = 2, N = 10, w = 0.6"
leak = gp.check("Overlap, d = 2, leak", f"abs(2*y(N, cos(r))) <= 0.28 for r in [w/2, pi - w/2] {SPHERE}")
one_centre = gp.check(
    "Overlap, d = 2, one centre", f"F(N, r)^2 <= (0.28*eps)^2 for r in [w/2, pi - w/2] {SPHERE}", using=[leak]
)
AT_SPHERE = {"d": "2", "N": "10", "w": "0.6"}
other_centres = gp.check(
    "Overlap, d = 2, all centres",
    "sum(F(N, other_angle(d, N, w, j, m))^2, m, 2, centres) <= sum((0.28*eps)^2, m, 2, centres)"
    f" == (centres - 1)*(0.28*eps)^2 for j in 1..centres {SPHERE}",
    using=[outside_caps.at(**AT_SPHERE), one_centre.at(r="other_angle(2, 10, 0.6, j, m)")],
)
on_sphere = gp.check(
    "Overlap, d = 2, N = 10",
    f"total_overlap(j) <= (4 + 0.28^2*(centres - 1))*eps^2 for j in 1..centres {SPHERE}",
    using=[
        renumbered.at(**AT_SPHERE),
        attained.at(k="j", **AT_SPHERE),
        squared_peak.at(d=2, N=10, r="worst(j, j)"),
        other_centres,
    ],
    note="For any packing of that width. With 15 centres it is 5.0976*eps^2.",
)


def on_rings(degree: int) -> str:
    from ..objects.packings import ring_packing

    packing = ring_packing(fmpq(6, degree))
    assert packing.is_certainly_separated()
    total = packing.overlap_sum(degree).str(9)
    return f"for {len(packing.centres)} centres on rings, w = 6/{degree} apart, Arb encloses the sum in {total}*eps^2"


for degree in (10, 20):
    gp.computation(f"Overlap, rings, N = {degree}", partial(on_rings, degree))
