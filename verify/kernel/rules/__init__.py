"""The rules of inference. Importing a module enters its rules in `goals.RULES`."""

from . import analysis, arithmetic, arrays, comparing, enclose, evaluating, logic  # noqa: F401
