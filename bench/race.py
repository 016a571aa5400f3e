"""The benchmark problems on boxes, beside the fastest peer on each."""

from __future__ import annotations

from pathlib import Path
from statistics import geometric_mean, median

from . import peers
from .measuring import LIMIT, ROOT, command, duration, statements_in, table

SPEED = ROOT / "bench" / "speed.jsonl"
FLYSPECK = ROOT.parent / "shared" / "corpus" / "flyspeck.jsonl"
FLOOR = 0.010  # a shorter time counts as this


def our_times(path: Path) -> dict[str, float]:
    rows = command("prove", "--json", "--jobs", 1, "--timeout", LIMIT, "--file", path, statuses=(0, 3)).rows
    return {row["id"]: row["seconds"] for row in rows if row["verdict"] == "proved"}


def race() -> str | None:
    if not (rivals := peers.installed()):
        return None
    statements, ours = statements_in(SPEED), our_times(SPEED)
    rows, ratios = [], {}
    for name, statement in statements.items():
        best, winner = float(LIMIT), ""
        for peer, run in rivals.items():
            # A peer that has not finished in the best time so far cannot win the row.
            result = run(statement, min(LIMIT, max(20 * best, 1)))
            if result.verdict == "proved" and result.solve_cpu is not None and result.solve_cpu < best:
                best, winner = result.solve_cpu, peer
        if winner:
            ratios[name] = max(best, FLOOR) / max(ours.get(name, LIMIT), FLOOR)
        theirs = (f"{duration(best)}, {winner}", f"{ratios[name]:.1f}") if winner else ("none", "")
        rows.append((name, duration(ours[name]) if name in ours else "open", *theirs))
    lost = ", ".join(f"`{name}`" for name, ratio in ratios.items() if ratio < 0.95) or "none"
    return (
        f"verify proves {len(ours)} of {len(statements)}, and {', '.join(rivals)} together prove {len(ratios)}. "
        f"On those, verify is **{geometric_mean(ratios.values()):.1f} times** as fast as the fastest peer on each.\n"
        f"Rows on which the ratio is below 1: {lost}.\n\n" + table(("problem", "verify", "fastest peer", "ratio"), rows)
    )


def flyspeck() -> str | None:
    if not FLYSPECK.exists():
        return None
    times = our_times(FLYSPECK).values()
    return (
        f"{len(times)} of {len(statements_in(FLYSPECK))} are proved, "
        f"with a median of {duration(median(times))} and at most {duration(max(times))}."
    )
