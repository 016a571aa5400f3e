"""Section 3.2: learning u without learning W is slow. Lemmas 3.3, 3.4 and 2.2."""

from verify import cases, library, via

from . import cited, gaussians
from .notation import ANY_EPS, paper, quantity
from .section_3_1 import inversion

# Lemma 3.3. For round t, take a history at which `weighted(t)` is at least its mean.
quantity("ball(t, s)")  # the largest Pr(|W*a1 - z| <= s) over z
quantity("leverage(t)")  # dot(a1, K^-1*a1)
quantity("weighted(t)")  # leverage(t)*E[p_t^2; |u| <= 1/2]
holder = paper.assume(
    "Hölder's inequality on a ball",
    "0 <= ball(t, s) <= pi*s^2/gamma(d/2 + 1)^(2/d)*critical(t) for d in 3..oo, t in 1..oo, s in (0, oo)",
    reason="the factor is the volume of the ball to the power 2/d",
)
paper.define("sobolev(k)", "k/(4*(k - 2))*(gamma(k)/gamma(k/2)/gamma(k/2 + 1))^(2/k)")
paper.constant("C_32", "3*(2/(3*pi))^(2/3)", note="The least C in (31) and (32) that Sobolev's inequality gives")
small_ball = paper.check(
    "(32)",
    "ball(t, s) <= sobolev(d)*s^2/d^2*fisher(t) for d in 3..oo, t in 1..oo, s in (0, oo)",
    using=[holder, cited.sobolev],
)


duplication = paper.check(
    "(32): the gamma function in Sobolev's constant",
    "gamma(d)/gamma(d/2) == 2^(d - 1)*gamma(d/2 + 1/2)/sqrt(pi)",
)
half_step = paper.check(
    "(32): half a step of the gamma function",
    "gamma(d/2 + 1/2)/gamma(d/2 + 1) <= sqrt(2/d)",
    using=[library.wendel.at(x="d/2", s="1/2")],
)
central = paper.check(
    "(32): the ratio of gamma functions",
    "x/y <= 2^d/sqrt(2*pi*d) for x, y, z in (0, oo) if x == 2^(d - 1)*z/sqrt(pi) and z/y <= sqrt(2/d)",
)
root = paper.check(
    "(32): the root of that ratio",
    "d/(4*(d - 2))*x^(2/d) <= 1 for d in 4..oo, x in (0, 2^d/sqrt(2*pi*d)]",
    by=via("x^(2/d) <= 4*(2*pi*d)^(-1/d)", "d/(d - 2)*(2*pi*d)^(-1/d) <= 1"),
)
below_one = paper.check(
    "(32): the constant is below 1 from d = 4",
    "sobolev(d) <= 1 for d in 4..oo",
    using=[
        duplication,
        half_step,
        central.at(x="gamma(d)/gamma(d/2)", y="gamma(d/2 + 1)", z="gamma(d/2 + 1/2)"),
        root.at(x="gamma(d)/gamma(d/2)/gamma(d/2 + 1)"),
    ],
)
at_three = paper.check("(32): the constant is largest at d = 3", "sobolev(3) == C_32 and 1 < C_32")
paper.check(
    "(32): the constant is universal",
    "sobolev(d) <= C_32 for d in 3..oo",
    using=[below_one, at_three],
    by=cases("d >= 4"),
)

direction = paper.check(
    "Lemma 3.3: the choice of b",
    "dot(a1, b) == 1 and dot(b, K*b)*dot(a1, inv(K)*a1) == 1 for K in R^(d x d) if K > 0 and dot(a1, a1) > 0"
    " where b = inv(K)*a1/dot(a1, inv(K)*a1)",
)
projected_score = paper.assume(
    "The score of W*a1",
    "0 <= leverage(t) and fisher(t)*leverage(t) <= d^2 for t in 1..oo",
    reason="it is a conditional mean of the score of W along b, so Jensen's inequality applies",
    using=[direction],
)
lemma_3_3 = paper.check(
    "(31)",
    "0 <= ball(t, s)*leverage(t) <= sobolev(d)*s^2 for d in 3..oo, t in 1..oo, s in (0, oo)",
    covers=["(31)", "Lemma 3.3"],
    using=[small_ball, projected_score, holder],
)

