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
from minreduct.measures.nearest import SURELY, nearest_pairs
from minreduct.measures.ordering import strongest_first
from minreduct.measures.rooms import ANY, NEAREST, SLOTS, Rooms, walk_rooms
from minreduct.measures.table_measure import TableMeasure
from minreduct.relations.relation import NOBODY, Pairs, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import WIDEST, Geometry, widened
from minreduct.support.bits import Array, Indices, Mask, toggled
from minreduct.support.runtime import checkpoint

_CHEAP_BYTES = 1 << 24
"""Of one table of shares. Past it, only as many objects are followed as the slack calls for."""
_FOLLOWED_PER_SLACK = 8
"""A candidate that loses an eighth of the objects is then ruled out by the first ones followed."""
_CELLS_AT_ONCE = 1 << 22
"""Pairs times attributes: about a hundredth of a second."""
_ANY_DISTANCE = 1e-30
"""The reach under a relation in which any distance at all tells a pair apart."""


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
        reach = self.relation.threshold if self.relation.summed else _ANY_DISTANCE
        return np.full(len(self.weights), reach)

    @property
    def adds_up(self) -> bool:
        """Attributes' distances are summed. Otherwise only the largest counts."""
        return self.relation.summed and self.relation.geometry.power != WIDEST

    def likeness(self, attribute: int) -> Hashable:
        geometry = self.relation.geometry
        axes = slice(*np.searchsorted(geometry.owner, [attribute, attribute + 1]))
        if not (geometry.lo[axes].max(axis=1) > geometry.hi[axes].min(axis=1)).any():
            return None
        if self.adds_up:  # a repeat adds to the distance
            return attribute
        fields = geometry.lo, geometry.hi, geometry.cap, geometry.down, geometry.up
        return b"".join(field[axes].tobytes() for field in fields)

    def relaxation(self, kept: Mask, attributes: Indices, costs: Array, slack: float) -> Relaxation:
        used = toggled(kept, attributes)
        objects = np.flatnonzero(self.weights)
        most = max(
            _CHEAP_BYTES / (SLOTS * used.sum()),
            _FOLLOWED_PER_SLACK * len(objects) * slack / max(self.weights.sum(), 1),
            SLOTS,
        )
        if most < len(objects):
            objects = objects[np.linspace(0, len(objects) - 1, int(most)).astype(np.intp)]
        objects, pairs = nearest_pairs(self.relation, self.required, used, objects, SLOTS)
        return _Rivals(self, kept, attributes, costs, objects, pairs)


class _Shares(NamedTuple):
    own: Array
    widest: Array
    total: Array


class _Rivals(Relaxation):
    walk = staticmethod(walk_rooms)

    def __init__(
        self, measure: RivalMeasure, kept: Mask, attributes: Indices, costs: Array,
        objects: Indices, pairs: Array,
    ) -> None:  # fmt: skip
        self._measure, self._kept, self._summed = measure, np.flatnonzero(kept), measure.adds_up
        self._objects, self._pairs = objects, pairs
        self._place_of = np.full(len(measure.weights), NOBODY)
        self._place_of[self._objects] = np.arange(len(self._objects))
        self._turns = np.zeros(len(self._objects), np.intp)
        self._reach, self._admitted = measure.reach(), 0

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
        weights = self._measure.weights[self._objects].astype(np.float64)
        return Rooms(
            self._measure.counting, self._summed, weights,
            *(table[kept:] for table in self._shares),  # type: ignore[call-arg]
            members, rooms, np.full(depth + 1, count), np.zeros(1, np.int64),
        )  # fmt: skip

    def judge(self, chosen: Mask) -> tuple[float, Any]:
        loss, pairs = self._measure.judged(chosen)
        lost = np.flatnonzero((pairs[0] != NOBODY) & (self._measure.weights > 0))
        followed = self._place_of[lost] != NOBODY
        others = lost[~followed]
        stride = 1 + 16 * len(others) // (len(self._objects) + 1)  # few at a time are displaced
        lost = np.append(lost[followed], others[::stride])
        return loss, (lost, np.array([pairs[0][lost], pairs[1][lost]]))

    def learn(self, lessons: Sequence[Any]) -> bool:
        """A new rival takes the slot of one that is not among the nearest, each in its turn."""
        changed = np.zeros(self._pairs.shape[1:], np.bool_)
        for lost, pairs in lessons:
            checkpoint()
            self._admit(lost[self._place_of[lost] == NOBODY])
            places = self._place_of[lost]
            places, pairs = places[places != NOBODY], pairs[:, places != NOBODY]
            xs, ys = (self._pairs[side].take(places, 0) == pairs[side, :, None] for side in (0, 1))
            new = ~(xs & ys).any(axis=1)
            places, slot = places[new], SLOTS - 1 - self._turns[places[new]] % (SLOTS * 3 // 4)
            self._pairs[:, places, slot] = pairs[:, new]
            self._turns[places] += 1
            changed[places, slot] = True
        slots = np.flatnonzero(changed)
        self._fill(slots[self._pairs[0].ravel()[slots] != NOBODY])
        return len(slots) > 0

    def _admit(self, objects: Indices) -> None:
        """Follow more objects, in place of those that were least likely to be lost."""
        count = len(self._objects)
        objects = objects[: count // 2]
        places = count - 1 - (self._admitted + np.arange(len(objects))) % max(count * 3 // 4, 1)
        self._place_of[self._objects[places]] = NOBODY
        self._place_of[objects], self._objects[places] = places, objects
        self._pairs[:, places], self._admitted = NOBODY, self._admitted + len(objects)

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
            _store_shares(shares, part, self._summed, self._shares)

    def _shares_of(self, attributes: Indices, slots: Indices) -> Array:
        checkpoint()
        geometry = self._measure.relation.geometry
        shares = np.empty((len(attributes), len(slots)), np.uint8)
        # A graded rival's room stands for its loss. Any other is near as long as it has some.
        full = NEED if self._measure.counting == NEAREST else (NEED - 1) * SURELY
        xs, ys = self._pairs.reshape(2, -1).take(slots, axis=1)
        axes = np.searchsorted(geometry.owner, [attributes, attributes + 1])
        scales, totals = full / self._reach[self._objects[slots // SLOTS]], np.empty(len(slots))
        _measure_shares(geometry, axes, xs, ys, scales, totals, shares)
        return shares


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
def _store_shares(shares: Array, slots: Array, summed: bool, tables: _Shares) -> None:
    """Put some slots' shares into the tables, from the last place to the first."""
    last = len(shares) - 1
    for place in range(last, -1, -1):
        for pair in range(len(slots)):
            slot, share = np.uint64(slots[pair]), np.int64(shares[place, pair])
            widest = max(share, tables.widest[place + 1, slot] if place < last else 0)
            total = share + (tables.total[place + 1, slot] if place < last else 0)
            tables.own[place, slot], tables.widest[place, slot] = share, widest
            tables.total[place, slot] = min(total, NEED) if summed else widest
