"""Numeric upper bounds on gamma_T for theta = lambda = 1, against the information gain of even designs."""

from functools import partial

from ..appendix_f import head_and_tail
from ..notation import gp
from ..section_2 import eigenvalue_positive

gp.define("left_over(M)", "1 - sum(lam(n)*dim(n)/area, n, 0, M)")
gp.define("by_degrees(first, last)", "sum(dim(n)*log(1 + T*lam(n)/(area*noise^2)), n, first, last)/2")
gp.define("higher_degrees(M)", "sum(dim(n)*log(1 + T*lam(n)/(area*noise^2)), n, M + 1, oo)/2")
gp.define("bound_90(M)", "head(M) + T/noise^2*left_over(M)")
gp.define("bound_by_symmetry(M)", "by_degrees(0, M) + T/noise^2*left_over(M)/2")

trace = gp.assume(
    "Trace of the kernel",
    "spectral_tail(M) == left_over(M) for M in 0..oo",
    source="Mercer's expansion of k(x, x) = 1, Theorem 4.1 of Kanagawa et al. (2018), with (7)",
)
gp.check("Gain, the trace", "0 < left_over(25) < 1e-20 for d in 1..5 where theta = 1")
symmetry = gp.assume(
    "Averaging over rotations",
    "gain <= by_degrees(0, M) + higher_degrees(M) for M in 0..oo",
    reason="Jensen's inequality for the concave ln det, over the rotations of a design",
)

gp.check("Gain, by (90)", "gain <= bound_90(M) for M in 0..oo", using=[head_and_tail, trace])
tangent = gp.check("Gain, tangent", "log(1 + u) <= u for u in [0, oo)")
tail = gp.check(
    "Gain, higher degrees",
    "higher_degrees(M) <= T/noise^2*spectral_tail(M)/2 for M in 0..oo",
    using=[symmetry, trace, eigenvalue_positive, tangent.at(u="T*lam(n)/(area*noise^2)")],
)
gp.check("Gain, by symmetry", "gain <= bound_by_symmetry(M) for M in 0..oo", using=[symmetry, trace, tail])

BEST_M = {(1, 2): 2, (1, 4): 5, (1, 6): 7, (2, 2): 2, (2, 4): 4, (2, 6): 6}  # by d and log10(T)
for (d, power), best in BEST_M.items():
    at, name = f"d = {d}, T = 10^{power}", f"d{d}_T1e{power}"
    setting = f"where {at}, theta = 1, noise = 1"
    gp.bound(
        f"Gain, by (90), {at}", f"gain_90_{name}", sup=f"bound_90({best}) {setting}", note=f"At the best M, {best}."
    )
    gp.bound(f"Gain, by symmetry, {at}", f"gain_symmetry_{name}", sup=f"bound_by_symmetry(20) {setting}")


def of_even_design(d: int) -> str:
    from ..objects.balls import gain_bound_by_symmetry, information_gain
    from ..objects.packings import even_design

    gain, bound = information_gain(even_design(100, d), 1), gain_bound_by_symmetry(100, d, 1)
    assert not gain > bound
    return f"100 evenly spread points gain {gain.str(12, radius=False)}, of at most {bound.str(12, radius=False)}"


for d in (1, 2):
    gp.computation(f"Gain, an even design, d = {d}", partial(of_even_design, d))
