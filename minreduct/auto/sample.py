"""The rows that evidence is drawn from, and their columns at the resolutions that it needs."""

from collections.abc import Sequence

import numpy as np

from minreduct.auto.bayes_factors import Grid
from minreduct.support.bits import Array, Indices
from minreduct.support.runtime import checkpoint
from minreduct.table import Column
from minreduct.table.bins import level_counts
from minreduct.table.preparation import is_measure

FEWEST_ROWS = 40
"""With fewer rows, even a strong column can hardly be told from chance."""
FEWEST_ROWS_PER_CLASS = 3
"""With fewer on average, the decision all but names the rows."""
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio, which is odd."""


def without_copies(columns: Sequence[Column], target: Column) -> Indices | None:
    """One of each set of equal rows, if they must be copies; None if all rows are to count.

    Rows that agree in a fine measurement, and never disagree in class, were not measured twice:
    a join or resampling repeated them. Counted again, they would make chance look like evidence.
    """
    rows = len(target.codes)
    finest = max((len(column.levels) for column in columns if is_measure(column)), default=0)
    if not FEWEST_ROWS <= finest < rows:
        return None
    keys = np.zeros(rows, np.uint64)
    for column in columns:
        checkpoint()
        keys = (keys + column.codes.astype(np.uint64)) * _HASH_FACTOR
        keys ^= keys >> np.uint64(32)
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    agreed = (target.codes[firsts][places] == target.codes).all()
    return np.sort(firsts) if agreed and len(firsts) < min(rows, 2 * finest) else None


def has_order(column: Column) -> bool:
    """Whether neighbouring levels are neighbouring values, and there are enough to merge."""
    return (is_measure(column) or column.ranges is not None) and len(column.levels) > 2


def grid_of(columns: Sequence[Column], quantiles: int, labels: int) -> Grid:
    """Measurements by their quantiles, and labels by frequency, with the rarest in one cell."""
    cells = np.empty((len(columns), len(columns[0].codes)), np.uint8)
    widths, ordered = np.empty(len(columns), np.intp), np.array(list(map(has_order, columns)))
    for place, column in enumerate(columns):
        checkpoint()
        counts = level_counts(column)
        if ordered[place]:
            width, lookup = quantiles, (mid_ranks(counts) * quantiles).astype(np.intp)
        else:
            width = min(len(counts), labels)
            lookup = np.argsort(-counts, kind="stable").argsort().clip(max=width - 1)
        widths[place] = width
        np.append(lookup, width).astype(np.uint8).take(column.codes, out=cells[place], mode="wrap")
    return Grid(cells, widths, ordered)


def split_at(columns: Sequence[Column], cuts: Sequence[int]) -> Grid:
    """Each column in two cells: up to the level with that code, and above it."""
    cells = np.empty((len(columns), len(columns[0].codes)), np.uint8)
    for place, (column, cut) in enumerate(zip(columns, cuts, strict=True)):
        cells[place] = (column.codes > cut) + np.uint8(2) * (column.codes < 0)
    return Grid.of_halves(cells)


def mid_ranks(counts: Array) -> Array:
    """The share of the rows that lie below each level's middle row."""
    ends = counts.cumsum()
    return (ends - counts / 2) / ends[-1]
