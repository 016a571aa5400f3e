"""Appendix H.2: how many centres a shell around a cell can hold."""

from verify import Lemma, cases

from .notation import gp

# Lemma H.6. old_count(j, i) is the size of the shell Z_i^(s) around the j-th cell, for the width w.

gp.define("old_shell_size(d, w, j, i)", "unknown")
gp.define("old_count(j, i)", "floor(old_shell_size(d, w, j, i))")
gp.define("log_ball_packing(d)", "unknown")
gp.define("C_115", "exp(log_ball_packing(d))*(1 + sqrt(d + 1))^(d + 1)")


@gp.lemma(
    "(115)",
    "0 <= old_count(j, i) <= C_115*max(i, 1)^(d + 1) for w in (0, oo), j in 1..oo, i in 0..oo",
    covers=["(115)", "Lemma H.6"],
)
def old_shells(proof: Lemma) -> None:
    proof.assume(
        "Packing of a ball",
        "0 <= old_count(j, i) <= exp(log_ball_packing(d))*((sqrt(d + 1)*w + (i + 1)*w/2)/w)^(d + 1)",
        source="Corollary 4.2.13 of Vershynin (2018)",
        reason="a cell of a maximum packing lies within sqrt(d+1)*w of its centre",
    )
    proof.step("Lemma H.6, radius", "sqrt(d + 1)*w + (i + 1)*w/2 == (i + 1 + 2*sqrt(d + 1))*w/2")
    proof.step(
        "Lemma H.6, growth", "((i + 1 + 2*sqrt(d + 1))/2)^(d + 1) <= (1 + sqrt(d + 1))^(d + 1)*max(i, 1)^(d + 1)"
    )


# Lemma H.7. Its proof bounds the radius of a cell by w, which fails twice over.

gp.erratum(
    "Appendix H.2, a cell holds its antipodes",
    printed="spot(j) - spot(0) <= (i + 3)*w/2 for j in 1..7, i in 0..8 if i*w/2 < to_cell(j) <= (i + 1)*w/2"
    " where w = 0.37, spot(j) = 1/4 + 3*j/8, to_cell(j) = min(spot(j) - 7/16, pi - spot(j))",
    repaired="to_poles(spot(j) - spot(0)) <= (i + 4)*w/2 for j in 1..7, i in 0..8"
    " if i*w/2 < to_cell(j) <= (i + 1)*w/2"
    " where w = 0.37, spot(j) = 1/4 + 3*j/8, to_cell(j) = min(spot(j) - 7/16, pi - spot(j))",
    note="F3. On the circle, with a maximum packing at the angles spot(0..7), a centre that is close to the antipodal"
    " half of the first cell lies in S_i and not in the annulus that should contain S_i. The repair measures from"
    " whichever of the centre and its antipode is nearer.",
    survives="Lemmas H.7 and 4.3 hold, with 6^d for 5^d.",
)
gp.erratum(
    "Appendix H.2, radius of the upper half of a cell",
    printed="first <= w for w in [0.35, 0.35], first in (w/2, pi) if first + 7*w < pi - w/2 and 9*w >= pi",
    repaired="first <= 3*w/2 for w in (0, 1], M in 1..oo, first in (w/2, pi)"
    " if first + (M - 1)*w < pi - w/2 and (M + 1)*w >= pi",
    note="F3. On the circle M centres are a maximum packing if (M+1)*w >= pi. The first cell reaches from the first"
    " centre to the equator, where the packing need not be maximal. Its radius is at most 3*w/2.",
    survives="Lemmas H.7 and 4.3 hold, with 6^d for 5^d.",
)

gp.define("sine_integral(lo, hi)", "integral(sin(t)^(d - 1), t, lo, hi)")
gp.define("power_integral(lo, hi)", "integral(t^(d - 1), t, lo, hi)")
gp.erratum(
    "Appendix H.2, area of a cap",
    printed="pi^(d/2)/gamma(d/2)*sine_integral(0, pi) == area",
    repaired="2*pi^(d/2)/gamma(d/2)*sine_integral(0, pi) == area",
    note="F8. The printed factor gives the cap of radius pi half the area of the sphere.",
    survives="The factor cancels in (117).",
)

