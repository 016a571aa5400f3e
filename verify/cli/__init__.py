"""The command line. Each command is a module here, imported only when it runs, with two functions:

`configure(parser)` adds its options, and `run(options)` returns its exit status.
"""

from __future__ import annotations

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from .interrupts import resending_lost_interrupts
from .status import Status

COMMANDS = {
    "audit": "audit papers, write their certificates and print the findings",
    "prove": "prove or refute statements",
    "bound": "enclose a supremum or an infimum",
    "threshold": "find the least n, or the widest range, from which a claim holds",
    "repair": "find the nearest true statements to a false one",
    "grid": "evaluate a statement rigorously on a grid (evidence, not proof)",
    "fuzz": "hunt for a counterexample with Hypothesis (evidence, not proof)",
    "replay": "check certificates with the kernel alone",
    "explain": "put a certificate's proof into words",
    "read": "show how an input is read",
    "scan": "list a manuscript's relations and write a starter audit",
}
_EXIT_STATUSES = """exit status:
  0  everything held as declared
  1  something is refuted or undefined, or does not replay
  2  bad input or usage
  3  nothing failed, but something is open"""


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with resending_lost_interrupts():
            return _run(words)
    except KeyboardInterrupt:
        print("verify: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader has left, as `head` does. Keep the interpreter from flushing again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.BAD_INPUT


def _run(words: list[str]) -> int:
    from ..kernel.errors import InputError

    name = words[0] if words and words[0] in COMMANDS else _overview(words)
    command = import_module(f".{name}", __name__)
    parser = argparse.ArgumentParser(
        prog=f"verify {name}",
        description=COMMANDS[name],
        epilog=_EXIT_STATUSES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.configure(parser)
    options = parser.parse_args(map(_shielded, words[1:]))
    try:
        return int(command.run(options))
    except BrokenPipeError:
        raise
    except InputError as error:
        print(f"verify: {error}", file=sys.stderr)
    except OSError as error:
        print(f"verify: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}", file=sys.stderr)
    return Status.BAD_INPUT


def _shielded(word: str) -> str:
    """A statement such as `-1<=0` is not an option. argparse takes any word with a space for a value."""
    is_statement = word.startswith("-") and not word.startswith("--") and any(sign in word for sign in "<>=≤≥≠")
    return f"{word} " if is_statement and " " not in word else word


def _overview(words: list[str]) -> str:
    """Handles `--help`, `--version` and a missing or unknown command."""
    from .. import __version__

    listing = "\n".join(f"  {name:11}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="verify",
        usage="verify COMMAND [options]",
        description=f"Prove or refute the inequalities of theory papers.\n\ncommands:\n{listing}",
        epilog=f'example:\n  verify prove "sin(x) >= 2*x/pi for x in [0, pi/2]"\n\n{_EXIT_STATUSES}',
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"verify {__version__}")
    parser.add_argument("command", nargs="?", choices=COMMANDS, help=argparse.SUPPRESS, metavar="COMMAND")
    parser.parse_args(words[:1])
    parser.exit(Status.BAD_INPUT, parser.format_help())
