"""Appendix F: the maximum information gain. `noise` is the paper's lambda, and gain(theta) is gamma_T(S^d)."""

from verify import Lemma

from .appendix_h3 import dimensions
from .notation import gp
from .section_2 import eigenvalues, sandwich

gp.variables("noise in (0, oo)")
gp.define("gain_on_sphere(d, theta, noise, T)", "unknown")
gp.define("gain_on_ball(d, theta, noise, T, radius)", "unknown")
gp.define("gain", "gain_on_sphere(d, theta, noise, T)", label="(14)")

gp.define("head(M)", "sum(dim(n), n, 0, M)*log(1 + T/noise^2)")
gp.define("spectral_tail(M)", "sum(lam(n)*dim(n)/area, n, M + 1, oo)")
head_and_tail = gp.assume(
    "(90)",
    "gain <= head(M) + T/noise^2*spectral_tail(M) for M in 0..oo",
    source="Lemma 15 of Iwazaki (2025b)",
)

gp.define("C_91", "exp(1/theta^2)*C_limit/area")
eigenvalue_upper = gp.check("(91)", "lam(n) <= area*C_91*decay(n) for n in 1..oo", using=[eigenvalues, sandwich])

gp.define("c_92", "theta/exp(d + 1)")
gp.define("C_92", "(d + 2)*(1 + 2*log(1 + 1/noise^2) + C_91/noise^2)")
gp.define("tail_92(c, M)", "sum((c*n)^(-n), n, M + 1, oo)")

few_dimensions = gp.check("(92), dimensions", "dim(N) <= D(N) <= (d + 2)*N^d")
logarithm = gp.check("(92), logarithm", "log(1 + T/noise^2) <= (1 + 2*log(1 + 1/noise^2))*log(T) for T in 2..oo")
first_term = gp.check(
    "(92), head",
    "head(M) <= (d + 2)*(1 + 2*log(1 + 1/noise^2))*M^d*log(T) for T in 2..oo, M in 1..oo",
    using=[dimensions.at(N="M"), few_dimensions.at(N="M"), logarithm],
)
fast_decay = gp.check("(92), decay", "n^d*decay(n) <= (c_92*n)^(-n) for n in 1..oo")
one_term = gp.check(
    "(92), one degree",
    "0 <= lam(n)*dim(n)/area <= (d + 2)*C_91*(c_92*n)^(-n) for n in 1..oo",
    using=[eigenvalue_upper, few_dimensions.at(N="n"), fast_decay],
)
converges = gp.check("(92), convergence", "tail_92(c, M) >= 0 for c in (0, oo), M in 1..oo")
second_term = gp.check(
    "(92), tail",
    "spectral_tail(M) <= (d + 2)*C_91*tail_92(c_92, M) for M in 1..oo",
    using=[converges.at(c="c_92"), head_and_tail.at(T=1, noise=1), one_term],
)
simplified = gp.check(
    "(92)",
    "gain <= C_92*(M^d*log(T) + T*tail_92(c_92, M)) for T in 2..oo, M in 1..oo",
    using=[converges.at(c="c_92"), head_and_tail, first_term, second_term],
)

gp.define("tail_95(c, M)", "(c*M)^(-M)/log(c*M)")


@gp.lemma("(93)-(95)", "tail_92(c, M) <= tail_95(c, M) for c in (0, oo), M in 1..oo if c*M > 1")
def geometric(proof: Lemma) -> None:
    chain = proof.chain("tail_92(c, M)")
    chain.step("(93)", "<= sum((c*M)^(-n), n, M + 1, oo)")
    chain.step("(94)", "<= integral((c*M)^(-s), s, M, oo)")
    chain.step("(95)", "== tail_95(c, M)")


closed_tail = gp.check(
    "(96)",
    "gain <= C_92*(M^d*log(T) + T*tail_95(c_92, M)) for T in 2..oo, M in 1..oo if c_92*M > 1",
    using=[simplified, geometric.at(c="c_92")],
)

chosen = gp.block("for c in (0, oo), M in 1..oo, T in 3..oo if c*M > 1 and log(T) <= M*log(c*M)")
with_log_c = chosen.erratum(
    "(97)",
    printed="log(c*M) >= log(log(T)) - log(log(c*M))",
    repaired="log(c*M) >= log(c) + log(log(T)) - log(log(c*M))",
    note="F2. Taking logarithms in ln T <= M ln(c M) leaves ln c, which is negative whenever theta < e.",
    survives="Theorem 5.1 holds, with a larger C'.",
)
chosen.erratum(
    "(98)",
    printed="log(c*M) >= log(log(T))/(1 + K) > 0 for K in (0, oo) if log(log(c*M)) <= K*log(c*M)",
    repaired="log(c*M) >= log(log(T))/(1 + K) > 0 for K in (0, oo) if log(log(c*M)) - log(c) <= K*log(c*M)",
    using=[with_log_c],
    note="F2. K is the paper's C'. Its condition must also absorb ln c.",
    survives="Theorem 5.1 holds, with a larger C'.",
)

