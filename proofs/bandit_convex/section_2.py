"""Section 2: the information matrices, Lemma 2.2 and Theorem 2.3."""

from typing import NamedTuple

from verify.audit.checks import Check

from . import cited, section_3_1, section_3_2
from .notation import ANY_EPS, paper, quantity

paper.definition("(9)", note="the entries of W have variance 1/d, and those of u have variance 1/(16*d)")
paper.check("(11)", f"0 < p_t < 1 {ANY_EPS}")
paper.check(
    "(12)",
    f"outer(grad(f(a1, a2), u), grad(f(a1, a2), u)) == eps^2*p_t^2*outer(a1, a1) >= 0 {ANY_EPS}",
    note="Each term of the sum.",
)

paper.define("K_of(J: matrix)", "partial_trace(J, d)/d^2")
paper.check("(13): K_0 = I", "K_of(d*eye(d^2)) == eye(d)")
paper.check("(13): K is semidefinite", "K_of(J) >= 0 for J in R^(d^2 x d^2) if J >= 0")
paper.check("(13): the trace of K", "trace(K_of(J)) == trace(J)/d^2 for J in R^(d^2 x d^2)")
paper.check(
    "(13): the quadratic form of K",
    "dot(v, K_of(outer(vec(S), vec(S)))*v) == norm(S*v)^2/d^2 for v in R^d, S in R^(d x d)",
    note="S is the score. Both sides are then averaged.",
)
paper.check(
    "Lemma 2.2: a learned direction costs one unit",
    "dot(v, (K_star - I)*v) >= 1 for v in R^d, K, K_star in R^(d x d)"
    " if norm(v) == 1 and K <= 4*K_star and dot(v, K*v) >= 8",
)

# Theorem 2.3. The sums run over the floor(d/2) largest eigenvalues of K_star.
quantity("exploited")  # E[1_S sum(1/lambda_i)]
quantity("explored")  # E[1_S sum(lambda_i - 1)]
each_direction = paper.check("Theorem 2.3, step (a)", "(x - 1) + 1/x >= 1 for x in [1, oo)")
paper.check("Theorem 2.3: equal prefactors", "d/r2 == d^2*r2/log(e*d)^2 == d^(3/2)/log(e*d)")
averages = paper.assume(
    "Theorem 2.3, on average",
    "tension >= d*exploited and cost >= explored and exploited + explored >= floor(d/2)*informed",
    reason="the expectations of inequalities that hold at each point of S_n",
    using=[cited.von_neumann, each_direction],
    extra=True,
)

paper.constant("C_16", "10.001", note="tension <= C_16*eps^2*r^2*n for d >= 50")
rare_event = paper.check("Theorem 2.3: the rare event is negligible", "exp(-c_30*d) <= r2/10000 for d in 50..oo")
few_queries = paper.check(
    "Theorem 2.3: the exploitation bound",
    "exploited <= C_16*g^2*n*d/rate(d, eps) for d in 50..oo",
    using=[section_3_2.tension_bound, rare_event, averages],
)
many_directions = paper.check(
    "Theorem 2.3: the directions to learn",
    "exploited + explored >= 0.245*d for d in 50..oo if risk <= c1_at(d)",
    using=[averages, section_3_1.lemma_2_1],
)


class Route(NamedTuple):
    """A constant for (34), and the names of those that follow from it."""

    suffix: str
    is_extra: bool
    envelope: Check

    def label(self, item: str) -> str:
        return f"{item} with explicit constants" if self.is_extra else item

    def text(self, statement: str) -> str:
        return statement.replace("@", self.suffix)


# As printed, the constants depend on those of Doob and Pinelis, which have no value. The explicit route avoids both.
PRINTED = Route("_cited", False, section_3_2.envelope)
EXPLICIT = Route("", True, section_3_2.explicit_envelope)
paper.define("c2_block_cited", "0.245/(C_16 + C_34_cited)")
paper.constant("c2_block", "2/129", note="The c2 in Theorem 2.3, for d >= 50")


def _theorem_2_3(route: Route) -> Check:
    exploration = paper.check(
        route.label("Theorem 2.3: the exploration bound"),
        route.text("explored <= C_34@*g^2*n*d/rate(d, eps) for d in 50..oo"),
        using=[route.envelope, averages],
        extra=route.is_extra,
    )
    return paper.check(
        route.label("Theorem 2.3"),
        route.text("g^2*n >= c2_block@*rate(d, eps) for d in 50..oo if risk <= c1_at(d)"),
        covers=["Theorem 2.3", "Lemma B.1"],
        using=[few_queries, exploration, many_directions],
        extra=route.is_extra,
    )


THEOREM_2_3 = {route: _theorem_2_3(route) for route in (PRINTED, EXPLICIT)}
