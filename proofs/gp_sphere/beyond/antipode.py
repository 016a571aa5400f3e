"""Remark 4.2: the cap around the antipode is not needed for N > d/2, and is for even N <= d/2."""

from verify import cases

from ..appendix_d2 import profile
from ..appendix_d2_width import leak
from ..appendix_h3 import peak
from ..notation import gp
from ..section_2 import angle

value = gp.check("Remark 4.2, at the antipode", "y(N, -1) == (-1)^N*d/(2*N + d)", extra=True)
gp.check(
    "Remark 4.2, small even degrees",
    "F(2*m, pi) >= eps for m in 1..oo if 4*m <= d",
    using=[value.at(N="2*m")],
    note="So the antipode is eps-optimal, and the second cap is needed.",
    extra=True,
)
hemisphere = gp.check(
    "Remark 4.2, far hemisphere", "abs(y(N, t)) <= d/(2*N + d) for d in 2..oo, t in [-1, 0]", extra=True
)
on_circle = gp.check("Remark 4.2, on the circle", "y(N, t) < 1/2 for d in 1..1, t in [-1, 0]")
far_side = gp.check(
    "Remark 4.2, large degrees",
    "y(N, t) < 1/2 for t in [-1, 0] if 2*N > d",
    using=[hemisphere, on_circle],
    by=cases("d >= 2"),
)

one_cap = gp.check(
    "Remark 4.2, in the angle",
    "F(N, r) < eps for N in 2..oo, W in [1, oo), r in [W/N, pi] if W^(eta_d + 1) > C_43 and 2*N > d",
    using=[leak.at(level="C_43/W^(eta_d + 1)"), far_side.at(t="cos(r)")],
    by=cases("r >= pi/2"),
)
gp.check(
    "Remark 4.2",
    "f(N, z, z) - f(N, x, z) > eps for N in 2..oo, W in [1, oo)"
    " if W^(eta_d + 1) > C_43 and 2*N > d and rho(x, z) >= W/N",
    using=[angle, peak, profile, one_cap.at(r="rho(x, z)")],
    note="Property 2 with one cap. Lemma 4.1 takes N large, so the conjecture is true.",
)
