"""One reader for each file format. Each gives a `Raw` table and interprets no cell."""

import io
from dataclasses import replace
from pathlib import PurePath

from minreduct.errors import MinreductError
from minreduct.io.formats.arff import read_arff
from minreduct.io.formats.declarations import significant
from minreduct.io.formats.delimited import read_delimited
from minreduct.io.formats.isf import read_isf
from minreduct.io.formats.layout import HEAD, Layout
from minreduct.io.formats.orange import is_orange, read_orange
from minreduct.io.formats.rses import read_rses
from minreduct.io.formats.workbook import read_workbook
from minreduct.support.names import one_of
from minreduct.table.parsing.raw import Raw, check_size

_SELF_DESCRIBING = {
    "arff": read_arff,
    "keel": read_arff,
    "rses": read_rses,
    "isf": read_isf,
    "orange": read_orange,
}
FORMATS = ("csv", "tsv", "uci", "excel", *_SELF_DESCRIBING)
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_raw(
    data: bytes, name: str, format: str | None, encoding: str | None, layout: Layout
) -> Raw:
    """Read a file's bytes in the given format, or else in the one that they or its name show."""
    if format is not None:
        format = one_of(format, FORMATS, "format")
    if format == "excel" or (format is None and data.startswith(_WORKBOOK_STARTS)):
        return read_workbook(data, layout)
    lines = _lines(data, encoding)
    format = format or _format_of(lines, name)
    if format in _SELF_DESCRIBING:
        return _SELF_DESCRIBING[format](lines)
    if format == "uci" and layout.header is None:
        layout = replace(layout, header=False)
    if format == "tsv" and layout.separator is None:
        layout = replace(layout, separator="\t")
    return read_delimited(lines, layout)


def _lines(data: bytes, encoding: str | None) -> list[str]:
    import chardet

    if not data.strip():
        raise MinreductError("The file is empty.")
    check_size(max(data.count(b"\n"), data.count(b"\r")) - 1, 0)
    era = chardet.EncodingEra.MODERN_WEB
    encoding = encoding or chardet.detect(data, encoding_era=era, max_bytes=len(data))["encoding"]
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding or "utf-8").read()
    except (UnicodeError, LookupError) as error:
        raise MinreductError(
            f"The file can't be read as text ({error}). Name its encoding."
        ) from None
    if "\0" in text:
        raise MinreductError("The file is not text. Save it as CSV, or name its encoding.")
    return text.removeprefix("\ufeff").split("\n")


def _format_of(lines: list[str], name: str) -> str:
    content = significant(lines, "%#")
    first, second = (next(content, (0, ""))[1].upper() for _ in range(2))
    if first.startswith(("@RELATION", "@ATTRIBUTE")):
        return "arff"
    if first.startswith("**") and "**ATTRIBUTES" in map(str.strip, map(str.upper, lines[:HEAD])):
        return "isf"
    if first.startswith("TABLE") and second.startswith("ATTRIBUTES"):
        return "rses"
    if is_orange(lines):
        return "orange"
    suffixes = PurePath(name.lower()).suffixes
    return "uci" if ".data" in suffixes and suffixes[-1] not in (".csv", ".tsv") else "csv"
