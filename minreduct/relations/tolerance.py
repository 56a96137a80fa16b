"""Every relation that is not an equivalence, searched through a tree of boxes."""

from collections.abc import Iterator, Sequence

import numpy as np

from minreduct.cover.constraints import CUTS_PER_ANSWER
from minreduct.cover.oracle import Measure
from minreduct.relations.objects import Objects, first_alike
from minreduct.relations.relation import NOBODY, Pairs, Relation
from minreduct.relations.required_pairs import Duty
from minreduct.relations.spatial.boxes import Geometry
from minreduct.relations.spatial.query import Probe
from minreduct.relations.spatial.tree import LEAF, build_tree
from minreduct.support.bits import Array, Indices, Mask, Words, mask_of, toggled
from minreduct.support.runtime import lazy, spread

_GAPS_AT_ONCE = 1 << 18
_FEW_PAIRS_EACH = 100
_FIRST_LOOK = 4096
_MOST_GROUPS = 64
_WORTH_A_TREE = 32


class Boxes(Relation):
    def __init__(self, objects: Objects, geometry: Geometry, summed: bool = False) -> None:
        self.objects, self.geometry, self.summed = objects, geometry, summed
        self.threshold = geometry.threshold
        self.symmetric = geometry.symmetric
        self.effort = 200_000 + 300 * len(objects) + 100 * len(geometry.owner)
        self._width = len(objects.columns)
        self._everyone = np.arange(len(objects))

    def reversed(self) -> "Boxes":
        return self if self.symmetric else self._reverse

    @lazy
    def _reverse(self) -> "Boxes":
        return Boxes(self.objects, self.geometry.reversed(), self.summed)

    def gaps(self, xs: Indices, ys: Indices) -> Array:
        return self.geometry.gaps(xs, ys)

    def reach(self, chosen: Mask, marks: Words, among: Indices | None = None) -> Words:
        """With `among`, only those objects have or are neighbours."""
        # Each object is its own neighbour, so it need look only for the marks that it lacks.
        probe = self._probe(chosen, Duty(marks, ~marks), among)
        reach = marks.copy()
        reach[probe.tree.members] |= probe.marks(probe.tree.members)
        return reach

    def extend_reach(self, known: Words, marks: Words, changed: Indices) -> Words:
        reach = marks.copy()
        reach[: len(known)] |= known
        if len(changed) < _WORTH_A_TREE:
            for x in changed.tolist():
                reach[x] |= np.bitwise_or.reduce(marks[self.geometry.neighbours(x)], axis=0)
                reach[self.geometry.reversed().neighbours(x)] |= marks[x]
            return reach
        everything, duty = np.ones(self._width, np.bool_), Duty(marks, ~reach)
        reach |= self._probe(everything, duty, changed).marks(self._everyone)
        reach[changed] |= self._probe(everything, duty, None).marks(changed)
        return reach

    def clashes(self, chosen: Mask, duty: Duty, enough: int = 256) -> Pairs:
        enough = min(enough, max(_GAPS_AT_ONCE // 4 // self._width, 16))
        # A poor candidate shows it among a few objects, so look further only when it does not.
        stride = 1 << 3 * (max(len(self.objects) // _FIRST_LOOK, 1).bit_length() // 3)
        while True:
            xs, ys = self._some_pairs(self._probe(chosen, duty, self._everyone[::stride]), enough)
            if stride == 1 or len(xs) >= enough:
                break
            stride //= 8
        xs, ys = xs[: 4 * enough], ys[: 4 * enough]
        widths = np.minimum(self.gaps(xs, ys), self.threshold).sum(axis=1)
        closest = np.argsort(widths, kind="stable")[:CUTS_PER_ANSWER]
        return xs[closest], ys[closest]

    def partners(self, chosen: Mask, duty: Duty, among: Indices | None = None) -> Pairs:
        """With `among`, only pairs of those objects are looked at."""
        xs, ys = np.full((2, len(self.objects)), NOBODY)
        probe = self._probe(chosen, duty, among)
        members = probe.tree.members
        ys[members] = probe.first(members)
        xs[ys != NOBODY] = np.flatnonzero(ys != NOBODY)
        if not self.symmetric:
            rest = members[ys[members] == NOBODY]
            xs[rest] = self.reversed()._probe(chosen, duty.mirrored(), among).first(rest)
            ys[rest] = np.where(xs[rest] == NOBODY, NOBODY, rest)
        return xs, ys

    def gains(self, chosen: Mask, duty: Duty, weights: Indices) -> Sequence[Measure]:
        live = self._unsettled(chosen, duty)
        pairs = self._count(chosen, duty, live)
        if pairs <= _FEW_PAIRS_EACH * (len(live) + 500):
            return self._gains_by_pairs(chosen, duty, live, weights)

        def settled(attribute: int) -> int:
            left = self._unsettled(toggled(chosen, attribute), duty, live)
            return int(weights[live].sum() - weights[left].sum())

        def parted(attribute: int) -> int:
            return pairs - self._count(toggled(chosen, attribute), duty, live)

        return (
            lambda attributes: np.array(spread(settled, attributes.tolist())),
            lambda attributes: np.array(spread(parted, attributes.tolist())),
        )

    def granularity(self, attribute: int) -> int:
        counts, everything = self.objects.counts, Duty.everything(len(self.objects), False)
        # Objects with one value have one neighborhood, so one of them stands for all.
        _, among, value = np.unique(self.objects.codes(attribute), True, True)
        weights = np.zeros_like(counts)
        weights[among] = np.bincount(value, counts)
        probe = self._probe(mask_of(attribute, self._width), everything, among)
        return int(probe.count(probe.tree.members, weights) @ weights[probe.tree.members])

    def helps(self, chosen: Mask, duty: Duty, attribute: int) -> bool:
        live = self._unsettled(chosen, duty)
        if self.summed:
            batches = self._pairs(chosen, duty, live)
            return any(self.gaps(xs, ys)[:, attribute].any() for xs, ys in batches)
        return self._count(toggled(chosen, attribute), duty, live) < self._count(chosen, duty, live)

    def conflicts(self, duty: Duty) -> Indices:
        probe = self._probe(np.ones(self._width, np.bool_), duty, None)
        return probe.count(probe.tree.members, self.objects.counts)[np.argsort(probe.tree.members)]

    @lazy
    def _telling(self) -> Mask:
        """The axes on which some two spans do not meet."""
        return self.geometry.lo.max(axis=1) > self.geometry.hi.min(axis=1)

    def _probe(
        self, chosen: Mask, duty: Duty, among: Indices | None, groups: Array | None = None
    ) -> Probe:
        axes = np.flatnonzero(chosen[self.geometry.owner] & self._telling)
        members = self._everyone if among is None else among
        tree = build_tree(self.geometry, axes, members, duty.marks, groups)
        return Probe(self.geometry, tree, duty.forbidden, duty.sift)

    def _some_pairs(self, probe: Probe, enough: int) -> Pairs:
        """Pairs from all over the table, found in growing waves until there are enough."""
        members, found = probe.tree.members, []
        turn = (np.arange(len(members)) // LEAF * 37 % 64).astype(np.uint8)
        slots = np.argsort(turn, kind="stable")
        start, count = 0, 0
        while start < len(members) and count < enough:
            wave = np.sort(slots[start : 4 * start + 1024])
            xs = members[wave]
            ys = probe.first_onward(wave) if self.symmetric else probe.first(xs)
            found.append(np.array([xs, ys])[:, ys != NOBODY])
            start, count = start + len(xs), count + found[-1].shape[1]
        xs, ys = np.concatenate(found, axis=1)
        return xs, ys

    def _unsettled(self, chosen: Mask, duty: Duty, among: Indices | None = None) -> Indices:
        return np.flatnonzero(self.partners(chosen, duty, among)[0] != NOBODY)

    def _count(self, chosen: Mask, duty: Duty, among: Indices) -> int:
        """Pairs left together. Keeping like marks together lets whole nodes be counted at once."""
        groups = first_alike(duty.marks.T)
        few = np.count_nonzero(groups == self._everyone) <= _MOST_GROUPS
        probe = self._probe(chosen, duty, among, groups if few else None)
        return int(probe.count(probe.tree.members).sum())

    def _pairs(self, chosen: Mask, duty: Duty, among: Indices) -> Iterator[Pairs]:
        probe = self._probe(chosen, duty, among)
        return probe.pairs(probe.tree.members, 1 + _GAPS_AT_ONCE // self._width)

    def _gains_by_pairs(
        self, chosen: Mask, duty: Duty, live: Indices, weights: Indices
    ) -> Sequence[Measure]:
        """With few pairs left, trying every attribute on each beats a tree for each attribute."""
        parted = np.zeros(self._width, np.intp)
        unsettled = np.zeros((len(live), self._width), np.bool_)
        for xs, ys in self._pairs(chosen, duty, live):
            gaps = self.gaps(xs, ys)
            stays = gaps + gaps[:, chosen].sum(axis=1, keepdims=True) <= self.threshold
            parted += len(stays) - stays.sum(axis=0)
            for ends in (xs,) if self.symmetric else (xs, ys):
                order = np.argsort(ends, kind="stable")
                objects, starts = np.unique(ends[order], return_index=True)
                unsettled[np.searchsorted(live, objects)] |= np.logical_or.reduceat(
                    stays[order], starts
                )
        return (weights[live] @ ~unsettled).take, parted.take
