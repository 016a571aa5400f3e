"""What the tests of sums, integrals and growth share. In their terms x and p are real, and k and n are integers."""

from flint import ctx, fmpq
from pytest import approx

from verify.kernel.evaluation import MAX_WORK, Evaluator, Work
from verify.kernel.intervals import Interval
from verify.kernel.parser import parse_term, scope_of
from verify.kernel.terms import INT, var
from verify.kernel.values import as_interval

X, P, K, N = var("x"), var("p"), var("k", INT), var("n", INT)


def term(text):
    return parse_term(text, scope_of([X, P, K, N]))


def evaluator(p=None, work=MAX_WORK):
    """One in which p, if given, stands for all the numbers between two ends."""
    plain = Evaluator({}, Work(work))
    return plain if p is None else plain.at(P, Interval.between(*(None if end is None else fmpq(end) for end in p)))


def value(text, bits=32, p=None):
    with ctx.workprec(bits):
        return evaluator(p, 50_000).value(term(text))


def spent(used):
    return MAX_WORK - used.work.left


def ends(found):
    return float(as_interval(found).lo), float(as_interval(found).hi)


def about(expected, rel=1e-6):
    """The ends of an interval, or of one that is nearly a single number."""
    return approx(expected if isinstance(expected, tuple) else (expected, expected), rel=rel, abs=1e-300)


def encloses(found, closed_form, bits=None):
    """Whether the closed form, which has no binder, is in the interval, and that many of its bits are known."""
    interval = as_interval(found)
    is_tight = bits is None or interval.ball().rel_accuracy_bits() >= bits
    return is_tight and interval.contains(as_interval(value(closed_form, 600)))


def calls_to(monkeypatch, module, name):
    """A list that gains the arguments of each call."""
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: calls.append(args) or function(*args))
    return calls
