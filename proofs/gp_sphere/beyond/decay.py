"""The best constant in Lemma H.10, for d = 1..5, every N >= 2 and every c.

With a = C(N, t) and b = C(N - 1, t), the energy of Gegenbauer's equation is (1 - t^2)^eta_d times a quadratic form in a
and b. It is largest at the equator, and Cauchy-Schwarz turns it into a bound on a + b. Near a pole, |f| <= 2*eps does.
"""

from verify import cases, each, increasing, via

from ..appendix_d2 import normalised
from ..notation import gp

gp.define("frequency", "N + eta_d + 1")
gp.define("mu", "(d^2 - 1)/4")
gp.define("stiffness", "frequency^2 - mu")
gp.define("form(a, b, t)", "stiffness*a^2 - 2*frequency*(N + d)*t*a*b + (N + d)^2*b^2")
gp.define("energy(t)", "form(C(N, t), C(N - 1, t), t)")
gp.define("c_equator", "2^d*gamma(d/2 + 1)^2/pi")
gp.define("C_best", "2*sqrt(c_equator)*(pi/2)^(eta_d + 1)")
gp.define("v_near", "0.55*(d + 1)")
gp.define("kappa", "mu/v_near^2")

gp.define("weighted_energy(t)", "(1 - t^2)^eta_d*energy(t)")
falls = gp.check(
    "Best H.10, energy, north", "weighted_energy(t) <= energy(0) for N in 2..oo, t in [0, 1)", by=increasing("t")
)
is_even = gp.check("Best H.10, energy, parity", "weighted_energy(t) == weighted_energy(abs(t)) for t in (-1, 1)")
conserved = gp.check(
    "Best H.10, energy",
    "weighted_energy(t) <= energy(0) for N in 2..oo, t in (-1, 1)",
    using=[falls.at(t="abs(t)"), is_even],
)
by_parity = [
    gp.check(
        f"Best H.10, equator, {parity} degrees",
        f"2*energy(0)*N^(d + 1) <= c_equator*D(N)^2*stiffness for d in 1..5, m in 1..oo, N in {degree}..{degree}",
        by=each("d"),
    )
    for parity, degree in (("even", "2*m"), ("odd", "2*m + 1"))
]
at_equator = gp.check(
    "Best H.10, equator",
    "2*energy(0)*N^(d + 1) <= c_equator*D(N)^2*stiffness for d in 1..5, N in 2..oo",
    using=[by_parity[0].at(m="floor(N/2)"), by_parity[1].at(m="floor(N/2)")],
    by=cases("N <= 2*floor(N/2)"),
)

gp.define("G_t", "frequency^2*(1 - t^2) - mu")
gp.define("p_t", "N + d + frequency*t")
gp.define("v_t(a, b)", "frequency*t*a - (N + d)*b")
pair = gp.block("for a in R, b in R, t in (-1, 1)")
as_squares = pair.step(
    "Best H.10, the form", "form(a, b, t) == G_t*a^2 + v_t(a, b)^2 and (N + d)*(a + b) == p_t*a - v_t(a, b)"
)
coefficients = gp.check("Best H.10, coefficients", "p_t^2 + G_t <= 2*(1 + abs(t))*(N + d)^2 for t in (-1, 1)")
lagrange = gp.check(
    "Best H.10, Lagrange's identity",
    "s^2*g <= K*(g*a^2 + v^2) for g in [0, oo), k in (0, oo), K in R, p in R, a in R, v in R, s in R"
    " if k*s == p*a - v and p^2 + g <= K*k^2",
    by=via("(p^2 + g)*(g*a^2 + v^2) >= (k*s)^2*g"),
)
cauchy_schwarz = pair.step(
    "Best H.10, Cauchy-Schwarz",
    "(a + b)^2*G_t <= 2*(1 + abs(t))*form(a, b, t) if G_t >= 0",
    using=[
        as_squares,
        coefficients,
        lagrange.at(g="G_t", k="N + d", K="2*(1 + abs(t))", p="p_t", v="v_t(a, b)", s="a + b"),
    ],
)

