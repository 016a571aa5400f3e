"""A result may be open, so `assert result` would pass whatever was found."""

from typing import NoReturn


class NoTruthValue:
    def __bool__(self) -> NoReturn:
        raise TypeError("this result is neither true nor false: look at its `verdict` or its `witness`")
