"""Appendix D.3: the norm of the hard function. R stands for B/eps, and q for A/a."""

from verify import induction

from .appendix_h3 import dimensions, legendre_at_one, peak, squares, summed
from .notation import gp
from .section_2 import eigenvalue_lower, eigenvalue_positive, eigenvalues

# b_{N,z}(z) is written in its closed form, which (48) proves.
gp.define("height(N)", "D(N)/area")
gp.define("alpha(N, n, j)", "2*eps*Y(n, j, z)/(height(N)*sqrt(lam(n)))")
gp.define("weighted(N)", "sum(sum((Y(n, j, z)/sqrt(lam(n)))^2, j, 1, dim(n)), n, 0, N)")
gp.define("unweighted(N)", "sum(sum(Y(n, j, z)*Y(n, j, z), j, 1, dim(n)), n, 0, N)")
gp.define("rkhs_norm(d, theta, eps, N)", "unknown")
gp.define("norm(N)", "rkhs_norm(d, theta, eps, N)")

by_terms = gp.check(
    "(45), by terms",
    "sum(sum(alpha(N, n, j)*sqrt(lam(n))*Y(n, j, x), j, 1, dim(n)), n, 0, N) == 2*eps*b(N, x, z)/height(N)",
)
gp.check(
    "(45)",
    "f(N, x, z) == sum(sum(alpha(N, n, j)*sqrt(lam(n))*Y(n, j, x), j, 1, dim(n)), n, 0, N)",
    using=[peak, by_terms],
)
mercer = gp.assume(
    "Theorem 2.7",
    "norm(N) == sqrt(sum(sum(alpha(N, n, j)^2, j, 1, dim(n)), n, 0, N))",
    source="Mercer's representation, Theorem 4.2 of Kanagawa et al. (2018), for the expansion (45)",
    using=[eigenvalues],
)
by_mercer = gp.check("(46)", "norm(N) == 2*eps/height(N)*sqrt(weighted(N))", using=[mercer, eigenvalue_positive])
gp.check(
    "(48)",
    "b(N, z, z) == unweighted(N) == sum(dim(n)*P(n, 1), n, 0, N)/area == sum(dim(n), n, 0, N)/area",
    using=[summed, legendre_at_one, squares],
)
by_degree = gp.check("(46), by degree", "weighted(N) == sum(dim(n)/lam(n), n, 0, N)/area", using=[squares], extra=True)
exact_norm = gp.check(
    "(46), exact norm",
    "norm(N) == 2*eps/D(N)*sqrt(area*sum(dim(n)/lam(n), n, 0, N))",
    using=[by_mercer.at(z=0), by_degree.at(z=0)],
    extra=True,
)

next_is_smaller = gp.erratum(
    "Appendix D.3, monotonicity",
    printed="lam_lower(n + 1) <= lam_lower(n) for n in 0..oo if n + d >= 2",
    repaired="lam(n + 1) <= lam(n) for n in 0..oo",
    note="F4. (47) is justified by the monotonicity of the lower bounds, which fails for small theta. The eigenvalues"
    " themselves decrease.",
    survives="(47) is true as printed.",
)
last_is_least = gp.check(
    "(47), eigenvalues",
    "lam(n) >= lam(N) for n in 0..oo, N in n..oo",
    using=[next_is_smaller.at(n="N")],
    by=induction("N"),
)
above_bound = gp.check(
    "(47), lower bound", "lam(n) >= lam_lower(N) for n in 0..N", using=[last_is_least, eigenvalue_lower.at(n="N")]
)
termwise = gp.check(
    "(47), under the root",
    "0 <= sum(dim(n)/lam(n), n, 0, N) <= sum(dim(n), n, 0, N)/lam_lower(N)",
    using=[above_bound],
)
least_eigenvalue = gp.check(
    "(47)",
    "norm(N) <= 2*eps/sqrt(lam_lower(N)*height(N))",
    using=[exact_norm, termwise, dimensions],
)
gp.check(
    "(47), middle term",
    "2*eps/(height(N)*sqrt(lam_lower(N)))*sqrt(unweighted(N)) == 2*eps/sqrt(lam_lower(N)*height(N))",
    using=[peak],
)
some_dimension = gp.check("(49), dimensions", "D(N) >= 1")
one_eigenvalue = gp.check(
    "(49)",
    "norm(N) <= 2*eps*sqrt(area/(lam_lower(N)*D(N))) <= 2*eps*sqrt(area/lam_lower(N))",
    using=[least_eigenvalue, some_dimension],
)

