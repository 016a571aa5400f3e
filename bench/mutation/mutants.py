"""The mutants of the kernel's functions, made by mutmut's operators and put in place in memory."""

from __future__ import annotations

import ast
import gc
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count
from os.path import commonprefix
from types import CodeType, FunctionType
from typing import NamedTuple

import libcst as cst
import libcst.matchers as m
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

from .suite import KERNEL, digest, load, save

_REQUIRE = m.Call(func=m.Name("require"))
# What changes no verdict: annotations, the sizes of caches, messages, assertions, and comparisons with a limit on work.
_SKIPPED = (cst.Annotation, cst.Decorator, cst.Raise, cst.Assert, cst.BaseParenthesizableWhitespace)
_FOR_READING = {"__str__", "__repr__", "show_value", "show_sides"}
_LIMIT = m.Name(m.MatchRegex(r"_?MAX_\w+"))
_REPEATS = ("string.lower", "string.upper")  # `string.wrap` spoils the same strings


class Mutant(NamedTuple):
    file: str  # within the kernel
    function: str  # the outermost one
    lines: range  # of the statement, or of the heading of a compound one; of the whole function for a default value
    change: str  # "before [old -> new] after"
    original: str  # the source of the function, without its decorators
    start: int  # within it
    end: int
    text: str
    twin: int = 0  # tells apart those that read alike

    @property
    def name(self) -> str:
        """Unique in its file."""
        return f"{self.function}: {self.change}" + (f" #{self.twin + 1}" if self.twin else "")

    def __str__(self) -> str:
        return f"{self.file} {self.name}"


def all_mutants() -> list[Mutant]:
    known = load("mutants")
    files = {str(path.relative_to(KERNEL)): digest(path) for path in sorted(KERNEL.rglob("*.py"))}
    found = {key: known[key] if key in known else _Finder(key[0]).mutants for key in files.items()}
    if found.keys() != known.keys():
        save("mutants", found)
    counts: dict[str, Iterator[int]] = defaultdict(count)
    return [mutant._replace(twin=next(counts[str(mutant)])) for mutants in found.values() for mutant in mutants]


class _Finder:
    def __init__(self, file: str) -> None:
        self.file, self.source = file, (KERNEL / file).read_text("utf-8")
        wrapper = MetadataWrapper(cst.parse_module(self.source), unsafe_skip_copy=True)
        self.module, self.places = wrapper.module, wrapper.resolve(PositionProvider)
        self.offsets = [0, 0, *(match.end() for match in re.finditer("\n", self.source))]
        self.mutants: list[Mutant] = []
        for node in self.module.body:
            is_class = isinstance(node, cst.ClassDef)
            for function in node.body.body if is_class else [node]:
                if isinstance(function, cst.FunctionDef) and function.name.value not in _FOR_READING:
                    name = f"{node.name.value}.{function.name.value}" if is_class else function.name.value
                    place = self.places[function]
                    self.first = self.offsets[place.start.line]
                    self.original = self.source[self.first : self.offsets[place.end.line + 1]]
                    self.visit(function, name, range(0))

    def visit(self, node: cst.CSTNode, function: str, lines: range) -> None:
        if isinstance(node, _SKIPPED) or (isinstance(node, cst.Comparison) and m.findall(node, _LIMIT)):
            return
        if isinstance(node, cst.BaseStatement | cst.MatchCase):
            place = self.places[node]
            heading = getattr(node, "test", None) or getattr(node, "iter", None) or node
            lines = range(place.start.line + isinstance(node, cst.FunctionDef), self.places[heading].end.line + 1)
        idle = _idle_argument(node)
        for mutated in _mutations(node):
            if idle is None or not isinstance(mutated, cst.Call) or idle in mutated.args:
                self.add(node, self.module.code_for_node(mutated), function, lines)
        for child in node.children:
            if child is not idle:
                self.visit(child, function, lines)

    def add(self, node: cst.CSTNode, text: str, function: str, lines: range) -> None:
        place = self.places[node]
        start, end = (self.offsets[point.line] + point.column for point in (place.start, place.end))
        written = self.module.code_for_node(node)
        if isinstance(node, cst.Match):  # written from the margin
            text = text.replace("\n", "\n" + " " * place.start.column).strip()
        before, after = self.source[self.offsets[place.start.line] : start], self.source[end:].partition("\n")[0]
        change = _difference(before + written + after, before + text + after)
        start, end = start - self.first, end - self.first
        self.mutants.append(Mutant(self.file, function, lines, change, self.original, start, end, text))


def _idle_argument(node: cst.CSTNode) -> cst.Arg | None:
    """The message of a `require`, or the `strict` of a `zip`, which is an assertion."""
    is_strict = m.Call(func=m.Name("zip"), args=[m.ZeroOrMore(), m.Arg(keyword=m.Name("strict"))])
    return node.args[-1] if isinstance(node, cst.Call) and m.matches(node, _REQUIRE | is_strict) else None


def _mutations(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """mutmut's, and one more: a side condition is left out."""
    if isinstance(node, cst.Call) and m.matches(node, _REQUIRE):
        yield cst.Name("None")
        return
    for kind, name, operator in mutation_operators:
        if isinstance(node, kind) and name not in _REPEATS:
            yield from operator(node)


def _difference(old: str, new: str) -> str:
    a, b = (re.findall(r"\w+|[<>=!*/]+|\s|\S", " ".join(text.split())) for text in (old, new))
    head = len(commonprefix([a, b]))
    tail = len(commonprefix([a[head:][::-1], b[head:][::-1]]))
    before, was, now, after = map(
        "".join, (a[:head], a[head : len(a) - tail], b[head : len(b) - tail], a[len(a) - tail :])
    )
    return f"{before[-30:]}⟦{was[:40]} → {now[:40]}⟧{after[:15]}"


@cache
def live_functions() -> dict[tuple[str, str], list[FunctionType]]:
    found: dict[tuple[str, str], list[FunctionType]] = {}
    for value in gc.get_objects():
        if type(value) is FunctionType and value.__code__.co_filename.startswith(str(KERNEL)):
            found.setdefault((value.__code__.co_filename, value.__code__.co_qualname), []).append(value)
    return found


def install(mutant: Mutant) -> None:
    """Swaps the code and the default values of the function object, so that every reference to it is mutated."""
    path = KERNEL / mutant.file
    owner = mutant.function.rpartition(".")[0]
    heading = "from __future__ import annotations\n" + (f"class {owner}:\n" if owner else "")
    node = tree = ast.parse(heading + mutant.original[: mutant.start] + mutant.text + mutant.original[mutant.end :])
    code = compile(tree, path, "exec")
    for name in mutant.function.split("."):
        node = [child for child in node.body if getattr(child, "name", "") == name][-1]
        code = [inner for inner in code.co_consts if isinstance(inner, CodeType) and inner.co_name == name][-1]
    for function in live_functions()[str(path), mutant.function]:
        function.__code__ = code
        defaults = [default and eval(ast.unparse(default), function.__globals__) for default in node.args.kw_defaults]
        function.__defaults__ = tuple(
            eval(ast.unparse(default), function.__globals__) for default in node.args.defaults
        )
        named = zip(node.args.kwonlyargs, node.args.kw_defaults, defaults, strict=True)
        function.__kwdefaults__ = {argument.arg: value for argument, default, value in named if default}
