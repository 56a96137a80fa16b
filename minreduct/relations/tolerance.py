"""Every relation that is not an equivalence, searched through a tree of boxes."""

from collections.abc import Iterator, Sequence

import numpy as np

from minreduct.cover.constraints import CONSTRAINTS_PER_ANSWER
from minreduct.cover.oracle import Gain
from minreduct.relations.objects import Objects, first_alike
from minreduct.relations.relation import NOBODY, Pairs, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import Geometry
from minreduct.relations.spatial.query import Query
from minreduct.relations.spatial.tree import LEAF, build_tree
from minreduct.support.bits import Array, Indices, Mask, Words, mask_of, toggled
from minreduct.support.runtime import lazy, spread

_DISTANCES_AT_ONCE = 1 << 18
_FEW_PAIRS_EACH = 100
_FIRST_LOOK = 4096
_MOST_GROUPS = 64
_WORTH_A_TREE = 32


class Tolerance(Relation):
    def __init__(self, objects: Objects, geometry: Geometry, summed: bool = False) -> None:
        self.objects, self.geometry, self.summed = objects, geometry, summed
        self.threshold = geometry.threshold
        self.symmetric = geometry.symmetric
        self.effort = 200_000 + 300 * len(objects) + 100 * len(geometry.owner)
        self._width = len(objects.columns)
        self._everyone = np.arange(len(objects))

    def reversed(self) -> "Tolerance":
        return self if self.symmetric else self._reverse

    @lazy
    def _reverse(self) -> "Tolerance":
        return Tolerance(self.objects, self.geometry.reversed(), self.summed)

    def grouped(self, objects: Objects, group_of: Indices) -> "Tolerance":
        return Tolerance(objects, self.geometry.grouped(group_of), self.summed)

    def distances(self, xs: Indices, ys: Indices) -> Array:
        return self.geometry.distances(xs, ys)

    def neighbour_union(self, chosen: Mask, marks: Words, among: Indices | None = None) -> Words:
        """With `among`, only those objects have or are neighbours."""
        # Each object is its own neighbour, so it need look only for the marks that it lacks.
        query = self._query(chosen, RequiredPairs(marks, ~marks), among)
        union = marks.copy()
        union[query.tree.members] |= query.marks(query.tree.members)
        return union

    def extended_union(self, known: Words, marks: Words, changed: Indices) -> Words:
        union = marks.copy()
        union[: len(known)] |= known
        if len(changed) < _WORTH_A_TREE:
            for x in changed.tolist():
                union[x] |= np.bitwise_or.reduce(marks[self.geometry.neighbours(x)], axis=0)
                union[self.geometry.reversed().neighbours(x)] |= marks[x]
            return union
        everything, required = np.ones(self._width, np.bool_), RequiredPairs(marks, ~union)
        union |= self._query(everything, required, changed).marks(self._everyone)
        union[changed] |= self._query(everything, required, None).marks(changed)
        return union

    def undiscerned_pairs(self, chosen: Mask, required: RequiredPairs, enough: int = 256) -> Pairs:
        enough = min(enough, max(_DISTANCES_AT_ONCE // 4 // self._width, 16))
        # A poor candidate shows it among a few objects, so look further only when it does not.
        stride = 1 << 3 * (max(len(self.objects) // _FIRST_LOOK, 1).bit_length() // 3)
        while True:
            xs, ys = self._some_pairs(
                self._query(chosen, required, self._everyone[::stride]), enough
            )
            if stride == 1 or len(xs) >= enough:
                break
            stride //= 8
        xs, ys = xs[: 4 * enough], ys[: 4 * enough]
        widths = np.minimum(self.distances(xs, ys), self.threshold).sum(axis=1)
        closest = np.argsort(widths, kind="stable")[:CONSTRAINTS_PER_ANSWER]
        return xs[closest], ys[closest]

    def partners(
        self, chosen: Mask, required: RequiredPairs, among: Indices | None = None
    ) -> Pairs:
        """With `among`, only pairs of those objects are looked at."""
        xs, ys = np.full((2, len(self.objects)), NOBODY)
        query = self._query(chosen, required, among)
        members = query.tree.members
        ys[members] = query.first(members)
        xs[ys != NOBODY] = np.flatnonzero(ys != NOBODY)
        if not self.symmetric:
            rest = members[ys[members] == NOBODY]
            xs[rest] = self.reversed()._query(chosen, required.mirrored(), among).first(rest)
            ys[rest] = np.where(xs[rest] == NOBODY, NOBODY, rest)
        return xs, ys

    def gains(self, chosen: Mask, required: RequiredPairs, weights: Indices) -> Sequence[Gain]:
        live = self._unsettled(chosen, required)
        pairs = self._count(chosen, required, live)
        if pairs <= _FEW_PAIRS_EACH * (len(live) + 500):
            return self._gains_by_pairs(chosen, required, live, weights)

        def settled(attribute: int) -> int:
            left = self._unsettled(toggled(chosen, attribute), required, live)
            return int(weights[live].sum() - weights[left].sum())

        def parted(attribute: int) -> int:
            return pairs - self._count(toggled(chosen, attribute), required, live)

        return (
            lambda attributes: np.array(spread(settled, attributes.tolist())),
            lambda attributes: np.array(spread(parted, attributes.tolist())),
        )

    def granularity(self, attribute: int) -> int:
        counts = self.objects.counts
        # Objects with one value have one neighborhood, so one of them stands for all.
        _, among, value = np.unique(self.objects.codes(attribute), True, True)
        weights = np.zeros_like(counts)
        weights[among] = np.bincount(value, counts)
        sizes = self.near_weight(mask_of(attribute, self._width), among, weights)
        return int(sizes @ weights[among])

    def near_weight(self, chosen: Mask, xs: Indices, weights: Indices) -> Indices:
        """For each of some objects, the total weight of its neighbours (itself included)."""
        everything = RequiredPairs.everything(len(self.objects), False)
        return self._query(chosen, everything, np.flatnonzero(weights)).count(xs, weights)

    def helps(self, chosen: Mask, required: RequiredPairs, attribute: int) -> bool:
        live = self._unsettled(chosen, required)
        if self.summed:
            batches = self._pairs(chosen, required, live)
            return any(self.distances(xs, ys)[:, attribute].any() for xs, ys in batches)
        return self._count(toggled(chosen, attribute), required, live) < self._count(
            chosen, required, live
        )

    def conflicts(self, required: RequiredPairs) -> Indices:
        query = self._query(np.ones(self._width, np.bool_), required, None)
        return query.count(query.tree.members, self.objects.counts)[np.argsort(query.tree.members)]

    @lazy
    def _telling(self) -> Mask:
        """The axes on which some two spans do not meet."""
        return self.geometry.lo.max(axis=1) > self.geometry.hi.min(axis=1)

    def _query(
        self,
        chosen: Mask,
        required: RequiredPairs,
        among: Indices | None,
        groups: Array | None = None,
    ) -> Query:
        axes = np.flatnonzero(chosen[self.geometry.owner] & self._telling)
        members = self._everyone if among is None else among
        tree = build_tree(self.geometry, axes, members, required.marks, groups)
        return Query(self.geometry, tree, required.forbidden, required.sift)

    def _some_pairs(self, query: Query, enough: int) -> Pairs:
        """Pairs from all over the table, found in growing waves until there are enough."""
        members, found = query.tree.members, []
        turn = (np.arange(len(members)) // LEAF * 37 % 64).astype(np.uint8)
        slots = np.argsort(turn, kind="stable")
        start, count = 0, 0
        while start < len(members) and count < enough:
            wave = np.sort(slots[start : 4 * start + 1024])
            xs = members[wave]
            ys = query.first_onward(wave) if self.symmetric else query.first(xs)
            found.append(np.array([xs, ys])[:, ys != NOBODY])
            start, count = start + len(xs), count + found[-1].shape[1]
        xs, ys = np.concatenate(found, axis=1)
        return xs, ys

    def _unsettled(
        self, chosen: Mask, required: RequiredPairs, among: Indices | None = None
    ) -> Indices:
        return np.flatnonzero(self.partners(chosen, required, among)[0] != NOBODY)

    def _count(self, chosen: Mask, required: RequiredPairs, among: Indices) -> int:
        """Pairs left together. Keeping like marks together lets whole nodes be counted at once."""
        groups = first_alike(required.marks.T)
        few = np.count_nonzero(groups == self._everyone) <= _MOST_GROUPS
        query = self._query(chosen, required, among, groups if few else None)
        return int(query.count(query.tree.members).sum())

    def _pairs(self, chosen: Mask, required: RequiredPairs, among: Indices) -> Iterator[Pairs]:
        query = self._query(chosen, required, among)
        return query.pairs(query.tree.members, 1 + _DISTANCES_AT_ONCE // self._width)

    def _gains_by_pairs(
        self, chosen: Mask, required: RequiredPairs, live: Indices, weights: Indices
    ) -> Sequence[Gain]:
        """With few pairs left, trying every attribute on each beats a tree for each attribute."""
        parted = np.zeros(self._width, np.intp)
        unsettled = np.zeros((len(live), self._width), np.bool_)
        for xs, ys in self._pairs(chosen, required, live):
            distances = self.distances(xs, ys)
            stays = distances + distances[:, chosen].sum(axis=1, keepdims=True) <= self.threshold
            parted += len(stays) - stays.sum(axis=0)
            for ends in (xs,) if self.symmetric else (xs, ys):
                order = np.argsort(ends, kind="stable")
                objects, starts = np.unique(ends[order], return_index=True)
                unsettled[np.searchsorted(live, objects)] |= np.logical_or.reduceat(
                    stays[order], starts
                )
        return (weights[live] @ ~unsettled).take, parted.take
