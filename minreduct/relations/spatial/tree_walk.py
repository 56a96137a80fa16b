"""The walk down a tree that every query shares.

Asking objects go down in packets, each in a seat, so one vector operation tests a box against many
of them. That works best when they come in the tree's own order. For as long as `resume(walk)`
says so, a kernel drives the walk with

    while next_node(walk):
        enter(walk)
        while next_hits(walk):
            ...  # `walk.at[0]` says who has found which members
"""

from typing import Any, NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline
from minreduct.compiled.vectors import filled, load, store
from minreduct.compiled.words import ALL, ONE, ZERO, bit, lowest, popcount
from minreduct.relations.spatial.boxes import Geometry, widened
from minreduct.relations.spatial.grid import Grid
from minreduct.relations.spatial.splitting import record
from minreduct.relations.spatial.tree import HI, LEAF_WORDS, LO, OUTER, BoxTree
from minreduct.support.bits import Array, Indices, Words
from minreduct.support.runtime import checkpoint

SEATS = 64
"""A set of seats is one word."""
_LANES = 16
"""Boxes measured at once: one or two of the widest vectors."""
_LANE_BITS = np.uint64((1 << _LANES) - 1)
_AXES_PER_LOOK = 8
"""How often a test looks whether anything is left: a branch foreseen wrongly costs as much."""
_SPANS_PER_SLICE = 1 << 29
"""A fraction of a second, even if every member of every leaf is measured on every axis."""

_POSITION = record(
    [
        ("packet", np.intp),  # the place of its first object among the askers
        ("asking", np.uint64),  # the seats that have not yet had their answer
        ("work", np.intp),  # pairs that may have been measured since the last checkpoint
        ("depth", np.intp),  # of the stack
        ("node", np.intp),
        ("seats", np.uint64),  # those that may have a neighbour in the node
        ("word", np.intp),  # of the leaf's bitmaps
        ("seat", np.intp),
        ("start", np.intp),
        ("hits", np.uint64),  # the seat's neighbours among the 64 members from `start` on
    ]
)
_VISIT = record([("node", np.intp), ("seats", np.uint64)])


class Packet(NamedTuple):
    """What is known of each seat."""

    spans: Array
    """`spans[LO or HI, place, seat]`."""
    box: Array
    """The same by seat, `box[seat, LO or HI, place]`."""
    bitmap: Array
    """`bitmap[seat, place]`: where the one for the seat's zone begins, among a leaf's words."""
    wanted: Words
    """`wanted[word, seat]`."""
    limit: Array
    """How far each seat looks."""
    candidates: Words
    """The members of the current leaf that the bitmaps leave to each seat."""
    waiting: Words
    """For each word of the current leaf, the seats that have candidates in it."""


class Walk(NamedTuple):
    geometry: Geometry
    grid: Grid
    tree: BoxTree
    cap: Array
    """The geometry's, in the order of the tree's axes."""
    askers: Indices
    since: Indices
    """Each asker may pass over the members before this one. It never falls."""
    wanted: Words
    """The marks that each object looks for."""
    sift: bool
    """Pass over the members that not even the tree's sifting axes tell from the asker."""
    most_work: int
    packet: Packet
    stack: Array
    at: Array


def begin(
    geometry: Geometry, grid: Grid, tree: BoxTree, askers: Indices, since: Indices, wanted: Words,
    sift: bool,
) -> Walk:  # fmt: skip
    real = geometry.lo.dtype
    packet = Packet(
        spans=np.zeros((2, tree.searched, SEATS), real),
        box=np.empty((SEATS, 2, tree.searched), real),
        bitmap=np.empty((SEATS, len(tree.axes)), np.uint32),
        wanted=np.zeros((wanted.shape[1], SEATS), np.uint64),
        limit=np.zeros(SEATS, real),
        candidates=np.empty((SEATS, LEAF_WORDS), np.uint64),
        waiting=np.zeros(LEAF_WORDS, np.uint64),
    )
    cap, stack = geometry.cap[tree.axes], np.empty(len(tree.nodes), _VISIT)
    at = np.zeros(1, _POSITION)
    at["packet"] = -SEATS
    most_work = 1 + _SPANS_PER_SLICE // (4 + len(geometry.owner) + 64 * wanted.shape[1])
    return Walk(
        geometry, grid, tree, cap, askers, since, wanted, sift, most_work, packet, stack, at
    )


def resume(walk: Walk) -> bool:
    """Allow the walk another slice of work, unless it is over."""
    checkpoint()
    walk.at["work"] = 0
    return bool(walk.at["packet"][0] < len(walk.askers))


@inline
def next_node(walk: Walk) -> bool:
    """Go on to a node in which some seats may find a neighbour, unless it is time to stop."""
    at = walk.at[0]
    while at.work < walk.most_work:
        if at.depth == 0:
            at.packet += SEATS
            if at.packet >= len(walk.askers):
                return False
            _board(walk)
            at.work += SEATS**2
        at.depth -= 1
        at.node, at.seats = walk.stack[at.depth].node, walk.stack[at.depth].seats & at.asking
        if at.seats and walk.tree.nodes[at.node].end > walk.since[at.packet]:
            at.seats = reaching(walk, OUTER)
            if at.seats:
                return True
    return False


@inline
def reaching(walk: Walk, side: int) -> Any:
    """The seats that may find a neighbour in the node or, on its inner side, find only such."""
    tree, packet, at, seats = walk.tree, walk.packet, walk.at[0], ZERO
    keen = at.seats & sharing(packet.wanted, 0, tree.node_marks[side, at.node])
    box = tree.boxes[at.node, side]
    while keen:
        first = lowest(keen) & -_LANES
        limits = load(packet.limit, first, _LANES)
        seats |= _near(walk, packet.spans, first, keen, box, limits)
        keen &= ~(_LANE_BITS << np.uint64(first))
    return seats


