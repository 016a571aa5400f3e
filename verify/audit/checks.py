"""What an author declares: checks, the steps of a lemma, and chains of relations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, Unpack

from ..arguments import as_text
from ..kernel.errors import InputError
from ..kernel.parser import parse
from ..kernel.statements import Statement
from ..kernel.terms import RELATIONS, Term
from .vocabulary import Clauses, outermost

if TYPE_CHECKING:
    from .evidence import Experiment
    from .paper import Paper

# What the author expects: a claim and a repair are proved, an erratum fails, and the rest stay unproved.
Kind = Literal["claim", "erratum", "repair", "assumption", "evidence", "conjecture", "definition", "gap", "sharpness"]
Value = int | str


class Options(TypedDict, total=False):
    """The keywords that every kind of check takes."""

    using: Sequence[Any]  # checks, their labels, library results, or `.at(x="...")` of a check or a library result
    by: Any  # a hint from verify.search.hints
    covers: str | Sequence[str]  # the inventory's items, where the label does not name them
    extra: bool  # the paper does not print it: it is listed under its item and does not set the item's status
    note: str
    instances: Mapping[str, Iterable[Value]] | Sequence[Mapping[str, Value]]  # to prove if the whole is not proved
    grid: Mapping[str, Any]  # the values of each variable, in place of the default grid
    timeout: float  # CPU seconds, if it needs more than the audit's limit
    constants: Mapping[str, Value]  # for an asymptotic claim, in place of a search: its hidden constants,
    thresholds: Mapping[str, Value]  # how large its variables must be,
    sequence: Mapping[str, Value]  # or a sequence in k along which it fails
    domains: Mapping[Any, Any]  # for a statement given in sympy
    given: Sequence[Any]  # its hypotheses


class Citation(NamedTuple):
    check: Check
    values: Mapping[str, Value]


@dataclass(eq=False, repr=False)
class Check:
    """One step of a paper. It is read when the audit runs, so a mistake in it stops no other check."""

    paper: Paper
    label: str
    kind: Kind
    written: Any  # text, a sympy relation, or None for prose
    options: Options
    title: str = ""  # the label as given, which several checks may share
    context: Clauses = field(default_factory=Clauses)  # from the lemma or the block around it
    lemma: str | None = None
    source: str = ""  # where an assumption comes from
    survives: str = ""  # for an erratum or a gap: what becomes of the paper's results
    repairs: Sequence[Check] = ()
    is_standing: bool = False
    experiment: Experiment | None = None
    stands_alone: bool = False  # the toolkit wrote it, with the built-in meaning of names that the paper may redefine

    def at(self, **values: Value) -> Citation:
        """For `using=`: this statement with expressions put for some of its variables."""
        return Citation(self, values)

    @property
    def is_printed(self) -> bool:
        """It counts toward the status of its items."""
        return self.kind != "repair" and not self.options.get("extra")

    @property
    def clauses(self) -> Clauses:
        """Its own text within its lemma, without what the paper adds."""
        return Clauses.of(text_of(self.written, self.options)).within(self.context)

    def completed(self) -> tuple[Clauses, list[str]]:
        """Its clauses with what the paper adds, and the names of the paper's definitions among them."""
        return (self.clauses, []) if self.stands_alone else self.paper.vocabulary.complete(str(self.clauses))

    @property
    def text(self) -> str:
        """The statement with every domain, hypothesis and definition that it needs."""
        return str(self.completed()[0])

    @property
    def statement(self) -> Statement:
        return parse(self.text)

    @property
    def formula(self) -> Term:
        return self.statement.formula

    def __repr__(self) -> str:
        return f"<{self.kind} {self.label}>"


