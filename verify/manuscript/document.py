"""Finds a manuscript's displays, in the order of its text, with the files that it includes."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from verify.kernel.errors import InputError

from .macros import DEFINERS, MacroError, Macros, argument, optional
from .numbering import THEOREMS, Numbering
from .rows import Row, row_of, split_rows
from .switches import Switches

MAX_BYTES = 20_000_000
MAX_FILES = 1_000
MAX_INCLUSION_DEPTH = 20
MAX_PROBLEMS = 200

_BY_ROW = ("align", "alignat", "flalign", "gather", "eqnarray")
_DISPLAY = rf"(?:equation|multline|displaymath|{'|'.join(_BY_ROW)})\*?"
_OPENS_DISPLAY = re.compile(rf"\\begin\s*\{{{_DISPLAY}\}}|\\\[|\$\$")
_NAMED = rf"(?:{'|'.join(name.capitalize() for name in THEOREMS)}) [A-Z]?[0-9.]*[0-9]"
_OPENS_GROUP = re.compile(r"(?:\n\s*\n|[.:,]\s|\\\]|\\end\{[\w*]+\})\s*(\{)\s*\Z")  # a brace that is no argument
_REFERENCE = re.compile(r"\\(?:[cC]|auto)?ref\*?\{([^{}]*)\}")
_EVENT = re.compile(
    r"\\(?P<command>[a-zA-Z]+)|\\(?P<symbol>.)|(?P<dollars>\$\$)|\$(?P<inline>(?:[^$\n]|\n(?!\n)){1,2000})\$"
    rf"|^[ #*_>]*(?P<heading>{_NAMED})(?=[.:*]| \(| *$)"
    rf"|^[ #*_>]*(?:[A-Z0-9.]+ )?(?P<proof>Proof)\b(?: of [^\n.$]{{0,80}}?(?P<of>{_NAMED}))?"
    r"|(?P<done>∎|□|^#+ |^Appendix [A-Z] )",
    re.MULTILINE,
)
_INSIDE_DISPLAY = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|\$\$")
_ENDS_ANY_DISPLAY = re.compile(rf"\\(?:begin|end)\s*\{{(?:{_DISPLAY}|document|proof)\}}|\\(?:sub)*section|\\\[|\$\$")
_TEX_HIDDEN = re.compile(
    r"\\begin\{(verbatim|comment|lstlisting|minted)\}.*?(?:\\end\{\1\}|\Z)|\\verb\*?(\S)[^\n]{0,200}?\2"
    r"|(?P<kept>\\.)|%[^\n]*",
    re.DOTALL,
)
_MARKDOWN_HIDDEN = re.compile(
    r"^```(?P<language>\w*)[^\n]*\n(?P<code>.*?)^```|<!--.*?(?:-->|\Z)|`[^`\n]+`", re.DOTALL | re.MULTILINE
)
_ODD_SPACE = re.compile(r"[^\S \n]")
_TRAILING_NUMBER = re.compile(r"[ \t]*\(((?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?)\)[ \t]*$", re.MULTILINE)
_PROSE = re.compile(r"\n[ \t]*\n[^\\{}]*?[a-zA-Z]{2,} [a-zA-Z]{2,}")
_HEDGE = re.compile(
    r"sufficiently\s+(?:large|small)|(?:large|small)\s+enough|(?:universal|absolute|numerical|some)\s+constants?",
    re.IGNORECASE,
)


class Place(NamedTuple):
    file: str  # relative to the manuscript's folder
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Note(NamedTuple):
    place: Place
    text: str


@dataclass(eq=False)
class Display:
    """A numbered equation, or an unnumbered display. It may have several rows."""

    place: Place
    number: str = ""
    label: str = ""
    name: str = ""  # its label, or else its number, or else its count: unique in the manuscript
    within: tuple[str, ...] = ()  # the title of the theorem, and its label, in whose statement or proof it stands
    is_in_proof: bool = False
    rows: list[Note] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    problem: str = ""


@dataclass
class Document:
    path: Path
    title: str = ""
    blocks: list[list[Display]] = field(default_factory=list)  # a chain may run through a block
    inline: list[Note] = field(default_factory=list)  # formulas in the prose
    flags: list[Note] = field(default_factory=list)
    problems: list[Note] = field(default_factory=list)

    @property
    def displays(self) -> list[Display]:
        return [display for block in self.blocks for display in block]


def read_document(path: Path) -> Document:
    scanner = _Scanner(path)
    scanner.scan_file(path, ())
    for name, place in scanner.open_environments:
        scanner.document.problems.append(Note(place, f"the {name} environment is never closed"))
    taken: dict[str, int] = {}
    for count, display in enumerate(scanner.document.displays, 1):
        name = display.label or (f"({display.number})" if display.number else f"display {count}")
        taken[name] = taken.get(name, 0) + 1
        display.name = name if taken[name] == 1 else f"{name} #{taken[name]}"
    return scanner.document


def _blanked(match: re.Match[str]) -> str:
    """Comments and code give way to their line ends, so that line numbers stay true."""
    found = match.groupdict()
    if found.get("language") == "math":
        return f"$$\n{found['code']}$$"
    return found.get("kept") or "\n" * match[0].count("\n")


class _Source:
    def __init__(self, name: str, text: str, parents: tuple[Path, ...], first_line: int = 1) -> None:
        self.name, self.text, self.parents, self.first_line = name, text, parents, first_line
        self.group_ends: list[int] = []  # of the braces that are open around a definition
        self.line_ends = [match.start() for match in re.finditer("\n", text)]

    def place(self, at: int) -> Place:
        return Place(self.name, self.first_line + bisect_left(self.line_ends, at))


class _Scanner:
    def __init__(self, path: Path) -> None:
        self.document, self.folder = Document(path), path.parent.resolve()
        self.is_tex = path.suffix.lower() in (".tex", ".ltx")
        self.macros, self.numbering, self.switches = Macros(), Numbering(), Switches()
        self.open_environments: list[tuple[str, Place]] = []
        self.theorem: tuple[str, ...] = ()
        self.labelled: dict[str, tuple[str, ...]] = {}
        self.part = ""  # "statement", "proof" or neither
        self.bytes = self.files = 0
        self.prose_start = 0
        self.follows_display = self.has_ended = False

    def scan_file(self, path: Path, parents: tuple[Path, ...]) -> None:
        self.bytes, self.files = self.bytes + path.stat().st_size, self.files + 1
        if self.bytes > MAX_BYTES or self.files > MAX_FILES:
            raise InputError(f"a manuscript may have {MAX_FILES} files and {MAX_BYTES} bytes in all")
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"{path.name} is not UTF-8 text", line, hint="scan the source, saved as UTF-8") from None
        if "\0" in text:
            raise InputError(f"{path.name} is not UTF-8 text", hint="scan the source, saved as UTF-8")
        text = (_TEX_HIDDEN if self.is_tex else _MARKDOWN_HIDDEN).sub(_blanked, _ODD_SPACE.sub(" ", text))
        name = path.relative_to(self.folder).as_posix() if parents else path.name
        self.scan(_Source(name, text, (*parents, path.resolve())))

    def scan(self, source: _Source) -> None:
        at = self.prose_start = 0
        while not self.has_ended and (event := _EVENT.search(source.text, at)):
            while source.group_ends and source.group_ends[-1] <= event.start():
                source.group_ends.pop()
                self.macros.end_group()
            try:
                at = self.handle(source, event)
            except (MacroError, InputError) as error:
                self.document.problems.append(Note(source.place(event.start()), str(error)))
                at = event.end()
                if len(self.document.problems) >= MAX_PROBLEMS:
                    self.document.problems.append(Note(source.place(at), "there are too many faults to read on"))
                    break
        self.end_prose(source, at if self.has_ended else len(source.text))

    def handle(self, source: _Source, event: re.Match[str]) -> int:
        """Returns the place from which to go on."""
        if event["dollars"] or event["symbol"] == "[":
            return self.display(source, event.start(), event.end(), "", "$$" if event["dollars"] else r"\]")
        if event["command"]:
            return self.command(source, event["command"], event.start(), event.end())
        if event["inline"] and len(event["inline"]) < 100:
            self.document.inline.append(Note(source.place(event.start()), self.expanded_or_blank(event["inline"])))
        elif event["heading"] and not self.is_tex:
            self.theorem, self.part = (event["heading"],), "statement"
        elif event["proof"] and not self.is_tex:
            self.theorem, self.part = (event["of"],) if event["of"] else self.theorem, "proof"
        elif event["done"] and not self.is_tex:
            self.theorem, self.part = self.theorem if event["done"][0] == "#" else (), ""
        return event.end()

    def expanded_or_blank(self, latex: str) -> str:
        try:
            return self.macros.expand(latex)
        except MacroError:
            return ""

    def command(self, source: _Source, name: str, start: int, at: int) -> int:
        text, numbering = source.text, self.numbering
        is_starred = text[at : at + 1] == "*"
        if name in DEFINERS:
            if brace := _OPENS_GROUP.search(text, max(start - 80, 0), start):
                source.group_ends.append(argument(text, brace.start(1))[1])
                self.macros.groups.append({})
            return self.macros.define(name, text, at)
        if name in ("begin", "end"):
            environment, at = argument(text, at)
            if name == "begin" and re.fullmatch(_DISPLAY, environment):
                return self.display(source, start, at, environment, rf"\end{{{environment}}}")
            if (name, environment) == ("begin", "proof"):
                self.theorem = self.proved_by(optional(text, at)[0] or "")
            (self.begin if name == "begin" else self.end)(environment, source.place(start))
        elif name == "begingroup":
            self.macros.groups.append({})
        elif name == "endgroup":
            self.macros.end_group()
        elif name in ("input", "include", "subfile", "usepackage") and self.is_tex:
            bare = re.compile(r"[ \t]+([\w./-]+)").match(text, at)
            target, at = (bare[1], bare.end()) if bare else argument(text, optional(text, at)[1])
            self.end_prose(source, start)
            try:
                self.include(name, target.strip(), source.parents)
            finally:
                self.prose_start = at
        elif name == "newtheorem":
            environment, at = argument(text, at + is_starred)
            shared, at = optional(text, at)
            title, at = argument(text, at)
            outer, at = optional(text, at)
            numbering.theorems[environment] = " ".join(title.split()), "" if is_starred else shared or environment
            numbering.within |= {environment: outer} if outer else {}
        elif name in ("numberwithin", "counterwithin", "setcounter"):
            counter, at = argument(text, at)
            value, at = argument(text, at)
            if name != "setcounter" and counter not in ("section", "subsection"):
                numbering.within[counter] = value
            elif re.fullmatch("[0-9]{1,6}", value):
                numbering.counts[counter] = int(value)
        elif name in ("section", "subsection") and not is_starred:
            numbering.step(name)
            self.theorem = ()
        elif name == "appendix":
            numbering.start_appendix()
        elif name == "title":
            self.document.title = " ".join(argument(text, optional(text, at)[1])[0].split())
        elif name == "label" and self.part == "statement" and len(self.theorem) == 1:
            self.theorem += (argument(text, at)[0].strip(),)
            self.labelled[self.theorem[1]] = self.theorem
        elif name in self.macros.known and _OPENS_DISPLAY.match((self.macros.known[name].body or "").strip()):
            return self.display_from_macro(source, name, start, at)
        elif self.is_tex and (after := self.switches.after(name, text, at)) != at:
            self.end_prose(source, start)
            at = self.prose_start = after
        return at

    def proved_by(self, title: str) -> tuple[str, ...]:
        """The theorem that a proof's title names, or else the last one of this section."""
        if reference := _REFERENCE.search(title):
            return self.labelled.get(reference[1].strip(), (reference[1].strip(),))
        named = re.search(_NAMED, title.replace("~", " "))
        return (named[0],) if named else self.theorem

    def include(self, command: str, target: str, parents: tuple[Path, ...]) -> None:
        if command == "usepackage":
            for style in (self.folder / f"{package.strip()}.sty" for package in target.split(",")):
                if style.is_file() and style.resolve().is_relative_to(self.folder) and style.resolve() not in parents:
                    self.scan_package(style.resolve(), parents)
            return
        try:
            candidates = [(self.folder / name).resolve() for name in (f"{target}.tex", target)]
            path = next((candidate for candidate in candidates if candidate.is_file()), None)
            if not (path or candidates[0]).is_relative_to(self.folder):
                raise InputError(f"\\{command}{{{target}}} leaves the manuscript's folder, and is not read")
            if path is None:
                raise InputError(f"\\{command}{{{target}}} names no file")
            if path in parents or len(parents) > MAX_INCLUSION_DEPTH:
                raise InputError(f"\\{command}{{{target}}} includes itself, or nests past {MAX_INCLUSION_DEPTH} files")
            self.scan_file(path, parents)
        except (OSError, RuntimeError) as error:
            raise InputError(f"\\{command}{{{target}}} cannot be read: {getattr(error, 'strerror', error)}") from None
        self.has_ended = False

    def scan_package(self, path: Path, parents: tuple[Path, ...]) -> None:
        """Only for its definitions: a journal's style file is full of TeX that is not followed."""
        document, environments = self.document, self.open_environments
        self.document, self.open_environments = Document(path), []
        conditionals, self.switches.is_followed = self.switches.is_followed, []
        try:
            self.scan_file(path, parents)
        finally:
            self.document, self.open_environments, self.has_ended = document, environments, False
            self.switches.is_followed = conditionals

    def begin(self, name: str, place: Place) -> None:
        self.macros.groups.append({})
        if name == "subequations":
            self.numbering.subequations = self.numbering.step("equation"), 0
        elif name in self.numbering.theorems:
            title, counter = self.numbering.theorems[name]
            self.theorem, self.part = (f"{title} {self.numbering.step(counter)}" if counter else title,), "statement"
        elif name == "proof":
            self.part = "proof"
        else:
            return
        self.open_environments.append((name, place))

    def end(self, name: str, place: Place) -> None:
        self.has_ended = name == "document"
        self.macros.end_group()
        if name == "subequations":
            self.numbering.subequations = None
        if any(name == opened for opened, _ in self.open_environments[-10:]):
            while (opened := self.open_environments.pop())[0] != name:
                self.document.problems.append(Note(opened[1], f"the {opened[0]} environment is never closed"))
            self.part = self.part if name == "subequations" else ""

    def display_from_macro(self, source: _Source, name: str, start: int, at: int) -> int:
        """`\\be ... \\ee`, or a macro that holds a whole display."""
        body, at = self.macros.use(name, source.text, at)
        opener = _OPENS_DISPLAY.search(body)
        assert opener is not None
        environment = opener[0].partition("{")[2].rstrip("}")
        closer = rf"\end{{{environment}}}" if environment else {"$$": "$$"}.get(opener[0], r"\]")
        if not body[opener.end() :].strip():
            return self.display(source, start, at, environment, closer)
        self.end_prose(source, start)
        self.prose_start = 0
        self.display(
            _Source(source.name, body, source.parents, source.place(start).line), 0, opener.end(), environment, closer
        )
        self.prose_start = at
        return at

    def closer_of(self, text: str, at: int, closer: str) -> re.Match[str] | None:
        for match in _INSIDE_DISPLAY.finditer(text, at):
            macro = self.macros.known.get(match[0][1:])
            word = "".join(((macro and macro.body) or match[0]).split())
            if word == closer:
                body, after = text[at : match.start()], text[match.end() : match.end() + 1]
                is_next_opener = closer == "$$" and body[:1].strip() and body.endswith("\n\n") and after.strip()
                return None if closer == "$$" and (is_next_opener or _PROSE.search(body)) else match
            # Markdown wraps whole environments in dollars.
            if _ENDS_ANY_DISPLAY.fullmatch(word) and (self.is_tex or closer != "$$"):
                break
        return None

    def display(self, source: _Source, start: int, at: int, environment: str, closer: str) -> int:
        end = self.closer_of(source.text, at, closer)
        if end is None:
            raise InputError(f"this display is never closed by {closer}")
        continues = self.follows_display and not source.text[self.prose_start : start].strip()
        flags = self.end_prose(source, start)
        if environment.startswith("alignat"):
            at = argument(source.text, at)[1]
        body, trailing = (
            source.text[at : end.start()],
            None if self.is_tex else _TRAILING_NUMBER.match(source.text, end.end()),
        )
        displays = self.displays_in(source, self.switches.followed_in(body) if self.is_tex else body, at, environment)
        if trailing and displays:
            displays[-1].number = trailing[1]
        if continues and self.document.blocks:
            self.document.blocks[-1] += displays
        else:
            self.document.blocks.append(displays)
        for display in displays:
            display.flags = list(flags or (self.document.blocks[-1][0].flags if continues else ()))
        self.follows_display, self.prose_start = True, (trailing or end).end()
        return self.prose_start

    def displays_in(self, source: _Source, body: str, at: int, environment: str) -> list[Display]:
        """An unnumbered row belongs to the next number of its environment."""
        is_counted = self.is_tex and environment not in ("", "displaymath") and not environment.endswith("*")
        pieces = list(split_rows(body))
        displays: list[Display] = []
        is_finished = True
        for index, (latex, offset) in enumerate(pieces):
            place = source.place(at + offset + len(latex) - len(latex.lstrip()))
            if is_finished:
                displays.append(
                    Display(place, within=self.theorem if self.part else (), is_in_proof=self.part == "proof")
                )
            display, row = displays[-1], self.row(latex, place, displays[-1])
            display.rows.append(Note(place, row.latex))
            display.label, display.number = display.label or row.label, row.tag or display.number
            has_own_number = environment in _BY_ROW or index == len(pieces) - 1
            if is_counted and has_own_number and row.is_numbered and not display.number:
                display.number = self.numbering.step("equation")
            is_finished = bool(display.number) and (environment.rstrip("*") in _BY_ROW or not self.is_tex)
        return [display for display in displays if any(row.text for row in display.rows)]

    def row(self, latex: str, place: Place, display: Display) -> Row:
        try:
            return row_of(self.macros.expand(latex))
        except MacroError as error:
            self.document.problems.append(Note(place, str(error)))
            display.problem = str(error)
            return row_of(latex)

    def end_prose(self, source: _Source, end: int) -> list[str]:
        """Notes the hedges in the prose that ends here, and returns those of its last paragraph."""
        prose = source.text[self.prose_start : end]
        paragraphs = [match.span() for match in re.finditer(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*", prose)]
        last = []
        for hedge in _HEDGE.finditer(prose):
            phrase = " ".join(hedge[0].lower().split())
            self.document.flags.append(Note(source.place(self.prose_start + hedge.start()), phrase))
            goes_on = hedge.start() < paragraphs[0][1] and prose.lstrip()[0].islower()
            if goes_on and self.follows_display and self.document.blocks:
                for display in self.document.blocks[-1]:
                    display.flags += [phrase] * (phrase not in display.flags)
            elif hedge.start() >= paragraphs[-1][0]:
                last.append(phrase)
        self.follows_display = False
        return list(dict.fromkeys(last))
