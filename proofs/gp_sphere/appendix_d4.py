"""Appendix D.4: Lemma 4.3, by summing over shells around the j-th cell.

A cell holds its antipodes, so no centre is farther from it than pi/2, and the shells end at I = floor(pi/w).
K stands for the constant that (62)-(71) call C_d, and W for C-hat.
"""

from .appendix_c import attained
from .appendix_d2 import normalised
from .appendix_d2_width import tail
from .appendix_h2 import by_volume, farther, innermost
from .notation import gp

# member(i, m) is the supremum over the cell for the m-th centre of Z_i. The largest, top(i), is at the angle r_top(i).
gp.define("member_angle(d, N, w, j, i, m)", "unknown")
gp.define("top_angle(d, N, w, j, i)", "unknown")
gp.define("member(i, m)", "F(N, member_angle(d, N, w, j, i, m))^2")
gp.define("r_top(i)", "top_angle(d, N, w, j, i)")
gp.define("top(i)", "F(N, r_top(i))^2")
gp.define("by_shells(I)", "sum(sum(member(i, m), m, 1, count(j, i)), i, 0, I)")
gp.define("sum_61(I)", "C_116*sum(i^(d - 1)*top(i), i, 1, I)")
gp.define("over_shells(K)", "eps^2*C_116*K*N^(2*(eta_d - d))")
gp.define("power_62(r)", "r^(-2*(eta_d + 1))")
gp.define("sum_62(K, I)", "C_116*sum(i^(d - 1)*eps^2*K*N^(2*(eta_d - d))*power_62(to_poles(r_top(i))), i, 1, I)")
gp.define("sum_63(K, I)", "over_shells(K)*sum(i^(d - 1)*power_62(to_poles(r_top(i))), i, 1, I)")
gp.define("shell_distance(d, w, j, i)", "unknown")
gp.define("sum_64(K, I)", "over_shells(K)*sum(i^(d - 1)*power_62(shell_distance(d, w, j, i)), i, 1, I)")
gp.define("sum_65(K, I)", "over_shells(K)*sum(i^(d - 1)*power_62(i*w/2), i, 1, I)")
gp.define("last_68(K, W)", "C_116*K*4^(eta_d + 1)*(2*W)^(-2*(eta_d + 1))*pi^2/6")
gp.define("C_lemma_43", "4 + C_116*(4 + pi^2/6)")

cell = gp.block("for w in (0, pi), j in 1..oo")
regrouped = cell.assume(
    "(57)",
    "total_overlap(j) == overlap(j, j) + by_shells(floor(pi/w)) if j <= centres",
    reason="every other centre lies in exactly one shell",
)
largest = cell.assume(
    "The largest term of a shell",
    "member(i, m) <= top(i) for i in 0..oo, m in 1..oo if m <= count(j, i)",
    reason="a finite set has a largest element",
)
distances = cell.assume(
    "Distance to a shell",
    "i*w/2 <= shell_distance(d, w, j, i) <= to_poles(r_top(i)) for i in 1..oo if i*w <= pi",
    reason="the definition of Z_i, as the closure of a cell holds -x with x. An empty shell is given the angle pi/2",
)

counted = cell.step("(58), counts", "count(j, i) >= 0 for i in 0..oo", using=[by_volume])
one_shell = cell.step(
    "(58), one shell",
    "sum(member(i, m), m, 1, count(j, i)) <= sum(top(i), m, 1, count(j, i)) == count(j, i)*top(i) for i in 0..oo",
    using=[counted, largest],
)
later_shells = cell.step(
    "(59), i >= 1", "sum(count(j, i)*top(i), i, 1, I) <= sum_61(I) for I in 0..oo", using=[farther]
)
first_apart = cell.step(
    "(59), i = 0",
    "sum(count(j, i)*top(i), i, 0, I) == count(j, 0)*top(0) + sum(count(j, i)*top(i), i, 1, I) for I in 0..oo",
)
squaring = gp.check("(60), squaring", "u^2 <= v^2 for v in [0, oo), u in [-v, v]")
squared_peak = gp.check(
    "(60), one term", "F(N, r)^2 <= 4*eps^2 for r in R", using=[normalised, squaring.at(u="F(N, r)", v="2*eps")]
)
chain = cell.chain("by_shells(I) for I in 0..oo")
by_counts = [
    chain.step("(58)", "<= sum(count(j, i)*top(i), i, 0, I)", using=[one_shell]),
    chain.step("(59)", "<= C_116*top(0) + sum_61(I)", using=[innermost, first_apart, later_shells]),
    chain.step("(60)", "<= 4*C_116*eps^2 + sum_61(I)", using=[squared_peak.at(r="r_top(0)")]),
]
gp.definition("(61)", note="The left side of the chain (61)-(68).")

