"""Finds the papers that a name or a path stands for. This runs the author's Python files."""

from __future__ import annotations

import sys
import traceback
from hashlib import sha256
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from .. import papers
from ..kernel.errors import InputError
from .paper import Paper

AUTHORS_MODULES = "verify_audit_"  # the start of their names
_FOLDERS = set[str]()  # those of the audits that were loaded


def load_papers(source: str | Path) -> list[Paper]:
    """`source` is the name of a bundled audit, a Python file, a package, or a folder of those."""
    name, path = str(source).replace("_", "-"), Path(source)
    is_bundled = name in papers.names() and not (path / "__init__.py").exists()
    if not is_bundled and not path.exists():
        hint = f"give the path of an audit, or one of: {', '.join(papers.names())}"
        raise InputError(f"there is no audit called {source}", hint=hint)
    if path.is_file() and path.suffix != ".py":
        raise InputError(f"{source} is not a Python file", hint="`verify scan` writes an audit for a manuscript")
    try:
        if is_bundled:
            modules = [import_module(f"{papers.__name__}.{name.replace('-', '_')}")]
        else:
            modules = [_load(file) for file in _audit_files(path)]
    except (Exception, SystemExit) as error:
        raise _placed(error, papers.SOURCES if is_bundled else path) from error
    found = [value for module in modules for value in vars(module).values() if isinstance(value, Paper)]
    if not found:
        raise InputError(f"{source} defines no Paper", hint='start it with `paper = verify.Paper("my-paper")`')
    return list(dict.fromkeys(found))


def _audit_files(path: Path) -> list[Path]:
    """In a plain folder, only files that make a Paper are run."""
    if path.is_file():
        return [path]
    if (path / "__init__.py").exists():
        return [path / "__init__.py"]
    packages = [file for file in path.glob("*/__init__.py") if any(map(_makes_paper, file.parent.glob("*.py")))]
    return sorted([*filter(_makes_paper, path.glob("*.py")), *packages])


def _makes_paper(file: Path) -> bool:
    return b"Paper(" in file.read_bytes()


def _load(file: Path) -> ModuleType:
    """Under a name of its own, so that it hides no other module. It may import the files beside it."""
    file = file.resolve()
    name = f"{AUTHORS_MODULES}{sha256(bytes(file)).hexdigest()[:12]}"
    for stale in [loaded for loaded in sys.modules if loaded.partition(".")[0] == name]:
        del sys.modules[stale]
    beside = str(file.parent.parent if file.name == "__init__.py" else file.parent)
    _look_in(beside)
    spec = spec_from_file_location(name, file)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    # From the source, since cached bytecode misses an edit made within a second that keeps the length.
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module


def _look_in(folder: str) -> None:
    """Two audits may each have a `common.py` beside them, and neither may get the other's."""
    others = _FOLDERS - {folder}
    for top in {path.stem for path in Path(folder).iterdir()} & sys.modules.keys():
        file = Path(getattr(sys.modules[top], "__file__", None) or "")
        if str(file.parent.parent if file.name == "__init__.py" else file.parent) in others and top != "verify":
            for name in [name for name in sys.modules if name.partition(".")[0] == top]:
                del sys.modules[name]
    place = next((i for i, entry in enumerate(sys.path) if entry in others), len(sys.path))
    if folder not in sys.path[:place]:
        sys.path.insert(place, folder)
    _FOLDERS.add(folder)


def _placed(error: BaseException, path: Path) -> InputError:
    """The error with the last line of the author's that led to it."""
    if isinstance(error, SyntaxError):
        return InputError(f"{error.filename}, line {error.lineno}: {error.msg}")
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    frames = [f for f in traceback.extract_tb(error.__traceback__) if _is_authors(Path(f.filename), folder)]
    place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else str(path)
    return InputError(f"{place}: {error if isinstance(error, InputError) else f'{type(error).__name__}: {error}'}")


def _is_authors(file: Path, folder: Path) -> bool:
    return file.is_relative_to(folder) and not file.is_relative_to(Path(__file__).parent)
