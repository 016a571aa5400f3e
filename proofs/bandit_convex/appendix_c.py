"""Appendix C: the upper bound. Lemma C.1, with its repaired proof, and Theorem 5.1."""

from verify import cases, via

from . import gaussians
from .notation import paper, quantity

paper.constant("c_alg", "1/16", note="The c in both algorithms. It is fixed first")
paper.constant("C_tube", "4096", after="c_alg", note="The C in Algorithm 2")
queries = paper.block("for eps in (0, 1], r in [16*eps, oo), c in (0, 1/16], v in R^d if dot(v, v) == 1")

# One query of Algorithm 2, at the vertex z1.
paper.define("bias(x, y)", "log(1 + exp(y - x))")
queries.step(
    "(62)",
    "r/eps*(f(c*v, 8*eps/r*z1) + Z + eps*log(2)) == D + r*bias(D/r, c^2/2 - c*dot(u, v)) + r/eps*Z for Z in R"
    " where D = norm(c*W*v - z1)",
    by=via("f2(c*v) == c^2/2 - c*dot(u, v)"),
)
variance = paper.check(
    "(62): the variance of the noise",
    "r^2/(eps^2*ceil(C*d*r^2/(eps^2*x^2))) <= x^2/(C*d) for eps, C, x in (0, oo)",
)
queries.step(
    "Algorithm 2 asks inside the ball",
    "size(c*v, 8*eps/r*z1)^2 == c^2 + 4*eps^2/r^2 < 1 if dot(z1, z1) == 1/16",
    covers="(62)",
)

# The columns of Z are the vertices, `one` is the vector of ones, and sum(x_j*z_j) is Z*x.
paper.check(
    "(63): a squared distance",
    "norm(c*b - z1)^2 == (c^2*norm(b)^2 + 1/16) - 2*c*dot(z1, b) for c in (0, oo), b in R^d if dot(z1, z1) == 1/16",
)
simplex = paper.block(
    "for c in (0, oo), Z in R^(d x d + 1), one in R^(d + 1)"
    " if Z*one == 0 and Z*transpose(Z) == (d + 1)/(16*d)*eye(d)"
    " where squares(x, b: vector) = x*one - 2*c*transpose(Z)*b, solved(Q: vector) = -8*d/(c*(d + 1))*(Z*Q)"
)
simplex.step("(63): the vector b", "b == solved(squares(c^2*norm(b)^2 + 1/16, b)) for b in R^d")
simplex.step(
    "(63): the error",
    "b_hat - b == solved(squares(x, b_hat) - squares(c^2*norm(b)^2 + 1/16, b)) for x in R, b, b_hat in R^d",
    note="The equations of Algorithm 2 say that the estimated squares are squares(x, b_hat) for some x.",
)
frame = simplex.step(
    "(63): the norm of the error",
    "norm(solved(Q))^2 <= 4*d/(c^2*(d + 1))*norm(Q)^2 for Q in R^(d + 1)",
    by=via("dot(Q - 16*d/(d + 1)*transpose(Z)*Z*Q, Q - 16*d/(d + 1)*transpose(Z)*Z*Q) >= 0"),
    note="So C = 2/c serves. It depends on c.",
)
attained = simplex.step(
    "(63): its constant is attained",
    "norm(solved(transpose(Z)*b))^2 == 4*d/(c^2*(d + 1))*norm(transpose(Z)*b)^2 for b in R^d",
    extra=True,
)
paper.check(
    "(63): the tetrahedron meets the hypotheses",
    "Z*[1, 1, 1, 1] == 0 and Z*transpose(Z)/48 == (3 + 1)/(16*3)*eye(3)"
    " where Z = [[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]]",
    extra=True,
)

