"""Section 1: the model, and the heuristic count of Section 1.2. Its two theorems are proved in Section 4."""

from .notation import ANY_EPS, paper

paper.definition("(1)", note="an observation is f(a_t) plus standard Gaussian noise")
paper.definition("(2)", note="the minimax regret")
paper.definition("(5)", note="the minimax regret of linear bandits")

paper.check(
    "(7)",
    f"f1(a1, a2) == norm(centre(a1) - a2)/(8*eps) {ANY_EPS}",
    note="The tube is where the first branch is of order 1.",
)

paper.erratum(
    "The query of the simple learning rule, Section 1.2",
    printed="size(v, 8*eps/r*b) <= 1 for r in [16*eps, oo), v, b in R^d if norm(v) == 1 and norm(b) <= 4",
    repaired="size(v, 8*eps/r*b)/sqrt(5) <= 1 for r in [16*eps, oo), v, b in R^d if norm(v) == 1 and norm(b) <= 4",
    survives="The query (v, (8*eps/r)*b) leaves the ball unless b = 0. The passage is a heuristic, and both"
    " algorithms scale their queries.",
)
paper.erratum(
    "The tube event before (8)",
    printed="norm(W*a1 - centre(a1)) <= r",
    repaired="norm(W*a1 - r/(8*eps)*centre(a1)) <= r",
    survives="The event lacks the factor r/(8*eps) on a2, so the centre of the tube fails it. Nothing rests on it.",
)

paper.check(
    "The two costs of Section 1.2",
    "d^2*r^2/(eps^2*x^2) + d*x^2/(eps^2*r^2) >= 2*d^(3/2)/eps^2 for x in (0, oo)",
    note="x is the accuracy E. The bound holds for every r.",
)
