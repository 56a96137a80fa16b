"""One reader for each file format. Each gives a `Raw` table and interprets no cell."""

import re
from dataclasses import replace
from pathlib import PurePath

from minreduct.errors import MinreductError
from minreduct.io.formats.arff import read_arff
from minreduct.io.formats.declarations import significant
from minreduct.io.formats.delimited import read_delimited
from minreduct.io.formats.encoding import as_utf8, lines_of
from minreduct.io.formats.foreign import refuse_foreign
from minreduct.io.formats.isf import read_isf
from minreduct.io.formats.layout import HEAD, Layout
from minreduct.io.formats.lers import read_lers
from minreduct.io.formats.matlab import read_matlab
from minreduct.io.formats.parquet import read_parquet
from minreduct.io.formats.rses import read_rses
from minreduct.io.formats.rseslib import read_rseslib
from minreduct.io.formats.workbook import read_workbook
from minreduct.support.names import one_of
from minreduct.table.parsing.raw import Raw, check_size

_BINARY = {"excel": read_workbook, "parquet": read_parquet, "matlab": read_matlab}
_SELF_DESCRIBING = {
    "arff": read_arff,
    "keel": read_arff,
    "rses": read_rses,
    "rseslib": read_rseslib,
    "lers": read_lers,
    "isf": read_isf,
}
FORMATS = ("csv", "tsv", "uci", "orange", *_BINARY, *_SELF_DESCRIBING)
ENDINGS = frozenset({
    ".arff", ".csv", ".dat", ".data", ".isf", ".lers", ".mat", ".ods", ".parquet", ".tab", ".tsv",
    ".xls", ".xlsb", ".xlsm", ".xlsx",
})  # fmt: skip
"""How the files that are sure to hold a table end."""

_STARTS = {
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x15\x00]",
    "matlab": rb"(?s)MATLAB .{119}(?:IM|MI)|[\0-\x34]\0\0\0.{3}\0.{3}\0\0\0\0\0",  # or version 4
}


def read_raw(
    data: bytes, name: str, format: str | None, encoding: str | None, layout: Layout
) -> Raw:
    """Read a file's bytes in the given format, or else in the one that they or its name show."""
    if format is None:
        refuse_foreign(data, name)
        format = next((one for one, start in _STARTS.items() if re.match(start, data)), None)
    else:
        format = one_of(format, FORMATS, "format")
    if format in _BINARY:
        return _BINARY[format](data, layout)
    data, notes = as_utf8(data, encoding)
    raw = _read_text(data, format or _format_of(data, name), layout)
    raw.notes[:0] = notes
    return raw


def _read_text(data: bytes, format: str, layout: Layout) -> Raw:
    if format in _SELF_DESCRIBING:
        if layout.transpose:
            raise MinreductError(
                f"This file ({format}) declares its attributes, so it can't be transposed."
            )
        check_size(max(data.count(b"\n"), data.count(b"\r")) - 100_100, 0)  # less its declarations
        return _SELF_DESCRIBING[format](lines_of(data).read().split("\n"))
    if format == "uci" and layout.header is None:
        layout = replace(layout, header=False)
    if format == "tsv" and layout.separator is None:
        layout = replace(layout, separator="\t")
    return read_delimited(data, replace(layout, orange=format == "orange"))


def _format_of(data: bytes, name: str) -> str:
    lines = lines_of(data).readlines(2**20)
    content = significant(lines, "%#!")
    first, second = (next(content, (0, ""))[1].upper() for _ in range(2))
    if first.startswith(("@RELATION", "@ATTRIBUTE")):
        return "arff"
    if first.startswith("**") and "**ATTRIBUTES" in map(str.strip, map(str.upper, lines[:HEAD])):
        return "isf"
    if first.startswith("TABLE") and second.startswith("ATTRIBUTES"):
        return "rses"
    if first.startswith("\\BEGINHEADER"):
        return "rseslib"
    if re.fullmatch(r"<[ADX\s]++(?:>\s*+(?:[\[!].*)?)?", first):
        return "lers"
    suffixes = PurePath(name.lower()).suffixes
    return "uci" if ".data" in suffixes and suffixes[-1] not in (".csv", ".tsv") else "csv"