# The printed proof bounds |b_hat - b|/E by K*(1 + B^2 + h^2 + X^2), and then takes c small.
paper.define("least_K(c, x)", "2*d*x/(c*(d + 1))")
large_constant = paper.check(
    "Lemma C.1: the constant K is at least least_K",
    "norm(8*d/(c*(d + 1))*((D + x*X)^2 - D^2)*z1)/x >= least_K(c, x)*X^2"
    " for c, x in (0, oo), D, X in [0, oo) if dot(z1, z1) == 1/16",
    extra=True,
    note="The error when b = 0 and the noise x*X falls on one vertex. x is the accuracy E.",
)
paper.define("mgf(t)", "integral(exp(t*y/d)*chi2_density(d, y), y, 0, oo)")  # E exp(t*B^2)
repair = paper.erratum(
    "The exponential moment in the proof of Lemma C.1",
    printed="mgf(4*c*least_K(c, x)) > 0 for c in (0, 1/16], x in (0, 1)",
    repaired="mgf(2/16) == (1 - 1/(4*d))^(-d/2) and 2*36/(C_tube*d) < 1/2",
    survives="E exp(t*B^2) is finite only for t < d/2, and the printed majorant has t = 4*c*K, which does not shrink"
    " with c. The repair keeps the factor c on B, so that t = 2/16, and takes C large for the noise.",
)
paper.constant(
    "K_printed", "2/c_printed", note="The K in the printed proof of Lemma C.1: it holds the constant of (63)"
)
paper.constant("c_printed", "1/16", after="K_printed", note="The c in that proof, which is taken small against K")
paper.flawed_choice(
    "The choice of c in Lemma C.1",
    "c_printed",
    note="The proof takes c small against a constant K that itself grows as 1/c.",
    repairs=[repair],
    survives="Lemma C.1 and Theorem 5.1 hold if c = 1/16 is fixed first and C is chosen after it.",
)