# The weight of one round.
second_branch = paper.check("(25): the second branch is at most 1", "f2(a1) <= 1 if norm(a1) <= 1 and norm(u) <= 1/2")
decay = paper.check("(25): the weight decays", "weight(s, t)^2 <= exp(-2*pos(s - 1)) for s in [0, oo), t in (-oo, 1]")
paper.define("dyadic", "1 + sum(4^(j + 1)*exp(-2*(2^j - 1)), j, 0, oo)")
paper.bound("(25): the dyadic sum", "C_25", sup="dyadic", digits=10, note="The best constant of the sum in (25)")
shells = paper.assume(
    "The dyadic shells",
    "weighted(t) <= ball(t, sqrt(r2))*leverage(t)"
    " + sum(exp(-2*(2^j - 1))*(ball(t, 2^(j + 1)*sqrt(r2))*leverage(t)), j, 0, oo) for t in 1..oo",
    reason="an expectation split by the size of the first branch",
    using=[second_branch, decay],
)
_RADII = ("sqrt(r2)", "2^(j + 1)*sqrt(r2)")
factored = paper.check(
    "(25): a factor leaves the sum", "x + sum(x*4^(j + 1)*exp(-2*(2^j - 1)), j, 0, oo) == x*dyadic for x in R"
)
paper.check(
    "(25)",
    "weighted(t) <= sobolev(d)*r2*dyadic for d in 3..oo, t in 1..oo",
    using=[shells, factored.at(x="sobolev(d)*r2"), *(lemma_3_3.at(s=s) for s in _RADII)],
    by=via(
        "ball(t, sqrt(r2))*leverage(t) <= sobolev(d)*r2",
        "sum(exp(-2*(2^j - 1))*(ball(t, 2^(j + 1)*sqrt(r2))*leverage(t)), j, 0, oo)"
        " <= sum(sobolev(d)*r2*4^(j + 1)*exp(-2*(2^j - 1)), j, 0, oo)",
    ),
)
layers = paper.assume(
    "The layer-cake formula",
    "weighted(t) <= integral(2*exp(-2*(x - 1))*(ball(t, x*sqrt(r2))*leverage(t)), x, 1, oo) for t in 1..oo",
    reason="Fubini's theorem, in place of the dyadic shells",
    using=[second_branch, decay],
)
paper.constant("C_24", "5/2", note="The constant of (24) and (26) for d >= 4; times C_32 for d = 3")
area = paper.check("(24): the layers add up", "integral(y*2*x^2*exp(-2*(x - 1)), x, 1, oo) == C_24*y for y in R")
one_round = paper.check(
    "(24)",
    "weighted(t) <= C_24*sobolev(d)*r2 for d in 3..oo, t in 1..oo",
    using=[layers, area.at(y="sobolev(d)*r2"), lemma_3_3.at(s="x*sqrt(r2)")],
    by=via(
        "integral(2*exp(-2*(x - 1))*(ball(t, x*sqrt(r2))*leverage(t)), x, 1, oo)"
        " <= integral(sobolev(d)*r2*2*x^2*exp(-2*(x - 1)), x, 1, oo)"
    ),
)
all_rounds = paper.check(
    "(26)",
    "eps^2*sum(weighted(t), t, 1, n) <= C_24*eps^2*r2*n for d in 4..oo",
    using=[one_round, below_one],
    by=via("(weighted(t) <= C_24*r2 for t in 1..n)", "sum(weighted(t), t, 1, n) <= C_24*r2*n"),
)

# The tension bound.
paper.definition("(27)", note="what would follow if K_t increased. The paper says that it need not, and uses (29)")
common_inverse = paper.check(
    "(29) at one round",
    "trace(outer(a1, a1)*inv(K_star)) <= 4*dot(a1, inv(K)*a1) for K, K_star in R^(d x d) if 0 < K <= 4*K_star",
    using=[inversion.at(A="K", B="4*K_star")],
)
any_round = paper.check(
    "(30) at one round",
    "p^2*trace(outer(a1, a1)*inv(K_star)) <= 1 for p in (0, 1), K_star in R^(d x d) if K_star >= I and norm(a1) <= 1",
    using=[inversion.at(A="eye(d)", B="K_star")],
    by=via("0 <= dot(a1, inv(K_star)*a1) <= dot(a1, a1)"),
)
quantity("typical")  # E[Tr(I K_star^-1); |u| <= 1/2]
quantity("atypical")  # the same on the other event
tower = paper.assume(
    "The tower property in (29) and (30)",
    "tension == typical + atypical and typical <= 4*g^2*eps^2*sum(weighted(t), t, 1, n)"
    " and atypical <= g^2*eps^2*n*chi2_tail(d, 4*d)",
    reason="K_star is known at time n, and 16*d*|u|^2 is chi-square",
    using=[common_inverse, any_round, gaussians.chi2_tails, "(12)", "(33)"],
)
on_the_event = paper.check("(29)", "typical <= 4*C_24*g^2*eps^2*r2*n for d in 4..oo", using=[tower, all_rounds])
paper.constant("c_30", "(3 - log(4))/2", note="The best c in (30) and (16)")
paper.check("(30): the best rate", "c_30 == chi2_rate(4)", using=[gaussians.rate_is_best], extra=True)
off_the_event = paper.check(
    "(30)", "atypical <= g^2*eps^2*exp(-c_30*d)*n", using=[tower, gaussians.chernoff.at(k=0, y=4)]
)
tension_bound = paper.check(
    "(16)",
    "tension <= 4*C_24*g^2*eps^2*(r2 + exp(-c_30*d))*n for d in 4..oo",
    covers=["(16)", "(60)", "Lemma 2.2"],
    using=[tower, on_the_event, off_the_event],
)

