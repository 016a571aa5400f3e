"""What the search needs to be told to prove the library's lemmas."""

from ..search.hints import Hint, Instance

BY: dict[str, list[Hint]] = {}
USING: dict[str, list[Instance]] = {}
