"""Finding the table on a sheet or in delimited text: titles above it, its header, its margins."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from minreduct.errors import MinreductError
from minreduct.io.formats.first_row import FirstRow, judge_first_row
from minreduct.io.formats.headers import Header, typed_header
from minreduct.io.formats.orange import orange_header
from minreduct.io.formats.sheet import Sheet, as_texts, compacted, holding, transposed
from minreduct.support.names import Name, counted
from minreduct.table.column import objects
from minreduct.table.parsing import cells
from minreduct.table.parsing.raw import Cells, Declared, Raw, by_name, check_size

HEAD = 40
"""How many rows are looked at to find the header."""
_RULE = re.compile(r"\s*+(?::?[-=]{3,}+:?\s*+)++")
"""A line drawn under the names, as in Markdown."""


@dataclass(frozen=True)
class Layout:
    """What the user says about a file; None leaves it to a guess."""

    header: bool | None = None
    skip: int | None = None
    separator: str | None = None
    sheet: str | int | None = None
    transpose: bool = False
    plain: bool = False
    """The header holds nothing but names."""
    orange: bool = False
    """The header is one of Orange's."""

    def __post_init__(self) -> None:
        if self.skip is not None and (not isinstance(self.skip, int) or self.skip < 0):
            raise MinreductError(f"Skip a number of lines from 0 up, not {self.skip!r}.")
        if self.header is not None and not isinstance(self.header, bool):
            raise MinreductError("header is True or False. To say which line it is on, use skip.")
        if not isinstance(self.separator, str | None):
            raise MinreductError(
                f"The separator must be text, such as ';', not {self.separator!r}."
            )


def table_on(sheet: Sheet, layout: Layout) -> Raw:
    titles = _count_titles(sheet.head, layout)
    header = _header(sheet.head[titles:], sheet.lines[titles:], layout)
    if (first := titles + header.rows) == len(sheet.head):
        raise MinreductError("The file has a header but no rows.")
    names = _fitted(header.names, sheet.head[first:], header.rows > 0)
    named = max((place for place, name in enumerate(names, 1) if name), default=len(names))
    columns, lines = sheet.body(first, 0 if header.short_rows else named, len(names))
    kept = [at for at, name in enumerate(names) if name or not holding(columns[at], "").all()]
    names, columns = [names[at] for at in kept], [columns[at] for at in kept]
    notes = [f"Skipped {counted(titles, 'title row')} above the table."] if titles else []

    is_bare = header.rows == 1 and not header.declared and not layout.transpose
    first_row = judge_first_row(names, columns, lines, layout.header) if is_bare else FirstRow.NAMES
    if first_row is FirstRow.LIKELY_NAMES:
        notes.append(
            "The first row is taken as the header. If it is data, say header=False (--no-header)."
        )
    if first_row is FirstRow.DATA:
        raw = table_on(sheet, replace(layout, header=False))
        raw.notes.append(
            "The first row looks like data, so the columns are named c1, c2 and so on. "
            "If it holds names, say header=True (--header)."
        )
        return raw
    if layout.transpose:
        raw = turned(names if header.rows else None, columns)
    else:
        raw = Raw(_named(names, compacted(columns), header.rows > 0), pd.Index(lines), "line")
        header.declare(raw, dict(zip(kept, raw.columns, strict=True)))
    notes += _notes_on_summary(columns[0], int(lines[-1]))
    raw.decimal = _decimal_mark(columns)
    if raw.decimal == ",":
        notes.append("Numbers are read with decimal commas.")
    raw.notes[:0] = notes
    return raw


def turned(header: Sequence[str] | None, columns: list[Cells]) -> Raw:
    """The table whose attributes run down the file. The header, if any, labels its rows."""
    if len(columns) < 2:
        raise MinreductError("A transposed table needs a column of names, and more beside it.")
    check_size(len(columns) - 1, len(columns[0]))
    given = [_heading(text or "") for text in as_texts(columns[0]).to_pylist()]
    named = by_name(_with_blanks_numbered(given), transposed(columns[1:]))
    if header is None:
        return Raw(named, pd.RangeIndex(len(columns) - 1))
    naming = header[0] or "row"
    while naming in named:
        naming += "_"
    labels: dict[Name, Cells] = {naming: objects(list(header[1:]))}
    declared: dict[Name, Declared] = {naming: Declared(nominal=True)}
    return Raw({**labels, **named}, pd.Index(header[1:]), declared=declared, naming=naming)


def _count_titles(head: Sequence[Sequence[str]], layout: Layout) -> int:
    """How many of the first rows, none of them blank, are titles above the table.

    A title is a comment, or fills one cell, or two above a table of four columns or more.
    """
    if layout.skip is not None or len(head) < 2:
        return 0
    filled = [sum(map(bool, map(str.strip, row))) for row in head]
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


def _header(head: list[list[str]], lines: list[int], layout: Layout) -> Header:
    if layout.header is False:
        return Header([""] * Counter(map(len, head)).most_common(1)[0][0], rows=0)
    if len(head) > 2 and _RULE.fullmatch(" ".join(head[1])):
        return Header(head[0], rows=2)
    if layout.plain or layout.transpose:
        return Header(head[0])
    return orange_header(head, lines, layout.orange) or typed_header(head, lines) or Header(head[0])


def _heading(text: str) -> str:
    return cells.tidy(text).replace("\n", " ")


def _fitted(names: list[str], rows: list[list[str]], given: bool) -> list[str]:
    """The names, with the one that R omits above its row labels."""
    names = list(map(_heading, names))
    longer = given and all(len(row) == len(names) + 1 for row in rows)
    labelled = len({row[0] for row in rows}) == len(rows) > 1
    return ["", *names] if longer and labelled and any(row[-1].strip() for row in rows) else names


def _with_blanks_numbered(names: list[str]) -> list[Name]:
    return [name or f"c{place}" for place, name in enumerate(names, 1)]


def _named(given: list[str], columns: list[Cells], headed: bool) -> dict[Name, Cells]:
    names = _with_blanks_numbered(given)
    if headed and not given[0] and "row" not in names:
        names[0] = "row"  # R and pandas leave the row labels unnamed
    return by_name(names, columns, ", or say header=False (--no-header) if the first row is data")


def _notes_on_summary(first: Cells, last_line: int) -> list[str]:
    last = as_texts(first[-1:])[0].as_py().strip(" :").lower()
    if last in ("total", "totals", "grand total", "sum", "average", "mean"):
        return [f"Line {last_line} starts with {last!r}. If it is a summary, delete it."]
    return []


def _decimal_mark(columns: list[Cells]) -> str | None:
    """The mark that the whole file uses, if a number has a comma and a sample leaves no doubt."""
    samples = (column[:2000] for column in columns[:: 1 + len(columns) // 100])
    found = (
        one.tolist() if hasattr(one, "dtype") else one.unique()[:200].tolist() for one in samples
    )
    texts = [list({c.strip(): 0 for c in one if isinstance(c, str)})[:200] for one in found]
    if not any("," in "".join(column) for column in texts):
        return None
    marks = set()
    for column in (cells.without_unit(column)[0] for column in texts):
        some = column[:20]
        words = sum(cells.number(t, ".") is None and cells.number(t, ",") is None for t in some)
        if words * 2 <= len(some):
            marks |= cells.decimal_marks(column)
    return marks.pop() if len(marks) == 1 else None
