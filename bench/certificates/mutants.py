"""Changes to the fields of a certificate, and sealing them as a forger would."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from hashlib import sha256
from random import Random
from typing import Any

from verify.certificates.asymptotic import statement_needed
from verify.certificates.format import VERDICTS, Json, digest_of
from verify.kernel.parser import parse

_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]\w*|[<>=!]=|\.\.|\S")
_ALIKE = [
    group.split()
    for group in (
        "< <= > >= == !=", "+ - * / ^", "[ (", "] )", "and or", "pi e oo 0", "sum prod integral", "min max",
        "exp log sqrt sin cos tan atan asin sinh cosh tanh abs floor ceil gamma erf erfc factorial zeta lambertw",
        "besseli besselj uppergamma binomial legendre chebyshevt hermite", "trace det opnorm", "transpose inv",
    )
]  # fmt: skip
_NUMBERS = ["0", "1", "2", "3", "(-1)", "(1/2)", "(-1/3)", "oo", "1e-30", "1e30", "1e400", "(1/0)", "(9^9^9)"]
_WRAPPERS = ["(-{})", "abs({})", "sqrt({})", "({0}/{0})", "({} + 1)", "({} - 1e-20)", "(1/{})", "floor({})", "({}^2)"]
_JUNK = [None, True, -1, 10**30, 0.5, float("nan"), "", "oo", "\ud800", "x" * 999, [], [[]], [0, 0], {}, {"x": 1}]


def _places(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, Any, tuple[Any, ...]]]:
    """Each container below the value, with one of its keys and the path to that."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key, (*path, key)
        yield from _places(value[key], (*path, key))


def _texts(fields: Json, *within: str) -> list[tuple[Any, Any]]:
    return [
        (holder, key)
        for holder, key, path in _places(fields)
        if isinstance(holder[key], str) and holder[key] and path[0] in within and key not in ("rule", "tree", "written")
    ]


def _other(token: str, text: str, rng: Random) -> str:
    if token[0].isdigit() and len(token) < 30:
        near = [f"({token} + 1)", f"({token} - 1)", f"(-{token})", f"({token}*1.001)", f"({token}*0.999)", f"{token}0"]
        return rng.choice(rng.choice([near, near, _NUMBERS]))
    if group := next((group for group in _ALIKE if token in group), None):
        return rng.choice(group)
    names = re.findall(r"\b[a-zA-Z]\b", text) or ["x"]
    return rng.choice([rng.choice(names), rng.choice(_WRAPPERS).format(token), rng.choice(_NUMBERS)])


def _tokens(text: str) -> list[re.Match[str]]:
    found = list(_TOKEN.finditer(text))
    useful = [m for m in found if m[0] not in (*",()", "..", "for", "in", "if", "where", "=", "unknown")]
    ends = [m for m in found if m[0] in "()" and re.search(r"in $|in [\[(][^(]*$", text[: m.start()][-20:])]
    return useful + ends or found


def _change_a_token(fields: Json, rng: Random, *within: str) -> None:
    holder, key = rng.choice(_texts(fields, *within))
    text = holder[key]
    token = rng.choice(_tokens(text))
    holder[key] = text[: token.start()] + _other(token[0], text, rng) + text[token.end() :]


def statement(fields: Json, rng: Random, _: list[Json]) -> None:
    _change_a_token(fields, rng, "asymptotic" if "asymptotic" in fields else "statement")


def throughout(fields: Json, rng: Random, _: list[Json]) -> None:
    """One change in the statement and in every step, so that the proof follows the statement where it can."""
    holder, key = rng.choice(_texts(fields, "statement", "asymptotic"))
    old = rng.choice(_tokens(holder[key]))[0]
    new = _other(old, holder[key], rng)
    for holder, key in _texts(fields, "statement", "asymptotic", "proof", "witness"):
        holder[key] = _TOKEN.sub(lambda m: new if m[0] == old else m[0], holder[key])


def domain(fields: Json, rng: Random, _: list[Json]) -> None:
    """Widens or closes a range, or drops the hypotheses."""
    holder, key = (fields["asymptotic"], "claim") if "asymptotic" in fields else (fields, "statement")
    edits = [
        (r"in \(", "in ["), (r"(?<=in [\[(])[^,]+", "-oo"), (r"(?<=in [\[(])[^,]+", r"\g<0> - 1"),
        (r"(in [\[(][^,]+, [^])]+)\)", r"\1]"), (r"(in [\[(][^,]+, )[^])]+[])]", r"\1oo)"),
        (r"in (\w+)\.\.oo", r"in [\1, oo)"), (r" if .*?(?= where |$)", ""), (r" and [^ ]+ \S+ [^ ]+", ""),
        (r"(in [\[(][^,]+, )", r"\g<1>1 + "), (r"in \[", "in ("), (r"in (\d+)", r"in \1 - 1"),
    ]  # fmt: skip
    match, new = rng.choice([(m, new) for old, new in edits for m in re.finditer(old, holder[key])])
    holder[key] = (holder[key][: match.start()] + match.expand(new) + holder[key][match.end() :]).replace(
        "[-oo", "(-oo"
    )


