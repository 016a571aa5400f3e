"""Completes a statement's text with the domains, hypotheses and definitions that its lemma and its paper supply."""

from __future__ import annotations

from collections.abc import Iterable, Set
from typing import NamedTuple

from ..kernel.errors import InputError
from ..kernel.syntax import Grammar, Node, Token, tokens_of

_BINDERS = ("sum", "prod", "product", "integral", "diff")
_KEYWORDS = ("for", "if", "where")


class Clauses(NamedTuple):
    """A statement's text, cut at its `for`, `if` and `where`."""

    claim: str = ""
    domains: str = ""
    hypotheses: str = ""
    definitions: str = ""

    @classmethod
    def of(cls, text: str) -> Clauses:
        parts, part, start = ["", "", "", ""], 0, 0
        for token in outermost(text):
            if token.kind in _KEYWORDS[part:]:
                parts[part], part = text[start : token.at], _KEYWORDS.index(token.kind) + 1
                start = token.at + len(token.kind)
        parts[part] = text[start:]
        return cls(*(" ".join(piece.split()) for piece in parts))

    def within(self, outer: Clauses) -> Clauses:
        """This claim, with the outer clauses before its own."""
        return Clauses(self.claim, *(_listed(pair) for pair in zip(outer[1:], self[1:], strict=True)))

    def __str__(self) -> str:
        return self.claim + "".join(f" {word} {text}" for word, text in zip(_KEYWORDS, self[1:], strict=True) if text)


class Entry(NamedTuple):
    """A domain, a hypothesis or a definition that a paper states once."""

    text: str
    uses: frozenset[str]
    name: str = ""  # the one that it introduces


class Vocabulary(NamedTuple):
    domains: dict[str, Entry]
    hypotheses: list[Entry]
    definitions: dict[str, Entry]

    def add_domains(self, text: str) -> None:
        for entry in _domain_entries(text):
            self._add(self.domains, entry)

    def add_hypothesis(self, text: str) -> None:
        self.hypotheses.append(Entry(text, frozenset(_free_names(Grammar(text).whole()[0]))))

    def add_definition(self, head: str, body: str) -> None:
        self._add(self.definitions, definition_entry(head, body))

    def _add(self, table: dict[str, Entry], entry: Entry) -> None:
        if entry.name in self.domains or entry.name in self.definitions:
            raise InputError(f"{entry.name} already has a domain or a definition in this paper")
        table[entry.name] = entry

    def complete(self, text: str) -> tuple[Clauses, list[str]]:
        """The statement in a form that stands alone, and the names of the paper's definitions that it reaches."""
        node, local_definitions = Grammar(text).whole()
        own_domains = node.parts[1 : 1 + node.value] if node.kind == "statement" else ()
        variables = {name.value for domain in own_domains for name in _names_given(domain)}
        local = variables | {definition.value for definition in local_definitions}
        pending = _free_names(node).union(*map(_free_names, local_definitions)) - local
        reached, hypotheses = set[str](), set[Entry]()
        while pending:
            reached.add(name := pending.pop())
            if entry := self.domains.get(name) or self.definitions.get(name):
                self._check_keeps_meaning(entry, local)
                pending |= entry.uses - reached - local
            if name in self.domains:
                applying = [
                    h for h in self.hypotheses if name in (about := self.subjects(h)) and local.isdisjoint(about)
                ]
                hypotheses.update(applying)
                pending.update(*(h.uses - reached for h in applying))
        own, late = Clauses.of(text), set(local)
        before, after = list[str](), list[str]()
        for entry in (entry for name, entry in self.domains.items() if name in reached):
            if late.isdisjoint(self._reach(entry.uses)):
                before.append(entry.text)
            else:
                after.append(entry.text)
                late.add(entry.name)
        defined = [name for name in self.definitions if name in reached]
        return Clauses(
            own.claim,
            _listed([*before, own.domains, *after]),
            _listed([*(h.text for h in self.hypotheses if h in hypotheses), own.hypotheses]),
            _listed([*(self.definitions[name].text for name in defined), own.definitions]),
        ), defined

    def subjects(self, hypothesis: Entry) -> Set[str]:
        """The names in it. If none of them is a variable, also those in their definitions."""
        return self._reach(hypothesis.uses) if hypothesis.uses.isdisjoint(self.domains) else hypothesis.uses

    def definitions_for(self, texts: Iterable[str], statement: Clauses) -> str:
        """The definitions of a completed statement, and those of the paper that the texts of its hints add."""
        names = {token.text for text in texts for token in tokens_of(text) if token.kind == "name"}
        known = (
            {node.value for node in Grammar(statement.definitions).definitions()} if statement.definitions else set()
        )
        known |= {entry.name for entry in _domain_entries(statement.domains)} if statement.domains else set()
        reached = self._reach(frozenset(names - known)) - known
        return _listed([statement.definitions, *(e.text for name, e in self.definitions.items() if name in reached)])

    def _reach(self, names: frozenset[str]) -> set[str]:
        """The names, and those in the definitions that they lead to."""
        found, pending = set[str](), set(names)
        while pending:
            found.add(name := pending.pop())
            if name in self.definitions:
                pending |= self.definitions[name].uses - found
        return found

    def _check_keeps_meaning(self, entry: Entry, local: set[str]) -> None:
        for name in sorted(entry.uses & local):
            if name in self.definitions or name in ("e", "pi"):
                raise InputError(f"{name} is bound here, and {entry.name} uses the paper's {name}", hint="rename it")


def definition_entry(head: str, body: str) -> Entry:
    text = " ".join(f"{head} = {body}".split())
    grammar = Grammar(text)
    node = grammar.definition()
    grammar.expect("end", wanted="the end of the definition")
    return Entry(text, frozenset(_free_names(node)), node.value)


def outermost(text: str) -> list[Token]:
    """The tokens that no bracket encloses."""
    found, depth = [], 0
    for token in tokens_of(text):
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        if depth == 0:
            found.append(token)
    return found


def _domain_entries(text: str) -> list[Entry]:
    """One entry for each variable of a list of domains."""
    grammar, entries = Grammar(text), []
    while True:
        node = grammar.domain()
        where, uses = text[node.at : grammar.token.at].strip(), frozenset(_free_names(node))
        entries += [Entry(f"{name.value} {where}", uses, name.value) for name in _names_given(node)]
        if grammar.expect(",", "and", "end", wanted="',' or the end").kind == "end":
            return entries


def _names_given(domain: Node) -> tuple[Node, ...]:
    return domain.parts[2:]


def _free_names(node: Node) -> set[str]:
    parts = node.parts
    if node.kind == "domain":
        parts = parts[:2]
    elif node.kind == "definition":
        return _free_names(parts[0]) - {parameter.value for parameter in parts[1:]}
    elif node.kind == "call" and node.value in _BINDERS and len(parts) > 2:
        return (_free_names(parts[0]) - {parts[1].value}).union(*map(_free_names, parts[2:]))
    names = {node.value} if node.kind in ("name", "call") else set()
    names.update(*[_free_names(part) for part in parts])
    if node.kind == "statement":
        names -= {name.value for domain in parts[1 : 1 + node.value] for name in _names_given(domain)}
    return names


def _listed(texts: Iterable[str]) -> str:
    return ", ".join(filter(None, texts))
