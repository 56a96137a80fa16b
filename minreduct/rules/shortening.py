"""Keeping of a row's bounds only what shuts out the rows of other classes.

A row *opposes* a rule if it lacks the conclusion and meets each condition or has a missing cell
there. A shortened rule has no more opponents than the whole row had, so a rule from the positive
region has none.
"""

from math import inf, log

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ONE, lowest, popcount
from minreduct.rules.drafts import HIGH, HIGHEST, LOW, LOWEST, SCALE, UNKNOWN
from minreduct.rules.row_index import LEAF, RowIndex, agreeing, meeting, select
from minreduct.support.bits import Array


@inline
def put(bounds: Array, count: int, scale: int, low: int, high: int) -> int:
    """Write a bound after the first `count`. Returns the new count."""
    bounds[count, SCALE], bounds[count, LOW], bounds[count, HIGH] = scale, low, high
    return count + 1


@kernel
def shorten(index: RowIndex, whole: Array, conclusion: Array, sample: int, bounds: Array) -> int:
    """Write bounds with the opponents of `whole`, of which none can be dropped or eased.

    Returns how many. They are picked by what they do to at least `sample` rows, or to all.
    """
    _, unavoidable = _opponents(index, whole, conclusion, len(index.rows))
    count = _pick(index, whole, conclusion, sample, bounds)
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
def _pick(index: RowIndex, whole: Array, conclusion: Array, sample: int, bounds: Array) -> int:
    """Add the best bound until none shuts out an opponent, going down to level 0 on the way."""
    count, level = 0, len(index.levels) - 2
    while level >= 0:
        leaves, rows = select(
            index, level, bounds[:count], np.int64(UNKNOWN), bounds[:0], len(index.rows)
        )
        best = _best(index, leaves, rows, whole, conclusion) if rows >= sample or not level else -1
        if best < 0:
            level -= 1
        else:
            count = put(bounds, count, whole[best, SCALE], whole[best, LOW], whole[best, HIGH])
    return count


@inline
def _best(index: RowIndex, leaves: int, rows: int, whole: Array, conclusion: Array) -> int:
    """The bound with the best gain (that of Quinlan's FOIL) on the selected rows, or -1."""
    good = agreeing(index, leaves, conclusion)
    best, best_gain, bad = -1, -inf, rows - good
    if bad == 0:
        return best
    purity = log(max(good, 1) / (max(good, 1) + bad))  # a sample may lack even the row itself
    for bound in range(len(whole)):
        left = bad_left = 0
        for one in range(leaves):
            leaf = index.leaves[one]
            mask = index.masks[one] & meeting(index, leaf, whole, bound, UNKNOWN)
            left += popcount(mask)
            bad_left += popcount(mask & ~meeting(index, leaf, conclusion, 0, UNKNOWN))
        good_left = max(left - bad_left, 1)
        gain = good_left * (log(good_left / (good_left + bad_left)) - purity)
        if bad_left < bad and gain > best_gain:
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