squared_tail = gp.erratum(
    "(62)",
    printed="(2*eps*sine_ratio(N, r)/(2*N + 1))^2 <= eps^2*K/(N*to_poles(r))^2"
    " for N in 2..oo, r in [1/N, pi - 1/N] where K = pi/sqrt(2)",
    repaired="F(N, r)^2 <= eps^2*C_43^2*N^(2*(eta_d - d))*power_62(to_poles(r)) for N in 2..oo, r in [1/N, pi - 1/N]",
    using=[tail, squaring.at(u="F(N, r)", v="envelope(C_43, N, to_poles(r))")],
    note="F5. (62) squares (43) and not its constant. On the circle (43) holds with pi/sqrt(2), and the term of (62)"
    " then fails. (62)-(71) need C_d^2 for C_d.",
    survives="Lemma 4.3 holds, with a larger constant.",
)
shells = gp.block("for w in (0, pi), j in 1..oo, I in 0..oo if I*w <= pi")
summed = shells.step(
    "(62), summed",
    "sum_61(I) <= sum_62(C_43^2, I) if N >= 2 and w >= 2/N",
    using=[distances, squared_tail.at(r="r_top(i)")],
    extra=True,
)
gp.check("(63), antipode", "acos(-t) == pi - acos(t) for t in [-1, 1]")
chain = shells.chain("sum_62(K, I) for K in (0, oo)")
by_distance = [
    chain.step("(63)", "== sum_63(K, I)", using=[distances]),
    chain.step("(64)", "<= sum_64(K, I)", using=[distances]),
    chain.step("(65)", "<= sum_65(K, I)", using=[distances]),
]

chain = gp.chain("sum_65(K, I) for w in (0, oo), K in (0, oo), I in 0..oo")
gp.define("front_66(K, w)", "over_shells(K)*4^(eta_d + 1)*power_62(w)")
to_series = chain.step("(66)", "<= front_66(K, w)*sum(i^(d - 1 - 2*(eta_d + 1)), i, 1, oo)")
chain = gp.chain("front_66(K, 2*W/N)*sum(i^(d - 1 - 2*(eta_d + 1)), i, 1, oo) for K in (0, oo), W in (0, oo)")
closed = [
    chain.step("(67)", "== over_shells(K)*4^(eta_d + 1)*power_62(2*W/N)*sum(i^(-2), i, 1, oo)"),
    chain.step("(68)", "== eps^2*last_68(K, W)"),
]
far_shells = shells.step(
    "(68), from (61)",
    "sum_61(I) <= eps^2*last_68(C_43^2, N*w/2) if N >= 2 and w >= 2/N",
    using=[
        summed,
        *(step.at(K="C_43^2") for step in (*by_distance, to_series)),
        *(step.at(K="C_43^2", W="N*w/2") for step in closed),
    ],
    extra=True,
)

cell.step("(69)", "total_overlap(j) == overlap(j, j) + by_shells(floor(pi/w)) if j <= centres", using=[regrouped])
gathered = cell.step(
    "(70)",
    "total_overlap(j) <= 4*eps^2 + 4*C_116*eps^2 + eps^2*last_68(K, W) for K in (0, oo), W in (0, oo)"
    " if j <= centres and sum_61(floor(pi/w)) <= eps^2*last_68(K, W)",
    using=[
        regrouped,
        attained.at(k="j"),
        squared_peak.at(r="worst(j, j)"),
        *(step.at(I="floor(pi/w)") for step in by_counts),
    ],
    note="Its hypothesis is the chain (61)-(68), which holds with K = C_d^2.",
)
gp.check(
    "(71)",
    "4*eps^2 + 4*C_116*eps^2 + eps^2*last_68(K, W) == eps^2*(4 + 4*C_116 + last_68(K, W))"
    " for K in (0, oo), W in (0, oo)",
)
last_term = gp.check(
    "Lemma 4.3, constant", "last_68(K^2, W) <= C_116*pi^2/6 for K in (0, oo), W in (0, oo) if W^(eta_d + 1) >= K"
)
bounded_overlap = gp.check(
    "Lemma 4.3",
    "total_overlap(j) <= C_lemma_43*eps^2 for N in 2..oo, w in [2/N, pi), j in 1..centres"
    " if (N*w/2)^(eta_d + 1) >= C_43",
    using=[
        far_shells.at(I="floor(pi/w)"),
        gathered.at(K="C_43^2", W="N*w/2"),
        last_term.at(K="C_43", W="N*w/2"),
    ],
)
