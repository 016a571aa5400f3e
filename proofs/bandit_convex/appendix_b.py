"""Appendix B: the conic extension. Lemma 5.3, and the derivative bounds that make Lemma B.1 the case g = lam."""

from typing import Unpack

from verify import cases, via
from verify.audit.checks import Check, Options

from . import appendix_a, section_4
from .notation import ANY_EPS, BOUNDED, paper

paper.constant("r0", "30/31", note="The radius in Lemma 5.3; (53) gives no smaller one")
paper.check("Lemma 5.3: the constants", "varrho < 29/33 and r0 < 1")

# The hinge. Psi1 and Psi2 are its derivatives at every point, the joins included, since the errors are quadratic.
paper.define("ramp(s)", "(s + lam)/lam")
paper.define("Psi(s)", "piecewise(s <= -lam, 0, s < 0, lam*(ramp(s)^3 - ramp(s)^4/2), s + lam/2)", label="(51)")
paper.define("Psi1(s)", "piecewise(s <= -lam, 0, s < 0, 3*ramp(s)^2 - 2*ramp(s)^3, 1)")
paper.define("Psi2(s)", "piecewise(s <= -lam, 0, s < 0, 6*ramp(s)*(1 - ramp(s))/lam, 0)")
tangent = paper.check(
    "(52): Psi1 is the derivative of Psi",
    "0 <= Psi(t) - Psi(s) - Psi1(s)*(t - s) <= 3/(4*lam)*(t - s)^2 for s, t in R",
)
paper.check(
    "(52): Psi2 is the derivative of Psi1",
    "-5/lam^2*(t - s)^2 <= Psi1(t) - Psi1(s) - Psi2(s)*(t - s) <= 5/lam^2*(t - s)^2 for s, t in R",
)
slopes = paper.check("(52): the derivatives", "0 <= Psi1(s) <= 1 and 0 <= Psi2(s) <= 3/(2*lam) for s in R")
paper.check("(52): the line below", "Psi(s) >= s + lam/2 for s in R")

paper.define("M(x, y)", "y + Psi(x - y - 2*lam)")
cone_side = paper.check("(45): the cone", "M(x, y) == y for y in R, x in (-oo, y + lam]")
inner_side = paper.check("(45): the copy of f", "M(x, y) == x - 3*lam/2 for y in R, x in [y + 2*lam, oo)")
above = paper.check("Lemma 5.3: M lies above its first argument", "M(x, y) >= x - 3*lam/2 for x, y in R")
rises = paper.check(
    "Lemma 5.3: M rises no faster than its arguments",
    "M(s, t) <= M(x, y) + m for m, x, y in R, s in (-oo, x + m], t in (-oo, y + m]",
    using=[tangent.at(s="s - t - 2*lam", t="x - y - 2*lam"), slopes.at(s="s - t - 2*lam")],
    by=via("Psi1(s - t - 2*lam)*(x + m - s) >= 0", "(1 - Psi1(s - t - 2*lam))*(y + m - t) >= 0"),
)
_MIXED = "h*s + (1 - h)*x - (h*t + (1 - h)*y) - 2*lam"
joined_convex = paper.check(
    "Lemma 5.3: M is convex",
    "M(h*s + (1 - h)*x, h*t + (1 - h)*y) <= h*M(s, t) + (1 - h)*M(x, y) for s, t, x, y in R, h in [0, 1]",
    using=[tangent.at(s=_MIXED, t="s - t - 2*lam"), tangent.at(s=_MIXED, t="x - y - 2*lam")],
)

# The norm of an action.
plane = paper.check(
    "Lemma 5.3: the triangle inequality in the plane",
    "sqrt(v^2 + w^2) <= sqrt(s^2 + t^2) + sqrt(x^2 + y^2) for s, t, x, y in [0, oo), v in [0, s + x], w in [0, t + y]",
    by=via(
        "sqrt(v^2 + w^2) <= sqrt((s + x)^2 + (t + y)^2)",
        "sqrt((s + x)^2 + (t + y)^2) <= sqrt(s^2 + t^2) + sqrt(x^2 + y^2)",
    ),
)
triangle = paper.check(
    "Lemma 5.3: the triangle inequality for actions",
    "size(a1 + b1, a2 + b2) <= size(a1, a2) + size(b1, b2)",
    using=[plane.at(s="norm(a1)", t="norm(a2)", x="norm(b1)", y="norm(b2)", v="norm(a1 + b1)", w="norm(a2 + b2)")],
)
size_convex = paper.check(
    "Lemma 5.3: the norm is convex",
    "size(mix(h, a1, b1), mix(h, a2, b2)) <= h*size(a1, a2) + (1 - h)*size(b1, b2) for h in (0, 1)",
    using=[triangle.at(a1="h*a1", a2="h*a2", b1="(1 - h)*b1", b2="(1 - h)*b2")],
    by=via("size(h*a1, h*a2) == h*size(a1, a2)", "size((1 - h)*b1, (1 - h)*b2) == (1 - h)*size(b1, b2)"),
)


