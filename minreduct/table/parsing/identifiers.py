"""Telling the columns that only name rows from the attributes."""

import re

import numpy as np

from minreduct.support.names import Name
from minreduct.table.column import Column, Kind
from minreduct.table.parsing import cells

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#")
_ID_WORDS = frozenset({"id", "uuid", "guid", "identifier"})
_ID_ENDINGS = frozenset({"no", "nr", "number", "code", "key", "name", "#"})
_ID_HEADINGS = frozenset({"index", "idx", "row", "rowid", "rownames", "obs", "unnamed", "serial"})


def is_identifier(column: Column, first: bool) -> bool:
    """Whether a column with a different value in every row looks like a name for the row."""
    rows = len(column.codes)
    if rows < 5 or len(column.levels) < rows or column.order or column.preference:
        return False
    if column.kind is Kind.TEXT:
        if headed_like_id(column.name):
            return True
        return (first or rows >= 50) and not _mostly_fractions(column)
    if column.kind is Kind.INTERVAL or not isinstance(column.levels[0], int | np.int64):
        return False
    if column.levels.dtype == object and not all(isinstance(n, int) for n in column.levels):
        return False
    counts_up = first and bool((np.diff(column.levels[column.codes]) == 1).all())
    return counts_up or headed_like_id(column.name)


def _mostly_fractions(column: Column) -> bool:
    """Whether the labels are measurements that a stray word turned into text."""
    labels = column.levels[:50]
    return sum(isinstance(cells.number(label), float) for label in labels) * 2 > len(labels)


def headed_like_id(name: Name) -> bool:
    words = [word.lower() for word in _WORD.findall(str(name))]
    if not words:
        return False
    whole = "".join(words)
    return bool(_ID_WORDS.intersection(words)) or words[-1] in _ID_ENDINGS or whole in _ID_HEADINGS
