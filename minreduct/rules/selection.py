"""Selecting the rows that meet some bounds, in the compiled loops.

A selection is a list of leaves, each with a mask of positions, and is left in the index's `leaves`
and `masks`. A leaf may come more than once, with different positions.
"""

from typing import Any

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.vectors import load
from minreduct.compiled.words import ALL, ONE, ZERO, bit, lowest, popcount
from minreduct.rules.drafts import HIGH, HIGHEST, LOW, SCALE, UNKNOWN
from minreduct.rules.row_index import LEAF, RowIndex
from minreduct.support.bits import Array

STEPS = 1 << 22
"""Leaves and rows that a kernel looks at between two checkpoints: some milliseconds' worth."""
_CHUNK = 64
"""Leaves that are filtered together. Fewer set up each bound too often, and more stop later."""


@inline
def within(index: RowIndex, leaf: int, scale: int, low: int, high: int) -> np.uint64:
    """The positions of a leaf that meet a bound."""
    cells = load(index.places, scale * index.places.shape[1] + leaf * LEAF, LEAF)
    return (cells >= low) & (cells <= high)


@inline
def matching(index: RowIndex, bounds: Array) -> tuple[int, int]:
    """Select the rows that meet all bounds. Returns how many leaves and rows that is."""
    return select(index, np.int64(0), bounds, np.int64(HIGHEST), bounds[:0], len(index.rows))


@inline
def agreeing(index: RowIndex, leaves: int, conclusion: Array) -> int:
    """How many of the selected rows meet the conclusion, which is an array of one bound."""
    count, scale, low, high = 0, conclusion[0, SCALE], conclusion[0, LOW], conclusion[0, HIGH]
    for one in range(leaves):
        count += popcount(index.masks[one] & within(index, index.leaves[one], scale, low, high))
    return count


@kernel
def select(
    index: RowIndex, level: Any, bounds: Array, also: Any, spared: Array, most: int
) -> tuple[int, int]:
    """Select the rows of a level that meet each bound or stand at `also`, and meet no `spared` one.

    `also` is `UNKNOWN`, or `HIGHEST`, where no cell stands. It may stop once it has over `most`
    rows. Returns how many leaves and rows it selected. Pass constants as `np.int64`, since each
    literal would compile it again.
    """
    start, end = index.levels[level], index.levels[level + 1]
    leaves = rows = 0
    found = _in_narrow_range(index, bounds, also) if level == 0 else -1
    if found >= 0:
        start = end
    while start < end or found > leaves:
        found = max(found, leaves)
        while start < end and found < leaves + _CHUNK:
            found = _in_boxes(index, start, end, bounds, found)
            start += LEAF
        for one in range(len(bounds)):
            found = _sift(index, index.coarse, bounds[one], also, ZERO, leaves, found)
        for one in range(len(bounds)):
            if index.shifts[bounds[one, SCALE]]:
                found = _sift(index, index.places, bounds[one], also, ZERO, leaves, found)
        for one in range(len(spared)):
            found = _sift(index, index.places, spared[one], also, ALL, leaves, found)
        for one in range(leaves, found):
            rows += popcount(index.masks[one])
        leaves = found
        if rows > most:
            break
    return leaves, rows


@inline
def _in_boxes(index: RowIndex, start: int, end: int, bounds: Array, found: int) -> int:
    """Add to the selection those of the next 64 leaves whose boxes meet the bounds."""
    near = ALL >> np.uint64(max(start + LEAF - end, 0))
    for one in range(len(bounds)):
        boxes = bounds[one, SCALE] * index.lows.shape[1] + start
        near &= load(index.highs, boxes, LEAF) >= bounds[one, LOW]
        near &= load(index.lows, boxes, LEAF) <= bounds[one, HIGH]
    while near:
        leaf = start + lowest(near)
        index.leaves[found], index.masks[found] = leaf, index.present[leaf]
        found, near = found + 1, near & (near - ONE)
    return found


@inline
def _in_narrow_range(index: RowIndex, bounds: Array, also: int) -> int:
    """Select the rows between two bounds on one scale, if they are few. Returns how many, or -1.

    Such a thin slice cuts through many boxes.
    """
    room = len(index.leaves) // 4
    for one in range(len(bounds)):
        scale, low = bounds[one, SCALE], bounds[one, LOW]
        for other in range(len(bounds) if index.shifts[scale] else 0):
            high = bounds[other, HIGH]
            if bounds[other, SCALE] != scale or high - low > room:
                continue
            cells, ordered = index.places[scale], index.by_place[scale]
            gaps = _count_below(cells, ordered, UNKNOWN + 1) if also == UNKNOWN else 0
            first = _count_below(cells, ordered, low)
            count = gaps + _count_below(cells, ordered, high + 1) - first
            if count <= room:
                for found in range(count):
                    position = ordered[found if found < gaps else first + found - gaps]
                    index.leaves[found], index.masks[found] = position // LEAF, bit(position)
                return count
    return -1


@inline
def _count_below(cells: Array, ordered: Array, place: int) -> int:
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if cells[ordered[middle]] < place else (low, middle)
    return low


@inline
def _sift(
    index: RowIndex, table: Array, bound: Array, also: int, flip: np.uint64, first: int, end: int
) -> int:
    """Keep in a part of the selection what meets a bound or, with `flip`, what does not.

    `table` is the places, or their leading bytes, by which a few rows too many are kept.
    """
    shift, top = (index.shifts[bound[SCALE]], 255) if table.itemsize == 1 else (0, HIGHEST)
    low, high = bound[LOW] >> shift, min(bound[HIGH] >> shift, top)
    start, gaps = bound[SCALE] * table.shape[1], ALL if also == UNKNOWN else ZERO
    kept = np.uint64(first)
    for one in range(np.uint64(first), np.uint64(end)):  # unsigned, so never counted from the end
        leaf = index.leaves[one]
        cells = load(table, start + leaf * LEAF, LEAF)
        meets = (cells >= low) & (cells <= high) | (cells == UNKNOWN) & gaps
        mask = index.masks[one] & (meets ^ flip)
        index.leaves[kept], index.masks[kept] = leaf, mask
        kept += np.uint64(mask != ZERO)
    return np.int64(kept)  # type: ignore[return-value]
