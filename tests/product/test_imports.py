"""Imports point toward the kernel."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import verify

PACKAGE = Path(verify.__file__).parent
OUTER = {"audit", "cli", "report", "papers"}


def imports_under(folder):
    """Pairs of a file and the dotted name that it imports, in functions too."""
    for file in sorted((PACKAGE / folder).rglob("*.py")):
        package = ["verify", *file.relative_to(PACKAGE).parts[:-1]]
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((file.name, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = package[: len(package) + 1 - node.level] if node.level else []
                module = node.module.split(".") if node.module else []
                yield from ((file.name, [*base, *module, alias.name]) for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "parts", "libraries"),
    [
        ("kernel", {"kernel"}, {"flint", "numpy", "numba", "llvmlite"}),
        ("certificates", {"kernel", "certificates"}, set()),
        ("workers", {"kernel", "workers", "__version__"}, {"distributed"}),
    ],
)
def test_what_a_replay_trusts_imports_nothing_else(folder, parts, libraries):
    allowed = libraries | set(sys.stdlib_module_names)
    found = list(imports_under(folder))
    strays = [
        (file, name)
        for file, name in found
        if name[name[0] == "verify"] not in (parts if name[0] == "verify" else allowed)
    ]
    assert found and not strays


@pytest.mark.parametrize("folder", ["search", "falsify", "language"])
def test_the_searches_and_the_readers_know_nothing_of_audits_or_commands(folder):
    assert not [(file, name) for file, name in imports_under(folder) if name[0] == "verify" and name[1] in OUTER]


def modules_imported_by(*arguments, cwd=None):
    """In the command's process and in its workers."""
    command = [sys.executable, "-X", "importtime", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_importing_the_package_imports_nothing():
    assert not {"flint", "verify.kernel"} & modules_imported_by("-c", "import verify")


def test_a_simple_proof_and_its_replay_need_no_heavy_library(tmp_path):
    heavy = {"sympy", "mpmath", "hypothesis", "scipy", "rich", "matplotlib", "distributed"}
    proving = modules_imported_by("-m", "verify", "prove", "exp(x) >= 1 + x/2 for x in [1, 2]", "--out", tmp_path)
    replaying = modules_imported_by("-m", "verify", "replay", tmp_path)
    assert "verify.decide" in proving and not proving & heavy
    assert "verify.kernel.replay" in replaying
    assert not replaying & (heavy | {"verify.search", "verify.decide", "verify.falsify", "verify.audit"})
