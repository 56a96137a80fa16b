"""Tables that are already in memory."""

from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.table.parsing.raw import Cells, Raw, by_name, check_size


def from_memory(data: Any) -> Raw:
    """The columns of a pandas or Polars frame, a NumPy array, or what pandas makes a frame of."""
    if type(data).__module__.startswith("polars") and hasattr(data, "get_columns"):
        check_size(*data.shape)
        columns = {series.name: _from_polars(series) for series in data.get_columns()}
        return Raw(columns, pd.RangeIndex(len(data)))
    if type(data) is np.ndarray and data.ndim == 2 and data.dtype.kind in "biuf":
        check_size(*data.shape)
        return Raw(dict(enumerate(data.T)), pd.RangeIndex(len(data)))
    frame = data if isinstance(data, pd.DataFrame) else _as_frame(data)
    check_size(*frame.shape)
    arrays = [_cells(series) for _, series in frame.items()]
    return Raw(by_name(frame.columns.tolist(), arrays), frame.index)


def _cells(series: pd.Series) -> Cells:
    if isinstance(series.dtype, np.dtype):
        return series.values
    if isinstance(series.dtype, pd.DatetimeTZDtype):
        return series.dt.tz_convert(None).values
    array = series.array
    # pandas factorises its own strings more slowly than the bare array of them.
    return np.asarray(array) if isinstance(array, pd.arrays.StringArray) else array


def _as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, np.ndarray):
        if data.ndim == 2:
            check_size(*data.shape)
        if data.ndim == 2 or data.dtype.names:
            return pd.DataFrame(data, copy=False)
    elif isinstance(data, list | dict):
        if (
            isinstance(data, list)
            and len({len(r) for r in data if isinstance(r, list | tuple)}) > 1
        ):
            raise MinreductError("The rows differ in length. Give every row one cell per column.")
        try:
            return pd.DataFrame(data)
        except (ValueError, TypeError) as error:
            raise MinreductError(f"The data does not make a table: {error}.") from error
    raise MinreductError(
        "A table is made from a pandas or Polars DataFrame or a two-dimensional array, "
        f"not from this {type(data).__name__}. For a file, use read_table."
    )


def _from_polars(series: Any) -> Cells:
    dtype = series.dtype
    if type(dtype).__name__ == "Enum":
        return pd.Categorical(series.to_list(), dtype.categories.to_list(), ordered=True)
    if type(dtype).__name__ == "Categorical":
        return pd.Categorical(series.to_list())
    # NumPy would hold whole numbers with missing cells as floats, which rounds the large ones.
    if dtype.is_nested() or (dtype.is_integer() and series.null_count()):
        return np.fromiter(series.to_list(), dtype=object, count=len(series))
    return series.to_numpy()
