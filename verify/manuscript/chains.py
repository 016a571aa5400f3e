"""Joins the rows of a manuscript's displays into chains, and reads each link."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from verify.language.latex.conditions import Clause, Conditions, read_conditions, separate
from verify.language.latex.expressions import Reader
from verify.language.latex.lexer import WIDE, Lexeme, Unreadable, lex, walk
from verify.language.latex.pairing import split
from verify.language.latex.pasted import spelled_out
from verify.language.latex.relations import Link, links_of, prepare, reader_for, written
from verify.language.latex.vocabulary import Vocabulary

from .document import Display, Document, Note, Place

IMPLICATION = "part of an implication"
_RELATIONS = ("RELATION", "VAGUE")
_JOINS = (*_RELATIONS, "SIGN", "TIMES", "SLASH", "LATTICE")
_MARGIN = re.compile(r"(?:[&\s]|\\q?quad)+")
_NAME_OR_HEAD = re.compile(r"(?!(?:e|pi)$)([^\W\d]\w*)(?:\([^\W\d]\w*(?:, [^\W\d]\w*)*\))?")


@dataclass
class Reading:
    """One link, or a row with no relation that could be read. It has either a `statement` or a `problem`."""

    display: Display
    place: Place
    label: str = ""
    statement: str = ""
    problem: str = ""
    covers: list[str] = field(default_factory=list)  # the displays that it spans
    flags: list[str] = field(default_factory=list)
    variables: frozenset[str] = frozenset()  # those to which the display gives no domain
    functions: frozenset[tuple[str, int]] = frozenset()
    defines: tuple[str, str] | None = None  # a head and a body, if the link could be a definition
    is_definition: bool = False  # it is written with `:=`


@dataclass(eq=False)
class _Row:
    display: Display
    note: Note
    lexemes: list[Lexeme]


@dataclass
class _Chain:
    rows: list[_Row]
    lexemes: list[Lexeme] = field(default_factory=list)
    owners: list[_Row] = field(default_factory=list)  # the row of each lexeme
    clauses: list[Clause] = field(default_factory=list)
    problem: str = ""
    is_conditional: bool = False
    open_brackets: int = 0
    has_relation: bool = False
    last_conditions: list[list[str]] = field(default_factory=list)  # those beside one of its rows

    def extend(self, row: _Row, lexemes: list[Lexeme]) -> None:
        self.rows += [row] * (not self.rows or self.rows[-1] is not row)
        self.lexemes += [x._replace(gap=WIDE) if i == 0 and x.kind in _RELATIONS else x for i, x in enumerate(lexemes)]
        self.owners += [row] * len(lexemes)
        self.open_brackets += sum((x.kind == "OPEN") - (x.kind == "CLOSE") for x in lexemes)
        self.has_relation |= any(x.kind in _RELATIONS for x in lexemes)

    def add_conditions(self, clauses: list[Clause], *, are_beside_a_claim: bool) -> None:
        """Those of one row hold for the whole chain. Those of two rows may be cases that exclude each other."""
        limiting = [clause for clause in clauses if clause.word != "where"] if are_beside_a_claim else []
        texts = [[x.text for row in walk(clause.lexemes) for x in row] for clause in limiting]
        if texts and self.last_conditions not in ([], texts):
            self.problem = self.problem or "its rows have different conditions; state each link with its own"
        is_repeated = bool(texts) and texts == self.last_conditions
        self.clauses += [clause for clause in clauses if not is_repeated or clause.word == "where"]
        self.last_conditions = texts or self.last_conditions


def read_links(document: Document, functions: Iterable[str] = (), variables: Iterable[str] = ()) -> list[Reading]:
    """`functions` and `variables` name what the audit has defined or given a domain."""
    known_functions, known_variables = frozenset(functions), frozenset(variables)
    blocks = [[_lexed(display, note) for display in block for note in display.rows] for block in document.blocks]
    everywhere = Vocabulary()
    for row in (row for block in blocks for row in block):
        everywhere.learn(row.lexemes)
    readings: list[Reading] = []
    for chain in (chain for block in blocks for chain in _chains(block)):
        vocabulary = Vocabulary(outer=everywhere)
        vocabulary.learn(chain.lexemes)
        readings += _read(chain, reader_for(vocabulary, chain.clauses, known_functions, known_variables))
    return _labelled(readings, document.displays)


def _lexed(display: Display, note: Note) -> _Row:
    try:
        return _Row(display, note, prepare(lex(spelled_out(note.text)[0])))
    except Unreadable as error:
        return _Row(display, note, [Lexeme("BAD", error.message, 0)])


def _chains(rows: list[_Row]) -> list[_Chain]:
    chains: list[_Chain] = []
    waiting = _Chain([])  # conditions that stand before any relation
    rows = [row for row in rows if row.lexemes]
    for index, row in enumerate(rows):
        parts, arrows = split(row.lexemes, "LOGIC")
        if arrows and chains and not parts[0]:
            chains[-1].is_conditional = True
        follows_arrow = index > 0 and rows[index - 1].lexemes[-1].kind == "LOGIC"
        for part in filter(None, parts):
            try:
                (claims, clauses), problem = separate(part), row.display.problem
            except Unreadable as error:
                claims, clauses, problem = [split(part, "COMMA", "WORD", "PROSE")[0][0] or part], [], _reason(error)
            first = len(chains)
            for claim in claims:
                may_continue = bool(chains) and claim is claims[0] and part is parts[0] and not follows_arrow
                how = _joining(chains[-1], row, claim, rows[index + 1 : index + 2]) if may_continue else "new"
                if how == "new":
                    chains.append(waiting)
                    waiting = _Chain([])
                else:
                    first = len(chains) - 1
                if how == "unclear":
                    chains[-1].extend(row, [Lexeme("BAD", "this row may or may not go on from the one before it", 0)])
                chains[-1].extend(row, claim)
            for chain in chains[first:] or chains[-1:] or [waiting]:
                chain.extend(row, [])
                chain.add_conditions(clauses, are_beside_a_claim=bool(claims))
                chain.problem = chain.problem or problem
                chain.is_conditional |= bool(arrows) or follows_arrow
    return chains


def _joining(chain: _Chain, row: _Row, claim: list[Lexeme], following: list[_Row]) -> str:
    """Whether a row starts a "new" chain or "continues" the last, or that is "unclear"."""
    is_indented = row.note.text.lstrip().startswith("&")
    has_relation = any(x.kind in _RELATIONS for x in claim)
    before = chain.rows[-1].lexemes[-1].kind
    if before in _JOINS or chain.open_brackets > 0:
        return "continues"
    if claim[0].kind in _JOINS and claim[0].text != "-":
        return "continues"
    if before in ("COMMA", "STOP"):
        return "new"
    if claim[0].text == "-":
        if not (has_relation and chain.has_relation):
            return "continues"
        return "new" if "&" in row.note.text and not is_indented else "unclear"
    if is_indented and _indentation(row) > _indentation(chain.rows[0]):
        return "unclear"
    starts_next = bool(following) and following[0].lexemes[0].kind in _RELATIONS and not is_indented
    return "new" if chain.has_relation and (has_relation or starts_next) else "unclear"


def _indentation(row: _Row) -> int:
    """The tabs and wide spaces that it starts with."""
    margin = _MARGIN.match(row.note.text)
    return len(re.findall("&|quad", margin[0])) if margin else 0


def _reason(error: Unreadable) -> str:
    return "; ".join(filter(None, (error.message, error.hint)))


def _read(chain: _Chain, reader: Reader) -> Iterator[Reading]:
    lexemes = [lexeme._replace(at=index) for index, lexeme in enumerate(chain.lexemes)]
    links, conditions, problem = links_of(lexemes, reader), Conditions(), chain.problem
    try:
        conditions = read_conditions(chain.clauses, reader)
    except Unreadable as error:
        problem = problem or f"in its conditions, {_reason(error)}"
    if not links:
        bad = next((x.text for x in lexemes if x.kind in ("BAD", "PROSE")), "it holds no relation between numbers")
        links = [Link(0, problem=Unreadable(0, bad))]
    owners = set(chain.owners)
    rows_of_conditions = [row for row in chain.rows if row not in owners]
    for count, link in enumerate(links):
        row = chain.owners[link.at]
        end = links[count + 1].at if count + 1 < len(links) else len(lexemes)
        spanned = [*chain.owners[link.at if count else 0 : end], *rows_of_conditions]
        reading = Reading(
            row.display, row.note.place, covers=list(dict.fromkeys(r.display.name for r in [row, *spanned]))
        )
        reading.flags = [*row.display.flags, *[IMPLICATION] * chain.is_conditional]
        if problem or link.relation is None:
            reading.problem = problem or _reason(link.problem or Unreadable(0, ""))
        else:
            parts = [link.relation, *conditions.parts]
            local = {*conditions.domains, *(re.split("[ (]", text)[0] for text in conditions.definitions)}
            reading.statement = link.relation.text + written(conditions)
            reading.variables = frozenset().union(*(part.variables for part in parts)) - local
            reading.functions = frozenset(f for part in parts for f in part.functions if f[0] not in local)
            reading.is_definition = link.is_definition
            if link.sides and (count == 0 or link.is_definition) and (head := _NAME_OR_HEAD.fullmatch(link.sides[0])):
                is_own = head[0] == head[1] or any(name == head[1] for name, _ in reading.functions)
                reading.defines = link.sides if is_own and not re.search(rf"\b{head[1]}\b", link.sides[1]) else None
        yield reading


def _labelled(readings: list[Reading], displays: list[Display]) -> list[Reading]:
    """Each display gets at least one reading, and the links of one display are numbered."""
    own: dict[Display, list[Reading]] = {display: [] for display in displays}
    for reading in readings:
        own[reading.display].append(reading)
    covered = {name for reading in readings for name in reading.covers}
    for display, links in own.items():
        if display.name not in covered:
            links.append(Reading(display, display.place, problem="it holds no relation", covers=[display.name]))
        for count, reading in enumerate(links, 1):
            reading.label = f"{display.name} link {count}" if len(links) > 1 else display.name
    return [reading for links in own.values() for reading in links]


def domains_in_prose(document: Document) -> dict[str, list[Note]]:
    """For each name, the domains that formulas in the prose give it, such as `$x \\in [0, 1]$`. They are only hints."""
    found: dict[str, list[Note]] = {}
    for place, latex in document.inline:
        for name, domain in _domains_in(latex):
            found.setdefault(name, []).append(Note(place, domain))
    return found


@lru_cache(maxsize=4096)
def _domains_in(latex: str) -> list[tuple[str, str]]:
    if not re.search(r"\\in\b|\\[gl]e|[<>∈≤≥]", latex):
        return []
    try:
        clause = Clause("for", [lexeme for lexeme in lex(spelled_out(latex)[0]) if lexeme.kind != "WORD"])
        conditions = read_conditions([clause] if clause.lexemes else [], Reader(Vocabulary()))
    except Unreadable:
        return []
    integers = [match for text in conditions.hypotheses if (match := re.fullmatch(r"(\w+) >= (\d+)", text))]
    return [*conditions.domains.items(), *((match[1], f"{match[2]}..oo") for match in integers)]
