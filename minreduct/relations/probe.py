"""Asking a box tree about the neighbours of some objects that bear the marks they look for."""

from collections.abc import Callable, Iterator

import numpy as np

from minreduct.bits import Array, Indices, Words
from minreduct.compiled import inline, kernel
from minreduct.instructions import ZERO
from minreduct.relations import box_tree as layout
from minreduct.relations.box_tree import LEAF, BoxTree
from minreduct.relations.geometry import Geometry, widened
from minreduct.relations.relation import NOBODY, Pairs
from minreduct.runtime import checkpoint, spread

_FIRST, _NEAREST, _MARKS, _COUNT, _LIST = range(5)
_CELLS_PER_SLICE = 1 << 29
_NOTHING = np.empty(0, np.intp)


class Probe:
    """Object x looks for the marks `wanted[x]`. With `sift`, it passes over a neighbour that even
    all attributes together would not tell it from."""

    def __init__(self, geometry: Geometry, tree: BoxTree, wanted: Words, sift: bool) -> None:
        self.geometry, self.tree, self.wanted, self.sift = geometry, tree, wanted, sift

    def first(self, xs: Indices) -> Indices:
        """One such neighbour of each object, or `NOBODY`."""
        return self._in_slices(xs, lambda part: self._run(_FIRST, part)[0])

    def nearest(self, xs: Indices) -> Indices:
        """The nearest such neighbour of each object, or `NOBODY`."""
        return self._in_slices(xs, lambda part: self._run(_NEAREST, part)[0])

    def marks(self, xs: Indices) -> Words:
        """The wanted marks that any neighbour bears."""
        unseen = self._in_slices(xs, lambda part: self._run(_MARKS, part)[1])
        return self.wanted.take(xs, axis=0) & ~unseen

    def count(self, xs: Indices, weights: Indices | None = None) -> Indices:
        """The number, or the weight, of each object's such neighbours. This does not sift."""
        members = self.tree.members
        before = np.arange(len(members) + 1)
        if weights is not None:
            np.cumsum(weights[members], out=before[1:])
        return self._in_slices(xs, lambda part: self._run(_COUNT, part, before)[0])

    def pairs(self, xs: Indices, batch: int) -> Iterator[Pairs]:
        """Every object with every such neighbour, about `batch` pairs at a time."""
        counts = self.count(xs)
        ends = np.flatnonzero(np.diff(np.cumsum(counts) // batch)) + 1
        for part, room in zip(np.split(xs, ends), np.split(counts, ends), strict=True):
            checkpoint()
            ys = np.empty(room.sum(), np.intp)
            found = self._run(_LIST, part, ys)[0]
            yield np.repeat(part, found), ys[: found.sum()]

    def _in_slices(self, xs: Indices, ask: Callable[[Indices], Array]) -> Array:
        """Slices are short enough for a deadline even if the tree rules nothing out."""
        cells = self.tree.lo.size + self.tree.marks.size + 4 * len(self.tree.members)
        step = max(_CELLS_PER_SLICE // (cells + 1), 16)
        if len(self.tree.nodes) > 1:
            step = min(step, max(512, len(xs) // 8))
        parts = [xs[start : start + step] for start in range(0, max(len(xs), 1), step)]
        return np.concatenate(spread(ask, parts))

    def _run(self, mode: int, xs: Indices, extra: Indices = _NOTHING) -> tuple[Indices, Words]:
        tree, real = self.tree, self.tree.lo.dtype
        answers = np.full(len(xs), NOBODY if mode in (_FIRST, _NEAREST) else 0)
        wanted = self.wanted.take(xs, axis=0)
        _probe(
            self.geometry, tree, mode, self.sift, xs, wanted, answers, extra,
            np.empty((3, len(tree.axes)), real), np.empty(LEAF, real),
            np.empty(len(tree.nodes), np.int32),
        )  # fmt: skip
        return answers, wanted


@inline
def _share(marks: Array, wanted: Array) -> bool:
    for word in range(len(wanted)):  # noqa: SIM110
        if marks[word] & wanted[word] != ZERO:
            return True
    return False


@inline
def _distance(query: Array, lo: Array, hi: Array, power: int) -> float:
    total = np.float32(0)
    for place in range(len(lo)):
        x_lo, x_hi, cap = query[0, place], query[1, place], query[2, place]
        total = widened(total, x_lo, x_hi, lo[place], hi[place], cap, power)
    return np.float64(total)


@inline
def _measure(tree: BoxTree, query: Array, start: int, power: int, limit: float, out: Array) -> bool:
    """The distance to each of `LEAF` members. False if none is within the limit."""
    for slot in range(len(out)):
        out[slot] = 0
    for place in range(len(tree.axes)):
        x_lo, x_hi, cap = query[0, place], query[1, place], query[2, place]
        lo, hi = tree.lo[place, start:], tree.hi[place, start:]
        for slot in range(len(out)):
            out[slot] = widened(out[slot], x_lo, x_hi, lo[slot], hi[slot], cap, power)
        if place & 7 == 7 or place == len(tree.axes) - 1:
            near = False
            for slot in range(len(out)):
                near |= out[slot] <= limit
            if not near:
                return False
    return True


@inline
def _ever_apart(geometry: Geometry, x: int, y: int) -> bool:
    total, lo, hi, cap = 0.0, geometry.lo, geometry.hi, geometry.cap
    for axis in range(len(lo)):
        x_lo, x_hi = lo[axis, x] - geometry.down[axis], hi[axis, x] + geometry.up[axis]
        total = widened(total, x_lo, x_hi, lo[axis, y], hi[axis, y], cap[axis], geometry.power)
        if total > geometry.threshold:
            return True
    return False


@kernel
def _probe(
    geometry: Geometry, tree: BoxTree, mode: int, sift: bool, xs: Array, wanted: Array,
    answers: Array, extra: Array, query: Array, distances: Array, stack: Array,
) -> None:  # fmt: skip
    """`extra` holds the running weights when counting, and takes the neighbours when listing."""
    listed, power = 0, geometry.power
    for asker in range(len(xs)):
        x, wants, limit = xs[asker], wanted[asker], geometry.threshold
        for place in range(len(tree.axes)):
            axis = tree.axes[place]
            query[0, place] = geometry.lo[axis, x] - geometry.down[axis]
            query[1, place] = geometry.hi[axis, x] + geometry.up[axis]
            query[2, place] = geometry.cap[axis]
        stack[0], top = 0, 1
        while top > 0:
            top -= 1
            at = np.uint64(stack[top])
            node, box, marks = tree.nodes[at], tree.boxes[at], tree.node_marks[at]
            if not _share(marks[layout.ANY], wants):
                continue
            if _distance(query, box[layout.OUTER_LO], box[layout.OUTER_HI], power) > limit:
                continue
            start, end = node[layout.START], node[layout.END]
            if (
                mode == _COUNT
                and _share(marks[layout.EVERY], wants)
                and _distance(query, box[layout.INNER_LO], box[layout.INNER_HI], power) <= limit
            ):
                answers[asker] += extra[end] - extra[start]
                continue
            for child in range(node[layout.CHILDREN]):
                stack[top] = node[layout.FIRST_CHILD] + child
                top += 1
            for first in range(start, start if node[layout.CHILDREN] else end, LEAF):
                if top < 0 or not _measure(tree, query, first, power, limit, distances):
                    continue
                for slot in range(first, min(first + LEAF, end)):
                    if distances[slot - first] > limit or not _share(tree.marks[slot], wants):
                        continue
                    y = tree.members[slot]
                    if mode == _COUNT:
                        answers[asker] += extra[slot + 1] - extra[slot]
                    elif mode == _MARKS:
                        for word in range(len(wants)):
                            wants[word] &= ~tree.marks[slot, word]
                    elif mode == _NEAREST:
                        answers[asker], limit = y, distances[slot - first]
                        top = top if limit else -1
                    elif not sift or _ever_apart(geometry, x, y):
                        if mode == _FIRST:
                            answers[asker], top = y, -1
                            break
                        extra[listed] = y
                        listed += 1
                        answers[asker] += 1
