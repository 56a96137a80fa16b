"""The equivalence relation: attributes split the objects into blocks, found by hashing."""

from collections.abc import Sequence

import numpy as np

from minreduct.compiled.kernels import kernel
from minreduct.compiled.words import popcount
from minreduct.cover.constraints import CONSTRAINTS_PER_ANSWER
from minreduct.cover.enumeration.audit import Auditor
from minreduct.cover.oracle import Gain
from minreduct.relations.objects import Objects, first_alike
from minreduct.relations.partitions.auditor import PartitionAuditor
from minreduct.relations.relation import NOBODY, Pairs, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import Axis, Geometry
from minreduct.support.bits import Array, Indices, Mask, Words, nonempty, toggled
from minreduct.support.runtime import checkpoint, lazy, spread

_FIRST_LOOK = 1024
"""Objects. Grouping so many takes about as long as the call from Python."""
_PAIRS_TO_CHOOSE_FROM = 4096
"""64 for each that is returned, so that the most alike give small sets."""
_LONG_TABLE = 1 << 17
"""Objects. From here on, the hash table of their blocks outgrows a second cache of 1 MiB."""
_THINNING = 32
"""Pruning up to 64 attributes on this share of the objects costs two passes over all at most."""
_CELLS_PER_SLICE = 1 << 20
"""A few milliseconds of work: worth a thread, and short enough for a time limit."""
_BLOCK, _LABEL, _SEEN, _ALIKE, _UNCOUNTED = range(5)
"""A value's tally: its last object's block and label, the objects with it in that block, those of
them with that label, and their weight while they still seem settled."""


