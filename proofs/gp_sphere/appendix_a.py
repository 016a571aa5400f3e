"""Appendix A: the earlier lower bounds, carried over to the sphere.

h is the cited bump, as a function of the distance, and `scale` is the paper's zeta. Around the j-th cell, old_top(i) is
the largest h^2 from the shell Z_i^(s). The shells end at I = floor(4/w), since the sphere has diameter 2.
"""

from verify import cases

from .appendix_e1 import log_delta
from .appendix_h2 import old_shells
from .notation import gp

gp.define("bump(d, r)", "unknown")
gp.define("log_bump_constant(d, which)", "unknown")
gp.define("h(r)", "bump(d, r)")
gp.define("h_0", "exp(log_bump_constant(d, 3))")
gp.define("scale", "exp(log_bump_constant(d, 0))")
gp.define("C_21", "exp(log_bump_constant(d, 1))")
gp.define("g(r)", "2*eps/h_0*h(scale*r/w)", label="(2)")
gp.definition("Definition A.1", note="Shifts of g_eps to a maximum packing of the sphere in the sup norm.")
gp.definition("Definition A.2", note="Its Voronoi cells.")

bump_peak = gp.assume(
    "Lemma 2.1", "h(0) == h_0 and h(r)^2 <= h_0^2 for r in R", source="Sections III and IV of Scarlett et al. (2017)"
)
bump_decay = gp.assume(
    "Decay of the bump", "h(r)^2 <= C_21/r^(d + 3) for r in [scale/2, oo)", source="Scarlett et al. (2017)"
)

gp.define("old_packing_number(d, w)", "unknown")
gp.define("old_worst(d, w, j, k)", "unknown")
gp.define("old_member_distance(d, w, j, i, m)", "unknown")
gp.define("old_top_distance(d, w, j, i)", "unknown")
gp.define("old_centres", "floor(old_packing_number(d, w))")
gp.define("h2(r)", "h(scale*r/w)^2")
gp.define("old_overlap(j)", "sum(g(old_worst(d, w, j, k))^2, k, 1, old_centres)")
gp.define("sum_16", "sum(h2(old_worst(d, w, j, k)), k, 1, old_centres)")
gp.define("old_member(i, m)", "h2(old_member_distance(d, w, j, i, m))")
gp.define("old_r(i)", "old_top_distance(d, w, j, i)")
gp.define("old_top(i)", "h2(old_r(i))")
gp.define("by_old_shells(I)", "sum(sum(old_member(i, m), m, 1, old_count(j, i)), i, 0, I)")
gp.define("sum_17(I)", "h2(old_worst(d, w, j, j)) + by_old_shells(I)")
gp.define("sum_20(I)", "sum(i^(d + 1)*old_top(i), i, 1, I)")
gp.define("bound_24", "pi^2*C_21/6*(2/scale)^(d + 3)")
gp.define("C_15", "4/h_0^2*(h_0^2 + C_115*h_0^2 + C_115*bound_24)")

cell = gp.block("for w in (0, oo), j in 1..oo")
rescaled = cell.step("(16)", "old_overlap(j) == 4*eps^2/h_0^2*sum_16")
regrouped = cell.assume(
    "(17)", "sum_16 == sum_17(floor(4/w)) if j <= old_centres", reason="every other centre lies in exactly one shell"
)
largest = cell.assume(
    "The largest term of a shell, sup norm",
    "old_member(i, m) <= old_top(i) for i in 0..oo, m in 1..oo if m <= old_count(j, i)",
    reason="a finite set has a largest element",
)
distances = cell.assume(
    "Distance to a shell, sup norm", "old_r(i) >= i*w/2 for i in 1..oo", reason="the definition of Z_i^(s)"
)
one_shell = cell.step(
    "(18), one shell",
    "sum(old_member(i, m), m, 1, old_count(j, i)) <= sum(old_top(i), m, 1, old_count(j, i))"
    " == old_count(j, i)*old_top(i) for i in 0..oo",
    using=[old_shells, largest],
)
gp.define("sum_18(first, I)", "sum(old_count(j, i)*old_top(i), i, first, I)")
all_shells = cell.step("(18), all shells", "by_old_shells(I) <= sum_18(0, I) for I in 0..oo", using=[one_shell])
first_apart = cell.step("(19), i = 0", "sum_18(0, I) == old_count(j, 0)*old_top(0) + sum_18(1, I) for I in 0..oo")
later_shells = cell.step("(19), i >= 1", "sum_18(1, I) <= C_115*sum_20(I) for I in 0..oo", using=[old_shells])
gp.define("sum_22(I)", "sum(i^(d + 1)*(w/(old_r(i)*scale))^(d + 3), i, 1, I)")
one_term = gp.check(
    "(23), one term",
    "i^(d + 1)*(w/(r*s))^(d + 3) <= (2/s)^(d + 3)*i^(-2) for i in 1..oo, w in (0, oo), s in (0, oo), r in [i*w/2, oo)",
)
squares = cell.step(
    "(23), partial sums",
    "sum_22(I) <= (2/scale)^(d + 3)*sum(i^(-2), i, 1, I) and sum(i^(-2), i, 1, I) <= sum(i^(-2), i, 1, oo)"
    " for I in 0..oo",
    using=[distances, one_term.at(r="old_r(i)", s="scale")],
)