# (50) holds for every N >= 1, with a = 1/2.
gp.define("growth", "theta*(d + 1)^(1 + d/2)*exp(d/2)")
gp.define("A_50", "(1 + 4*area/C_8)*growth")
slow_decay = gp.check("(50), decay", "decay(N) >= (growth*N)^(-N)")
absorbed = gp.check(
    "(50), constants",
    "2*sqrt(K/s) <= (A*N)^(N/2) for K in (0, oo), g in (0, oo), A in [(1 + 4*K)*g, oo), s in [(g*N)^(-N), oo)",
)
power_bound = gp.check(
    "(50)",
    "norm(N) <= eps*(A*N)^(N/2) for A in [A_50, oo)",
    using=[one_eigenvalue, slow_decay, absorbed.at(K="area/C_8", g="growth", s="decay(N)")],
)

gp.define("N_bar(a, s)", "over_log(s)/a", label="(51)")
rounded = gp.check(
    "(51), rounded down",
    "(A*N)^(a*N) <= (A*s)^(a*s) for a in (0, oo), A in [1, oo), s in [N, oo)",
    extra=True,
)
gp.gap(
    "(51), not an integer",
    "G2. The degree (51) is not an integer. Every integer below it keeps the bound on the norm.",
    repairs=[rounded],
    survives="Lemma 4.1 holds with the floor of (51).",
)

# Each equivalence is an identity between left sides, or between their multiples by ln R > 0.
gp.define("left_52(A, a, R)", "a*N_bar(a, log(R))*log(A*N_bar(a, log(R)))")
gp.define("left_53(q, R)", "log(R)/log(log(R))*log(q*log(R)/log(log(R)))")
gp.define("left_54(q, R)", "(log(log(R)) + log(q/log(log(R))))/log(log(R))")
gp.define("left_55(q, R)", "1 + log(q/log(log(R)))/log(log(R))")
gp.define("left_56(q, R)", "1 + (log(q) - log(log(log(R))))/log(log(R))")
LINKS = {
    "(52)": "log((A*N_bar(a, log(R)))^(a*N_bar(a, log(R)))) == left_52(A, a, R) for A in (0, oo), a in (0, oo),",
    "(53)": "left_52(A, a, R) == left_53(A/a, R) for A in (0, oo), a in (0, oo),",
    "(54)": "left_53(q, R) == log(R)*left_54(q, R) for q in (0, oo),",
    "(55)": "left_54(q, R) == left_55(q, R) for q in (0, oo),",
    "(56), equivalence": "left_55(q, R) == left_56(q, R) for q in (0, oo),",
}
links = [
    gp.erratum(
        label,
        printed=f"{link} R in (1, oo)",
        repaired=f"{link} R in (e, oo)",
        note="F1. It is claimed for B/eps > 1, and has a value only for B/eps > e.",
        survives="Lemma 4.1 takes B/eps large.",
    )
    for label, link in LINKS.items()
]
threshold = gp.erratum(
    "(56)",
    "left_56(q, R) <= 1 for q in (0, oo), R in (e, oo)",
    printed="log(q) - log(log(log(R))) <= 1",
    repaired="log(q) - log(log(log(R))) <= 0",
    note="F1. The condition after (56) needs 0 on its right, not 1. That is B/eps >= exp(exp(A/a)).",
    survives="Lemma 4.1 holds from the larger threshold.",
)
gp.check(
    "(56), the norm itself fails",
    "log(8/(1/2)) - log(log(400)) <= 1 and floor(N_bar(1/2, 400)) == 133"
    " and log(2/D(133)*sqrt(area*sum(dim(n)/lam(n), n, 0, 133))) > 455 where d = 1, theta = 20",
    note="With A = 8 and a = 1/2 the printed condition holds at ln(B/eps) = 400, where ln(norm/eps) exceeds 455.",
    extra=True,
)

within_budget = gp.check(
    "Lemma 4.1, the degree (51)",
    "(A*N_bar(1/2, log(R)))^(N_bar(1/2, log(R))/2) <= R for A in [1, oo), R in (e, oo) if log(log(R)) >= 2*A",
    using=[*(link.at(a="1/2") for link in links[:2]), *(link.at(q="2*A") for link in (*links[2:], threshold))],
)
above_e = gp.check("Lemma 4.1, range of B/eps", "R > e for R in (0, oo) if log(R) > 1")
small_norm = gp.check(
    "Lemma 4.1, property 3",
    "norm(N) <= B for A in [1 + A_50, oo) if L > 1 and log(L) >= 2*A and N <= N_bar(1/2, L)",
    using=[
        above_e.at(R="B/eps"),
        power_bound,
        rounded.at(a="1/2", s="N_bar(1/2, L)"),
        within_budget.at(R="B/eps"),
    ],
)
