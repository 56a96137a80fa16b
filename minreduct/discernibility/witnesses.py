"""The rows behind an answer: why some attributes are not enough, or why one is needed."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.support.bits import Indices, Mask, mask_of, toggled
from minreduct.support.runtime import lazy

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
        return self.rows_of(xs[0], ys[0])

    def needing(self, chosen: Mask, attribute: int) -> RowPair | None:
        """Two rows that a candidate tells apart only thanks to one attribute, if it needs it."""
        xs, ys = self.oracle.undiscerned_pairs(toggled(chosen, attribute))
        for start in range(0, len(xs), 1024):
            part = slice(start, start + 1024)
            for place in np.flatnonzero(self.oracle.discerns(chosen, xs[part], ys[part])):
                return self.rows_of(xs[start + place], ys[start + place])
        if len(xs) == 0:
            return None
        # By degrees, it can be needed though it only widens a pair.
        place = self.oracle.relation.distances(xs[:1024], ys[:1024])[:, attribute].argmax()
        return self.rows_of(xs[place], ys[place])

    def row_pairs(self, xs: Indices, ys: Indices) -> int:
        """How many required pairs of rows some required pairs of objects stand for."""
        counts, mixed = self.system.objects.counts, self._mixed
        plain = ~(mixed[xs] | mixed[ys])
        total = int(counts[xs[plain]] @ counts[ys[plain]])
        for x, y in zip(xs[~plain].tolist(), ys[~plain].tolist(), strict=True):
            total += sum(
                many * more * self.requires(first, second)
                for (first, many), (second, more) in product(self._by_class(x), self._by_class(y))
            )
        return total

    def rows_of(self, x: int, y: int) -> RowPair:
        """Rows of two objects that make their pair a required one."""
        rows = ([row for row, _ in self._by_class(one)] for one in (x, y))
        first, second = next(pair for pair in product(*rows) if self.requires(*pair))
        ordered = self.system.class_ranks is not None
        return (first, second) if ordered else (min(first, second), max(first, second))

    def _by_class(self, x: int) -> list[tuple[int, int]]:
        """One of an object's rows for each class that it has, and how many rows that class has."""
        objects = self.system.objects
        if not self._mixed[x]:
            return [(int(objects.rows[x]), int(objects.counts[x]))]
        rows = np.flatnonzero(objects.of_row == x)
        _, firsts, counts = np.unique(self.system.decisions.of_row[rows], True, False, True)
        return list(zip(rows[firsts].tolist(), counts.tolist(), strict=True))

    @lazy
    def _mixed(self) -> Mask:
        """The objects whose rows are of several classes."""
        objects = self.system.objects
        if self.system.table.target is None:
            return np.zeros(len(objects), np.bool_)
        return mask_of(objects.of_row[self.system.decisions.dissenting_rows], len(objects))
