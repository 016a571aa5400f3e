"""Replays a proof. This is the only place where a statement becomes proved."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from inspect import Parameter, signature
from typing import Any

from . import rules  # noqa: F401 (enters the rules)
from .errors import Rejected, require
from .gaps import gap_in
from .goals import EVIDENT, RULES, Goal, Proof
from .sorts import ARRAYS, BOOL, INT, REAL
from .terms import Term

Reader = Callable[[Goal, str, Mapping[str, Any]], Mapping[str, Any]]
_SORTS = {"Term": {REAL, INT}, "Value": {REAL, INT, *ARRAYS}, "Formula": {REAL, INT, BOOL}}
_PLAIN = {"int": int, "bool": bool, "str": str}


class StepRejected(Rejected):
    """`path` lists the premises that lead from the root to the step that failed."""

    def __init__(self, path: tuple[int, ...], rule: str, reason: str) -> None:
        super().__init__(path, rule, reason)
        self.path, self.rule, self.reason = path, rule, reason

    def __str__(self) -> str:
        return f"step {'.'.join(map(str, self.path)) or 'at the root'} ({self.rule}): {self.reason}"


def check(formula: Term, proof: Proof, read: Reader | None = None) -> tuple[Term, ...]:
    """Returns the statements that the proof cites. If they are true, the closed formula is defined and true.

    `read` turns the stored choices of a step into terms, in the scope of that step's goal.
    """
    require(formula.sort == BOOL and not formula.free, "a closed formula is needed")
    if gap := gap_in(formula):
        raise Rejected(f"a hypothesis grants that {gap} is defined, which it may be where no rule gives it a value")
    return check_goal(Goal.of(formula), proof, read)


def check_goal(goal: Goal, proof: Proof, read: Reader | None = None) -> tuple[Term, ...]:
    cited: dict[Term, None] = {}
    pending: list[tuple[Goal, Proof, tuple[int, ...]]] = [(goal, proof, ())]
    while pending:
        goal, proof, path = pending.pop()
        try:
            choices = read(goal, proof.rule, proof.choices) if read else proof.choices
            premises = premises_of(goal, proof.rule, choices)
            require(all(0 <= index < len(premises) for index in proof.premises), "there is no such premise")
        except Rejected as error:
            raise StepRejected(path, proof.rule, str(error)) from None
        except RecursionError:
            raise StepRejected(path, proof.rule, "the step is too deep to check") from None
        if proof.rule == "cite":
            cited[goal.claim.args[0]] = None
        for index in reversed(range(len(premises))):
            pending.append((premises[index], proof.premises.get(index, EVIDENT), (*path, index)))
    return tuple(cited)


def premises_of(goal: Goal, rule: str, choices: Mapping[str, Any]) -> list[Goal]:
    require(rule in RULES, "there is no such rule")
    parameters = _parameters(rule)
    needed = {name for name, parameter in parameters.items() if parameter.default is Parameter.empty}
    require(needed <= set(choices) <= set(parameters), f"the choices are {', '.join(parameters) or 'none'}")
    for name, choice in choices.items():
        require(_fits(choice, parameters[name].annotation, goal), f"{name} is of the wrong kind, or out of scope")
    return RULES[rule](goal, **choices)


@lru_cache(maxsize=256)
def _parameters(rule: str) -> dict[str, Parameter]:
    return dict(list(signature(RULES[rule]).parameters.items())[1:])


def _fits(choice: object, annotation: str, goal: Goal) -> bool:
    if annotation.startswith("list["):
        return isinstance(choice, list | tuple) and all(_fits(item, annotation[5:-1], goal) for item in choice)
    if annotation in _PLAIN:
        return type(choice) is _PLAIN[annotation]
    is_in_scope = isinstance(choice, Term) and choice.free.issubset(goal.variables)
    return is_in_scope and isinstance(choice, Term) and choice.sort in _SORTS[annotation]
