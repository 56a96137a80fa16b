"""Putting new rows under a column."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minreduct.errors import MinreductError
from minreduct.table.column import Column, Kind, objects, renumbered
from minreduct.table.numeric import code_intervals, code_numbers, exact_array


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
    elif old.kind is Kind.NUMBER and (found := _among(old.levels, new.levels)) is not None:
        places, levels = found, old.levels
    else:
        code = code_numbers if old.kind is Kind.NUMBER else code_intervals
        ranks, levels = code(_chained(old.levels, new.levels))
        old_codes, places = renumbered(old_codes, ranks[:count]), ranks[count:]
    return old.recoded(np.concatenate([old_codes, renumbered(new.codes, places)]), levels)


def _time_kind(column: Column) -> str:
    kind = column.levels.dtype.kind
    return kind if kind in "mM" else ""


def _with_labels(old: NDArray[Any], new: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    known = dict(zip(old.tolist(), range(len(old)), strict=True))
    places = np.array([known.setdefault(label, len(known)) for label in new.tolist()])
    return places, old if len(known) == len(old) else objects(list(known))


def _among(old: NDArray[Any], new: NDArray[Any]) -> NDArray[Any] | None:
    """Where the new levels stand among the old, if all are there."""
    if old.dtype != new.dtype:
        return None
    places = old.searchsorted(new)
    return places if places[-1] < len(old) and (old[places] == new).all() else None


def _chained(old: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
    if old.dtype == new.dtype or old.dtype.kind in "mM":
        return np.concatenate([old, new])
    return exact_array(old.tolist() + new.tolist())
