"""Splitting some objects into the nodes of a tree, so that near ones share a node."""

from typing import Any

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ALL, ONE, ZERO, lowest
from minreduct.relations.spatial.boxes import Geometry, widened
from minreduct.relations.spatial.grid import SPANS_PER_SLICE
from minreduct.support.bits import Array, Indices
from minreduct.support.runtime import checkpoint


def record(fields: list[tuple[str, type]]) -> Any:
    """A type of array item whose fields a kernel can name, compiled or not."""
    return np.dtype((np.record, fields))


LEAF = 512
"""The most members of a leaf: a bit for each fills a cache line, and the widest vector."""
_SMALLEST_PART = LEAF // 8
"""A leaf's bitmaps take the same room and time however few its members are."""
_SAMPLE = 32
"""Members that choose a node's axis and pivot: few, beside the hundreds that are then moved."""

NODE = record(
    [
        ("start", np.intp),  # its members are those from `start` to `end` in the tree's order
        ("end", np.intp),
        ("first_child", np.intp),
        ("children", np.intp),
        ("cleared", np.intp),  # an axis that was just rid of missing cells, or -1
        ("leaf", np.intp),  # its number among the leaves, if it has no children
    ]
)


def split(
    geometry: Geometry, axes: Indices, members: Indices, groups: Array | None
) -> tuple[Indices, Array]:
    """The members in the tree's order, and the nodes, each after its parent.

    Objects of different `groups` are parted first.
    """
    if groups is None:
        members, groups = members.copy(), np.zeros(len(members), np.int32)
    else:
        members = members[np.argsort(groups[members], kind="stable")]
        groups = groups[members]
    most_leaves = len(members) // _SMALLEST_PART + np.count_nonzero(groups[1:] != groups[:-1]) + 1
    nodes = np.zeros(2 * most_leaves, NODE)
    nodes["end"][0], nodes["cleared"][0] = len(members), -1
    scratch = np.zeros(_SAMPLE), np.ones(len(axes)), np.empty((2, len(members)), np.intp)
    done, count = int(len(members) <= LEAF), 1
    while done < count:
        checkpoint()
        done, count = _split_nodes(
            geometry, axes, members, groups, nodes, done, count, SPANS_PER_SLICE, *scratch
        )
    nodes = nodes[:count]
    nodes["leaf"] = np.cumsum(nodes["children"] == 0) - 1
    return members, nodes


@inline
def _append(to: Array, count: np.int64, block: Array, flagged: np.uint64) -> np.int64:
    while flagged:
        to[count], count = block[lowest(flagged)], count + 1
        flagged &= flagged - ONE
    return count


@inline
def _divide(members: Array, keys: Array, pivot: float, aside: Array) -> Any:
    """Put the members with keys up to the pivot first, then those with a missing cell, then the
    rest. Each part keeps its order, so it reads memory forwards. Returns the first two's sizes."""
    low = missing = high = np.int64(0)
    for start in range(0, len(members), 64):
        # Flagging a block before moving any of it lets the keys be fetched side by side.
        block, not_high, unknown = members[start : start + 64], ZERO, ZERO
        for place in range(len(block)):
            key = keys[np.uint64(block[place])]
            not_high |= np.uint64(key <= pivot) << np.uint64(place)
            unknown |= np.uint64(key == -np.inf) << np.uint64(place)
        missing = _append(aside[0], missing, block, unknown)
        high = _append(aside[1], high, block, ~not_high & ALL >> np.uint64(64 - len(block)))
        low = _append(members, low, block, not_high ^ unknown)
    for place in range(missing):
        members[np.uint64(low + place)] = aside[0, place]
    for place in range(high):
        members[np.uint64(low + missing + place)] = aside[1, place]
    return low, missing


