"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minreduct.errors import LimitError, MinreductError
from minreduct.io.formats.layout import HEAD, Layout, count_titles, headed
from minreduct.support.names import listing, one_of
from minreduct.table.parsing import cells
from minreduct.table.parsing.raw import MAX_BYTES, MAX_OBJECTS, Factorised, Raw, check_size

_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')


def read_workbook(data: bytes, layout: Layout) -> Raw:
    try:
        grid, notes = _sheet(data, layout.sheet)
    except (MinreductError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a damaged file can make calamine panic, which is no Exception
        raise MinreductError(f"The file can't be read as a workbook: {error}") from error
    filled = np.vectorize(lambda cell: bool(str(cell).strip()), otypes=[bool])(grid)
    filled[: layout.skip or 0] = False
    rows = np.flatnonzero(filled.any(axis=1))
    head = [[_heading(cell) for cell in row] for row in grid[rows[:HEAD]]]
    titles = count_titles(head, layout)
    body = rows[titles + (layout.header is not False) :]
    if not len(body):
        raise MinreductError("The sheet has no rows of data.")
    columns = [Factorised(*pd.factorize(column)) for column in grid[body].T]
    raw = headed(None if layout.header is False else head[titles], columns, body + 1, titles)
    raw.notes[:0] = notes
    return raw


def _sheet(data: bytes, wanted: str | int | None) -> tuple[NDArray[Any], list[str]]:
    """The cells of the wanted sheet, or else of the first visible one that could hold a table."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    _check_unpacked_size(data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names, notes = book.sheet_names, []
    if wanted is None:
        shown = [
            one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible
        ]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in shown)
        wanted = next((one.name for one in sheets if min(one.height, one.width) > 1), names[0])
        if others := [name for name in shown if name != wanted]:
            notes.append(f"Read the sheet {wanted!r}; the workbook also has {listing(others)}.")
    elif isinstance(wanted, int) and 0 <= wanted < len(names):
        wanted = names[wanted]
    sheet = book.get_sheet_by_name(one_of(str(wanted), names, "sheet"), load_merged_cells=True)
    if sheet.end is None:
        raise MinreductError(f"The sheet {sheet.name!r} is empty.")
    check_size(sheet.end[0] + 1, sheet.end[1] + 1, MAX_OBJECTS)
    grid = np.array(sheet.to_python(skip_empty_area=False), dtype=object)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right < grid.shape[1] and top < len(grid):  # wider ones are titles
            grid[top : bottom + 1, left] = grid[top, left]
    return grid, notes


def _check_unpacked_size(data: bytes) -> None:
    """Calamine allocates a sheet's whole rectangle, and ends the process if it can't."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise LimitError(
                "The workbook unpacks to over 1 GiB, the limit. Save the table as CSV."
            )
        for name in archive.namelist():
            if "worksheets/" in name and (last := _LAST_CELL.search(archive.open(name).read(4096))):
                width = sum((letter - 64) * 26**n for n, letter in enumerate(last[1][::-1]))
                check_size(int(last[2]), width, MAX_OBJECTS)


def _heading(cell: Any) -> str:
    return cell if isinstance(cell, str) else cells.label(cell)
