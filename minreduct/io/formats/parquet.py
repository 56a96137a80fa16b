"""Parquet files, which are read as the frames that they hold."""

from typing import Any

import pyarrow as pa

from minreduct.io.formats.layout import Layout, turned
from minreduct.io.formats.libraries import read_by_library
from minreduct.table.parsing.frames import from_memory
from minreduct.table.parsing.raw import Raw, check_size


def read_parquet(data: bytes, layout: Layout) -> Raw:
    from pyarrow.parquet import ParquetFile

    def read() -> Raw:
        file = ParquetFile(pa.BufferReader(data))
        check_size(file.metadata.num_rows, len(file.schema_arrow))
        table = file.read()
        table.validate(full=True)
        return _turned(table) if layout.transpose else from_memory(table)

    return read_by_library(read, "Parquet")


def _turned(table: Any) -> Raw:
    """A frame's own row labels, which pandas stores last, are the names."""
    stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
    names = list(
        dict.fromkeys([*(one for one in stored if isinstance(one, str)), *table.column_names])
    )
    return turned(names, [table[name].cast(pa.large_string()).fill_null("") for name in names])
