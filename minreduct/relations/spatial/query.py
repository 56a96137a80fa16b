"""Asking a tree about the neighbours of some objects that bear the marks they look for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ALL, ONE, ZERO, bit, lowest, popcount
from minreduct.relations.relation import NOBODY
from minreduct.relations.spatial.boxes import Geometry, widened
from minreduct.relations.spatial.grid import Grid
from minreduct.relations.spatial.splitting import record
from minreduct.relations.spatial.tree import INNER, LEAF_WORDS, BoxTree
from minreduct.relations.spatial.tree_walk import (
    SEATS,
    Walk,
    begin,
    enter,
    next_hits,
    next_node,
    reaching,
    resume,
    sharing,
)
from minreduct.support.bits import Array, Indices, Words
from minreduct.support.runtime import spread

_FEWEST_PER_THREAD = 2048
"""Fewer askers are answered in about the time that it takes to hand them to a thread."""


HITS = record([("asker", np.intp), ("start", np.intp), ("hits", np.uint64)])
"""A member's neighbours among the 64 from `start` on. Both are places in the tree's order."""
_HITS_PER_LEAF = SEATS * LEAF_WORDS


@dataclass(frozen=True, eq=False)
class Query:
    """Object x looks for the marks `wanted[x]`. With `sift`, it passes over a neighbour that even
    all attributes together would not tell it from."""

    geometry: Geometry
    grid: Grid
    tree: BoxTree
    wanted: Words
    sift: bool = False

    def first(self, xs: Indices, since: Indices | None = None) -> Indices:
        """One such neighbour of each object, or `NOBODY`.

        Each may ignore the members before its place in `since`, which must be in ascending order.
        """
        found = np.full(len(xs), NOBODY)
        return self._ask(_find_first, xs, found, self._sifts_by_distance, since=since)

    def pairs_looked_at(self, xs: Indices) -> int:
        """The work of `first`: how many members share a leaf that each object has to enter."""
        walk, work = self._walk(xs), 0
        while resume(walk):
            _find_first(walk, np.empty(len(xs), np.intp), self._sifts_by_distance)
            work += int(walk.at["work"][0])
        return work

    def nearest(self, xs: Indices) -> Indices:
        """The nearest such neighbour of each object, or `NOBODY`."""
        return self._ask(_find_nearest, xs, np.full(len(xs), NOBODY))

    def marks(self, xs: Indices) -> Words:
        """The wanted marks that any neighbour bears."""
        return self._ask(_gather_marks, xs, np.zeros((len(xs), self.wanted.shape[1]), np.uint64))

    def count(self, xs: Indices, weights: Indices | None = None) -> Indices:
        """The number of each object's such neighbours, or their weight, which is at least 1 each.

        The query must not sift.
        """
        members, totals = self.tree.members, np.zeros(len(xs), np.intp)
        before = np.arange(len(members) + 1)
        if weights is not None:
            before[1:] = weights[members].cumsum()
        return self._ask(_add_up, xs, totals, before)

    def hits(self, batch: int) -> Iterator[Array]:
        """Every member's such neighbours, about `batch` items of `HITS` at a time.

        In a symmetric geometry, each pair comes only once.
        """
        members = self.tree.members
        walk = self._walk(members, np.arange(len(members)) if self.geometry.symmetric else None)
        found, count = np.empty(batch + _HITS_PER_LEAF, HITS), 0
        while resume(walk):
            count = _list_hits(walk, self._sifts_by_distance, found, count)
            if count >= batch:
                yield found[:count].copy()
                count = 0
        yield found[:count]

    @property
    def _sifts_by_distance(self) -> bool:
        """Bitmaps can sift only if the tree has every axis that matters, and none is measured."""
        whole = len(self.tree.axes) == np.count_nonzero(self.grid.telling)
        return self.sift and not (whole and self.grid.crisp.all())

    def _walk(self, xs: Indices, since: Indices | None = None) -> Walk:
        since = np.zeros(len(xs), np.intp) if since is None else since
        xs, wanted = np.ascontiguousarray(xs), np.ascontiguousarray(self.wanted)
        sift = self.sift and not self._sifts_by_distance
        return begin(self.geometry, self.grid, self.tree, xs, since, wanted, sift)

    def _ask(
        self, search: Callable[..., None], xs: Indices, answers: Array, *arguments: Any,
        since: Indices | None = None,
    ) -> Array:  # fmt: skip
        """Have a kernel fill in an answer for each object, on all threads."""

        def run(start: int) -> None:
            part = slice(start, start + step)
            walk = self._walk(xs[part], None if since is None else since[part])
            while resume(walk):
                search(walk, answers[part], *arguments)

        step = max(_FEWEST_PER_THREAD, len(xs) // 8 // SEATS * SEATS)
        if len(xs) <= step:
            run(0)
        else:
            spread(run, range(0, len(xs), step))
        return answers


@inline
def _take_hit(walk: Walk) -> int:
    """The place among the members of one more neighbour."""
    at = walk.at[0]
    slot = at.start + lowest(at.hits)
    at.hits &= at.hits - ONE
    return slot


@inline
def _distance(geometry: Geometry, x: int, y: int, enough: float) -> float:
    """Over all axes, or over as many as it takes to pass `enough`."""
    total, lo, hi, cap = 0.0, geometry.lo, geometry.hi, geometry.cap
    for axis in range(len(lo) if x != y else 0):
        x_lo, x_hi = lo[axis, x] - geometry.down[axis], hi[axis, x] + geometry.up[axis]
        total = widened(total, x_lo, x_hi, lo[axis, y], hi[axis, y], cap[axis], geometry.power)
        if total > enough:
            break
    return total


@kernel
def _find_first(walk: Walk, found: Array, sift: bool) -> None:
    at, threshold = walk.at[0], walk.geometry.threshold
    while next_node(walk):
        enter(walk)
        while next_hits(walk):
            asker = at.packet + at.seat
            while at.hits:
                x, y = walk.askers[asker], walk.tree.members[_take_hit(walk)]
                if not sift or _distance(walk.geometry, x, y, threshold) > threshold:
                    found[asker], at.asking = y, at.asking & ~bit(at.seat)
                    break


@kernel
def _find_nearest(walk: Walk, found: Array) -> None:
    at, limit = walk.at[0], walk.packet.limit
    while next_node(walk):
        enter(walk)
        while next_hits(walk):
            asker = at.packet + at.seat
            while at.hits:
                x, y = walk.askers[asker], walk.tree.members[_take_hit(walk)]
                distance = _distance(walk.geometry, x, y, limit[at.seat])
                if distance <= limit[at.seat]:
                    found[asker], limit[at.seat] = y, distance
                    at.asking &= ~(ZERO if distance else bit(at.seat))


@kernel
def _gather_marks(walk: Walk, seen: Array) -> None:
    """A mark that has been seen is wanted no more, which rules out ever more nodes."""
    at, marks = walk.at[0], walk.tree.marks
    while next_node(walk):
        enter(walk)
        while next_hits(walk):
            wanted = walk.packet.wanted[:, at.seat]
            while at.hits:
                slot = _take_hit(walk)
                for word in range(len(wanted)):
                    seen[at.packet + at.seat, word] |= wanted[word] & marks[word, slot]
                    wanted[word] &= ~marks[word, slot]
                at.hits &= sharing(marks, at.start, wanted)


@kernel
def _add_up(walk: Walk, totals: Array, before: Array) -> None:
    """`before[slot]` is the weight of all members before one."""
    at = walk.at[0]
    while next_node(walk):
        node, whole = walk.tree.nodes[at.node], reaching(walk, INNER)
        at.seats ^= whole
        while whole:
            totals[at.packet + lowest(whole)] += before[node.end] - before[node.start]
            whole &= whole - ONE
        enter(walk)
        while next_hits(walk):
            end = min(at.start + 64, node.end)
            if before[end] - before[at.start] == end - at.start:  # each weighs 1
                totals[at.packet + at.seat] += popcount(at.hits)
                continue
            while at.hits:
                slot = _take_hit(walk)
                totals[at.packet + at.seat] += before[slot + 1] - before[slot]


@kernel
def _list_hits(walk: Walk, sift: bool, found: Array, count: int) -> int:
    """Add to `found` for as long as it has room for another leaf. Returns its new length."""
    at, threshold = walk.at[0], walk.geometry.threshold
    while count + _HITS_PER_LEAF <= len(found) and next_node(walk):
        enter(walk)
        while next_hits(walk):
            asker = at.packet + at.seat
            at.hits &= ALL << np.uint64(min(max(walk.since[asker] - at.start, 0), 63))
            hits = at.hits if walk.since[asker] < at.start + 64 else ZERO
            while sift and hits and at.hits:
                slot = _take_hit(walk)
                x, y = walk.askers[asker], walk.tree.members[slot]
                if _distance(walk.geometry, x, y, threshold) <= threshold:
                    hits &= ~bit(slot - at.start)
            if hits:
                found[count].asker, found[count].start, found[count].hits = asker, at.start, hits
                count += 1
    return count
