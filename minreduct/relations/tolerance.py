"""Every relation that is not an equivalence, searched through a tree of boxes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from minreduct.cover.constraints import CONSTRAINTS_PER_ANSWER
from minreduct.cover.oracle import Gain
from minreduct.relations.objects import Objects, first_alike
from minreduct.relations.relation import NOBODY, Pairs, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.blocks import in_conflicting_blocks
from minreduct.relations.spatial.boxes import Geometry
from minreduct.relations.spatial.grid import Grid
from minreduct.relations.spatial.query import Query
from minreduct.relations.spatial.splitting import LEAF
from minreduct.relations.spatial.tiles import Tiles, left_after_each
from minreduct.relations.spatial.tree import build_tree
from minreduct.relations.spatial.walk import SEATS
from minreduct.support.bits import Array, Indices, Mask, Words, mask_of, toggled
from minreduct.support.runtime import checkpoint, lazy, spread

_DISTANCES_AT_ONCE = 1 << 18
"""Pairs times attributes: 2 MB, so that NumPy's passes over them stay in the cache."""
_FEW_PAIRS_EACH = 2000
"""Up to so many pairs for each object, trying an attribute on all costs about what a tree does.
Summed distances allow an eighth: their tiles are emptier, and carry a sum for each pair."""
_FIRST_LOOK = 4096
"""Objects among which a poor candidate is expected to fail; a millisecond's work or less."""
_MOST_GROUPS = 64
"""Each group of like marks takes a leaf or more, so very many would bloat a tree."""
_FIRST_ATTRIBUTES = 64
"""Of hundreds of attributes, so many tell nearly all objects apart in most tables."""
_MOST_SIFTING = 64
"""Axes beyond a candidate's that get bitmaps. With more, few pairs are ever sifted out."""
_WORTH_A_TREE = 32
"""Fewer objects are compared with all others in about the time that two trees take."""


