"""Measures that add up over the blocks of an equivalence relation."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from minreduct.cover.oracle import Gain
from minreduct.cover.partial.measure import Levels, Relaxation, SoftRows
from minreduct.measures import refinement
from minreduct.measures.impurities import ENTROPY, LANES, PAIRS, histograms
from minreduct.measures.ordering import strongest_first
from minreduct.measures.refinement import RARE, Refinement
from minreduct.measures.table_measure import TableMeasure
from minreduct.relations.objects import Objects, first_alike
from minreduct.support.bits import Array, Indices, Mask, toggled
from minreduct.support.runtime import checkpoint, lazy, spread

_CELLS_PER_SLICE = 1 << 22
"""Entries times attributes: about a hundredth of a second."""
_BITS_PER_ROW = 1e-9
"""Entropies this close are equal."""


@dataclass(frozen=True, eq=False)
class Entries:
    """Identical rows with one label, in order of label: whose they are, and what they weigh."""

    objects: Indices
    labels: Array
    weights: Array

    @classmethod
    def of_objects(cls, labels: Array, weights: Indices) -> "Entries":
        order = np.argsort(labels, kind="stable")
        return cls(order, labels[order].astype(np.int32), weights[order].astype(np.int32))

    @classmethod
    def of_classes(cls, objects: Objects, classes: Array) -> "Entries":
        keys = classes.astype(np.int64) * len(objects) + objects.of_row
        keys, counts = np.unique(keys, return_counts=True)
        labels, owners = np.divmod(keys, len(objects))
        return cls(owners, labels.astype(np.int32), counts.astype(np.int32))


class BlockMeasure(TableMeasure):
    """The sum of each block's `impurity`. Its value is counted from that of no attribute at all,
    unless a `ceiling` is given."""

    def __init__(
        self, objects: Objects, entries: Entries, impurity: int,
        soft_rows: Callable[[Mask], SoftRows], ceiling: float | None = None,
    ) -> None:  # fmt: skip
        self.objects, self.entries, self.impurity = objects, entries, impurity
        self._soft_rows = soft_rows
        self.effort = 40_000 + 8 * len(entries.objects) + 2 * objects.packed.size
        self._logs = np.zeros(1)
        if impurity == ENTROPY:
            rows = np.arange(entries.weights.sum() + 1.0)
            self._logs, self.tolerance = rows * np.log2(rows.clip(1)), _BITS_PER_ROW * rows[-1]
        nothing = np.zeros(len(objects.columns), np.bool_)
        self.ceiling = self.loss(nothing) if ceiling is None else ceiling
        self.floor = self.loss(~nothing)

    def loss(self, chosen: Mask) -> float:
        return float(self.losses(chosen, np.array([-1]))[0])

    def losses(self, chosen: Mask, attributes: Indices, **other: Any) -> Array:
        """`other` fields of `Refinement` make it another measure."""
        values, step = self.blocks_of(chosen), 8 + _CELLS_PER_SLICE // len(self.entries.objects)
        attributes, losses = np.array(attributes, np.intp), np.empty(len(attributes))

        def count(start: int) -> None:
            blocks, part = self.unsplit(1)._replace(**other), slice(start, start + step)
            refinement.split_root(blocks, values, attributes[part], losses[part])

        if len(attributes) <= step:
            checkpoint()
            count(0)
        else:
            spread(count, range(0, len(attributes), step))
        return losses

    def gains(self, chosen: Mask) -> Sequence[Gain]:
        """Ties go to the most pairs of differently labelled entries told apart."""

        def parted(attributes: Indices) -> Array:
            ones = np.ones_like(self.entries.weights)
            left = self.losses(chosen, np.append(attributes, -1), impurity=PAIRS, weights=ones)
            return left[-1] - left[:-1]

        return [*super().gains(chosen), parted]

    def likeness(self, attribute: int) -> Hashable:
        """Attributes are alike when they make the same blocks."""
        first = first_alike(self.codes[attribute].astype(np.uint64)[None])
        return first.tobytes() if first.any() else None

    def relaxation(self, kept: Mask, attributes: Indices, costs: Array, slack: float) -> Relaxation:
        return _Blocks(self, kept, attributes, costs)

    def soft_rows(self, chosen: Mask) -> SoftRows:
        return self._soft_rows(chosen)

    @lazy
    def codes(self) -> Array:
        """Each attribute's value for each entry, counted from 0."""
        objects, rows = self.objects, self.objects.rows[self.entries.objects]
        codes = np.empty((len(objects.columns), len(rows)), np.uint32)
        for column, values in zip(objects.columns, codes, strict=True):
            checkpoint()
            values[:] = column.codes.take(rows) + 1
        return codes

    def blocks_of(self, chosen: Mask) -> Array:
        """Each entry's block, as a number below that of the entries."""
        objects = self.objects
        first = first_alike(objects.packed, objects.fields(chosen))
        return first.take(self.entries.objects).view(np.uint32)

    def unsplit(self, depth: int) -> Refinement:
        """Room to go so deep, with all entries in one block."""
        entries, count = self.entries, len(self.entries.objects)
        members, heads = np.empty((2, depth + 1, count + 1), np.uint32)
        members[0], heads[0], nowhere = np.arange(count + 1), 0, np.empty(0, np.intp)
        return Refinement(
            self.impurity, entries.labels, entries.weights, self._logs, self.codes, nowhere,
            self.codes, nowhere, np.empty(0, np.uint8), nowhere, members, heads,
            np.full(depth + 1, count), np.ones(depth + 1, np.int64),
            np.zeros(self._values, refinement.TALLY), np.empty(count, refinement.LINK),
            np.empty(count, refinement.PART), histograms(), np.ones(1, np.int64),
        )  # fmt: skip

    @lazy
    def _values(self) -> int:
        return max(len(self.entries.objects), int(self.codes.max(initial=0)) + 1)


