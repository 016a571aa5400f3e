"""Format 1: one JSON object, in a fixed order, with one step a line. docs/certificates.md specifies it."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from typing import Any

from ..kernel.errors import Rejected, require
from ..kernel.terms import Term, subterms

FORMAT = 1
LOGIC = "verify logic 1"
MAX_BYTES = 64_000_000
MAX_STEPS = 500_000
MAX_NESTING = 20
VERDICTS = ("proved", "refuted", "undefined", "assumed", "open")

Json = dict[str, Any]
_ONE_ENTRY_A_LINE = ("asymptotic", "recorded", "cites", "instances", "proof")
_ASYMPTOTIC_PARTS = {
    "written": str, "claim": str, "constants": list, "parameters": list, "limits": dict,
    "values": dict, "thresholds": dict, "sequence": dict, "from": int,
}  # fmt: skip
_WITNESS_PARTS = {"point": dict, "subterm": str, "sides": list}
_RECORDED_PARTS: Json = {"grid": dict, "fuzz": dict, "reason": str, "experiment": str, "limit": int | float}


@dataclass
class Certificate:
    """The fields of the file, in its order. Those that are empty are left out."""

    paper: str = ""
    label: str = ""
    statement: str = ""
    verdict: str = "open"
    asymptotic: Json = field(default_factory=dict)  # a claim with hidden constants, to which the verdict belongs
    constants: dict[str, str] = field(default_factory=dict)
    witness: Json = field(default_factory=dict)
    recorded: Json = field(default_factory=dict)  # evidence and remarks, which a replay does not check
    assumes: list[str] = field(default_factory=list)  # assumptions in prose
    cites: list[dict[str, str]] = field(default_factory=list)
    digest: str = ""
    instances: list[dict[str, str]] = field(default_factory=list)
    symbols: Json = field(default_factory=dict)
    proof: list[Json] = field(default_factory=list)

    def _content(self) -> Json:
        return {"format": FORMAT, **{key: value for key, value in vars(self).items() if value}}

    @property
    def is_settled(self) -> bool:
        return self.verdict not in ("open", "assumed")

    @property
    def checksum(self) -> str:
        return sha256(json.dumps(self._content(), sort_keys=True, separators=(",", ":")).encode()).hexdigest()

    def __str__(self) -> str:
        content = {**self._content(), "checksum": self.checksum}
        return "{\n" + ",\n".join(f' "{key}": {_layout(key, value)}' for key, value in content.items()) + "\n}\n"


@lru_cache(maxsize=8)
def digest_of(formula: Term) -> str:
    """Identifies a formula with its definitions expanded, however it was spelled."""
    digests: dict[Term, str] = {}
    for term in subterms(formula):
        value = f"{term.value}:{term.sort}" if term.op == "var" else "" if term.value is None else str(term.value)
        digests[term] = sha256(" ".join([term.op, value, *(digests[arg] for arg in term.args)]).encode()).hexdigest()
    return sha256(f"{LOGIC} {digests[formula]}".encode()).hexdigest()


def loads(text: str) -> tuple[Certificate, str]:
    """The certificate and the checksum that it claims. This checks its shape alone."""
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise Rejected(f"line {error.lineno}: it is not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise Rejected("its JSON nests too deep or has too long a number") from None
    require(isinstance(content, dict) and "format" in content, "it is not a certificate: it has no format number")
    require(_nests_within(content, MAX_NESTING), f"its JSON nests too deep: the limit is {MAX_NESTING}")
    version, checksum = content.pop("format"), content.pop("checksum", "")
    require(type(version) is int and version == FORMAT, f"it has format {version!r}, and this release reads {FORMAT}")
    blank = Certificate()
    for key, value in content.items():
        require(key in [f.name for f in fields(blank)], f"it has the unknown field {key!r}")
        require(type(value) is type(getattr(blank, key)), f"its field {key!r} has the wrong type")
    certificate = Certificate(**content)
    _check_shape(certificate)
    return certificate, str(checksum)


def _check_shape(c: Certificate) -> None:
    require(c.verdict in VERDICTS, f"it has the unknown verdict {c.verdict!r}")
    require(len(c.proof) <= MAX_STEPS, f"a certificate may have {MAX_STEPS} steps")
    require(_is_texts(c.constants), "its constants must be texts")
    require(all(isinstance(label, str) for label in c.assumes), "its assumptions must be texts")
    require(all(_is_texts(cited) and set(cited) == {"label", "digest"} for cited in c.cites), "a citation is malformed")
    require(all(map(_is_texts, c.instances)), "an instance is malformed")
    _check_parts(c.witness, _WITNESS_PARTS, "point", "witness")
    require(len(c.witness.get("sides", "ab")) == 2, "its witness should have two sides")
    _check_parts(c.asymptotic, _ASYMPTOTIC_PARTS, "claim", "asymptotic claim")
    is_bounded = set(c.asymptotic.get("thresholds", ())) <= set(c.asymptotic.get("limits", ()))
    require(is_bounded, "a threshold is given to a variable that tends nowhere")
    for key, kind in _RECORDED_PARTS.items():
        require(key not in c.recorded or isinstance(c.recorded[key], kind), f"its record {key!r} is malformed")


def _check_parts(parts: Json, kinds: Mapping[str, type], needed: str, name: str) -> None:
    """Each list or object among them holds texts."""
    require(not parts or needed in parts, f"its {name} is malformed: it has no {needed}")
    for key, value in parts.items():
        texts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        is_sound = type(value) is kinds.get(key) and all(isinstance(text, str) for text in texts)
        require(is_sound, f"the part {key!r} of its {name} is malformed")


def _nests_within(value: object, depth: int) -> bool:
    level: list[Any] = [value]
    for _ in range(depth + 1):
        nests = (part.values() if type(part) is dict else part for part in level if type(part) in (dict, list))
        level = list(chain.from_iterable(nests))
    return not level


def _is_texts(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(text, str) for text in value.values())


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    content = dict(pairs)
    require(len(content) == len(pairs), "it repeats a key")
    return content


def _layout(key: str, value: Any) -> str:
    if key not in _ONE_ENTRY_A_LINE:
        return _json(value)
    if isinstance(value, dict):
        return "{\n" + ",\n".join(f"  {_json(name)}: {_json(entry)}" for name, entry in value.items()) + "\n }"
    return "[\n" + ",\n".join(f"  {_json(entry)}" for entry in value) + "\n ]"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
