"""Supervised cuts: split where the classes' entropy falls most, for as long as the split saves more
than it costs to describe (Fayyad and Irani, 1993)."""

import math
from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.support.bits import Array
from minreduct.support.runtime import checkpoint

_LEVEL = 32
"""A row's key is its level, shifted by this many bits, and its label."""
_LABEL = (1 << _LEVEL) - 1
_TIE = 1e-7
"""Nats. Sums that differ by less differ only by rounding, and the lowest such cut is taken."""


class _Tallies(NamedTuple):
    """A label is a class within a stratum. Row 0 counts below a cut, and row 1 above."""

    labels: Array
    strata: Array
    stratum_of: Array
    x_log_x: Array


class Splitter:
    """Finds cuts for columns of the same rows. A cut is named by the code of the level below it.

    With `strata`, classes are compared within each stratum, so a cut is judged by what it adds to
    them. Rows whose stratum or cell is missing take no part.
    """

    def __init__(self, classes: Array, strata: Array | None = None) -> None:
        strata = np.zeros_like(classes) if strata is None else strata
        self._class_count = int(classes.max(initial=0)) + 1
        self._labels = np.where(
            strata < 0, -1, strata.astype(np.int64) * self._class_count + classes
        )
        count, sizes = int(strata.max(initial=0)) + 1, np.arange(len(classes) + 1)
        self._tallies = _Tallies(
            np.zeros((2, count * self._class_count), np.int64),
            np.zeros((2, count), np.int64),
            np.arange(count).repeat(self._class_count),
            sizes * np.log(sizes.clip(1)),
        )

    def best(self, codes: Array) -> list[int]:
        """The best single cut, whether or not it pays; none if the column does not vary."""
        keys = self._keys(codes)
        place, _ = _best_cut(keys, self._tallies)
        return [int(keys[place - 1]) >> _LEVEL] if place else []

    def cuts(self, codes: Array, patient: bool = False) -> list[int]:
        """If `patient`, a cut that does not pay is made if the next on either side repays it.

        That finds a narrow band of one class, of which either edge alone shows little.
        """
        keys, found = self._keys(codes), []
        pending = [keys]
        while pending:
            checkpoint()
            rows = pending.pop()
            place, saving = _best_cut(rows, self._tallies)
            sides = rows[:place], rows[place:]
            if place and patient and saving <= 0:
                saving += sum(max(_best_cut(side, self._tallies)[1], 0) for side in sides)
            if place and saving > 0:
                found.append(int(rows[place - 1]) >> _LEVEL)
                pending += sides
        return sorted(found)

    def moved(self, codes: Array, cuts: list[int]) -> list[int]:
        """Each cut at the best place between its neighbours, if a cut there pays."""
        keys, limits = self._keys(codes), [-1, *cuts, int(codes.max())]
        for at in range(1, len(limits) - 1):
            start, stop = keys.searchsorted([limits[at + side] + 1 << _LEVEL for side in (-1, 1)])
            place, saving = _best_cut(keys[start:stop], self._tallies)
            if saving > 0:
                limits[at] = int(keys[start + place - 1]) >> _LEVEL
        return limits[1:-1]

    def _keys(self, codes: Array) -> Array:
        checkpoint()
        keys = codes.astype(np.int64) << _LEVEL | self._labels
        keys.sort()
        return keys[keys.searchsorted(0) :]


@kernel
def _best_cut(keys: Array, tallies: _Tallies) -> tuple[int, float]:
    """How many of the sorted rows lie below the best cut (0 if none), and the nats it saves."""
    labels, strata, stratum_of, x_log_x = tallies
    for side in range(2):
        for label in range(labels.shape[1]):
            labels[side, label] = 0
        for stratum in range(strata.shape[1]):
            strata[side, stratum] = 0
    for key in keys:
        labels[1, key & _LABEL] += 1
        strata[1, stratum_of[key & _LABEL]] += 1
    best, most, gain = 0, -1.0, 0.0
    for row in range(len(keys) - 1):
        label = keys[row] & _LABEL
        gain += _move_down(labels, label, x_log_x) - _move_down(strata, stratum_of[label], x_log_x)
        if gain > most + _TIE and keys[row] >> _LEVEL != keys[row + 1] >> _LEVEL:
            best, most = row + 1, gain
    if best == 0:
        return 0, 0.0
    for row in range(best, len(keys) - 1):
        labels[0, keys[row] & _LABEL] -= 1
        labels[1, keys[row] & _LABEL] += 1
    return best, most - math.log(len(keys) - 1) - _cost_of_classes(tallies)


@inline
def _move_down(counts: Array, place: int, x_log_x: Array) -> float:
    """Move one row below the cut. Returns the change in the sum of n log n."""
    below, above = counts[0, place], counts[1, place]
    counts[0, place], counts[1, place] = below + 1, above - 1
    return float(x_log_x[below + 1] - x_log_x[below] + x_log_x[above - 1] - x_log_x[above])


@inline
def _cost_of_classes(tallies: _Tallies) -> float:
    """The paper's delta, summed over the strata: the cost of describing each side's classes."""
    labels, strata, _, x_log_x = tallies
    class_count, cost = labels.shape[1] // strata.shape[1], 0.0
    for stratum in range(strata.shape[1]):
        for part in range(3):  # below, above, and both
            present, rows, total = 0, 0, 0.0
            for label in range(stratum * class_count, (stratum + 1) * class_count):
                count = labels[0, label] * (part != 1) + labels[1, label] * (part != 0)
                present, rows, total = present + (count > 0), rows + count, total + x_log_x[count]
            spread = present * (x_log_x[rows] - total) / max(rows, 1)
            if part < 2:
                cost += spread
            elif present:  # log(3^k - 2), which must not overflow
                cost += present * math.log(3) + math.log1p(-2 * 3.0**-present) - spread
    return cost
