"""Whether a file's first row holds names or data."""

from enum import Enum, auto
from itertools import pairwise
from typing import Any

import numpy as np

from minreduct.errors import MinreductError
from minreduct.io.formats.sheet import as_texts, holding, rows_equal_to
from minreduct.support.names import listing
from minreduct.table.parsing import cells
from minreduct.table.parsing.raw import Cells

_COLUMNS, _ROWS = 60, 200
"""The sample that decides. One column whose first cell is plainly a name is enough."""


class _Cell(Enum):
    """How a column's first cell stands to the others."""

    NAME = auto()
    """A word above numbers, intervals or dates."""
    NEW = auto()
    """A label that never recurs among labels that do, or a number far from the others."""
    LABEL = auto()
    """A label that recurs, or an interval or date above others."""
    NUMBER = auto()
    """A number like the others."""
    UNTOLD = auto()
    """Blank, or above labels that all differ."""


def is_data(names: list[str], columns: list[Cells], lines: Any, header: bool | None) -> bool:
    """Whether the row taken for names is one of the table's. A doubt is an error."""
    given = [place for place, name in enumerate(names) if name]
    if len(given) < 2:
        return False
    repeats = rows_equal_to([columns[at] for at in given], [names[at] for at in given])
    verdicts = []
    for place in given[:: 1 + len(given) // _COLUMNS] + given[-1:] * (len(given) >= _COLUMNS):
        verdicts.append(_verdict(names[place], columns[place], repeats))
        if verdicts[-1] is _Cell.NAME:
            break
    like = verdicts.count(_Cell.LABEL) + verdicts.count(_Cell.NUMBER)
    if like and _Cell.NAME not in verdicts:
        if header or not names[0] or _count_up([names[at] for at in given], verdicts):
            return False
        if like * 2 >= len(verdicts) + (_Cell.NEW in verdicts):
            if _Cell.NEW not in verdicts or len(set(names)) < len(names):
                return True
            raise MinreductError(
                f"Most of the first row ({listing(names, 4)}) looks like data, but not all. "
                "Say header=False (--no-header) if it is, or header=True (--header)."
            )
    if len(repeats):
        raise MinreductError(
            f"The header is repeated in line {lines[repeats[0]]}. Delete that line, "
            "or say header=False (--no-header) if the first row is data."
        )
    return False


def _verdict(name: str, column: Cells, repeats: Any) -> _Cell:
    rows = np.setdiff1d(np.arange(min(len(column), _ROWS)), repeats)
    below = [text.strip() for text in as_texts(column[:_ROWS].take(rows)).to_pylist()]
    known = [text for text in below if not _is_missing(text)]
    numbers = [number for text in known if (number := _number(text)) is not None]
    own, numeric = _number(name), len(numbers) * 2 > len(known)
    if own is not None and numeric:
        lo, hi = min(numbers), max(numbers)
        slack = max(hi - lo, abs(lo), abs(hi))
        return _Cell.NUMBER if lo - slack <= own <= hi + slack else _Cell.NEW
    if name in cells.MISSING_MARKS or (numeric and _is_missing(name)):
        return _Cell.LABEL
    for shape in cells.interval, cells.DATE.match:
        if known and all(map(shape, known)):
            return _Cell.LABEL if shape(name) else _Cell.NAME
    if numeric and len(numbers) == len(known):
        return _Cell.NAME
    if holding(column, name).sum() > len(repeats):
        return _Cell.LABEL
    return _Cell.NAME if numeric else _Cell.UNTOLD if len(set(known)) == len(known) else _Cell.NEW


def _count_up(names: list[str], verdicts: list[_Cell]) -> bool:
    """Whether the names are letters, years or positions in order; a decision 0 comes last."""
    if len(set(names)) < len(names):
        return False
    if all(len(name) == 1 and name.isalpha() for name in names[:-1]):
        steps = {ord(after) - ord(before) for before, after in pairwise(names[:-1])}
        return steps == {1} or (_Cell.NEW in verdicts and min(steps, default=1) > 0)
    numbers = [number for name in names if (number := _number(name)) is not None]
    if not numbers or _Cell.LABEL in verdicts:
        return False
    ordered = numbers[:-1] if names[-1] == "0" else numbers
    whole = all(isinstance(number, int) for number in numbers)
    return (whole or _Cell.NEW in verdicts) and all(a < b for a, b in pairwise(ordered))


def _number(text: str) -> cells.Number | None:
    number = cells.number(text)
    return cells.number(text, ",") if number is None else number


def _is_missing(text: str) -> bool:
    return text in ("", *cells.MISSING_MARKS) or text.lower() in cells.MISSING_WORDS
