"""Other provers, driven on the same statements. The comparison leans towards them.

A peer has several settings, and only the time of the fastest conclusive one is charged. All first get a twentieth of
the limit; if none concludes, the lead setting gets the whole. No peer is asked to show that both sides are defined.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from .running import Result, run_statement


def installed() -> dict[str, Callable[[str, float], Result]]:
    """Those that prove a trivial statement, each as a function of a statement and a limit in CPU seconds."""
    from .sollya import SOLLYA
    from .solvers import python_peer

    peers = {
        "Codac": python_peer("codac", "centred", "natural"),
        "Sollya": SOLLYA,
        "Z3": python_peer("z3", "default", "qfnra-nlsat"),
        "cvc5": python_peer("cvc5", "coverings", "linearisation"),
    }
    found: dict[str, Callable[[str, float], Result]] = {}
    for name, peer in peers.items():
        if program := shutil.which(os.environ.get(peer.variable, peer.default_exe)):
            program = os.path.abspath(program)
            trial = run_statement(peer, program, "x*x + 1 >= x for x in [0, 2]", 20)
            if trial.verdict == "proved":
                startup = max(peer.startup, 1.2 * ((trial.process_cpu or 0) - (trial.solve_cpu or 0)))
                found[name] = partial(run_statement, replace(peer, startup=startup), program)
    return found
