"""The search for minimal covers: Murakami and Uno's MMCS.

Branch on an unhit set, and keep for each chosen attribute the sets that it alone hits. An attribute
that lies in all of those would make it redundant, so it is barred at once; the covers that one more
attribute completes are counted without being visited.

A node stands for the candidates that hold its chosen attributes, any allowed ones, and at least one
needed one. A branch may take the attributes of earlier branches, never those of later ones, so a
candidate comes no earlier than any of its subsets.
"""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ALL, ONE, ZERO, bit, lowest, popcount
from minreduct.cover.entries import as_pool, entry_of, options, words_of
from minreduct.support.bits import Array, Mask, Words, nonempty, pack, unpack
from minreduct.support.runtime import spread

CHOSEN, ALLOWED, NEEDED = 0, 1, 2
_UNHIT, _HIT_ONCE = 0, 1
LONGEST_SLICE = 50_000_000
"""Steps, of about a nanosecond each: a time limit is then noticed well within a second."""


class Walked(NamedTuple):
    """Nodes are in stacks, with the earliest last."""

    found: int
    covers: Words
    closed: Words
    """Nodes that stand for all that was searched."""
    open: Words
    steps: int


class _Scratch(NamedTuple):
    states: Words
    """For each level, the sets that are unhit and those that are hit once."""
    shared: Words
    """For each chosen attribute, what all the sets that it alone hits have in common."""
    usable: Words
    finishers: Words


def first_node(allowed: Mask) -> Words:
    """The stack that stands for every candidate of allowed attributes but the empty one."""
    return pack(np.array([[np.zeros_like(allowed), allowed, allowed]]))


