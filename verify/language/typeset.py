"""Statements as mathematics: LaTeX, and MathML for browsers. Definitions are shown by name, as they were written."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from html import escape

from verify.kernel.errors import InputError
from verify.kernel.functions import SPELLINGS
from verify.kernel.printer import show_number
from verify.kernel.statements import Statement
from verify.kernel.syntax import Grammar, Node
from verify.kernel.terms import Term

from .letters import ACCENTS, GREEK, greek_name

_STATEMENT, _RELATION, _SUM, _OPERATOR, _PRODUCT, _FRACTION, _POWER, _ATOM = range(8)
_RELATIONS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_OPERATORS = {
    **{name: f"\\{name}" for name in ("exp", "log", "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh")},
    **{"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "min": r"\min", "max": r"\max"},
    **{"gamma": r"\Gamma", "uppergamma": r"\Gamma", "zeta": r"\zeta", "normcdf": r"\Phi", "log2": r"\log_{2}"},
}
_FENCES = {
    ("abs", 1): ("|", "|"),
    ("floor", 1): (r"\lfloor ", r"\rfloor "),
    ("ceil", 1): (r"\lceil ", r"\rceil "),
    ("norm", 1): (r"\|", r"\|"),
    ("dot", 2): (r"\langle ", r"\rangle "),
}
_INFINITY_AS_A_LETTER = "<mo>&#x0221E;</mo>", "<mi>&#x0221E;</mi>"  # An operator gets space around it.
_INDEXED = {"besseli": "I", "besselj": "J", "legendre": "P", "chebyshevt": "T", "chebyshevu": "U", "hermite": "H"}


def latex(source: str | Term | Statement, omit: frozenset[str] = frozenset()) -> str:
    """A statement or an expression in LaTeX's math mode. It needs amsmath and amssymb."""
    return r" \quad ".join(latex_clauses(source, omit))


def latex_clauses(source: str | Term | Statement, omit: frozenset[str] = frozenset()) -> list[str]:
    """The claim, then each domain, hypothesis and definition, so that a line may break between them.

    The definitions named in `omit` are left out.
    """
    # A lone definition is read as an equation, where its parameters have no sorts.
    body, definitions = Grammar(re.sub(r":\s*(vector|matrix)\b", "", str(source))).whole()
    writer = _Writer({node.value for node in definitions})
    try:
        clauses = writer.clauses(body)
        return clauses + _listed("where", [writer.definition(node) for node in definitions if node.value not in omit])
    except RecursionError:
        raise InputError("this statement is too long to typeset") from None


def mathml(source: str | Term | Statement, omit: frozenset[str] = frozenset()) -> str:
    """HTML: one `<math>` element for each clause, or `<code>` for text that is not in the language."""
    try:
        clauses = latex_clauses(source, omit)
    except InputError:
        return f"<code>{escape(str(source))}</code>"
    return " ".join(map(_math_element, clauses))


@lru_cache(maxsize=4096)
def _math_element(clause: str) -> str:
    from latex2mathml.converter import convert

    return '<math displaystyle="true">' + convert(clause).partition(">")[2].replace(*_INFINITY_AS_A_LETTER)


def latex_name(name: str) -> str:
    """`sigma_hat_n` is `\\hat{\\sigma}_{n}`. Only ASCII letters and digits of the name reach the output."""
    head, *rest = name.rstrip("'").split("_")
    if numbered := re.fullmatch(r"(\D+)(\d+)", head):
        head, rest = numbered[1], [numbered[2], *rest]
    text, indices, marks = _letter(head), [], [r"\prime"] * name.count("'")
    for part in filter(None, rest):
        if part in ACCENTS and (part != "cal" or head.isupper()):
            text = f"\\{ACCENTS[part][0]}{{{text}}}"
        elif part in ("star", "prime"):
            marks.append(f"\\{part}")
        else:
            indices.append(_letter(part))
    return text + (f"_{{{','.join(indices)}}}" if indices else "") + (f"^{{{' '.join(marks)}}}" if marks else "")


def _letter(word: str) -> str:
    word = "varepsilon" if word == "eps" else (len(word) == 1 and greek_name(word)) or word
    if word in GREEK:
        return f"\\{word}"
    plain = "".join(c if c.isascii() else f"U{ord(c):04X}" for c in unicodedata.normalize("NFKC", word) if c.isalnum())
    return plain if len(plain) == 1 or plain.isdigit() else rf"\mathrm{{{plain or 'x'}}}"


def _listed(word: str, items: list[str]) -> list[str]:
    return [
        (rf"\text{{{word} }}" if i == 0 else "") + item + "," * (i < len(items) - 1) for i, item in enumerate(items)
    ]


