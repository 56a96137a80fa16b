"""CSV, TSV and their kin.

Arrow splits a file that has one row on each line. It knows no line numbers, nor a quotation mark
after a space, so Python's `csv` splits the first rows, and any file that is less regular.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from minreduct.errors import LimitError, MinreductError
from minreduct.io.formats.encoding import lines_of
from minreduct.io.formats.layout import HEAD, Layout, table_on
from minreduct.io.formats.sheet import (
    BLANKS,
    Body,
    Sheet,
    columns_of,
    holding,
    ragged,
    rows_equal_to,
)
from minreduct.support.runtime import checkpoint, spread
from minreduct.table.parsing.raw import Raw, check_size

_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n?')
_LINE_END = re.compile(rb"\r\n?|\n")
_SPELT_OUT = {"tab": "\t", "\\t": "\t", "space": " "}
_SAMPLE_WIDTH = 300
_END = "\x1a\n"
"""A blank line put after the last, which only an open quotation would take in."""


def read_delimited(data: bytes, layout: Layout) -> Raw:
    start = layout.skip or 0
    separator = _SPELT_OUT.get(layout.separator or "", layout.separator)
    if hint := _EXCEL_HINT.fullmatch(lines_of(data).readline()):
        start, separator = max(start, 1), separator or hint[1]
    start = min(start, len(data))
    separator = separator or _detect_separator(list(islice(lines_of(data), start, start + HEAD)))
    if len(separator) != 1 or separator in '"\r\n' or not separator.isascii():
        raise MinreductError(
            f"The separator must be one character, such as ';', not {separator!r}."
        )
    text = _Text(data, separator)
    rows = list(islice(text.rows(start), HEAD))
    if not rows:
        raise MinreductError("The file has no rows.")

    def body(first: int, least: int, width: int) -> Body:
        line, row = rows[first]
        whole = text.at_once(line - 1, len(row), width) if len(row) >= width else None
        return whole or text.by_rows(line - 1, least, width)

    return table_on(Sheet([row for _, row in rows], [line for line, _ in rows], body), layout)


@dataclass(frozen=True)
class _Text:
    data: bytes
    separator: str

    def rows(self, skip: int) -> Iterator[tuple[int, list[str]]]:
        """The first line and the cells of each row that is not blank."""
        lines: Iterator[str] = islice(lines_of(self.data), skip, None)
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(chain(lines, [_END]), delimiter=self.separator, skipinitialspace=True)
        line = skip + 1
        try:
            for row in reader:
                if row and row[-1].endswith(_END):
                    raise _unclosed(line)
                if any(cell.strip(BLANKS) for cell in row):
                    yield line, row
                elif not line % 100_000:
                    checkpoint()
                line = skip + reader.line_num + 1
        except csv.Error:  # a cell is too long, as one is that an open quotation runs on
            if b'"' not in self.data:
                raise LimitError(
                    f"Line {line} has a cell of over {csv.field_size_limit():,} characters, "
                    "the limit. Check the separator, or shorten the cell."
                ) from None
            raise _unclosed(line) from None

    def by_rows(self, skip: int, least: int, width: int) -> Body:
        lines = []

        def fitted(line: int, row: list[str]) -> list[str]:
            lines.append(line)
            if len(row) == width:
                return row
            if len(row) < least or "".join(row[width:]).strip():
                spans_lines = any("\n" in cell for cell in row)
                raise _unclosed(line) if spans_lines else ragged(line, len(row), least or width)
            return row[:width] + [""] * (width - len(row))

        return columns_of((fitted(*row) for row in self.rows(skip)), width), np.array(lines)

    def at_once(self, skip: int, found: int, width: int) -> Body | None:
        """None unless each line has `found` cells, of which those past `width` are empty."""
        data, names, heights = self.data, list(map(str, range(found))), []
        check_size(0, width)
        types = pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        )

        def table_in(span: tuple[int, int]) -> Any:
            table = self._parsed(span, names, types)
            heights.append(table.num_rows)
            check_size(sum(heights), width)
            return table

        # Each slice makes an array for every column, so those of a wide file are longer.
        size = max(2**21, 1000 * found)
        bounds = [max((end.end() for end in islice(_LINE_END.finditer(data), skip)), default=0)]
        while bounds[-1] < len(data):
            end = _LINE_END.search(data, bounds[-1] + size)
            bounds.append(end.end() if end else len(data))
        spans = list(pairwise(bounds))
        try:
            table = pa.concat_tables(spread(table_in, spans) if spans[1:] else map(table_in, spans))
        except pa.ArrowInvalid:
            return None
        lines = np.arange(skip + 1, skip + 1 + table.num_rows)
        if len(blank := rows_equal_to(table.columns, [""] * found)):
            rows = np.delete(np.arange(len(lines)), blank)
            at_end = rows[-1] == len(rows) - 1
            table, lines = table[: len(rows)] if at_end else table.take(rows), lines[rows]
        columns = table.columns
        return (
            (columns[:width], lines) if all(holding(c, "").all() for c in columns[width:]) else None
        )

    def _parsed(self, span: tuple[int, int], names: list[str], types: Any) -> Any:
        data = self.data
        if self.separator == " ":
            data = _single_spaced(data[slice(*span)])
            span = (0, len(data))
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data)[slice(*span)],
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=span[1] - span[0] + 1, column_names=names
            ),
            pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
            types,
        )
        if data.find(b'"', *span) >= 0 and not _plainly_quoted(data, span, table.num_rows):
            raise pa.ArrowInvalid("a quotation spans lines, is open, or follows a space")
        return table


def _plainly_quoted(data: bytes, span: tuple[int, int], rows: int) -> bool:
    start, end = span
    octets = np.frombuffer(data, np.uint8, end - start, start)
    last_line = max(start, data.rfind(b"\n", start, end - 1))
    ends = octets[:-1] == ord("\n")
    if data.find(b"\r", *span) >= 0:
        ends |= (octets[:-1] == ord("\r")) & (octets[1:] != ord("\n"))
    return (
        np.count_nonzero(ends) + 1 == rows
        and data.count(b'"', last_line, end) % 2 == 0
        and not ((octets[1:] == ord('"')) & (octets[:-1] == ord(" "))).any()
    )


def _single_spaced(data: bytes) -> bytes:
    if b'"' in data:
        raise pa.ArrowInvalid("spaces may be quoted")
    return b"\n".join(map(b" ".join, map(bytes.split, data.splitlines()))) + b"\n"


def _detect_separator(lines: list[str]) -> str:
    starts = [line[:_SAMPLE_WIDTH].rstrip("\n") for line in lines if line.strip()]
    if not starts:
        return ","
    # Labels and headings hold spaces too often to let them compete with a likelier separator.
    everywhere = [
        mark for mark in ",;\t|" if all(mark in line for line in starts[len(starts) // 2 :])
    ]
    if everywhere == [","] and "," not in starts[0]:
        everywhere.append(" ")  # the commas may be decimal
    if len(everywhere) > 1 and len(heading := [m for m in everywhere if m in starts[0]]) == 1:
        everywhere = (
            heading if len({line.count(heading[0]) for line in starts}) == 1 else everywhere
        )
    if len(everywhere) == 1:
        return everywhere[0]
    from clevercsv import Detector  # takes longer to load than a small table to solve

    spaced = sum(" " in line for line in starts) * 2 > len(starts)
    marks = everywhere or list(",;\t|" + " " * spaced)
    dialect = Detector().detect("\n".join(starts), delimiters=marks)
    if dialect is None:
        raise MinreductError("Can't tell what separates the cells. Name the separator.")
    return dialect.delimiter or next(iter(everywhere), ",")


def _unclosed(line: int) -> MinreductError:
    return MinreductError(f"A quotation mark in line {line} is not closed. Close or remove it.")
