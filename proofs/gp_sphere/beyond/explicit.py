"""(79) with no hidden constant, on the circle and on the 2-sphere, for theta = 1 and both kinds of regret."""

from verify import Check

from ..appendix_d2 import normalised
from ..appendix_d3 import exact_norm
from ..appendix_e1 import caps, enough_steps, log_delta
from ..notation import gp
from .overlaps import ON_CIRCLE, on_sphere


def hard_instance(d: int, degree: int, width: str, ratio: str, lowest: str, highest: str) -> tuple[list[Check], str]:
    """The hypotheses of (79), where f/eps lies between `lowest` and `highest` outside the caps; and their setting."""
    title, setting = f"Explicit bound, d = {d}", f"where d = {d}, theta = 1, N = {degree}, w = {width}"
    at = {"d": d, "N": degree}
    gp.constant(f"B_over_eps_d{d}", ratio, note=f"Above three times the norm at the degree {degree}.")
    value = gp.check(
        f"{title}, value of the norm", f"6/D(N)*sqrt(area*sum(dim(n)/lam(n), n, 0, N)) <= B_over_eps_d{d} {setting}"
    )
    norm = gp.check(
        f"{title}, norm",
        f"3*norm(N) <= B if B >= B_over_eps_d{d}*eps {setting}",
        using=[exact_norm.at(theta=1, **at), value],
    )
    leak = gp.check(f"{title}, leak", f"{lowest} <= 2*y(N, cos(r)) <= {highest} for r in [w/2, pi - w/2] {setting}")
    outside = gp.check(
        f"{title}, regret under f",
        f"regret_outside > eps {setting}",
        using=[caps.at(k=2, w="w", **at), normalised.at(r=0, **at), leak.at(r="r_out")],
    )
    inside = gp.check(
        f"{title}, regret under an alternative",
        f"regret_inside(k) > eps for k in 2..oo {setting}",
        using=[
            caps.at(w="w", **at),
            normalised.at(r="r_own(k)", **at),
            leak.at(r="r_centres(k)"),
            leak.at(r="r_other(k)"),
        ],
    )
    return [norm, outside, inside], setting


def claim(d: int, setting: str) -> str:
    return f"T >= c_T_d{d}*sigma^2/eps^2*confidence if B >= B_over_eps_d{d}*eps and risk(goal, eps) <= delta {setting}"


gp.constant("c_T_d1", "0.6714", note="T >= c*sigma^2/eps^2*ln(1/(2.4*delta)) on the circle.")
hard, setting = hard_instance(1, 16, "2*pi/N", "3210000", "-0.44", "0.27")
equally_spaced, on_circle = ON_CIRCLE[16]
gp.check(
    "Explicit bound, d = 1",
    claim(1, setting),
    using=[
        *hard,
        equally_spaced.at(j=1),
        on_circle,
        enough_steps.at(d=1, theta=1, N=16, w="w", K="overlap_d1_N16"),
        log_delta,
    ],
)

rings = gp.assume(
    "Rings of centres",
    "centres >= 1 + m1 + m2 for d in 2..2, w in (0, 1), s in (w, 1), m1 in 2..oo, m2 in 2..oo"
    " if 2*s < (pi - w)/2 and sin(s)*sin(pi/m1) > sin(w/2) and sin(2*s)*sin(pi/m2) > sin(w/2)",
    reason="the pole, with m1 and m2 equally spaced points at the angles s and 2*s from it, is then w-separated",
)
gp.constant("c_T_d2", "1.373", note="T >= c*sigma^2/eps^2*ln(1/(2.4*delta)) on the 2-sphere.")
hard, setting = hard_instance(2, 10, "0.6", "2268", "-0.28", "0.28")
more_is_better = gp.check("Explicit bound, d = 2, centres", "M - 1 >= 2*c_T_d2*(4 + 0.28^2*(M - 1)) for M in 15..oo")
gp.check(
    "Explicit bound, d = 2",
    claim(2, setting),
    using=[
        *hard,
        rings.at(d=2, w="w", s="0.601", m1=5, m2=9),
        more_is_better.at(M="centres"),
        on_sphere,
        enough_steps.at(d=2, theta=1, N=10, w="w", K="4 + 0.28^2*(centres - 1)"),
        log_delta,
    ],
)