# Lemma 3.4: the envelope. Along a unit vector, m = E[w^2], x = E[w*s] and y = E[s^2], with s the relative score.
by_parts = paper.check(
    "Lemma 3.4: the second moment of W, and J",
    "d^2*m <= 2*d + y and d^2*m - 2*d*x + y <= 4*d + 4*y for m, y in [0, oo) if x^2 <= m*y where x = d*m - 1",
)
partial_traces = paper.check(
    "Lemma 3.4: K_t and L_t",
    "K_of(J) <= 4*(eye(d) + K_of(S)) for J, S in R^(d^2 x d^2) if J <= 4*d*eye(d^2) + 4*S",
)
score_identity = paper.assume("(35)", reason="Fisher's identity: differentiation under the integral over u")
submartingale = paper.assume(
    "L_t is a submartingale, and K_t <= 4*(I + L_t)",
    reason="a score has conditional mean 0; integration by parts; Cauchy-Schwarz for expectations",
    using=[by_parts, partial_traces],
)
paper.check(
    "(33)",
    "K <= 4*(I + Y) and I + Y >= I for L, X, Y, K in R^(d x d) if 0 <= L <= X <= Y and K <= 4*(I + L)",
    covers=["(14)", "(28)", "(33)", "(59)", "Lemma 2.2", "Lemma 3.4"],
    using=[submartingale],
    note="K_star = I + Y. That one Y lies above every X_t is part of what (34) cites.",
)

score_bound = paper.check(
    "Lemma 3.4: the gradient in W",
    f"frobenius(grad(f(a1, a2), W)) <= eps/r {ANY_EPS} if norm(a1) <= 1 and f1(a1, a2) > 0",
    by=via("frobenius(grad(f(a1, a2), W)) == eps/r*(1 - p_t)*norm(a1)"),
)
paper.define("budget", "g^2*eps^2*n/(r2*d^2)")
martingale_moments = paper.assume(
    "The moments of a martingale in Hilbert space",
    "score_norm(p) <= pinelis*n*g^2*eps^2/r2*sqrt(moment(4)) for p in [1, 2]",
    source="Pinelis (1994)",
    using=[score_bound, "(57)"],
)
jensen = paper.assume(
    "The Schatten norms of L_n and Y",
    "terminal_norm(p) <= score_norm(p)/d^2 and cost <= d^(1 - 1/p)*envelope_norm(p) for p in [1, 2]",
    reason="Jensen's and Hölder's inequalities",
    using=[score_identity, submartingale],
)
terminal = paper.check(
    "(36)",
    "terminal_norm(p) <= sqrt(3)*pinelis*budget for p in [1, 2]",
    using=[martingale_moments, jensen, gaussians.moments],
    by=via("sqrt(moment(4)) == sqrt(3)"),
)

