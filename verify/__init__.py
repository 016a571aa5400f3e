"""Checks for the inequalities of theory papers, with certificates that replay.

Each public name is imported when it is first used, so that `import verify` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .audit.checks import Check as Check
    from .audit.checks import Lemma as Lemma
    from .audit.paper import Paper as Paper
    from .audit.results import Audit as Audit
    from .audit.results import Result as Result
    from .audit.single import prove as prove
    from .constants.single import bound as bound
    from .constants.single import repair as repair
    from .constants.single import threshold as threshold
    from .falsify.fuzzing import fuzz as fuzz
    from .falsify.grids import grid as grid
    from .falsify.strategies import points as points
    from .kernel.errors import InputError as InputError
    from .manuscript.checks import Manuscript as Manuscript
    from .search.hints import cases as cases
    from .search.hints import decreasing as decreasing
    from .search.hints import each as each
    from .search.hints import increasing as increasing
    from .search.hints import induction as induction
    from .search.hints import substitution as substitution
    from .search.hints import via as via

__version__ = "0.1.0"

_MODULES = {
    "Audit": "audit.results",
    "Check": "audit.checks",
    "InputError": "kernel.errors",
    "Lemma": "audit.checks",
    "Manuscript": "manuscript.checks",
    "Paper": "audit.paper",
    "Result": "audit.results",
    "fuzz": "falsify.fuzzing",
    "grid": "falsify.grids",
    "points": "falsify.strategies",
    "prove": "audit.single",
    **dict.fromkeys(("bound", "repair", "threshold"), "constants.single"),
    **dict.fromkeys(("cases", "decreasing", "each", "increasing", "induction", "substitution", "via"), "search.hints"),
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})
