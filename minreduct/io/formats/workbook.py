"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from minreduct.errors import LimitError, MinreductError
from minreduct.io.formats.layout import HEAD, Layout, table_on
from minreduct.io.formats.libraries import read_by_library
from minreduct.io.formats.sheet import Body, Sheet, text_of
from minreduct.support.names import listing, one_of
from minreduct.table.parsing.distinct import each
from minreduct.table.parsing.raw import MAX_BYTES, MAX_OBJECTS, Raw, check_size

_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"[^>/]*+>\s*+<(?:\w+:)?(?:v|is|f)\b')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_workbook(data: bytes, layout: Layout) -> Raw:
    cells, notes = read_by_library(lambda: _sheet(data, layout.sheet), "a workbook")
    filled = np.array(each(lambda row: any(text_of(cell).strip() for cell in row), cells), bool)
    filled[: layout.skip or 0] = False
    rows = np.flatnonzero(filled)
    if not len(rows):
        raise MinreductError("The sheet has no rows of data.")

    def body(first: int, least: int, width: int) -> Body:
        return list(cells[rows[first:]].T), rows[first:] + 1

    head = [list(map(text_of, row)) for row in cells[rows[:HEAD]]]
    raw = table_on(Sheet(head, (rows[:HEAD] + 1).tolist(), body), layout)
    if empty := [name for name, column in raw.columns.items() if all(c is None for c in column)]:
        notes.append(
            f"There is no value in {listing(empty)}. For formulas, open the workbook and save it, "
            "which stores their results."
        )
    raw.notes[:0] = notes
    return raw


def _sheet(data: bytes, wanted: str | int | None) -> tuple[NDArray[Any], list[str]]:
    """The cells of the wanted sheet, or else of the first visible one that could hold a table."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    parts = archive.namelist() if archive else []
    is_ods = "content.xml" in parts
    if archive:
        if not is_ods and not any(part.startswith("xl/") for part in parts):
            raise MinreductError(f"The file is a zip archive of {listing(parts, 3)}. Unpack it.")
        for part in parts:
            if "worksheets/" not in part:
                _check_unpacked(archive, part)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def load(name: str) -> Any:
        if archive and "xl/workbook.xml" in parts:
            _check_extent(archive, name)
        return book.get_sheet_by_name(name, load_merged_cells=not is_ods)

    names, notes = book.sheet_names, []
    if wanted is None:
        visible = SheetVisibleEnum.Visible
        shown = [one.name for one in book.sheets_metadata if one.visible == visible]
        tables = (one for one in map(load, shown) if min(one.height, one.width) > 1)
        sheet = next(tables, None) or load(names[0])
        if others := [name for name in shown if name != sheet.name]:
            notes.append(f"Read the sheet {sheet.name!r}; the workbook also has {listing(others)}.")
    else:
        by_place = isinstance(wanted, int) and 0 <= wanted < len(names)
        sheet = load(names[int(wanted)] if by_place else one_of(str(wanted), names, "sheet"))
    if sheet.end is None:
        raise MinreductError(f"The sheet {sheet.name!r} is empty.")
    check_size(*(shape := (sheet.end[0] + 1, sheet.end[1] + 1)), MAX_OBJECTS)
    cells = np.empty(shape, object)
    for place, row in enumerate(sheet.iter_rows(empty_as_none=True)):  # without any left margin
        cells[place, -len(row) :] = row
    merged = _ods_merges(archive, sheet.name) if archive and is_ods else sheet.merged_cell_ranges
    for (top, left), (bottom, right) in merged:
        if left == right < cells.shape[1] and top < len(cells):  # wider ones are titles
            cells[top : bottom + 1, left] = cells[top, left]
    return cells, notes


def _check_unpacked(archive: zipfile.ZipFile, part: str) -> None:
    if archive.getinfo(part).file_size > MAX_BYTES:
        raise LimitError("The workbook unpacks to over 1 GiB, the limit. Save the table as CSV.")


def _check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """Calamine allocates the rectangle round a sheet's values, and ends the process if it can't."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
    sheet = next(one for one in sheets if one.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(one.attrib["Target"] for one in links if one.get("Id") == link)
    part = "xl/" + target.lstrip("/").removeprefix("xl/")
    _check_unpacked(archive, part)
    stated = _DIMENSION.search(archive.open(part).read(4096))
    if stated and int(stated[2]) * _column_number(stated[1]) <= MAX_OBJECTS:
        return
    height = width = 0  # the stated size takes in cells that are only formatted
    for cell in _FILLED_CELL.finditer(archive.read(part)):
        height, width = max(height, int(cell[2])), max(width, _column_number(cell[1]))
        check_size(height, width, MAX_OBJECTS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))


def _ods_merges(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[tuple[int, int], ...]]:
    """The corners of the merged ranges, which calamine gives for Excel's formats only."""

    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_ODS}number-{what}", 1))

    if b"number-rows-spanned" not in (content := archive.read("content.xml")):
        return
    tables = ElementTree.fromstring(content).iter(f"{_ODS}table")
    table, top = next(one for one in tables if one.get(f"{_ODS}name") == name), 0
    for row in table.iter(f"{_ODS}table-row"):
        left = 0
        for cell in row:
            if (down := count(cell, "rows-spanned")) > 1:
                yield (top, left), (top + down - 1, left + count(cell, "columns-spanned") - 1)
            left += count(cell, "columns-repeated")
        top += count(row, "rows-repeated")