class Steps:
    """Checks that share domains, hypotheses and definitions."""

    def __init__(self, paper: Paper, shared: Clauses, owner: str | None = None) -> None:
        self.paper, self.shared, self.owner = paper, shared, owner
        self.steps: list[Check] = []

    def step(self, label: str | None, statement: Any, **options: Unpack[Options]) -> Check:
        """A claim under the shared clauses. It may add domains and hypotheses of its own."""
        self.steps.append(check := self._add(label, "claim", statement, options))
        return check

    def assume(
        self,
        label: str | None,
        statement: Any = None,
        *,
        source: str = "",
        reason: str = "",
        **options: Unpack[Options],
    ) -> Check:
        """A cited result (`source`) or a step outside the language (`reason`). With no statement it is prose."""
        if not source and not reason:
            raise InputError(f"the assumption {label} needs a source or a reason")
        check = self._add(label, "assumption", statement, options)
        check.source = "; ".join(filter(None, (source, reason)))
        self.steps.append(check)
        return check

    def erratum(
        self,
        label: str | None,
        statement: str | None = None,
        *,
        printed: str,
        repaired: str | None = None,
        survives: str = "",
        **options: Unpack[Options],
    ) -> Check:
        """A printed step that must fail at a witness, and its repair, which must be proved and is returned.

        `printed` and `repaired` are whole statements or, if `statement` is given, two hypotheses for it.
        """

        def form(text: str) -> str:
            if statement is None:
                return text
            clauses = Clauses.of(statement)
            return str(clauses._replace(hypotheses=", ".join(filter(None, (clauses.hypotheses, text)))))

        flaw = self._add(label, "erratum", form(printed), {**options, "using": (), "by": None})
        flaw.survives = as_text(survives or "")
        if repaired is None:
            return flaw
        repair = self._add(f"{flaw.label} repaired", "repair", form(repaired), {**options, "note": ""})
        flaw.repairs, repair.title = [repair], flaw.title
        self.steps.append(repair)
        return repair

    def chain(self, start: str) -> Chain:
        """A chain of relations from the expression `start`, which may carry `for` and `if` clauses."""
        return Chain(self, Clauses.of(start))

    def _add(self, label: str | None, kind: Kind, written: Any, options: Options) -> Check:
        label = label or f"{self.owner + ', ' if self.owner else ''}step {len(self.steps) + 1}"
        return self.paper.add(Check(self.paper, label, kind, written, options, context=self.shared, lemma=self.owner))


class Chain:
    """Each link, such as `"<= 1/2"`, relates the last right side to a new one."""

    def __init__(self, steps: Steps, start: Clauses) -> None:
        self._steps, self._last = steps, start

    def step(self, label: str | None, link: str, **options: Unpack[Options]) -> Check:
        return self._steps.step(label, self._advance(link), **options)

    def assume(
        self, label: str | None, link: str, *, source: str = "", reason: str = "", **options: Unpack[Options]
    ) -> Check:
        return self._steps.assume(label, self._advance(link), source=source, reason=reason, **options)

    def erratum(
        self, label: str | None, *, printed: str, repaired: str, survives: str = "", **options: Unpack[Options]
    ) -> Check:
        """The chain goes on from the repaired link."""
        false_form = self._joined(printed)
        return self._steps.erratum(
            label, printed=false_form, repaired=self._advance(repaired), survives=survives, **options
        )

    def _joined(self, link: str) -> str:
        return str(Clauses.of(f"{self._last.claim} {link}").within(self._last))

    def _advance(self, link: str) -> str:
        text, claim = self._joined(link), Clauses.of(link).claim
        signs = [token for token in outermost(claim) if token.kind in (*RELATIONS, "=")]
        if not signs or signs[0].at != 0:
            raise InputError(f"the link {link!r} must start with a relation, such as <=")
        self._last = self._last._replace(claim=claim[signs[-1].at + len(signs[-1].text) :].strip())
        return text


class Lemma(Check, Steps):
    """A statement that is proved from its steps. Use it as a decorator of a function that adds them."""

    def __init__(self, paper: Paper, label: str, statement: Any, options: Options) -> None:
        Check.__init__(self, paper, label, "claim", statement, options)
        paper.add(self)
        Steps.__init__(self, paper, self.clauses, self.label)

    def __call__(self, add_steps: Callable[[Lemma], object]) -> Lemma:
        self.options.setdefault("note", cleandoc(add_steps.__doc__ or ""))
        add_steps(self)
        return self


def text_of(statement: Any, options: Options) -> str:
    """Text as it is; a sympy relation as it is read, since sympy may have simplified it."""
    if isinstance(statement, str):
        if options.get("domains") or options.get("given"):
            raise InputError("`domains` and `given` go with a sympy relation", hint="in a text, write `for` and `if`")
        return statement
    if isinstance(statement, bool | int | float):
        raise InputError(f"expected a statement, found the Python value {statement!r}", hint="put it in quotes")
    if isinstance(statement, Statement):
        return str(statement)
    from ..language.symbolic import statement_text

    return statement_text(statement, domains=options.get("domains", {}), given=options.get("given", ()))
