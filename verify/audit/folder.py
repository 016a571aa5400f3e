"""Which certificates an audit writes into its paper's folder, which it leaves alone, and which it removes."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..certificates.files import remove_abandoned, store
from ..certificates.format import Certificate
from ..constants.flow import Flow
from .jobs import Planner
from .results import Audit
from .work import Done

SUMMARY = "SUMMARY.md"


class Folder(NamedTuple):
    paths: Mapping[str, Path]  # by label; none if no certificates are kept
    existing: Mapping[Path, Certificate]
    planner: Planner
    flow: Flow
    is_fresh: bool

    def keep(self, label: str, done: Done) -> None:
        if label not in self.paths or done.error:
            return
        old = self.existing.get(self.paths[label])
        if old is None or (done.certificate != old and not self._spares(label, old, done.certificate)):
            store(self.paths[label], str(done.certificate))

    def _spares(self, label: str, old: Certificate, new: Certificate) -> bool:
        """Whether the check is open by accident: through a fault in it or in what it needs, or in a fresh search."""
        if new.is_settled:
            return False
        if old.is_settled and self.flow.lacks_a_value(label):
            return True
        if old.digest != new.digest:
            return False
        if new.verdict == "open" and "search" not in new.recorded:  # Its worker died.
            return True
        if not old.is_settled:
            return False
        citable = self.planner.labels(self.planner.paper[label]) if old.cites else {}
        lost = [entry["label"] for entry in old.cites if entry["digest"] not in citable]
        is_faulty = (self.flow.lacks_a_value(other) or self.planner.is_unreadable(other) for other in lost)
        return all(is_faulty) if lost else self.is_fresh

    def tidy(self, folder: Path, audit: Audit, labels: set[str]) -> None:
        """Writes the summary, and removes the files of all checks but these."""
        from ..report.summary import summary

        store(folder / SUMMARY, summary(audit))
        remove_abandoned(folder)
        current = {self.paths[label] for label in labels if label in self.paths}
        for path, old in self.existing.items():
            if path not in current and old.paper == audit.name and old.label not in self.flow.unsettled_sharpness:
                path.unlink(missing_ok=True)
