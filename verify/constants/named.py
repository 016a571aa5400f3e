"""A paper's named constants: what each may depend on, when it is chosen, and how its value is found."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ..kernel.errors import InputError, Rejected
from ..kernel.parser import parse_expression
from ..kernel.syntax import Grammar, Node, tokens_of

if TYPE_CHECKING:
    from ..audit.checks import Check
    from ..audit.paper import Paper

UNKNOWN = "unknown"
_BUILT_IN = frozenset({"e", "pi", "π", "oo", "inf", "infinity", UNKNOWN})


class Sought(NamedTuple):
    """The audit finds the value: `sup` or `inf` of an expression, a `threshold`, or the `extreme` one that works."""

    kind: str
    text: str
    digits: int
    variable: str = ""


class Constant(NamedTuple):
    name: str
    value: str
    note: str = ""
    depends_on: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    condition: str = ""  # the label of the check that it is chosen to meet
    sought: Sought | None = None


class Flaw(NamedTuple):
    constants: frozenset[str]
    text: str


def names_of(given: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(given.replace(",", " ").split() if isinstance(given, str) else given)


def names_in(text: str) -> set[str]:
    return {token.text for token in tokens_of(text) if token.kind == "name"}


def reached(paper: Paper, names: Iterable[str], *, through_constants: bool = True) -> set[str]:
    """The names, and those in the definitions to which they lead."""
    found, pending, definitions = set[str](), set(names), paper.vocabulary.definitions
    while pending:
        found.add(name := pending.pop())
        if name in definitions and (through_constants or name not in paper.constants):
            pending |= definitions[name].uses - found
    return found


def written_names(check: Check) -> set[str]:
    """Those of its own text, of its lemma's clauses, and of the standing hypotheses and domains that these bring."""
    if not isinstance(check.written, str):
        return set()
    try:
        own = names_in(f"{check.written} {check.context}")
    except InputError:
        return set()
    vocabulary, everything = check.paper.vocabulary, reached(check.paper, own)
    brought = [entry for name, entry in vocabulary.domains.items() if name in everything]
    variables = everything & vocabulary.domains.keys()
    brought += [entry for entry in vocabulary.hypotheses if not variables.isdisjoint(vocabulary.subjects(entry))]
    return own.union(*(entry.uses for entry in brought))


def flaws_of(paper: Paper) -> list[Flaw]:
    return [*_unknown_names(paper), *_dependences(paper), *_misuses(paper), *_circles(paper)]


def _unknown_names(paper: Paper) -> Iterator[Flaw]:
    for constant in paper.constants.values():
        for other in (*constant.after, *constant.before):
            if other not in paper.constants:
                yield Flaw(
                    frozenset(), f"{constant.name} is ordered against {other}, which is no constant of this paper"
                )


def _variables_of(paper: Paper, name: str) -> frozenset[str]:
    """Those that its definition names itself."""
    entry = paper.vocabulary.definitions[name]
    tokens = tokens_of(entry.text)
    bare = {a.text for a, b in zip(tokens, tokens[1:], strict=False) if a.kind == "name" and b.kind != "("}
    return (entry.uses & bare) - paper.vocabulary.definitions.keys() - (_BUILT_IN - paper.vocabulary.domains.keys())


def _dependences(paper: Paper) -> Iterator[Flaw]:
    definitions = paper.vocabulary.definitions
    for name, constant in paper.constants.items():
        sources: dict[str, str] = {}
        for other in [name, *sorted(reached(paper, [name]) & definitions.keys() - {name})]:
            for variable in sorted(_variables_of(paper, other) - set(constant.depends_on)):
                sources.setdefault(variable, other)
        for variable, source in sources.items():
            through = "its value uses it" if source == name else f"through {source}"
            yield Flaw(frozenset([name]), f"{_declared(constant)}, but it depends on {variable} ({through})")


def _declared(constant: Constant) -> str:
    allowed = ", ".join(constant.depends_on)
    return f"{constant.name} may depend only on {allowed}" if allowed else f"{constant.name} is declared universal"


def _misuses(paper: Paper) -> Iterator[Flaw]:
    """A constant such as C(d), applied to another variable of the paper."""
    applied = {name for name in paper.constants if paper.vocabulary.definitions[name].text.startswith(f"{name}(")}
    for check in paper.checks.values() if applied else ():
        with suppress(InputError):
            if applied & written_names(check):
                for call in _calls(Grammar(check.written).whole()[0], applied):
                    constant = paper.constants[call.value]
                    used = reached(paper, (n.value for part in call.parts for n in _nodes(part) if n.kind == "name"))
                    for variable in sorted(used & paper.vocabulary.domains.keys() - set(constant.depends_on)):
                        yield Flaw(
                            frozenset([call.value]),
                            f"{_declared(constant)}, but {check.label} applies it to {variable}",
                        )


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for part in node.parts:
        yield from _nodes(part)


def _calls(node: Node, names: set[str]) -> list[Node]:
    return [inner for inner in _nodes(node) if inner.kind == "call" and inner.value in names]


def order_of(paper: Paper) -> dict[str, dict[str, str]]:
    """For each constant, those that must be chosen before it, each with the reason."""
    earlier: dict[str, dict[str, str]] = {name: {} for name in paper.constants}
    for name, constant in paper.constants.items():
        reasons = {"its value uses {}": paper.vocabulary.definitions[name].uses}
        if constant.condition:
            label = constant.condition.replace("{", "{{").replace("}", "}}")
            reasons[f"its condition {label} uses {{}}"] = frozenset(written_names(paper[constant.condition]) - {name})
        for reason, names in reasons.items():
            for other in sorted(reached(paper, names, through_constants=False) & paper.constants.keys()):
                if other != name or "value" in reason:
                    earlier[name].setdefault(other, reason.format(other))
        earlier[name] |= {other: "as declared" for other in constant.after if other in earlier}
        for other in constant.before:
            earlier.get(other, {})[name] = "as declared"
    return earlier


def _circles(paper: Paper) -> Iterator[Flaw]:
    earlier, reported = order_of(paper), set[str]()
    for name in earlier:
        if name not in reported and (circle := _shortest_circle(earlier, name)):
            reported.update(circle)
            steps = [f"{a} is chosen after {b} ({earlier[a][b]})" for a, b in zip(circle, circle[1:], strict=False)]
            yield Flaw(frozenset(circle), f"the choice of {name} is circular: {', and '.join(steps)}")


def _shortest_circle(earlier: dict[str, dict[str, str]], start: str) -> list[str]:
    paths, seen = deque([[start]]), set[str]()
    while paths:
        path = paths.popleft()
        if start in earlier[path[-1]]:
            return [*path, start]
        paths += [[*path, other] for other in earlier[path[-1]] if other not in seen]
        seen.update(earlier[path[-1]])
    return []


def numbers_of(paper: Paper, digits: int = 8) -> dict[str, str]:
    """The value of each constant that is a number, to the nearest of that many digits."""
    from .decimals import decimal_text, value_of

    numbers = {}
    for name in paper.constants:
        with suppress(InputError, Rejected):
            expression = parse_expression(str(paper.vocabulary.complete(name)[0]))
            if not expression.domains and (value := value_of(expression.claim.args[0], digits)) is not None:
                numbers[name] = str(value) if value.q == 1 and abs(value) < 10**20 else decimal_text(value, digits)
    return numbers
