"""Section 4: the bounded prior, Theorem 1.1 and Corollary 1.2. With g = lam, the same steps give Theorem 5.2."""

from typing import Unpack

from verify import cases, via
from verify.audit.checks import Check, Options

from . import appendix_a, cited, gaussians
from .notation import BOUNDED, paper, quantity
from .section_2 import THEOREM_2_3, Route

paper.definition("(37)", note="the event opnorm(W) <= 4 and norm(u) <= 3/8")

# Lemma 4.1.
quantity("bounded", of="d")  # the probability of (37)
paper.constant("c_41", "(5/4 - log(9/4))/2", note="The best c in Lemma 4.1, where C = 2 serves")
paper.check("Lemma 4.1: the best rate", "c_41 == chi2_rate(9/4)", using=[gaussians.rate_is_best], extra=True)
union = paper.assume(
    "The union bound for (37)",
    "1 - opnorm_tail(4*sqrt(d)) - chi2_tail(d, 9/4*d) <= bounded <= 1",
    reason="sqrt(d)*W has standard Gaussian entries, and 16*d*|u|^2 is chi-square",
    using=[gaussians.chi2_tails],
)
large_matrix = paper.check(
    "Lemma 4.1: the matrix", "opnorm_tail(4*sqrt(d)) <= exp(-2*d)", using=[cited.operator_norm_tail.at(t="2*sqrt(d)")]
)
paper.check(
    "Lemma 4.1",
    "bounded >= 1 - exp(-2*d) - exp(-c_41*d) >= 1 - 2*exp(-c_41*d)",
    covers=["Lemma 4.1", "Lemma A.2"],
    using=[union, large_matrix, gaussians.chernoff.at(k=0, y="9/4")],
)

# Lemma 4.2. The first step puts the parameters of (10) inside those of the others.
in_the_event = paper.block(BOUNDED)
parameters = paper.check("Lemma 4.2: the parameters", "eps^2/r2 <= 1/256 and eps <= 1/16 and sqrt(r2) >= 16*eps")
paper.constant("varrho", "3*sqrt(5)/8", note="A bound on the norm of the minimiser")
offset = in_the_event.step(
    "Lemma 4.2: the second block of the minimiser", "norm(centre(u)) <= 8*eps/r*opnorm(W)*norm(u) <= 2*norm(u)"
)
feasible = in_the_event.step(
    "Lemma 4.2: the minimiser is feasible",
    "size(u, centre(u))^2 <= 5*norm(u)^2 < 1 and size(u, centre(u)) <= varrho",
    using=[offset],
    by=via("norm(centre(u))^2 <= 4*norm(u)^2"),
)
paper.constant("c_38", "growth(3/8)", note="The best c in (38) and (46)")
quadratic_gap = in_the_event.step(
    "(38)",
    "f(a1, a2) - f_min >= c_38*eps*norm(a1 - u)^2",
    covers=["(38)", "Lemma 4.2"],
    using=[appendix_a.quadratic_gap.at(y="3/8")],
)
lipschitz = in_the_event.step(
    "Lemma 4.2: f is 1-Lipschitz on the ball",
    "f(a1, a2) - f(b1, b2) <= distance if size(a1, a2) <= 1 and size(b1, b2) <= 1",
    using=[appendix_a.lipschitz],
)

# Lemma 4.3.
quantity("bounded_risk")  # E_b |u_hat - u|^2
quantity("projected_risk")  # the same for the projection of u_hat
quantity("outside")  # the part of the Gaussian risk that is off the event (37)
projection = paper.check(
    "Lemma 4.3: projection brings the estimate nearer",
    "1 < (2 - 3/8)^2 <= norm(a1 - u)^2 and norm(2/norm(a1)*a1 - u)^2 <= norm(a1 - u)^2"
    " if norm(a1) >= 2 and norm(u) <= 3/8",
)
crude = paper.check("Lemma 4.3: the loss off the event", "norm(a1 - u)^2 <= 8 + 2*norm(u)^2 if norm(a1) <= 2")
conditioning = paper.assume(
    "The two experiments agree on the event (37)",
    "risk == bounded*projected_risk + outside and 0 <= projected_risk <= bounded_risk",
    reason="the law of a trajectory given the parameters is the same in both",
    using=[projection, "(47) inside the ball", "(47) outside the ball"],
)
split = paper.check("(40)", "risk <= bounded_risk + outside", using=[conditioning, union])
off_the_event = paper.assume(
    "The risk off the event (37)",
    "outside <= (8 + 2/16)*opnorm_tail(4*sqrt(d)) + 8*chi2_tail(d, 9/4*d) + 2/16*chi2_tail(d + 2, 9/4*d)",
    reason="W and u are independent, and 16*d*|u|^2 is chi-square",
    using=[crude, gaussians.chi2_tails],
)
paper.define("transfer(k)", "65/8*exp(-2*k) + 265/32*exp(-c_41*k)")
paper.constant("C_39", "525/32", note="The C in (39), where c = c_41")
lemma_4_3 = paper.check(
    "(39)",
    "risk <= bounded_risk + transfer(d) <= bounded_risk + C_39*exp(-c_41*d)",
    covers=["(39)", "Lemma 4.3"],
    using=[split, off_the_event, large_matrix, *(gaussians.chernoff.at(k=k, y="9/4") for k in (0, 2))],
)

