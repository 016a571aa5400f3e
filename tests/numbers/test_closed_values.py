"""Values of closed terms: the traps of our libraries, and sums, products and integrals against closed forms."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from flint import ctx, fmpq

from verify.kernel.errors import TooLarge
from verify.kernel.evaluation import Evaluator, Undefined, Unknown, Work, certain, settle
from verify.kernel.intervals import Interval
from verify.kernel.parser import parse, parse_term


def truth(text):
    return settle(lambda evaluator: certain(evaluator.truth(parse(text).claim)), {})


def value(text, prec=64, work=400_000):
    with ctx.workprec(prec):
        return Evaluator({}, Work(work), exact=True).interval(parse_term(text))


@pytest.mark.parametrize(
    "text",
    [
        "0^0 == 1",
        "0^(1/3) == 0",
        "(-2)^((1/3)*3) == -2",
        "floor((1/3)*3) == 1",
        "floor(sqrt(2)^2) == 2",
        "floor(log(1000)/log(10)) == 3",
        "floor(erf(20)) == 0",
        "0.1 != 3602879701896397/36028797018963968",
        "1e23 == 10^23",
        "1e-30 + 1 > 1",
        "sin(pi) == 0",
        "log(1 + 1/10^10) > 0",
        "log(1 + 1e-200) > 0",
        "acos(7823207/7823209) > 0",
        "loggamma(2 + 1e-30) > 0",
        "exp(10^40) > 0",
        "3^40 > 0",
        "0.5^1075 > 0",
        "9^9^9^9 > 1",
        "exp(3893924827815215/1125899906842624) > 8942259269491753/281474976710656",
        "gegenbauer(3, 0, 1/2) == 0",
        "gegenbauer(2, -1, 1/3) == 1",
        "gegenbauer(2, 3/2, -1) == 6",
        "binomial(3, 5) == 0 and binomial(3, -1) == 0 and binomial(-2, 3) == -4",
        "sum(k, k, 5, 2) == 0 and prod(k, k, 5, 2) == 1",
        "sum((-1)^k*binomial(0, k), k, 0, 0) == 1",
        "piecewise(1 > 0, 1, log(0)) == 1",
    ],
)
def test_true_relations(text):
    assert truth(text) is True


@pytest.mark.parametrize(
    "text",
    [
        "log(-1)^0",
        "0*log(0)",
        "0/0",
        "0^(-1)",
        "(-8)^(1/3)",
        "abs(sqrt(-4))",
        "min(1, sqrt(-1))",
        "1/gamma(0)",
        "1/tan(pi/2)",
        "1/(sqrt(2)^2 - 2)",
        "sin(asin(2))",
        "zeta(1)",
        "lambertw(-1)",
        "sum(1/((k - 200)*(k - 199)), k, 1, oo)",
        "sum(1/(k - 5000), k, 1, 10^6)",
        "sum(2^k, k, 0, oo)",
        "sum((-1)^k, k, 0, oo)",
        "sum(1/k, k, 1, oo)",
        "sum(1/(k*log(k)), k, 2, oo)",
        "sum(sin(k), k, 1, oo)",
        "integral(sqrt(t)^2, t, -2, -1)",
        "integral(1/t, t, 0, 1)",
        "integral(1/t, t, -1, 1)",
        "integral(1/(t^2 - 2), t, 0, 2)",
        "integral(tan(t), t, 0, pi)",
        "integral(t/(1 + t^2), t, -oo, oo)",
        "integral(cos(t), t, 0, oo)",
    ],
)
def test_terms_with_no_value(text):
    with pytest.raises(Undefined):
        value(text)


@pytest.mark.parametrize(
    ("text", "closed_form", "bits"),
    [
        ("integral(sqrt(t), t, 1, 4)", "14/3", 40),
        ("integral(abs(t), t, -1, 2)", "5/2", 40),
        ("integral(t, t, 2, 0)", "-2", 40),
        ("integral(floor(t), t, 0, 7/2)", "9/2", 40),
        ("integral(abs(cos(t)), t, -pi/2, 0)", "1", 40),
        ("integral(abs(sin(t)*cos(t)), t, 0, 2*pi)", "2", 40),
        ("integral(sqrt(2 - t)*sqrt(1/(2 - t)), t, 0, 1)", "1", 40),
        ("integral(log(t), t, 0, 1)", "-1", 40),
        ("integral(1/sqrt(1 - t^2), t, -1, 1)", "pi", 40),
        ("integral(exp(-(t - 1000)^2), t, 0, oo)", "sqrt(pi)*erfc(-1000)/2", 40),
        ("integral(exp(-1e20*(t - 1/3)^2), t, 0, 1)", "sqrt(pi)/1e10", 15),
        ("integral(t^(5/2)*exp(-t), t, 0, oo)", "gamma(7/2)", 40),
        ("integral(1/(1 + t^2), t, -oo, oo)", "pi", 40),
        ("integral(exp(-t)*cos(t), t, 0, oo)", "1/2", 40),
        ("integral(sin(t)/t, t, 0, oo)", "pi/2", 7),
        ("integral(cos(3*t)/sqrt(t), t, 0, oo)", "sqrt(pi/6)", 3),
        ("integral(sin(t)^2/t^2, t, 0, oo)", "pi/2", 9),
        ("integral(piecewise(t^2 < 2, 1, 1/(t^2 - 1)), t, 0, 2)", "sqrt(2) + atanh(1/sqrt(2)) - atanh(1/2)", 30),
        ("sum(1/k^2, k, 1, oo)", "pi^2/6", 40),
        ("sum(1/k^(11/10), k, 1, oo)", "zeta(11/10)", 40),
        ("sum((-1)^k/k, k, 1, oo)", "-log(2)", 40),
        ("sum(sin(k)/k, k, 1, oo)", "(pi - 1)/2", 7),
        ("sum(cos(k)/k^2, k, 1, oo)", "pi^2/6 - pi/2 + 1/4", 15),
        ("sum(2^k/factorial(k), k, 0, oo)", "exp(2)", 40),
        ("sum(1/(1 + k^2), k, -oo, oo)", "pi/tanh(pi)", 40),
        ("sum(k/((k + 2)*(k + 4)*(k + 8)), k, 1, oo)", "4/35", 40),
        ("sum(1/k, k, 1, 10^44)", "digamma(10^44 + 1) - digamma(1)", 40),
        ("sum(1/k, k, 1, 10^100)", "digamma(10^100 + 1) - digamma(1)", 40),
        ("sum(log(k), k, 1, 10^9)", "loggamma(10^9 + 1)", 40),
        ("sum(cos(k), k, 1, 3000)", "sin(3000 + 1/2)/(2*sin(1/2)) - 1/2", 20),
        ("sum(cos(2*pi*k), k, 1, 3000)", "3000", 20),
        ("sum(abs(k - 2000), k, 0, 4000)", "2000*2001", 40),
        ("prod(1 + 1/k^2, k, 1, oo)", "sinh(pi)/pi", 20),
    ],
)
def test_sums_and_integrals_enclose_their_closed_forms(text, closed_form, bits):
    result = value(text)
    assert not result.certainly("!=", value(closed_form, 128))
    assert result.ball().rel_accuracy_bits() >= bits


@pytest.mark.parametrize(
    "text",
    [
        "sum(sin(pi*k), k, 1, oo)",
        "sum(k*cos(pi*k + pi/2), k, 1, oo)",
        "integral(sin(t^2), t, 0, oo)",
        "integral(sin(0*t), t, 0, oo)",
        "integral(sin(t)/log(t), t, 2, oo)",
        "integral(1/piecewise(t^2 < 2, -1, 1), t, 0, 2)",
        "prod(1 - 1/k, k, 2, oo)",
        "prod(k, k, 0, 10^6)",
        "diff(abs(x)^2, x, 0)",
    ],
)
def test_a_term_that_may_have_a_value_is_not_called_undefined(text):
    with suppress(Unknown, TooLarge):
        assert not value(text, work=60_000).is_empty()


def test_long_sums_enclose_their_exact_totals():
    random = Random(0)
    for _ in range(12):
        a, b, sign = random.randrange(1, 900), random.randrange(1, 50), random.choice((1, -1))
        first, last = random.randrange(-300, 300), random.randrange(700, 1100)
        total = sum(Fraction(sign ** abs(k) * k, (k - a) ** 2 + b) for k in range(first, last + 1))
        result = value(f"sum(({sign})^k*k/((k - {a})^2 + {b}), k, {first}, {last})", random.choice((32, 64)))
        with ctx.workprec(256):
            assert result.contains(Interval.of(fmpq(total.numerator, total.denominator)))


@pytest.mark.parametrize(
    "text", ["sum(floor(sqrt(k)), k, 1, 10^12)", "besselj(900000, 900000)", "legendre(19000, 1/3)"]
)
def test_work_is_limited(text):
    with pytest.raises(TooLarge):
        value(text, work=5_000)