chain = cell.chain("sum_17(I) for I in 0..oo")
by_counts = [
    chain.step("(18)", "<= h_0^2 + sum_18(0, I)", using=[bump_peak.at(r="scale*old_worst(d, w, j, j)/w"), all_shells]),
    chain.step(
        "(19)", "<= h_0^2 + C_115*(old_top(0) + sum_20(I))", using=[old_shells.at(i=0), first_apart, later_shells]
    ),
    chain.step("(20)", "<= h_0^2 + C_115*(h_0^2 + sum_20(I))", using=[bump_peak.at(r="scale*old_r(0)/w")]),
]
chain = cell.chain("sum_20(I) for I in 0..oo")
by_decay = [
    chain.step(
        "(21)",
        "<= C_21*sum(i^(d + 1)*(1/(old_r(i)*scale/w)^((d + 3)/2))^2, i, 1, I)",
        using=[distances, bump_decay.at(r="scale*old_r(i)/w")],
    ),
    chain.step("(22)", "== C_21*sum_22(I)", using=[distances]),
    chain.step("(23)", "<= C_21*(2/scale)^(d + 3)*sum(i^(-2), i, 1, oo)", using=[squares]),
    chain.step("(24)", "== bound_24"),
]
bounded_overlap = cell.step(
    "(25)",
    "old_overlap(j) <= eps^2*C_15 if j <= old_centres",
    using=[rescaled, regrouped, *(step.at(I="floor(4/w)") for step in by_counts + by_decay)],
    covers=["(25)", "(15)", "Lemma A.3"],
)

# Corollaries 2.5 and 2.6, for which the paper refers to the cited proof.

gp.define("log_width_constant(d, theta, which)", "unknown")
gp.define("c_width", "exp(log_width_constant(d, theta, 0))")
gp.define("L_width", "exp(log_width_constant(d, theta, 1))")
gp.define("c_old_packing", "exp(log_bump_constant(d, 2))")
many_centres = gp.assume(
    "Number of centres, sup norm",
    "old_centres >= c_old_packing/w^d for w in (0, 1]",
    source="Corollary 4.2.13 of Vershynin (2018)",
)
cited_proof = gp.assume(
    "The cited change of measure",
    "2*K*T*eps^2/sigma^2 >= (old_centres - 1)*confidence for K in (0, oo), w in (0, 1]"
    " if L >= L_width and w >= c_width/sqrt(L) and risk(goal, eps) <= delta"
    " and (old_overlap(j) <= eps^2*K for j in 1..old_centres)",
    source="the proofs of Cai and Scarlett (2021), with the width of Lemma 2.1. They need the separation of G1 too",
)

gp.define("L_5", "L_width + (c_width*(1 + 2/c_old_packing))^2")
gp.define("c_5", "c_old_packing/c_width^d/(20*C_15)")

counted = gp.check(
    "(5), centres",
    "W/sqrt(s) <= 1 and c/(W/sqrt(s))^d - 1 >= c/W^d/2*s^(d/2)"
    " for c in (0, oo), W in (0, oo), s in [(W*(1 + 2/c))^2, oo)",
)
either_goal = gp.check(
    "(5), for both regrets",
    "T >= c_5*sigma^2/eps^2*L^(d/2)*log(1/delta) if L >= L_5 and risk(goal, eps) <= delta",
    using=[
        counted.at(c="c_old_packing", W="c_width", s="L"),
        many_centres.at(w="c_width/sqrt(L)"),
        bounded_overlap.at(w="c_width/sqrt(L)"),
        cited_proof.at(K="C_15", w="c_width/sqrt(L)"),
        log_delta,
    ],
)
gp.check(
    "Corollary 2.5",
    "T >= c_5*sigma^2/eps^2*L^(d/2)*log(1/delta) if L >= L_5 and risk(1, eps) <= delta",
    using=[either_goal.at(goal=1)],
    covers=["Corollary 2.5", "(5)"],
)

gp.define("old_root(u)", "sqrt(sigma^2/T*u^(d/2)*log(1/delta))")
direct = gp.check(
    "(6), ln(B/eps)",
    "log(B/(K*old_root(log_X))) >= log_X/3 for K in (0, 1] if log_X >= 9*d^2",
    using=[gp.check("(6), logarithms", "d*log(u) <= u/3 for u in [9*d^2, oo)").at(u="log_X")],
)
too_few = gp.check(
    "(6), contradiction",
    "T < c*sigma^2/(K*old_root(u))^2*s^(d/2)*log(1/delta)"
    " for c in (0, oo), K in (0, oo), u in (0, oo), s in [u/3, oo) if 3^(d/2)*K^2 < c",
)
gp.check(
    "Corollary 2.6",
    "risk(2, K*old_root(log_X)) > delta and T*K*old_root(log_X)/2 >= K/2*sqrt(T*sigma^2*log_X^(d/2)) for K in (0, 1]"
    " if 3^(d/2)*K^2 < c_5 and log_X >= 3*L_5 + 9*d^2",
    using=[
        direct,
        too_few.at(c="c_5", u="log_X", s="log(B/(K*old_root(log_X)))"),
        either_goal.at(goal=2, eps="K*old_root(log_X)"),
    ],
    by=cases("risk(2, K*old_root(log_X)) > delta"),
    covers=["Corollary 2.6", "(6)"],
    note="R_T exceeds T*K*old_root(log_X)/2 with probability above delta, for every small enough constant K.",
)
