"""Asking a box tree about the neighbours of some objects that bear the marks they look for.

Objects go down the tree in packets, so one vector operation tests a box against all of them.
That works best when they come in the tree's own order.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.vectors import filled, load
from minreduct.compiled.words import ONE, ZERO, bit, lowest, popcount
from minreduct.relations.relation import NOBODY, Pairs
from minreduct.relations.spatial import tree as layout
from minreduct.relations.spatial.boxes import Geometry, widened
from minreduct.relations.spatial.tree import LEAF, BoxTree
from minreduct.support.bits import Array, Indices, Words
from minreduct.support.runtime import checkpoint, spread

_FIRST, _NEAREST, _MARKS, _COUNT, _LIST = range(5)
_CELLS_PER_SLICE = 1 << 32
_NOTHING = np.empty(0, np.intp)


class _Packet(NamedTuple):
    """Up to `LEAF` asking objects: their spans by axis, what they want, and how far they look."""

    lo: Array
    hi: Array
    wanted: Array
    limit: Array
    cap: Array


class Query:
    """Object x looks for the marks `wanted[x]`. With `sift`, it passes over a neighbour that even
    all attributes together would not tell it from."""

    def __init__(self, geometry: Geometry, tree: BoxTree, wanted: Words, sift: bool) -> None:
        self.geometry, self.tree, self.wanted, self.sift = geometry, tree, wanted, sift

    def first(self, xs: Indices) -> Indices:
        """One such neighbour of each object, or `NOBODY`."""
        return self._in_slices(xs, lambda part: self._run(_FIRST, part)[0])

    def first_onward(self, slots: Indices) -> Indices:
        """As `first` for members at ascending places, but each may ignore those before it."""
        members = self.tree.members
        return self._in_slices(slots, lambda part: self._run(_FIRST, members[part], part)[0])

    def nearest(self, xs: Indices) -> Indices:
        """The nearest such neighbour of each object, or `NOBODY`."""
        return self._in_slices(xs, lambda part: self._run(_NEAREST, part)[0])

    def marks(self, xs: Indices) -> Words:
        """The wanted marks that any neighbour bears."""
        unseen = self._in_slices(xs, lambda part: self._run(_MARKS, part)[1])
        return self.wanted.take(xs, axis=0) & ~unseen

    def count(self, xs: Indices, weights: Indices | None = None) -> Indices:
        """The number, or the weight, of each object's such neighbours. This does not sift."""
        before = _NOTHING if weights is None else np.append(0, weights[self.tree.members].cumsum())
        return self._in_slices(xs, lambda part: self._run(_COUNT, part, before)[0])

    def pairs(self, xs: Indices, batch: int) -> Iterator[Pairs]:
        """Every object with every such neighbour, about `batch` pairs at a time."""
        counts = self.count(xs)
        ends = np.flatnonzero(np.diff(np.cumsum(counts) // batch)) + 1
        for part, room in zip(np.split(xs, ends), np.split(counts, ends), strict=True):
            checkpoint()
            pairs = np.empty(2 * room.sum(), np.intp)
            pairs = pairs[: 2 * self._run(_LIST, part, pairs)[0].sum()]
            yield pairs[::2], pairs[1::2]

    def _in_slices(self, xs: Indices, ask: Callable[[Indices], Array]) -> Array:
        """Slices are short enough for a deadline even if the tree rules nothing out."""
        tree = self.tree
        cells = tree.lo.size + tree.marks.size * min(len(tree.marks), 64) + 4 * len(tree.members)
        step = min(_CELLS_PER_SLICE // cells, max(2048, len(xs) // 8)) // LEAF * LEAF or LEAF
        if len(xs) <= step:
            checkpoint()
            return ask(xs)
        parts = [xs[start : start + step] for start in range(0, len(xs), step)]
        return np.concatenate(spread(ask, parts))

    def _run(self, mode: int, xs: Indices, extra: Indices = _NOTHING) -> tuple[Indices, Words]:
        tree, real = self.tree, self.tree.lo.dtype
        answers = np.full(len(xs), NOBODY if mode in (_FIRST, _NEAREST) else 0)
        wanted = self.wanted.take(xs, axis=0)
        packet = _Packet(
            np.zeros((len(tree.axes), LEAF), real),
            np.zeros((len(tree.axes), LEAF), real),
            np.zeros((wanted.shape[1], LEAF), np.uint64),
            np.zeros(LEAF, real),
            self.geometry.cap[tree.axes],
        )
        stack = np.empty((len(tree.nodes), 2), np.uint64)
        _query(self.geometry, tree, mode, self.sift, xs, wanted, answers, extra, packet, stack)
        return answers, wanted


@inline
def _near(lo: Array, hi: Array, start: int, box: Any, cap: Array, power: int, limit: Any) -> Any:
    """Which of `LEAF` boxes, from `start` on, are within a limit of one: (lows, highs)."""
    total = filled(lo.dtype.type(0), LEAF)
    for axis in range(len(cap)):
        at = axis * lo.shape[1] + start
        spans = load(lo, at, LEAF), load(hi, at, LEAF)
        total = widened(total, box[0][axis], box[1][axis], spans[0], spans[1], cap[axis], power)
        if axis & 7 == 7 and not total <= limit:
            break
    return total <= limit


@inline
def _sharing(marks: Array, start: int, these: Array) -> Any:
    """Which of `LEAF` columns of marks, from `start` on, have any of these."""
    sharing = ZERO
    for word in range(len(these)):
        sharing |= load(marks, word * marks.shape[1] + start, LEAF) & these[word] != ZERO
    return sharing


@inline
def _distance(geometry: Geometry, x: int, y: int, enough: float) -> float:
    """Over all axes, or over as many as it takes to pass `enough`."""
    total, lo, hi, cap = 0.0, geometry.lo, geometry.hi, geometry.cap
    for axis in range(len(lo)):
        x_lo, x_hi = lo[axis, x] - geometry.down[axis], hi[axis, x] + geometry.up[axis]
        total = widened(total, x_lo, x_hi, lo[axis, y], hi[axis, y], cap[axis], geometry.power)
        if total > enough:
            break
    return total


@inline
def _board(geometry: Geometry, axes: Array, xs: Array, wanted: Array, packet: _Packet) -> None:
    for place in range(len(axes)):
        axis = axes[place]
        for seat in range(len(xs)):
            packet.lo[place, seat] = geometry.lo[axis, xs[seat]] - geometry.down[axis]
            packet.hi[place, seat] = geometry.hi[axis, xs[seat]] + geometry.up[axis]
    for seat in range(len(xs)):
        packet.limit[seat] = geometry.threshold
        for word in range(wanted.shape[1]):
            packet.wanted[word, seat] = wanted[seat, word]


@inline
def _reaching(packet: _Packet, node: Any, side: int, power: int) -> Any:
    """Who in the packet may find a neighbour in a node or, on its inner side, finds only such."""
    boxes, marks = node
    keen = _sharing(packet.wanted, 0, marks[side])
    box, limits = (boxes[2 * side], boxes[2 * side + 1]), load(packet.limit, 0, LEAF)
    return keen and keen & _near(packet.lo, packet.hi, 0, box, packet.cap, power, limits)


@kernel
def _query(
    geometry: Geometry, tree: BoxTree, mode: int, sift: bool, xs: Array, wanted: Array,
    answers: Array, extra: Array, packet: _Packet, stack: Array,
) -> None:  # fmt: skip
    """`extra`, unless empty, is by mode: the askers' places, running weights, or room for pairs."""
    listed, power, threshold = 0, geometry.power, geometry.threshold
    for first in range(0, len(xs), LEAF):
        askers, answer = xs[first : first + LEAF], answers[first:]
        _board(geometry, tree.axes, askers, wanted[first:], packet)
        asking, onward = bit(len(askers)) - ONE, 0
        if mode == _FIRST and len(extra):
            onward = extra[first]
        stack[0, 0], stack[0, 1], top = ZERO, asking, 1
        while top:
            top -= 1
            at, seats = stack[top, 0], stack[top, 1] & asking
            start, end = tree.nodes[at, layout.START], tree.nodes[at, layout.END]
            if not seats or end <= onward:
                continue
            node, whole = (tree.boxes[at], tree.node_marks[at]), ZERO
            seats &= _reaching(packet, node, layout.OUTER, power)
            if seats and mode == _COUNT:
                whole = seats & _reaching(packet, node, layout.INNER, power)
                seats ^= whole
            while whole:
                answer[lowest(whole)] += extra[end] - extra[start] if len(extra) else end - start
                whole &= whole - ONE
            for child in range(tree.nodes[at, layout.CHILDREN] if seats else 0):
                stack[top, 0], stack[top, 1] = tree.nodes[at, layout.FIRST_CHILD] + child, seats
                top, end = top + 1, start
            while seats and start < end:
                seat = lowest(seats)
                seats &= seats - ONE
                x, wants = askers[seat], packet.wanted[:, seat]
                box, limit = (packet.lo[:, seat], packet.hi[:, seat]), packet.limit[seat]
                hits = _sharing(tree.marks, start, wants) & (bit(end - start) - ONE)
                hits = hits and hits & _near(tree.lo, tree.hi, start, box, packet.cap, power, limit)
                if mode == _COUNT and not len(extra):
                    answer[seat], hits = answer[seat] + popcount(hits), ZERO
                while hits:
                    slot = start + lowest(hits)
                    hits &= hits - ONE
                    y = tree.members[slot]
                    if mode == _COUNT:
                        answer[seat] += extra[slot + 1] - extra[slot]
                    elif mode == _MARKS:
                        for word in range(len(wants)):
                            wants[word] &= ~tree.marks[word, slot]
                            wanted[first + seat, word] = wants[word]
                        hits &= _sharing(tree.marks, start, wants)
                    elif mode == _NEAREST:
                        distance = _distance(geometry, x, y, packet.limit[seat])
                        if distance <= packet.limit[seat]:
                            answer[seat], packet.limit[seat] = y, distance
                            asking &= ~(ZERO if distance else bit(seat))
                    elif not sift or _distance(geometry, x, y, threshold) > threshold:
                        if mode == _FIRST:
                            answer[seat], asking = y, asking & ~bit(seat)
                            break
                        extra[listed], extra[listed + 1] = x, y
                        answer[seat], listed = answer[seat] + 1, listed + 2
