"""What replay, the test for evident goals and a witness do at their edges."""

import pickle

import pytest

from verify.kernel.evaluation import Evaluator, Unknown
from verify.kernel.evident import is_evident
from verify.kernel.goals import Goal, Proof
from verify.kernel.parser import parse_term
from verify.kernel.replay import StepRejected, check
from verify.kernel.terms import TRUE, defined, holds
from verify.kernel.witness import _failed_part


def test_an_unknown_rule_is_rejected():
    with pytest.raises(StepRejected, match="there is no such rule"):
        check(TRUE, Proof("obvious"))


def test_a_rejection_is_rebuilt_from_its_arguments():
    error = StepRejected((1, 0), "intro", "there is nothing to take apart")
    assert str(StepRejected(*error.args)) == str(pickle.loads(pickle.dumps(error))) == str(error)


def test_a_fact_holds_although_its_convergence_is_not_evident():
    fact = parse_term("sum(1/k^2, k, 1, oo) < 2")
    assert is_evident(Goal((), (fact,), holds(fact)))
    assert not is_evident(Goal((), (), defined(fact)))


def test_no_part_of_a_claim_is_blamed_unless_it_is_false():
    with pytest.raises(Unknown):
        _failed_part(parse_term("1 < 2 and 2 < 3"), Evaluator({}))
