"""The bundled audits, such as `verify.papers.gp_sphere`. The wheel holds them here; a checkout, in `proofs/`."""

from pathlib import Path

_HERE = Path(__file__).resolve().parent
_IS_INSTALLED = (_HERE / "certificates").is_dir()

SOURCES = _HERE if _IS_INSTALLED else _HERE.parent.parent / "proofs"
CERTIFICATES = (SOURCES if _IS_INSTALLED else SOURCES.parent) / "certificates"
__path__ = [str(SOURCES)]


def names() -> list[str]:
    return sorted(path.parent.name.replace("_", "-") for path in SOURCES.glob("*/__init__.py"))
