"""Appendix A: the hard functions are convex and Lipschitz, and grow quadratically from their minimiser."""

from verify import cases, via

from .notation import ANY_EPS, paper

family = paper.block(ANY_EPS)

# The soft maximum.
rises = paper.check(
    "Lemma A.1: softmax rises no faster than its arguments",
    "softmax(s, t) <= softmax(x, y) + m for m, x, y in R, s in (-oo, x + m], t in (-oo, y + m]",
)
tangent = paper.check(
    "Lemma A.1: softmax lies above its tangents",
    "softmax(x, y) >= softmax(s, t) + (1 - weight(s, t))*(x - s) + weight(s, t)*(y - t) for s, t, x, y in R",
)
_MIXED = {"s": "h*s + (1 - h)*x", "t": "h*t + (1 - h)*y"}
softmax_convex = paper.check(
    "Lemma A.1: softmax is convex",
    "softmax(h*s + (1 - h)*x, h*t + (1 - h)*y) <= h*softmax(s, t) + (1 - h)*softmax(x, y)"
    " for s, t, x, y in R, h in [0, 1]",
    using=[tangent.at(x="s", y="t", **_MIXED), tangent.at(x="x", y="y", **_MIXED)],
)

# Lemma A.1.
branches_convex = family.step(
    "Lemma A.1: both branches are convex",
    "f1(mix(h, a1, b1), mix(h, a2, b2)) <= h*f1(a1, a2) + (1 - h)*f1(b1, b2)"
    " and f2(mix(h, a1, b1)) <= h*f2(a1) + (1 - h)*f2(b1) for h in [0, 1]",
)
convex = family.step(
    "Lemma A.1: f is convex",
    "f(mix(h, a1, b1), mix(h, a2, b2)) <= h*f(a1, a2) + (1 - h)*f(b1, b2) for h in [0, 1]",
    using=[
        branches_convex,
        softmax_convex.at(s="f1(a1, a2)", t="f2(a1)", x="f1(b1, b2)", y="f2(b1)"),
        rises.at(
            s="f1(mix(h, a1, b1), mix(h, a2, b2))",
            t="f2(mix(h, a1, b1))",
            x="h*f1(a1, a2) + (1 - h)*f1(b1, b2)",
            y="h*f2(a1) + (1 - h)*f2(b1)",
            m=0,
        ),
    ],
)
origin = family.step("Lemma A.1: f(0) = 0", "f(zeros(d), zeros(d)) == 0")

_BRANCHES = {"s": "f1(a1, a2)", "x": "norm(a1 - u)^2/2", "t": "-norm(u)^2/2"}
slope = paper.check(
    "(50) in the two branches",
    "softmax(s, t + x) - softmax(0, t) >= x/(1 + exp(m)) for m, s, x in [0, oo), t in [-m, oo)",
    by=via("softmax(s, t + x) - softmax(0, t) >= weight(0, t)*x", "weight(0, t) >= 1/(1 + exp(m))"),
    using=[tangent.at(s=0, t="t", x="s", y="t + x")],
)
paper.define("growth(x)", "1/(2*(1 + exp(x^2/2)))")
quadratic_gap = family.step(
    "(50) on a ball of any radius",
    "f(a1, a2) - f_min >= growth(y)*eps*norm(a1 - u)^2 for y in [0, oo) if norm(u) <= y",
    using=[slope.at(m="y^2/2", **_BRANCHES)],
)
minimiser = family.step(
    "(49)",
    "f(a1, a2) >= f_min",
    covers=["(49)", "Lemma A.1"],
    using=[rises.at(s=0, t="f2(u)", x="f1(a1, a2)", y="f2(a1)", m=0)],
)
strictly = paper.check(
    "(49) in the two branches",
    "softmax(s, t + x) > softmax(0, t) for s, x in [0, oo), t in R if s + x > 0",
    by=cases("s > 0"),
)
family.step(
    "(49) is the only minimiser",
    "f(a1, a2) > f_min if f1(a1, a2) + norm(a1 - u)^2/2 > 0",
    using=[strictly.at(**_BRANCHES)],
)

