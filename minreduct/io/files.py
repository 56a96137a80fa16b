"""Reading a table from a file."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

from minreduct.errors import LimitError, MinreductError
from minreduct.io.formats import read_raw
from minreduct.io.formats.layout import Layout
from minreduct.support.names import Name
from minreduct.table.parsing.build import DEFAULT_DECISION, Names
from minreduct.table.parsing.raw import MAX_BYTES, Source
from minreduct.table.parsing.twins import Twins
from minreduct.table.table import Table

_PACKED: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh[1-9]1AY": bz2, rb"\xfd7zXZ": lzma}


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
    """Read a file, a binary file object, or standard input (`"-"`).

    The options up to `decimal` are those of `Table`. Each of the others overrides a guess: the
    `format`, whether there is a `header`, how many lines to `skip` above it, the `separator`,
    the `encoding`, and a workbook's `sheet` (a name, or a position from 0).
    """
    layout = Layout(header, skip, separator, sheet)
    data, source = load(path)
    raw = read_raw(data, source.name if source else "", format, encoding, layout)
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


def load(path: Any) -> tuple[bytes, Source | None]:
    """A file's bytes, unpacked, and which file it is."""
    if isinstance(path, str) and path == "-":
        path = sys.stdin.buffer
    named = isinstance(path, str | os.PathLike)
    if isinstance(path, io.TextIOBase) or not (named or hasattr(path, "read")):
        raise MinreductError(
            f"Give a path or a file opened in binary mode, not a {type(path).__name__}. "
            "For data in memory, use Table."
        )
    name = os.path.expanduser(path) if named else getattr(path, "name", None)  # noqa: PTH111
    try:
        with Path(name or ".").open("rb") if named else nullcontext(path) as file:
            data = _contents(file)
        for start, module in _PACKED.items():
            if re.match(start, data):
                data = _contents(module.open(io.BytesIO(data)))
    except LimitError:
        raise
    except (OSError, ValueError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise MinreductError(f"Can't read {name or 'the file'}: {cause}.") from error
    if isinstance(name, str) and Path(name).exists():
        return data, Source(Path(name).name, Path(name).resolve())
    return data, None


def _contents(file: IO[bytes]) -> bytes:
    contents = io.BytesIO()
    while piece := file.read(2**20):
        contents.write(piece)
        if contents.tell() > MAX_BYTES:
            raise LimitError("The file holds over 1 GiB, the limit. Use a sample of its rows.")
    return contents.getvalue()