def _fenced(left: str, text: str, right: str) -> str:
    is_tall = left.endswith("|") or re.search(r"\\(frac|sum|prod|int|binom)", text)
    return rf"\left{left}{text}\right{right}" if is_tall else f"{left}{text}{right}"


def _bare(node: Node) -> Node:
    while node.kind == "group":
        node = node.parts[0]
    return node


class _Writer:
    def __init__(self, defined: set[str]) -> None:
        self.defined = defined

    def at(self, node: Node, least: int = _STATEMENT) -> str:
        text, level = self.text(_bare(node))
        return text if level >= least else _fenced("(", text, ")")

    def clauses(self, node: Node) -> list[str]:
        if node.kind != "statement":
            return [self.at(node)]
        domains, hypotheses = node.parts[1 : 1 + node.value], node.parts[1 + node.value :]
        listed = _listed("for", [self.domain(domain) for domain in domains])
        return [self.at(node.parts[0], _RELATION), *listed, *_listed("if", [self.at(h, _RELATION) for h in hypotheses])]

    def domain(self, node: Node) -> str:
        lo, hi = (self.at(end) for end in node.parts[:2])
        names = ", ".join(self.at(name) for name in node.parts[2:])
        if node.value in ("vector", "matrix"):
            return rf"{names} \in \mathbb{{R}}^{{" + (lo if node.value == "vector" else rf"{lo} \times {hi}") + "}"
        if node.value != "..":
            return rf"{names} \in {_fenced(node.value[0], f'{lo}, {hi}', node.value[1])}"
        if (lo, hi) == (r"-\infty", r"\infty"):
            return rf"{names} \in \mathbb{{Z}}"
        if hi == r"\infty":
            return rf"{names} \in \mathbb{{Z}}_{{\ge {lo}}}"
        members = [end for end in (lo, r"\ldots", hi) if end.lstrip("-") != r"\infty"]
        return rf"{names} \in " + _fenced(r"\{", ", ".join(members), r"\}")

    def definition(self, node: Node) -> str:
        parameters = ", ".join(self.at(name) for name in node.parts[1:])
        return latex_name(node.value) + (f"({parameters})" if parameters else "") + f" = {self.at(node.parts[0])}"

    def text(self, node: Node) -> tuple[str, int]:
        kind, parts = node.kind, node.parts
        if kind == "number":
            return self.number(node)
        if kind == "name":
            return r"\infty" if SPELLINGS.get(node.value, node.value) == "oo" else latex_name(node.value), _ATOM
        if kind in _RELATIONS:
            return f"{self.at(parts[0], _SUM)} {_RELATIONS[kind]} {self.at(parts[1], _SUM)}", _RELATION
        if kind in ("and", "or"):
            return self.connective(node), _RELATION
        if kind == "statement":
            return r" \quad ".join(self.clauses(node)), _STATEMENT
        if kind in ("add", "sub"):
            return f"{self.at(parts[0], _SUM)} {'+' if kind == 'add' else '-'} {self.at(parts[1], _OPERATOR)}", _SUM
        if kind == "neg":
            return "-" + self.at(parts[0], _OPERATOR), _SUM
        if kind == "mul":
            return self.product(*map(_bare, parts))
        if kind == "div":
            return rf"\frac{{{self.at(parts[0])}}}{{{self.at(parts[1])}}}", _FRACTION
        if kind == "pow":
            return self.raised(parts[0], self.exponent(parts[1]))
        if kind in ("call", "abs", "root", "factorial"):
            return self.call(node.value or {"root": "sqrt"}.get(kind, kind), parts)
        raise InputError(f"{kind} cannot be typeset")

    def raised(self, node: Node, exponent: str) -> tuple[str, int]:
        """A logarithm gets brackets, since its power reads two ways, and so does a name with a superscript."""
        base = self.at(node, _ATOM)
        needs_brackets = base.startswith(r"\log") or ("^" in base and _bare(node).kind == "name")
        return (_fenced("(", base, ")") if needs_brackets else base) + f"^{{{exponent}}}", _POWER

    def number(self, node: Node) -> tuple[str, int]:
        text = show_number(node.value)
        if "/" in text:
            places = next(n for n in range(node.value.q.bit_length() + 1) if 10**n % node.value.q == 0)
            digits = str((node.value * 10**places).p).rjust(places + 1, "0")
            text = f"{digits[:-places]}.{digits[-places:]}"
        mantissa, _, exponent = text.partition("e")
        if not exponent:
            return text, _ATOM if node.value >= 0 else _SUM
        return (f"10^{{{exponent}}}", _POWER) if mantissa == "1" else (rf"{mantissa} \cdot 10^{{{exponent}}}", _PRODUCT)

    def exponent(self, node: Node) -> str:
        node = _bare(node)
        if node.kind == "div":
            above = self.at(node.parts[0], _SUM if _bare(node.parts[0]).kind in ("neg", "mul") else _PRODUCT)
            return f"{above}/{self.at(node.parts[1], _POWER)}"
        return self.at(node)

    def connective(self, node: Node) -> str:
        text = self.at(node.parts[0], _RELATION) if node.parts[0].kind != "group" else self.at(node.parts[0], _SUM)
        for before, part in zip(node.parts, node.parts[1:], strict=False):
            if node.kind == "and" and part.kind in _RELATIONS and part.parts[0] is before.parts[-1]:
                text += f" {_RELATIONS[part.kind]} {self.at(part.parts[1], _SUM)}"
            else:
                text += rf" \text{{ {node.kind} }} {self.at(part, _SUM if part.kind == 'group' else _RELATION)}"
        return text

    def product(self, left: Node, right: Node) -> tuple[str, int]:
        first, level = self.text(left)
        is_signed = level == _SUM and left.kind in ("neg", "mul") and not re.search(r"\\(sum|prod|int)", first)
        if level < _PRODUCT and not is_signed:
            first = _fenced("(", first, ")")
        second, right_level = self.text(right)
        if right_level < _OPERATOR:
            second = _fenced("(", second, ")")
        is_numeral = second[0].isdigit() or (second.startswith(r"\frac") and first[-1].isdigit())
        last = left.parts[1] if left.kind == "mul" else left
        could_be_call = second.startswith(("(", r"\left(")) and _bare(last).kind == "name"
        glue = r" \cdot " if is_numeral else r"\, " if could_be_call or r"\mathrm" in first + second else " "
        return first + glue + second, _SUM if is_signed else _OPERATOR if right_level == _OPERATOR else _PRODUCT

    def call(self, written: str, parts: tuple[Node, ...]) -> tuple[str, int]:
        name = "" if written in self.defined else SPELLINGS.get(written, written)
        args = [self.at(part) for part in parts]
        shape = (name, len(args))
        if shape in (("sum", 4), ("prod", 4)):
            return rf"\{name}_{{{args[1]}={args[2]}}}^{{{args[3]}}} {self.at(parts[0], _OPERATOR)}", _OPERATOR
        if shape == ("integral", 4):
            return rf"\int_{{{args[2]}}}^{{{args[3]}}} {self.at(parts[0], _PRODUCT)} \,\mathrm{{d}}{args[1]}", _OPERATOR
        if shape == ("diff", 2):
            return rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{args[1]}}} {self.at(parts[0], _ATOM)}", _OPERATOR
        if name == "piecewise" and len(args) % 2:
            rows = [rf"{value} & \text{{if }} {case}" for case, value in zip(args[::2], args[1::2], strict=False)]
            return r"\begin{cases} " + r" \\ ".join([*rows, rf"{args[-1]} & \text{{otherwise}} \end{{cases}}"]), _SUM
        if shape == ("sqrt", 1):
            return rf"\sqrt{{{args[0]}}}", _FRACTION
        if shape == ("factorial", 1):
            return self.at(parts[0], _ATOM) + "!", _FRACTION
        if shape == ("binomial", 2):
            return rf"\binom{{{args[0]}}}{{{args[1]}}}", _ATOM
        if shape == ("exp", 1) and len(exponent := self.exponent(parts[0])) < 24 and r"\frac" not in exponent:
            return rf"\mathrm{{e}}^{{{exponent}}}", _POWER
        if shape in _FENCES:
            return _fenced(_FENCES[shape][0], ", ".join(args), _FENCES[shape][1]), _ATOM
        if name == "array":
            return _fenced("[", ", ".join(args), "]"), _ATOM
        if shape in (("transpose", 1), ("inv", 1)):
            return self.raised(parts[0], "-1" if name == "inv" else r"\top")
        if shape == ("gegenbauer", 3):
            return f"C_{{{args[0]}}}^{{({args[1]})}}" + _fenced("(", args[2], ")"), _ATOM
        if name in _INDEXED and len(args) == 2:
            return f"{_INDEXED[name]}_{{{args[0]}}}" + _fenced("(", args[1], ")"), _ATOM
        return (_OPERATORS.get(name) or latex_name(written)) + _fenced("(", ", ".join(args), ")"), _ATOM
