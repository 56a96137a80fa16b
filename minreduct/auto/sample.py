"""How many rows evidence needs, and their columns at the resolutions that it needs."""

from collections.abc import Sequence

import numpy as np
from pandas import factorize

from minreduct.auto.bayes_factors import Grid
from minreduct.support.bits import Array
from minreduct.support.runtime import checkpoint
from minreduct.table import Column
from minreduct.table.bins import level_counts
from minreduct.table.preparation import is_measure

FEWEST_ROWS = 40
"""With fewer rows, even a strong column can hardly be told from chance."""
FEWEST_ROWS_PER_CLASS = 3
"""With fewer on average, the decision all but names the rows."""
LEADERS = 6
"""The strongest columns, with regard to which others are judged and cut."""
_ROWS_PER_STRATUM = 12
"""With fewer on average, strata show too little to judge by."""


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


def strata_of(columns: Sequence[Array], classes: Array) -> Array:
    """The blocks of the columns, less any column that would make them too small."""
    strata = np.zeros(len(classes), np.intp)
    most = len(classes) // max(_ROWS_PER_STRATUM, int(classes.max()) + 1)
    for codes in columns:
        checkpoint()
        finer, blocks = factorize(strata * (int(codes.max()) + 2) + codes + 1)
        if len(blocks) <= most:
            strata = finer
    return strata


def mid_ranks(counts: Array) -> Array:
    """The share of the rows that lie below each level's middle row."""
    ends = counts.cumsum()
    return (ends - counts / 2) / ends[-1]