GIVEN_98 = "for K in (0, oo) if log(c*M) >= log(log(T))/(1 + K)"
gp.define("bound_99(c, M, K)", "T*(c*M)^(-log(T)/log(c*M))*(1 + K)/log(log(T))")
small_tail = [
    chosen.step("(99)", f"T*tail_95(c, M) <= bound_99(c, M, K) {GIVEN_98}"),
    chosen.step("(100)", f"bound_99(c, M, K) <= (1 + K)/log(log(T)) {GIVEN_98}"),
]
chosen.step(
    "(101), size of M",
    "M <= U*log(T)/log(c*M) <= U*(1 + K)*over_log(log(T)) for U in (0, oo), K in (0, oo)"
    " if M*log(c*M) <= U*log(T) and log(c*M) >= log(log(T))/(1 + K)",
)

gp.define("rate_101", "log(T)^(d + 1)/log(log(T))^d")
gp.define("bound_101(V, K)", "(V*over_log(log(T)))^d*log(T) + (1 + K)/log(log(T))")
power = gp.check("(101), power", "M^d <= u^d for M in 1..oo, u in [M, oo)")
assembled = gp.check(
    "(101)",
    "gain <= C_92*bound_101(V, K) for T in 3..oo, M in 1..oo, V in (0, oo), K in (0, oo)"
    " if c_92*M > 1 and log(T) <= M*log(c_92*M) and log(c_92*M) >= log(log(T))/(1 + K) and M <= V*over_log(log(T))",
    using=[closed_tail, power.at(u="V*over_log(log(T))"), *(step.at(c="c_92") for step in small_tail)],
    note="V is the paper's c^(U)*(1 + C').",
)
at_least_e = gp.check("(101), ln T/ln ln T", "over_log(s) >= e and 2*log(over_log(s)) >= log(s) for s in (1, oo)")
order = gp.check(
    "(101), order",
    "bound_101(V, K) <= (V^d + 1 + K)*rate_101 for T in 3..oo, V in (0, oo), K in (0, oo)",
    using=[at_least_e.at(s="log(T)")],
)

# The paper says that a suitable M exists. This is one, with C' = 1.
gp.define("M_chosen(c, s)", "ceil((2 + 1/c)*over_log(s))")
logarithm_of_M = gp.check("Theorem 5.1, ln(c M)", "log(u) >= log(q) >= 1 for q in [e, oo), u in [q, oo)")
choice = gp.check(
    "Theorem 5.1, a choice of M",
    "M >= 1 and c*M > 1 and s <= M*log(c*M) and log(c*M) >= log(s)/2 and M <= (3 + 1/c)*over_log(s)"
    " for c in (0, oo), s in (1, oo), M in [(2 + 1/c)*over_log(s), (2 + 1/c)*over_log(s) + 1]",
    using=[at_least_e, logarithm_of_M.at(u="c*M", q="over_log(s)")],
)
gp.define("C_51", "C_92*((3 + 1/c_92)^d + 2)")
on_sphere = gp.check(
    "Theorem 5.1, on the sphere",
    "gain <= C_51*rate_101 for T in 3..oo",
    using=[
        choice.at(c="c_92", s="log(T)", M="M_chosen(c_92, log(T))"),
        assembled.at(M="M_chosen(c_92, log(T))", V="3 + 1/c_92", K=1),
        order.at(V="3 + 1/c_92", K=1),
    ],
)

rescaled = gp.check(
    "Appendix F, rescaling",
    "kernel(radius*r, theta*radius^2) == kernel(r, theta) for radius in (0, oo), r in [0, 2]",
)
in_unit_ball = gp.assume(
    "The unit ball", "gain_on_ball(d, theta, noise, T, 1) <= gain", source="Lemma 9 of Iwazaki (2025b)"
)
dilation = gp.assume(
    "Dilation of a ball",
    "gain_on_ball(d, theta*radius^2, noise, T, radius) == gain_on_ball(d, theta, noise, T, 1) for radius in (0, oo)",
    reason="the dilation maps designs to designs with the same kernel matrix",
)
on_any_ball = gp.check(
    "Theorem 5.1, on a ball",
    "gain_on_ball(d, theta*radius^2, noise, T, radius) <= C_51*rate_101 for T in 3..oo, radius in (0, oo)",
    using=[dilation, in_unit_ball, on_sphere],
)
gp.gap(
    "Appendix F, compact sets",
    "G5. Theorem 5.1 is stated for every compact set, and proved for subsets of the unit ball. A ball of radius R is"
    " the unit ball with theta/R^2 for theta.",
    repairs=[rescaled, on_any_ball],
    survives="Theorem 5.1 holds, with a constant that also depends on the radius.",
)
