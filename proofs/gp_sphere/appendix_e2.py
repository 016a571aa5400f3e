"""Appendix E.2: the choice of eps. K stands for C-tilde, and X for B^2*T/(sigma^2*ln(1/delta))."""

from verify import cases

from .appendix_e1 import HARD, OVERLAP, enough_steps, log_delta
from .notation import gp

gp.define("log_X", "log(B^2*T/(sigma^2*log(1/delta)))")
gp.define("bound_81(K)", "(centres - 1)*sigma^2/(2*eps^2*K)*confidence")
gp.define("root_83(s)", "sqrt(sigma^2/T*over_log(s)^d*log(1/delta))")

hard = gp.block(f"for goal in 2..2, w in (0, pi) if {HARD}")
needed = hard.step("(81)", f"T >= bound_81(K) {OVERLAP} and risk(goal, eps) <= delta", using=[enough_steps])
hard.step(
    "(82)",
    f"risk(goal, eps) > delta {OVERLAP} and T < bound_81(K)",
    using=[needed],
    by=cases("risk(goal, eps) > delta"),
)
squaring = gp.check("(83), squaring", "u^2 < v^2 for u in (0, oo), v in (u, oo)")
gp.check(
    "(83)",
    "T < (M - 1)*sigma^2/(2*eps^2*K)*confidence for K in (0, oo), c in (0, oo), s in (1, oo), M in 1..oo"
    " if M - 1 >= c*over_log(s)^d and eps < sqrt(c/(10*K))*root_83(s)",
    using=[log_delta, squaring.at(u="eps", v="sqrt(c/(10*K))*root_83(s)")],
    note="s is ln(B/eps), c the constant in the order of M, and sqrt(c/(10*K)) a valid C-tilde.",
)
gp.definition("(84)", note="The equation that chooses eps.")
gp.check(
    "(85)",
    "K/2*root_83(s)/B == K/2*sqrt(sigma^2*log(1/delta)/B^2)*sqrt(over_log(s)^d/T) for K in (0, oo), s in (1, oo)",
)

gp.define("second_86(c, s)", "d/2*log(c^(2/d)*over_log(s))")
logarithms = gp.erratum(
    "(86)",
    printed="log(B/(K/2*root_83(s))) == log_X/2 - second_86(2/K, s) for K in (0, oo), s in (1, oo)",
    repaired="log(B/(K/2*root_83(s))) == log_X/2 - second_86(K/2, s) for K in (0, oo), s in (1, oo)",
    note="F6. The constant inside the logarithm is upside down. s is ln(B/eps), and the left side is by (84).",
    survives="(87) and Theorem 3.2 hold.",
)
second_term = gp.check("(87), second term", "second_86(K/2, s) <= s/2 for K in (0, 2], s in [e, oo) if s >= d^2")
gp.check(
    "(87)",
    "log_X/3 <= s for K in (0, 2], s in [e, oo) if s >= d^2 and s == log(B/(K/2*root_83(s)))",
    using=[logarithms, second_term],
    note="The last hypothesis is (84), and s >= d^2 says that B/eps is large.",
)
increasing = gp.check("(88), t/ln t", "over_log(s) <= over_log(t) for s in [e, oo), t in [s, oo)")
a_third = gp.check(
    "(88), a third",
    "over_log(u)/3 <= over_log(s) for u in [3*e, oo), s in [u/3, oo)",
    using=[increasing.at(s="u/3", t="s")],
)
gp.check(
    "(88)",
    "K/3^(d/2)/2*root_83(u) <= K/2*root_83(s) for K in (0, oo), u in [3*e, oo), s in [u/3, oo)",
    using=[a_third],
    note="u is ln X, and the right side is eps by (84). So C-hat is C-tilde/3^(d/2).",
)

# G3. Taking (89) as the definition of eps avoids the equation (84).
direct = gp.check(
    "(89), ln(B/eps)",
    "log(B/(K*root_83(log_X))) >= log_X/3 for K in (0, 1] if log_X >= 9*d^2",
    using=[gp.check("(89), logarithms", "d*log(over_log(u)) <= u/3 for u in [9*d^2, oo)").at(u="log_X")],
)
gp.erratum(
    "Appendix E.2, the root of (84)",
    printed="s >= u/3 for s in (1, oo) if u >= 14 where d = 1, u = 2*(s + second_86(1/2, s))",
    repaired="log(B/(K*root_83(log_X))) >= log_X/3 for K in (0, 1] if log_X >= 9*d^2",
    using=[direct],
    note="G3. However large u = ln X is, (84) has a root with B/eps close to e, at which (87) fails. The repair"
    " defines eps by (89).",
    survives="Theorem 3.2 holds.",
)
too_few = gp.check(
    "(89), contradiction",
    "T < c*sigma^2/(K*root_83(u))^2*over_log(s)^d*log(1/delta)"
    " for c in (0, oo), K in (0, oo), u in [3*e, oo), s in [u/3, oo) if 3^d*K^2 < c",
    using=[a_third],
)
