"""CSV, TSV and their kin."""

import csv
import io
import re
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.io.formats.layout import HEAD, Layout, count_titles, headed, ragged
from minreduct.table.parsing.raw import Factorised, Raw, check_size

_EXCEL_HINT = re.compile(r'"?sep=(.)"?')
_SAMPLE_WIDTH = 300
_MANY_ROWS = 5_000


def read_delimited(lines: list[str], layout: Layout) -> Raw:
    start = layout.skip or 0
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(
        layout.separator or "", layout.separator
    )
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        start, separator = max(start, 1), separator or hint[1]
    separator = separator or _detect_separator(lines[start : start + HEAD])
    if len(separator) != 1 or separator in '"\r\n' or not separator.isascii():
        raise MinreductError(
            f"The separator must be one character, such as ';', not {separator!r}."
        )
    records, numbers, widths = split_records(lines, start, separator)
    if not records:
        raise MinreductError("The file has no rows.")
    head = [split_cells(record, separator) for record in records[:HEAD]]
    titles = count_titles(head, layout)
    header = None if layout.header is False else head[titles]
    first = titles + (header is not None)
    records, numbers, widths = records[first:], numbers[first:], widths[first:]
    if not records:
        raise MinreductError("The file has a header but no rows.")
    if header is not None:
        header = _fitted_header(header, head[first:], widths)
    width = len(header) if header is not None else int(np.bincount(widths).argmax())
    return headed(header, body_columns(records, numbers, widths, width, separator), numbers, titles)


def split_records(lines: list[str], start: int, separator: str) -> tuple[list[str], Any, Any]:
    """The text, first line number and number of cells of each row that is not blank."""
    records, numbers, widths = [], [], []
    blank = f'{separator} \t"\xa0\x1a'
    place = start
    while place < len(lines):
        record, end = lines[place], place + 1
        if separator == " ":
            record = record.replace("\t", " ").strip()
        if '"' in record or separator == " ":
            rest = (lines[later] + "\n" for later in range(end, len(lines)))
            reader = _reader(chain([record + "\n"], rest), separator)
            try:
                width = len(next(reader))
            except csv.Error:
                raise _unclosed(place + 1) from None
            end = place + reader.line_num
            record = "\n".join([record, *lines[place + 1 : end]])
        else:
            width = record.count(separator) + 1
        if record.strip(blank):
            records.append(record)
            numbers.append(place + 1)
            widths.append(width)
        place = end
    return records, np.array(numbers), np.array(widths)


def split_cells(record: str, separator: str) -> list[str]:
    try:
        return next(_reader([record], separator))
    except csv.Error as error:
        raise MinreductError(f"The file is not a table: {error}.") from None


def body_columns(
    records: list[str], numbers: Any, widths: Any, width: int, separator: str
) -> list[Factorised]:
    """The cells of rows that must all be `width` cells long, but for empty ones at their ends."""
    check_size(len(records), width)
    for row in np.flatnonzero(widths != width):
        if widths[row] < width or "".join(split_cells(records[row], separator)[width:]).strip():
            if "\n" in records[row]:
                raise _unclosed(numbers[row])
            raise ragged(numbers[row], widths[row], width)
    try:
        frame = pd.read_csv(
            io.BytesIO("\n".join(records).encode(errors="replace")),
            sep=separator,
            header=None,
            names=range(width),
            usecols=range(width),
            index_col=False,
            # The parser can factorise without making a string per cell, at a cost per column.
            dtype="category" if len(records) > _MANY_ROWS else object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError:
        raise _unclosed(numbers[-1]) from None
    if len(records) > _MANY_ROWS:
        arrays: list[Any] = [series.array for _, series in frame.items()]
        return [Factorised(one.codes, one.categories.to_numpy(object)) for one in arrays]
    return [Factorised(*pd.factorize(cells)) for cells in frame.to_numpy().T]


def _fitted_header(header: list[str], rows: list[list[str]], widths: Any) -> list[str]:
    """The header without a separator at its end, and with the cell that R omits for row labels."""
    while len(header) > widths.min() and not header[-1].strip():
        header = header[:-1]
    labelled = (widths == len(header) + 1).all() and any(row[-1].strip() for row in rows)
    if labelled and len({row[0] for row in rows}) == len(rows) > 1:
        return ["", *header]
    return header


def _detect_separator(lines: list[str]) -> str:
    starts = [line[:_SAMPLE_WIDTH] for line in lines if line.strip()]
    # Labels and headings hold spaces too often to let them compete with a likelier separator.
    everywhere = [
        mark for mark in ",;\t|" if all(mark in line for line in starts[len(starts) // 2 :])
    ]
    if everywhere == [","] and "," not in starts[0]:
        everywhere.append(" ")  # the commas may be decimal
    if len(everywhere) == 1:
        return everywhere[0]
    from clevercsv import Detector  # takes longer to load than a small table to solve

    dialect = Detector().detect("\n".join(starts), delimiters=everywhere or list(",;\t| "))
    if dialect is None:
        raise MinreductError("Can't tell what separates the cells. Name the separator.")
    return dialect.delimiter or next(iter(everywhere), ",")


def _reader(lines: Any, separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _unclosed(line: int) -> MinreductError:
    return MinreductError(f"A quotation mark in line {line} is not closed. Close or remove it.")