class Walker:
    """Finds the minimal covers of some sets that have at most `largest` attributes, from 1 up."""

    def __init__(self, sets: Words, width: int, largest: int) -> None:
        self.pool, self.largest = as_pool(sets), min(largest, len(sets), width)
        step = 64 * (1 + (1 << 18) // width)
        parts = spread(
            lambda at: pack(unpack(sets[at : at + step], width).T), range(0, len(sets), step)
        )
        self.holding = np.concatenate(parts, axis=1)
        """For each attribute, the sets that hold it."""

    def walk(self, steps: int, room: int, nodes: Words) -> Walked:
        """Search for some steps, or until about `room` covers are listed; with 0, only count."""
        (width, blocks), words = self.holding.shape, nodes.shape[2]
        stack = np.empty((len(nodes) + self.largest + 1, 3, words), np.uint64)
        stack[: len(nodes)] = nodes
        covers = np.empty((room and room + width, words), np.uint64)
        scratch = _Scratch(
            np.empty((self.largest + 1, 2, blocks), np.uint64), np.full((width, words), ALL),
            np.empty(words, np.uint64), np.empty(words, np.uint64),
        )  # fmt: skip
        base, top, found, left = _walk(
            self.pool, self.holding, self.largest, stack, len(nodes) - 1, steps, covers, scratch
        )
        closed = np.concatenate([_behind(stack[base : top + 1], nodes[base]), nodes[base + 1 :]])
        stack = stack[: top + 1]
        still_open = stack[nonempty(stack[:, NEEDED])]
        return Walked(found, covers[:found].copy(), closed, still_open, steps - left)


def _behind(path: Words, start: Words) -> Words:
    """What a search from one node has been through, given the nodes on its way down."""
    if len(path) == 0:
        return start[None]
    done = path.copy()
    done[:, ALLOWED] &= ~path[:, NEEDED]
    done[:-1, ALLOWED] &= ~path[1:, CHOSEN]
    done[:, NEEDED] = done[:, ALLOWED]
    done[0, NEEDED] &= start[NEEDED]
    return done[nonempty(done[:, NEEDED])][::-1]


@inline
def _take(state: Array, holds: Array, out: Array) -> None:
    for word in range(len(holds)):
        unhit, once = state[_UNHIT, word], state[_HIT_ONCE, word]
        out[_UNHIT, word] = unhit & ~holds[word]
        out[_HIT_ONCE, word] = (once & ~holds[word]) | (unhit & holds[word])


@inline
def _bar_spoilers(pool: Array, once: Array, chosen: Array, allowed: Array, shared: Array) -> int:
    """Bar every attribute that hits all the sets that some chosen attribute alone hits."""
    words, seen = words_of(pool), 0
    for block in range(len(once)):
        rows = once[block]
        seen += popcount(rows)
        while rows:
            entry, owner = entry_of(pool, 64 * block + lowest(rows)), 0
            rows &= rows - ONE
            for word in range(words):
                hit = options(pool, entry, word, 1) & chosen[word]
                if hit or words == 1:
                    owner = 64 * word + lowest(hit)
            for word in range(words):
                shared[np.uint64(owner), word] &= options(pool, entry, word, 1)
    for part in range(words):
        members = chosen[part]
        while members:
            common = shared[64 * part + lowest(members)]
            members &= members - ONE
            for word in range(words):
                allowed[word] &= ~common[word]
                common[word] = ALL
    return seen


@inline
def _survey(pool: Array, unhit: Array, allowed: Array, finishers: Array) -> tuple[int, int]:
    """Mark the attributes in every unhit set. Returns the tightest such set, and their number."""
    words, best, seen = words_of(pool), 1 << 62, 0
    for word in range(words):
        finishers[word] = allowed[word]
    for block in range(len(unhit)):
        rows = unhit[block]
        seen += popcount(rows)
        while rows:
            row, count = 64 * block + lowest(rows), 0
            rows &= rows - ONE
            for word in range(words):
                members = options(pool, entry_of(pool, row), word, 1)
                finishers[word] &= members
                count += popcount(members & allowed[word])
            best = min(best, count << 32 | row)
    return best & 0xFFFFFFFF, seen


@inline
def _enter(pool: Array, holding: Array, chosen: Array, state: Array) -> int:
    """Work out the state of a node from nothing. Returns how many attributes it has chosen."""
    size = 0
    for block in range(holding.shape[1]):
        rest = len(pool) - 64 * block
        state[_UNHIT, block] = ALL if rest >= 64 else bit(rest) - ONE
        state[_HIT_ONCE, block] = ZERO
    for attribute in range(len(holding)):
        if chosen[attribute >> 6] & bit(attribute):
            _take(state, holding[attribute], state)
            size += 1
    return size


@kernel
def _walk(
    pool: Array, holding: Array, largest: int, stack: Array, top: int, steps: int,
    covers: Array, scratch: _Scratch,
) -> tuple[int, int, int, int]:  # fmt: skip
    """Returns where on the stack its way down starts and ends, the covers found and steps left."""
    words, usable, finishers = words_of(pool), scratch.usable, scratch.finishers
    base, size, count, visited = top + 1, 0, 0, 0
    while top >= 0:
        chosen, allowed, needed = stack[top, CHOSEN], stack[top, ALLOWED], stack[top, NEEDED]
        if top < base:
            base, size = top, _enter(pool, holding, chosen, scratch.states[0])
        state, unneeded = scratch.states[top - base], ZERO
        for word in range(words):
            usable[word] = allowed[word]
            unneeded |= allowed[word] ^ needed[word]
        seen = _bar_spoilers(pool, state[_HIT_ONCE], chosen, usable, scratch.shared)
        row, unhit = _survey(pool, state[_UNHIT], usable, finishers)
        steps -= 30 + holding.shape[1] + (seen + unhit) * words
        for word in range(words):
            branches = needed[word] if unneeded else options(pool, entry_of(pool, row), word, 1)
            members = branches & finishers[word]
            needed[word] = branches & usable[word] & ~members if size + 1 < largest else ZERO
            while members and len(covers):
                for part in range(words):
                    covers[count, part] = chosen[part]
                covers[count, word] |= bit(lowest(members))
                members &= members - ONE
                count += 1
            count += popcount(members)
        visited += 1  # the first node may only have been taken up again, which is no progress
        if (steps < 0 and visited > 1) or (len(covers) and count + len(holding) > len(covers)):
            break

        word = 0
        while top >= base and stack[top, NEEDED, word] == ZERO:
            word += 1
            if word == words:
                top, size, word = top - 1, size - 1, 0
        if top >= base:
            node, child = stack[top], stack[top + 1]
            attribute = 64 * word + lowest(node[NEEDED, word])
            for part in range(words):
                child[CHOSEN, part] = node[CHOSEN, part]
                child[ALLOWED, part] = node[ALLOWED, part] & ~node[NEEDED, part]
                child[NEEDED, part] = child[ALLOWED, part]
            child[CHOSEN, word] |= bit(attribute)
            node[NEEDED, word] ^= bit(attribute)
            top, size = top + 1, size + 1
            _take(scratch.states[top - base - 1], holding[attribute], scratch.states[top - base])
    return base, top, count, steps
