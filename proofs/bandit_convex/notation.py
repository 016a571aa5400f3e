"""The inventory and the symbols.

d is the size of one block, so an action (a1, a2) lies in R^(2d). In Theorems 1.1 and 5.2 and Corollary 1.2 it is the
whole dimension.

An expectation or a probability is an unknown function, known only through the assumptions that name it. Each belongs
to one arbitrary learner with n queries, in a model whose derivatives in the parameters are at most g times those of
f: g = 1 for f itself, and g = lam for the mean (47). So one chain gives Theorem 2.3 and Lemma B.1.
"""

from verify import Paper

_RESULTS = {
    "Theorem": "1.1 2.3 5.1 5.2",
    "Corollary": "1.2",
    "Lemma": "2.1 2.2 3.1 3.2 3.3 3.4 4.1 4.2 4.3 5.3 A.1 A.2 B.1 C.1",
    "Algorithm": "1 2",
    "Conjecture": "5.4",
}
paper = Paper(
    "bandit-convex",
    title="The Price of Hidden Curvature",
    items=["(1)-(65)", *(f"{kind} {number}" for kind, numbers in _RESULTS.items() for number in numbers.split())],
)

paper.variables("d in 1..oo, eps in (0, 1/(16*d^(1/4))], r in (0, oo), n in 0..oo, g in (0, 1]")
paper.variables("W in R^(d x d), u, a1, a2, b1, b2, z1, z2 in R^d")

# The hard family.
paper.define("softmax(s, t)", "log(exp(s) + exp(t)) - log(2)")
paper.define("f1(x: vector, y: vector)", "norm(W*x - r/(8*eps)*y)/r")
paper.define("f2(x: vector)", "norm(x - u)^2/2 - norm(u)^2/2")
paper.define("f(x: vector, y: vector)", "eps*softmax(f1(x, y), f2(x))", label="(6)")
paper.define("weight(s, t)", "exp(t)/(exp(s) + exp(t))")
paper.define("p_t", "weight(f1(a1, a2), f2(a1))")
paper.define("centre(x: vector)", "8*eps/r*(W*x)")
paper.define("f_min", "f(u, centre(u))")
paper.define("size(x: vector, y: vector)", "sqrt(norm(x)^2 + norm(y)^2)")
paper.define("mix(t, x: vector, y: vector)", "t*x + (1 - t)*y")
paper.define("r2", "log(e*d)/sqrt(d)", label="(10)", note="r^2 = log(e*d)/sqrt(d), and 0 < eps <= 1/(16*d^(1/4))")
paper.define("rate(k, x)", "k^(5/2)/(x^2*log(e*k))")
paper.constant("lam", "1/64", note="The scale of the conic extension")

# The chi-square law with k degrees of freedom.
paper.define("chi2_density(k, x)", "x^(k/2 - 1)*exp(-x/2)/(2^(k/2)*gamma(k/2))")
paper.define("chi2_tail(k, x)", "uppergamma(k/2, x/2)/gamma(k/2)")
paper.define("chi2_rate(x)", "(x - 1 - log(x))/2")

ANY_EPS = "for eps in (0, oo)"
# The event (37), with what (10) gives for eps and r.
BOUNDED = "for eps in (0, 1/16], r in [16*eps, oo) if opnorm(W) <= 4 and norm(u) <= 3/8"


def quantity(head: str, of: str = "d, eps, n, g") -> None:
    """An unknown function. It depends on the variables in `of` too, which its short name leaves out."""
    name, _, own = head.rstrip(")").partition("(")
    call = f"{name.upper()}({', '.join(filter(None, (of, own)))})"
    paper.define(call, "unknown")
    paper.define(head, call)


quantity("risk")  # E |u_hat - u|^2 under the Gaussian prior
quantity("informed")  # Pr(S_n)
quantity("cost")  # E Tr(K_star - I), for the K_star of least expected trace among those that satisfy (33)
quantity("tension")  # E Tr(I_bar K_star^-1)
