"""The distinct cells of a raw column, so that each is looked at once."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from minreduct.support.runtime import checkpoint
from minreduct.table.column import MISSING, Column, Kind, objects, renumbered, without_unused
from minreduct.table.parsing import cells
from minreduct.table.parsing.bulk import Texts, is_texts
from minreduct.table.parsing.raw import Cells, Factorised

Result = TypeVar("Result")

_CELLS_AT_ONCE = 20_000
"""At some microseconds for each, a small part of the second within which a time limit is kept."""


def distinct(raw: Cells) -> tuple[NDArray[Any], NDArray[Any]]:
    """A code for each cell, and the distinct cells as they stand."""
    if isinstance(raw, Factorised):
        return without_unused(*raw)
    if isinstance(raw, Column):
        is_interval = raw.kind is Kind.INTERVAL
        return raw.codes, objects(list(map(tuple, raw.levels))) if is_interval else raw.levels
    if isinstance(raw, pd.Categorical):
        return without_unused(raw.codes, _plain(raw.categories))
    if is_texts(raw):
        places, texts = distinct_texts(raw)
        return places, texts.to_numpy(zero_copy_only=False)
    try:
        codes, values = pd.factorize(raw)
    except (TypeError, UnicodeError):  # lists and sets have no hash, and surrogates no UTF-8
        codes, values = pd.factorize(objects(each(_hashable, raw)))
    return codes, _plain(values)


def distinct_texts(texts: Texts) -> tuple[NDArray[np.int32], Texts]:
    coded = texts.dictionary_encode()
    coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
    codes = coded.indices.fill_null(MISSING) if coded.null_count else coded.indices
    return codes.to_numpy(), coded.dictionary


def each(function: Callable[[Any], Result], values: Sequence[Any] | NDArray[Any]) -> list[Result]:
    """`function` of each value. Many of them are taken in slices, which keep the time limit."""
    results = list(map(function, values[:_CELLS_AT_ONCE]))
    for start in range(_CELLS_AT_ONCE, len(values), _CELLS_AT_ONCE):
        checkpoint()
        results += map(function, values[start : start + _CELLS_AT_ONCE])
    return results


def with_missing(
    codes: NDArray[Any], found: list[Any], is_missing: Callable[[str], bool]
) -> tuple[NDArray[Any], list[Any]]:
    """The same column, with the texts that `is_missing` picks turned into missing cells."""
    missing = each(lambda cell: isinstance(cell, str) and is_missing(cell), found)
    if not any(missing):
        return codes, found
    known = ~np.array(missing)
    kept = [cell for cell, absent in zip(found, missing, strict=True) if not absent]
    return renumbered(codes, np.where(known, known.cumsum() - 1, MISSING)), kept


def _plain(values: Cells) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind in "biufmM":
        return array
    if pd.api.types.infer_dtype(array) == "bytes":  # as SciPy reads ARFF, and pandas SAS
        return objects(each(lambda cell: cell.decode("latin-1"), array))
    return array.astype(object, copy=False)


def _hashable(cell: Any) -> Any:
    if isinstance(cell, str):
        return cells.tidy(cell)
    if isinstance(cell, np.ndarray) and not cell.ndim:
        return _hashable(cell[()])
    if isinstance(cell, list | np.ndarray):
        return cells.Listed(map(_hashable, cell))
    if isinstance(cell, tuple):
        return tuple(map(_hashable, cell))
    if isinstance(cell, set):
        return frozenset(cell)
    return str(cell) if cell.__hash__ is None else cell
