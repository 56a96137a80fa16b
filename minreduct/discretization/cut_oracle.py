"""The oracle whose attributes are all the cuts of a table's numeric columns.

No cut is stored as a column. The cuts that part two rows are one run of cuts in each column, from
the lower of their levels to the higher, so a pair's set is written straight from their codes.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from minreduct.compiled.kernels import kernel
from minreduct.compiled.words import ALL
from minreduct.cover.constraints import CONSTRAINTS_PER_ANSWER, Constraints
from minreduct.cover.oracle import Gain, MonotoneOracle
from minreduct.discretization.unparted import Rows, unparted_pairs
from minreduct.support.bits import Array, Indices, Mask, Words, word_count
from minreduct.support.runtime import checkpoint, lazy, spread
from minreduct.table import Column

_SHORTLIST = 1024
"""The pairs among which the nearest are taken as constraints."""
_MOST_COUNTED_CELLS = 1 << 22
"""Pairs times columns, where missing cells call for counting pair by pair: about 0.1 s."""


class CutOracle(MonotoneOracle):
    """Cut `starts[c] + k` lies between levels k and k + 1 of column c. Equal rows are merged."""

    def __init__(
        self, numeric: Sequence[Column], nominal: Sequence[Column], classes: Array
    ) -> None:
        every = [*(column.codes for column in (*numeric, *nominal)), classes]
        _, rows, self._counts = np.unique(_blocks(every), return_index=True, return_counts=True)
        ranks = np.bincount(classes).argsort(kind="stable").argsort().astype(np.int32)
        self._columns = np.array([column.codes[rows] for column in numeric])
        self.rows = Rows(np.ascontiguousarray(self._columns.T), ranks[classes[rows]])
        self._labels = np.array([one.codes[rows] for one in nominal], np.int32).reshape(
            -1, len(rows)
        )
        self._given = _bits(self._labels)
        self._has_missing = any(column.has_missing for column in (*numeric, *nominal))
        self.starts = np.cumsum([0, *(len(column.levels) - 1 for column in numeric)])
        self.width = int(self.starts[-1])
        self.effort = 200_000 + 400 * len(rows) + 4 * self.width

    def located(self, chosen: Mask) -> tuple[Indices, Indices]:
        """The column of each chosen cut, and the code of the level below it."""
        cuts = np.flatnonzero(chosen)
        columns = self.starts.searchsorted(cuts, "right") - 1
        return columns, cuts - self.starts[columns]

    def pairs(self, chosen: Mask, most: int) -> Array:
        return unparted_pairs(self.rows, np.vstack([self._given, _bits(self._bins(chosen))]), most)

    def sufficient(self, chosen: Mask) -> bool:
        return len(self.pairs(chosen, 1)) == 0

    def missed(self, chosen: Mask) -> Constraints:
        lows, highs = self._runs(self.pairs(chosen, _SHORTLIST))
        nearest = np.argsort((highs - lows).sum(axis=1), kind="stable")[:CONSTRAINTS_PER_ANSWER]
        sets = np.zeros((len(nearest), word_count(self.width)), np.uint64)
        _write_sets(lows[nearest], highs[nearest], sets)
        return sets

    def gains(self, chosen: Mask) -> Sequence[Gain]:
        """The pairs that each cut would part: Nguyen's discernibility.

        With missing cells they are counted one by one. If there are too many for that, the pairs
        with the same cells missing make up for the rest.
        """
        if not self._has_missing:
            return [self._within_blocks(chosen).take]
        most = max(_MOST_COUNTED_CELLS // len(self._columns), 1)
        pairs = self.pairs(chosen, most)
        changes = np.zeros(self.width + 1, np.int64)
        _mark_runs(self.rows.codes, self._counts, self.starts, pairs, changes)
        counts = changes.cumsum()[:-1]
        return [(counts if len(pairs) < most else counts + self._within_blocks(chosen)).take]

    def ranking(self) -> Indices:
        (gain,) = self.gains(np.zeros(self.width, np.bool_))
        return np.argsort(-gain(np.arange(self.width)), kind="stable")

    def helps(self, chosen: Mask, attribute: int) -> bool:
        return bool(self.gains(chosen)[0](np.array([attribute]))[0] > 0)

    def _bins(self, chosen: Mask) -> Array:
        """For each column with a chosen cut, the bin of each row, or -1 for a missing cell."""
        cuts, columns = np.flatnonzero(chosen), np.unique(self.located(chosen)[0])
        codes, starts = self._columns[columns], self.starts[columns, None]
        before = np.arange(len(cuts) + 1, dtype=np.int32).repeat(np.diff([-1, *cuts, self.width]))
        return np.where(codes < 0, -1, before.take(codes + starts) - before[starts])

    def _runs(self, pairs: Array) -> tuple[Array, Array]:
        """For each pair and column, the start and the end of the run of cuts that part it."""
        firsts, seconds = self.rows.codes[pairs.T]
        lows = np.minimum(firsts, seconds)
        highs = np.where(lows < 0, 0, np.maximum(firsts, seconds))
        return lows.clip(0) + self.starts[:-1], highs + self.starts[:-1]

    @lazy
    def _orders(self) -> list[Array]:
        """For each column, the rows that have a value, in its order."""
        return spread(
            lambda codes: codes.argsort()[(codes < 0).sum() :].astype(np.int32), list(self._columns)
        )

    def _within_blocks(self, chosen: Mask) -> Array:
        """For each cut, the pairs that it parts among rows with the same labels and bins."""
        blocks = _blocks([np.zeros(len(self._counts), np.int8), *self._labels, *self._bins(chosen)])
        members = np.column_stack(
            [blocks, len(blocks) + _blocks([blocks, self.rows.classes]), self._counts]
        ).astype(np.int32)
        gains, orders = np.empty(self.width, np.int64), self._orders

        def count(column: int) -> None:
            part = gains[self.starts[column] : self.starts[column + 1]]
            tallies = np.zeros(2 * len(blocks), np.int32)
            _count_parted(orders[column], self._columns[column], members, tallies, part)

        spread(count, range(len(orders)))
        return gains


def _bits(columns: Array) -> Array:
    """Columns of codes as sides. Two codes differ when one of their bits does."""
    largest = columns.max(axis=1, initial=0)
    places, bits = np.nonzero(largest[:, None] >> np.arange(31))
    codes = columns[places]
    above = (codes >> bits.astype(np.int32)[:, None] & 1).astype(np.int8)
    return np.asarray((2 * above - 1) * (codes >= 0))


def _blocks(columns: Sequence[Array]) -> Indices:
    """A number for each row, which is shared by the rows that are equal in all the columns."""
    keys, count = np.zeros(len(columns[0]), np.int64), 1
    for codes in columns:
        checkpoint()
        levels = int(codes.max()) + 2
        if count * levels >= 1 << 62:
            keys, count = pd.factorize(keys)[0], len(keys)
        keys, count = keys * levels + codes + 1, count * levels
    return np.asarray(pd.factorize(keys)[0])


@kernel
def _count_parted(order: Array, codes: Array, members: Array, tallies: Array, gains: Array) -> None:
    """Move the rows below the cut one by one.

    `members` gives each row's block, its kin (those of its class in the block) and its copies. For
    blocks and kin, `tallies` holds the rows above the cut less those below.
    """
    for row in order:
        tallies[members[row, 0]] += members[row, 2]
        tallies[members[row, 1]] += members[row, 2]
    parted = 0
    for row in order:
        block, kin, weight = members[row, 0], members[row, 1], members[row, 2]
        parted += np.int64(weight) * (tallies[block] - tallies[kin])
        tallies[block] -= 2 * weight
        tallies[kin] -= 2 * weight
        if codes[row] < len(gains):
            gains[codes[row]] = parted


@kernel
def _mark_runs(codes: Array, copies: Array, starts: Array, pairs: Array, changes: Array) -> None:
    """Add each pair's weight at the start of each of its runs, and take it off at the end."""
    for pair in range(len(pairs)):
        x, y = pairs[pair, 0], pairs[pair, 1]
        weight = copies[x] * copies[y]
        for column in range(codes.shape[1]):
            low = min(codes[x, column], codes[y, column])
            if low >= 0:
                changes[starts[column] + low] += weight
                changes[starts[column] + max(codes[x, column], codes[y, column])] -= weight


@kernel
def _write_sets(lows: Array, highs: Array, sets: Words) -> None:
    for pair in range(len(sets)):
        for column in range(lows.shape[1]):
            low, high = lows[pair, column], highs[pair, column]
            while low < high:
                count = min(high - low, 64 - (low & 63))
                sets[pair, low >> 6] |= ALL >> np.uint64(64 - count) << np.uint64(low & 63)
                low += count