def at(a: str, b: str = "", z: str = "") -> dict[str, str]:
    """Values for the actions a, b and z, each written with # for its block. The origin is "0", the minimiser "*"."""
    special = {"0": ("zeros(d)", "zeros(d)"), "*": ("u", "centre(u)")}
    given = {name: text for name, text in zip("abz", (a, b, z), strict=True) if text}
    return {
        f"{name}{block}": special[text][block - 1] if text in special else text.replace("#", str(block))
        for name, text in given.items()
        for block in (1, 2)
    }


# The extension of f is an infimum, and is known through the two halves of that definition.
paper.define("EXTENDED(eps, r, W, u, x, y)", "unknown")
paper.define("extended(x: vector, y: vector)", "EXTENDED(eps, r, W, u, x, y)")
paper.define("through(x: vector, y: vector)", "f(z1, z2) + size(x - z1, y - z2)")
lower_bound = paper.assume(
    "The infimum in (45) is a lower bound",
    f"extended(a1, a2) <= through(a1, a2) {ANY_EPS} if size(z1, z2) <= 1",
    reason="its definition",
)
greatest = paper.assume(
    "The infimum in (45) is the greatest lower bound",
    "x <= extended(a1, a2) for eps in (0, oo), x in R"
    " if (x <= f(z1, z2) + size(a1 - z1, a2 - z2) for z1, z2 in R^d if size(z1, z2) <= 1)",
    reason="its definition",
)
cone = paper.block(BOUNDED)


def infimum(label: str, bound: str, clauses: str, point: str, **options: Unpack[Options]) -> Check:
    """`bound <= extended(point)`, from the same bound on each value under the infimum. The options prove that."""
    x, y = at(point).values()
    hypotheses = f"{clauses} {'and' if 'if ' in clauses else 'if'} size(z1, z2) <= 1"
    each = cone.step(f"{label}, through any z", f"{bound} <= through({x}, {y}) {hypotheses}", **options)
    return cone.step(
        label,
        f"{bound} <= extended({x}, {y}) {clauses}",
        using=[each, greatest.at(x=bound, **at(point))],
        by=via(f"({bound} <= f(z1, z2) + size({x} - z1, {y} - z2) for z1, z2 in R^d if size(z1, z2) <= 1)"),
    )


extension_lipschitz = infimum(
    "Lemma 5.3: the extension is 1-Lipschitz",
    "extended(a1, a2) - distance",
    "",
    "b#",
    using=[lower_bound, triangle.at(**at("a# - b#", "b# - z#"))],
)
above_f = infimum(
    "Lemma 5.3: the extension is at least f on the ball",
    "f(a1, a2)",
    "if size(a1, a2) <= 1",
    "a#",
    using=[section_4.lipschitz.at(**at("a#", "z#"))],
)
on_the_ball = cone.step(
    "Lemma 5.3: the extension is f on the ball",
    "extended(a1, a2) == f(a1, a2) if size(a1, a2) <= 1",
    using=[above_f, lower_bound.at(**at("a#", z="a#"))],
)
above_minimum = infimum(
    "Lemma 5.3: the extension is at least the minimum", "f_min", "", "a#", using=[appendix_a.minimiser.at(**at("z#"))]
)
below_norm = cone.step(
    "Lemma 5.3: the extension is at most the norm",
    "extended(a1, a2) <= size(a1, a2)",
    using=[lower_bound.at(**at("a#", z="0"))],
)

