"""Rows laid out so that those which meet some bounds are found without reading most others.

Rows are sorted along a Z-curve and dealt into *leaves* of 64, so a leaf's rows are alike and its
box rules most bounds out. Level 0 has all rows. Each further level has every eighth row of the one
before: an even sample, for choices that need no exact count.
"""

from typing import NamedTuple

import numpy as np

from minreduct.rules.drafts import ABSENT, HIGHEST, UNKNOWN
from minreduct.support.bits import Array, Indices, Words, pack
from minreduct.support.runtime import checkpoint

LEAF = 64
"""One word has a bit for each row of a leaf."""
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
    by_place: Array
    """For each scale with a shift, the positions of level 0 in the order of their places."""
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
        by_place = np.empty(places.shape, np.int32)
        for scale in np.flatnonzero(shifts):
            checkpoint()
            by_place[scale] = np.argsort(cells[scale, : places.shape[1]])
        return cls(
            cells,
            np.ascontiguousarray(cells.T),
            _aligned((cells >> shifts[:, None].astype(np.int32)).astype(np.uint8)),
            shifts,
            by_place,
            lows,
            highs,
            pack(np.concatenate(present).reshape(-1, LEAF)).ravel(),
            levels,
            samples[0],
            np.empty(levels[1], np.intp),
            np.empty(levels[1], np.uint64),
        )


def _aligned(octets: Array) -> Array:
    """A copy that starts on a cache line."""
    room = np.empty(octets.size + LEAF, np.uint8)
    start = -room.ctypes.data % LEAF
    room[start : start + octets.size] = octets.ravel()
    return room[start : start + octets.size].reshape(octets.shape)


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