class Indiscernibility(Relation):
    """IND(B): two objects stay together when they agree on every attribute of B."""

    def __init__(self, objects: Objects) -> None:
        self.objects = objects
        self.effort = 100_000 + 3 * objects.packed.size
        self._top_bits = np.zeros(len(objects.packed), np.uint64)
        np.add.at(self._top_bits, objects.word, objects.field & ~(objects.field >> np.uint64(1)))
        self._last_blocks: tuple[bytes, Array] = b"", np.empty(0, np.int32)
        self._sufficient_part: tuple[RequiredPairs | None, Mask | None] = None, None

    @lazy
    def geometry(self) -> Geometry:
        axes = [
            [Axis.labels(len(column.levels))._replace(missing=(-1, -1))]
            for column in self.objects.columns
        ]
        return Geometry.of(self.objects, axes)

    def grouped(self, objects: Objects, group_of: Indices) -> "Indiscernibility":
        return Indiscernibility(objects)

    def distances(self, xs: Indices, ys: Indices) -> Array:
        objects = self.objects
        distances = np.empty((len(xs), len(objects.word)), np.bool_)
        xs, ys = np.ascontiguousarray([xs, ys], np.intp)
        _distances(objects.packed, objects.word, objects.field, xs, ys, distances)
        return distances

    def neighbour_union(self, chosen: Mask, marks: Words) -> Words:
        return marks if chosen.all() else pooled(marks, self._blocks(self.objects.fields(chosen)))

    def undiscerned_pairs(self, chosen: Mask, required: RequiredPairs, enough: int = 256) -> Pairs:
        packed, fields = self.objects.packed, self.objects.fields(chosen)
        xs = np.empty(_PAIRS_TO_CHOOSE_FROM, np.intp)
        differences = np.empty(_PAIRS_TO_CHOOSE_FROM, np.uint16)
        # A poor candidate shows it in the first rows, so look further only when it does not.
        rows, count = _FIRST_LOOK * (1 if enough < CONSTRAINTS_PER_ANSWER else 8), 0
        while True:
            whole = 4 * rows >= len(self.objects)
            if whole and count == 0 and self._holds_a_sufficient_part(chosen, required):
                return xs[:0], xs[:0]
            first = self._blocks(fields) if whole else first_alike(packed, fields, rows)
            count = _undiscerned(packed, self._top_bits, first, required.labels, xs, differences)
            if count >= enough or whole:
                break
            rows *= 8
        xs = xs[np.argsort(differences[:count], kind="stable")[:CONSTRAINTS_PER_ANSWER]]
        return xs, first[xs].astype(np.intp)

    def auditor(self, required: RequiredPairs) -> Auditor:
        return PartitionAuditor(self.objects, required.labels)

    def partners(self, chosen: Mask, required: RequiredPairs) -> Pairs:
        first = self._blocks(self.objects.fields(chosen))
        odd = required.labels != required.labels[first]
        an_odd_one = np.full(len(first), NOBODY)
        an_odd_one[first[odd]] = np.flatnonzero(odd)
        ys = np.where(odd, first, an_odd_one[first])
        return np.where(ys == NOBODY, NOBODY, np.arange(len(ys))), ys

    def gains(self, chosen: Mask, required: RequiredPairs, weights: Indices) -> Sequence[Gain]:
        """Xu, Liu, Yang and Song (2006): settled blocks are dropped, and the rest are counted."""
        objects, (live, blocks) = self.objects, self._unsettled(chosen, required)
        order = np.argsort(blocks.astype(np.int64) << 32 | required.labels[live])
        live, blocks = live[order], blocks[order]
        labels, weights = required.labels[live], weights[live]
        packed = objects.packed.take(live, axis=1)
        # An empty field at the end measures the candidate as it is.
        attributes = np.append(np.flatnonzero(~chosen), 0)
        word, shift, field = (
            layout[attributes] for layout in (objects.word, objects.shift, objects.field)
        )
        field[-1] = 0
        left = np.empty((len(attributes), 2), np.int64)
        values = int((field >> shift).max()) + 1

        def count(part: slice) -> None:
            tallies = np.empty((values, 5), np.int32)
            layout = word[part], shift[part], field[part]
            _left_after(packed, *layout, blocks, labels, weights, tallies, left[part])

        step = 1 + _CELLS_PER_SLICE // (len(live) + 1)
        spread(count, [slice(start, start + step) for start in range(0, len(left), step)])
        gains = np.zeros((2, len(chosen)), np.int64)
        gains[:, attributes[:-1]] = (left[-1] - left[:-1]).T
        return gains[0].take, gains[1].take

    def granularity(self, attribute: int) -> int:
        checkpoint()
        return int(np.square(np.bincount(self.objects.columns[attribute].codes + 1)).sum())

    def helps(self, chosen: Mask, required: RequiredPairs, attribute: int) -> bool:
        # A block with two labels and two values always has a pair that differs in both.
        live, blocks = self._unsettled(chosen, required)
        words = self.objects.packed[self.objects.word[attribute]]
        return bool(((words[live] ^ words[blocks]) & self.objects.field[attribute]).any())

    def conflicts(self, required: RequiredPairs) -> Indices:
        everyone = np.arange(len(self.objects))
        return self.objects.counts * required.binds(everyone, everyone)

    def _holds_a_sufficient_part(self, chosen: Mask, required: RequiredPairs) -> bool:
        """A shortcut for long tables, whose many blocks under a large candidate outgrow the cache.

        One such part is looked for, in the first candidate that passes on the first objects.
        """
        if len(self.objects) < _LONG_TABLE or np.count_nonzero(chosen) > 2 * _THINNING:
            return False
        asked, part = self._sufficient_part
        if asked is not required:
            part = _sufficient_part(self.objects, chosen, required.labels)
            self._sufficient_part = required, part
        return part is not None and bool(chosen[part].all())

    def _blocks(self, fields: Words) -> Array:
        """Each object's block, named by its first object.

        Heuristics ask several things of one candidate in a row, so the last answer is kept.
        """
        key, first = self._last_blocks
        if key != fields.tobytes():
            first = first_alike(self.objects.packed, fields)
            self._last_blocks = fields.tobytes(), first
        return first

    def _unsettled(self, chosen: Mask, required: RequiredPairs) -> tuple[Indices, Array]:
        """The objects in blocks with more than one label, and those blocks."""
        first = self._blocks(self.objects.fields(chosen))
        mixed = np.zeros(len(first), np.bool_)
        mixed[first[required.labels != required.labels.take(first)]] = True
        live = np.flatnonzero(mixed.take(first))
        return live, first.take(live)


