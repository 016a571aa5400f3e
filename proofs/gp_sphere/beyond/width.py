"""The half-width of property 2, for d = 1..5 and every N > d/2: f < eps from the angle u_d/N on.

Between u_d/N and the angle at which the decay takes over, a Taylor polynomial of degree 4 at the pole bounds f.
"""

from verify import cases, decreasing

from ..appendix_d2_width import falling
from ..appendix_h1 import maximum
from ..notation import gp
from .antipode import far_side
from .decay import best_decay

HALF_WIDTHS = {1: "1.896", 2: "2.216", 3: "2.499", 4: "2.756", 5: "2.992"}
for d, width in HALF_WIDTHS.items():
    gp.constant(f"half_width_d{d}", width, note="For every N > d/2. It fails at N = 10000 if 0.003 smaller.")
gp.define("u_d", "piecewise(" + ", ".join(f"d <= {d}, half_width_d{d}" for d in range(1, 5)) + ", half_width_d5)")
gp.define("W_d", "1.7 + 0.55*d")

# taylor_J(n, a, s) is the Taylor polynomial of degree J of gegenbauer(n, a, 1 - 2*s), over its value at s = 0.
gp.define("term_0(n, a, s)", "1")
gp.define("taylor_0(n, a, s)", "1")
bound = maximum
for order in range(1, 5):
    i = order - 1
    gp.define(f"term_{order}(n, a, s)", f"term_{i}(n, a, s)*({i} - n)*(n + 2*a + {i})*s/({order}*(a + 1/2 + {i}))")
    gp.define(f"taylor_{order}(n, a, s)", f"taylor_{i}(n, a, s) + term_{order}(n, a, s)")
    bound = gp.check(
        f"Half-width, Taylor bound of degree {order}",
        f"gegenbauer(n, eta, t) {'>=' if order % 2 else '<='} at_one(n, eta)*taylor_{order}(n, eta, (1 - t)/2)"
        f" for n in {order}..oo, eta in (0, oo), t in [-1, 1]",
        using=[bound.at(n="n - 1", eta="eta + 1")],
        by=decreasing("t"),
    )

gp.define("majorant(N, s)", "((N + d)*taylor_4(N, eta_d + 1, s) + N*taylor_4(N - 1, eta_d + 1, s))/(2*N + d)")
weights = gp.check(
    "Half-width, weights",
    "at_one(N, eta_d + 1) == (N + d)/(2*N + d)*D(N) and at_one(N - 1, eta_d + 1) == N/(2*N + d)*D(N)",
)
majorised = gp.check(
    "Half-width, majorant",
    "y(N, t) <= majorant(N, (1 - t)/2) for N in 5..oo, t in [-1, 1]",
    using=[weights, *(bound.at(n=n, eta="eta_d + 1") for n in ("N", "N - 1"))],
)
scaled = gp.check(
    "Half-width, in 1/N",
    "majorant(1/h, v*h^2/4) < 1/2 for d in 1..5, h in (0, 1/5], v in [u_d^2*(1 - u_d^2*h^2/12), W_d^2]",
)
same = gp.check(
    "Half-width, back in N", "majorant(1/(1/N), 2*N^2*(1 - t)*(1/N)^2/4) == majorant(N, (1 - t)/2) for t in R"
)
below_half = gp.check(
    "Half-width, below one half",
    "majorant(N, (1 - t)/2) < 1/2 for d in 1..5, N in 5..oo, t in R"
    " if u_d^2*(1 - u_d^2*(1/N)^2/12) <= 2*N^2*(1 - t) <= W_d^2",
    using=[scaled.at(h="1/N", v="2*N^2*(1 - t)"), same],
)
cosine = gp.check("Half-width, cosine", "r^2 - r^4/12 <= 2*(1 - cos(r)) <= r^2 for r in [0, pi/2]")
chord = gp.check(
    "Half-width, chord",
    "u^2*(1 - u^2*(1/N)^2/12) <= 2*N^2*(1 - cos(r)) <= W^2 for u in (0, oo), W in (0, oo), r in [u/N, pi/2]"
    " if r <= W/N",
    using=[cosine],
)
near = gp.check(
    "Half-width, near",
    "y(N, cos(r)) < 1/2 for d in 1..5, N in 5..oo, r in [u_d/N, pi/2] if r <= W_d/N",
    using=[chord.at(u="u_d", W="W_d"), below_half.at(t="cos(r)"), majorised.at(t="cos(r)")],
)
takes_over = gp.check("Half-width, where the decay takes over", "0.99*W_d^(eta_d + 1) >= C_best for d in 1..5")
middle = gp.check(
    "Half-width, middle",
    "F(N, r) < eps for d in 1..5, N in 2..oo, r in [W_d/N, pi/2]",
    using=[takes_over, best_decay, falling.at(K="C_best", level="0.99", W="W_d", r="to_poles(r)")],
)
low_degrees = gp.check("Half-width, low degrees", "y(N, cos(r)) < 1/2 for d in 1..5, N in 1..4, r in [u_d/N, pi/2]")
gp.check(
    "Half-width",
    "F(N, r) < eps for d in 1..5, r in [u_d/N, pi] if 2*N > d",
    using=[far_side.at(t="cos(r)"), low_degrees, near, middle],
    by=cases("r >= pi/2", "N <= 4", "r <= W_d/N"),
)
gp.check("Half-width, sharpness", "y(N, cos((u_d - 0.003)/N)) > 1/2 for d in 1..5 where N = 10000")
