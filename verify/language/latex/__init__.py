"""LaTeX to the statement language. What could be read in two ways is refused, with the spelling to use.

`lexer` follows TeX's rules for arguments, `pairing` matches bars and differentials, `expressions` holds the grammar
and the meaning of juxtaposition, `conditions` reads domains, and `relations` puts a statement together.
"""

from .relations import read_latex

__all__ = ["read_latex"]
