"""Bounding a measure by a few near rivals of each object, under any relation.

Fewer rivals only make a loss look smaller, so what is ruled out stays ruled out. A candidate that
looked better than it is teaches the rivals that were lacking.
"""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from minreduct.compiled.kernels import kernel
from minreduct.cover.constraints import NEED
from minreduct.cover.partial.measure import Levels, Relaxation
from minreduct.measures.distances import distance_tables
from minreduct.measures.ordering import strongest_first
from minreduct.measures.rooms import ANY, NEAREST, SLOTS, Rooms, walk_rooms
from minreduct.measures.table_measure import TableMeasure
from minreduct.relations.relation import NOBODY, Pairs, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import WIDEST, Geometry, widened
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import checkpoint

_MOST_SUSPECTS = 4096
"""Objects among which the first rivals are sought, so that the work grows only with the rows."""
_MOST_BYTES = 1 << 28
"""Of one table of shares. Past it, only the objects with the nearest rivals are followed."""
_CELLS_AT_ONCE = 1 << 22
_SURELY = 1 + 1e-9
"""A factor that rounding in a sum of distances cannot make up."""


class RivalMeasure(TableMeasure):
    """A measure that goes by the required pairs that a relation leaves together."""

    relation: Relation
    required: RequiredPairs
    weights: Array
    """The least that each object loses by one near rival."""
    counting = ANY

    @abstractmethod
    def judged(self, chosen: Mask) -> tuple[float, Pairs]:
        """The loss, and for each object a pair that is part of it, or `NOBODY` twice."""

    def loss(self, chosen: Mask) -> float:
        return self.judged(chosen)[0]

    def reach(self) -> Array:
        """For each object, the distance that tells a rival from it."""
        return np.full(
            len(self.weights), self.relation.threshold if self.relation.summed else 1e-30
        )

    def likeness(self, attribute: int) -> Hashable:
        geometry = self.relation.geometry
        axes = slice(*np.searchsorted(geometry.owner, [attribute, attribute + 1]))
        if not (geometry.lo[axes].max(axis=1) > geometry.hi[axes].min(axis=1)).any():
            return None
        if self.relation.summed and geometry.power != WIDEST:  # a repeat adds to the distance
            return attribute
        fields = geometry.lo, geometry.hi, geometry.cap, geometry.down, geometry.up
        return b"".join(field[axes].tobytes() for field in fields)

    def relaxation(self, kept: Mask, attributes: Indices, costs: Array) -> Relaxation:
        return _Rivals(self, kept, attributes, costs)


class _Shares(NamedTuple):
    own: Array
    widest: Array
    total: Array