@inline
def _best_axis(geometry: Geometry, axes: Array, members: Array, ranges: Array, cleared: int) -> Any:
    """The axis that sets a sample furthest apart, or -1.

    Missing cells count against an axis, and one that was just rid of them is favoured. The factors
    are rough: they affect speed alone. `ranges` holds each axis's widest spread so far.
    """
    best, best_score, stride = -1, 0.0, len(members) // _SAMPLE
    for place in range(len(axes)):
        axis = axes[place]
        lo, hi, cap = geometry.lo[axis], geometry.hi[axis], geometry.cap[axis]
        told = spread = 0.0
        missing = 0
        for pair in range(_SAMPLE // 2):
            x, y = members[pair * stride], members[(pair + _SAMPLE // 2) * stride]
            if lo[x] == -np.inf or lo[y] == -np.inf:
                missing += lo[x] != lo[y]
            else:
                between = widened(0.0, lo[x], hi[x], lo[y], hi[y], cap, geometry.power)
                told += min(between / geometry.threshold, 1.0)
                spread += abs(lo[x] - lo[y])
        ranges[place] = max(ranges[place], spread)
        if geometry.up[axis] != geometry.down[axis]:
            told = 0.0
        score = (told + 4 * spread / ranges[place]) / (1 + missing) + 0.001 * missing
        score *= 4 if axis == cleared else 1
        if score > best_score:
            best, best_score = axis, score
    return best


@inline
def _pivot(keys: Array, members: Array, sample: Array) -> Any:
    """A value in a wide break among the known keys, if possible near their middle, so that no
    cluster is torn apart."""
    count, stride = 0, len(members) // _SAMPLE
    for place in range(_SAMPLE):
        key, slot = keys[members[place * stride]], count
        if key != -np.inf:
            while slot and sample[slot - 1] > key:
                sample[slot] = sample[slot - 1]
                slot -= 1
            sample[slot] = key
            count += 1
    pivot, best = sample[0], 0.0
    for below in range(1, count):
        low, high = sample[below - 1], sample[below]
        score = (high - low) * (below * (count - below)) ** 3
        if score > best:
            pivot, best = 0.5 * low + 0.5 * high, score
    return pivot


@kernel
def _split_nodes(
    geometry: Geometry, axes: Array, members: Array, groups: Array, nodes: Array, done: int,
    count: int, most_work: int, sample: Array, ranges: Array, aside: Array,
) -> tuple[int, int]:  # fmt: skip
    """Split the nodes from `done` on. Returns how many are done and how many there are.

    A node has up to three children: the low values, the missing cells and the high values.
    """
    work = 0
    while done < count and work < most_work:
        node = nodes[done]
        start, end, cleared = node.start, node.end, node.cleared
        node.first_child = count
        if end - start > LEAF:
            own = members[start:end]
            axis = _best_axis(geometry, axes, own, ranges, cleared)
            first_break = second_break = (start + end) // 2
            if groups[start] != groups[end - 1]:
                step = 1 if groups[first_break] != groups[end - 1] else -1
                while groups[first_break] == groups[first_break - 1]:
                    first_break = second_break = first_break + step
            elif axis >= 0:
                keys = geometry.lo[axis]
                low, missing = _divide(own, keys, _pivot(keys, own, sample), aside)
                high = len(own) - low - missing
                # A part that is too small joins the next; with only one left, the middle serves.
                after_low = low >= _SMALLEST_PART and missing >= _SMALLEST_PART
                before_high = high >= _SMALLEST_PART and low + missing >= _SMALLEST_PART
                if after_low or before_high:
                    first_break = start + low if after_low else start
                    second_break = end - high if before_high else end
                cleared = axis if missing >= _SMALLEST_PART or axis == cleared else -1
            for first, last in (
                (start, first_break),
                (first_break, second_break),
                (second_break, end),
            ):
                if first < last:
                    child, count = nodes[count], count + 1
                    child.start, child.end, child.cleared = first, last, cleared
        node.children = count - node.first_child
        done, work = done + 1, work + end - start + _SAMPLE * len(axes)
    return done, count
