"""Stripped partitions (Huhtala and others, 1999): only the blocks that still hold a required pair.

A partition is a run of objects, block after block, with each block's first one stored as `~x`.
Refining it costs as many steps as it has objects, however long the table is.
"""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline
from minreduct.compiled.words import ZERO, either
from minreduct.support.bits import Array, Indices, Words

_MIXED = 1 << 31


class Cells(NamedTuple):
    """The fields of `Objects`, and labels that differ where a pair is required."""

    packed: Words
    word: Indices
    shift: Words
    field: Words
    radix: Indices
    """How many values each attribute can have."""
    labels: Array
    """Empty if every pair is required."""


class Workspace(NamedTuple):
    """A leader is the first object of a block with some value, and the others follow it."""

    values: Array
    seen: Array
    """For each value, the tick at which its last leader came."""
    clock: Array
    """The next tick. Each object takes one, and they only rise, so `seen` is never reset."""
    followers: Array
    leaders: Array
    """The place of each follower's leader."""
    tallies: Array
    """At a leader's place, how many follow it, and later where its new block starts; with `_MIXED`
    added if that block holds a required pair."""

    @classmethod
    def of(cls, count: int, values: int) -> "Workspace":
        return cls(
            np.empty(count, np.uint32), np.full(values, -1, np.int64), np.zeros(1, np.int64),
            np.empty(count, np.uint32), np.empty(count, np.uint32), np.empty(count, np.uint32),
        )  # fmt: skip


@inline
def member(entry: int) -> np.uint64:
    return np.uint64(entry ^ (entry >> 31))


@inline
def required(cells: Cells, x: np.uint64, y: np.uint64) -> bool:
    return len(cells.labels) == 0 or bool(cells.labels[x] != cells.labels[y])


@inline
def refine(cells: Cells, attributes: Array, old: Array, new: Array, work: Workspace) -> int:
    """Split the blocks by attributes whose joint values fit `seen`. Returns the new length.

    Most blocks are tiny, so a loop for each would mostly be mispredicted: these loops run over all
    blocks at once, and choose without branching.
    """
    values, seen, clock, followers, leaders, tallies = work
    for place in range(len(attributes)):
        attribute = attributes[place]
        words, field = cells.packed[cells.word[attribute]], cells.field[attribute]
        shift, radix = cells.shift[attribute], np.uint32(cells.radix[attribute])
        for at in range(len(old)):
            so_far = values[at] * radix if place else ZERO
            values[at] = so_far + ((words[member(old[at])] & field) >> shift)
    tick = block_start = clock[0]
    clock[0], count = tick + len(old), 0
    for at in range(len(old)):
        block_start = either(old[at] < 0, tick + at, block_start)
        last = seen[values[at]]
        leader = either(last >= block_start, last, tick + at)
        seen[values[at]] = leader
        followers[np.uint64(count)], leaders[np.uint64(count)] = old[at], leader - tick
        count += last >= block_start
    ranks = values
    for at in range(count):
        tallies[leaders[at]] = 0
    for at in range(count):
        head = leaders[at]
        mixed = required(cells, member(old[head]), np.uint64(followers[at]))
        tallies[head] = (tallies[head] + 1) | either(mixed, _MIXED, 0)
        ranks[at] = tallies[head] % _MIXED
    length = 0
    for at in range(count):
        head, opens = leaders[at], ranks[at] == 1
        tally = np.int64(tallies[head]) - _MIXED
        if tally >= 0:
            start = either(opens, length, tally)
            length += either(opens, tally + 1, 0)
            tallies[head] = start + _MIXED
            new[np.uint64(start)] = ~np.int64(member(old[head]))
            new[np.uint64(start + ranks[at])] = followers[at]
    return length
