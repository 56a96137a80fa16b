"""Columns with so many values that they part rows of different classes by parting almost any."""

import re
from collections.abc import Sequence

import numpy as np

from minreduct.auto.decision import MOST_SYMBOLS
from minreduct.support.bits import Array
from minreduct.table import MISSING, Column, Kind

MANY_LABELS = 100
"""One such column parts more rows than six measurements that are each cut in two."""
_ID_HEADING = re.compile(r"((?i:(^|[^a-z])(uu|gu)?id)|[a-z]I[Dd])$")
_ROWS_PER_ID = 30
"""With more rows for each value, an id is taken for a category, such as a shop or a product."""


def repeated_ids(columns: Sequence[Column]) -> list[Column]:
    """The columns that name whom or what a few rows each are about, such as a patient's visits."""
    return [
        column
        for column in columns
        if len(column.levels) > max(MOST_SYMBOLS, len(column.codes) / _ROWS_PER_ID)
        and _ID_HEADING.search(str(column.name))
        and (column.kind is Kind.TEXT or column.levels.dtype.kind == "i")
    ]


def has_labels(column: Column, most: int) -> bool:
    """Whether a column has over so many labels, in no order."""
    labelled = column.kind is Kind.TEXT or column.nominal
    return labelled and column.order is None and len(column.levels) > most


def scatters(column: Column, classes: Array, strata: Array) -> bool:
    """Whether, shuffled within the strata, a column would seem to tell over half as much."""
    rows = np.flatnonzero((column.codes != MISSING) & (strata != MISSING))
    rows = rows[np.argsort(strata[rows], kind="stable")]
    shuffled = rows[np.lexsort((np.random.default_rng(0).random(len(rows)), strata[rows]))]
    classes, strata = classes[rows], strata[rows].astype(np.int64)
    before, after, by_chance = (
        _entropy(strata * len(column.levels) + codes, classes)
        for codes in (0, column.codes[rows], column.codes[shuffled])
    )
    return before - after <= 2 * (before - by_chance)


def _entropy(blocks: Array, classes: Array) -> float:
    """Of the classes given the blocks, summed over the rows."""
    sizes, counts = (
        np.unique(keys, return_counts=True)[1]
        for keys in (blocks, blocks * (int(classes.max(initial=0)) + 1) + classes)
    )
    return float(sizes @ np.log(sizes) - counts @ np.log(counts))
