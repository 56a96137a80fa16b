"""An index of some objects, to find an object's neighbours without trying every other.

It rules objects out in three ever finer steps. A tree of bounding boxes passes over whole nodes.
In a leaf, one bitmap for each axis and zone says which members may be near, so one AND tests an
axis for hundreds of them. The few that are left are measured, unless the axes are crisp.
"""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import kernel
from minreduct.compiled.vectors import filled, load, store
from minreduct.compiled.words import ONE, ZERO, bit, lowest
from minreduct.relations.spatial.boxes import Geometry
from minreduct.relations.spatial.grid import SPANS_PER_SLICE, ZONES, Grid
from minreduct.relations.spatial.splitting import LEAF, split
from minreduct.support.bits import Array, Indices, Words
from minreduct.support.runtime import checkpoint

LEAF_WORDS = LEAF // 64
OUTER, INNER = range(2)
"""What some member of a node reaches or has, and what every member does."""
LO, HI = range(2)


class BoxTree(NamedTuple):
    axes: Indices
    """Those that are measured, then the crisp ones up to `searched`, then any that only sift."""
    searched: int
    members: Indices
    """The objects, in the order of the leaves; `spans` and `marks` have a column for each."""
    spans: Array
    """`spans[LO or HI, place, member]`, for the axes that are measured."""
    marks: Words
    nodes: Array
    boxes: Array
    """`boxes[node, OUTER or INNER, LO or HI, place]`."""
    node_marks: Words
    """`node_marks[OUTER or INNER, node]`."""
    bitmaps: Words
    """`bitmaps[leaf, first_bitmap[place] + zone]`: the members that may be near to that zone."""
    first_bitmap: Indices


def build_tree(
    geometry: Geometry, grid: Grid, axes: Indices, members: Indices, marks: Words,
    groups: Array | None = None, sifting: Indices | None = None,
) -> BoxTree:  # fmt: skip
    """Objects of different `groups` are parted first. `sifting` axes get bitmaps alone."""
    members, nodes = split(geometry, axes, members, groups)
    crisp, real = grid.crisp[axes], geometry.lo.dtype
    measured = axes[~crisp]
    axes = np.concatenate([measured, axes[crisp], axes[:0] if sifting is None else sifting])
    first_bitmap = np.append(0, grid.zone_count[axes].cumsum())
    # Members are read a word's worth at a time, so the columns run on past the last one.
    padded = np.zeros((marks.shape[1], len(members) + 64), np.uint64)
    padded[:, : len(members)] = marks.take(members, axis=0).T
    ranges = np.column_stack([nodes["start"], nodes["end"]]).ravel()
    joins = np.bitwise_or, np.bitwise_and
    tree = BoxTree(
        axes=axes,
        searched=len(crisp),
        members=members,
        spans=np.zeros((2, len(measured), padded.shape[1]), real),
        marks=padded,
        nodes=nodes,
        boxes=np.empty((len(nodes), 2, 2, len(axes)), real),
        node_marks=np.array([join.reduceat(padded, ranges, axis=1).T[::2] for join in joins]),
        bitmaps=_aligned_bitmaps(nodes["leaf"][-1] + 1, first_bitmap[-1]),
        first_bitmap=first_bitmap,
    )
    step, in_zone = 1 + SPANS_PER_SLICE // (len(members) + ZONES**2), _aligned_bitmaps(1, ZONES)[0]
    for first in range(0, len(axes), step):
        checkpoint()
        _index_axes(geometry, grid, tree, first, min(first + step, len(axes)), in_zone)
    return tree


def _aligned_bitmaps(leaves: int, each: int) -> Words:
    """Empty bitmaps, each within one cache line."""
    words = np.zeros((leaves * each + 1) * LEAF_WORDS, np.uint64)
    skip = -words.ctypes.data // 8 % LEAF_WORDS
    return words[skip : skip - LEAF_WORDS].reshape(leaves, each, LEAF_WORDS)


@kernel
def _index_axes(
    geometry: Geometry, grid: Grid, tree: BoxTree, first: int, last: int, in_zone: Array
) -> None:
    """Fill in the spans, boxes and bitmaps of some axes. Children come before their parents."""
    for place in range(first, last):
        axis = tree.axes[place]
        zones, lo, hi = grid.zone[axis], geometry.lo[axis], geometry.hi[axis]
        for number in range(len(tree.nodes) - 1, -1, -1):
            node, boxes = tree.nodes[number], tree.boxes
            outer_lo = inner_hi = np.inf
            outer_hi = inner_lo = -np.inf
            for child in range(node.first_child, node.first_child + node.children):
                outer_lo = min(outer_lo, boxes[child, OUTER, LO, place])
                outer_hi = max(outer_hi, boxes[child, OUTER, HI, place])
                inner_lo = max(inner_lo, boxes[child, INNER, LO, place])
                inner_hi = min(inner_hi, boxes[child, INNER, HI, place])
            if node.children == 0:
                members = tree.members[node.start : node.end]
                for slot in range(len(members)):
                    in_zone[zones[np.uint64(members[slot])], np.uint64(slot >> 6)] |= bit(slot)
                measured = place < tree.spans.shape[1]
                for slot in range(node.start, node.end if measured else 0):
                    member = np.uint64(tree.members[slot])
                    low, high = lo[member], hi[member]
                    tree.spans[LO, place, slot], tree.spans[HI, place, slot] = low, high
                    outer_lo, inner_lo = min(outer_lo, low), max(inner_lo, low)
                    outer_hi, inner_hi = max(outer_hi, high), min(inner_hi, high)
                bitmaps = tree.bitmaps[node.leaf, tree.first_bitmap[place] :]
                for zone in range(grid.zone_count[axis]):
                    held = load(in_zone, zone * LEAF_WORDS, LEAF_WORDS)
                    if (held != ZERO) == ZERO:
                        continue
                    store(in_zone, zone * LEAF_WORDS, filled(ZERO, LEAF_WORDS))
                    if not measured:
                        low, high = grid.lo[axis, zone], grid.hi[axis, zone]
                        outer_lo, inner_lo = min(outer_lo, low), max(inner_lo, low)
                        outer_hi, inner_hi = max(outer_hi, high), min(inner_hi, high)
                    askers = grid.askers[axis, zone]
                    while askers:
                        at = lowest(askers) * LEAF_WORDS
                        store(bitmaps, at, load(bitmaps, at, LEAF_WORDS) | held)
                        askers &= askers - ONE
            boxes[number, OUTER, LO, place], boxes[number, OUTER, HI, place] = outer_lo, outer_hi
            boxes[number, INNER, LO, place], boxes[number, INNER, HI, place] = inner_lo, inner_hi
