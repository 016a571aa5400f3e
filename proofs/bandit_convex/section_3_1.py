"""Section 3.1: a good estimate of u needs many large eigenvalues. Lemmas 3.1, 3.2 and 2.1."""

from verify import via

from . import cited, gaussians
from .notation import ANY_EPS, paper, quantity

family = paper.block(ANY_EPS)

# Lemma 3.1.
paper.definition("(18)", note="the curvature term C = eps*sum(Z_t*p_t*(1 - p_t)*outer(a1_t, a1_t))")
gradient = family.step("(20): the gradient", "grad(f(a1, a2), u) == -eps*p_t*a1")
hessian = family.step("(20): the Hessian", "hessian(f(a1, a2), u) == eps*p_t*(1 - p_t)*outer(a1, a1)")

one_round = family.step(
    "(21) for one observation y",
    "-hessian(-8*d*norm(u)^2 - (y - f(a1, a2))^2/2, u)"
    " == 16*d*I + outer(grad(f(a1, a2), u), grad(f(a1, a2), u)) - (y - f(a1, a2))*hessian(f(a1, a2), u) for y in R",
)
on_a_line = paper.check(
    "(21): the second branch is affine in u",
    "norm(a1 - (u + s*v))^2/2 - norm(u + s*v)^2/2 == f2(a1) - s*dot(a1, v) for s in R, v in R^d",
)
line = paper.block(
    "for eps in (0, oo), x, s in R where y(t) = unknown, first(t) = unknown, second(t) = unknown, along(t) = unknown,"
    " mean(t, s) = eps*softmax(first(t), second(t) - s*along(t)), p(t, s) = weight(first(t), second(t) - s*along(t)),"
    " score(s) = -16*d*(x + s) - sum((y(t) - mean(t, s))*eps*p(t, s)*along(t), t, 1, n)"
)
all_rounds = line.step(
    "(21) for n observations, along any line",
    "diff(-8*d*(x + s)^2 - sum((y(t) - mean(t, s))^2/2, t, 1, n), s) == score(s) and -diff(score(s), s) == 16*d"
    " + sum((eps*p(t, s)*along(t))^2 - (y(t) - mean(t, s))*eps*p(t, s)*(1 - p(t, s))*along(t)^2, t, 1, n)",
    note="u moves by s along a unit vector. A symmetric matrix is fixed by its quadratic form.",
)
fisher_identity = paper.assume(
    "(19)",
    reason="J(q) = -E[Hessian of log q] by parts, and the posterior mean of (21) with (20) put in",
    covers=["(19)", "Lemma 3.1"],
    using=[gradient, hessian, one_round, on_a_line, all_rounds],
)

# Lemma 3.2. Each of the first three is E Tr exp(-eta*C - eta^2/2*V), with its own V.
quantity("laplace(eta)")  # V is the sum of the squares of the B_t
quantity("laplace_realised(eta)")  # V is the information I
quantity("laplace_averaged(eta)")  # both matrices are posterior means
quantity("curvature_is_small(eta, delta)")  # the probability of (22)
square = paper.check(
    "Lemma 3.2: the square of B_t",
    "(eps*p*(1 - p)*outer(a1, a1))^2 == eps^2*p^2*(1 - p)^2*norm(a1)^2*outer(a1, a1) <= eps^2*p^2*outer(a1, a1)"
    " for p in (0, 1) if norm(a1) <= 1",
)
rearranged = paper.check(
    "Lemma 3.2: the last rearrangement",
    "-C <= eta/2*V + log(d/delta)/eta*I for eta in (0, oo), delta in (0, 1), C, V in R^(d x d)"
    " if -eta*C - eta^2/2*V <= log(d/delta)*I",
)
supermartingale = paper.assume(
    "The trace-exponential supermartingale",
    "laplace(eta) <= d for eta in (0, oo)",
    source="Tropp (2011)",
    using=[gaussians.generating_function],
)
trace_exponential = paper.assume(
    "The trace exponential is monotone and convex",
    "laplace_averaged(eta) <= laplace_realised(eta) <= laplace(eta) for eta in (0, oo)",
    source="Tropp (2011), with Jensen's inequality",
    using=[square, "(56): the Hessian"],
)
laplace_bound = paper.check(
    "(23)", "laplace_realised(eta) <= d for eta in (0, oo)", using=[supermartingale, trace_exponential]
)
markov = paper.assume(
    "Markov's inequality for the trace exponential",
    "curvature_is_small(eta, delta) >= 1 - laplace_averaged(eta)*delta/d for eta in (0, oo), delta in (0, 1)",
    reason="the largest eigenvalue of M is at most log Tr exp(M)",
    using=[rearranged],
)
lemma_3_2 = paper.check(
    "(22)",
    "curvature_is_small(eta, delta) >= 1 - delta for eta in (0, oo), delta in (0, 1)",
    covers=["(22)", "Lemma 3.2"],
    using=[laplace_bound, trace_exponential, markov],
)