# Theorem 1.1.
quantity("gap")  # the mean loss of the output above the minimum, under the bounded prior
quantity("worst", of="d, n, g")  # its largest gap over the class in dimension d: on R^d if g = lam, else the ball
quantity("regret", of="d, n, g")  # its largest regret. The learner is arbitrary, so this bounds (2)
mean_gap = paper.assume(
    "The mean of (38) and of (46)",
    "gap >= g*c_38*eps*bounded_risk",
    reason="the expectation of an inequality that holds at each point",
    using=[quadratic_gap, parameters, "(46)"],
)
paper.constant("c0", "1/596", note="The c0 in Theorem 1.1, for d >= 100")
room = paper.check(
    "Theorem 1.1: the room left by the transfer",
    "c1_at(d) >= 0.007099 and transfer(d) <= 0.000142 and c_38*(0.007099 - 0.000142) >= c0 for d in 50..oo",
)
large_risk = paper.check(
    "Theorem 1.1: a large risk gives a large gap",
    "gap >= g*c0*eps for d in 50..oo if risk > c1_at(d)",
    using=[mean_gap, lemma_4_3, room],
    by=via("bounded_risk >= 0.007099 - 0.000142", "c_38*bounded_risk >= c0"),
)

shrinks = paper.check(
    "Theorem 1.1: dropping coordinates is 1-Lipschitz",
    "norm(P*x)^2 <= norm(x)^2 and norm(transpose(P)*y) == norm(y) and P*transpose(P)*y == y"
    " for k in 1..d, P in R^(k x d), x in R^d, y in R^k if P*transpose(P) == eye(k)",
    by=via("dot(x - transpose(P)*P*x, x - transpose(P)*P*x) >= 0"),
)
padding = paper.check(
    "Theorem 1.1: padding costs a constant", "rate(floor(d/2), eps) >= 2^(-5/2)*rate(d, eps) for d in 10..oo"
)
reduction = paper.assume(
    "A supremum is at least an average",
    "worst >= GAP(floor(d/2), eps, n, g) for d in 2..oo",
    reason="a learner in dimension d is one in dimension 2*floor(d/2), and the bounded prior lies in the class",
    using=[
        *(shrinks, parameters, feasible, lipschitz, appendix_a.convex, appendix_a.minimiser),
        *(f"Lemma 5.3: {part}" for part in ("g is convex", "g is 1/2-Lipschitz", "the minimiser of f minimises g")),
    ],
)

# Corollary 1.2.
online_to_batch = paper.assume(
    "The average action",
    "regret >= n*worst",
    reason="Jensen's inequality: the learner that outputs its average action has a gap of at most regret/n",
)
paper.define("c2_cited", "2^(-5/2)*c2_block_cited")
paper.define("c_eps_cited", "c2_cited/2")
paper.define("c_regret_cited", "c0*sqrt(c_eps_cited)")
paper.constant("c2", "1/365", note="The c2 in Theorem 1.1, for d >= 100")
paper.constant("c_eps", "1/366", note="The constant in (41)")
paper.constant("c_regret", "8.77e-5", note="The c in Corollary 1.2 and Theorem 5.2")
paper.constant("C_regret", "100", note="The C in Corollary 1.2")
paper.define("tuned(x)", "sqrt(x*d^(5/2)/(g^2*n*log(e*d)))")
tuning = paper.check(
    "(41)",
    "tuned(x) <= 1/(16*d^(1/4)) and g^2*n == x*rate(d, tuned(x)) and g*tuned(x)*n == sqrt(x)*d^(5/4)*sqrt(n/log(e*d))"
    " for n in 1..oo, x in (0, oo) if g^2*n >= 256*x*d^3/log(e*d)",
)


def _lower_bounds(route: Route) -> tuple[Check, Check]:
    """For every g."""

    def check(label: str, statement: str, **options: Unpack[Options]) -> Check:
        options["extra"] = route.is_extra
        return paper.check(route.label(label), route.text(statement), **options)

    even = check(
        "Theorem 1.1 in dimension 2*d",
        "gap >= g*c0*eps for d in 50..oo if g^2*n < c2_block@*rate(d, eps)",
        using=[THEOREM_2_3[route], large_risk],
        by=cases("risk > c1_at(d)"),
    )
    estimation = check(
        "Theorem 1.1 for every g",
        "worst >= g*c0*eps for d in 100..oo if g^2*n < c2@*rate(d, eps)",
        using=[padding, reduction, even.at(d="floor(d/2)")],
        by=via(route.text("g^2*n < c2_block@*rate(floor(d/2), eps)"), "eps <= 1/(16*floor(d/2)^(1/4))"),
    )
    regret = check(
        "Corollary 1.2 for every g",
        "regret >= c_regret@*d^(5/4)*sqrt(n/log(e*d)) for d in 100..oo, n in 1..oo if g^2*n >= 256*c_eps@*d^3/log(e*d)",
        using=[tuning.at(x=route.text("c_eps@")), online_to_batch, estimation.at(eps=route.text("tuned(c_eps@)"))],
    )
    check(
        "Theorem 1.1",
        "WORST(d, n, 1) >= c0*eps for d in 100..oo if n < c2@*rate(d, eps)",
        covers=["(3)", "Theorem 1.1"],
        using=[estimation.at(g=1)],
    )
    check(
        "Corollary 1.2",
        "REGRET(d, n, 1) >= c_regret@*d^(5/4)*sqrt(n/log(e*d)) for d in C_regret..oo, n in 1..oo"
        " if n >= C_regret*d^3/log(e*d)",
        covers=["(4)", "Corollary 1.2"],
        using=[regret.at(g=1)],
    )
    return estimation, regret


LOWER_BOUNDS = {route: _lower_bounds(route) for route in THEOREM_2_3}
