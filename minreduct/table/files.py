"""Reading a table from a file."""

import bz2
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from minreduct.errors import LimitError, MinreductError
from minreduct.names import Name
from minreduct.table.build import DEFAULT_DECISION, Names
from minreduct.table.formats.delimited import read_delimited
from minreduct.table.formats.layout import Layout
from minreduct.table.raw import Source
from minreduct.table.table import Table
from minreduct.table.twins import Twins

MAX_BYTES = 2**30
_PACKED: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh9": bz2, b"\xfd7zXZ": lzma}


def read_table(
    path: str | os.PathLike[str] | IO[bytes],
    decision: Name | None = DEFAULT_DECISION,
    *,
    missing: Iterable[Any] | None = None,
    identifiers: Names = "auto",
    nominal: Names = (),
    intervals: bool | Twins = False,
    decimal: str | None = None,
    format: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Table:
    """Read a file, a binary file object, or standard input (`"-"`)."""
    data, source = _load(path)
    layout = Layout(header, skip, separator, sheet)
    if header is None and source and ".data" in Path(source.name.lower()).suffixes:
        layout = replace(layout, header=False)
    raw = read_delimited(_lines(data, encoding), layout)
    raw.source = source
    return Table(
        raw,
        decision,
        missing=missing,
        identifiers=identifiers,
        nominal=nominal,
        intervals=intervals,
        decimal=decimal,
    )


def _load(path: Any) -> tuple[bytes, Source | None]:
    source = None
    try:
        if isinstance(path, str) and path == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            file = Path(path).expanduser()
            source = Source(file.name, file.resolve())
            data = file.read_bytes()
        for magic, module in _PACKED.items():
            if data.startswith(magic):
                data = module.open(io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise MinreductError(
            f"Can't read {path}: {getattr(error, 'strerror', None) or error}."
        ) from error
    if len(data) > MAX_BYTES:
        raise LimitError("The file holds over 1 GiB, the limit. Use a sample of its rows.")
    return data, source


def _lines(data: bytes, encoding: str | None) -> list[str]:
    import chardet

    encoding = (
        encoding
        or chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data))[
            "encoding"
        ]
    )
    return io.TextIOWrapper(io.BytesIO(data), encoding).read().split("\n")
