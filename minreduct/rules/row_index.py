"""Finding the rows that meet some bounds, without looking at most of the others.

Rows are sorted along a Z-curve and dealt into *leaves* of 64, so a leaf's rows are alike and its
box rules most bounds out. Level 0 has all rows. Each further level has every eighth row of the one
before: an even sample, for choices that need no exact count.
"""

from typing import Any, NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.vectors import load
from minreduct.compiled.words import ALL, ONE, ZERO, lowest, popcount
from minreduct.rules.drafts import ABSENT, HIGH, HIGHEST, LOW, SCALE, UNKNOWN
from minreduct.support.bits import Array, Indices, Words, pack
from minreduct.support.runtime import checkpoint

LEAF = 64
"""One word has a bit for each row of a leaf."""
STEPS = 1 << 20
"""Leaves and rows that a kernel looks at between two checkpoints: some milliseconds' worth."""
_THINNING = 8
_CURVE_BITS = 62


class RowIndex(NamedTuple):
    places: Array
    """Indexed by scale, then by position. The last scale is the decision's."""
    by_row: Array
    """The same, by position and then by scale, for reading scattered rows."""
    coarse: Array
    shifts: Indices
    """The leading byte of each place, and for each scale the bits that this leaves out. A leaf's
    bytes are one cache line, and most leaves that a box lets through fail on them."""
    lows: Array
    highs: Array
    """The boxes, by scale and then by leaf."""
    present: Words
    """The positions of each leaf that hold a row."""
    levels: Indices
    """The first leaf of each level, and the end of the last."""
    rows: Indices
    """The row at each position of level 0."""
    leaves: Indices
    masks: Words
    """The latest selection: some leaves, and the positions in each."""

    @classmethod
    def of(cls, places: Array) -> "RowIndex":
        samples = [np.argsort(_curve(places), kind="stable")]
        while len(samples[-1]) > LEAF * _THINNING // 2:
            samples.append(samples[-1][::_THINNING])
        # Padding repeats a level's last row, which leaves the boxes as they are.
        padded = [np.pad(rows, (0, -len(rows) % LEAF), "edge") for rows in samples]
        present = [np.arange(len(a)) < len(b) for a, b in zip(padded, samples, strict=True)]
        checkpoint()
        cells = places.take(np.concatenate(padded), axis=1)
        by_leaf = cells.reshape(len(cells), -1, LEAF)
        lows, highs = by_leaf.min(axis=2), by_leaf.max(axis=2)
        highs[lows == UNKNOWN], lows[lows == UNKNOWN] = HIGHEST, ABSENT
        levels = np.cumsum([0, *(len(rows) // LEAF for rows in padded)])
        lows, highs = np.pad([lows, highs], ((0, 0), (0, 0), (0, LEAF)))  # room for whole vectors
        shifts = np.array([max(int(top).bit_length() - 8, 0) for top in cells.max(axis=1)], np.intp)
        return cls(
            cells,
            np.ascontiguousarray(cells.T),
            (cells >> shifts[:, None].astype(np.int32)).astype(np.uint8),
            shifts,
            lows,
            highs,
            pack(np.concatenate(present).reshape(-1, LEAF)).ravel(),
            levels,
            samples[0],
            np.empty(levels[1], np.intp),
            np.empty(levels[1], np.uint64),
        )


def _curve(places: Array) -> Array:
    """A key for each row that interleaves the leading bits of its places."""
    queue = []
    for cells in places[:-1][:_CURVE_BITS]:
        checkpoint()
        ranks = cells.astype(np.int64) // 2 - cells.min() // 2
        count = int(ranks.max()) + 1
        bits = (count - 1).bit_length()
        queue.append(((ranks << bits) // count, bits))
    key, room = np.zeros(places.shape[1], np.int64), _CURVE_BITS
    for depth in range(1, _CURVE_BITS):
        for stretched, bits in queue:
            if depth <= bits and room:
                checkpoint()
                key, room = key << 1 | stretched >> (bits - depth) & 1, room - 1
    return key


@inline
def within(index: RowIndex, leaf: int, scale: int, low: int, high: int) -> np.uint64:
    """The positions of a leaf that meet a bound."""
    cells = load(index.places, scale * index.places.shape[1] + leaf * LEAF, LEAF)
    return (cells >= low) & (cells <= high)


@inline
def meeting(index: RowIndex, leaf: int, bounds: Array, one: int, also: int) -> np.uint64:
    """The positions of a leaf that meet one of the bounds, or stand at the place `also`."""
    cells = load(index.places, bounds[one, SCALE] * index.places.shape[1] + leaf * LEAF, LEAF)
    return (cells >= bounds[one, LOW]) & (cells <= bounds[one, HIGH]) | (cells == also)


@inline
def _maybe_meeting(index: RowIndex, leaf: int, bounds: Array, one: int, also: int) -> np.uint64:
    """As `meeting`, by the leading bytes: exact for a scale with no shift, else with a few more."""
    scale = bounds[one, SCALE]
    cells, shift = (
        load(index.coarse, scale * index.coarse.shape[1] + leaf * LEAF, LEAF),
        index.shifts[scale],
    )
    low, high = bounds[one, LOW] >> shift, min(bounds[one, HIGH] >> shift, 255)
    return (cells >= low) & (cells <= high) | (cells == also if also == UNKNOWN else ZERO)


@inline
def matching(index: RowIndex, bounds: Array) -> tuple[int, int]:
    """Select the rows that meet all bounds. Returns how many leaves and rows that is."""
    return select(index, np.int64(0), bounds, np.int64(HIGHEST), bounds[:0], len(index.rows))


@inline
def agreeing(index: RowIndex, leaves: int, conclusion: Array) -> int:
    """How many of the selected rows meet the conclusion, which is an array of one bound."""
    count = 0
    for one in range(leaves):
        count += popcount(
            index.masks[one] & meeting(index, index.leaves[one], conclusion, 0, HIGHEST)
        )
    return count


@kernel
def select(
    index: RowIndex, level: Any, bounds: Array, also: Any, spared: Array, most: int
) -> tuple[int, int]:
    """Select the rows of a level that meet each bound or stand at `also`, and meet no `spared` one.

    No cell stands at `HIGHEST`. It may stop once it has over `most` rows. Returns how many leaves
    and rows it selected. Pass constants as `np.int64`: each literal would compile it again.
    """
    leaves = rows = 0
    end = index.levels[level + 1]
    for start in range(index.levels[level], end, LEAF):
        near = ALL >> np.uint64(max(start + LEAF - end, 0))
        for one in range(len(bounds)):
            boxes = bounds[one, SCALE] * index.lows.shape[1] + start
            near &= load(index.highs, boxes, LEAF) >= bounds[one, LOW]
            near &= load(index.lows, boxes, LEAF) <= bounds[one, HIGH]
        while near:
            leaf = start + lowest(near)
            near &= near - ONE
            mask = index.present[leaf]
            for one in range(len(bounds)):
                mask &= _maybe_meeting(index, leaf, bounds, one, also)
            if mask == ZERO:
                continue
            for one in range(len(bounds)):
                if index.shifts[bounds[one, SCALE]]:
                    mask &= meeting(index, leaf, bounds, one, also)
            for one in range(len(spared)):
                mask &= ~meeting(index, leaf, spared, one, also)
            index.leaves[leaves], index.masks[leaves] = leaf, mask
            leaves += mask != ZERO
            rows += popcount(mask)
            if rows > most:
                return leaves, rows
    return leaves, rows
