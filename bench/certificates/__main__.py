"""Mutates certificates and replays them. The exit status is 1 if any gives a wrong verdict, crashes or hangs."""

from __future__ import annotations

import argparse
import json
import resource
import sys
from pathlib import Path

import verify
from verify.kernel.clock import cpu_seconds

from .campaign import ROOT, certificates_under, run

MEMORY = 2 << 30


def main() -> int:
    parser = argparse.ArgumentParser("python -m bench.certificates", description=__doc__)
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    folders = ROOT / "certificates", ROOT / "verify/library/certificates", ROOT / "tests/product/format-1"
    statements = Path(__file__).with_name("statements.txt").read_text("utf-8").splitlines()
    made = [json.loads(verify.prove(line, timeout=3).certificate) for line in statements if line[:1] not in "#"]
    originals = certificates_under(*folders) + made
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    counts, faults = run(originals, options.count, options.seed, options.jobs)
    for reason, mutant in faults:
        print(f"{ascii(reason)}\n  {mutant}")
    print(f"{options.count} mutants of {len(originals)} certificates, in {cpu_seconds():.0f} s of CPU time")
    for outcome, count in [*counts.most_common(), ("faults", len(faults))]:
        print(f"{count:7}  {outcome}")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
