"""Which pairs of columns to weigh together. All, where that is affordable."""

import numpy as np

from minreduct.auto.bayes_factors import Grid, Judge
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import checkpoint

_FREE_STEPS = 300_000_000
"""Well under a second's work, which any table may take."""
_PARTNERS = 64
"""Beyond that, each column may be weighed beside this many: the work stays linear in the cells."""
_STRONGEST = 8
"""On a wider table, every column is weighed beside this many of the strongest."""
WIDEST = 30_000
"""Past this many columns, even a matrix product over all pairs takes too long."""
_MOST_PRODUCTS, _MOST_SIGNS, _BLOCK = 1 << 37, 1 << 25, 1 << 21
"""Seconds of multiplying, 128 MiB of signs, and products that stay near the cache."""
_CLASSES = 3
"""The commonest classes, whose interactions nominate partners."""


def pairs_to_weigh(judge: Judge, grid: Grid, evidence: Array, passed: Mask) -> Indices:
    """Pairs in which at least one column has not passed alone."""
    count, doubtful = len(passed), np.flatnonzero(~passed)
    steps = judge.steps(int((grid.widths.mean() + 1) ** 2))
    all_pairs = len(doubtful) * (2 * count - len(doubtful) - 1) // 2
    if all_pairs * steps <= _FREE_STEPS + _PARTNERS * grid.cells.size:
        places, others = np.nonzero(passed | (np.arange(count) > doubtful[:, None]))
        return np.column_stack([doubtful[places], others])
    strongest = np.argsort(-evidence, kind="stable")[:_STRONGEST]
    seconds = [np.full(len(doubtful), one) for one in strongest]
    if count <= WIDEST:
        seconds += _nominated(judge.classes, grid, doubtful)
    pairs = np.column_stack([np.tile(doubtful, len(seconds)), np.concatenate(seconds)])
    return pairs[pairs[:, 0] != pairs[:, 1]]


def _nominated(classes: Array, grid: Grid, columns: Indices) -> list[Indices]:
    """For each of the commonest classes, the partner with which each column's halves interact most.

    One matrix product gives the interactions of all pairs.
    """
    count, sizes = len(grid.widths), np.bincount(classes)
    most_rows = min(_MOST_PRODUCTS // count**2, _MOST_SIGNS // count)
    rows = np.argsort(classes, kind="stable")[:: -(-len(classes) // most_rows)]
    cells, widths = grid.cells[:, rows], grid.widths[:, None].astype(np.uint8)
    upper = np.where(grid.ordered[:, None], cells >= widths // 2, cells & 1)
    signs = (2 * upper.astype(np.float32) - 1) * (cells < widths)
    signs -= signs.mean(axis=1, keepdims=True)
    signs /= signs.std(axis=1, keepdims=True) + np.float32(0.1)  # tames a nearly constant column
    partners = []
    for label in np.argsort(-sizes, kind="stable")[: min(len(sizes) - 1, _CLASSES)]:
        excess = (classes[rows] == label) - np.float32(sizes[label] / len(classes))
        best = []
        for block in np.array_split(columns, 1 + len(columns) * count // _BLOCK):
            checkpoint()
            interactions = (signs[block] * excess) @ signs.T
            interactions[np.arange(len(block)), block] = 0
            best.append(np.abs(interactions, out=interactions).argmax(axis=1))
        partners.append(np.concatenate(best))
    return partners
