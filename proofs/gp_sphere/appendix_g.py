"""Appendix G: the same construction on the line, under a Gaussian measure. As in the paper, a = 1/(4*variance)."""

from verify import each, induction

from .notation import gp

gp.define("c_G", "sqrt(a^2 + 2*a/theta)")
gp.define("A_G", "a + 1/theta + c_G")
gp.define("density(t)", "sqrt(2*a/pi)*exp(-2*a*t^2)")
gp.define("phi_hat(n, t)", "exp(-(c_G - a)*t^2)*hermite(n, sqrt(2*c_G)*t)")
gp.define("c_n(n)", "1/sqrt(sqrt(a/c_G)*2^n*factorial(n))")
gp.define("phi(n, t)", "c_n(n)*phi_hat(n, t)", label="(104)")
gp.define("b_G(N, t)", "sum(phi(n, t)*phi(n, 0), n, 0, N)", label="(105)")

line = gp.block("for a in (0, oo)")
line.assume(
    "(102)-(103)",
    "integral(kernel(x - t, theta)*phi_hat(n, t)*density(t), t, -oo, oo)"
    " == sqrt(2*a/A_G)*(1/(theta*A_G))^n*phi_hat(n, x) for n in 0..oo",
    source="Section 4.3.1 of Rasmussen and Williams (2005)",
    instances={"a": [1], "theta": ["2/3"], "n": range(4)},
)
line.assume(
    "(104), normalisation",
    "integral(phi(n, t)^2*density(t), t, -oo, oo) == 1 for n in 0..oo",
    source="the orthogonality of Hermite polynomials, Chapter 22 of Abramowitz and Stegun (1968)",
    instances={"n": range(5)},
)

gp.define("front_107", "sqrt(c_G/a)*exp(-(c_G - a)*x^2)")
gp.define("hermite_sum(N, u)", "sum(hermite(n, u)*hermite(n, 0)/(2^n*factorial(n)), n, 0, N)")
gp.define("darboux(N, u)", "(hermite(N, 0)*hermite(N + 1, u) - hermite(N, u)*hermite(N + 1, 0))/u")
gp.define(
    "one_term_109(N, u)",
    "piecewise(mod(N, 2) == 1, -hermite(N + 1, 0)/u*hermite(N, u), hermite(N, 0)/u*hermite(N + 1, u))",
)

chain = line.chain("b_G(N, x) for N in 0..oo")
chain.step("(106)", "== sum(c_n(n)^2*exp(-(c_G - a)*x^2)*hermite(n, sqrt(2*c_G)*x)*hermite(n, 0), n, 0, N)")
chain.step("(107)", "== front_107*hermite_sum(N, sqrt(2*c_G)*x)")

UNUSED = "The factor cancels in (105), and no theorem uses it."
AWAY_FROM_0 = "for N in 0..oo, u in R if u != 0"
christoffel = gp.erratum(
    "(108)",
    printed=f"hermite_sum(N, u) == darboux(N, u)/(2^N*factorial(N)) {AWAY_FROM_0}",
    repaired=f"hermite_sum(N, u) == darboux(N, u)/(2^(N + 1)*factorial(N)) {AWAY_FROM_0}",
    by=induction("N"),
    note="F7. The Christoffel-Darboux formula has 2^(N+1) for 2^N. Here u is sqrt(2c) x, and both sides are divided by"
    " the factor in front of the sum in (107).",
    survives=UNUSED,
)
by_parity = gp.check("(109), parity", f"darboux(N, u) == one_term_109(N, u) {AWAY_FROM_0}")
gp.erratum(
    "(109)",
    printed=f"hermite_sum(N, u) == one_term_109(N, u)/(2^N*factorial(N)) {AWAY_FROM_0}",
    repaired=f"hermite_sum(N, u) == one_term_109(N, u)/(2^(N + 1)*factorial(N)) {AWAY_FROM_0}",
    using=[christoffel, by_parity],
    note="F7. It has the factor of (108).",
    survives=UNUSED,
)

gp.erratum(
    "Appendix G.1, the peak",
    printed="abs(b_G(N, x)) <= b_G(N, 0) for N in 1..6 where a = 1, theta = 2/3",
    repaired="abs(exp(-(c_G - a)*x^2)*hermite_sum(N, sqrt(2*c_G)*x)) <= hermite_sum(N, 0)"
    " for N in 1..6, x in [-1, 1] where a = 1, theta = 2/3",
    note="F11. Property 1 fails on the whole line, where the kernel carries a factor exp(a x^2). The unit interval"
    " needs it only on [-1, 1], where the repair checks it for low degrees.",
    by=each("N"),
    survives="No theorem uses it.",
)
gp.assume("Appendix G.2", source="Theorem III of Widom (1964). No proof uses it")
