"""The rules of inference. Importing a module enters its rules in `goals.RULES`."""

from . import analysis, arithmetic, logic  # noqa: F401
