"""Each object's nearest rivals, for the compiled search.

A rival starts with a *room* of `NEED`. Each attribute takes its share of that, rounded up, so a
rival with room left is surely still near. One vector holds the rooms of all an object's rivals.
"""

from typing import Any, NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.lanes import highest, largest, less
from minreduct.compiled.vectors import filled, load, store
from minreduct.compiled.words import ZERO, popcount
from minreduct.cover.constraints import NEED
from minreduct.cover.partial.subset_walk import Path, walk_on
from minreduct.support.bits import Array

SLOTS = 64
"""Rivals of each object: the bytes of the widest vectors that processors have."""
ANY, EACH, NEAREST = range(3)
"""An object loses its weight if any rival is near; once for each that is; or in proportion to the
room of the nearest."""
_MOST_PICKS = 6
"""Beyond this many, that many of the largest share seldom come to less than all shares."""


class Rooms(NamedTuple):
    counting: int
    summed: bool
    """Shares add up. Otherwise only the largest counts."""
    weights: Array
    shares: Array
    """By place, object and slot."""
    widest: Array
    """The largest share from each place on."""
    total: Array
    """What all shares from each place on come to."""
    members: Array
    """For each depth, the objects that still have a near rival."""
    rooms: Array
    """For each of those, its rivals' rooms."""
    counts: Array
    work: Array

    def take(self, depth: int, place: int) -> bool:
        members, rooms, shares = self.members[depth], self.rooms[depth], self.shares[place]
        below, below_rooms, count = self.members[depth + 1], self.rooms[depth + 1], 0
        for at in range(self.counts[depth]):
            member = members[np.uint64(at)]
            share = load(shares, np.int64(member) * SLOTS, SLOTS)
            room = _after(load(rooms, at * SLOTS, SLOTS), share, self.summed)
            store(below_rooms, count * SLOTS, room)
            below[np.uint64(count)] = member
            count += (room != 0) != ZERO
        self.counts[depth + 1] = count
        self.work[0] += 10 + self.counts[depth]
        return True

    def loss_with(self, depth: int, place: int, limit: float) -> float:
        members, rooms, shares = self.members[depth], self.rooms[depth], self.shares[place]
        loss, at = 0.0, 0
        while at < self.counts[depth] and loss <= limit:
            member = members[np.uint64(at)]
            share = load(shares, np.int64(member) * SLOTS, SLOTS)
            room = _after(load(rooms, at * SLOTS, SLOTS), share, self.summed)
            loss, at = loss + self.weights[member] * _lost(room, self.counting), at + 1
        self.work[0] += 15 + at
        return loss

    def loss_with_rest(self, depth: int, place: int, picks: int, limit: float) -> float:
        members, rooms, loss, at = self.members[depth], self.rooms[depth], 0.0, 0
        while at < self.counts[depth] and loss <= limit:
            member = members[np.uint64(at)]
            start, room = np.int64(member) * SLOTS, load(rooms, at * SLOTS, SLOTS)
            least = _after(room, load(self.total[place], start, SLOTS), self.summed)
            if self.summed and picks <= _MOST_PICKS:
                for _ in range(picks):
                    room = less(room, load(self.widest[place], start, SLOTS))
                least = highest(least, room)
            loss, at = loss + self.weights[member] * _lost(least, self.counting), at + 1
        self.work[0] += 15 + 2 * at
        return loss

    def screen(self, depth: int, place: int, hopeful: Array, limit: float) -> bool:
        return True


@inline
def _after(room: Any, share: Any, summed: bool) -> Any:
    if summed:
        return less(room, share)
    return less(room, less(share, less(filled(np.uint8(NEED), SLOTS), room)))


@inline
def _lost(room: Any, counting: int) -> float:
    if counting == NEAREST:
        return largest(room) * (1 / NEED)
    near = room != 0
    return float(popcount(near) if counting == EACH else np.int64(near != ZERO))


@kernel
def walk_rooms(
    rooms: Rooms, path: Path, floor: int, depth: int, limit: float, until: int
) -> tuple[int, int]:
    return walk_on(rooms, path, floor, depth, limit, until)
