"""Runs mutants on workers, so that a crash or a hang is counted like any other outcome."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from verify.audit.assessment import result_of
from verify.certificates.collection import replay_text
from verify.certificates.format import Json, loads
from verify.workers import Stopped, Workers

from .citations import FILES, try_folder
from .judging import UNJUDGED, WRONG, judge
from .mutants import mutated, sealed

ROOT = Path(__file__).parents[2]
REJECTED, UNCHANGED, NO_VERDICT = "rejected", "accepted, with its statement and verdict", "accepted, with no verdict"
_JUDGED = ("digest", "verdict", "witness", "asymptotic", "instances")
_SECONDS = 20  # a witness that uses all the operations allowed takes about 11


def certificates_under(*folders: Path) -> list[Json]:
    return [json.loads(path.read_text("utf-8")) for folder in folders for path in sorted(folder.rglob("*.json"))]


def kind_of(fields: Json) -> str:
    if kind := next((key for key in ("asymptotic", "witness", "cites") if key in fields), None):
        return kind
    has_tree = any("tree" in step.get("with", ()) for step in fields.get("proof", ()))
    return "tree" if has_tree else "proof" if "proof" in fields else "no proof"


def _mutants(originals: list[Json], count: int, rng: Random) -> Iterator[tuple[Json, Json]]:
    """Each kind gets its share. Within a kind, short certificates are drawn more often, since they replay sooner."""
    kinds = defaultdict(list)
    for fields in originals:
        kinds[kind_of(fields)].append(fields)
    shares = [{"proof": 12, "no proof": 1}.get(kind, 4) for kind in kinds]
    weights = {kind: [1 / len(str(fields)) for fields in group] for kind, group in kinds.items()}
    for kind in rng.choices(list(kinds), shares, k=count):
        original = rng.choices(kinds[kind], weights[kind])[0]
        yield original, mutated(original, rng, originals)


def _replay(task: tuple[Json, Json]) -> tuple[str, str]:
    """The outcome, or nothing if it is for the judge, and the text."""
    original, text = task[0], sealed(task[1])
    certificate = replay_text(text)
    if isinstance(certificate, str):
        return REJECTED, text
    repr(result_of(certificate))  # as an audit would show it
    if certificate.verdict in ("open", "assumed") and not (certificate.instances and not certificate.asymptotic):
        return NO_VERDICT, text
    return UNCHANGED if all((getattr(certificate, k) or None) == original.get(k) for k in _JUDGED) else "", text


def _judge(text: str) -> str:
    return judge(loads(text)[0])


def run(originals: list[Json], count: int, seed: int, jobs: int = 1) -> tuple[Counter[str], list[tuple[str, str]]]:
    """The number of mutants with each outcome, and each fault with its mutant. A twentieth are in folders that cite."""
    counts, faults, accepted = Counter[str](), [], []
    folders: Iterable[int] = range(seed * count, seed * count + count // (20 * FILES))
    with Workers(jobs) as workers:
        for folder, outcomes in workers.map(try_folder, folders, _SECONDS):
            if isinstance(outcomes, Stopped) or WRONG in outcomes:
                faults.append((str(outcomes), f"the folder with the seed {folder}"))
            else:
                counts.update(f"in a folder, {outcome}" for outcome in outcomes)
        mutants = _mutants(originals, count - counts.total(), Random(seed))
        for (_, mutant), outcome in workers.map(_replay, mutants, _SECONDS):
            if isinstance(outcome, Stopped):
                faults.append((outcome.reason, json.dumps(mutant)))
            elif outcome[0]:
                counts[outcome[0]] += 1
            else:
                accepted.append(outcome[1])
        for text, opinion in workers.map(_judge, accepted, 1):
            if isinstance(opinion, Stopped):  # mpmath may take too long, which is no fault of the kernel
                opinion = opinion.reason if opinion.reason.startswith("internal error") else UNJUDGED
            if opinion.endswith("mpmath"):
                counts[f"accepted, changed, {opinion}"] += 1
            else:
                faults.append((opinion, text))
    return counts, faults
