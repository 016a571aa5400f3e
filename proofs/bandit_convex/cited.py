"""What is taken from the literature. Steps of measure theory are assumed where they are used, with their reason."""

from .notation import paper, quantity

cramer_rao = paper.assume(
    "The Cramér-Rao inequality", source="Dembo, Cover and Thomas (1991): Cov >= J^-1 for a smooth density"
)

spectral = paper.assume(
    "The spectral theorem",
    "trace(inv(x*I + M)) >= (d - eigencount(M, t))/(x + t) for x, t in (0, oo), M in R^(d x d) if M >= 0",
    reason="each eigenvalue of M below t adds more than 1/(x + t) to the trace",
)

von_neumann = paper.assume(
    "Von Neumann's trace inequality",
    "trace(M*inv(K)) >= t*sum(1/eigenvalue(K, i), i, 1, l) for l in 0..d, t in (0, oo), M, K in R^(d x d)"
    " if M >= 0 and K >= I and eigencount(M, t) >= l",
    source="von Neumann (1937)",
)

# For an arbitrary smooth density, such as that of W*a1 given the history before round t.
quantity("fisher(t)")  # Tr J
quantity("critical(t)")  # the square of the L^(2d/(d-2)) norm of the root of the density
sobolev = paper.assume(
    "The sharp Sobolev inequality",
    "0 <= critical(t) <= (gamma(d)/gamma(d/2))^(2/d)/(pi*d*(d - 2))*fisher(t)/4 for d in 3..oo, t in 1..oo",
    source="Talenti (1976), applied to the root of the density",
)

quantity("opnorm_tail(x)", of="d")  # Pr(opnorm(G) > x), for a d x d matrix G of standard Gaussians
operator_norm_tail = paper.assume(
    "The tail of the operator norm",
    "opnorm_tail(2*sqrt(d) + t) <= exp(-t^2/2) for t in [0, oo)",
    source="Vershynin (2018), Corollary 7.3.3, with the constants of Gaussian concentration",
)

# The two universal constants that the paper takes from others, with no value.
for _name in ("pinelis", "doob"):
    paper.define(_name.upper(), "unknown")
    paper.define(_name, f"abs({_name.upper()})")

quantity("score_norm(p)")  # (E |S_n|^(2p))^(1/p), for the score S_n of all the observations
quantity("terminal_norm(p)")  # the L_p(S_p) norm of L_n
quantity("envelope_norm(p)")  # that of the matrix Y
doob = paper.assume(
    "The noncommutative Doob inequality",
    "envelope_norm(p) <= doob/(p - 1)^2*terminal_norm(p) for p in (1, 2]",
    source="Junge (2002); Junge and Xu (2005). It is taken for p <= 2 alone: see the finding on its constant",
)
