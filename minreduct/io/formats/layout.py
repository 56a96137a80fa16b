"""Finding the table on a sheet or in delimited text: titles above it, its header, its margins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.support.names import Name, counted
from minreduct.table.parsing import cells
from minreduct.table.parsing.raw import Factorised, Raw, by_name

HEAD = 40
"""How many rows are looked at to find the header."""


@dataclass(frozen=True)
class Layout:
    """What the user says about a file; None leaves it to a guess."""

    header: bool | None = None
    skip: int | None = None
    separator: str | None = None
    sheet: str | int | None = None

    def __post_init__(self) -> None:
        if self.skip is not None and (not isinstance(self.skip, int) or self.skip < 0):
            raise MinreductError(f"Skip a number of lines from 0 up, not {self.skip!r}.")
        if self.header is not None and not isinstance(self.header, bool):
            raise MinreductError("header is True or False. To say which line it is on, use skip.")


def count_titles(head: Sequence[Sequence[str]], layout: Layout) -> int:
    """How many of the first rows, none of them blank, are titles above the table.

    A title is a comment, or fills one cell, or two above a table of four columns or more.
    """
    if layout.skip is not None or len(head) < 2:
        return 0
    filled = [sum(1 for cell in row if cell.strip()) for row in head]
    comment = [row[0].lstrip().startswith(("#", "//")) for row in head]
    counts = sorted(count for count, skip in zip(filled, comment, strict=True) if not skip)
    width = min(counts[-2:], default=0)  # not the largest, which could be a ragged row's
    for place, row in enumerate(head[:-1]):
        if comment[place] and (filled[place] < width or len(row) != len(head[-1])):
            continue
        short = filled[place] == 1 < width or (filled[place] == 2 and width >= 4)
        unnamed_labels = width == len(row) == 2 and not row[0].strip()
        if not short or unnamed_labels or layout.header is False:
            return place
    return 0


def ragged(line: int, found: int, width: int) -> MinreductError:
    fix = "Write ? for a missing cell" if found < width else "Quote cells that hold the separator"
    return MinreductError(
        f"The table has {counted(width, 'column')}, but line {line} has {counted(found, 'cell')}. "
        f"{fix}, or delete the line."
    )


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
    advice = ", or say header=False (--no-header) if the first row is data"
    raw = Raw(by_name(names, [columns[place] for place in kept], advice), pd.Index(lines), "line")
    if titles:
        raw.notes.append(f"Skipped {counted(titles, 'title row')} above the table.")
    if header is not None:
        _check_header(raw, [name for place, name in zip(kept, names, strict=True) if given[place]])
    last = [str(one.values[one.codes[-1]]).strip(" :").lower() for one in raw.columns.values()]
    if last and last[0] in ("total", "totals", "grand total", "sum", "average", "mean"):
        raw.notes.append(
            f"Line {lines[-1]} starts with {last[0]!r}. If it is a summary, delete it."
        )
    raw.decimal = _decimal_mark(columns)
    if raw.decimal == ",":
        raw.notes.append("Numbers are read with decimal commas.")
    return raw


def _check_header(raw: Raw, names: list[Name]) -> None:
    numbers = [name for name in names if cells.number(name) is not None]
    if len(numbers) * 2 > len(names):
        raw.notes.append(
            "The first row is taken as the header. If it is data, say header=False (--no-header)."
        )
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
