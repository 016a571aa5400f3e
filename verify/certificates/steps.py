"""Proofs as lists of steps. A rule's annotations say how each of its choices is written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from inspect import signature
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from ..kernel.errors import InputError, Rejected, require
from ..kernel.goals import RULES, Goal, Proof
from ..kernel.parser import Scope, parse_term, scope_of
from ..kernel.printer import show
from ..kernel.terms import Term, make, subterms, var
from .format import Json

MAX_ARITY = 100


class Choices(dict[str, Any]):
    """A step's choices as they stand in the file. Their terms can only be read at the step's goal."""

    step: int


def write_steps(formula: Term, proofs: Sequence[Proof]) -> tuple[list[Json], Json]:
    """The steps of these proofs, each before those of its premises, and the opaque symbols that they use."""
    nodes = list(_preorder(proofs))
    named = list(subterms(formula, *(term for proof, _ in nodes for term in _terms_in(proof.choices.values()))))
    hiding = [t for t in named if t.op in ("var", "opaque") and t.value in ("e", "pi")]

    def write(value: Any) -> Any:
        if isinstance(value, Term):
            return show(value, hiding)
        return [write(item) for item in value] if isinstance(value, list | tuple) else value

    steps = []
    for number, (proof, place) in enumerate(nodes):
        choices = {name: write(value) for name, value in sorted(proof.choices.items())}
        step = {"step": number, "of": place, "rule": proof.rule, "with": choices}
        steps.append({key: value for key, value in step.items() if value not in ([], {})})
    return steps, dict(sorted({t.value: len(t.args) for t in named if t.op == "opaque"}.items()))


def _preorder(proofs: Sequence[Proof]) -> Iterator[tuple[Proof, list[int]]]:
    stack: list[tuple[Proof, list[int]]] = [(proof, []) for proof in reversed(proofs)]
    number = 0
    while stack:
        proof, place = stack.pop()
        yield proof, place
        stack += [(proof.premises[index], [number, index]) for index in sorted(proof.premises, reverse=True)]
        number += 1


def _terms_in(values: Iterable[Any]) -> Iterator[Term]:
    for value in values:
        if isinstance(value, Term):
            yield value
        elif isinstance(value, list | tuple):
            yield from _terms_in(value)


def read_steps(steps: Sequence[Any]) -> list[Proof]:
    """The proofs that the steps make up, with their choices still as text."""
    roots: list[Proof] = []
    premises: list[dict[int, Proof]] = []
    for number, step in enumerate(steps):
        is_step = isinstance(step, dict) and set(step) <= {"step", "of", "rule", "with"}
        is_step = is_step and isinstance(step.get("rule"), str) and isinstance(step.get("with", {}), dict)
        require(is_step and step.get("step") == number, f"step {number} is missing or malformed")
        choices = Choices(step.get("with", {}))
        choices.step = number
        premises.append({})
        proof = Proof(step["rule"], choices, premises[number])
        match step.get("of"):
            case None:
                roots.append(proof)
            case [int(parent), int(index)] if 0 <= parent < number and index >= 0 and index not in premises[parent]:
                premises[parent][index] = proof
            case _:
                raise Rejected(f"step {number} does not name a free premise of an earlier step")
    return roots


class Reader:
    """The kernel's `read` callback. It remembers the step that was reached, so that a rejection can name it."""

    def __init__(self, symbols: Json) -> None:
        for name, arity in symbols.items():
            require(type(arity) is int and 0 <= arity <= MAX_ARITY, f"the symbol {name} is malformed")
        self.opaque = [make("opaque", *[var("x")] * arity, value=name) for name, arity in symbols.items()]
        self.step: int | None = None

    def __call__(self, goal: Goal, rule: str, choices: Mapping[str, Any]) -> Mapping[str, Any]:
        if isinstance(choices, Choices):
            self.step = choices.step
        require(rule in RULES, f"there is no rule {rule!r}")
        function = RULES[rule]
        try:
            signature(function).bind(goal, **choices)
        except TypeError as error:
            raise Rejected(f"wrong choices: {error}") from None
        scope = scope_of([*self.opaque, *goal.variables])
        return {name: _read(value, _types(function)[name], scope, name) for name, value in choices.items()}


@cache
def _types(function: Callable[..., Any]) -> dict[str, Any]:
    return get_type_hints(function)


def _read(value: Any, expected: Any, scope: Scope, name: str) -> Any:
    origin, arguments = get_origin(expected), get_args(expected)
    if origin is UnionType and NoneType in arguments:
        return None if value is None else _read(value, arguments[arguments[0] is NoneType], scope, name)
    if origin is not None:
        require(type(value) is list, f"the choice {name} must be a list")
        is_record = origin is tuple and arguments[-1] is not Ellipsis
        require(not is_record or len(value) == len(arguments), f"the choice {name} has the wrong length")
        items = [_read(item, arguments[i if is_record else 0], scope, name) for i, item in enumerate(value)]
        return tuple(items) if origin is tuple else items
    require(type(value) is (str if expected is Term else expected), f"the choice {name} has the wrong type")
    return read_term(value, scope, name) if expected is Term else value


def read_term(text: str, scope: Scope, name: str) -> Term:
    try:
        return parse_term(text, scope, calls_are_built_in=True)
    except InputError as error:
        raise Rejected(f"{name} cannot be read: {error}") from None
