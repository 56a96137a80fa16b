"""A table as its source has it, before any cell is interpreted."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minreduct.errors import LimitError, MinreductError
from minreduct.support.names import Name
from minreduct.table.column import Kind

MAX_ROWS = 5_000_000
MAX_ATTRIBUTES = 100_000
MAX_CELLS = 1_000_000_000
MAX_OBJECTS = 50_000_000
"""The limit on cells in formats that are read into a Python object for each cell."""
MAX_BYTES = 2**30


class Factorised(NamedTuple):
    """Cells as codes into distinct values, of which some may be unused."""

    codes: NDArray[Any]
    values: NDArray[Any]

    def take(self, rows: NDArray[np.intp]) -> "Factorised":
        return Factorised(self.codes[rows], self.values)


Cells = Any
"""One column's cells: a NumPy or pandas array, an Arrow array of strings, `Factorised`, or
another table's `Column`."""

Where = Callable[[int], str]
"""Says where the row at a position is, for a message."""


@dataclass(frozen=True)
class Declared:
    """What is known about a column before its cells are read."""

    kind: Kind | None = None
    nominal: bool = False
    order: tuple[Any, ...] | None = None
    preference: Literal["gain", "cost"] | None = None
    labels: frozenset[str] = frozenset()
    """Known spellings. One that looks like a mark for a missing cell is a label all the same."""
    unit: str = ""


@dataclass(frozen=True)
class Source:
    name: str | None
    path: Path | None


@dataclass
class Raw:
    columns: dict[Name, Cells]
    index: pd.Index
    """A frame's own row labels, or a file's line numbers."""
    row_noun: Literal["row", "line"] = "row"
    declared: dict[Name, Declared] = field(default_factory=dict)
    decision: Name | None = None
    ignored: list[Name] = field(default_factory=list)
    naming: Name | None = None
    """A column that names the rows, and is never an attribute."""
    decimal: str | None = None
    missing: tuple[str, ...] = ()
    """The format's own marks for a missing cell."""
    notes: list[str] = field(default_factory=list)
    source: Source | None = None

    def where(self, position: int) -> str:
        return f"{self.row_noun} {self.index[position]}"

    def keep_rows(self, rows: NDArray[np.intp]) -> None:
        self.columns = {name: cells.take(rows) for name, cells in self.columns.items()}
        self.index = self.index[rows]


def check_size(rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    """Refuse a table past the limits. Beside the attributes, a decision and an id are allowed."""
    if rows > MAX_ROWS:
        raise LimitError(f"The table has over {MAX_ROWS:,} rows, the limit. Use a sample of them.")
    if columns > MAX_ATTRIBUTES + 2:
        raise LimitError(
            f"The table has over {MAX_ATTRIBUTES:,} attributes, the limit. Filter them first."
        )
    if rows * columns > most_cells:
        raise LimitError(
            f"The table has {rows:,} rows of {columns:,} columns; the limit is {most_cells:,} "
            "cells. Use fewer rows or columns."
        )


def by_name(names: Sequence[Name], columns: Sequence[Cells], advice: str = "") -> dict[Name, Cells]:
    """The columns under their names, which must differ."""
    named = dict(zip(names, columns, strict=True))
    if len(named) < len(names):
        name, count = Counter(names).most_common(1)[0]
        raise MinreductError(f"{count} columns are named {name!r}. Give each its own name{advice}.")
    return named