# The balls around the centres of Z_i lie between the radii inner(i) and outer(i + s). The paper has s = 4, and the
# repair of F3 needs s = 5, so each link is proved for both. count(j, i) is the size of Z_i around the j-th cell.
gp.define("inner(i)", "max(min((i - 1)*w/2, pi), 0)")
gp.define("outer(i)", "min(i*w/2, pi)")
gp.define("bound_117(i, s)", "sine_integral(inner(i), outer(i + s))/sine_integral(0, w/2)")
gp.define("bound_118(i, s)", "(pi/2)^(d - 1)*power_integral(inner(i), outer(i + s))/power_integral(0, w/2)")
gp.define("bound_119(i, s)", "(pi/2)^(d - 1)*(outer(i + s)^d - inner(i)^d)/(w^d/2^d)")
gp.define("shell_size(d, w, j, i)", "unknown")
gp.define("count(j, i)", "floor(shell_size(d, w, j, i))")
gp.define("C_116", "(pi/2)^(d - 1)*6^d*d")

volumes = gp.assume(
    "(117)",
    "0 <= count(j, i) <= bound_117(i, 5) for w in (0, pi), j in 1..oo, i in 0..oo",
    source="Proposition 4.2.12 of Vershynin (2018)",
    reason="disjoint balls of radius w/2 fill no more than the annulus, whose outer radius is (i+5)*w/2 after F3",
)

small_cap = gp.check(
    "(118), denominator",
    "sine_integral(0, w/2) >= integral((2*t/pi)^(d - 1), t, 0, w/2) == (2/pi)^(d - 1)*(w/2)^d/d for w in (0, pi]",
)
integrands = gp.check("(118), integrands", "0 <= sin(t)^(d - 1) <= t^(d - 1) for t in [0, pi]")
powers = gp.check(
    "(119), integral",
    "power_integral(lo, hi) == (hi^d - lo^d)/d for lo in [0, pi], hi in [lo, pi]",
    by=cases("hi <= lo", "lo > 0"),
)
annulus = gp.check(
    "(118), numerator",
    "0 <= sine_integral(lo, hi) <= power_integral(lo, hi) for lo in [0, pi], hi in [lo, pi]",
    using=[integrands],
)
shells = gp.block("for w in (0, pi], s in 4..5")
to_powers = shells.step(
    "(118)",
    "bound_117(i, s) <= bound_118(i, s) for i in 0..oo",
    using=[small_cap, annulus.at(lo="inner(i)", hi="outer(i + s)"), powers.at(lo=0, hi="w/2")],
)
integrated = shells.step(
    "(119)",
    "bound_118(i, s) == bound_119(i, s) for i in 0..oo",
    using=[powers.at(lo="inner(i)", hi="outer(i + s)"), powers.at(lo=0, hi="w/2")],
)
first_shell = shells.step("(120)", "bound_119(0, s) <= (pi/2)^(d - 1)*(s*w/2)^d/(w^d/2^d) == (pi/2)^(d - 1)*s^d")
later_shell = shells.step("(121)", "bound_119(i, s) <= (pi/2)^(d - 1)*((i + s)^d - (i - 1)^d) for i in 1..oo")
mean_value = gp.check(
    "(122)",
    "(i + s)^d - (i - 1)^d <= (s + 1)*d*(i + s)^(d - 1) <= (s + 1)^d*d*i^(d - 1) for s in 4..5, i in 1..oo",
    note="Both sides of (122) are these, times (pi/2)^(d-1).",
)
shells.step("(123)", "bound_119(i, s) <= 0 for i in 1..oo if (i - 1)*w/2 >= pi")

by_volume = gp.check(
    "Lemma H.7, by volume",
    "0 <= count(j, i) <= bound_119(i, 5) for w in (0, pi), j in 1..oo, i in 0..oo",
    using=[volumes, to_powers.at(s=5), integrated.at(s=5)],
)
innermost = gp.check(
    "(116), i = 0",
    "0 <= count(j, 0) <= C_116 for w in (0, pi), j in 1..oo",
    using=[by_volume.at(i=0), first_shell.at(s=5)],
    covers=["(116)", "Lemma H.7"],
    note="At w = pi, which the lemma allows, there are no centres.",
)
farther = gp.check(
    "(116), i >= 1",
    "0 <= count(j, i) <= C_116*i^(d - 1) for w in (0, pi), j in 1..oo, i in 1..oo",
    using=[by_volume, later_shell.at(s=5), mean_value.at(s=5)],
    covers=["(116)", "Lemma H.7"],
)
