"""Section 5: Theorem 5.2 and the remarks on tightness. Theorem 5.1 is in Appendix C, and Lemma 5.3 in Appendix B."""

from . import gaussians
from .notation import paper
from .section_4 import LOWER_BOUNDS

paper.definition("Algorithm 1", note="E2B: `learners.explore_twice`")
paper.definition("Algorithm 2", note="TubeLearn: `learners.tube_learn`")

paper.erratum(
    "The last sentence of Theorem 5.1",
    printed="d*moment(2)/(16*d) > alpha for alpha in (0, 1]",
    repaired="d*moment(2)/(16*d) > alpha for alpha in (0, c1]",
    survives="The left side is the risk of the estimate 0, which needs no query. So no lower bound matches (42) unless"
    " alpha < 1/16. Theorem 2.3 gives one for alpha <= c1. The bound (42) is not affected.",
)
paper.check(
    "Theorem 5.1: the rates agree at the r of (10)",
    "min(d^2/min(sqrt(r2), 1)^2, d^(5/2)) == d^(5/2)/log(e*d) for d in 13..oo",
)
needs_the_matrix = paper.check(
    "The action (u, 0) is far from optimal",
    "f(u, zeros(d)) - f_min >= eps*(norm(W*u)/r - log(2))",
)
paper.gap(
    "The claim of tightness, Sections 1.2 and 5.3",
    "Theorem 5.1 counts the queries that estimate u. It gives no eps-optimal action and no bound on regret: at the r"
    " of (10) Algorithm 1 learns nothing of W, and the action (u, 0) has a gap of about eps/(4*r), which is unbounded"
    " in d. So it does not show that this prior cannot give a larger lower bound on regret.",
    repairs=[needs_the_matrix],
    survives="No theorem rests on the wider claim.",
)

# Theorem 5.2.
paper.constant("c0_free", "lam*c0", note="The c0 in Theorem 5.2")
paper.define("c2_free_cited", "c2_cited/lam^2")
paper.constant("c2_free", "c2/lam^2", note="The c2 in Theorem 5.2")
paper.define("C_free_cited", "256*c_eps_cited/lam^2")
paper.constant("C_free", "2865", note="Theorem 5.2 holds for d >= 100 and T >= C_free*d^3/log(e*d)")
for _route, (_estimation, _regret) in LOWER_BOUNDS.items():
    paper.check(
        _route.label("Theorem 5.2: estimation"),
        _route.text("WORST(d, n, lam) >= c0_free*eps for d in 100..oo if n < c2_free@*rate(d, eps)"),
        covers=["(43)", "Theorem 5.2"],
        using=[_estimation.at(g="lam")],
        extra=_route.is_extra,
    )
    paper.check(
        _route.label("Theorem 5.2: regret"),
        _route.text(
            "REGRET(d, n, lam) >= c_regret@*d^(5/4)*sqrt(n/log(e*d)) for d in 100..oo, n in 1..oo"
            " if n >= C_free@*d^3/log(e*d)"
        ),
        covers=["(44)", "Theorem 5.2"],
        using=[_regret.at(g="lam")],
        extra=_route.is_extra,
    )

one_round = paper.check(
    "(48) for one round",
    "integral(normpdf(z)*log(normpdf(z)/normpdf(z + x)), z, -oo, oo) == x^2/2 for x in R",
    extra=True,
)
paper.assume(
    "(48)",
    reason="the chain rule for relative entropy",
    using=[one_round, gaussians.moments, "(47) inside the ball", "(47) outside the ball"],
)

paper.conjecture("Conjecture 5.4", note="The paper leaves it open: the minimax regret is of order d^(3/2)*sqrt(T).")
