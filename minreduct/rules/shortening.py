"""Keeping of a row's bounds only what shuts out the rows of other classes.

A row *opposes* a rule if it lacks the conclusion and meets each condition or has a missing cell
there. A shortened rule has no more opponents than the whole row had, so a rule from the positive
region has none.
"""

from math import inf, log
from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline
from minreduct.compiled.vectors import load
from minreduct.compiled.words import ALL, ONE, lowest, popcount
from minreduct.rules.drafts import HIGH, HIGHEST, LOW, LOWEST, SCALE, UNKNOWN
from minreduct.rules.row_index import LEAF, RowIndex
from minreduct.rules.selection import select
from minreduct.support.bits import Array, Words


class Scratch(NamedTuple):
    """The rows that bounds are picked on, gathered into words of 64."""

    tile: Array
    """One word's places, by scale."""
    admitted: Words
    """The rows that each bound of the whole row admits."""
    agreeing: Words
    left: Words
    """Those that the bounds picked so far admit."""

    @classmethod
    def of(cls, index: RowIndex) -> "Scratch":
        scales, words = len(index.places), len(index.leaves)
        tile, admitted = (
            np.zeros((scales, LEAF), np.int32),
            np.empty((2 * scales, words), np.uint64),
        )
        return cls(tile, admitted, np.empty(words, np.uint64), np.empty(words, np.uint64))


@inline
def put(bounds: Array, count: int, scale: int, low: int, high: int) -> int:
    """Write a bound after the first `count`. Returns the new count."""
    bounds[count, SCALE], bounds[count, LOW], bounds[count, HIGH] = scale, low, high
    return count + 1


@inline
def shorten(
    index: RowIndex, whole: Array, conclusion: Array, sample: int, bounds: Array, scratch: Scratch
) -> int:
    """Write bounds with the opponents of `whole`, of which none can be dropped or eased.

    Returns how many. They are picked by what they do to at least `sample` rows, or to all.
    """
    _, unavoidable = _opponents(index, whole, conclusion, len(index.rows))
    count = _pick(index, whole, conclusion, sample, bounds, scratch)
    for _ in range(count):
        _rotate(bounds[:count])
        count -= _opponents(index, bounds[: count - 1], conclusion, unavoidable)[1] <= unavoidable
    for _ in range(count):
        _rotate(bounds[:count])
        _ease(index, bounds[:count], conclusion)
    return count


@inline
def _opponents(index: RowIndex, bounds: Array, conclusion: Array, most: int) -> tuple[int, int]:
    return select(index, np.int64(0), bounds, np.int64(UNKNOWN), conclusion, most)


@inline
def _pick(
    index: RowIndex, whole: Array, conclusion: Array, sample: int, bounds: Array, scratch: Scratch
) -> int:
    """Add the best bound until none shuts out an opponent, going down to level 0 on the way."""
    count = 0
    for level in range(len(index.levels) - 2, -1, -1):
        if level and (index.levels[level + 1] - index.levels[level]) * LEAF < sample:
            continue
        gaps = np.int64(UNKNOWN)
        leaves, rows = select(index, level, bounds[:count], gaps, bounds[:0], len(index.rows))
        if level and rows < sample:
            continue
        words = _gather(index, leaves, rows, whole, conclusion, scratch)
        while rows >= sample or level == 0:
            best = _best(len(whole), words, rows, scratch)
            if best < 0:
                break
            count, rows = (
                put(bounds, count, whole[best, SCALE], whole[best, LOW], whole[best, HIGH]),
                0,
            )
            for word in range(words):
                scratch.left[word] &= scratch.admitted[best, word]
                rows += popcount(scratch.left[word])
    return count


@inline
def _gather(
    index: RowIndex, leaves: int, rows: int, whole: Array, conclusion: Array, scratch: Scratch
) -> int:
    """Pack the selected rows into the scratch. Returns how many words they take."""
    done = 0
    for one in range(leaves):
        mask = index.masks[one]
        while mask:
            cells, slot = index.by_row[index.leaves[one] * LEAF + lowest(mask)], done & LEAF - 1
            for scale in range(len(cells)):
                scratch.tile[scale, slot] = cells[scale]
            if slot == LEAF - 1 or done == rows - 1:
                word = done // LEAF
                scratch.left[word] = ALL >> np.uint64(LEAF - 1 - slot)
                scratch.agreeing[word] = _admitted(scratch.tile, conclusion, 0)
                for bound in range(len(whole)):
                    scratch.admitted[bound, word] = _admitted(scratch.tile, whole, bound)
            done, mask = done + 1, mask & (mask - ONE)
    return -(-rows // LEAF)


@inline
def _admitted(tile: Array, bounds: Array, one: int) -> np.uint64:
    cells = load(tile, bounds[one, SCALE] * LEAF, LEAF)
    return (cells >= bounds[one, LOW]) & (cells <= bounds[one, HIGH]) | (cells == UNKNOWN)


@inline
def _best(bounds: int, words: int, rows: int, scratch: Scratch) -> int:
    """The bound with the best gain (that of Quinlan's FOIL) on the rows left, or -1."""
    good = 0
    for word in range(words):
        good += popcount(scratch.left[word] & scratch.agreeing[word])
    best, best_gain, bad = -1, -inf, rows - good
    purity = log(max(good, 1) / (max(good, 1) + bad))  # a sample may lack even the row itself
    for bound in range(bounds if bad else 0):
        good_left = bad_left = 0
        for word in range(words):
            left = scratch.left[word] & scratch.admitted[bound, word]
            good_left += popcount(left & scratch.agreeing[word])
            bad_left += popcount(left & ~scratch.agreeing[word])
        if bad_left < bad:
            good_left = max(good_left, 1)
            gain = good_left * (log(good_left / (good_left + bad_left)) - purity)
            if gain > best_gain:
                best, best_gain = bound, gain
    return best


@inline
def _rotate(bounds: Array) -> None:
    """Move the first bound to the end."""
    for one in range(1, len(bounds)):
        for field in range(3):
            bounds[one - 1, field], bounds[one, field] = bounds[one, field], bounds[one - 1, field]


@inline
def _ease(index: RowIndex, bounds: Array, conclusion: Array) -> None:
    """Move the last bound's threshold out to the last value before an opponent that it bars.

    It comes in from the far end, so that each level leaves the next only a few rows to look at.
    """
    last = bounds[len(bounds) - 1]
    low, high = last[LOW], last[HIGH]
    if low != LOWEST and high != HIGHEST:
        return
    last[LOW], last[HIGH] = LOWEST, HIGHEST
    for level in range(len(index.levels) - 2, -1, -1):
        leaves, _ = select(index, level, bounds, np.int64(UNKNOWN), conclusion, len(index.rows))
        for one in range(leaves):
            mask = index.masks[one]
            while mask:
                place = index.places[last[SCALE], index.leaves[one] * LEAF + lowest(mask)]
                mask &= mask - ONE
                if place > high:
                    last[HIGH] = min(last[HIGH], place - 2)
                elif LOWEST < place < low:
                    last[LOW] = max(last[LOW], place + 2)
