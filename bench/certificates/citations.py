"""Folders of certificates that cite one another at random: in circles, by wrong digests, and for false statements."""

from __future__ import annotations

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from verify.certificates.collection import replay_files, replay_text
from verify.certificates.format import Json, digest_of
from verify.kernel.parser import parse

from .mutants import sealed

FILES = 6
_BOUNDS = range(-2, 3)


def _statement(bound: int) -> str:
    """True unless the bound is positive. It follows from the same statement with a bound that is no smaller."""
    return f"x^2 >= {bound} for x in [-1, 1]"


def _certificate(label: str, bounds: dict[str, int], rng: Random) -> Json:
    fields = {"format": 1, "label": label, "statement": _statement(bounds[label]), "verdict": "proved"}
    cited = rng.choice(list(bounds))
    match rng.randrange(9):
        case 0:
            return {**fields, "verdict": rng.choice(["assumed", "open"])}
        case 1:
            return {**fields, "verdict": "refuted", "witness": {"point": {"x": "0"}}}
        case 2 | 3:
            return {**fields, "proof": [{"step": 0, "rule": "evident"}]}
    source = _statement(bounds[cited] if rng.random() < 0.9 else rng.choice(_BOUNDS))
    steps = [
        {"step": 0, "rule": "intro"},
        {"step": 1, "of": [0, 1], "rule": "intro"},
        {"step": 2, "of": [1, 0], "rule": "use", "with": {"statement": source, "values": ["x"]}},
        {"step": 3, "of": [2, 0], "rule": "cite"},
    ]
    digest = digest_of(parse(source if rng.random() < 0.9 else _statement(bounds[cited])).formula)
    return {**fields, "proof": steps, "cites": [{"label": cited, "digest": digest}] * rng.choice([0, 2, *[1] * 9])}


def try_folder(seed: int) -> list[str]:
    """For each file: `rejected`, `accepted`, or `wrong` if it is false and proved without a false assumption."""
    rng = Random(seed)
    bounds = {f"({i})": rng.choice(_BOUNDS) for i in range(FILES)}
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{i}.json") for i in range(FILES)]
        for path, label in zip(paths, bounds, strict=True):
            path.write_text(sealed(_certificate(label, bounds, rng)))
        replayed = replay_files(paths, lambda files: [(path, replay_text(text)) for path, text in files])
    outcomes = []
    for one, bound in zip(replayed, bounds.values(), strict=True):
        is_supported = bound <= 0 or any(bounds[label] >= bound for label in one.assumes)
        is_right = {"proved": is_supported, "refuted": bound > 0}.get(one.certificate.verdict, True)
        outcomes.append("rejected" if one.error else "accepted" if is_right else "wrong")
    return outcomes
