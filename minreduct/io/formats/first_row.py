"""Whether a file's first row holds names or data."""

import re
from enum import Enum, auto
from itertools import pairwise
from typing import Any

import numpy as np

from minreduct.errors import MinreductError
from minreduct.io.formats.sheet import as_texts, holding, rows_equal_to
from minreduct.support.names import listing
from minreduct.table.parsing import cells
from minreduct.table.parsing.identifiers import headed_like_id
from minreduct.table.parsing.raw import Cells

_COLUMNS, _ROWS = 60, 200
"""The sample that decides. One column whose first cell is plainly a name is enough."""
_FEW_ROWS = 10
"""In fewer, it is usual for no label to recur, and a lost row is easily seen."""
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([./-])\d\d?\1\d\d")


class FirstRow(Enum):
    NAMES = auto()
    LIKELY_NAMES = auto()
    DATA = auto()


class _Cell(Enum):
    """How a column's first cell stands to the others."""

    NAME = auto()
    """A word above numbers, intervals or dates, or `name` above labels that all differ."""
    NEW = auto()
    """A label that never recurs among labels that do, or a number far from the others."""
    LABEL = auto()
    """A label that recurs, or an interval or date above others."""
    NUMBER = auto()
    """A number like the others."""
    UNTOLD = auto()
    """Above labels that all differ."""


def judge_first_row(
    names: list[str], columns: list[Cells], lines: Any, header: bool | None
) -> FirstRow:
    """What the row that was taken for names holds. An even doubt is an error."""
    given = [place for place, name in enumerate(names) if name]
    if not given or len(given) == 1 < len(names):
        return FirstRow.NAMES
    texts, below = [names[at] for at in given], [columns[at] for at in given]
    repeats = rows_equal_to(below, texts) if len(given) > 1 else np.empty(0, np.intp)
    verdicts = _verdicts(texts, below, repeats)
    like = verdicts.count(_Cell.LABEL) + verdicts.count(_Cell.NUMBER)
    if like and _Cell.NAME not in verdicts:
        if header or (not names[0] and not holding(columns[0], "").any()):  # above row labels
            return FirstRow.NAMES
        if _count_up(texts, verdicts):
            return FirstRow.LIKELY_NAMES if _Cell.NUMBER in verdicts else FirstRow.NAMES
        if like * 2 >= len(verdicts) + (_Cell.NEW in verdicts):
            if _Cell.NEW not in verdicts or len(set(texts)) < len(texts):
                return FirstRow.DATA
            raise MinreductError(
                f"Most of the first row ({listing(texts, 4)}) looks like data, but not all. "
                "Say header=False (--no-header) if it is, or header=True (--header)."
            )
    if len(repeats):
        raise MinreductError(
            f"The header is repeated in line {lines[repeats[0]]}. Delete that line, "
            "or say header=False (--no-header) if the first row is data."
        )
    numbers = sum(_number(name) is not None for name in names[:100]) * 2 > len(names[:100])
    untold = _Cell.NEW not in verdicts and len(lines) >= _FEW_ROWS
    doubtful = numbers or (_Cell.NAME not in verdicts and (like or untold))
    return FirstRow.LIKELY_NAMES if doubtful and not header else FirstRow.NAMES


def _verdicts(names: list[str], columns: list[Cells], repeats: Any) -> list[_Cell]:
    """Those on a sample of the columns, with the last among them."""
    verdicts = []
    for place in sorted({*range(0, len(names), 1 + len(names) // _COLUMNS), len(names) - 1}):
        verdicts.append(_verdict(names[place], columns[place], repeats))
        if verdicts[-1] is _Cell.NAME:
            break
    return verdicts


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
    for shape in cells.interval, _DATE.match:
        if known and all(map(shape, known)):
            return _Cell.LABEL if shape(name) else _Cell.NAME
    if numeric and len(numbers) == len(known):
        return _Cell.NAME
    if holding(column, name).sum() > len(repeats):
        return _Cell.LABEL
    if numeric or len(set(known)) < len(known):
        return _Cell.NAME if numeric else _Cell.NEW
    return _Cell.NAME if name.isalpha() and headed_like_id(name) else _Cell.UNTOLD


def _count_up(names: list[str], verdicts: list[_Cell]) -> bool:
    """Whether the names are letters, years or positions in order; a decision 0 comes last."""
    if len(set(names)) < len(names):
        return False
    if len(names) > 1 and all(len(name) == 1 and name.isalpha() for name in names[:-1]):
        steps = {ord(after) - ord(before) for before, after in pairwise(names[:-1])}
        return steps == {1} or (_Cell.NEW in verdicts and min(steps, default=1) > 0)
    numbers = [number for name in names if (number := _number(name)) is not None]
    if not numbers or _Cell.LABEL in verdicts:
        return False
    ordered = numbers[:-1] if names[-1] == "0" else numbers
    rises = [after - before for before, after in pairwise(ordered)]
    if min(rises, default=1) <= 0:
        return False
    if _Cell.NEW in verdicts or len(numbers) == 1:
        return _Cell.NEW in verdicts or len(names) > 1 or names == ["0"]
    if not all(cells.WHOLE.fullmatch(name) or _number(name) is None for name in names):
        return False
    # Two or three numbers often rise by chance, unless their steps are even.
    even = set(rises) == {1} or (len(rises) > 1 and len(set(rises)) == 1)
    return even or len(rises) > 2 or len(numbers) < len(names)


def _number(text: str) -> cells.Number | None:
    number = cells.number(text)
    return cells.number(text, ",") if number is None else number


def _is_missing(text: str) -> bool:
    return text in ("", *cells.MISSING_MARKS) or text.lower() in cells.MISSING_WORDS
