"""Finding the table on a sheet or in delimited text: titles above it, its header, its margins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.names import Name, counted
from minreduct.table import cells
from minreduct.table.raw import Factorised, Raw, by_name

HEAD = 40
"""How many rows are looked at to find the header."""


@dataclass(frozen=True)
class Layout:
    """What the user says about a file; None leaves it to a guess."""

    header: bool | None = None
    skip: int | None = None
    separator: str | None = None
    sheet: str | int | None = None


def count_titles(head: Sequence[Sequence[str]], padded: bool) -> int:
    """How many of the first rows, none of them blank, are titles above the table.

    A title is a comment, or fills at most two cells and at most half of the table's columns.
    """
    filled = [sum(1 for cell in row if cell.strip()) for row in head]
    comment = [row[0].lstrip().startswith(("#", "//")) for row in head]
    body = [place for place in range(len(head)) if not comment[place]] or range(len(head))
    width = max(filled[place] for place in body)
    usual = int(np.median([len(head[place]) for place in body]))
    for place, row in enumerate(head[:-1]):
        if comment[place] and (len(row) != usual or filled[place] < width - 1):
            continue
        short = filled[place] == 1 or (filled[place] == 2 and width >= 4)
        unnamed_labels = width == 2 and len(row) == 2 and not row[0].strip()
        if width < 2 or not short or unnamed_labels or (not padded and len(row) == usual):
            return place
    return 0


def headed(header: Sequence[str] | None, columns: list[Factorised], lines: Any, titles: int) -> Raw:
    """The columns under their names, without those that are only a margin."""
    given = (
        [""] * len(columns)
        if header is None
        else [" ".join(cells.tidy(n).split("\n")) for n in header]
    )
    kept = [
        place
        for place, column in enumerate(columns)
        if given[place] or any(str(cell).strip() for cell in column.values)
    ]
    names: list[Name] = [given[place] or f"c{n}" for n, place in enumerate(kept, 1)]
    if header is not None and kept and not given[kept[0]] and "row" not in names:
        names[0] = "row"  # R and pandas leave the row labels unnamed
    advice = ", or say header=False if the first row is data"
    raw = Raw(by_name(names, [columns[place] for place in kept], advice), pd.Index(lines), "line")
    if titles:
        raw.notes.append(f"Skipped {counted(titles, 'title row')} above the table.")
    if header is not None:
        _check_header(raw, [name for place, name in zip(kept, names, strict=True) if given[place]])
    raw.decimal = _decimal_mark(columns)
    if raw.decimal == ",":
        raw.notes.append("Numbers are read with decimal commas.")
    return raw


def _check_header(raw: Raw, names: list[Name]) -> None:
    numbers = [name for name in names if cells.number(name) is not None]
    if len(numbers) * 2 > len(names):
        raw.notes.append("The first row is taken as the header. If it is data, say header=False.")
        return
    repeats = np.full(len(raw.index), len(names) > 1)
    for name in names:
        codes, values = raw.columns[name]
        repeats &= np.array([cells.tidy(str(value)) == name for value in values], dtype=bool)[codes]
        if not repeats.any():
            return
    if repeats.any():
        place = raw.where(int(repeats.argmax()))
        raise MinreductError(f"The header is repeated in {place}. Delete that line.")


def _decimal_mark(columns: list[Factorised]) -> str | None:
    """The mark that the whole file uses, if a number has a comma and the file leaves no doubt."""
    texts = [[cell.strip() for cell in c.values[:200] if isinstance(cell, str)] for c in columns]
    if not any("," in "".join(column) for column in texts):
        return None
    marks = set()
    for column in texts:
        words = sum(cells.number(t, ".") is None and cells.number(t, ",") is None for t in column)
        if words * 2 <= len(column):
            marks |= cells.decimal_marks(column)
    return marks.pop() if len(marks) == 1 else None