_MIDDLE = "extended(mix(h, a1, b1), mix(h, a2, b2))"
one_infimum = infimum(
    "Lemma 5.3: convexity of the extension, on one side",
    f"({_MIDDLE} - (1 - h)*(f(w1, w2) + size(b1 - w1, b2 - w2)))/h",
    "for h in (0, 1), w1, w2 in R^d if size(w1, w2) <= 1",
    "a#",
    using=[
        size_convex.at(**at("z#", "w#")),
        size_convex.at(**at("a# - z#", "b# - w#")),
        appendix_a.convex.at(**at("z#", "w#")),
        lower_bound.at(**at("mix(h, a#, b#)", z="mix(h, z#, w#)")),
    ],
    by=via(
        "size(mix(h, a1, b1) - mix(h, z1, w1), mix(h, a2, b2) - mix(h, z2, w2))"
        " == size(mix(h, a1 - z1, b1 - w1), mix(h, a2 - z2, b2 - w2))",
        f"{_MIDDLE} <= h*through(a1, a2) + (1 - h)*(f(w1, w2) + size(b1 - w1, b2 - w2))",
    ),
)
extension_convex = infimum(
    "Lemma 5.3: the extension is convex",
    f"({_MIDDLE} - h*extended(a1, a2))/(1 - h)",
    "for h in (0, 1)",
    "b#",
    using=[one_infimum.at(w1="z1", w2="z2")],
)

# The function g of (45), here called G.
paper.define("cone(x: vector, y: vector)", "lam + (size(x, y) - 1)/2")
paper.define("G(x: vector, y: vector)", "M(lam*extended(x, y), cone(x, y))")
paper.define("s_of(x: vector, y: vector)", "lam*extended(x, y) - cone(x, y) - 2*lam")
paper.define("G_min", "G(u, centre(u))")


def arguments(point: str, names: str = "xy") -> dict[str, str]:
    """The two arguments of M in G at an action."""
    action = ", ".join(at(point).values())
    return dict(zip(names, (f"lam*extended({action})", f"cone({action})"), strict=True))


convex = cone.step(
    "Lemma 5.3: g is convex",
    "G(mix(h, a1, b1), mix(h, a2, b2)) <= h*G(a1, a2) + (1 - h)*G(b1, b2) for h in (0, 1)",
    by=via(f"{_MIDDLE} <= h*extended(a1, a2) + (1 - h)*extended(b1, b2)"),
    using=[
        extension_convex,
        size_convex,
        joined_convex.at(**arguments("a#", "st"), **arguments("b#")),
        rises.at(
            **arguments("mix(h, a#, b#)", "st"),
            x="h*(lam*extended(a1, a2)) + (1 - h)*(lam*extended(b1, b2))",
            y="h*cone(a1, a2) + (1 - h)*cone(b1, b2)",
            m=0,
        ),
    ],
)
lipschitz = cone.step(
    "Lemma 5.3: g is 1/2-Lipschitz",
    "G(a1, a2) - G(b1, b2) <= distance/2",
    using=[
        extension_lipschitz,
        triangle.at(**at("a# - b#", "b#")),
        rises.at(**arguments("a#", "st"), **arguments("b#"), m="distance/2"),
    ],
)
hinge_argument = cone.step(
    "(53)",
    "s_of(a1, a2) <= piecewise(size(a1, a2) <= 1, -2*lam + (1/2 - lam)*(1 - size(a1, a2)),"
    " -2*lam - (1/2 - lam)*(size(a1, a2) - 1))",
    using=[below_norm],
)
paper.check("(53): r0 is the least radius that it gives", "-2*lam + (1/2 - lam)*(1 - r0) == -lam", extra=True)
far_away = cone.step(
    "Lemma 5.3: g is the cone outside r0",
    "G(a1, a2) == cone(a1, a2) if size(a1, a2) >= r0",
    using=[below_norm, cone_side.at(**arguments("a#"))],
)
margin = cone.step(
    "(54): the margin at the minimiser",
    "extended(u, centre(u)) == f_min and s_of(u, centre(u)) >= 1/2 - 3*lam - (1/2 + lam)*size(u, centre(u))"
    " >= (29 - 33*varrho)/64 > 0",
    using=[section_4.feasible, on_the_ball.at(**at("*")), section_4.lipschitz.at(**at("0", "*"))],
)
at_the_minimiser = cone.step("(54)", "G_min == lam*f_min - 3*lam/2", using=[margin, inner_side.at(**arguments("*"))])
minimiser = cone.step(
    "Lemma 5.3: the minimiser of f minimises g",
    "G(a1, a2) >= G_min",
    using=[at_the_minimiser, above_minimum, above.at(**arguments("a#"))],
)

