"""Appendix B: expected regret. mean(1) and mean(2) are the suprema of E[r_T] and of E[2*R_T/T]."""

from .appendix_e2 import increasing
from .notation import gp
from .section_3 import cumulative_regret, simple_regret

gp.define("worst_mean(goal, d, theta, sigma, T, B)", "unknown")
gp.define("mean(goal)", "worst_mean(goal, d, theta, sigma, T, B)")
markov = gp.assume(
    "Markov's inequality", "r*risk(goal, r) <= mean(goal) for r in (0, oo)", reason="regret is not negative"
)

gp.erratum(
    "Appendix B, the chain for Corollary B.1",
    printed="r*p > (p + q)*6*eps for r in (6*eps, oo), p in [1/6, 1], q in [0, 1 - p]",
    repaired="r*p > p*6*eps >= eps for r in (6*eps, oo), p in [1/6, 1]",
    note="F9. The regret is r with probability p, and 6*eps with probability q. The chain has P(r_T >= 6 eps) where it"
    " needs P(r_T > 6 eps), and ends with = for >=.",
    survives="Corollary B.1 holds.",
)

shifted = gp.check(
    "Corollary B.1, a constant inside the logarithm",
    "over_log(u)^d >= over_log(s)^d/2^d for s in [6, oo), u in [s - 2, s]",
    using=[increasing.at(s="s/2", t="u")],
)
gp.check(
    "Corollary B.1",
    "T >= c_9/(36*2^d)*sigma^2/eps^2*over_log(L)^d if L >= L_9 + 6 and mean(1) <= eps",
    using=[
        markov.at(goal=1, r="6*eps"),
        simple_regret.at(eps="6*eps", delta="1/6"),
        shifted.at(s="L", u="log(B/(6*eps))"),
    ],
    covers=["Corollary B.1", "(26)"],
    note="Theorem 3.1 is proved for every eps, so it applies at 6*eps even above 1/2.",
)

gp.define("log_snr", "log(B^2*T/sigma^2)")
gp.define("log_X_sixth", "log(B^2*T/(sigma^2*log(1/(1/6))))")
gp.define("eps_at_sixth(K, s)", "K*sqrt(sigma^2/T*over_log(s)^d*log(1/(1/6)))")
close = gp.check("Corollary B.2, logarithms", "log_snr - 1 <= log_X_sixth <= log_snr")
from_level = gp.check(
    "Corollary B.2, at delta = 1/6",
    "mean(2) >= eps_at_sixth(c_10, log_X_sixth)/6 if log_X_sixth >= log_X_10",
    using=[cumulative_regret.at(delta="1/6"), markov.at(goal=2, r="eps_at_sixth(c_10, log_X_sixth)")],
)
rates = gp.check(
    "Corollary B.2, rates",
    "T*eps_at_sixth(K, u)/12 >= K/(12*2^(d/2))*sqrt(T*sigma^2*over_log(s)^d)"
    " for K in (0, oo), s in [6, oo), u in [s - 1, s]",
    using=[shifted],
)
gp.check(
    "Corollary B.2",
    "T*mean(2)/2 >= c_10/(12*2^(d/2))*sqrt(T*sigma^2*over_log(log_snr)^d) if log_snr >= log_X_10 + 1",
    using=[close, from_level, rates.at(K="c_10", s="log_snr", u="log_X_sixth")],
)
