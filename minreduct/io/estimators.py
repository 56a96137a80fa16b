"""X and y, as scikit-learn hands them to an estimator and takes them back."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from minreduct.errors import MinreductError
from minreduct.support.bits import Array
from minreduct.support.names import Name
from minreduct.support.runtime import checkpoint
from minreduct.table import Column, Kind
from minreduct.table.parsing.frames import from_memory
from minreduct.table.parsing.raw import Cells, Raw, check_size


def is_frame(X: Any) -> bool:
    """Whether it is a pandas or Polars frame."""
    return isinstance(X, pd.DataFrame) or hasattr(X, "get_columns")


def from_sparse(matrix: Any) -> Raw:
    """Column by column, in a byte or two for each cell, so that no dense copy is made."""
    check_size(*matrix.shape)
    matrix, columns = matrix.copy(), dict[Name, Cells]()
    matrix.sum_duplicates()
    for place in range(matrix.shape[1]):
        checkpoint()
        stored = slice(matrix.indptr[place], matrix.indptr[place + 1])
        rows = matrix.indices[stored]
        zero = np.zeros(int(len(rows) < matrix.shape[0]), matrix.dtype)
        values, found = np.unique(np.append(matrix.data[stored], zero), return_inverse=True)
        codes = np.full(matrix.shape[0], found[-1], np.min_scalar_type(-len(values)))
        codes[rows] = found[: len(rows)]
        columns[place] = Column(place, Kind.NUMBER, codes, values)
    return Raw(columns, pd.RangeIndex(matrix.shape[0]))


def add_decision(raw: Raw, X: Any, y: Any) -> Name:
    """Put y beside the other columns, row for row. Returns its name."""
    decision = getattr(y, "name", None) or "y"
    while decision in raw.columns:
        decision = f"{decision}_"
    is_series = hasattr(y, "to_frame") and np.ndim(y) == 1
    labels = from_memory(y.to_frame() if is_series else pd.DataFrame(column_or_1d(y, warn=True)))
    if len(labels.index) != len(raw.index):
        raise MinreductError(f"X has {len(raw.index):,} rows, but y has {len(labels.index):,}.")
    if isinstance(X, pd.DataFrame) and isinstance(y, pd.Series | pd.DataFrame):
        _check_order(X.index, y.index)
    (raw.columns[decision],) = labels.columns.values()
    return decision


def _check_order(one: pd.Index, other: pd.Index) -> None:
    if not one.equals(other) and set(one) == set(other):
        warnings.warn(
            "X and y have the same row labels in different orders, and rows are paired by "
            "position. To pair them by label, pass y.loc[X.index].",
            UserWarning,
            stacklevel=4,
        )


def as_array(frame: pd.DataFrame) -> Array:
    """Numbers if every column holds them, and else objects. A missing cell is NaN."""
    dtypes = [one.categories.dtype if one == "category" else one for one in frame.dtypes]
    if all(map(pd.api.types.is_numeric_dtype, dtypes)):
        cells = frame.to_numpy()
        return cells if cells.dtype != object else frame.astype(np.float64).to_numpy()
    cells = frame.to_numpy(object, copy=True)
    cells[pd.isna(cells)] = np.nan
    return cells
