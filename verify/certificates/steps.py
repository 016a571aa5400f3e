"""Proofs as lists of steps. A rule's annotations say how each of its choices is written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..kernel.definitions import Definition
from ..kernel.errors import InputError, Rejected, require
from ..kernel.goals import RULES, Goal, Proof
from ..kernel.parser import Scope, parse_term, scope_of
from ..kernel.printer import show
from ..kernel.replay import Reader, StepRejected
from ..kernel.terms import Term, make, subterms, var
from .format import Json

MAX_ARITY = 100
MAX_DEPTH = 1_000  # of a proof: a replay holds the goals on the way to a step, each with the facts of those before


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
    depths: list[int] = []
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
                depths.append(1)
            case [int(parent), int(index)] if 0 <= parent < number and index >= 0 and index not in premises[parent]:
                premises[parent][index] = proof
                depths.append(depths[parent] + 1)
                require(depths[-1] <= MAX_DEPTH, f"a proof may be {MAX_DEPTH} steps deep")
            case _:
                raise Rejected(f"step {number} does not name a free premise of an earlier step")
    return roots


def reader(symbols: Json) -> Reader:
    """Reads the terms of a step in the scope of its goal. The kernel checks that each choice is of the right kind."""
    for name, arity in symbols.items():
        require(type(arity) is int and 0 <= arity <= MAX_ARITY, f"the symbol {name} is malformed")
    opaque = [make("opaque", *[var("x")] * arity, value=name) for name, arity in symbols.items()]

    def read(goal: Goal, rule: str, choices: Mapping[str, Any]) -> Mapping[str, Any]:
        annotations = RULES[rule].__annotations__ if rule in RULES else {}
        scope = scope_of([*opaque, *goal.variables]) if choices else {}
        return {name: _read(value, annotations.get(name, "str"), scope, name) for name, value in choices.items()}

    return read


def _read(value: Any, annotation: str, scope: Scope, name: str) -> Any:
    if isinstance(value, list) and annotation.startswith("list["):
        return [_read(item, annotation[5:-1], scope, name) for item in value]
    return read_term(value, scope, name) if isinstance(value, str) and annotation != "str" else value


def read_term(text: str, scope: Scope, name: str) -> Term:
    try:
        named = (entry for entry in scope.items() if entry[0] in text or not text.isascii())
        return _parsed(text, tuple(named))
    except InputError as error:
        raise Rejected(f"{name} cannot be read: {error}") from None


@lru_cache(maxsize=1 << 12)
def _parsed(text: str, scope: tuple[tuple[str, Term | Definition], ...]) -> Term:
    """A derivation names the same large terms at many of its steps, whose scopes differ in other names."""
    return parse_term(text, dict(scope), calls_are_built_in=True)


def placed(error: StepRejected, root: Proof) -> Rejected:
    """The rejection, with the number that its step has in the file."""
    proof, premise = root, ""
    for index in error.path:
        if index not in proof.premises:
            premise = f", premise {index}"
            break
        proof = proof.premises[index]
    assert isinstance(proof.choices, Choices)
    return Rejected(f"step {proof.choices.step} ({proof.rule}){premise}: {error.reason}")