@inline
def enter(walk: Walk) -> None:
    """Take the seats on to the node's children or, in a leaf, through its bitmaps."""
    tree, packet, at = walk.tree, walk.packet, walk.at[0]
    node, seats = tree.nodes[at.node], at.seats
    for child in range(node.first_child, node.first_child + node.children):
        walk.stack[at.depth].node, walk.stack[at.depth].seats = child, seats
        at.depth += 1
    at.word = LEAF_WORDS if node.children else 0
    if node.children:
        return
    bitmaps = tree.bitmaps[node.leaf]
    at.work += popcount(seats) * (node.end - node.start)
    while seats:
        seat = lowest(seats)
        seats &= seats - ONE
        own = packet.bitmap[seat]
        left = _common(bitmaps, own[: tree.searched], filled(ALL, LEAF_WORDS))
        if walk.sift and left != ZERO:
            left = left ^ _common(bitmaps, own[tree.searched :], left)
        words = left != ZERO
        store(packet.candidates, seat * LEAF_WORDS, left)
        while words:
            packet.waiting[lowest(words)] |= bit(seat)
            words &= words - ONE


@inline
def next_hits(walk: Walk) -> bool:
    """Go on to more neighbours in the leaf, if any. Seats take turns at each word of members, so
    that its spans stay in the cache."""
    tree, packet, at = walk.tree, walk.packet, walk.at[0]
    while at.word < LEAF_WORDS:
        node, seats = tree.nodes[at.node], packet.waiting[at.word] & at.asking
        start = node.start + 64 * at.word
        if not seats or start >= node.end:
            packet.waiting[at.word] = ZERO
            at.word += 1
            continue
        packet.waiting[at.word], seat = seats & (seats - ONE), lowest(seats)
        hits = packet.candidates[seat, at.word] & ALL >> np.uint64(max(start + 64 - node.end, 0))
        hits &= sharing(tree.marks, start, packet.wanted[:, seat])
        unmeasured = hits if tree.spans.shape[1] else ZERO
        hits ^= unmeasured
        while unmeasured:
            first, limits = lowest(unmeasured) & -_LANES, filled(packet.limit[seat], _LANES)
            hits |= _near(walk, tree.spans, start + first, unmeasured, packet.box[seat], limits)
            unmeasured &= ~(_LANE_BITS << np.uint64(first))
        if hits:
            at.seat, at.start, at.hits = seat, start, hits
            return True
    return False


@inline
def sharing(marks: Array, start: int, these: Array) -> Any:
    """Which of 64 columns of marks, from `start` on, have any of these."""
    columns = ZERO
    for word in range(len(these)):
        columns |= load(marks, word * marks.shape[1] + start, 64) & these[word] != ZERO
    return columns


@inline
def _near(walk: Walk, spans: Array, start: int, asked: Any, box: Array, limits: Any) -> Any:
    """Which of `_LANES` columns of spans, from `start` on, are within their limits of a box.

    They are the lowest lanes in which `asked` has a bit, and the answer is some of those bits.
    """
    shift, (_, places, columns) = np.uint64(lowest(asked) & -_LANES), spans.shape
    total, power = filled(spans.dtype.type(0), _LANES), walk.geometry.power
    for place in range(places):
        lo = load(spans, place * columns + start, _LANES)
        hi = load(spans, (places + place) * columns + start, _LANES)
        total = widened(total, box[LO, place], box[HI, place], lo, hi, walk.cap[place], power)
        if (place + 1) % _AXES_PER_LOOK == 0 and not (total <= limits) & asked >> shift:
            break
    return asked & (total <= limits) << shift


@inline
def _common(bitmaps: Array, starts: Array, left: Any) -> Any:
    """The members, of those left, that are in all of some bitmaps."""
    for place in range(len(starts)):
        left = left & load(bitmaps, np.int64(starts[place]), LEAF_WORDS)
        if (place + 1) % _AXES_PER_LOOK == 0 and (left != ZERO) == ZERO:
            break
    return left


@inline
def _board(walk: Walk) -> None:
    """Seat the next askers, and put the root on the stack."""
    geometry, grid, tree, packet, at = walk.geometry, walk.grid, walk.tree, walk.packet, walk.at[0]
    xs = walk.askers[at.packet : at.packet + SEATS]
    for place in range(len(tree.axes)):
        axis, measured = tree.axes[place], place < tree.spans.shape[1]
        zones, down, up = grid.zone[axis], geometry.down[axis], geometry.up[axis]
        # A zone's bounds are at hand, where an object's own are far off in memory.
        lo = geometry.lo[axis] if measured else grid.lo[axis]
        hi = geometry.hi[axis] if measured else grid.hi[axis]
        for seat in range(len(xs)):
            x = np.uint64(xs[seat])
            packet.bitmap[seat, place] = (tree.first_bitmap[place] + zones[x]) * LEAF_WORDS
            if place < tree.searched:
                source = x if measured else np.uint64(zones[x])
                packet.spans[LO, place, seat] = packet.box[seat, LO, place] = lo[source] - down
                packet.spans[HI, place, seat] = packet.box[seat, HI, place] = hi[source] + up
    for seat in range(len(xs)):
        packet.limit[seat] = geometry.threshold
        for word in range(len(packet.wanted)):
            packet.wanted[word, seat] = walk.wanted[xs[seat], word]
    at.asking, at.depth = ALL >> np.uint64(SEATS - len(xs)), 1
    walk.stack[0].node, walk.stack[0].seats = 0, at.asking
