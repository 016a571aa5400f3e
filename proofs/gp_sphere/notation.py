"""The paper's inventory, and the symbols that several of its sections use.

What no formula gives (a harmonic, a packing, an algorithm's behaviour) is an unknown function, known only through the
assumptions that a proof cites. Points of the sphere are real labels. A cited constant, of which only the existence is
known, is exp of an unknown, which makes it positive.
"""

from verify import Paper

# Claims that the paper makes in its running text are listed under their section.
# fmt: off
ITEMS = [
    "Section 1.1", "(1)", "(2)", "Lemma 2.1", "Definition 2.2", "Lemma 2.3", "(3)", "(4)", "Lemma 2.4",
    "Corollary 2.5", "(5)", "Corollary 2.6", "(6)", "Theorem 2.7", "Definition 2.8", "Section 2.3.1", "(7)",
    "Lemma 2.9", "(8)", "Theorem 3.1", "(9)", "Theorem 3.2", "(10)", "(11)", "(12)", "Lemma 4.1", "Remark 4.2", "(13)",
    "Lemma 4.3", "Section 5", "Theorem 5.1", "(14)",
    "Definition A.1", "Definition A.2", "Lemma A.3", "(15)-(25)",
    "Corollary B.1", "(26)", "Appendix B", "Corollary B.2",
    "Definition C.1", "Definition C.2", "Appendix C",
    "(27)-(33)", "Remark D.1", "(34)-(46)", "Appendix D.3", "(47)-(71)",
    "Appendix E.1", "(72)-(84)", "Appendix E.2", "(85)-(89)",
    "Appendix F", "(90)-(101)",
    "(102)-(109)", "Appendix G.1", "Appendix G.2",
    "Lemma H.1", "(110)", "Lemma H.2", "(111)", "Lemma H.3", "(112)", "Lemma H.4", "(113)", "Lemma H.5", "(114)",
    "Lemma H.6", "(115)", "Lemma H.7", "(116)", "Appendix H.2", "(117)-(123)",
    "Lemma H.8", "(124)-(126)", "Lemma H.9", "(127)-(131)", "Lemma H.10", "(132)-(136)", "Appendix H.3", "(137)-(143)",
]
# fmt: on

gp = Paper(
    "gp-sphere",
    title="Tighter Regret Lower Bound for Gaussian Process Bandits with Squared Exponential Kernel in Hypersphere",
    items=ITEMS,
)

gp.variables("d in 1..oo, theta in (0, oo), eps in (0, oo), B in (0, oo), sigma in (0, oo), delta in (0, 1/3)")
gp.variables("T in 1..oo, N in 1..oo, x in R, z in R")

gp.define("eta_d", "(d - 1)/2")
gp.define("area", "2*pi^((d + 1)/2)/gamma((d + 1)/2)")
gp.define("L", "log(B/eps)")
gp.define("over_log(s)", "s/log(s)")

# N_{n,d+1}, and N_{N,d+2}, which is the sum of those up to n = N.
gp.define("dim_formula(n)", "(2*n + d - 1)*factorial(n + d - 2)/(factorial(n)*factorial(d - 1))")
gp.define("dim(n)", "piecewise(n >= 1, dim_formula(n), 1)")
gp.define("D(N)", "(2*N + d)*factorial(N + d - 1)/(factorial(N)*factorial(d))")

# The Legendre polynomial P_{n,d+1}, as printed below (7).
gp.define(
    "P(n, t)",
    "factorial(n)*gamma(d/2)*sum((-1)^k*(1 - t^2)^k*t^(n - 2*k)"
    "/(4^k*factorial(k)*factorial(n - 2*k)*gamma(k + d/2)), k, 0, floor(n/2))",
)

# The orthonormal harmonics Y_{n,j}, and the geodesic distance: the inner product of x and z is cos(rho(x, z)).
gp.define("harmonic(d, n, j, x)", "unknown")
gp.define("geodesic(d, x, z)", "unknown")
gp.define("Y(n, j, x)", "harmonic(d, n, j, x)")
gp.define("rho(x, z)", "geodesic(d, x, z)")

gp.define("b(N, x, z)", "sum(sum(Y(n, j, z)*Y(n, j, x), j, 1, dim(n)), n, 0, N)", label="(11)")
gp.define("f(N, x, z)", "2*eps*b(N, x, z)/b(N, z, z)", label="(12)")

# By (42), f depends only on the angle r = rho(x, z), and is F(N, r).
gp.define("C(n, t)", "gegenbauer(n, eta_d + 1, t)")
gp.define("y(N, t)", "(C(N, t) + C(N - 1, t))/D(N)")
gp.define("F(N, r)", "2*eps*y(N, cos(r))")
gp.define("to_poles(r)", "min(r, pi - r)")
gp.define("dirichlet(N, t)", "1 + 2*sum(cos(n*t), n, 1, N)")

# One algorithm is fixed throughout. risk(1, r) is the supremum, over functions of norm at most B, of the probability
# that r_T > r, and risk(2, r) that of the probability that R_T > T*r/2.
gp.define("failure(goal, d, theta, sigma, T, B, r)", "unknown")
gp.define("risk(goal, r)", "failure(goal, d, theta, sigma, T, B, r)")
gp.variables("goal in 1..2")
