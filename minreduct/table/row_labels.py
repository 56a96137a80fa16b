"""What a table's rows are called where no identifier names them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from minreduct.support.bits import Array
from minreduct.table.parsing.raw import Raw


@dataclass(frozen=True, eq=False)
class RowLabels:
    index: pd.Index
    """A frame's own labels, or else positions."""
    lines: Array | None = None
    """Where each row starts in its file; 0 for one that was added later."""

    @classmethod
    def of(cls, raw: Raw) -> "RowLabels":
        if raw.row_noun == "line":
            return cls(pd.RangeIndex(len(raw.index)), raw.index.to_numpy())
        return cls(raw.index.copy(deep=True))

    def text(self, position: int) -> str:
        if self.lines is not None and self.lines[position]:
            return f"line {self.lines[position]}"
        return f"row {self.index[position]}"

    def take(self, rows: Array) -> "RowLabels":
        return RowLabels(self.index[rows], None if self.lines is None else self.lines[rows])

    def extended(self, labels: pd.Index, renumber: bool) -> "RowLabels":
        """With more rows, which keep their labels or else are numbered on from the last."""
        if renumber:
            numbered = self.index.dtype.kind in "iu" and len(self.index)
            start = int(self.index.max()) + 1 if numbered else len(self.index)
            labels = pd.RangeIndex(start, start + len(labels))
        lines = None if self.lines is None else np.pad(self.lines, (0, len(labels)))
        return RowLabels(self.index.append(labels), lines)
