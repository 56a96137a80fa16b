"""The measures that count rows or pairs, under any relation that attributes only refine."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from minreduct.cover.oracle import Gain
from minreduct.cover.partial.measure import SoftRows
from minreduct.measures.block_measure import BlockMeasure, Entries
from minreduct.measures.excuses import pair_excuses, row_excuses
from minreduct.measures.impurities import MIXED_ROWS, PAIRS
from minreduct.measures.rivals import RivalMeasure
from minreduct.measures.rooms import EACH
from minreduct.measures.table_measure import TableMeasure
from minreduct.relations.decisions import Decisions
from minreduct.relations.indiscernibility import Indiscernibility
from minreduct.relations.relation import NOBODY, Pairs, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.tolerance import Tolerance
from minreduct.support.bits import Array, Indices, Mask, toggled
from minreduct.support.runtime import checkpoint, spread


def settled_rows(relation: Relation, required: RequiredPairs, weights: Indices) -> TableMeasure:
    """The weight of the objects that are in no required pair that is left together."""
    if not isinstance(relation, Indiscernibility):
        return _SettledRows(relation, required, weights)
    entries = Entries.of_objects(required.labels, weights)
    excuses = partial(row_excuses, relation, required, weights)
    return BlockMeasure(relation.objects, entries, MIXED_ROWS, excuses, int(weights.sum()))


def parted_pairs(relation: Relation, required: RequiredPairs, decisions: Decisions) -> TableMeasure:
    """The pairs of rows whose classes contradict each other, and that are told apart."""
    entries = Entries.of_classes(relation.objects, decisions.of_row)
    if isinstance(relation, Tolerance):
        return _PartedPairs(relation, required, entries)
    excuses = partial(pair_excuses, relation, entries, False)
    return BlockMeasure(relation.objects, entries, PAIRS, excuses)


class _SettledRows(RivalMeasure):
    def __init__(self, relation: Relation, required: RequiredPairs, weights: Indices) -> None:
        self.relation, self.required, self.weights = relation, required, weights
        self.effort, self.ceiling = 2 * relation.effort, int(weights.sum())

    def judged(self, chosen: Mask) -> tuple[float, Pairs]:
        checkpoint()
        xs, ys = self.relation.partners(chosen, self.required)
        return int(self.weights @ (xs != NOBODY)), (xs, ys)

    def losses(self, chosen: Mask, attributes: Indices) -> Array:
        return self.loss(chosen) - self.gains(chosen)[0](attributes)

    def gains(self, chosen: Mask) -> Sequence[Gain]:
        return self.relation.gains(chosen, self.required, self.weights)

    def soft_rows(self, chosen: Mask) -> SoftRows:
        return row_excuses(self.relation, self.required, self.weights, chosen)


class _PartedPairs(RivalMeasure):
    relation: Tolerance
    counting = EACH

    def __init__(self, relation: Tolerance, required: RequiredPairs, entries: Entries) -> None:
        self.relation, self.required, self._entries = relation, required, entries
        objects = relation.objects
        self._starts = np.flatnonzero(np.diff(entries.labels, prepend=-1, append=-1))
        self.effort = relation.effort * (2 + len(self._starts) // 2)
        # Both objects of a pair may have it among their rivals.
        mixed = np.bincount(entries.objects) > 1
        self.weights = np.where(mixed, 1, objects.counts) / 2
        everything = np.ones(len(objects.columns), np.bool_)
        self._inseparable = self._left_together(everything)
        self.ceiling = self.loss(~everything)

    def loss(self, chosen: Mask) -> float:
        return self._left_together(chosen) - self._inseparable

    def judged(self, chosen: Mask) -> tuple[float, Pairs]:
        return self.loss(chosen), self.relation.partners(chosen, self.required)

    def losses(self, chosen: Mask, attributes: Indices) -> Array:
        return np.array(spread(lambda one: self.loss(toggled(chosen, one)), attributes.tolist()))

    def soft_rows(self, chosen: Mask) -> SoftRows:
        return pair_excuses(self.relation, self._entries, True, chosen)

    def _left_together(self, chosen: Mask) -> int:
        """Each class's rows against those of all lower classes."""
        entries, total = self._entries, 0
        lower = np.zeros(len(self.relation.objects), np.intp)
        for start, end in zip(self._starts[:-1], self._starts[1:], strict=True):
            checkpoint()
            objects, weights = entries.objects[start:end], entries.weights[start:end]
            if start:
                total += int(self.relation.near_weight(chosen, objects, lower) @ weights)
            lower[objects] += weights
        return total