paper.define("Pi(x: vector)", "x/max(1, size(a1, a2))")
_COMPARISON = "G(a1, a2) - G_min >= lam*(f(Pi(a1), Pi(a2)) - f_min)"
projected = paper.check("(46): the projection is in the ball", "size(Pi(a1), Pi(a2)) <= 1")
at_most_one = cone.step(
    "(46): f is at most 1 on the ball",
    "f(a1, a2) <= 1 if size(a1, a2) <= 1",
    using=[on_the_ball, below_norm],
)
inside = cone.step(
    "(46) inside the ball",
    f"{_COMPARISON} if size(a1, a2) <= 1",
    using=[at_the_minimiser, on_the_ball, above.at(**arguments("a#"))],
    by=via("f(Pi(a1), Pi(a2)) == f(a1, a2)"),
)
outside = cone.step(
    "(46) outside the ball",
    f"{_COMPARISON} if size(a1, a2) > 1",
    using=[at_the_minimiser, far_away, projected, at_most_one.at(**at("Pi(a#)"))],
)
comparison = cone.step("(46): the comparison", _COMPARISON, using=[inside, outside], by=cases("size(a1, a2) <= 1"))
cone.step(
    "(46)",
    f"{_COMPARISON} >= c_38*lam*eps*norm(Pi(a1) - u)^2",
    covers=["(46)", "Lemma 5.3"],
    using=[comparison, section_4.quadratic_gap.at(**at("Pi(a#)"))],
)
same = paper.check("(47): equal arguments", "M(lam*s, y) == M(lam*x, y) for s, x, y in R if s == x")
cone.step(
    "(47) inside the ball",
    "G(a1, a2) == M(lam*f(a1, a2), cone(a1, a2)) if size(a1, a2) < 1",
    using=[on_the_ball, same.at(s="extended(a1, a2)", x="f(a1, a2)", y="cone(a1, a2)")],
    note="The mean mu equals g on the event (37).",
)
cone.step("(47) outside the ball", "G(a1, a2) == cone(a1, a2) if size(a1, a2) >= 1", using=[far_away])

# Lemma B.1. Each piece of Psi is a quartic P, and by (52) the pieces agree to second order where they meet.
paper.definition("(55)", note="the information of (12) times lam^2, from the queries inside the ball alone")
piece = paper.block(
    "for eps in (0, oo), y, k0, k1, k2, k3, k4 in R"
    " where P(s) = k0 + k1*s + k2*s^2 + k3*s^3 + k4*s^4, P1(s) = k1 + 2*k2*s + 3*k3*s^2 + 4*k4*s^3,"
    " P2(s) = 2*k2 + 6*k3*s + 12*k4*s^2, s_t = lam*f(a1, a2) - y - 2*lam, mu = y + P(s_t)"
)
piece.step(
    "(56): the chain rule",
    "grad(mu, u) == -lam*eps*P1(s_t)*p_t*a1"
    " and hessian(mu, u) == (lam*eps*P1(s_t)*p_t*(1 - p_t) + lam^2*eps^2*P2(s_t)*p_t^2)*outer(a1, a1)",
)
bounds = paper.block("for eps in (0, 1/16], p in (0, 1), s in R")
paper.define("bend(s, p)", "Psi1(s)*(1 - p) + lam*eps*Psi2(s)*p")
factor = bounds.step("(56): the factor of the Hessian", "0 <= bend(s, p) <= (1 - p) + 3*eps/2*p <= 1")
bounds.step(
    "(56): the gradient",
    "outer(v, v) <= lam^2*eps^2*p^2*outer(a1, a1) where v = -lam*eps*Psi1(s)*p*a1",
    using=[slopes],
    by=via("Psi1(s)^2 <= 1"),
)
bounds.step(
    "(56): the Hessian",
    "(lam*eps*p*bend(s, p)*outer(a1, a1))^2 <= lam^2*eps^2*p^2*outer(a1, a1) if norm(a1) <= 1",
    using=[factor],
)
piece.step("(57): the chain rule", "grad(mu, W) == lam*P1(s_t)*grad(f(a1, a2), W) if f1(a1, a2) > 0")
paper.check(
    "(57)",
    "frobenius(lam*Psi1(s)*slope) <= lam*frobenius(slope) <= lam*eps/r"
    " for eps in (0, oo), s in R if norm(a1) <= 1 and f1(a1, a2) > 0 where slope = grad(f(a1, a2), W)",
    using=[slopes, "Lemma 3.4: the gradient in W"],
)