class _Blocks(Relaxation):
    """It is exact: every candidate that the walk finds is within the limit."""

    walk = staticmethod(refinement.walk_blocks)

    def __init__(self, measure: BlockMeasure, kept: Mask, attributes: Indices, costs: Array):
        self._measure, self._kept = measure, measure.blocks_of(kept)

        def pairs_left(taken: list[int], places: Indices) -> Array:
            chosen = toggled(kept, attributes[taken])
            return measure.losses(chosen, np.append(attributes[places], -1), impurity=PAIRS)

        self.order = attributes[strongest_first(costs[attributes], pairs_left)]
        count, width = len(self._kept), len(self.order)
        self._octets = np.zeros(count * width + LANES, np.uint8)
        self._rest, rests = np.zeros(width, np.intp), [np.zeros(count, np.uint32)]
        finest = False
        for place in range(width - 1, -1, -1):
            checkpoint()
            values = measure.codes[self.order[place]]
            self._octets[place : count * width : width] = _as_octets(values)
            if not finest:
                keys = rests[-1].astype(np.uint64) << np.uint64(32) | values
                rests.append(first_alike(keys[None]).view(np.uint32))
                finest = np.array_equal(measure.entries.objects[rests[-1]], measure.entries.objects)
            self._rest[place] = len(rests) - 1
        self._rests = np.array(rests)
        highest = measure.codes.max(axis=1)[self.order].clip(0, RARE).astype(np.intp)
        self._values = np.maximum.accumulate(highest[::-1])[::-1] + 1

    def levels(self, depth: int) -> Levels:
        blocks = self._measure.unsplit(depth + 1)
        refinement.split_root(blocks, self._kept, np.empty(0, np.intp), np.empty(0))
        return blocks._replace(
            column=self.order, rests=self._rests, rest=self._rest, octets=self._octets,
            members=blocks.members[1:], heads=blocks.heads[1:], counts=blocks.counts[1:],
            block_counts=blocks.block_counts[1:], values=self._values,
        )  # fmt: skip

    def judge(self, chosen: Mask) -> tuple[float, Any]:
        return self._measure.loss(chosen), None


def _as_octets(values: Array) -> Array:
    """The commonest values keep a byte of their own."""
    if values.max() < RARE:
        return values
    ranks = np.argsort(np.argsort(-np.bincount(values), kind="stable"))
    return ranks.clip(0, RARE).astype(np.uint8).take(values)
