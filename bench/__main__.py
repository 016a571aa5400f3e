"""Measures the figures of docs/performance.md."""

from __future__ import annotations

import argparse
import platform
import re
from pathlib import Path

from verify.workers import cores

from .features import features
from .measuring import ROOT
from .race import flyspeck, race
from .scaling import first_run, scaling, spreading

PAGE = ROOT / "docs" / "performance.md"


def machine() -> str:
    described = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", described.read_text()) if described.exists() else None
    processor = model[1] if model else platform.machine()
    return (
        f"Measured on {cores()} cores of {processor}, with {platform.system()} and Python {platform.python_version()}."
    )


SECTIONS = {f.__name__: f for f in (machine, first_run, race, flyspeck, features, scaling, spreading)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--write", action="store_true", help="put the figures into the page")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {', '.join(sorted(unknown))}")
    for name in options.sections or SECTIONS:
        text = SECTIONS[name]()
        print(f"## {name}\n{text or 'Skipped: the peers or the data that it needs are not installed.'}\n", flush=True)
        if text and options.write:
            before, opening, rest = PAGE.read_text("utf-8").partition(f"<!-- {name} -->\n")
            PAGE.write_text(f"{before}{opening}{text}\n{rest[rest.index('<!-- end -->') :]}", "utf-8")


if __name__ == "__main__":
    main()
