"""LaTeX's counters, followed far enough to give equations and theorems the numbers that they print with."""

from __future__ import annotations

from collections import Counter

THEOREMS = ("theorem", "lemma", "proposition", "corollary", "claim", "conjecture", "definition", "assumption", "remark")


class Numbering:
    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.within = {"subsection": "section"}
        self.theorems = {name: (name.capitalize(), name) for name in THEOREMS}  # environment -> title, counter
        self.is_appendix = False
        self.subequations: tuple[str, int] | None = None

    def step(self, counter: str) -> str:
        if counter == "equation" and self.subequations:
            parent, count = self.subequations
            self.subequations = parent, count + 1
            return parent + chr(ord("a") + count % 26)
        self.counts[counter] += 1
        for inner in [name for name, outer in self.within.items() if outer == counter]:
            self.counts[inner] = 0
        return self.shown(counter)

    def shown(self, counter: str) -> str:
        count = self.counts[counter]
        if counter == "section":
            return chr(ord("A") + (count - 1) % 26) if self.is_appendix else str(count)
        outer = self.within.get(counter)
        return f"{self.shown(outer)}.{count}" if outer in ("section", "subsection") and outer != counter else str(count)

    def start_appendix(self) -> None:
        self.is_appendix, self.counts["section"] = True, 0
