"""The rows behind an answer: why some attributes are not enough, or why one is needed."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.support.bits import Mask, toggled

RowPair = tuple[int, int]
"""Positions in the table. Under dominance, the first has the better decision."""


@dataclass(frozen=True)
class Witnesses:
    """Turns the oracle's pairs of objects into pairs of rows that the criterion `requires`."""

    system: DecisionSystem
    oracle: TableOracle
    requires: Callable[[int, int], bool]

    def against(self, chosen: Mask) -> RowPair:
        """Two rows that an insufficient candidate leaves together."""
        xs, ys = self.oracle.undiscerned_pairs(chosen)
        return self._rows_of(xs[0], ys[0])

    def needing(self, chosen: Mask, attribute: int) -> RowPair | None:
        """Two rows that a candidate tells apart only thanks to one attribute, if it needs it."""
        xs, ys = self.oracle.undiscerned_pairs(toggled(chosen, attribute))
        for start in range(0, len(xs), 1024):
            part = slice(start, start + 1024)
            for place in np.flatnonzero(self.oracle.discerns(chosen, xs[part], ys[part])):
                return self._rows_of(xs[start + place], ys[start + place])
        return None

    def _rows_of(self, x: int, y: int) -> RowPair:
        """Rows of two objects that make their pair a required one."""
        objects, target = self.system.objects, self.system.table.target
        if target is None:
            return int(objects.rows[x]), int(objects.rows[y])
        choices = []
        for one in x, y:
            rows = np.flatnonzero(objects.of_row == one)
            choices.append(rows[np.unique(target.codes[rows], return_index=True)[1]].tolist())
        first, second = next(pair for pair in product(*choices) if self.requires(*pair))
        ordered = self.system.class_ranks is not None
        return (first, second) if ordered else (min(first, second), max(first, second))
