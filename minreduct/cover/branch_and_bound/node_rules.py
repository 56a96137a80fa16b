"""What the compiled search works out at one node, from the list of its unmet constraints.

`picks` is the most attributes that the node's budget still buys.
"""

from typing import Any

import numpy as np

from minreduct.compiled.kernels import inline
from minreduct.compiled.vectors import common_bits, load
from minreduct.compiled.words import ALL, ONE, ZERO, bit, lowest, popcount
from minreduct.cover.entries import after, options, words_of
from minreduct.support.bits import Array

BLOCK = 64
"""Entries in one vector comparison, whose result is a word."""


@inline
def narrow(pool: Array, entries: Array, attribute: int, most: int, out: Array) -> tuple[Any, int]:
    """Copy the constraints that an attribute leaves unmet, until there are `most`.

    Returns how many were written and how many read. A block of padding follows the copy.
    """
    count, read = ZERO, 0
    while read < len(entries) and np.int64(count) < most:
        block = entries[read : read + BLOCK]
        for place in range(len(block)):
            entry = block[place]
            if pool.ndim == 1:  # `after`, less the steps that would halve this loop's speed
                out[count] = entry
                count += (~entry >> np.uint64(attribute & 63)) & ONE
            else:
                out[count] = entry = after(pool, entry, attribute)
                count += np.uint64(entry != ZERO)
        read += len(block)
    padding = out[count:]
    for place in range(BLOCK):
        padding[place] = ALL
    return np.int64(count), read


@inline
def drop_dear(allowed: Array, costs: Array, left: int) -> None:
    for attribute in range(len(costs)):
        if costs[attribute] > left:
            allowed[attribute >> 6] &= ~bit(attribute)


@inline
def _option_count(pool: Array, entry: np.uint64, allowed: Array, picks: int) -> int:
    count = 0
    for word in range(words_of(pool)):
        count += popcount(options(pool, entry, word, picks) & allowed[word])
    return count


@inline
def tightest(pool: Array, entries: Array, allowed: Array, picks: int) -> tuple[int, int]:
    """The fewest options of any constraint, and where that constraint stands."""
    best = 1 << 62
    for place in range(len(entries)):
        best = min(best, _option_count(pool, entries[place], allowed, picks) << 32 | place)
    return best >> 32, best & 0xFFFFFFFF


@inline
def packing_cost(
    pool: Array, entries: Array, allowed: Array, picks: int, costs: Array, used: Array
) -> int:
    """A lower bound: constraints that share no option each need an attribute of their own."""
    words, total = words_of(pool), 0
    for word in range(words):
        used[word] = ZERO
    # The tighter constraints go first, since they leave room for more.
    for most in (2, 3, 1 << 30):
        for place in range(len(entries)):
            entry, shared = entries[place], ZERO
            for word in range(words):
                shared |= options(pool, entry, word, picks) & used[word]
            if shared or _option_count(pool, entry, allowed, picks) > most:
                continue
            cheapest = 1 << 52
            for word in range(words):
                members = options(pool, entry, word, picks) & allowed[word]
                used[word] |= members
                while members:
                    cheapest = min(cheapest, costs[64 * word + lowest(members)])
                    members &= members - ONE
            total += cheapest
    return total


@inline
def list_branches(
    pool: Array, entries: Array, entry: np.uint64, allowed: Array, picks: int, out: Array
) -> int:
    """A constraint's options, those that meet most entries first: barring them tightens most
    constraints."""
    count = 0
    for word in range(words_of(pool)):
        members = options(pool, entry, word, picks) & allowed[word]
        while members:
            attribute, left = 64 * word + lowest(members), 0
            members &= members - ONE
            for place in range(len(entries)):
                left += after(pool, entries[place], attribute) != ZERO
            key, slot = left << 32 | attribute, count
            while slot and out[slot - 1] > key:
                out[slot] = out[slot - 1]
                slot -= 1
            out[slot] = key
            count += 1
    return count


@inline
def can_finish(pool: Array, entries: Array, attribute: int, allowed: Array, last: Array) -> bool:
    """Whether one more attribute can meet every constraint that this one leaves. `last` gets
    those."""
    if pool.ndim == 1:
        common = allowed[0] | bit(attribute)  # its own bit lasts if it leaves nothing
        for start in range(0, len(entries), BLOCK):
            block = load(entries, start, BLOCK)
            common &= common_bits(block, block & bit(attribute) == ZERO)
            if common == ZERO:
                return False
        last[0] = allowed[0] & common
        return True
    for word in range(words_of(pool)):
        last[word] = allowed[word]
    for place in range(len(entries)):
        entry, common = after(pool, entries[place], attribute), ZERO
        if entry:
            for word in range(words_of(pool)):
                last[word] &= options(pool, entry, word, 1)
                common |= last[word]
            if common == ZERO:
                return False
    return True


@inline
def two_can_finish(
    pool: Array, entries: Array, entry: np.uint64, allowed: Array, scratch: Array
) -> bool:
    """With two picks left: bar the options of a constraint, in turn, until one can finish."""
    for word in range(words_of(pool)):
        members = options(pool, entry, word, 2) & allowed[word]
        while members:
            attribute = 64 * word + lowest(members)
            members &= members - ONE
            if can_finish(pool, entries, attribute, allowed, scratch):
                return True
            allowed[word] ^= bit(attribute)
    return False
