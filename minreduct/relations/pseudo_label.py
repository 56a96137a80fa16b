"""Neighborhoods narrowed by pseudo-labels or by co-occurrence. They are not monotone."""

from collections.abc import Callable
from functools import partial

import numpy as np

from minreduct.compiled.kernels import kernel
from minreduct.compiled.words import ONE, bit, lowest, popcount
from minreduct.errors import LimitError
from minreduct.relations.objects import Objects
from minreduct.relations.tolerance import Tolerance
from minreduct.support.bits import Array, Indices, Mask, Words, pack
from minreduct.support.runtime import spread

MOST_COOCCURRING_ROWS = 20_000
"""Co-occurrence compares whole neighborhoods, so it holds a bit for every pair."""
_WORDS_PER_SLICE = 1 << 28
"""A fraction of a second, even if all objects are neighbours."""


class PseudoLabelRelation(Tolerance):
    """Only `neighbour_union` is narrowed; the plain neighborhoods serve to break ties.

    `labels` gives each object's pseudo-label under some attributes. `cooccurrence` is the largest
    Jaccard distance allowed between two neighbours' neighborhoods, or True for its mean.
    """

    def __init__(
        self, plain: Tolerance, labels: Callable[[Mask], Indices] | None, cooccurrence: bool | float
    ) -> None:
        super().__init__(plain.objects, plain.geometry, plain.summed)
        self.labels, self.cooccurrence = labels, cooccurrence
        if cooccurrence is not False and len(plain.objects) > MOST_COOCCURRING_ROWS:
            raise LimitError(
                f"Co-occurrence takes at most {MOST_COOCCURRING_ROWS:,} rows. "
                "Use the plain neighborhood, or pseudo-labels."
            )

    def grouped(self, objects: Objects, group_of: Indices) -> "PseudoLabelRelation":
        labels = self.labels and partial(_of_members, self.labels, group_of)
        return PseudoLabelRelation(super().grouped(objects, group_of), labels, self.cooccurrence)

    def neighbour_union(self, chosen: Mask, marks: Words) -> Words:
        if self.cooccurrence is False:
            return self._union_by_label(chosen, marks)
        count = len(marks)
        selves = np.repeat(pack(np.zeros((1, count), np.bool_)), count, axis=0)
        everyone = np.arange(count)
        selves[everyone, everyone >> 6] = ONE << (everyone & 63).astype(np.uint64)
        near = self._union_by_label(chosen, selves)
        sizes, union = np.bitwise_count(near).sum(axis=1, dtype=np.intp), marks.copy()
        step = 1 + _WORDS_PER_SLICE // near.size

        def sweep(most: float) -> float:
            """Narrow to a distance. Returns the mean distance between distinct neighbours."""
            totals = spread(
                lambda x: _cooccur(near, sizes, x, min(x + step, count), most, marks, union),
                range(0, count, step),
            )
            return sum(totals) / max(int(sizes.sum()) - count, 1)

        sweep((sweep(-1.0) if self.cooccurrence is True else self.cooccurrence) + 1e-9)
        return union

    def _union_by_label(self, chosen: Mask, marks: Words) -> Words:
        if self.labels is None:
            return super().neighbour_union(chosen, marks)
        labels = self.labels(chosen)
        order = np.argsort(labels, kind="stable")
        parts = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
        return self._union_within(chosen, marks, parts)


def _of_members(labels: Callable[[Mask], Indices], group_of: Indices, chosen: Mask) -> Indices:
    return labels(chosen[group_of])


@kernel
def _cooccur(
    near: Array, sizes: Array, start: int, end: int, most: float, marks: Array, union: Array
) -> float:
    """Give each object the marks of neighbours within `most`; sum the distances to all of them."""
    total = 0.0
    for x in range(start, end):
        for block in range(near.shape[1]):
            others = near[x, block] & ~(bit(x) if block == x >> 6 else np.uint64(0))
            while others:
                y, shared = 64 * block + lowest(others), 0
                others &= others - ONE
                for word in range(near.shape[1]):
                    shared += popcount(near[x, word] & near[y, word])
                distance = 1 - shared / (sizes[x] + sizes[y] - shared)
                total += distance
                for word in range(marks.shape[1] if distance <= most else 0):
                    union[x, word] |= marks[y, word]
    return total
