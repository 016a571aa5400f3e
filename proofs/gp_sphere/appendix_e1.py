"""Appendix E.1: change of measure, and Theorem 3.1.

The centres are numbered so that z is the first. The k-th alternative is f_1 + 2*f_k. Both proofs of Appendix E are made
at once: the event A is that of E.1 for goal = 1, and that of E.2 for goal = 2. chance(k) is its probability under the
k-th alternative, chance(1) that under f_1, and pulls(j) the expected number of queries in the j-th cell under f_1.
"""

from .appendix_c import attained, many_centres, some_centre
from .appendix_d2 import normalised
from .appendix_d2_width import leak
from .appendix_d3 import small_norm
from .appendix_d4 import bounded_overlap
from .notation import gp

gp.define("event_probability(goal, d, theta, sigma, T, B, eps, N, w, k)", "unknown")
gp.define("expected_pulls(d, theta, sigma, T, B, eps, N, w, j)", "unknown")
gp.define("chance(k)", "event_probability(goal, d, theta, sigma, T, B, eps, N, w, k)")
gp.define("pulls(j)", "expected_pulls(d, theta, sigma, T, B, eps, N, w, j)")
gp.define("confidence", "log(1/(2.4*delta))")

# G1. The least regret outside the first cell under f_1, and a lower bound on that inside it under the k-th alternative.
gp.define("regret_angle(d, N, w, k, which)", "unknown")
gp.define("r_out", "regret_angle(d, N, w, 1, 0)")
gp.define("r_centres(k)", "regret_angle(d, N, w, k, 1)")
gp.define("r_own(k)", "regret_angle(d, N, w, k, 2)")
gp.define("r_other(k)", "regret_angle(d, N, w, k, 3)")
gp.define("regret_outside", "F(N, 0) - F(N, r_out)")
gp.define("regret_inside(k)", "(F(N, r_centres(k)) + 2*F(N, 0)) - (F(N, r_own(k)) + 2*F(N, r_other(k)))")

separation = gp.erratum(
    "Appendix E.1, separation",
    "(p + 4*eps) - (u + 2*v) > eps for level in (0, 1], p in [-level*eps, level*eps], u in [-2*eps, 2*eps],"
    " v in [-level*eps, level*eps]",
    printed="level <= 1",
    repaired="level < 1/3",
    note="G1. The bound on the probability of A under the alternative needs a regret above eps throughout the first"
    " cell. That does not follow from Lemma 4.1, which gives |f| <= eps outside the caps. It follows from |f| < eps/3"
    " there, which wider caps give.",
    survives="Theorems 3.1 and 3.2 hold, with fewer centres by a constant factor.",
)
gp.check(
    "Appendix E.1, an optimal point in the wrong cell",
    "abs(g(r)) < 1 and alternative(t) - alternative(0.18) < 0.94 for r in [0.185, pi], t in [-pi, pi]"
    " where g(r) = 2*dirichlet(10, r)/21, alternative(t) = g(t) + 2*g(t - 3/8)",
    note="On the circle, with N = 10, w = 0.37 and centres 3/8 apart, Lemma 4.1 holds, and yet the point at 0.18 from"
    " the first centre lies in its cell and is eps-optimal for the alternative.",
    extra=True,
)

packing = gp.block("for w in (0, pi)")
caps = packing.assume(
    "Cells hold their caps",
    "w/2 <= r_out <= pi - w/2 and w/2 <= r_centres(k) <= pi - w/2 and w/2 <= r_other(k) <= pi - w/2 for k in 2..oo",
    reason="Definitions C.1 and C.2: each cell holds the caps of radius w/2 around its centre and its antipode",
)
first_event = packing.assume(
    "The event under f",
    "chance(1) >= 1 - risk(goal, eps) if 3*norm(N) <= B and regret_outside > eps",
    reason="an event is at least as probable as one that it contains",
)
other_events = packing.assume(
    "The event under an alternative",
    "chance(k) <= risk(goal, eps) for k in 2..centres if 3*norm(N) <= B and regret_inside(k) > eps",
    reason="an event is at most as probable as one that contains it, and the alternative has norm at most 3*norm(N)",
)
some_pulls = packing.assume("Pulls are counts", "pulls(j) >= 0 for j in 1..oo", reason="the mean of a count")
all_pulls = packing.assume(
    "Each query is in one cell", "sum(pulls(j), j, 1, centres) == T", reason="linearity of expectation"
)

