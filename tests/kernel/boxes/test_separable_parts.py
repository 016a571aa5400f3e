"""How a margin is cut into parts with no variable in common."""

import pytest
from flint import fmpq

from verify.kernel.boxes.separable import parts_of
from verify.kernel.errors import Rejected
from verify.kernel.parser import parse

DOMAINS = "w in [0, 1], x in [0, 2], y in 0..3, z in (0, 4)"


@pytest.mark.parametrize(
    ("claim", "parts", "constant"),
    [
        ("w + 2*x + y*z > 3", {"w": "1*w", "x": "2*x", "yz": "1*(y*z)"}, -3),
        ("x + 1 <= z", {"wxy": "-1*x", "z": "1*z"}, -1),
        ("x + pi < z", {"wxy": "-1*x + -1*pi", "z": "1*z"}, 0),
        ("y*z + w*z + x >= 0", {"wyz": "1*(y*z) + 1*(w*z)", "x": "1*x"}, 0),
        ("w + log(y) > log(y)", {"wxz": "1*w", "y": "0*log(y)"}, 0),
    ],
)
def test_each_variable_and_each_summand_goes_to_one_part(claim, parts, constant):
    statement = parse(f"{claim} for {DOMAINS}")
    found, number = parts_of(statement)
    assert number == constant and len(found) == len(parts)
    for part, (names, term) in zip(found, parts.items(), strict=True):
        domains = tuple(domain for domain in statement.domains if str(domain.variable) in names)
        assert part.at_least(fmpq(5)) == parse(f"{term} >= 5 for {DOMAINS}")._replace(domains=domains)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x + y != 0 for x, y in [0, 1]", "an inequality without hypotheses"),
        ("x + y > 0 for x, y in [0, 1] if x > y", "an inequality without hypotheses"),
        ("x + y > 0 for x in [0, 1], y in [x, 1]", "must be independent"),
        ("x + y > 0 for x in [0, 1], y in [0, x]", "must be independent"),
        ("x + norm(v) > 0 for x in [0, 1], v in R^2", "must be numbers"),
        ("x*y + y*z + x > 0 for x, y, z in [0, 1]", "not a sum of independent parts"),
        ("x + pi > 0 for x, y in [0, 1]", "not a sum of independent parts"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Rejected, match=cause):
        parts_of(parse(text))


def test_a_variable_that_is_bound_twice_is_refused():
    statement = parse("x + y > 0 for x, y in [0, 1]")
    with pytest.raises(Rejected, match="must differ"):
        parts_of(statement._replace(domains=2 * statement.domains))
