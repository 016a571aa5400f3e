"""What rests on what."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def foundations(node: Node, cites: Mapping[Node, Sequence[Node]]) -> list[Node]:
    """All that the node cites, directly or not, nearest first. It is among them if it lies on a cycle."""
    found = list(dict.fromkeys(cites[node]))
    seen = set(found)
    for reached in found:
        new = [cited for cited in dict.fromkeys(cites[reached]) if cited not in seen]
        seen.update(new)
        found += new
    return found


def circular(cites: Mapping[Node, Sequence[Node]]) -> set[Node]:
    """The nodes that lie on a cycle."""
    return {node for node in cites if node in foundations(node, cites)}
