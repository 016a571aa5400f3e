"""Section 3: the two theorems, from Appendix E. Their constants are explicit in those of the cited results."""

from verify import cases

from .appendix_e1 import lower_bound
from .appendix_e2 import direct, too_few
from .notation import gp

simple_regret = gp.check(
    "Theorem 3.1",
    "T >= c_9*sigma^2/eps^2*over_log(L)^d*log(1/delta) if L >= L_9 and risk(1, eps) <= delta",
    using=[lower_bound.at(goal=1)],
    covers=["Theorem 3.1", "(9)"],
)

gp.define("c_10", "sqrt(c_9/(3^d + c_9))")
gp.define("log_X_10", "3*L_9 + 9*d^2")
gp.define("eps_89", "c_10*root_83(log_X)")

small_constant = gp.check("(89), constant", "0 < K <= 1 and 3^d*K^2 < c for c in (0, oo) where K = sqrt(c/(3^d + c))")
chosen = gp.check(
    "(89)",
    "risk(2, K*root_83(log_X)) > delta for K in (0, 1] if 3^d*K^2 < c_9 and log_X >= log_X_10",
    using=[
        direct,
        too_few.at(c="c_9", u="log_X", s="log(B/(K*root_83(log_X)))"),
        lower_bound.at(goal=2, eps="K*root_83(log_X)"),
    ],
    by=cases("risk(2, K*root_83(log_X)) > delta"),
)
cumulative_regret = gp.check(
    "Theorem 3.2",
    "risk(2, eps_89) > delta and T*eps_89/2 >= c_10/2*sqrt(T*sigma^2*over_log(log_X)^d) if log_X >= log_X_10",
    using=[small_constant.at(c="c_9"), chosen.at(K="c_10")],
    covers=["Theorem 3.2", "(10)"],
    note="R_T exceeds T*eps_89/2 with probability above delta. That is sqrt(ln(1/delta)) times the bound (10).",
)
