"""Codes for arrays of numbers, by the cheapest route that their type allows."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minreduct.table.column import MISSING, objects, renumbered, without_unused
from minreduct.table.parsing.cells import EXACT_FLOATS, Number

Coded = tuple[NDArray[np.int32], NDArray[Any]]

_TENS = np.array([10**power for power in range(23)], np.float64)
_SAMPLE = 1000
"""Enough values to tell whether most differ, and too few for a sort of them to count."""


def code_numbers(values: NDArray[Any]) -> Coded:
    """Codes and ascending levels. NaN and NaT are missing cells; whole numbers get whole levels."""
    kind = values.dtype.kind
    if not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder())
    if kind == "b":
        return without_unused(values.astype(np.intp), np.array([False, True]))
    if kind in "iu" and len(values):
        values = np.ascontiguousarray(values)
        lo, hi = int(values.min()), int(values.max())
        if hi - lo <= len(values) + 256 and hi < EXACT_FLOATS:
            offsets = values.astype(np.intp, copy=False)
            return without_unused(offsets - lo if lo else offsets, np.arange(lo, hi + 1))
    if kind == "f":
        values = as_float64(values)
    codes, levels = _ranked(values)
    if kind == "f" and _are_whole(levels):
        return codes, levels.astype(np.int64)
    if kind in "iu":
        may_overflow = levels.dtype == np.uint64
        return codes, exact_array(levels.tolist()) if may_overflow else levels.astype(np.int64)
    return codes, levels


def code_intervals(ends: NDArray[np.float64]) -> Coded:
    """Codes and levels for one `(lo, hi)` row per cell; a row of NaN is a missing cell."""
    (lows, _), (highs, distinct) = _ranked(ends[:, 0] + 0.0), _ranked(ends[:, 1] + 0.0)
    pairs = lows * float(len(distinct)) + highs
    pairs[lows == MISSING] = np.nan
    codes, distinct = _ranked(pairs)
    rows = np.empty(len(distinct) + 1, np.intp)
    rows[codes] = np.arange(len(codes))
    return codes, ends.take(rows[:-1], axis=0)


def as_float64(values: NDArray[Any]) -> NDArray[np.float64]:
    """A narrow float becomes the decimal that it prints as: float32's 0.1 is float64's 0.1."""
    if values.dtype.kind != "f" or values.dtype.itemsize >= 8:
        return np.ascontiguousarray(values, np.float64)
    if values.dtype.itemsize == 2:
        return values.astype(str).astype(np.float64)
    wide = values.astype(np.float64)
    places = np.flatnonzero(np.isfinite(wide) & (wide != 0))
    exponents = np.floor(np.log10(np.abs(wide[places]))).astype(np.intp)
    far = np.abs(exponents) > 13  # there, the powers of ten below would not be exact
    wide[places[far]] = values[places[far]].astype(str).astype(np.float64)
    places, exponents = places[~far], exponents[~far]
    for digits in range(6, 10):  # every float32 has a decimal of at most 9 digits
        shifts = digits - 1 - exponents
        up, down = _TENS[np.maximum(shifts, 0)], _TENS[np.maximum(-shifts, 0)]
        rounded = np.rint(wide[places] * up / down) * down / up
        fits = rounded.astype(np.float32) == values[places]
        wide[places[fits]] = rounded[fits]
        places, exponents = places[~fits], exponents[~fits]
    return wide


def exact_array(numbers: list[Number]) -> NDArray[Any]:
    """The plainest array that rounds none of the numbers."""
    largest = max((abs(one) for one in numbers if isinstance(one, int)), default=0)
    if all(isinstance(one, int) for one in numbers):
        return np.array(numbers, dtype=np.int64) if largest < 2**63 else objects(numbers)
    return np.array(numbers, dtype=np.float64) if largest <= EXACT_FLOATS else objects(numbers)


def _ranked(values: NDArray[Any]) -> Coded:
    if len(values) < _SAMPLE:
        return _by_searching(values)
    if values.dtype == np.float64:
        sample = np.sort(values[:: len(values) // _SAMPLE])
        if np.count_nonzero(sample[1:] > sample[:-1]) > 0.8 * np.count_nonzero(sample == sample):
            return _by_sorting(values)
    return _by_hashing(values)


def _by_sorting(values: NDArray[np.float64]) -> Coded:
    """For floats that mostly differ."""
    if (absent := np.isnan(values)).any():
        codes = np.full(len(values), MISSING, np.int32)
        codes[~absent], levels = _ranked(values[~absent])
        return codes, levels
    # A sort is several times faster than an argsort, so each value's place takes its last bits.
    last = (1 << len(values).bit_length()) - 1
    keys = values.view(np.int64) >> 63
    keys &= np.iinfo(np.int64).max
    keys ^= values.view(np.int64)  # whole numbers in the order of the floats
    keys &= ~last
    keys |= np.arange(len(values))
    keys.sort()
    keys &= last
    ordered = values.take(keys)
    if (ordered[1:] < ordered[:-1]).any():  # some differ only in those bits
        mended = ordered.argsort(kind="stable")
        keys, ordered = keys.take(mended), ordered.take(mended)
    fresh = np.concatenate([[True], ordered[1:] != ordered[:-1]])
    codes = np.empty(len(values), np.int32)
    if fresh.all():
        codes[keys] = np.arange(len(values), dtype=np.int32)
        return codes, ordered
    codes[keys] = fresh.cumsum(dtype=np.int32) - 1
    return codes, ordered[fresh]


def _by_searching(values: NDArray[Any]) -> Coded:
    ordered = np.sort(values)
    fresh = ordered == ordered  # false for NaN and NaT
    fresh[1:] &= ordered[1:] != ordered[:-1]
    levels = ordered[fresh]
    codes = levels.searchsorted(values).astype(np.int32)
    if len(values) and ordered[-1] != ordered[-1]:
        codes[values != values] = MISSING
    return codes, levels


def _by_hashing(values: NDArray[Any]) -> Coded:
    codes, distinct = pd.factorize(values, size_hint=1024)
    order = distinct.argsort()
    ranks = np.empty(len(order), dtype=np.int32)
    ranks[order] = np.arange(len(order))
    return renumbered(codes, ranks), distinct[order]


def _are_whole(levels: NDArray[np.float64]) -> bool:
    if not len(levels) or not levels[0].is_integer():
        return False
    return max(-levels[0], levels[-1]) <= EXACT_FLOATS and bool((levels == levels.round()).all())
