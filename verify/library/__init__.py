"""Named textbook inequalities, for `using=[library.jordan.at(x="pi/(2*N)")]`. docs/library.md lists them.

None is trusted. A proof that uses one takes in that lemma's own proof, so the kernel replays both.
"""

from .lemmas import Lemma
from .statements import LEMMAS

__all__ = ["LEMMAS", "Lemma"]


def __getattr__(name: str) -> Lemma:
    if name not in LEMMAS:
        from difflib import get_close_matches

        hint = "".join(f"; did you mean {other}?" for other in get_close_matches(name, LEMMAS, 1))
        raise AttributeError(f"the library has no lemma {name!r}{hint}")
    return LEMMAS[name]


def __dir__() -> list[str]:
    return sorted(LEMMAS)
