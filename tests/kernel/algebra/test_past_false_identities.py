"""False statements that the normal form once accepted, each beside a true twin."""

import pytest

from verify.kernel.evident import is_evident
from verify.kernel.goals import Goal
from verify.kernel.parser import parse


def is_evidently_true(text):
    return is_evident(Goal.of(parse(text).formula))


@pytest.mark.parametrize(("factor", "is_true"), [("y^2 + 2", False), ("1/y^2 + 2", True)])
def test_a_recurrence_keeps_a_denominator_that_a_chain_of_equations_hides(factor, is_true):
    """N and M are 1/y^2, but each pass of the normal form follows one more equation."""
    text = (
        f"({factor})*legendre(N + 2, x) == (2*M + 3)*x*legendre(N + 1, x) - (M + 1)*legendre(N, x)"
        " for x in R, y in (0, oo), A, B, C, D, F in R^(1 x 1)"
        " if A == trace(B)*I and B == trace(C)*I and C == trace(D)*I and D == trace(F)*I and F == I/y"
        " and integer(N) and integer(N + 1) and integer(N + 2) where N = trace(A)^2, M = trace(D)^2"
    )
    assert is_evidently_true(text) == is_true


@pytest.mark.parametrize(("hypothesis", "is_true"), [("dot(u, v) >= 0", False), ("dot(u, v) > 0", True)])
def test_a_gradient_of_a_gradient_has_no_value_at_the_edge_of_the_inner_function(hypothesis, is_true):
    slope = "grad(dot(grad(dot(x, x) + sqrt(dot(u, v)), x), x), u)"
    assert is_evidently_true(f"norm({slope}) == 0 for x, u, v in R^2 if {hypothesis}") == is_true
