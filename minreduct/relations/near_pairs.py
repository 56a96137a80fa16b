"""The pairs of objects that fewer than some number of attributes tell apart."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.vectors import load
from minreduct.compiled.words import ALL, ONE, ZERO, bit, lowest
from minreduct.relations.relation import Pairs
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import Geometry
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import checkpoint

_BLOCK = 64
"""Objects that are compared with one other at once: a bit of a word for each."""
_STEPS_PER_SLICE = 1 << 23
"""Blocks times axes; a few hundredths of a second."""
_GOLDEN = 0.6180339887
"""Multiples of it spread evenly, so the first objects asked come from all over the table."""


class _Blocks(NamedTuple):
    """The objects' spans on the chosen axes, and their marks, padded to whole blocks."""

    lo: Array
    hi: Array
    axes: Indices
    ends_attribute: Mask
    """For each of these axes, whether it is its attribute's last."""
    marks: Array
    forbidden: Array


def near_pairs(
    geometry: Geometry, required: RequiredPairs, chosen: Mask, fewest: int, others: Mask, batch: int
) -> Iterator[Pairs]:
    """The required pairs that under `fewest` chosen attributes tell apart, and one of the `others`.

    They come in batches of about `batch` or fewer, each pair once.
    """
    count, axes = geometry.lo.shape[1], np.flatnonzero(chosen[geometry.owner])
    padded = -(-count // _BLOCK) * _BLOCK
    lo, hi = np.zeros((2, len(axes), padded), geometry.lo.dtype)
    marks = np.zeros((required.marks.shape[1], padded), np.uint64)
    lo[:, :count], hi[:, :count] = geometry.lo[axes], geometry.hi[axes]
    marks[:, :count] = required.marks.T
    ends = np.diff(geometry.owner[axes], append=-1) != 0
    blocks = _Blocks(lo, hi, axes, ends, marks, required.forbidden)
    other_axes = np.flatnonzero(others[geometry.owner])
    told = np.empty(min(fewest, int(chosen.sum()) + 1), np.uint64)
    xs, out = np.argsort(np.arange(count) * _GOLDEN % 1), np.empty((2, batch + count), np.intp)
    while len(xs):
        checkpoint()
        done, found = _near_pairs(geometry, blocks, other_axes, xs, told, out)
        xs = xs[done:]
        if found:
            yield out[0, :found].copy(), out[1, :found].copy()


@inline
def _near(geometry: Geometry, blocks: _Blocks, x: int, start: int, told: Array) -> tuple[Any, int]:
    """Which objects of a block x must be told from, and too few attributes do; and the steps taken.

    `told[i]` marks those that more than i attributes have told apart so far.
    """
    wanted = apart = ZERO
    stride, last = blocks.lo.shape[1], len(told) - 1
    for word in range(len(blocks.marks)):
        marks = load(blocks.marks, word * blocks.marks.shape[1] + start, _BLOCK)
        wanted |= marks & blocks.forbidden[x, word] != ZERO
    for times in range(len(told)):
        told[times] = ~wanted
    for place in range(len(blocks.axes)):
        if told[last] == ALL:
            return ZERO, place + 1
        axis, at = blocks.axes[place], place * stride + start
        below = load(blocks.hi, at, _BLOCK) >= blocks.lo[place, x] - geometry.down[axis]
        above = load(blocks.lo, at, _BLOCK) <= blocks.hi[place, x] + geometry.up[axis]
        apart |= ~(below & above)
        if blocks.ends_attribute[place]:
            for times in range(last, 0, -1):
                told[times] |= told[times - 1] & apart
            told[0], apart = told[0] | apart, ZERO
    return ~told[last], len(blocks.axes) + 1


@inline
def _first_telling(geometry: Geometry, axes: Array, x: int, y: int) -> int:
    """The place of the first axis that tells x from y, or the number of axes."""
    lo, hi = geometry.lo, geometry.hi
    for place in range(len(axes)):
        axis = axes[place]
        if lo[axis, x] - geometry.down[axis] > hi[axis, y]:
            return place
        if hi[axis, x] + geometry.up[axis] < lo[axis, y]:
            return place
    return len(axes)


@kernel
def _near_pairs(
    geometry: Geometry, blocks: _Blocks, other_axes: Array, xs: Array, told: Array, out: Array
) -> tuple[int, int]:
    """Returns how many of `xs` were done, and how many pairs were written."""
    count, found, steps = geometry.lo.shape[1], 0, 0
    for done in range(len(xs)):
        if found + count > out.shape[1] or steps > _STEPS_PER_SLICE:
            return done, found
        x = xs[done]
        first = x if geometry.symmetric else 0
        for start in range(first - first % _BLOCK, count, _BLOCK):
            near, taken = _near(geometry, blocks, x, start, told)
            near &= ~(bit(first) - ONE) if start < first else ALL
            steps += taken
            while near:
                y = start + lowest(near)
                near &= near - ONE
                place = len(other_axes) if y == x else _first_telling(geometry, other_axes, x, y)
                out[0, found], out[1, found] = x, y
                found, steps = found + (place < len(other_axes)), steps + place * (y != x)
    return len(xs), found
