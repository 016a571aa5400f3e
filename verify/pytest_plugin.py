"""Collects the checks of audits as tests. pytest loads this in every project, so it imports the toolkit only on use."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from .audit.paper import Paper
    from .audit.results import Audit


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("verify")
    group.addoption("--verify-out", type=Path, metavar="DIR", help="keep certificates here, and replay those found")
    group.addoption("--verify-timeout", type=float, default=10, metavar="S", help="CPU seconds for each check")
    group.addoption("--verify-allow-open", action="store_true", help="report an open claim as an expected failure")
    parser.addini("verify_files", "files that hold audits", type="args", default=["audit.py", "audit_*.py"])


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_named = any(fnmatch(file_path.name, pattern) for pattern in parent.config.getini("verify_files"))
    # pytest itself collects a file named on the command line, and `pytest_pycollect_makeitem` then finds its papers.
    if not is_named or parent.session.isinitpath(file_path):
        return None
    source = file_path.read_bytes()
    return AuditFile.from_parent(parent, path=file_path) if b"Paper(" in source and b"verify" in source else None


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> pytest.Collector | None:
    """A paper in a file named on the command line, or in a test module under a name that starts with `test`."""
    if (type(obj).__module__, type(obj).__name__) != ("verify.audit.paper", "Paper"):
        return None
    is_named_audit = collector.session.isinitpath(collector.path) and not collector.path.match("test_*")
    is_wanted = is_named_audit or name.startswith("test")
    return PaperTests.from_parent(collector, name=name, paper=obj) if is_wanted else None


class AuditFile(pytest.File):
    def collect(self) -> Iterator[pytest.Collector]:
        from .audit.loading import load_papers
        from .kernel.errors import InputError

        try:
            papers = load_papers(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for paper in papers:
            yield PaperTests.from_parent(self, name=paper.name, paper=paper)


class PaperTests(pytest.Collector):
    def __init__(self, *, paper: Paper, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.paper = paper

    def collect(self) -> Iterator[pytest.Item]:
        from .audit.paper import CONSISTENCY

        for label, check in self.paper.checks.items():
            if check.kind not in ("definition", "gap"):
                yield CheckTest.from_parent(self, name=label)
        printed = (check for check in self.paper.checks.values() if check.is_printed)
        covered = {name for check in printed for name in self.paper.items_named_by(check)}
        yield from (UncoveredTest.from_parent(self, name=name) for name in self.paper.items if name not in covered)
        yield ConsistencyTest.from_parent(self, name=CONSISTENCY)

    @cached_property
    def shared_audit(self) -> Audit:
        """One run for all the selected checks, so that they share workers and what they cite."""
        return self.audit([item for item in self.session.items if item.parent is self], jobs=None)

    def audit(self, selected: list[pytest.Item], jobs: int | None) -> Audit:
        is_whole = any(isinstance(item, ConsistencyTest) for item in selected)
        return self.paper.audit(
            self.config.getoption("verify_out"),
            only=() if is_whole else [item.name for item in selected if isinstance(item, CheckTest)],
            timeout=self.config.getoption("verify_timeout"),
            jobs=jobs,
        )


class _PaperTest(pytest.Item):
    @property
    def audit(self) -> Audit:
        assert isinstance(self.parent, PaperTests)
        is_distributed = hasattr(self.config, "workerinput")  # pytest-xdist gives each process only some tests
        return self.parent.audit([self], jobs=1) if is_distributed else self.parent.shared_audit

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        is_verdict = isinstance(excinfo.value, pytest.fail.Exception)
        return str(excinfo.value) if is_verdict else super().repr_failure(excinfo, style)


class CheckTest(_PaperTest):
    """Passes if a claim is proved, or an erratum fails at a witness. What is assumed or only evidence is skipped."""

    def runtest(self) -> None:
        from .report.terminal import describe, outcome

        result = self.audit[self.name]
        if result.may_be_vacuous:
            warnings.warn(f"{self.name}: {outcome(result)}", stacklevel=1)
        if result.is_as_declared and result.verdict == "open":
            pytest.skip(outcome(result))
        if result.is_as_declared:
            return
        is_open = result.verdict == "open" and not result.error and not result.experiment
        if is_open and self.config.getoption("verify_allow_open"):
            pytest.xfail(outcome(result))
        remark = "\n  it is declared to be an erratum, but has no witness" * (result.kind == "erratum")
        pytest.fail(describe(result) + (f"\n  {result.note}" if result.note else "") + remark)


class UncoveredTest(_PaperTest):
    def runtest(self) -> None:
        pytest.skip(f"no check covers {self.name}")


class ConsistencyTest(_PaperTest):
    def runtest(self) -> None:
        if problems := self.audit.problems:
            pytest.fail("\n".join(problems))
