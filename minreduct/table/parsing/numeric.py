"""Codes for arrays of numbers, by the cheapest route that their type allows."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minreduct.table.column import MISSING, objects, renumbered, without_unused
from minreduct.table.parsing.cells import EXACT_FLOATS, Number

Coded = tuple[NDArray[np.int32], NDArray[Any]]


def code_numbers(values: NDArray[Any]) -> Coded:
    """Codes and ascending levels. NaN and NaT are missing cells; whole numbers get whole levels."""
    kind = values.dtype.kind
    if kind == "b":
        return without_unused(values.astype(np.intp), np.array([False, True]))
    if kind in "iu" and len(values):
        values = np.ascontiguousarray(values)
        lo, hi = int(values.min()), int(values.max())
        if hi - lo <= len(values) + 256 and hi < EXACT_FLOATS:
            offsets = values.astype(np.intp, copy=False)
            return without_unused(offsets - lo if lo else offsets, np.arange(lo, hi + 1))
    if kind == "f":
        values = values.astype(np.float64, copy=False)
    codes, levels = _by_sorting(values) if len(values) < 1000 else _by_hashing(values)
    if kind == "f" and _are_whole(levels):
        return codes, levels.astype(np.int64)
    if kind in "iu":
        may_overflow = levels.dtype == np.uint64
        return codes, exact_array(levels.tolist()) if may_overflow else levels.astype(np.int64)
    return codes, levels


def code_intervals(ends: NDArray[np.float64]) -> Coded:
    """Codes and levels for one `(lo, hi)` row per cell; a row of NaN is a missing cell."""
    codes, levels = _by_sorting(np.ascontiguousarray(ends + 0.0).view(np.complex128)[:, 0])
    return codes, np.column_stack([levels.real, levels.imag])


def exact_array(numbers: list[Number]) -> NDArray[Any]:
    """The plainest array that rounds none of the numbers."""
    largest = max((abs(one) for one in numbers if isinstance(one, int)), default=0)
    if all(isinstance(one, int) for one in numbers):
        return np.array(numbers, dtype=np.int64) if largest < 2**63 else objects(numbers)
    return np.array(numbers, dtype=np.float64) if largest <= EXACT_FLOATS else objects(numbers)


def _by_sorting(values: NDArray[Any]) -> Coded:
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