# The repaired proof. H is 1 + pos(h), Y is c*|b_hat - b|/E, and x is E.
softplus = paper.check("Lemma C.1: the bias", "0 <= bias(x, y) <= log(2) + m for x, m in [0, oo), y in (-oo, m]")
far_bias = paper.check(
    "Lemma C.1: the bias at a large distance",
    "x*bias(x, y) <= 1 + m for m in [0, oo), x in [m, oo), y in (-oo, m]",
    by=via("bias(x, y) <= exp(y - x)", "bias(x, y) <= exp(m - x)", "x*exp(m - x) <= 1 + m"),
)
weighted_bias = paper.check(
    "Lemma C.1: the bias times the distance",
    "x*bias(x, y) <= (1 + m)^2 for x, m in [0, oo), y in (-oo, m]",
    using=[far_bias],
    by=[via("bias(x, y) <= 1 + m"), cases("x >= m")],
)
two_terms = paper.check(
    "Lemma C.1: a square of two terms", "x^2 <= 2*a^2 + 2*b^2 for a, b in [0, oo), x in [-a - b, a + b]"
)
one_vertex = paper.check(
    "Lemma C.1: the error at one vertex",
    "((D + Delta + xi)^2 - D^2)^2 <= 2*A^2 + 2*((2*L + N)*abs(xi))^2"
    " for D, Delta, N in [0, oo), xi in [-N, N], A in [2*D*Delta + Delta^2, oo), L in [D + Delta, oo)",
    using=[two_terms.at(a="A", b="(2*L + N)*abs(xi)", x="(D + Delta + xi)^2 - D^2")],
)
sizes = paper.check(
    "Lemma C.1: A = 3*r^2*H^2 and L = c*B + H serve",
    "2*D*(r*b) + (r*b)^2 <= 3*r^2*(1 + m)^2 and D + r*b <= x + 1 + m"
    " for r in (0, 1), x, m in [0, oo), D in [0, x + 1/4], b in [0, log(2) + m] if D/r*b <= (1 + m)^2",
    note="b is the bias, m is pos(h), and x is c*B.",
)
paper.define("Q_of(D, h, xi)", "(D + r*bias(D/r, h) + xi)^2 - D^2")
vertices = paper.block("for r in (0, 1), x, m, N in [0, oo), h in (-oo, m]")
_BOUND = "2*(3*r^2*(1 + m)^2)^2 + 2*(2*(x + 1 + m) + N)^2*{}"
each_vertex = vertices.step(
    "Lemma C.1: Q at one vertex",
    f"Q_of(D, h, xi)^2 <= {_BOUND.format('xi^2')} for D in [0, x + 1/4], xi in [-N, N]",
    using=[
        softplus.at(x="D/r", y="h"),
        weighted_bias.at(x="D/r", y="h"),
        sizes.at(b="bias(D/r, h)"),
        one_vertex.at(Delta="r*bias(D/r, h)", A="3*r^2*(1 + m)^2", L="x + 1 + m"),
    ],
)
all_vertices = vertices.step(
    "Lemma C.1: the sum over the vertices",
    f"sum(Q_of(D(j), h, xi(j))^2, j, 0, d) <= sum({_BOUND.format('xi(j)^2')}, j, 0, d)"
    " if (0 <= D(j) <= x + 1/4 and -N <= xi(j) <= N for j in 0..d) where D(j) = unknown, xi(j) = unknown",
    using=[each_vertex.at(D="D(j)", xi="xi(j)")],
    note="N is the length of the noise, so its squares add up to N^2.",
)
rescaled = paper.check(
    "Lemma C.1: the error in units of E",
    "4*d/(d + 1)*((d + 1)*2*(3*r^2*H^2)^2 + 2*(2*(y + H) + x*X)^2*(x*X)^2)/x^2"
    " <= 4*(2*(3*x*H^2)^2 + 2*(2*(y + H) + x*X)^2*X^2) for H in [1, oo), y, X in [0, oo) where x = d^(1/4)*r",
    note="The left side bounds Y^2, by (63). x is E, and y is c*B.",
)
young = paper.check(
    "Lemma C.1: Young's inequality",
    "Y <= 12*H^2 + 3*y^2 + 9*X^2 for x in (0, 1), H in [1, oo), y, X, Y in [0, oo)"
    " if Y^2 <= 4*(2*(3*x*H^2)^2 + 2*(2*(y + H) + x*X)^2*X^2)",
    by=via("Y^2 <= 8*(3*H^2)^2 + 8*((2*(y + H) + X)*X)^2", "Y <= 3*(3*H^2 + (2*(y + H) + X)*X)"),
)
paper.define("exponent(B, beta, X)", "55 + 2*beta^2 + B^2/16 + 36*X^2")
absorbed = paper.check(
    "Lemma C.1: an exponential absorbs a square",
    "x^2*exp(y) <= 14*exp(2*z) for z in [0, oo), x in [0, 5*z], y in (-oo, z]",
    by=via("x^2*exp(y) <= (5*z)^2*exp(z)"),
)
majorant = paper.check(
    "Lemma C.1: a majorant with small coefficients",
    "(1 + B + Y/c_alg)^2*exp(4*Y + 4*c_alg*b) <= 14*exp(2*exponent(B, b, X))"
    " for B, X, b in [0, oo), Y in [0, 12*(1 + c_alg^2/2 + c_alg*b)^2 + 3*c_alg^2*B^2 + 9*X^2]",
    using=[absorbed.at(z="exponent(B, b, X)", x="1 + B + Y/c_alg", y="4*Y + 4*c_alg*b")],
    note="b is |beta|.",
)
quantity("tube_moment", of="d, eps, r")  # E[(1 + B + |b_hat - b|/E)^2*exp(4*c*(|b_hat - b|/E + |beta|))]
paper.define("three_factors", "(1 - 1/(2*d))^(-1/2)*(1 - 1/(4*d))^(-d/2)*(1 - 144/(C_tube*d))^(-(d + 1)/2)")
independence = paper.assume(
    "B, beta and X are independent",
    "tube_moment <= 14*exp(110)*three_factors for eps in (0, 1], r in [16*eps, oo)",
    reason="the mean of the majorant is a product of three chi-square generating functions",
    using=[
        *(gaussians.chi2_generating_function, "(62)", variance, frame),
        *(all_vertices, rescaled, young, majorant),
    ],
)
logarithm = paper.check("Lemma C.1: a logarithm near 1", "-log(1 - x) <= 2*x for x in (0, 1/2]")
bounded_in_d = paper.check(
    "Lemma C.1: the generating functions are bounded in d",
    "three_factors <= exp(1)",
    using=[logarithm.at(x=x) for x in ("1/(2*d)", "1/(4*d)", "144/(C_tube*d)")],
    by=via(
        "-1/2*log(1 - 1/(2*d)) <= 1/2",
        "-d/2*log(1 - 1/(4*d)) <= 1/4",
        "-(d + 1)/2*log(1 - 144/(C_tube*d)) <= 1/4",
        "log(three_factors) <= 1",
    ),
)
paper.constant("C_61", "14*exp(111)", note="The C on the right of (61). No effort is made to keep it small")
lemma_c_1 = paper.check(
    "(61)",
    "tube_moment <= C_61 for eps in (0, 1], r in [16*eps, oo)",
    covers=["(61)", "Lemma C.1"],
    using=[independence, bounded_in_d],
    note="Both means in (61) are at most this one, since |b_hat| <= B + |b_hat - b|/E.",
)

