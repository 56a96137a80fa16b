"""What the rules that fire on a row say of its class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import kernel
from minreduct.compiled.words import ONE, lowest
from minreduct.rules.drafts import HIGH, LOW, Draft, Examples, Packed, place_of
from minreduct.rules.row_index import LEAF, RowIndex
from minreduct.rules.selection import STEPS, matching
from minreduct.support.bits import Array, Indices
from minreduct.support.runtime import checkpoint

NO_RULE = -1


class Verdicts(NamedTuple):
    """For each row, the places of the lowest and the highest class left, and the rules behind them.

    In a conflict the lowest is above the highest.
    """

    low: Array
    high: Array
    low_cause: Indices
    high_cause: Indices


def fire(drafts: Sequence[Draft], places: Array, classes: int) -> Verdicts:
    """Rules narrow a row's classes, but none that contradicts a more confident one."""
    rows = places.shape[1]
    starting = place_of(0), place_of(classes - 1), NO_RULE, NO_RULE
    verdicts = Verdicts(*(np.full(rows, value) for value in starting))
    if rows:
        index, packed = RowIndex.of(places), Packed.of(drafts)
        waiting = np.argsort(-packed.confidences, kind="stable")
        while len(waiting):
            checkpoint()
            waiting = waiting[_narrow(index, packed, waiting, verdicts) :]
    return verdicts


def marks(drafts: Sequence[Draft], examples: Examples, classes: int) -> Array:
    """1 for a row that the rules get right, 0 for one that they get wrong, and else NaN."""
    low, high, *_ = fire(drafts, examples.places, classes)
    return np.where(low == high, low == examples.places[-1], np.nan)


@kernel
def _narrow(index: RowIndex, rules: Packed, waiting: Indices, verdicts: Verdicts) -> int:
    """Apply the first of the waiting rules. Returns how many."""
    steps = 0
    for done in range(len(waiting)):
        if steps > STEPS:
            return done
        rule = waiting[done]
        bounds = rules.bounds[rules.starts[rule] : rules.starts[rule + 1]]
        low, high = rules.conclusions[rule, LOW], rules.conclusions[rule, HIGH]
        leaves, rows = matching(index, bounds)
        steps += rows + (len(bounds) + 1) * (leaves + index.levels[1] // LEAF)
        for one in range(leaves):
            mask = index.masks[one]
            while mask:
                row = index.rows[index.leaves[one] * LEAF + lowest(mask)]
                mask &= mask - ONE
                rival = rule
                if low > verdicts.high[row]:
                    rival = verdicts.high_cause[row]
                elif high < verdicts.low[row]:
                    rival = verdicts.low_cause[row]
                if rules.confidences[rival] > rules.confidences[rule]:
                    continue
                if low > verdicts.low[row]:
                    verdicts.low[row], verdicts.low_cause[row] = low, rule
                if high < verdicts.high[row]:
                    verdicts.high[row], verdicts.high_cause[row] = high, rule
    return len(waiting)
