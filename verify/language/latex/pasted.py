"""Unicode that is pasted into LaTeX, spelled out as LaTeX: `x²`, `x₁`, `√n`, `ℝ`, `𝑥`."""

from __future__ import annotations

import re
import unicodedata

from verify.kernel.syntax import has_script

_COMMANDS = {"ℓ": r"\ell ", "ϑ": r"\vartheta ", "ϖ": r"\varpi ", "ϱ": r"\varrho ", "ς": r"\varsigma ", "′": "'",
             "ᵀ": r"^\top ",
             "ℝ": r"\mathbb{R}", "ℤ": r"\mathbb{Z}", "ℕ": r"\mathbb{N}"}  # fmt: skip
# Either shape alone is the plain letter. Side by side they are two.
_SECOND_SHAPES = {"φ": ("ϕ", r"\varphi "), "ε": ("ϵ", r"\varepsilon ")}
# A root is spelled out only where its reach is plain: √2x could be √2 times x.
_ROOT = re.compile(
    r"(?<![³⁴⁵ⁿ])√(?:\(([ -'*-~]+)\)|([0-9]+(?:\.[0-9]+)?|[a-zA-Z]))(?=\s*(?:[-+−<>=≤≥≠,)}$]|\\[gln]eq?\b|$))"
)
_PIECE = re.compile(rf"{_ROOT.pattern}|.", re.DOTALL)


def spelled_out(source: str) -> tuple[str, list[int]]:
    """The text, and for each of its characters and for its end the place in the source."""
    if source.isascii():
        return source, list(range(len(source) + 1))
    commands = _COMMANDS | {shape: command for shape, (other, command) in _SECOND_SHAPES.items() if other in source}
    pieces: list[str] = []
    places: list[int] = []
    open_script = ""
    for match in _PIECE.finditer(source + " "):
        piece = match[0]
        script = "^" if has_script(piece, "super") else "_" if has_script(piece, "sub") else ""
        if piece in commands:
            piece, script = commands[piece], ""
        elif len(piece) > 1:
            piece = rf"\sqrt{{{match[1] or match[2]}}}"
        elif script or piece == "ℎ" or unicodedata.name(piece, "").startswith("MATHEMATICAL ITALIC"):
            piece = unicodedata.normalize("NFKC", piece)
        if script != open_script:
            piece = "}" * bool(open_script) + f"{script}{{" * bool(script) + piece
        # An italic letter must not lengthen the name of a command before it.
        pieces.append(" " * (piece != match[0] and piece.isalpha() and not script) + piece)
        places += [match.start()] * len(pieces[-1])
        open_script = script
    return "".join(pieces)[:-1], places
