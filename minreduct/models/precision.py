"""Differences between a column's numbers, in double precision but without losing small ones."""

from fractions import Fraction
from typing import Any

import numpy as np

from minreduct.support.bits import Array

_EXACT = 1 << 53
"""Whole numbers up to this are exact as floats."""
_PLAINLY_PRECISE = 1e5
"""Rounding a number this many times an interval's length stays well within the tolerance."""


def scaled(levels: Array) -> Array:
    """Ascending numbers as shares of their range."""
    if levels.dtype.kind == "f":
        halves = levels / (2 if max(-levels[0], levels[-1]) > 1e300 else 1)  # lest they overflow
        return (halves - halves[0]) / (halves[-1] - halves[0])
    offsets = _offsets(levels)
    return (offsets / offsets[-1]).astype(np.float64)


def unscaled(levels: Array, far: float) -> Array:
    """Points as far apart as the ascending numbers, or else over `far` apart. Times in seconds."""
    if levels.dtype.kind == "f":
        return levels
    offsets = _offsets(levels)
    unit: Any = 1
    if levels.dtype.kind in "mM":
        tick = np.ones(1, (levels[0] - levels[0]).dtype)[0]
        unit = np.timedelta64(1, "s") / tick
    if offsets[-1] > _EXACT:  # close the wide spaces, to keep the narrow ones
        widest = int(far * unit) + 1
        steps = [min(step, widest) for step in np.diff(offsets).tolist()]
        offsets = np.cumsum(np.array([0, *steps], object))
    return (offsets / unit).astype(np.float64)


def last_within(points: Array, limit: float) -> Array:
    """For each of some ascending points, the place of the last that is within a limit of it."""
    last = points.searchsorted(points + limit, "right") - 1
    return last - (points[last] - points > limit)  # the sum may have been rounded up


def moved(ends: Array, shifts: Array, lengths: Array) -> Array:
    """Keys that sort as the exact sums of ends and shifts do.

    Where rounding could matter beside the lengths, a key is complex: the sum, and what it lost.
    """
    sums = ends + shifts
    if (np.abs(ends) / _PLAINLY_PRECISE <= lengths)[lengths > 0].all():
        return sums
    absorbed = sums - ends
    return sums + 1j * ((ends - (sums - absorbed)) + (shifts - absorbed))  # Knuth's two-sum


def _offsets(levels: Array) -> Array:
    """Each whole number less the first, exactly."""
    if levels.dtype == object:
        return np.array([Fraction(level) for level in levels]) - Fraction(levels[0])
    whole = levels.astype(np.int64).view(np.uint64)
    return whole - whole[0]