paper.erratum(
    "The constant of Doob's inequality, after (36)",
    printed="1 <= K/(p - 1)^2 for K in [1, oo), p in (1, oo)",
    repaired="1 <= K/(p - 1)^2 for K in [1, oo), p in (1, 2]",
    survives="Y lies above X_n, so the factor K/(p - 1)^2 is at least 1 for a constant martingale, whatever K is."
    " The proof takes p = 1 + 1/log(e*d), which is at most 2.",
)
paper.define("p_star", "1 + 1/log(e*d)")
exponent = paper.check("Lemma 3.4: the choice of p", "1 < p_star <= 2 and d^(1 - 1/p_star) <= e")
paper.define("C_34_cited", "e*sqrt(3)*doob*pinelis")
envelope = paper.check(
    "(34)",
    "cost <= C_34_cited*log(e*d)^2*budget",
    covers=["(15)", "(28)", "(34)", "(59)", "Lemma 2.2", "Lemma 3.4"],
    using=[exponent, *(check.at(p="p_star") for check in (terminal, cited.doob, jensen))],
    by=via("envelope_norm(p_star) <= sqrt(3)*doob*pinelis*log(e*d)^2*budget"),
)

# The same with a number for C, from the first two moments of Tr L_n and no constant of Doob or Pinelis.
increment = paper.check(
    "The fourth moment of one more round",
    "(norm(S + z*G)^4 + norm(S - z*G)^4)/2 <= norm(S)^4 + 6*z^2*norm(S)^2*norm(G)^2 + z^4*norm(G)^4"
    " for z in R, S, G in R^d",
)
fourth_moment = paper.check("The fourth moment of n rounds", "sum(6*(t - 1) + 3, t, 1, n) == 3*n^2")
cuculescu = paper.assume(
    "Cuculescu's projections",
    "cost <= budget*(sqrt(x) + N*sqrt(6^2/(6 - 1)) + sqrt(3*6^4/(6^2 - 1)*d/x)*sum(6^(-j/2), j, N + 1, oo))^2"
    " for N in 0..oo, x in (0, oo)",
    source="Cuculescu (1971), which the paper does not cite; docs/bandit-convex.md derives this form",
    using=[increment, fourth_moment, gaussians.moments, score_bound, "(57)", score_identity, submartingale],
)
paper.define("levels(N)", "sqrt(6) + N*sqrt(36/5) + sqrt(648/35*d/6^N)/(sqrt(6) - 1)")
paper.define("level_count", "ceil((log(d) - 0.86)/log(6))")
geometric = paper.check(
    "The levels above N",
    "sqrt(6) + N*sqrt(6^2/(6 - 1)) + sqrt(3*6^4/(6^2 - 1)*d/6)*sum(6^(-j/2), j, N + 1, oo) == levels(N) for N in 0..oo",
    by=via("sum(6^(-j/2), j, N + 1, oo) == 6^(-N/2)/(sqrt(6) - 1)"),
)
last_level = paper.check(
    "The cost of the first and last levels",
    "sqrt(6) + (x - z)/log(6)*sqrt(36/5) + sqrt(648/35)*exp(z/2)/(sqrt(6) - 1) <= 3/2*(x + 3.85)"
    " for x in [0, oo), z in [0.86 - log(6), 0.86]",
    by=via(
        "sqrt(36/5)/log(6) <= 3/2", "sqrt(6) - z/log(6)*sqrt(36/5) + sqrt(648/35)*exp(z/2)/(sqrt(6) - 1) <= 3/2*3.85"
    ),
)
window = paper.check(
    "The best number of levels",
    "0 <= levels(N) <= 3/2*(log(d) + 3.85) for N in [0, oo) if 0.86 - log(6) <= log(d) - N*log(6) <= 0.86",
    using=[last_level.at(x="log(d)", z="log(d) - N*log(6)")],
)
summed = paper.check(
    "The envelope from N levels",
    "cost <= budget*(3/2*(log(d) + 3.85))^2 for N in 0..oo if 0.86 - log(6) <= log(d) - N*log(6) <= 0.86",
    using=[geometric, window, cuculescu.at(x=6)],
    by=via("cost <= budget*levels(N)^2", "levels(N)^2 <= (3/2*(log(d) + 3.85))^2"),
)
rounded = paper.check(
    "A whole number of levels", "level_count >= 0 and 0.86 - log(6) <= log(d) - level_count*log(6) <= 0.86"
)
for_every_d = paper.check(
    "(34) for every d, with no unknown constant",
    "cost <= 9/4*(log(d) + 3.85)^2*budget",
    using=[rounded, summed.at(N="level_count")],
    extra=True,
)
paper.constant("C_34", "5.7", note="The C in (15) and (34), for d >= 50")
explicit_envelope = paper.check(
    "(34) with explicit constants",
    "cost <= C_34*log(e*d)^2*budget for d in 50..oo",
    using=[for_every_d],
    by=via("9/4*(log(d) + 3.85)^2 <= C_34*log(e*d)^2"),
    extra=True,
)
