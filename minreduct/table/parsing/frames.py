"""Tables that are already in memory."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from minreduct.errors import MinreductError
from minreduct.table.column import objects
from minreduct.table.parsing.cells import EXACT_FLOATS, encodable
from minreduct.table.parsing.raw import Cells, Raw, by_name, check_size


def from_memory(data: Any) -> Raw:
    """The columns of a pandas, Polars or Arrow table, an array, or what pandas makes a frame of."""
    if type(data).__module__.startswith("polars") and hasattr(data, "get_columns"):
        check_size(*data.shape)
        columns = {series.name: _from_polars(series) for series in data.get_columns()}
        return Raw(columns, pd.RangeIndex(len(data)))
    if type(data) is np.ndarray and data.ndim == 2 and data.dtype.kind in "biufU":
        check_size(*data.shape)
        return Raw(dict(enumerate(data.T)), pd.RangeIndex(len(data)))
    frame = data if isinstance(data, pd.DataFrame) else _as_frame(data)
    check_size(*frame.shape)
    names = [encodable(one) if isinstance(one, str) else one for one in frame.columns.tolist()]
    return Raw(by_name(names, _columns(frame)), frame.index)


def _columns(frame: pd.DataFrame) -> list[Cells]:
    """A Series costs more than a short column's reading, so a wide frame is taken in blocks."""
    if len(frame) >= frame.shape[1]:
        return [_cells(series) for _, series in frame.items()]
    columns: list[Cells] = [None] * frame.shape[1]
    alike: dict[Any, list[int]] = {}
    for place, dtype in enumerate(frame.dtypes):
        if isinstance(dtype, np.dtype) and dtype.isnative:
            alike.setdefault(dtype, []).append(place)
        else:
            columns[place] = _cells(frame.iloc[:, place])
    for places in alike.values():
        block = frame if len(places) == frame.shape[1] else frame.iloc[:, places]
        for place, cells in zip(places, block.to_numpy().T, strict=True):
            columns[place] = cells
    return columns


def _cells(series: pd.Series) -> Cells:
    if isinstance(series.dtype, np.dtype):
        return series.values
    if isinstance(series.dtype, pd.DatetimeTZDtype):
        return series.dt.tz_convert(None).values
    array = series.array
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        return _from_arrow(array.__arrow_array__())
    # pandas factorises its own strings more slowly than the bare array of them.
    return np.asarray(array) if isinstance(array, pd.arrays.StringArray) else array


def _from_arrow(column: Any) -> Cells:
    kind = column.type
    if kind in (pa.string(), pa.large_string(), pa.string_view()):
        return column.cast(pa.large_string())
    if pa.types.is_dictionary(kind):
        column = column.combine_chunks()
        codes = column.indices.cast(pa.int64()).fill_null(-1).to_numpy()
        categories = pd.Index(column.dictionary.to_pylist(), tupleize_cols=False)
        known = categories.dropna().unique()  # Arrow allows a null or a repeat among them
        codes = np.append(known.get_indexer(categories), -1)[codes]
        return pd.Categorical.from_codes(codes, known, kind.ordered)
    if pa.types.is_integer(kind) and column.null_count:  # as floats, large ones would be rounded
        return pd.arrays.IntegerArray(column.fill_null(0).to_numpy(), column.is_null().to_numpy())
    if pa.types.is_primitive(kind) and not pa.types.is_time(kind):
        return column.to_numpy()
    return objects(column.to_pylist())


def _as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pa.Table | pa.RecordBatch):
        check_size(*data.shape)
        return data.to_pandas(types_mapper=_arrow_dtype)
    if isinstance(data, np.ndarray):
        if data.ndim == 2:
            check_size(*data.shape)
        if data.ndim == 2 or data.dtype.names:
            return pd.DataFrame(data, copy=False)
    elif isinstance(data, list | dict):
        rows = data if isinstance(data, list) else []
        if len({len(row) for row in rows if isinstance(row, list | tuple)}) > 1:
            raise MinreductError("The rows differ in length. Give every row one cell per column.")
        try:
            return _unrounded(data)
        except (ValueError, TypeError) as error:
            raise MinreductError(f"The data does not make a table: {error}.") from error
    raise MinreductError(
        "A table is made from a pandas or Polars DataFrame or a two-dimensional array, "
        f"not from this {type(data).__name__}. For a file, use read_table."
    )


def _unrounded(data: list[Any] | dict[Any, Any]) -> pd.DataFrame:
    """pandas makes floats of whole numbers beside a fraction or a missing cell, however large."""
    frame = pd.DataFrame(data)
    floats = np.flatnonzero(frame.dtypes == np.float64)
    large = floats[(np.abs(frame.iloc[:, floats].to_numpy()) >= EXACT_FLOATS).any(axis=0)]
    if len(large):
        exact = pd.DataFrame(data, dtype=object)
        for place in large.tolist():
            frame.isetitem(place, exact.iloc[:, place])
    return frame


def _arrow_dtype(kind: Any) -> pd.ArrowDtype | None:
    """Columns stay as Arrow has them, but for pandas' own types, such as intervals."""
    return None if isinstance(kind, pa.ExtensionType) else pd.ArrowDtype(kind)


def _from_polars(series: Any) -> Cells:
    dtype = series.dtype
    if type(dtype).__name__ == "Enum":
        return pd.Categorical(series.to_list(), dtype.categories.to_list(), ordered=True)
    if type(dtype).__name__ == "Categorical":
        return pd.Categorical(series.to_list())
    if type(dtype).__name__ == "String":
        return _from_arrow(pa.chunked_array([series.to_arrow()]))
    # NumPy has no 128-bit numbers, and would round large whole ones beside a missing cell.
    exact = dtype.is_integer() and (series.null_count() or "128" in str(dtype))
    return objects(series.to_list()) if exact or dtype.is_nested() else series.to_numpy()