class Tolerance(Relation):
    def __init__(self, objects: Objects, geometry: Geometry, summed: bool = False) -> None:
        self.objects, self.geometry, self.summed = objects, geometry, summed
        self.threshold = geometry.threshold
        self.symmetric = geometry.symmetric
        self.effort = 200_000 + 300 * len(objects) + 100 * len(geometry.owner)
        self._width = len(objects.columns)
        self._everyone = np.arange(len(objects))
        self._last_live: tuple[RequiredPairs, Mask, Indices] | None = None
        self._pairs_at_once = 1 + _DISTANCES_AT_ONCE // self._width

    def reversed(self) -> "Tolerance":
        return self if self.symmetric else self._reverse

    @lazy
    def _reverse(self) -> "Tolerance":
        return Tolerance(self.objects, self.geometry.reversed(), self.summed)

    def grouped(self, objects: Objects, group_of: Indices) -> "Tolerance":
        return Tolerance(objects, self.geometry.grouped(group_of), self.summed)

    def distances(self, xs: Indices, ys: Indices) -> Array:
        return self.geometry.distances(xs, ys)

    def neighbour_union(self, chosen: Mask, marks: Words) -> Words:
        return self._union_within(chosen, marks, [self._everyone])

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
            xs, ys = self._some_pairs(chosen, required, self._everyone[::stride], enough)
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
        among = self._suspects(chosen, required, among)
        if len(among) == 0:
            return xs, ys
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
        """Where distances add up and no pair is parted, ties go to the most distance added."""
        live = self._live(chosen, required)
        pairs = self._count(chosen, required, live)
        few = pairs <= _FEW_PAIRS_EACH // (8 if self.summed else 1) * (len(live) + LEAF)
        settled: Gain
        parted: Gain
        if few:
            query = self._query(chosen, required, live)
            unsettled, counts = left_after_each(query, chosen, self.summed, live)
            settled, parted = np.einsum("ax,x", ~unsettled, weights[live]).take, counts.take
        else:
            settled = _of_each(partial(self._settled_by, chosen, required, live, weights))
            parted = _of_each(
                lambda attribute: pairs - self._count(toggled(chosen, attribute), required, live)
            )

        def added(attributes: Indices) -> Array:
            if parted(attributes[:1]).any():
                return np.zeros(len(attributes))
            if few:
                return self._distance_added(self._pairs(chosen, required, live))[attributes]
            xs, ys = self.partners(chosen, required, live)
            parts = np.array_split(live, 1 + len(live) // self._pairs_at_once)
            return self._distance_added((xs[part], ys[part]) for part in parts)[attributes]

        return (settled, parted, added) if self.summed else (settled, parted)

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
        live = self._live(chosen, required)
        if self.summed:
            batches = self._pairs(chosen, required, live)
            return any(self.distances(xs, ys)[:, attribute].any() for xs, ys in batches)
        return self._count(toggled(chosen, attribute), required, live) < self._count(
            chosen, required, live
        )

    def conflicts(self, required: RequiredPairs) -> Indices:
        counts, everything = self.objects.counts, np.ones(self._width, np.bool_)
        conflicts = counts * required.binds(self._everyone, self._everyone)
        among = self._suspects(everything, RequiredPairs.distinct(len(counts)), None)
        if len(among):
            query = self._query(everything, replace(required, sift=False), among)
            conflicts[query.tree.members] = query.count(query.tree.members, counts)
        return conflicts

    @lazy
    def _grid(self) -> Grid:
        return Grid.of(self.geometry)

    @lazy
    def _equalities(self) -> Mask:
        """The attributes that tell apart any two objects with different values."""
        blurred = self.geometry.separation <= self.threshold
        return ~mask_of(self.geometry.owner[blurred], self._width)

    def _union_within(self, chosen: Mask, marks: Words, parts: Iterable[Indices]) -> Words:
        """`neighbour_union`, were only objects of the same part neighbours."""
        # Each object is its own neighbour, so it need look only for the marks that it lacks.
        required, union = RequiredPairs(marks, ~marks), marks.copy()
        for part in parts:
            among = self._suspects(chosen, required, part)
            if len(among) > 1:
                query = self._query(chosen, required, among)
                union[query.tree.members] |= query.marks(query.tree.members)
        return union

    def _suspects(self, chosen: Mask, required: RequiredPairs, among: Indices | None) -> Indices:
        """Some of the objects, with all that are in a required pair that is left together."""
        among = self._everyone if among is None else among
        if len(among) > LEAF and (equalities := chosen & self._equalities).any():
            among = in_conflicting_blocks(self.objects, equalities, required, among)
        if len(among) and np.count_nonzero(chosen) > 4 * _FIRST_ATTRIBUTES:
            some = mask_of(np.flatnonzero(chosen)[:_FIRST_ATTRIBUTES], self._width)
            among = self._unsettled(some, required, among)
        return among

    def _query(
        self,
        chosen: Mask,
        required: RequiredPairs,
        among: Indices | None,
        groups: Array | None = None,
    ) -> Query:
        grid, taken = self._grid, chosen[self.geometry.owner]
        axes, others = (np.flatnonzero(grid.telling & part) for part in (taken, ~taken))
        by_bitmaps = required.sift and len(others) <= _MOST_SIFTING and grid.crisp.all()
        members = self._everyone if among is None else among
        sifting = others if by_bitmaps else None
        tree = build_tree(self.geometry, grid, axes, members, required.marks, groups, sifting)
        return Query(self.geometry, grid, tree, required.forbidden, required.sift)

    def _some_pairs(
        self, chosen: Mask, required: RequiredPairs, among: Indices, enough: int
    ) -> Pairs:
        """Pairs from all over the table, found in growing waves until there are enough."""
        among = self._suspects(chosen, required, among)
        if len(among) == 0:
            return among, among
        query = self._query(chosen, required, among)
        members, found = query.tree.members, []
        turn = (np.arange(len(members)) // SEATS * 37 % 64).astype(np.uint8)
        slots = np.argsort(turn, kind="stable")
        start, count = 0, 0
        while start < len(members) and count < enough:
            wave = np.sort(slots[start : 4 * start + 1024])
            xs = members[wave]
            ys = query.first(xs, wave if self.symmetric else None)
            found.append(np.array([xs, ys])[:, ys != NOBODY])
            start, count = start + len(xs), count + found[-1].shape[1]
        xs, ys = np.concatenate(found, axis=1)
        return xs, ys

    def _unsettled(
        self, chosen: Mask, required: RequiredPairs, among: Indices | None = None
    ) -> Indices:
        return np.flatnonzero(self.partners(chosen, required, among)[0] != NOBODY)

    def _live(self, chosen: Mask, required: RequiredPairs) -> Indices:
        """The unsettled objects. A greedy search only adds, so it looks among those it had."""
        last, among = self._last_live, None
        if last is not None and last[0] is required and chosen[last[1]].all():
            among = last[2]
        live = self._unsettled(chosen, required, among)
        self._last_live = required, chosen.copy(), live
        return live

    def _count(self, chosen: Mask, required: RequiredPairs, among: Indices) -> int:
        """Pairs left together. Keeping like marks together lets whole nodes be counted at once."""
        groups = first_alike(required.marks.T)
        few = np.count_nonzero(groups == self._everyone) <= _MOST_GROUPS
        query = self._query(chosen, replace(required, sift=False), among, groups if few else None)
        return int(query.count(query.tree.members).sum())

    def _pairs(self, chosen: Mask, required: RequiredPairs, among: Indices) -> Iterator[Pairs]:
        for tiles in Tiles.of(self._query(chosen, required, among)):
            yield from tiles.pairs(self._pairs_at_once)

    def _settled_by(
        self, chosen: Mask, required: RequiredPairs, live: Indices, weights: Indices, attribute: int
    ) -> int:
        left = self._unsettled(toggled(chosen, attribute), required, live)
        return int(weights[live].sum() - weights[left].sum())

    def _distance_added(self, batches: Iterable[Pairs]) -> Array:
        """By attribute, in whole billionths of the most, so that rounding breaks no tie."""
        totals = np.zeros(self._width)
        for xs, ys in batches:
            checkpoint()
            totals += self.distances(xs, ys).sum(axis=0)
        return np.round(totals / (totals.max() or 1), 9)


def _of_each(score: Callable[[int], int]) -> Gain:
    return lambda attributes: np.array(spread(score, attributes.tolist()))
