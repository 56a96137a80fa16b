"""Putting new rows under a column."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minreduct.errors import MinreductError
from minreduct.support.names import Name
from minreduct.table.column import Column, Kind, objects, renumbered
from minreduct.table.parsing.cells import EXACT_FLOATS
from minreduct.table.parsing.numeric import code_intervals, code_numbers, exact_array


def joined(old: Column, new: Column) -> Column:
    """The old rows, then the new. Labels keep their codes; numbers are ranked afresh if need be."""
    if not len(old.levels) or not len(new.levels):
        known = new if len(new.levels) else old
        return known.recoded(np.concatenate([old.codes, new.codes]), known.levels)
    if old.kind is not new.kind or _time_kind(old) != _time_kind(new):
        raise MinreductError(
            f"Column {old.name!r} holds values such as {old.text(0)!r}, but the new rows have "
            f"{new.text(0)!r}. Give them in the same type."
        )
    old_codes, count = old.codes, len(old.levels)
    if old.kind is Kind.TEXT:
        places, levels = _with_labels(old.levels, new.levels)
    elif old.kind is Kind.NUMBER and _fits(new.levels, old.levels):
        old_codes, places, levels = _with_numbers(old, new.levels.astype(old.levels.dtype))
    else:
        code = code_numbers if old.kind is Kind.NUMBER else code_intervals
        ranks, levels = code(_chained(old.name, old.levels, new.levels))
        old_codes, places = renumbered(old_codes, ranks[:count]), ranks[count:]
    return old.recoded(np.concatenate([old_codes, renumbered(new.codes, places)]), levels)


def _time_kind(column: Column) -> str:
    kind = column.levels.dtype.kind
    return kind if kind in "mM" else ""


def _with_labels(old: NDArray[Any], new: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    labels = new.tolist()
    wanted = set(labels)
    known = {label: code for code, label in enumerate(old.tolist()) if label in wanted}
    fresh = [label for label in labels if label not in known]
    known.update((label, code) for code, label in enumerate(fresh, len(old)))
    levels = np.concatenate([old, objects(fresh)]) if fresh else old
    return np.array([known[label] for label in labels]), levels


def _fits(new: NDArray[Any], old: NDArray[Any]) -> bool:
    """Whether the old levels' type holds the new ones exactly."""
    if new.dtype == np.int64 and old.dtype == np.float64:
        return bool(new[0] >= -EXACT_FLOATS and new[-1] <= EXACT_FLOATS)
    return new.dtype == old.dtype


def _with_numbers(
    old: Column, new: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    places = old.levels.searchsorted(new)
    fresh = old.levels.take(places, mode="clip") != new
    if not fresh.any():
        return old.codes, places, old.levels
    levels = np.insert(old.levels, places[fresh], new[fresh])
    shifts = np.bincount(places[fresh], minlength=len(old.levels) + 1)[:-1].cumsum()
    return renumbered(old.codes, np.arange(len(shifts)) + shifts), levels.searchsorted(new), levels


def _chained(name: Name, old: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
    if old.dtype == new.dtype:
        return np.concatenate([old, new])
    if old.dtype.kind in "mM":  # NumPy would take the finer unit, in which the year 9999 overflows
        for unit in old.dtype, new.dtype, f"{old.dtype.kind}8[us]":
            first, second = old.astype(unit), new.astype(unit)
            if (first.astype(old.dtype) == old).all() and (second.astype(new.dtype) == new).all():
                return np.concatenate([first, second])
        raise MinreductError(
            f"Column {name!r} would mix nanoseconds with times too far off for them. "
            "Round the times to microseconds."
        )
    return exact_array(old.tolist() + new.tolist())
