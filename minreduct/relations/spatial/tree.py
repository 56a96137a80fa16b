"""A tree of bounding boxes, to find an object's neighbours without trying every other object."""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ALL, ZERO
from minreduct.relations.spatial.boxes import Geometry, widened
from minreduct.support.bits import Array, Indices, Words
from minreduct.support.runtime import checkpoint

LEAF = 32
START, END, FIRST_CHILD, CHILDREN = range(4)
OUTER_LO, OUTER_HI, INNER_LO, INNER_HI = range(4)
OUTER, INNER = range(2)
_SAMPLE = 16
_STEP_CELLS = 1 << 23


class BoxTree(NamedTuple):
    axes: Indices
    members: Indices
    """The objects, in the order of the leaves; `lo`, `hi` and `marks` have a column for each."""
    lo: Array
    hi: Array
    marks: Words
    nodes: Array
    boxes: Array
    """For each node: the box around all its spans, and the bounds that all of them pass."""
    node_marks: Words
    """For each node: the marks that any member has, and those that all have."""


def build_tree(
    geometry: Geometry, axes: Indices, members: Indices, marks: Words, groups: Array | None = None
) -> BoxTree:
    """Objects of different `groups` are parted first."""
    if groups is None:
        members, groups = members.copy(), np.zeros(len(members), np.int32)
    else:
        order = np.argsort(groups[members], kind="stable")
        members, groups = members[order], groups[members][order]
    nodes = np.empty((2 * len(members) + 1, 5), np.int32)
    nodes[0] = 0, len(members), 0, 0, -1
    scratch = np.empty(_SAMPLE, geometry.lo.dtype), np.ones(len(axes))
    done, count = 0, 1
    while done < count:
        checkpoint()
        done, count = _split(
            geometry, axes, members, groups, nodes, done, count, _STEP_CELLS, *scratch
        )
    nodes = nodes[:count]
    # A leaf is always read at full length, so the spans run on past the last one.
    lo, hi = np.zeros((2, len(axes), len(members) + LEAF), geometry.lo.dtype)
    tree = BoxTree(
        axes, members, lo, hi, np.zeros((marks.shape[1], lo.shape[1]), np.uint64), nodes,
        np.empty((len(nodes), 4, len(axes)), geometry.lo.dtype),
        np.empty((len(nodes), 2, marks.shape[1]), np.uint64),
    )  # fmt: skip
    step = 1 + _STEP_CELLS // (len(axes) + marks.shape[1])
    for start in range(0, len(members), step):
        checkpoint()
        _arrange(geometry, marks, tree, start, min(start + step, len(members)))
    for last in range(len(nodes), 0, -(1 + step // 8)):
        checkpoint()
        _enclose(tree, max(last - 1 - step // 8, 0), last)
    return tree


@inline
def _divide(members: Array, keys: Array, pivot: float) -> np.int64:
    """Move the members whose key is at most the pivot to the front, and count them."""
    front = np.uint64(0)
    for place in range(len(members)):
        member = members[place]
        members[place], members[front] = members[front], member
        front += np.uint64(keys[np.uint64(member)] <= pivot)
    return np.int64(front)


@inline
def _best_axis(geometry: Geometry, axes: Array, members: Array, ranges: Array, cleared: int) -> int:
    """The axis that sets a sample furthest apart, or -1. Missing cells count against one."""
    best, best_score, stride = -1, 0.0, len(members) // _SAMPLE
    for place in range(len(axes)):
        axis = axes[place]
        lo, hi = geometry.lo[axis], geometry.hi[axis]
        told = spread = 0.0
        missing = 0
        for pair in range(_SAMPLE // 2 if len(members) > 8 * LEAF else 3):
            x, y = members[pair * stride], members[(pair + _SAMPLE // 2) * stride]
            if lo[x] == -np.inf or lo[y] == -np.inf:
                missing += lo[x] != lo[y]
            else:
                between = widened(
                    0.0, lo[x], hi[x], lo[y], hi[y], geometry.cap[axis], geometry.power
                )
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
def _pivot(keys: Array, members: Array, sample: Array) -> float:
    """About the median of the known keys, but below the largest if they differ."""
    count, stride = 0, len(members) // _SAMPLE
    for place in range(_SAMPLE):
        key, slot = keys[members[place * stride]], count
        if key != -np.inf:
            while slot and sample[slot - 1] > key:
                sample[slot] = sample[slot - 1]
                slot -= 1
            sample[slot] = key
            count += 1
    middle = (count - 1) // 2
    while middle and sample[middle] == sample[count - 1]:
        middle -= 1
    return sample[middle]


@kernel
def _split(
    geometry: Geometry, axes: Array, members: Array, groups: Array, nodes: Array, node: int,
    count: int, most: int, sample: Array, ranges: Array,
) -> tuple[int, int]:  # fmt: skip
    """Split nodes for about `most` cells of work, from `node` on, reordering their members.

    Returns how many are done and how many there are. A node's fifth entry is the axis that was
    just cleared of missing cells.
    """
    work = 0
    while node < count and work < most:
        start, end, cleared = nodes[node, START], nodes[node, END], nodes[node, 4]
        nodes[node, FIRST_CHILD] = count
        if end - start > LEAF:
            own, known, middle = members[start:end], np.int64(start), (start + end) // 2
            axis = _best_axis(geometry, axes, own, ranges, cleared)
            if groups[start] != groups[end - 1]:
                step = 1 if groups[middle] != groups[end - 1] else -1
                while groups[middle] == groups[middle - 1]:
                    middle += step
            elif axis >= 0:
                keys = geometry.lo[axis]
                middle = start + _divide(own, keys, _pivot(keys, own, sample))
                known += _divide(members[start:middle], keys, -np.inf)
                cleared = axis if known > start or axis == cleared else -1
            for first, last in ((np.int64(start), known), (known, middle), (middle, np.int64(end))):
                if first < last:
                    nodes[count, START], nodes[count, END], nodes[count, 4] = first, last, cleared
                    count += 1
        nodes[node, CHILDREN] = count - nodes[node, FIRST_CHILD]
        node, work = node + 1, work + end - start + _SAMPLE * len(axes)
    return node, count


@kernel
def _arrange(geometry: Geometry, marks: Array, tree: BoxTree, start: int, end: int) -> None:
    """Copy some members' spans and marks into the tree's order."""
    members = tree.members[start:end]
    for place in range(len(tree.axes)):
        lo, hi = geometry.lo[tree.axes[place]], geometry.hi[tree.axes[place]]
        to_lo, to_hi = tree.lo[place, start:], tree.hi[place, start:]
        for slot in range(len(members)):
            member = np.uint64(members[slot])
            to_lo[slot], to_hi[slot] = lo[member], hi[member]
    for slot in range(len(members)):
        for word in range(len(tree.marks)):
            tree.marks[word, start + slot] = marks[np.uint64(members[slot]), word]


@kernel
def _enclose(tree: BoxTree, first_node: int, last_node: int) -> None:
    """Bound some nodes. Children come after their parents, so it works backwards."""
    for node in range(last_node - 1, first_node - 1, -1):
        start, end = tree.nodes[node, START], tree.nodes[node, END]
        first, children = tree.nodes[node, FIRST_CHILD], tree.nodes[node, CHILDREN]
        box, boxes = tree.boxes[node], tree.boxes
        for place in range(len(tree.axes)):
            outer_lo = inner_hi = np.inf
            outer_hi = inner_lo = -np.inf
            for child in range(first, first + children):
                outer_lo = min(outer_lo, boxes[child, OUTER_LO, place])
                outer_hi = max(outer_hi, boxes[child, OUTER_HI, place])
                inner_lo = max(inner_lo, boxes[child, INNER_LO, place])
                inner_hi = min(inner_hi, boxes[child, INNER_HI, place])
            lo, hi = tree.lo[place, start:end], tree.hi[place, start:end]
            for slot in range(0 if children else end - start):
                outer_lo, inner_lo = min(outer_lo, lo[slot]), max(inner_lo, lo[slot])
                outer_hi, inner_hi = max(outer_hi, hi[slot]), min(inner_hi, hi[slot])
            box[OUTER_LO, place], box[OUTER_HI, place] = outer_lo, outer_hi
            box[INNER_LO, place], box[INNER_HI, place] = inner_lo, inner_hi
        for word in range(len(tree.marks)):
            some, every = ZERO, ALL
            for child in range(first, first + children):
                some |= tree.node_marks[child, OUTER, word]
                every &= tree.node_marks[child, INNER, word]
            for slot in range(start, start if children else end):
                some, every = some | tree.marks[word, slot], every & tree.marks[word, slot]
            tree.node_marks[node, OUTER, word], tree.node_marks[node, INNER, word] = some, every
