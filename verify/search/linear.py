"""Exact linear programming, for combining a few facts. A numerical solver would cost more to import than to run."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence

from flint import fmpq


def nonnegative_combination(
    columns: Sequence[Mapping[Hashable, fmpq]], target: Mapping[Hashable, fmpq]
) -> list[fmpq] | None:
    """Weights w >= 0 with sum(w[j]*columns[j]) == target: the first phase of the simplex method, with Bland's rule."""
    keys = list(dict.fromkeys([*target, *(key for column in columns for key in column)]))
    zero, width = fmpq(0), len(columns)
    rows = [[column.get(key, zero) for column in columns] + [target.get(key, zero)] for key in keys]
    rows = [[-entry for entry in row] if row[-1] < 0 else row for row in rows]
    basis = list(range(width, width + len(rows)))
    costs = [sum((row[j] for row in rows), zero) for j in range(width + 1)]
    while costs[-1] != 0:
        entering = next((j for j in range(width) if costs[j] > 0), None)
        if entering is None:
            return None
        ratios = [(row[-1] / row[entering], basis[i], i) for i, row in enumerate(rows) if row[entering] > 0]
        leaving = min(ratios)[2]
        pivot = [entry / rows[leaving][entering] for entry in rows[leaving]]
        for row in (*rows, costs):
            if factor := row[entering]:
                row[:] = [a - factor * b for a, b in zip(row, pivot, strict=True)]
        rows[leaving], basis[leaving] = pivot, entering
    weights = dict(zip(basis, (row[-1] for row in rows), strict=True))
    return [weights.get(j, zero) for j in range(width)]
