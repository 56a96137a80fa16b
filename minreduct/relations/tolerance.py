"""Every relation that is not an equivalence, searched through a tree of boxes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from minreduct.cover.constraints import CONSTRAINTS_PER_ANSWER
from minreduct.cover.oracle import Gain
from minreduct.relations.objects import Objects, first_alike
from minreduct.relations.relation import Pairs, Relation
from minreduct.relations.required_pairs import RequiredPairs, incomparable_codes
from minreduct.relations.spatial.boxes import Geometry
from minreduct.relations.spatial.pair_search import PairSearch
from minreduct.relations.spatial.splitting import LEAF
from minreduct.relations.spatial.tiles import left_after_each
from minreduct.relations.spatial.zone_rows import ZoneRows
from minreduct.support.bits import Array, Indices, Mask, Words, mask_of, pack, sizes, toggled
from minreduct.support.runtime import checkpoint, lazy, spread

_DISTANCES_AT_ONCE = 1 << 18
"""Pairs times attributes: 2 MB, so that NumPy's passes over them stay in the cache."""
_FEW_PAIRS_EACH = 2000
"""Up to so many pairs for each object, trying an attribute on all costs about what a tree does.
Summed distances allow an eighth: their tiles are emptier, and carry a sum for each pair."""
_FIRST_LOOK = 4096
"""Objects among which a poor candidate is expected to fail; a millisecond's work or less."""
_WIDE = 256
"""From so many attributes on, comparing a verdict's pairs takes longer than finding them."""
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
        self._search = PairSearch(objects, geometry)
        self._last_live: tuple[RequiredPairs, Mask, Indices] | None = None
        self._pairs_at_once = 1 + _DISTANCES_AT_ONCE // self._width

    def reversed(self) -> "Tolerance":
        return self if self.symmetric else self._reverse

    @lazy
    def _reverse(self) -> "Tolerance":
        reverse = Tolerance(self.objects, self.geometry.reversed(), self.summed)
        reverse._search = self._search.reverse
        return reverse

    def grouped(self, objects: Objects, group_of: Indices) -> "Tolerance":
        return Tolerance(objects, self.geometry.grouped(group_of), self.summed)

    def distances(self, xs: Indices, ys: Indices) -> Array:
        rows = self._zone_rows
        return self.geometry.distances(xs, ys) if rows is None else rows.apart(xs, ys)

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
        union |= self._search.query(everything, required, changed).marks(self._everyone)
        union[changed] |= self._search.query(everything, required, self._everyone).marks(changed)
        return union

    def undiscerned_pairs(self, chosen: Mask, required: RequiredPairs, enough: int = 256) -> Pairs:
        if chosen.all():  # no pair is required that all attributes leave together
            return self._everyone[:0], self._everyone[:0]
        enough = min(enough, max(_DISTANCES_AT_ONCE // 4 // self._width, 16))
        # A poor candidate shows it among a few objects, so look further only when it does not.
        stride = 1 << 3 * (max(len(self.objects) // _FIRST_LOOK, 1).bit_length() // 3)
        while True:
            xs, ys = self._search.some(chosen, required, self._everyone[::stride], enough)
            if stride == 1 or len(xs) >= enough:
                break
            stride //= 8
        xs, ys = xs[: 4 * enough], ys[: 4 * enough]
        distances = self.distances(xs, ys)
        if self.summed:
            widths = np.minimum(distances, self.threshold).sum(axis=1)
        else:
            widths = sizes(pack(distances.astype(np.bool_, copy=False)))
        closest = np.argsort(widths, kind="stable")[:CONSTRAINTS_PER_ANSWER]
        return xs[closest], ys[closest]

    def partners(
        self, chosen: Mask, required: RequiredPairs, among: Indices | None = None
    ) -> Pairs:
        """With `among`, only pairs of those objects are looked at."""
        return self._search.partners(chosen, required, self._everyone if among is None else among)

    def gains(self, chosen: Mask, required: RequiredPairs, weights: Indices) -> Sequence[Gain]:
        """Where distances add up and no pair is parted, ties go to the most distance added."""
        live = self._live(chosen, required)
        pairs = self._search.count(chosen, required, live)
        few = pairs <= _FEW_PAIRS_EACH // (8 if self.summed else 1) * (len(live) + LEAF)
        settled: Gain
        parted: Gain
        if few:
            query = self._search.query(chosen, required, live)
            unsettled, counts = left_after_each(query, chosen, self.summed, live)
            settled, parted = np.einsum("ax,x", ~unsettled, weights[live]).take, counts.take
        else:
            settled = _of_each(partial(self._settled_by, chosen, required, live, weights))
            parted = _of_each(
                lambda attribute: (
                    pairs - self._search.count(toggled(chosen, attribute), required, live)
                )
            )

        def added(attributes: Indices) -> Array:
            if parted(attributes[:1]).any():
                return np.zeros(len(attributes))
            if few:
                return self._distance_added(
                    self._search.all(chosen, required, live, self._pairs_at_once)
                )[attributes]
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
        near = self.near_weight(mask_of(attribute, self._width), among, weights)
        return int(near @ weights[among])

    def near_weight(self, chosen: Mask, xs: Indices, weights: Indices) -> Indices:
        """For each of some objects, the total weight of its neighbours (itself included)."""
        everything = RequiredPairs.everything(len(self.objects), False)
        return self._search.query(chosen, everything, np.flatnonzero(weights)).count(xs, weights)

    def helps(self, chosen: Mask, required: RequiredPairs, attribute: int) -> bool:
        live = self._live(chosen, required)
        if self.summed:
            batches = self._search.all(chosen, required, live, self._pairs_at_once)
            return any(self.distances(xs, ys)[:, attribute].any() for xs, ys in batches)
        return self._search.count(toggled(chosen, attribute), required, live) < self._search.count(
            chosen, required, live
        )

    def conflicts(self, required: RequiredPairs) -> Indices:
        counts, everything = self.objects.counts, np.ones(self._width, np.bool_)
        conflicts = counts * required.binds(self._everyone, self._everyone)
        among = self._search.suspects(
            everything, RequiredPairs.distinct(len(counts)), self._everyone
        )
        if len(among):
            query = self._search.query(everything, replace(required, sift=False), among)
            conflicts[query.tree.members] = query.count(query.tree.members, counts)
        return conflicts

    @lazy
    def _zone_rows(self) -> ZoneRows | None:
        """Where each attribute is one axis that either tells a pair apart or does not."""
        geometry = self.geometry
        plain = not self.summed and len(geometry.owner) == self._width and (geometry.cap == 1).all()
        if plain and self._width >= _WIDE and self._search.grid.crisp.all():
            return ZoneRows.of(self._search.grid)
        return None

    def _union_within(self, chosen: Mask, marks: Words, parts: Iterable[Indices]) -> Words:
        """`neighbour_union`, were only objects of the same part neighbours."""
        # Each object is its own neighbour, so it need look only for the marks that it lacks.
        required, union = RequiredPairs(marks, ~marks), marks.copy()
        # One that lacks none may still bear them for others, so both of a pair must stay.
        codes = incomparable_codes(len(marks))[first_alike(marks.T)]
        unlike = RequiredPairs(codes, ~codes)
        for part in parts:
            among = self._search.suspects(chosen, unlike, part)
            if len(among) > 1:
                query = self._search.query(chosen, required, among)
                union[query.tree.members] |= query.marks(query.tree.members)
        return union

    def _live(self, chosen: Mask, required: RequiredPairs) -> Indices:
        """The unsettled objects. A greedy search only adds, so it looks among those it had."""
        last, among = self._last_live, self._everyone
        if last is not None and last[0] is required and chosen[last[1]].all():
            among = last[2]
        live = self._search.unsettled(chosen, required, among)
        self._last_live = required, chosen.copy(), live
        return live

    def _settled_by(
        self, chosen: Mask, required: RequiredPairs, live: Indices, weights: Indices, attribute: int
    ) -> int:
        left = self._search.unsettled(toggled(chosen, attribute), required, live)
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
