"""The discernibility sets of the pairs that a stripped partition leaves together."""

import numpy as np

from minreduct.compiled.kernels import inline
from minreduct.compiled.words import ZERO, bit
from minreduct.relations.partitions.stripped import Cells, member, required
from minreduct.support.bits import Array

SAMPLED_PAIRS, _LONGEST_STRIDE = 256, 64
"""A sample has this many pairs, or one for every 64 objects: less work than a refinement."""
MOST_SETS_EACH = 256
"""Each new set is compared with the others, which is cheap only for a few hundred."""


@inline
def _note(cells: Cells, x: np.uint64, y: np.uint64, sets: Array, count: int) -> int:
    """Add a pair's set to `count` others, keeping only the minimal. Returns how many those are."""
    new, width = sets[count], len(cells.word)
    for word in range(len(new)):
        members = ZERO
        for attribute in range(np.uint64(64 * word), np.uint64(min(64 * word + 64, width))):
            words = cells.packed[np.uint64(cells.word[attribute])]
            members |= bit(attribute) if (words[x] ^ words[y]) & cells.field[attribute] else ZERO
        new[word] = members
    for place in range(count):
        beyond = ZERO
        for word in range(len(new)):
            beyond |= sets[place, word] & ~new[word]
        if beyond == ZERO:
            return count
    kept = 0
    for place in range(count + 1):
        lacking = np.uint64(place == count)
        for word in range(len(new)):
            lacking |= new[word] & ~sets[place, word]
            sets[kept, word] = sets[place, word]
        kept += lacking != ZERO
    return kept


@inline
def few_pairs(partition: Array, most: int) -> bool:
    before = 0
    for at in range(len(partition)):
        before = 0 if partition[at] < 0 else before + 1
        most -= before
        if most < 0:
            return False
    return True


@inline
def collect(cells: Cells, partition: Array, every: bool, sets: Array) -> tuple[int, int]:
    """The minimal sets of every pair left together, or else of some neighbours in every part of the
    partition. Returns how many sets, which is `MOST_SETS_EACH` at most, and how many pairs."""
    stride = 1 if every else min(1 + len(partition) // SAMPLED_PAIRS, _LONGEST_STRIDE)
    at = count = pairs = 0
    while at < len(partition):
        other, step = at, 1
        while partition[other] >= 0 and (every or other == at):
            other -= 1
            x, y = member(partition[at]), member(partition[other])
            if required(cells, x, y):
                count, pairs, step = _note(cells, x, y, sets, count), pairs + 1, stride
                if count == MOST_SETS_EACH:
                    return count, pairs
        at += step
    return count, pairs
