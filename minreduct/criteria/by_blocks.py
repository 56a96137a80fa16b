"""What the criteria that count classes in blocks have in common."""

from abc import abstractmethod

import numpy as np

from minreduct.criteria.criterion import Criterion
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.measures.block_measure import Entries
from minreduct.relations.objects import first_alike
from minreduct.relations.required_pairs import RequiredPairs, incomparable_codes
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import checkpoint


class ClassCounts:
    """The blocks of some attributes, as *cells*: the rows of one block and one class.

    Cells go by block, and then by class.
    """

    def __init__(self, system: DecisionSystem, chosen: Mask) -> None:
        objects, decisions = system.objects, system.decisions
        blocks = first_alike(objects.packed, objects.fields(chosen)).take(objects.of_row)
        keys = blocks.astype(np.int64) * decisions.count + decisions.of_row
        keys, self.of_row, self.counts = np.unique(keys, return_inverse=True, return_counts=True)
        blocks, self.classes = np.divmod(keys, decisions.count)
        opens = np.diff(blocks, prepend=-1) > 0
        self.starts, self.block = np.flatnonzero(opens), np.cumsum(opens) - 1

    def over_block(self, operation: np.ufunc, values: Array) -> Array:
        """For each cell, the sum, say, of a value over its block."""
        return operation.reduceat(values, self.starts).take(self.block)

    @property
    def sizes(self) -> Array:
        """For each cell, the rows of its block."""
        return self.over_block(np.add, self.counts)

    @property
    def commonest(self) -> Mask:
        return np.asarray(self.counts == self.over_block(np.maximum, self.counts))

    @property
    def tied(self) -> bool:
        """Some block has two commonest classes."""
        return bool(self.commonest.sum() > len(self.starts))


class ByBlocks(Criterion):
    """Objects must stay apart when their blocks differ in what it looks at."""

    needs_blocks = True

    @abstractmethod
    def marks(self, cells: ClassCounts) -> Array:
        """For each cell, a whole number: what it looks at. 0 is as if there were no such cell."""

    def required_pairs(self, system: DecisionSystem) -> RequiredPairs:
        cells = ClassCounts(system, system.everything)
        labels = _labels(cells, self.marks(cells))
        codes = incomparable_codes(labels.max() + 1)[labels]
        return RequiredPairs(codes, ~codes)

    def entries(self, system: DecisionSystem) -> Entries:
        return Entries.of_classes(system.objects, system.decisions.of_row)

    def why_empty(self, system: DecisionSystem) -> str:
        return "the criterion holds with none at all. Try a higher quality, or preserving 'pairs'"


def _labels(cells: ClassCounts, marks: Array) -> Indices:
    """A number for each block, equal for those whose classes have the same marks."""
    marked = np.flatnonzero(marks)
    blocks, labels = cells.block[marked], np.zeros(len(cells.starts), np.intp)
    turns = np.arange(len(marked)) - np.searchsorted(blocks, blocks)
    order, used = np.argsort(turns, kind="stable"), 1
    for now in np.split(order, np.flatnonzero(np.diff(turns[order])) + 1):
        checkpoint()
        keys = np.array([labels[blocks[now]], cells.classes[marked[now]], marks[marked[now]]])
        labels[blocks[now]] = used + first_alike(keys.astype(np.uint64))
        used += len(now)
    return labels