gp.define("gaussian_kl(m1, m2)", "(m1 - m2)^2/(2*sigma^2)")
gp.check(
    "(74), Gaussian KL",
    "integral(normpdf(t)*log(normpdf(t)/normpdf(t + (m1 - m2)/sigma)), t, -oo, oo) == gaussian_kl(m1, m2)"
    " for m1 in R, m2 in R",
)
# The divergence is largest where f_k^2 is. There the angle from the first centre is first_angle.
gp.define("first_angle(d, N, w, j, k)", "unknown")
gp.define("f_1(j, k)", "F(N, first_angle(d, N, w, j, k))")
gp.define("D_bar(j, k)", "gaussian_kl(f_1(j, k), f_1(j, k) + 2*F(N, worst(j, k)))", label="(73)")
gp.definition("(4)", note="The largest Gaussian divergence on a cell: D_bar(j, k) for the instances of Appendix E.")

DISTINGUISHES = "chance(1) >= 1 - delta and chance(k) <= delta"
change_of_measure = packing.assume(
    "(3)",
    f"sum(pulls(j)*D_bar(j, k), j, 1, centres) >= confidence for k in 2..centres if {DISTINGUISHES}",
    source="Lemma 1 of Cai and Scarlett (2021)",
    covers=["(3)", "Lemma 2.3"],
)

# What the argument needs of N and w: a small norm, and regrets above eps. The rest is the algorithm's guarantee.
HARD = "3*norm(N) <= B and regret_outside > eps and (regret_inside(k) > eps for k in 2..centres)"
SUCCEEDS = "risk(goal, eps) <= delta"
learner = gp.block(f"for w in (0, pi) if {HARD} and {SUCCEEDS}")
one_alternative = learner.step(
    "(72)",
    "sum(pulls(j)*D_bar(j, k), j, 1, centres) >= confidence for k in 2..centres",
    using=[first_event, other_events, change_of_measure],
)
divergence = packing.step("(74)", "D_bar(j, k) == 2*overlap(j, k)/sigma^2 for j in 1..oo, k in 1..oo", using=[attained])
divergences = packing.step(
    "(75), one side",
    "sum(pulls(j)*D_bar(j, k), j, 1, centres) == 2/sigma^2*sum(pulls(j)*overlap(j, k), j, 1, centres) for k in 1..oo",
    using=[some_centre, divergence],
)
weighted = learner.step(
    "(75)",
    "2/sigma^2*sum(pulls(j)*overlap(j, k), j, 1, centres) >= confidence for k in 2..centres",
    using=[one_alternative, divergences],
)
gp.define("sum_76", "sum(sum(pulls(j)*overlap(j, k), j, 1, centres), k, 2, centres)")
gp.define("sum_77", "sum(pulls(j)*sum(overlap(j, k), k, 2, centres), j, 1, centres)")
all_alternatives = learner.step(
    "(76)",
    "2/sigma^2*sum_76 >= sum(confidence, k, 2, centres) == (centres - 1)*confidence",
    using=[some_centre, weighted],
)
exchanged = packing.step("(77)", "sum_76 == sum_77")

OVERLAP = "for K in (0, oo) if (total_overlap(j) <= K*eps^2 for j in 1..centres)"
first_apart = packing.step(
    "(78), the first centre",
    "sum(overlap(j, k), k, 1, M) == overlap(j, 1) + sum(overlap(j, k), k, 2, M) for j in 1..oo, M in 1..oo",
)
by_overlap = packing.step(
    "(78), one side",
    f"sum_77 <= K*eps^2*sum(pulls(j), j, 1, centres) {OVERLAP}",
    using=[some_centre, some_pulls, attained.at(k=1), first_apart.at(M="centres")],
)
with_constant = learner.step(
    "(78)",
    f"2*K*eps^2/sigma^2*sum(pulls(j), j, 1, centres) >= (centres - 1)*confidence {OVERLAP}",
    using=[all_alternatives, exchanged, by_overlap],
)
enough_steps = learner.step(
    "(79)", f"2*K*T*eps^2/sigma^2 >= (centres - 1)*confidence {OVERLAP}", using=[with_constant, all_pulls]
)

