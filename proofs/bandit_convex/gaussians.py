"""The Gaussian and chi-square facts that the paper calls standard, for every number of degrees of freedom."""

from verify import library
from verify.audit.checks import Lemma

from .notation import paper

paper.define("moment(k)", "integral(z^k*normpdf(z), z, -oo, oo)")

moments = paper.check("Gaussian moments", "moment(1) == 0 and moment(2) == 1 and moment(4) == 3")
generating_function = paper.check(
    "The Gaussian generating function", "integral(exp(x*z)*normpdf(z), z, -oo, oo) == exp(x^2/2) for x in R"
)
chi2_generating_function = paper.check(
    "The chi-square generating function",
    "integral(exp(t*x)*chi2_density(k, x), x, 0, oo) == (1 - 2*t)^(-k/2) for k in 1..oo, t in (-oo, 1/2)",
)
chi2_tails = paper.check(
    "The chi-square tail and its first moment",
    "integral(chi2_density(k, x), x, y, oo) == chi2_tail(k, y)"
    " and integral(x*chi2_density(k, x), x, y, oo) == k*chi2_tail(k + 2, y) for k in 1..oo, y in (0, oo)",
)
tilted = paper.check(
    "Chernoff's bound for the gamma law",
    "uppergamma(s, x) <= gamma(s)*(1 - t)^(-s)*exp(-t*x) for s, x in (0, oo), t in (0, 1)",
)
chernoff = paper.check(
    "The chi-square tail from above",
    "chi2_tail(d + k, y*d) <= y^(k/2)*exp(-chi2_rate(y)*d) for k in 0..oo, y in (1, oo)",
    using=[tilted.at(s="(d + k)/2", x="y*d/2", t="1 - 1/y")],
)


@paper.lemma(
    "The chi-square tail from below",
    "chi2_tail(d, y*d) >= exp(-chi2_rate(y)*d)/(2*y*sqrt(d)) for d in 2..oo, y in (1, oo)",
)
def rate_is_best(proof: Lemma) -> None:
    """So no larger rate than chi2_rate(y) serves for all d."""
    proof.step(None, "uppergamma(d/2, y*d/2) >= (y*d/2)^(d/2 - 1)*exp(-y*d/2)")
    proof.step(None, "gamma(d/2) <= 4*(d/(2*e))^(d/2)/sqrt(d)", using=[library.stirling.at(x="d/2")])