paper.constant("c_50", "growth(1/2)", note="The best c in (50)")
family.step(
    "(50)",
    "f(a1, a2) - f_min >= c_50*eps*norm(a1 - u)^2 if norm(u) <= 1/2",
    covers=["(50)", "Lemma A.1"],
    using=[quadratic_gap.at(y="1/2")],
)
curvature = paper.check(
    "(50): softmax curves by at most 1/4",
    "softmax(0, t + x) - softmax(0, t) <= x/(1 + exp(-t)) + x^2/8 for t in R, x in [0, oo)",
    extra=True,
)
family.step(
    "(50) and (38) have the best constants",
    "f(a1, centre(a1)) - f_min <= (growth(norm(u)) + norm(a1 - u)^2/32)*eps*norm(a1 - u)^2",
    using=[curvature.at(t=_BRANCHES["t"], x=_BRANCHES["x"])],
    extra=True,
    note="Along the centre of the tube the ratio tends to growth(norm(u)) as a1 tends to u.",
)

# Lemma A.2.
paper.define("distance", "size(a1 - b1, a2 - b2)")
in_the_plane = paper.check(
    "Lemma A.2: Cauchy-Schwarz in the plane", "s*x + t*y <= sqrt(s^2 + t^2)*sqrt(x^2 + y^2) for s, t, x, y in [0, oo)"
)
cauchy_schwarz = paper.check("The Cauchy-Schwarz inequality", "dot(a1, b1) <= norm(a1)*norm(b1)")
two_blocks = paper.check(
    "Lemma A.2: the length of a mismatch", "norm(W*a1 - x*a2) <= opnorm(W)*norm(a1) + x*norm(a2) for x in (0, oo)"
)
branch_change = family.step("Lemma A.2: the first branch's change", "f1(a1, a2) - f1(b1, b2) <= f1(a1 - b1, a2 - b2)")
by_blocks = family.step(
    "Lemma A.2: the first branch, block by block",
    "eps*(f1(a1, a2) - f1(b1, b2)) <= eps/r*opnorm(W)*norm(a1 - b1) + norm(a2 - b2)/8",
    using=[branch_change, two_blocks.at(a1="a1 - b1", a2="a2 - b2", x="r/(8*eps)")],
)
in_the_event = paper.block("for eps in (0, 1/2], r in [8*eps, oo) if opnorm(W) <= 4 and norm(u) <= 3/8")
first_branch = in_the_event.step(
    "Lemma A.2: the first branch",
    "eps*(f1(a1, a2) - f1(b1, b2)) <= sqrt(1/64 + eps^2/r^2*opnorm(W)^2)*distance <= sqrt(17)/8*distance",
    using=[by_blocks, in_the_plane.at(s="eps/r*opnorm(W)", t="1/8", x="norm(a1 - b1)", y="norm(a2 - b2)")],
)
midpoint = paper.check(
    "Lemma A.2: the slope of the second branch",
    "norm((a1 + b1)/2 - u) <= 1 + norm(u) if norm(a1) <= 1 and norm(b1) <= 1",
)
second_branch = in_the_event.step(
    "Lemma A.2: the second branch",
    "eps*(f2(a1) - f2(b1)) <= eps*(1 + norm(u))*norm(a1 - b1) <= 11/16*norm(a1 - b1)"
    " if norm(a1) <= 1 and norm(b1) <= 1",
    using=[midpoint, cauchy_schwarz.at(a1="(a1 + b1)/2 - u", b1="a1 - b1")],
    by=via("f2(a1) - f2(b1) == dot((a1 + b1)/2 - u, a1 - b1)"),
)
one_block = paper.check("Lemma A.2: a block is no longer than its action", "norm(a1) <= size(a1, a2)")
scaled = family.step(
    "Lemma A.2: the scaled softmax changes no more than its branches",
    "eps*softmax(s, t) - eps*softmax(x, y) <= m for m, s, t, x, y in R if eps*(s - x) <= m and eps*(t - y) <= m",
    using=[rises.at(m="m/eps")],
)
lipschitz = in_the_event.step(
    "Lemma A.2: f is 1-Lipschitz on the ball",
    "f(a1, a2) - f(b1, b2) <= distance if size(a1, a2) <= 1 and size(b1, b2) <= 1",
    using=[
        one_block,
        one_block.at(a1="b1", a2="b2"),
        one_block.at(a1="a1 - b1", a2="a2 - b2"),
        first_branch,
        second_branch,
        scaled.at(s="f1(a1, a2)", t="f2(a1)", x="f1(b1, b2)", y="f2(b1)", m="distance"),
    ],
)
