"""Turns a paper's checks into jobs: plain data that a worker on any machine can take."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from hashlib import sha256
from itertools import islice, product
from typing import Any, NamedTuple

from .. import __version__
from ..arguments import as_list, as_mapping, several
from ..certificates.format import Certificate, digest_of
from ..kernel.errors import InputError
from ..kernel.parser import parse
from ..kernel.statements import Statement
from ..kernel.terms import Term
from ..search import hints
from .checks import Check, Citation, Lemma, Value
from .evidence import identity
from .loading import AUTHORS_MODULES
from .paper import Paper
from .vocabulary import Clauses

MAX_INSTANCES = 10_000
_BRIEF_SEARCH = 1.0  # CPU seconds for a statement that is not expected to be proved


class Job(NamedTuple):
    heading: Certificate  # the fields that are known before any search
    timeout: float
    search_seconds: float
    using: tuple[Any, ...] = ()
    labels: Mapping[str, str] = {}  # of the checks that it may cite, by digest
    by: Any = None
    definitions: str = ""  # that the texts in `by` and `using` may name
    instances: tuple[dict[str, str], ...] = ()
    grid: Mapping[str, Any] | None = None
    experiment: bytes = b""
    fingerprint: str = ""  # changes whenever an open check deserves another search
    previous: str = ""  # the text of a certificate to keep if it still serves

    @property
    def seconds(self) -> float:
        """For the search, the instances, and the grid with the fuzzing."""
        return self.search_seconds + self.timeout * bool(self.instances) + max(self.timeout, 10)


class Planner:
    """Reads each check of a paper once."""

    def __init__(self, paper: Paper, timeout: float) -> None:
        self.paper, self.timeout = paper, timeout
        self._completed = cache(Check.completed)
        self.statement: Callable[[Check], Statement] = cache(lambda check: parse(str(self._completed(check)[0])))
        self.standing = [check for check in paper.checks.values() if check.is_standing]

    def local_definitions(self, check: Check) -> str:
        """They follow the paper's in its completed statement."""
        clauses, defined = self._completed(check)
        papers = ", ".join(self.paper.vocabulary.definitions[name].text for name in defined)
        return clauses.definitions[len(papers) :].lstrip(", ")

    def is_unreadable(self, label: str) -> bool:
        check = self.paper.checks.get(label)
        return check is not None and check.written is not None and self._formula(Citation(check, {})) is None

    def offers(self, check: Check) -> list[Any]:
        """What it may cite: a `Citation` of a check of this paper, or a result from the library."""
        listed = as_list(check.options.get("using", ()))
        if isinstance(check, Lemma):
            listed += check.steps
        if check.kind in ("claim", "repair"):
            listed += [standing for standing in self.standing if standing.written is not None]
        return [self._resolved(offer) for offer in listed]

    def _resolved(self, offer: Any) -> Any:
        if not isinstance(offer, str | Check | Citation):
            return offer
        cited, values = offer if isinstance(offer, Citation) else (offer, {})
        label = cited if isinstance(cited, str) else cited.label
        if label not in self.paper.checks or (isinstance(cited, Check) and cited.paper.name != self.paper.name):
            raise InputError(f"it uses {label}, which is no check of this paper")
        if self.paper[label].kind == "erratum":
            raise InputError(f"it uses the printed form of {label}", hint="use its repair")
        return Citation(self.paper[label], values)

    def prose_cited(self, check: Check) -> list[str]:
        """The kernel cannot see these, so each is taken to be used. Prose and assumptions take all they list."""
        cited = [offer.check for offer in self.offers(check) if isinstance(offer, Citation)]
        takes_all = check.written is None or check.kind == "assumption"
        kept = [other for other in cited if other.kind != "definition" and (takes_all or other.written is None)]
        return list(dict.fromkeys(other.label for other in kept))

    def job(self, check: Check) -> Job:
        timeout = check.options.get("timeout", 0)
        heading = Certificate(self.paper.name, check.label, verdict="assumed" if check.kind == "assumption" else "open")
        if check.experiment is not None:
            fingerprint = fingerprint_of(identity(check.experiment))
            return Job(heading, max(timeout, self.timeout), 0, experiment=_pickled(check), fingerprint=fingerprint)
        clauses, defined = self._completed(check)
        heading.statement, heading.digest = str(clauses), digest_of(self.statement(check).formula)
        heading.constants = {name: self.paper.constants[name].value for name in defined if name in self.paper.constants}
        heading.assumes = self.prose_cited(check)
        using, labels = tuple(self.using(check)), self.labels(check)
        limit = max(timeout, self.timeout)
        search = limit if timeout or check.kind in ("claim", "repair", "erratum") else min(limit, _BRIEF_SEARCH)
        by, instances = check.options.get("by"), _instances(check.options.get("instances", ()))
        grid = check.options.get("grid")
        texts = list(texts_in([by, *using]))
        definitions = self.paper.vocabulary.definitions_for(texts, clauses) if texts else ""
        seconds = f"{limit:g} {search:g}" if instances else f"{search:g}"
        fingerprint = fingerprint_of(heading.verdict, using, by, definitions, instances, seconds)
        axes = dict(grid) if grid else None
        return Job(heading, limit, search, using, labels, by, definitions, instances, axes, fingerprint=fingerprint)

    def labels(self, check: Check) -> dict[str, str]:
        """Those of the checks that it may cite, by digest."""
        formulas = [(self._formula(offer), offer) for offer in self.offers(check) if isinstance(offer, Citation)]
        return {digest_of(formula): offer.check.label for formula, offer in reversed(formulas) if formula is not None}

    def using(self, check: Check) -> Iterator[Any]:
        for offer in self.offers(check):
            if not isinstance(offer, Citation):
                yield citable(offer)
            elif (formula := self._formula(offer)) is not None:
                values = {name: _exact(name, value) for name, value in offer.values.items()}
                yield hints.at(formula, **values) if values else formula

    def _formula(self, offer: Citation) -> Term | None:
        try:
            return None if offer.check.written is None else self.statement(offer.check).formula
        except InputError:
            return None  # That check reports its own error, and one that lists it may do without it.