def choice(fields: Json, rng: Random, _: list[Json]) -> None:
    plain = [(holder, key) for holder, key, path in _places(fields) if "with" in path and isinstance(holder[key], int)]
    if not plain or rng.random() < 0.7:
        return _change_a_token(fields, rng, "proof")
    holder, key = rng.choice(plain)
    old = holder[key]
    holder[key] = not old if isinstance(old, bool) else rng.choice([old + 1, old - 1, -old, 0, 64, 10**9])
    return None


def witness(fields: Json, rng: Random, _: list[Json]) -> None:
    point = fields["witness"]["point"]
    name = rng.choice(list(point))
    point[name] = rng.choice([rng.choice(_NUMBERS), rng.choice(_WRAPPERS).format(f"({point[name]})")])


def tree(fields: Json, rng: Random, _: list[Json]) -> None:
    choices = rng.choice([step["with"] for step in fields["proof"] if "tree" in step.get("with", ())])
    text, at = choices["tree"], rng.randrange(len(choices["tree"]))
    new = rng.choice(["", *"0129~aAbz", "a00", "A33", "a~~"])
    choices["tree"] = rng.choice([text[:at] + new + text[at + 1 :], re.sub(r"\d", new, text), new])
    choices["precision"] = rng.choice([choices["precision"], 53, 64])


def step(fields: Json, rng: Random, others: list[Json]) -> None:
    """Drops a step with those below it, moves it, or takes its rule and choices from another proof."""
    steps = fields["proof"]
    chosen, action = rng.choice(steps), rng.randrange(3)
    if action == 0:
        numbers: dict[int, int] = {}
        for one in steps:
            if one is not chosen and ("of" not in one or one["of"][0] in numbers):
                numbers[one["step"]] = len(numbers)
        fields["proof"] = [one for one in steps if one["step"] in numbers]
        for one in fields["proof"]:
            one["step"] = numbers[one["step"]]
            if "of" in one:
                one["of"][0] = numbers[one["of"][0]]
    elif action == 1:
        chosen["of"] = [rng.randrange(chosen["step"] + 2), rng.randrange(4)]
    else:
        donor = rng.choice(rng.choice([fields, rng.choice(others)])["proof"])
        chosen.update({"rule": donor["rule"], "with": deepcopy(donor.get("with", {}))})


def graft(fields: Json, rng: Random, others: list[Json]) -> None:
    key = rng.choice(["statement", "proof", "cites", "witness", "asymptotic", "instances", "symbols"])
    fields[key] = deepcopy(rng.choice([other for other in others if key in other])[key])


def verdict(fields: Json, rng: Random, _: list[Json]) -> None:
    fields["verdict"] = rng.choice(VERDICTS)
    for key in ("proof", "witness", "cites", "instances", "asymptotic"):
        if rng.random() < 0.3:
            fields.pop(key, None)


def shape(fields: Json, rng: Random, _: list[Json]) -> None:
    key = rng.choice(list(fields))
    holder, key, _ = rng.choice([place for place in _places(fields) if place[2][0] == key])
    if rng.random() < 0.3:
        del holder[key]
    else:
        holder[key] = deepcopy(rng.choice(_JUNK))


Mutation = Callable[[Json, Random, list[Json]], None]
MUTATIONS: dict[Mutation, int] = {
    statement: 6, throughout: 8, domain: 5, choice: 4, witness: 12, tree: 12, step: 3, graft: 1, verdict: 1, shape: 2,
}  # fmt: skip


def mutated(original: Json, rng: Random, others: list[Json]) -> Json:
    """One or two changes. A mutation that does not apply to this certificate is drawn again."""
    fields, wanted = deepcopy(original), rng.choice([1, 1, 2])
    while wanted > 0 or fields == original:
        mutation = rng.choices(list(MUTATIONS), list(MUTATIONS.values()))[0]
        with suppress(LookupError, TypeError, ValueError):
            mutation(fields, rng, others)
            wanted = 0 if mutation is shape else wanted - 1
    return fields


def sealed(fields: Json) -> str:
    """The text, with the explicit statement, the digest and the checksum that the other fields call for."""
    fields = {key: value for key, value in fields.items() if value and key != "checksum"}
    with suppress(Exception):  # Whatever goes wrong here, the replay meets it again.
        if "asymptotic" in fields and fields["verdict"] == "proved":
            fields["statement"] = str(statement_needed(fields["asymptotic"], "proved"))
        fields["digest"] = digest_of(parse(fields["statement"]).formula)
    checksum = sha256(json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    return json.dumps({**fields, "checksum": checksum})
