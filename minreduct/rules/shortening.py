"""Keeping of a row's bounds only what shuts out the rows of other classes.

A row *opposes* a rule if it lacks the conclusion and meets each condition or has a missing cell
there. A shortened rule has no more opponents than the whole row had, so a rule from the positive
region has none.
"""

from math import inf, log
from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ONE, lowest
from minreduct.rules.drafts import HIGH, HIGHEST, LOW, LOWEST, SCALE, UNKNOWN
from minreduct.rules.row_index import LEAF, RowIndex, meeting, select
from minreduct.support.bits import Array


class Scratch(NamedTuple):
    positions: Array
    """Room for every row."""
    counts: Array
    """For the rows that disagree and those that agree, how many each bound admits."""


@inline
def put(bounds: Array, count: int, scale: int, low: int, high: int) -> int:
    """Write a bound after the first `count`. Returns the new count."""
    bounds[count, SCALE], bounds[count, LOW], bounds[count, HIGH] = scale, low, high
    return count + 1


@kernel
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
        gaps, rows = np.int64(UNKNOWN), 0
        leaves, _ = select(index, level, bounds[:count], gaps, bounds[:0], len(index.rows))
        for one in range(leaves):
            mask = index.masks[one]
            while mask:
                scratch.positions[rows] = index.leaves[one] * LEAF + lowest(mask)
                rows, mask = rows + 1, mask & (mask - ONE)
        while rows >= sample or level == 0:
            positions = scratch.positions[:rows]
            best = _best(index.by_row, positions, whole, conclusion, scratch.counts)
            if best < 0:
                break
            count, rows = (
                put(bounds, count, whole[best, SCALE], whole[best, LOW], whole[best, HIGH]),
                0,
            )
            for position in positions:
                scratch.positions[rows] = position
                rows += _admits(whole, best, index.by_row, position)
    return count


@inline
def _admits(bounds: Array, one: int, by_row: Array, position: int) -> bool:
    place = by_row[np.uint64(position), np.uint64(bounds[one, SCALE])]
    return (place >= bounds[one, LOW]) & (place <= bounds[one, HIGH]) | (place == UNKNOWN)


@inline
def _best(by_row: Array, positions: Array, whole: Array, conclusion: Array, counts: Array) -> int:
    """The bound with the best gain (that of Quinlan's FOIL) on some rows, or -1."""
    good = 0
    for bound in range(len(whole)):
        counts[0, bound] = counts[1, bound] = 0
    for position in positions:
        agrees = _admits(conclusion, 0, by_row, position)
        good += agrees
        admitted = counts[int(agrees)]
        for bound in range(len(whole)):
            admitted[bound] += _admits(whole, bound, by_row, position)
    best, best_gain, bad = -1, -inf, len(positions) - good
    purity = log(max(good, 1) / (max(good, 1) + bad))  # a sample may lack even the row itself
    for bound in range(len(whole)):
        bad_left, good_left = counts[0, bound], max(counts[1, bound], 1)
        if bad_left < bad:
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
    """Move the last bound's threshold out to the last value before an opponent that it bars."""
    last = len(bounds) - 1
    if bounds[last, LOW] != LOWEST and bounds[last, HIGH] != HIGHEST:
        return
    low, high = LOWEST, HIGHEST
    leaves, _ = _opponents(index, bounds[:last], conclusion, len(index.rows))
    for one in range(leaves):
        leaf = index.leaves[one]
        barred = index.masks[one] & ~meeting(index, leaf, bounds, last, UNKNOWN)
        while barred:
            place = index.places[bounds[last, SCALE], leaf * LEAF + lowest(barred)]
            barred &= barred - ONE
            if place > bounds[last, HIGH]:
                high = min(high, place - 2)
            elif place > LOWEST:
                low = max(low, place + 2)
    bounds[last, LOW], bounds[last, HIGH] = low, high
