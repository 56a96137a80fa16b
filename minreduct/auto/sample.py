"""The rows that evidence is drawn from, and their columns at the resolutions that it needs."""

from collections.abc import Sequence

import numpy as np
from pandas import factorize

from minreduct.auto.bayes_factors import Grid
from minreduct.auto.scattering import repeated_ids
from minreduct.support.bits import Array, Indices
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
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio, which is odd."""


def without_copies(columns: Sequence[Column], target: Column) -> Indices | None:
    """One of each set of equal rows, if they must be copies; None if all rows are to count.

    Rows that agree in a fine measurement, and never disagree in class, were not measured twice:
    a join or resampling repeated them. Counted again, they would make chance look like evidence.
    So would the rows of one id, if each id has one class.
    """
    rows = len(target.codes)
    for column in repeated_ids(columns):
        order = np.random.default_rng(0).permutation(rows)  # an id's first row may be untypical
        firsts = _firsts_if_agreed(column.codes[order], target.codes[order])
        if firsts is not None and len(firsts) >= FEWEST_ROWS:
            return np.sort(order[firsts])
    finest = max((len(column.levels) for column in columns if is_measure(column)), default=0)
    if not FEWEST_ROWS <= finest < rows:
        return None
    keys = np.zeros(rows, np.uint64)
    for column in columns:
        checkpoint()
        keys = (keys + column.codes.astype(np.uint64)) * _HASH_FACTOR
        keys ^= keys >> np.uint64(32)
    firsts = _firsts_if_agreed(keys, target.codes)
    return firsts if firsts is not None and len(firsts) < min(rows, 2 * finest) else None


def _firsts_if_agreed(keys: Array, classes: Array) -> Indices | None:
    """The first row with each key, if no two rows with one key differ in class."""
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return np.sort(firsts) if (classes[firsts][places] == classes).all() else None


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