def lone_job(text: str, timeout: float, using: Iterable[Any] = (), by: Any = None) -> Job:
    """For a statement outside any paper."""
    heading = Certificate(statement=" ".join(text.split()), digest=digest_of(parse(text).formula))
    return Job(heading, timeout, timeout, lone_offers(using), by=by, definitions=Clauses.of(text).definitions)


def lone_offers(using: Any) -> tuple[Term | hints.Instance, ...]:
    return tuple(map(citable, as_list(using)))


def citable(offer: Any) -> Term | hints.Instance:
    """A result from the library, as the search takes it."""
    found = offer if isinstance(offer, Term | hints.Instance) else getattr(offer, "formula", None)
    if not isinstance(found, Term | hints.Instance):
        raise InputError(f"`using` lists {offer!r}, which is neither a check nor a result from the library")
    return found


def texts_in(hint: Any) -> Iterator[str]:
    if isinstance(hint, hints.Instance):
        yield from (value for _, value in hint.values if isinstance(value, str))
    elif isinstance(hint, hints.Hint):
        yield from hint.texts
    elif isinstance(hint, list | tuple):
        yield from (text for part in hint for text in texts_in(part))
    elif hint is not None and not isinstance(hint, Term):
        raise InputError(f"`by` is {hint!r}, which is no hint", hint='write, say, by=verify.induction("n")')


def _instances(given: Mapping[str, Iterable[Value]] | Iterable[Mapping[str, Value]]) -> tuple[dict[str, str], ...]:
    if isinstance(given, Mapping):
        axes = [islice(several(values), MAX_INSTANCES + 1) for values in given.values()]
        points: Iterable[Mapping[str, Value]] = (dict(zip(given, values, strict=True)) for values in product(*axes))
    else:
        points = (as_mapping("each of the instances", point) for point in several(given))
    listed = list(islice(points, MAX_INSTANCES + 1))
    if len(listed) > MAX_INSTANCES:
        raise InputError(f"a check may have {MAX_INSTANCES} instances")
    return tuple({name: _exact(name, value) for name, value in point.items()} for point in listed)


def _exact(name: str, value: object) -> str:
    if isinstance(value, float):
        raise InputError(f"{name} is given the Python float {value!r}", hint=f'write it as "{value!r}"')
    return str(value)


def fingerprint_of(*parts: object) -> str:
    return sha256(ascii((__version__, *parts)).encode()).hexdigest()[:16]


def _pickled(check: Check) -> bytes:
    import cloudpickle

    # A worker that was not forked cannot import an author's file.
    for name in [name for name in sys.modules if name.startswith(AUTHORS_MODULES)]:
        cloudpickle.register_pickle_by_value(sys.modules[name])
    try:
        return bytes(cloudpickle.dumps(check.experiment))
    except Exception as error:
        raise InputError(f"its function cannot be sent to a worker: {error}") from None
