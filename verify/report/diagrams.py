"""Lays out the graph of citations: one overview of the results, and one small diagram for each lemma."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from ..audit.results import Audit, Result
from ..certificates.graph import foundations

NODE_WIDTH, NODE_HEIGHT = 200, 38
_ACROSS, _DOWN = NODE_WIDTH + 48, NODE_HEIGHT + 10
MAX_OVERVIEW_NODES = 40

Graph = Mapping[str, tuple[str, ...]]


class Diagram(NamedTuple):
    root: str  # empty for an overview
    width: int
    height: int
    nodes: list[tuple[Result, int, int]]
    edges: list[tuple[str, str, str]]  # the citing label, the cited one, and an SVG path


def overviews(audit: Audit) -> list[Diagram]:
    """A lemma stands for its steps. A large connected part is cut into one diagram for each final result."""
    owner = {label: r.lemma if r.lemma in audit.results else label for label, r in audit.results.items()}
    cited: dict[str, dict[str, None]] = {str(label): {} for label in owner.values()}
    for label, result in audit.results.items():
        cited[str(owner[label])] |= {
            str(owner[c]): None for c in result.cites if owner.get(c) not in (None, owner[label])
        }
    graph = {label: tuple(others) for label, others in cited.items()}
    diagrams = []
    for part in _connected_parts(graph):
        pieces = [part] if len(part) <= MAX_OVERVIEW_NODES else _cones(part)
        diagrams += [_laid_out("", piece, audit) for piece in pieces]
    return sorted(diagrams, key=lambda diagram: -len(diagram.nodes))


def lemma_diagrams(audit: Audit) -> list[Diagram]:
    """Each lemma, its steps, and what they cite."""
    steps: dict[str, list[str]] = {}
    for label, result in audit.results.items():
        if result.lemma is not None and result.lemma in audit.results:
            steps.setdefault(result.lemma, []).append(label)
    diagrams = []
    for lemma, own in steps.items():
        inner = {label: tuple(c for c in audit[label].cites if c in audit.results) for label in (lemma, *own)}
        outer = {label: () for cites in inner.values() for label in cites if label not in inner}
        diagrams.append(_laid_out(lemma, {**inner, **outer}, audit))
    return diagrams


def _connected_parts(graph: Graph) -> Iterator[Graph]:
    neighbours = {label: list(cites) for label, cites in graph.items()}
    for label, cites in graph.items():
        for other in cites:
            neighbours[other].append(label)
    seen: set[str] = set()
    for label in graph:
        if neighbours[label] and label not in seen:
            part = {label, *foundations(label, neighbours)}
            seen |= part
            yield {member: cites for member, cites in graph.items() if member in part}


def _cones(graph: Graph) -> Iterator[Graph]:
    """Breadth first from each uncited result. What does not fit, or is drawn already, ends a branch."""
    cited = {other for cites in graph.values() for other in cites}
    drawn: set[str] = set()
    for root in sorted(graph, key=lambda label: label not in cited)[::-1]:
        if root in drawn or not graph[root]:
            continue
        cone: dict[str, tuple[str, ...]] = {root: ()}
        queue = [root]
        for label in queue:
            if label == root or (label not in drawn and len({*cone, *graph[label]}) <= MAX_OVERVIEW_NODES // 2):
                drawn.add(label)
                queue += [other for other in graph[label] if other not in cone]
                cone |= {other: () for other in graph[label] if other not in cone} | {label: graph[label]}
        yield cone


def _laid_out(root: str, graph: Graph, audit: Audit) -> Diagram:
    """A node stands to the right of all that cite it, near their mean height. Implied edges are left out."""
    below = {label: set(foundations(label, graph)) for label in graph}
    direct = {
        label: [c for c in cites if not any(c in below[o] and o not in below[c] for o in cites)]
        for label, cites in graph.items()
    }
    citing = {label: [other for other in graph if label in direct[other]] for label in graph}
    column: dict[str, int] = {}
    for label in sorted(graph, key=lambda label: -len(below[label])):
        is_step = bool(root) and audit[label].lemma == root
        column[label] = max((column[other] + 1 for other in citing[label] if other in column), default=int(is_step))
    rows: dict[str, int] = {}
    for index in range(max(column.values()) + 1):
        wishes = {
            label: fmean([rows[other] for other in citing[label] if other in rows] or [0])
            for label in graph
            if column[label] == index
        }
        row = -1
        for label in sorted(wishes, key=wishes.__getitem__):
            rows[label] = row = max(row + 1, int(wishes[label]))
    place = {label: (2 + column[label] * _ACROSS, 2 + rows[label] * _DOWN) for label in graph}
    return Diagram(
        root,
        max(x for x, _ in place.values()) + NODE_WIDTH + 2,
        max(y for _, y in place.values()) + NODE_HEIGHT + 2,
        [(audit[label], *place[label]) for label in graph],
        [(label, other, _path(place[label], place[other])) for label in graph for other in direct[label]],
    )


def _path(start: tuple[int, int], end: tuple[int, int]) -> str:
    """An edge that skips columns runs in the gap between two rows, so that it touches no other node."""
    x, y, last_x, last_y = start[0] + NODE_WIDTH, start[1] + NODE_HEIGHT // 2, end[0], end[1] + NODE_HEIGHT // 2
    gap = _ACROSS - NODE_WIDTH

    def curve(x1: int, y1: int, y2: int) -> str:
        return f"C{x1 + gap // 2} {y1} {x1 + gap // 2} {y2} {x1 + gap} {y2}"

    if last_x - x <= gap:
        return f"M{x} {y}C{x + gap // 2} {y} {last_x - gap // 2} {last_y} {last_x} {last_y}"
    lane = last_y - _DOWN // 2 if end[1] > _DOWN else last_y + _DOWN // 2
    return f"M{x} {y}{curve(x, y, lane)}H{last_x - gap}{curve(last_x - gap, lane, last_y)}"