# Lemma 2.1, first at one history. V is the averaged information, and C the averaged curvature.
inversion = paper.check("Inversion reverses the Loewner order", "inv(B) <= inv(A) for A, B in R^(d x d) if 0 < A <= B")
paper.define("c1_at(k)", "1/(140 + 8*log(4*k)/k)")
paper.define("floor_at(k)", "2/3*(16*k + log(4*k))")
paper.constant("C_58", "16 + log(4)", note="The C in (58)")
one_history = paper.block(
    "for V, C, J in R^(d x d) if V >= 0 and J > 0 and J <= 16*d*I + V - C and -C <= V/2 + log(4*d)*I"
)
below = one_history.step("Lemma 2.1: the Fisher matrix from above", "J <= 3/2*(floor_at(d)*I + V)")
one_history.step("(58)", "J <= C_58*(d*I + V)", using=[below], by=via("log(4*d) <= d*log(4)"))
covariance = one_history.step(
    "Lemma 2.1: the covariance from below",
    "trace(Cov) >= trace(inv(3/2*(floor_at(d)*I + V))) for Cov in R^(d x d) if Cov >= inv(J)",
    using=[below, inversion.at(A="J", B="3/2*(floor_at(d)*eye(d) + V)")],
)
count = one_history.step(
    "Lemma 2.1: counting eigenvalues",
    "eigencount(V, d) >= d/2 for Cov in R^(d x d) if Cov >= inv(J) and trace(Cov) <= 4*c1_at(d)",
    using=[covariance, cited.spectral.at(x="floor_at(d)", t="d", M="V")],
    by=via("trace(Cov) >= 2/3*trace(inv(floor_at(d)*eye(d) + V))"),
)

quantity("spread")  # E Tr Cov(u | H_n, W)
nearest_point = paper.check(
    "(17): bias and variance",
    "norm(u - b1)^2 == norm(u - a1)^2 + 2*dot(u - a1, a1 - b1) + norm(a1 - b1)^2",
    extra=True,
    note="The middle term has mean 0 if a1 is the posterior mean.",
)
posterior_mean = paper.assume(
    "(17)", "spread <= risk", reason="a conditional mean is the best predictor in mean square", using=[nearest_point]
)
both_events = paper.assume(
    "Lemma 2.1, from the two events",
    "informed >= (1 - spread/(4*c1_at(d))) + curvature_is_small(1, 1/4) - 1",
    reason="Markov's inequality for Tr Cov, and a union bound",
    using=[count, fisher_identity, cited.cramer_rao, "(56): the gradient"],
    extra=True,
)
lemma_2_1 = paper.check(
    "Lemma 2.1",
    "informed >= 1/2 if risk <= c1_at(d)",
    using=[posterior_mean, both_events, lemma_3_2.at(eta=1, delta="1/4")],
)
paper.constant("c1", "1/152", note="The c1 in Lemma 2.1 for every d; c1_at(d) is larger, and tends to 1/140")
paper.check("Lemma 2.1: c1 is universal", "c1 <= c1_at(d) < 1/140")
