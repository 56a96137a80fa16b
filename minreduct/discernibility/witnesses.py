"""The rows behind an answer: why some attributes are not enough, or why one is needed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.support.bits import Indices, Mask, mask_of, toggled
from minreduct.support.runtime import checkpoint

RowPair = tuple[int, int]
"""Positions in the table. Under dominance, the first has the better decision."""
_PAIRS_AT_ONCE = 1 << 16
"""A few milliseconds between checkpoints."""


@dataclass(frozen=True)
class Witnesses:
    """Turns the oracle's pairs of objects into pairs of rows that the criterion `requires`."""

    system: DecisionSystem
    oracle: TableOracle
    requires: Callable[[Indices, Indices], Mask]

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
        return sum(int(counts.sum()) for _, _, counts in self._required_rows(xs, ys))

    def rows_of(self, x: int, y: int) -> RowPair:
        """Rows of two objects that make their pair a required one."""
        batches = self._required_rows(np.array([x]), np.array([y]))
        first, second = next((int(a[0]), int(b[0])) for a, b, _ in batches if len(a))
        ordered = self.system.class_ranks is not None
        return (first, second) if ordered else (min(first, second), max(first, second))

    def _required_rows(self, xs: Indices, ys: Indices) -> Iterator[tuple[Indices, ...]]:
        """Two rows for each required pair of the objects' classes, and how many pairs are alike."""
        owners, rows, counts = self._by_class(np.concatenate([xs, ys]))
        classes = np.bincount(owners)
        starts, sizes = classes.cumsum() - classes, classes[xs] * classes[ys]
        ends = sizes.cumsum()
        for start in range(0, ends[-1], _PAIRS_AT_ONCE):
            if start:
                checkpoint()
            places = np.arange(start, min(start + _PAIRS_AT_ONCE, ends[-1]))
            pairs = ends.searchsorted(places, "right")
            mine, theirs = np.divmod(places - ends[pairs] + sizes[pairs], classes[ys[pairs]])
            mine, theirs = mine + starts[xs[pairs]], theirs + starts[ys[pairs]]
            asked = self.requires(rows[mine], rows[theirs])
            mine, theirs = mine[asked], theirs[asked]
            yield rows[mine], rows[theirs], counts[mine] * counts[theirs]

    def _by_class(self, xs: Indices) -> tuple[Indices, Indices, Indices]:
        """For each class of each of some objects: the object, its first such row, and how many."""
        objects = self.system.objects
        rows = np.flatnonzero(mask_of(xs, len(objects))[objects.of_row])
        keys = objects.of_row[rows].astype(np.intp)
        if self.system.table.target is not None:
            keys = keys * self.system.decisions.count + self.system.decisions.of_row[rows]
        _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        return objects.of_row[rows[firsts]], rows[firsts], counts