# Theorem 5.1.
paper.define("delta", "min(max(r, d^(-1/4)), 1)")
paper.define("accuracy", "min(1, r/delta)")
paper.define("first_stage(C)", "d*(d + 1)*ceil(C*d*r^2/(eps^2*(d^(1/4)*r)^2))")
paper.define("repeats(C, alpha)", "ceil(C*d/(alpha*eps^2*delta^2))")
paper.define("upper_rate", "min(d^2/min(r, 1)^2, d^(5/2))")
paper.check(
    "Theorem 5.1: the two regimes",
    "(delta == d^(-1/4) and accuracy == d^(1/4)*r < 1 if r < d^(-1/4)) and (accuracy == 1 if r >= d^(-1/4))",
)
scale = paper.check("Theorem 5.1: the scale delta", "d^2/delta^2 == upper_rate and 0 < delta <= 1")
first_stage = paper.check(
    "(64)",
    "first_stage(C) <= 2*(C + 1)*d^3*r^2/(eps^2*(d^(1/4)*r)^2) == 2*(C + 1)*d^(5/2)/eps^2"
    " for eps in (0, 1], C in (0, oo)",
)
second_stage = paper.check(
    "(42): the second stage",
    "2*d*repeats(C, alpha) <= 2*(C + 1)/(alpha*eps^2)*upper_rate for eps, alpha in (0, 1], C in (0, oo)",
    using=[scale],
    by=via("repeats(C, alpha) <= (C + 1)*d/(alpha*eps^2*delta^2)"),
)
paper.check(
    "(42)",
    "piecewise(r < d^(-1/4), first_stage(K), 0) + 2*d*repeats(C, alpha) <= 2*(K + C + 2)/(alpha*eps^2)*upper_rate"
    " for eps, alpha in (0, 1], K, C in (0, oo)",
    covers=["(42)", "Theorem 5.1"],
    using=[first_stage.at(C="K"), second_stage.at(C="C")],
    by=cases("r < d^(-1/4)"),
)

pair = paper.block(
    "for eps in (0, 1], r in [16*eps, oo), s in (0, oo), v, b_hat in R^d if dot(v, v) == 1"
    " where beta = dot(u, v), q = s*norm(W*v - b_hat)/r, B(x) = 2*exp(f(x*s*v, x*8*eps*s/r*b_hat)/eps)"
)
both_queries = pair.step(
    "(65): the two queries", "B(1) == exp(q) + exp(s^2/2 - s*beta) and B(-1) == exp(q) + exp(s^2/2 + s*beta)"
)
pair.step("(65)", "beta == asinh(exp(-s^2/2)/2*(B(-1) - B(1)))/s")
queries.step(
    "Algorithm 1 asks inside the ball",
    "s <= c and norm(8*eps*s/r*b_hat) <= c/2 for x in (0, 1], b_hat in R^d where s = c*x/(1 + norm(b_hat))",
    covers="(65)",
)

