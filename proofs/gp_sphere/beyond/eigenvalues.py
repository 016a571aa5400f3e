"""The best constants in (8) and (91), for d = 1..5 and theta = 1/2, 1, 2."""

from verify import cases, each

from ..notation import gp
from ..section_2 import EVERY_DEGREE, bessel, factors, sandwich

THETAS = {"half": "1/2", "1": "1", "2": "2"}

surplus = gp.check(
    "Best (8), large orders", "exp(-1/(12*v))*(1 + 1/(theta^2*(v + 1))) >= 1 for theta in (0, 2], v in [1, oo)"
)
least_order = gp.check(
    "Best (8), the order 1/2",
    "stirling(v)*bessel_ratio(v) >= 1 for theta in (0, 2], v in [1/2, 1/2]",
    using=[bessel, gp.check("Best (8), Stirling at 1/2", "7/6*stirling(v) >= 1 for v in [1/2, 1/2]")],
)
gp.check(
    "Best (8)",
    f"lam(n) >= C_limit*decay(n) {EVERY_DEGREE} and theta <= 2",
    using=[sandwich, surplus.at(v="nu(n)"), factors, least_order.at(v="nu(n)")],
    by=cases("nu(n) >= 1"),
    note="For every d. No larger constant works, since lam(n)/decay(n) tends to C_limit.",
)

# ratio_91(n) is largest at n = 1: up to the degree 8 by its values, and from there on by the sandwich.
gp.define("ratio_91(n)", "lam(n)/(area*decay(n))")
CASES = "for d in 1..5, k in -1..1"
early = gp.check(
    "Best (91), low degrees", f"ratio_91(n) <= ratio_91(1) {CASES}, n in 1..8 where theta = 2^k", by=each("d", "k", "n")
)
room = gp.check(
    "Best (91), room", f"exp(1/(theta^2*(9 + eta_d + 1)))*C_limit/area <= ratio_91(1) {CASES} where theta = 2^k"
)
late = gp.check(
    "Best (91), high degrees",
    "ratio_91(n) <= exp(1/(theta^2*(9 + eta_d + 1)))*C_limit/area for n in 9..oo",
    using=[sandwich],
)
gp.check(
    "Best (91)",
    f"ratio_91(n) <= ratio_91(1) {CASES}, n in 1..oo where theta = 2^k",
    using=[early, room, late.at(theta="2^k")],
    by=cases("n <= 8"),
)

for d in range(1, 6):
    for name, theta in THETAS.items():
        at, where = f"d = {d}, theta = {theta}", f"d{d}_theta_{name}"
        gp.bound(f"Best (8), {at}", f"C_8_{where}", inf=f"C_limit where {at}", note="It holds whenever n + d >= 2.")
        gp.bound(f"Best (91), {at}", f"C_91_{where}", sup=f"ratio_91(1) where {at}", note="It holds for every n >= 1.")
