"""Making classes of a decision that is a measurement."""

import numpy as np

from minreduct.support.names import Name, listing
from minreduct.table import Column, Table
from minreduct.table.bins import Bin, is_time, level_counts
from minreduct.table.preparation import is_measure

_CLASSES = 3
"""Low, middle and high: the fewest that show a direction as well as a difference."""
_MOST_GRADES = 10
"""Up to this many fractions or dates are taken for grades or occasions, as 0.5, 1, ... 5 are."""
MOST_SYMBOLS = 20
"""Up to this many whole numbers are taken for symbols, in the decision or in an attribute."""
_MOST_UNEVEN_CODES = 50
"""Up to this many classes numbered from 0 or 1 may be of any size."""
_UNEVEN = 10
"""A measurement thins out at its ends. Codes do not: none is this many times rarer than another."""


def with_classes(table: Table) -> Table:
    """The table with its decision as `auto` takes it. If that changes nothing, the table itself."""
    steps = class_bins(table)
    ranges = listing(one for step in steps.values() for one in step.ranges)
    note = f"The decision {table.decision} is a measurement, so it is cut into classes: {ranges}."
    return table.prepared(steps, note)


def class_bins(table: Table) -> dict[Name, Bin]:
    """The bins of the decision, under its name, if it needs any."""
    target = table.target
    if target is None or not is_measure(target) or _names_classes(target):
        return {}
    return {target.name: Bin.even(target, _CLASSES)}


def has_fractions(column: Column) -> bool:
    return column.levels.dtype.kind in "fO" and bool(np.any(column.levels % 1))


def _names_classes(target: Column) -> bool:
    count = len(target.levels)
    if is_time(target) or has_fractions(target):
        return count <= _MOST_GRADES
    if count <= MOST_SYMBOLS:
        return True
    rows = level_counts(target)
    numbered = (
        target.levels[0] in (0, 1) and target.levels[-1] <= 1.1 * count
    )  # a few may be unused
    even = np.median(rows) > 2 and rows.min() * _UNEVEN > rows.max()
    return bool(numbered and (even or count <= _MOST_UNEVEN_CODES))
