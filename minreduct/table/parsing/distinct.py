"""The distinct cells of a raw column, so that each is looked at once."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minreduct.table.column import MISSING, Column, Kind, objects, renumbered, without_unused
from minreduct.table.parsing.raw import Cells, Factorised


def distinct(raw: Cells) -> tuple[NDArray[Any], NDArray[Any]]:
    """A code for each cell, and the distinct cells as they stand."""
    if isinstance(raw, Factorised):
        return raw
    if isinstance(raw, Column):
        is_interval = raw.kind is Kind.INTERVAL
        return raw.codes, objects(list(map(tuple, raw.levels))) if is_interval else raw.levels
    if isinstance(raw, pd.Categorical):
        return without_unused(raw.codes, _plain(raw.categories))
    if raw.dtype.kind == "S":
        raw = np.char.decode(raw, "latin-1")
    try:
        codes, values = pd.factorize(raw)
    except TypeError:  # lists and arrays can't be hashed
        codes, values = pd.factorize(objects([_hashable(cell) for cell in raw]))
    return codes, _plain(values)


def _plain(values: Cells) -> NDArray[Any]:
    array = np.asarray(values)
    return array if array.dtype.kind in "biufmM" else array.astype(object, copy=False)


def _hashable(cell: Any) -> Any:
    if isinstance(cell, list | tuple | np.ndarray):
        return tuple(_hashable(part) for part in cell)
    return str(cell) if cell.__hash__ is None else cell


def with_missing(
    codes: NDArray[Any], found: list[Any], is_missing: Callable[[Any], bool]
) -> tuple[NDArray[Any], list[Any]]:
    """The same column, with the texts that `is_missing` picks turned into missing cells."""
    missing = [isinstance(cell, str) and is_missing(cell) for cell in found]
    if not any(missing):
        return codes, found
    known = ~np.array(missing)
    kept = [cell for cell, absent in zip(found, missing, strict=True) if not absent]
    return renumbered(codes, np.where(known, known.cumsum() - 1, MISSING)), kept
