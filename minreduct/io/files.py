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

import pyarrow as pa

from minreduct.errors import LimitError, MinreductError
from minreduct.io.formats import read_raw
from minreduct.io.formats.layout import Layout
from minreduct.support.names import Name
from minreduct.support.runtime import checkpoint
from minreduct.table.parsing.build import DEFAULT_DECISION, Names
from minreduct.table.parsing.raw import MAX_BYTES, Source
from minreduct.table.parsing.twins import Twins
from minreduct.table.table import Table

_LARGE = 2**26
PACKED_ENDINGS = frozenset({".gz", ".bz2", ".xz"})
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
    transpose: bool = False,
) -> Table:
    """Read a decision table from a file.

    Parameters
    ----------
    path : path or binary file
        Delimited text, a workbook, Parquet, MATLAB, ARFF, KEEL, RSES, Rseslib, LERS, jMAF or
        Orange, perhaps packed with gzip, bzip2 or xz. `"-"` is standard input.
    decision, missing, identifiers, nominal, intervals, decimal
        As for `Table`.
    format, separator, encoding : str, optional
        Each is guessed unless given.
    header : bool, optional
        Whether the first row holds names. By default it does, unless it looks like the others.
    skip : int, optional
        How many lines stand above the header.
    sheet : str or int, optional
        A workbook's sheet, by name or by position from 0, or a MATLAB file's matrix.
    transpose : bool
        The attributes run down the file, with their names in the first column, and the header
        labels the rows.

    Returns
    -------
    Table
        Its `notes` say what was guessed, set aside or left out.

    Examples
    --------
    >>> import io
    >>> import minreduct as mr
    >>> file = io.BytesIO(b"marker,gala,fuji,cox\\nm1,0,1,1\\nm2,2,2,0\\n")
    >>> table = mr.read_table(file, decision=None, transpose=True)
    >>> table.attributes, table.row_label(1)
    (('m1', 'm2'), 'fuji')
    """
    layout = Layout(header, skip, separator, sheet, transpose, plain=format in ("csv", "tsv"))
    data, source = load(path)
    raw = read_raw(data, (source and source.name) or "", format, encoding, layout)
    # Arrow keeps what it has freed for its next use, and so from the search.
    release = pa.default_memory_pool().release_unused if len(data) > _LARGE else lambda: None
    del data
    release()
    raw.source = source
    table = Table(
        raw,
        decision,
        missing=missing,
        identifiers=identifiers,
        nominal=nominal,
        intervals=intervals,
        decimal=decimal,
    )
    del raw
    release()
    return table


def load(path: Any) -> tuple[bytes, Source | None]:
    """A file's bytes, unpacked, and which file it is."""
    if isinstance(path, str) and path == "-":
        return load(sys.stdin.buffer)[0], Source(None, Path("-"))
    named = isinstance(path, str | os.PathLike)
    if isinstance(path, io.TextIOBase) or not (named or hasattr(path, "read")):
        raise MinreductError(
            f"Give a path or a file opened in binary mode, not a {type(path).__name__}. "
            "For data in memory, use Table."
        )
    name = os.path.expanduser(path) if named else getattr(path, "name", None)  # noqa: PTH111
    try:
        with Path(name or ".").open("rb") if named else nullcontext(path) as file:
            data = _contents(file, 2**26)
        for start, module in _PACKED.items():
            if re.match(start, data):
                data = _contents(module.open(io.BytesIO(data)), 2**20)
    except LimitError:
        raise
    except (OSError, ValueError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise MinreductError(f"Can't read {name or 'the file'}: {cause}.") from error
    if isinstance(name, str) and Path(name).exists():
        return data, Source(Path(name).name, Path(name).resolve())
    return data, None


def _contents(file: IO[bytes], at_once: int) -> bytes:
    pieces: list[bytes] = []
    size = 0
    while piece := file.read(at_once):
        if pieces:
            checkpoint()
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_BYTES:
            raise LimitError("The file holds over 1 GiB, the limit. Use a sample of its rows.")
    return b"".join(pieces)