log_normal = paper.check(
    "Theorem 5.1: the estimate of B is unbiased, with this variance",
    "integral(exp(x*z - x^2/2)*normpdf(z), z, -oo, oo) == 1"
    " and integral(exp(x*z - x^2/2)^2*normpdf(z), z, -oo, oo) - 1 == exp(x^2) - 1 for x in (0, oo)",
    note="x^2 is 1/(m*eps^2).",
)
contraction = paper.check(
    "Theorem 5.1: asinh is 1-Lipschitz", "0 <= asinh(y) - asinh(x) <= y - x for x in R, y in [x, oo)"
)
inversion = paper.check(
    "Theorem 5.1: the error of one coordinate",
    "(asinh(exp(-s^2/2)/2*y)/s - asinh(exp(-s^2/2)/2*x)/s)^2 <= (y - x)^2/(4*s^2)"
    " for s in (0, oo), x in R, y in [x, oo)",
    using=[contraction.at(x="exp(-s^2/2)/2*x", y="exp(-s^2/2)/2*y")],
    by=via("0 <= asinh(exp(-s^2/2)/2*y) - asinh(exp(-s^2/2)/2*x) <= (y - x)/2"),
)
mismatch = paper.check("Theorem 5.1: the mismatch q is at most c*|b_hat - b|/E", "delta/r <= 1/accuracy")
amplification = paper.check(
    "Theorem 5.1: the size of B",
    "(exp(q) + exp(s^2/2 + s*beta))^2 <= 9/2*exp(4*c_alg*(x + abs(beta)))"
    " for s in (0, c_alg], beta in R, x in [0, oo), q in [0, c_alg*x]",
    by=via("exp(q) <= exp(2*c_alg*(x + abs(beta)))", "exp(s^2/2 + s*beta) <= 1.01*exp(2*c_alg*(x + abs(beta)))"),
    note="x is |b_hat - b|/E.",
)
no_first_stage = paper.check(
    "Theorem 5.1: the majorant serves with no first stage", "c_alg*B <= 12 + 3*c_alg^2*B^2 for B in [0, oo)"
)
quantity("learner_risk(m)", of="d, eps, r")  # E |u_hat - u|^2 for Algorithm 1, with m repeats
noise = paper.assume(
    "The noise of the second stage",
    "learner_risk(m) <= d*(exp(1/(m*eps^2)) - 1)/2*9*tube_moment/(c_alg*delta)^2"
    " for eps in (0, 1], r in [16*eps, oo), m in 1..oo",
    reason="conditioning on the first stage, and a sum over an orthonormal basis",
    using=[both_queries, "(65)", log_normal, inversion, mismatch, amplification, no_first_stage],
)
paper.constant("C_alg", "9*C_61/c_alg^2", note="A C for Algorithm 1. In the experiment 4096 is enough")
enough = paper.check(
    "Theorem 5.1: enough repeats",
    "d*(exp(1/y) - 1)/2*9*M/(c_alg*x)^2 <= alpha"
    " for alpha, x in (0, 1], C in [1, oo), M in (-oo, C], y in [9*C/c_alg^2*d/(alpha*x^2), oo)",
    by=via("y >= 1", "0 <= exp(1/y) - 1 <= 2/y", "(exp(1/y) - 1)*M <= 2/y*C"),
)
paper.check(
    "Theorem 5.1",
    "learner_risk(m) <= alpha for eps, alpha in (0, 1], r in [16*eps, oo), m in 1..oo"
    " if m*eps^2 >= C_alg*d/(alpha*delta^2)",
    using=[noise, lemma_c_1, scale, enough.at(x="delta", C="C_61", M="tube_moment", y="m*eps^2")],
)