class _Rivals(Relaxation):
    walk = staticmethod(walk_rooms)

    def __init__(self, measure: RivalMeasure, kept: Mask, attributes: Indices, costs: Array):
        self._measure, self._kept = measure, np.flatnonzero(kept)
        relation, used = measure.relation, kept.copy()
        used[attributes] = True
        self._summed = relation.summed and relation.geometry.power != WIDEST
        self._objects, self._pairs = _nearest_rivals(measure, used)
        self._place_of = np.full(len(measure.weights), NOBODY)
        self._place_of[self._objects] = np.arange(len(self._objects))
        self._weights = measure.weights[self._objects].astype(np.float64)
        self._turns = np.zeros(len(self._objects), np.intp)
        self._reach = measure.reach()[self._objects]

        slots = np.flatnonzero(self._pairs[0].ravel() != NOBODY)
        self.order = self._ordered(attributes, costs[attributes], slots)
        self._attributes = np.concatenate([self._kept, self.order])
        shape = len(self._attributes), len(self._objects) * SLOTS
        self._shares = _Shares(*np.zeros((3, *shape), np.uint8))
        self._fill(slots)

    def levels(self, depth: int) -> Levels:
        count, kept = len(self._objects), len(self._kept)
        members = np.empty((depth + 1, count + 1), np.uint32)
        rooms = np.empty((depth + 1, (count + 1) * SLOTS), np.uint8)
        members[0] = np.arange(count + 1)
        rooms[0, :-SLOTS] = self._rooms(self._shares.own[:kept]) * (self._pairs[0].ravel() >= 0)
        return Rooms(
            self._measure.counting, self._summed, self._weights,
            *(table[kept:] for table in self._shares),  # type: ignore[call-arg]
            members, rooms, np.full(depth + 1, count), np.zeros(1, np.int64),
        )  # fmt: skip

    def judge(self, chosen: Mask) -> tuple[float, Any]:
        loss, pairs = self._measure.judged(chosen)
        places = np.flatnonzero(pairs[0][self._objects] != NOBODY)
        return loss, (places, np.array(pairs)[:, self._objects[places]])

    def learn(self, lessons: Sequence[Any]) -> bool:
        """A new rival takes the slot of one in the farther half, each in its turn."""
        slots = [np.empty(0, np.intp)]
        for places, pairs in lessons:
            checkpoint()
            new = ~(self._pairs[:, places] == pairs[:, :, None]).all(axis=0).any(axis=1)
            places, slot = places[new], SLOTS - 1 - self._turns[places[new]] % (SLOTS * 3 // 4)
            self._pairs[:, places, slot] = pairs[:, new]
            self._turns[places] += 1
            slots.append(places * SLOTS + slot)
        self._fill(changed := np.unique(np.concatenate(slots)))
        return len(changed) > 0

    def _ordered(self, attributes: Indices, costs: Array, slots: Indices) -> Indices:
        """What tells the nearest rivals apart does the work that is hardest to do without."""
        sample = slots[slots % SLOTS < SLOTS // 8]
        sample = sample[:: 1 + len(sample) * len(attributes) // _CELLS_AT_ONCE]
        kept, shares = (self._shares_of(some, sample) for some in (self._kept, attributes))
        shares = np.concatenate([shares, np.zeros((1, len(sample)), np.uint8)])

        def room_left(taken: list[int], places: Indices) -> Array:
            checkpoint()
            rooms = self._rooms(np.concatenate([kept, shares[taken]]))
            near = np.flatnonzero(rooms)
            rooms, more = rooms[near], shares[np.append(places, -1)].take(near, axis=1)
            after = (
                rooms - np.minimum(rooms, more) if self._summed else np.minimum(rooms, NEED - more)
            )
            return np.asarray(after.sum(axis=1, dtype=np.uint32))

        return attributes[strongest_first(costs, room_left)]

    def _rooms(self, shares: Array) -> Array:
        taken = shares.sum(axis=0) if self._summed else shares.max(axis=0, initial=0)
        return NEED - taken.clip(0, NEED).astype(np.uint8)

    def _fill(self, slots: Indices) -> None:
        step = 1 + _CELLS_AT_ONCE // len(self._attributes)
        for start in range(0, len(slots), step):
            part = slots[start : start + step]
            shares = self._shares_of(self._attributes, part)
            _spread(shares, part, self._summed, self._shares)

    def _shares_of(self, attributes: Indices, slots: Indices) -> Array:
        checkpoint()
        geometry, shares = (
            self._measure.relation.geometry,
            np.empty((len(attributes), len(slots)), np.uint8),
        )
        # A graded rival's room stands for its loss. Any other is near as long as it has some.
        full = NEED if self._measure.counting == NEAREST else (NEED - 1) * _SURELY
        xs, ys = self._pairs.reshape(2, -1).take(slots, axis=1)
        axes = np.searchsorted(geometry.owner, [attributes, attributes + 1])
        scales, totals = full / self._reach[slots // SLOTS], np.empty(len(slots))
        _measure_shares(geometry, axes, xs, ys, scales, totals, shares)
        return shares


def _nearest_rivals(measure: RivalMeasure, used: Mask) -> tuple[Indices, Array]:
    """The objects that can be lost, the likeliest first, and each one's nearest required pairs."""
    relation, required = measure.relation, measure.required
    objects, everyone = np.flatnonzero(measure.weights), np.arange(len(measure.weights))
    suspects = everyone
    if len(everyone) > _MOST_SUSPECTS:
        suspects = np.sort(np.random.default_rng(0).choice(everyone, _MOST_SUSPECTS, replace=False))
    sides = [(relation.geometry, required)]
    if not relation.symmetric:
        sides.append((relation.geometry.reversed(), required.mirrored()))
    count = min(SLOTS // len(sides), len(suspects))
    pairs = np.full((2, len(objects), SLOTS), NOBODY, np.int32)
    nearness = np.zeros(len(objects))
    for side, (geometry, its_pairs) in enumerate(sides):
        slots = slice(side, count * len(sides), len(sides))
        # A pair that all attributes leave together is not required, so they must all be looked at.
        among = np.ones_like(used) if required.sift else used
        summing = geometry._replace(power=geometry.power or 2)
        for part, table in distance_tables(summing, among, objects, suspects):
            xs = objects[part, None]
            binding = (its_pairs.forbidden[xs] & its_pairs.marks[suspects]).any(axis=2)
            if required.sift:
                binding &= table > geometry.threshold * _SURELY
            table[~binding] = np.inf
            nearest = np.argpartition(table, count - 1, axis=1)[:, :count]
            distances = np.take_along_axis(table, nearest, axis=1)
            order = np.argsort(distances, axis=1, kind="stable")
            ys = suspects[np.take_along_axis(nearest, order, axis=1)]
            found = np.isfinite(np.take_along_axis(distances, order, axis=1))
            pairs[side, part, slots] = np.where(found, xs, NOBODY)
            pairs[1 - side, part, slots] = np.where(found, ys, NOBODY)
            nearness[part] += (1 / (distances + 1e-9)).sum(axis=1)
    order = np.argsort(-nearness, kind="stable")[: 1 + _MOST_BYTES // (SLOTS * int(used.sum()))]
    return objects[order], np.ascontiguousarray(pairs[:, order])


@kernel
def _measure_shares(
    geometry: Geometry, axes: Array, xs: Array, ys: Array, scales: Array, totals: Array,
    shares: Array,
) -> None:  # fmt: skip
    """Each attribute's share of each pair's distance. It owns `axes[0]` up to `axes[1]`."""
    for place in range(len(shares)):
        for pair in range(len(xs)):
            totals[pair] = 0
        for axis in range(axes[0, place], axes[1, place]):
            lo, hi, cap = geometry.lo[axis], geometry.hi[axis], geometry.cap[axis]
            down, up, power = geometry.down[axis], geometry.up[axis], geometry.power
            for pair in range(len(xs)):
                x, y = np.uint32(xs[pair]), np.uint32(ys[pair])
                totals[pair] = widened(
                    totals[pair], lo[x] - down, hi[x] + up, lo[y], hi[y], cap, power
                )
        for pair in range(len(xs)):
            shares[place, pair] = np.ceil(min(totals[pair] * scales[pair], NEED))


@kernel
def _spread(shares: Array, slots: Array, summed: bool, tables: _Shares) -> None:
    """Put some slots' shares into the tables, from the last place to the first."""
    last = len(shares) - 1
    for place in range(last, -1, -1):
        for pair in range(len(slots)):
            slot, share = np.uint64(slots[pair]), np.int64(shares[place, pair])
            widest = max(share, tables.widest[place + 1, slot] if place < last else 0)
            total = share + (tables.total[place + 1, slot] if place < last else 0)
            tables.own[place, slot], tables.widest[place, slot] = share, widest
            tables.total[place, slot] = min(total, NEED) if summed else widest