def _sufficient_part(objects: Objects, chosen: Mask, labels: Array) -> Mask | None:
    """What is left of a candidate once pruned on the first objects, if that suffices for all."""

    def pure_blocks(attributes: Mask, count: int) -> Array | None:
        checkpoint()
        first = first_alike(objects.packed, objects.fields(attributes), count)
        return first if np.array_equal(labels.take(first), labels[:count]) else None

    some, blocks = len(objects) // _THINNING, None
    for attribute in np.flatnonzero(chosen).tolist():
        if (coarser := pure_blocks(toggled(chosen, attribute), some)) is not None:
            chosen, blocks = toggled(chosen, attribute), coarser
    # Blocks of one object are pure whatever the labels, and so are no evidence.
    if blocks is None or np.count_nonzero(blocks == np.arange(some)) > some // 2:
        return None
    return None if pure_blocks(chosen, len(objects)) is None else chosen


def pooled(marks: Words, first: Array) -> Words:
    """The OR of the marks in each one's group, where groups are named by their first member."""
    totals = marks.take(first, axis=0)
    news = np.flatnonzero(nonempty(marks ^ totals))
    if len(news) == 0:
        return totals
    np.bitwise_or.at(totals, first[news], marks[news])
    return totals.take(first, axis=0)


@kernel
def _distances(
    packed: Array, word: Array, field: Array, xs: Array, ys: Array, distances: Array
) -> None:
    for pair in range(len(xs)):
        x, y = np.uint64(xs[pair]), np.uint64(ys[pair])
        for attribute in range(len(word)):
            cells = packed[np.uint64(word[attribute])]
            distances[pair, attribute] = (cells[x] ^ cells[y]) & field[attribute] != 0


@kernel
def _undiscerned(
    packed: Array, top_bits: Array, first: Array, labels: Array, xs: Array, differences: Array
) -> int:
    """Objects labelled unlike the first of their block, and in how many attributes they differ."""
    count = 0
    for x in range(len(first)):
        xs[count] = x
        count += labels[x] != labels[np.uint64(first[x])]
        if count == len(xs):
            break
    for place in range(count):
        x, total = xs[place], 0
        for word in range(len(top_bits)):
            # Adding a field's lower bits to all ones carries into its top bit unless they are 0.
            changed, lower = packed[word, x] ^ packed[word, first[x]], ~top_bits[word]
            total += popcount((((changed & lower) + lower) | changed) & top_bits[word])
        differences[place] = min(total, 0xFFFF)
    return count


@kernel
def _left_after(
    packed: Array, word: Array, shift: Array, field: Array, blocks: Array, labels: Array,
    weights: Array, tallies: Array, left: Array,
) -> None:  # fmt: skip
    """The weight left unsettled and the pairs left together, were each field to split the blocks.

    Objects come sorted by block, then by label.
    """
    for place in range(len(word)):
        words, unsettled, pairs = packed[word[place]], 0, 0
        for value in range(np.int64(field[place] >> shift[place]) + 1):
            tallies[value, _BLOCK] = -1
        for row in range(len(blocks)):
            tally = tallies[(words[row] & field[place]) >> shift[place]]
            same_block = tally[_BLOCK] == blocks[row]
            seen = tally[_SEEN] * same_block
            alike = tally[_ALIKE] * (same_block & (tally[_LABEL] == labels[row]))
            uncounted = tally[_UNCOUNTED] * same_block + weights[row]
            pairs += seen - alike
            unsettled += uncounted * (seen > alike)
            tally[_BLOCK], tally[_LABEL] = blocks[row], labels[row]
            tally[_SEEN], tally[_ALIKE] = seen + 1, alike + 1
            tally[_UNCOUNTED] = uncounted * (seen == alike)
        left[place, 0], left[place, 1] = unsettled, pairs
