"""The rules of inference. Importing a module enters its rules in `goals.RULES`."""

from . import analysis, arithmetic, enclose, logic  # noqa: F401