SHAPE = "(1 + abs(cos(r)))*(2*to_poles(r)/pi)^(d + 1) <= (1 - kappa*cos(r)^2)*sin(r)^(d + 1)"
north = gp.check(
    "Best H.10, shape, north",
    "(1 + cos(r))*(2*r/pi)^(d + 1) <= (1 - kappa*cos(r)^2)*sin(r)^(d + 1) for d in 1..5, r in (0, pi/2]",
    by=each("d"),
)
shape = gp.check(
    "Best H.10, shape",
    f"{SHAPE} for d in 1..5, r in (0, pi)",
    using=[north, north.at(r="pi - r")],
    by=cases("r <= pi/2"),
)
sine = gp.check("Best H.10, sine", "sin(r)^2*(1 + to_poles(r)/0.55) >= to_poles(r)^2 for r in (0, pi)")
oscillates = gp.check(
    "Best H.10, away from the poles",
    "frequency^2*(1 - t^2) - mu >= stiffness*(1 - kappa*t^2)*(1 - t^2) > 0 for t in (-1, 1), q in (0, oo)"
    " if (1 - t^2)*(1 + q/0.55) >= q^2 and N*q >= v_near",
)
assembled = gp.check(
    "Best H.10, assembly",
    "abs(2*eps*u) <= envelope(2*sqrt(c)*(pi/2)^(eta_d + 1), N, q) for c in (0, oo), q in (0, oo), u in R"
    " if u^2*N^(d + 1)*(2*q/pi)^(d + 1) <= c",
)
weight = gp.check("Best H.10, weight", "(1 - cos(r)^2)^eta_d*(1 - cos(r)^2) == sin(r)^(d + 1) for r in (0, pi)")
squared = gp.check(
    "Best H.10, squared",
    "y(N, cos(r))^2*N^(d + 1)*(2*to_poles(r)/pi)^(d + 1) <= c_equator for d in 1..5, N in 2..oo, r in (0, pi)"
    " if to_poles(r) > v_near/N",
    using=[
        sine,
        oscillates.at(t="cos(r)", q="to_poles(r)"),
        cauchy_schwarz.at(a="C(N, cos(r))", b="C(N - 1, cos(r))", t="cos(r)"),
        conserved.at(t="cos(r)"),
        at_equator,
        shape,
        weight,
    ],
)
large_enough = gp.check("Best H.10, size", "C_best >= 2*v_near^(eta_d + 1) for d in 1..5")
near_poles = gp.check(
    "Best H.10, near the poles",
    "2*eps <= envelope(K, N, q) for K in (0, oo), v in (0, oo), q in (0, v/N] if K >= 2*v^(eta_d + 1)",
)
DECAY = "abs(F(N, r)) <= envelope(C_best, N, to_poles(r)) for d in 1..5, N in 2..oo, r in (0, pi)"
near = gp.check(
    "Best H.10, near",
    f"{DECAY} if to_poles(r) <= v_near/N",
    using=[normalised, large_enough, near_poles.at(K="C_best", v="v_near", q="to_poles(r)")],
)
away = gp.check(
    "Best H.10, away",
    f"{DECAY} if to_poles(r) > v_near/N",
    using=[squared, assembled.at(c="c_equator", q="to_poles(r)", u="y(N, cos(r))")],
)
best_decay = gp.check("Best H.10", DECAY, using=[near, away], by=cases("to_poles(r) <= v_near/N"))
gp.check(
    "Best H.10, sharpness",
    "abs(F(N, r)) > 0.985*envelope(C_best, N, pi - r) for d in 1..5 where eps = 1, N = 1000, r = pi/2 + pi/(4*N + 2*d)",
)

for d in range(1, 6):
    gp.bound(f"Best H.10, d = {d}", f"C_H10_d{d}", sup=f"C_best where d = {d}", note="It holds for every N >= 2.")
