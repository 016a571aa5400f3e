"""A paper: its inventory, its notation and its checks."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..arguments import as_mapping, as_seconds, as_text, several
from ..constants.decimals import check_digits
from ..constants.named import UNKNOWN, Constant, Sought, names_of
from ..kernel.errors import InputError
from .checks import Chain, Check, Kind, Lemma, Options, Steps, Value
from .evidence import Computation, Simulation
from .vocabulary import Clauses, Vocabulary, definition_entry

if TYPE_CHECKING:
    from .results import Audit

CONSISTENCY = "assumptions are consistent"  # the label under which an audit records its hunt for contradictions
_RANGE = re.compile(r"\((\d{1,4})\)\s*[-–]\s*\((\d{1,4})\)")


class Paper:
    """`items` is the inventory, such as `["(1)-(65)", "Lemma 2.1"]`. An item that no check covers shows as open.

    With no inventory, each label is an item. `name` names the folder of the paper's certificates.
    """

    def __init__(self, name: str, *, title: str = "", items: Iterable[str] = ()) -> None:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise InputError(f"{name!r} cannot name a paper's folder", hint="use letters, digits and hyphens")
        self.name, self.title = name, title or name
        self.items = list(dict.fromkeys(expanded(items)))
        self.checks: dict[str, Check] = {}
        self.constants: dict[str, Constant] = {}
        self.flawed_choices: dict[str, str] = {}  # label -> constant
        self.vocabulary = Vocabulary({}, [], {})
        self._top = Steps(self, Clauses())
        self.erratum = self._top.erratum

    def __getitem__(self, label: str) -> Check:
        return self.checks[label]

    def __repr__(self) -> str:
        return f"<Paper {self.name}: {len(self.checks)} checks>"

    def variables(self, domains: str) -> None:
        """Domains such as `"N in 1..oo, t in (0, pi]"`, for every check that uses these names and gives them none."""
        self.vocabulary.add_domains(domains)

    def suppose(self, hypothesis: str) -> None:
        """A standing hypothesis, added to each check that takes one of its variables from `variables`."""
        self.vocabulary.add_hypothesis(hypothesis)

    def define(self, head: str, body: str, *, label: str | None = None, note: str = "") -> None:
        """`define("b(N, t)", "...")`. The body `"unknown"` makes an opaque symbol, known only through assumptions."""
        self.vocabulary.add_definition(head, _exact(head, body))
        if label:
            self.definition(label, note=note or f"{head} = {body}")

    def constant(
        self,
        name: str,
        value: Value | None = None,
        *,
        depends_on: str | Iterable[str] = (),
        after: str | Iterable[str] = (),
        before: str | Iterable[str] = (),
        such_that: str | None = None,
        label: str | None = None,
        digits: int = 4,
        **options: Unpack[Options],
    ) -> Check | None:
        """A definition that is listed among the paper's constants, and in each certificate that uses it.

        It may depend only on the variables in `depends_on`. It is chosen `after` and `before` other constants, and
        after those in its value and in `such_that`. That condition becomes the check `label`, which is returned.
        With no value, the audit finds the least or the greatest positive one that meets the condition.
        """
        if value is None and such_that is None:
            raise InputError(f"the constant {name} needs a value or a condition", hint='the value may be "unknown"')
        sought = Sought("extreme", str(such_that), digits) if value is None else None
        order = names_of(depends_on), names_of(after), names_of(before)
        constant = Constant(name, UNKNOWN if value is None else _exact(name, value), options.get("note", ""), *order)
        return self._add_constant(constant._replace(sought=sought), label, such_that, options)

    def bound(
        self,
        label: str,
        name: str,
        *,
        sup: str | None = None,
        inf: str | None = None,
        digits: int = 6,
        **options: Unpack[Options],
    ) -> Check:
        """The constant `name` is the best bound for `"EXPR for ..."`, rounded outward. Returns that check."""
        if (sup is None) == (inf is None):
            raise InputError(f"{label} needs either sup or inf")
        kind, sign, clauses = ("sup", "<=", Clauses.of(sup)) if sup is not None else ("inf", ">=", Clauses.of(str(inf)))
        constant = Constant(name, UNKNOWN, options.get("note", ""), sought=Sought(kind, str(clauses), digits))
        self._add_constant(constant, label, str(clauses._replace(claim=f"{clauses.claim} {sign} {name}")), options)
        return self[self.constants[name].condition]

    def threshold(
        self, label: str, name: str, statement: str, *, variable: str, digits: int = 6, **options: Unpack[Options]
    ) -> Check:
        """The constant `name` is the least value of the variable from which the statement holds. Returns that check."""
        clauses = Clauses.of(statement)
        onward = clauses._replace(hypotheses=", ".join(filter(None, (f"{variable} >= {name}", clauses.hypotheses))))
        sought = Sought("threshold", statement, digits, variable)
        self._add_constant(Constant(name, UNKNOWN, options.get("note", ""), sought=sought), label, str(onward), options)
        return self[self.constants[name].condition]

    def _add_constant(self, constant: Constant, label: str | None, claim: str | None, options: Options) -> Check | None:
        head, value = constant.name, constant.value
        name, parameters = definition_entry(head, value).name, names_of(head.partition("(")[2].rstrip(") "))
        if constant.sought is not None:
            check_digits(constant.sought.digits)
        if constant.sought is not None and (parameters or constant.depends_on):
            raise InputError(f"the audit finds numbers, and {name} depends on a variable", hint="give its value")
        if value == UNKNOWN and constant.depends_on and not parameters:
            # A bare unknown would be one number for all values of these variables.
            value = f"{name}_of({', '.join(constant.depends_on)})"
            self.vocabulary.add_definition(value, UNKNOWN)
        self.vocabulary.add_definition(head, value)
        check = None if claim is None else self.check(label or f"choice of {name}", claim, **options)
        self.constants[name] = constant._replace(
            name=name, value=value, depends_on=constant.depends_on or parameters, condition=check.label if check else ""
        )
        return check

    def flawed_choice(
        self, label: str, name: str, *, note: str = "", repairs: Sequence[Check] = (), survives: str = ""
    ) -> Check:
        """A gap that the audit must find for itself: the constant is chosen in a circle, or depends on too much."""
        check = self.gap(label, note, repairs=repairs, survives=survives)
        self.flawed_choices[check.label] = name
        return check

    def set_constant(self, name: str, value: Value) -> None:
        if name not in self.constants:
            raise InputError(
                f"{self.name} has no constant {name}", hint=f"it has {', '.join(self.constants) or 'none'}"
            )
        head = self.vocabulary.definitions[name].text.partition("=")[0].strip()
        self.vocabulary.definitions[name] = definition_entry(head, _exact(name, value))
        self.constants[name] = self.constants[name]._replace(value=str(value))

    def changed(self, values: Mapping[str, Value] = {}) -> Paper:
        """A copy in which these constants have these values."""
        twin = copy.copy(self)
        twin.checks = {name: copy.copy(check) for name, check in self.checks.items()}
        twin.vocabulary = self.vocabulary._replace(definitions=dict(self.vocabulary.definitions))
        twin.constants = dict(self.constants)
        for check in twin.checks.values():
            check.paper = twin
        for name, value in values.items():
            twin.set_constant(name, value)
            twin.constants[name] = twin.constants[name]._replace(sought=None)
        return twin

    def what_if(
        self,
        values: Mapping[str, Value],
        out: Path | str | None = None,
        *,
        timeout: float = 10,
        jobs: int | None = None,
    ) -> Audit:
        """The audit with other values for some constants. Its `changes` list what moves and what breaks.

        `out` keeps the certificates of the paper as it stands.
        """
        from tempfile import TemporaryDirectory

        from ..workers import Workers
        from .runner import Settings, run_variant

        with Workers(jobs) as workers, TemporaryDirectory() as scratch:
            return run_variant(self, values, workers, Settings(Path(out or scratch), as_seconds(timeout)))

    def definition(self, label: str, *, note: str = "") -> Check:
        """Marks items that have nothing to prove."""
        return self._add(label, "definition", None, {"note": note})

    def check(self, label: str, statement: Any, **options: Unpack[Options]) -> Check:
        """A claim that should be proved."""
        return self._add(label, "claim", statement, options)

    def lemma(self, label: str, statement: Any, **options: Unpack[Options]) -> Lemma:
        """A claim that should be proved from its steps, which share its domains, hypotheses and definitions."""
        return Lemma(self, label, statement, options)

    def block(self, clauses: str) -> Steps:
        """Steps under shared clauses, such as `"for N in 1..oo if ..."`, with no conclusion."""
        if (shared := Clauses.of(clauses)).claim:
            raise InputError("the clauses of a block must start with `for`, `if` or `where`")
        return Steps(self, shared)

    def chain(self, start: str) -> Chain:
        """A chain of relations outside a lemma: `chain("f(x) for x in [0, 1]").step("(3)", "<= 1")`."""
        return self._top.chain(start)

    def assume(
        self,
        label: str,
        statement: Any = None,
        *,
        source: str = "",
        reason: str = "",
        standing: bool = False,
        **options: Unpack[Options],
    ) -> Check:
        """A cited result (`source`) or a step outside the language (`reason`). With no statement it is prose.

        A check may cite it if its `using` lists it, and every check may if it is `standing`.
        """
        check = self._top.assume(label, statement, source=source, reason=reason, **options)
        check.is_standing = standing
        return check

    def evidence(self, label: str, statement: Any, **options: Unpack[Options]) -> Check:
        """A claim that is not expected to be proved. It gets a grid, fuzzing and its `instances`."""
        return self._add(label, "evidence", statement, options)

    def conjecture(self, label: str, statement: Any = None, **options: Unpack[Options]) -> Check:
        """A claim that the paper itself leaves open."""
        return self._add(label, "conjecture", statement, options)

    def simulation(
        self,
        label: str,
        sample: Callable[[Any, int], Any],
        *,
        mean: str,
        trials: int = 10_000,
        seed: int = 0,
        confidence: float = 0.999,
        bounds: tuple[float, float] | None = None,
        **options: Unpack[Options],
    ) -> Check:
        """Evidence that the mean of `sample(numpy_generator, trials)` obeys `mean`, such as `"<= 1/2"`.

        The interval is Hoeffding's if the samples have known `bounds`, and the normal approximation if not.
        """
        check = self._add(label, "evidence", None, options)
        check.experiment = Simulation(sample, mean, trials, seed, confidence, bounds)
        return check

    def computation(self, label: str, run: Callable[[], str], **options: Unpack[Options]) -> Check:
        """Evidence from the author's code. `run()` says what it found, or raises AssertionError."""
        check = self._add(label, "evidence", None, options)
        check.experiment = Computation(run)
        return check

    def gap(
        self, label: str, note: str, *, repairs: Sequence[Check] = (), survives: str = "", covers: Sequence[str] = ()
    ) -> Check:
        """A finding that is not a false formula, such as a missing argument. It sets no item's status."""
        check = self._add(label, "gap", None, {"note": note, "extra": True, "covers": covers})
        check.repairs, check.survives = [self._own(repair) for repair in several(repairs)], as_text(survives or "")
        return check

    def _own(self, check: Check | str) -> Check:
        label = check.label if isinstance(check, Check) else as_text(check)
        if label not in self.checks:
            raise InputError(f"{label} is no check of this paper")
        return self[label]

    def add(self, check: Check) -> Check:
        """Registers a check. A label that is taken gets a number, as in `(30) #2`."""
        if unknown := sorted(set(check.options) - set(Options.__annotations__)):
            raise InputError(f"{check.label} has the unknown keyword {unknown[0]}")
        _tidy_options(check.options)
        check.label = as_text(check.label)
        check.title, count = check.label, 1
        while check.label in self.checks or check.label == CONSISTENCY:
            count += 1
            check.label = f"{check.title} #{count}"
        self.checks[check.label] = check
        return check

    def _add(self, label: str, kind: Kind, written: Any, options: Options) -> Check:
        return self.add(Check(self, label, kind, written, options))

    def has_item(self, name: str) -> bool:
        return not self.items or name in self.items

    def items_named_by(self, check: Check) -> list[str]:
        """Its `covers`, or else the range or the longest item that its label starts with."""
        if covers := check.options.get("covers"):
            return expanded(covers)
        if match := _RANGE.match(check.title):
            return expanded([match.group()])
        if check.title.startswith(f"{check.lemma}, step "):
            return []
        if not self.items:
            return [] if check.options.get("extra") else [check.title]
        title = check.title
        starts = [item for item in self.items if title.startswith(item) and not re.match(r"\.?\w", title[len(item) :])]
        return sorted(starts, key=len)[-1:]

    def spoiled(self, label: str, old: str, new: str) -> Paper:
        """A copy with `new` for the last `old` in one check's text, or in the definition of that name. For tests."""
        twin = self.changed()
        text = self.checks[label].written if label in self.checks else self.vocabulary.definitions[label].text
        if old not in text:
            raise InputError(f"{label} does not contain {old!r}: it reads {text!r}")
        text = new.join(text.rsplit(old, 1))
        if label in self.checks:
            twin.checks[label].written = text
            return twin
        head, body = (side.strip() for side in text.split("=", 1))
        twin.vocabulary.definitions[label] = definition_entry(head, body)
        if label in self.constants:
            twin.constants = {**self.constants, label: self.constants[label]._replace(value=body, sought=None)}
        return twin

    def audit(
        self,
        out: Path | str | None = None,
        *,
        only: Iterable[str] = (),
        timeout: float = 10,
        jobs: int | None = None,
    ) -> Audit:
        """Runs the checks, or `only` those with these labels or items. Certificates are kept in `out`, if given."""
        from ..workers import Workers
        from .runner import Settings, run_audit

        with Workers(jobs) as workers:
            settings = Settings(Path(out) if out else None, as_seconds(timeout), tuple(several(only)))
            return run_audit(self, workers, settings)


def _tidy_options(options: Options) -> None:
    """An iterator is read once, here, and a value of the wrong kind is refused while its line is known."""
    given: Any = options
    for key, value in list(given.items()):
        if value is None:
            del given[key]
        elif isinstance(value, Iterator) and key in ("using", "covers"):
            given[key] = list(value)
        elif key in ("grid", "constants", "thresholds", "sequence", "domains"):
            as_mapping(key, value)
        elif key in ("timeout", "note"):
            given[key] = as_seconds(value) if key == "timeout" else as_text(value)
    expanded(options.get("covers", ()))


def _exact(name: str, value: Value) -> str:
    if isinstance(value, float):
        raise InputError(f"{name} is the Python float {value!r}", hint=f'write it as "{value!r}"')
    return str(value)


def expanded(items: Iterable[str]) -> list[str]:
    """The items, with a range such as `(1)-(3)` written out."""
    found: list[str] = []
    for item in map(as_text, several(items)):
        match = _RANGE.fullmatch(item)
        found += [f"({n})" for n in range(int(match[1]), int(match[2]) + 1)] if match else [item]
    return found