# The paper's N and w, with explicit constants: caps wide enough for |f| <= eps/4 outside them.

WIDE = "for N in 2..oo, w in [2/N, pi) if (N*w/2)^(eta_d + 1) >= 4*C_43"
QUARTER = {"level": "1/4", "W": "N*w/2"}
outside = gp.check(
    "Appendix E.1, regret under f",
    f"regret_outside > eps {WIDE}",
    using=[caps.at(k=2), normalised.at(r=0), leak.at(r="r_out", **QUARTER)],
)
inside = gp.check(
    "Appendix E.1, regret under an alternative",
    f"regret_inside(k) > eps {WIDE.replace('for', 'for k in 2..oo,')}",
    using=[
        caps,
        normalised.at(r="r_own(k)"),
        leak.at(r="r_centres(k)", **QUARTER),
        leak.at(r="r_other(k)", **QUARTER),
        separation.at(level="1/4", p="F(N, r_centres(k))", u="F(N, r_own(k))", v="F(N, r_other(k))"),
    ],
    extra=True,
)
for_any_degree = gp.check(
    "(79), with Lemma 4.3",
    f"2*C_lemma_43*T*eps^2/sigma^2 >= (centres - 1)*confidence {WIDE} and 3*norm(N) <= B and {SUCCEEDS}",
    using=[outside, inside, bounded_overlap, enough_steps.at(K="C_lemma_43")],
)

gp.define("W_wide", "1 + (4*C_43)^(1/(eta_d + 1))")
gp.define("c_centres", "c_packing/(4*W_wide)^d/2")
gp.define("c_9", "c_centres/(10*C_lemma_43)")
gp.define("L_9", "2*exp(2*(1 + A_50)) + (4*W_wide*(1 + 2/c_packing))^2")
gp.define("degree(s)", "floor(over_log(s))")

log_delta = gp.check("(80), confidence", "confidence >= log(1/delta)/5 > 0")
wide_enough = gp.check("(80), width", "(1 + K^(1/(eta_d + 1)))^(eta_d + 1) >= K for K in (0, oo)")
third = gp.check(
    "(80), a third of the norm",
    "u > 1 and log(u) >= 2*A and over_log(s) <= N_bar(1/2, u) for A in [1, oo), s in [2*exp(2*A), oo), u in [s - 2, s]",
)
admissible = gp.check(
    "(80), norm",
    "3*norm(N) <= B if L >= 2*exp(2*(1 + A_50)) and N <= over_log(L)",
    using=[third.at(A="1 + A_50", s="L", u="log(B/3/eps)"), small_norm.at(A="1 + A_50", B="B/3")],
)
large_degree = gp.check("(80), degree", "over_log(s) >= u for u in [2, oo), s in [u^2, oo)")
counted = gp.check(
    "(80), centres",
    "N >= 2 and 2*W/N <= 1 and c/(2*W/N)^d - 1 >= c/(4*W)^d/2*q^d"
    " for c in (0, oo), W in [1, oo), q in [4*W*(1 + 2/c), oo) if N > q - 1",
)
at_degree = gp.check(
    "(80), at the degree N",
    "T >= c_9*sigma^2/eps^2*q^d*log(1/delta) for q in [4*W_wide*(1 + 2/c_packing), oo)"
    f" if N > q - 1 and 3*norm(N) <= B and {SUCCEEDS}",
    using=[
        counted.at(c="c_packing", W="W_wide"),
        wide_enough.at(K="4*C_43"),
        many_centres.at(w="2*W_wide/N"),
        for_any_degree.at(w="2*W_wide/N"),
        log_delta,
    ],
)
lower_bound = gp.check(
    "(80)",
    f"T >= c_9*sigma^2/eps^2*over_log(L)^d*log(1/delta) if L >= L_9 and {SUCCEEDS}",
    using=[
        large_degree.at(u="4*W_wide*(1 + 2/c_packing)", s="L"),
        admissible.at(N="degree(L)"),
        at_degree.at(N="degree(L)", q="over_log(L)"),
    ],
)
