"""What each operation asks of the sizes of its arguments."""

import pytest
from written_arrays import term

from verify.kernel.arrays.shapes import array_conditions


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("u + v", ["rows(u) == rows(v)"]),
        ("dot(u, v)", ["rows(u) == rows(v)"]),
        ("dot(u, u)", []),
        ("outer(u, v)", []),
        ("W*u", ["cols(W) == rows(u)"]),
        ("eye(t)", ["integer(t)", "t >= 1"]),
        ("zeros(t)", ["integer(t)", "t >= 1"]),
        ("trace(W)", ["rows(W) == cols(W)"]),
        ("det(W)", ["rows(W) == cols(W)"]),
        ("inv(W)", ["rows(W) == cols(W)", "det(W) != 0"]),
        ("opnorm(W)", []),
    ],
)
def test_conditions(text, conditions):
    assert array_conditions(term(text)) == list(map(term, conditions))
