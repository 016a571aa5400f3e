"""Decides random statements and checks each verdict. The exit status is 1 if one is wrong or an error escapes."""

from __future__ import annotations

import argparse
import signal
import sys
import time
from collections import Counter
from contextlib import nullcontext

from .claims import Claim
from .trials import Trial, claim_of, kernel_alone, trial

PATIENCE = 4  # CPU seconds beyond the budget, for the reference above all


class Overran(BaseException):
    pass


def interrupt(*_: object) -> None:
    raise Overran


def main() -> int:
    parser = argparse.ArgumentParser("python -m bench.soundness", description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first statement")
    parser.add_argument("--timeout", type=float, default=0.05, help="CPU seconds for a statement")
    parser.add_argument("--kernel-alone", action="store_true", help="run no refuter, and prune nothing by samples")
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, interrupt)
    counts: Counter[str] = Counter()
    with kernel_alone() if options.kernel_alone else nullcontext():
        for done, seed in enumerate(range(options.first, options.first + options.count), 1):
            signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE + options.timeout)
            try:
                result = trial(claim_of(seed), options.timeout)
            except Overran:
                result = Trial(Claim("not finished"), "overran")
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            label = f"{result.verdict} {result.finding}".strip()
            counts[label] += 1
            if result.verdict in ("crashed", "overran") or result.finding in ("WRONG", "tie"):
                print(f"seed {seed}, {label}: {result.claim}\n    {result.detail}", flush=True)
            if done % 500 == 0 or done == options.count:
                tally = ", ".join(f"{n} {label}" for label, n in sorted(counts.items()))
                print(f"{done} statements in {time.process_time():.0f} CPU s: {tally}", flush=True)
    return int(any("WRONG" in label or label == "crashed" for label in counts))


if __name__ == "__main__":
    sys.exit(main())
