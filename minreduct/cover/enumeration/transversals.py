"""Every minimal cover of a complete collection, in constant memory.

This is Murakami and Uno's MMCS: branch on an unhit set, and keep for each chosen attribute
the sets that it alone hits. An attribute that lies in all of those would make it redundant, so it
is barred at once; the covers that one more attribute completes are counted without being visited.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ALL, ONE, ZERO, bit, lowest, popcount
from minreduct.cover.branch_and_bound.branching import ALLOWED, CHOSEN
from minreduct.cover.entries import as_pool, entry_of, options, words_of
from minreduct.cover.subtrees import Rounds, root
from minreduct.support.bits import Array, Mask, Words, pack, unpack
from minreduct.support.runtime import spread

_UNHIT, _HIT_ONCE = 0, 1
_LONGEST_SLICE = 50_000_000
_BATCH_WORDS = 1 << 14


def transversals(
    sets: Words, allowed: Mask, largest: int, listed: bool = True
) -> Iterator[tuple[int, Words]]:
    """Batches of the minimal covers with at most `largest` attributes, as (count, covers).

    The covers themselves are left out unless they are `listed`.
    """
    nothing = np.zeros_like(allowed)
    if len(sets) == 0 or largest < 1:
        if len(sets) == 0 and largest >= 0:
            yield 1, pack(nothing[None])
        return
    holding = _by_attribute(sets, len(allowed))
    explore = partial(_explore, as_pool(sets), holding, min(largest, len(sets)), listed)
    rounds, nodes = Rounds(), root(nothing, allowed)
    while len(nodes):
        stacks, steps = rounds.deal(nodes)
        results = spread(partial(explore, min(steps, _LONGEST_SLICE)), stacks)
        nodes = rounds.collect([left for left, _, _ in results])
        for _, count, covers in results:
            yield count, covers


def _by_attribute(sets: Words, width: int) -> Words:
    """For each attribute, the sets that hold it."""
    step = 64 * (1 + (1 << 18) // width)
    parts = spread(
        lambda at: pack(unpack(sets[at : at + step], width).T), range(0, len(sets), step)
    )
    return np.concatenate(parts, axis=1)


def _explore(
    pool: Array, holding: Words, largest: int, listed: bool, steps: int, nodes: Words
) -> tuple[Words, int, Words]:
    width, words = len(holding), nodes.shape[2]
    depth = min(largest, width) + 1
    stack = np.empty((len(nodes) + depth, 2, words), np.uint64)
    stack[: len(nodes)] = nodes
    covers = np.empty((listed * (_BATCH_WORDS // words + width), words), np.uint64)
    top, count = _walk(
        pool, holding, largest, stack, len(nodes) - 1, steps, covers,
        np.empty((depth, 2, holding.shape[1]), np.uint64),
        np.empty((depth, words), np.uint64),
        np.empty((width + 1, words), np.uint64),
    )  # fmt: skip
    return stack[: top + 1], count, covers[:count].copy()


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


@kernel
def _walk(
    pool: Array, holding: Array, largest: int, stack: Array, top: int, steps: int,
    covers: Array, states: Array, todo: Array, shared: Array,
) -> tuple[int, int]:  # fmt: skip
    words, finishers = words_of(pool), shared[len(holding)]
    for attribute in range(len(holding)):
        for word in range(words):
            shared[attribute, word] = ALL
    base, size, count, fresh = top + 1, 0, 0, False
    while top >= 0:
        chosen, allowed = stack[top, CHOSEN], stack[top, ALLOWED]
        if top < base:
            state, size = states[0], 0
            for block in range(holding.shape[1]):
                rest = len(pool) - 64 * block
                state[_UNHIT, block] = ALL if rest >= 64 else bit(rest) - ONE
                state[_HIT_ONCE, block] = ZERO
            for attribute in range(len(holding)):
                if chosen[attribute >> 6] & bit(attribute):
                    _take(state, holding[attribute], state)
                    size += 1
            base, fresh = top, True
        state, branches = states[top - base], todo[top - base]

        if fresh:
            fresh = False
            seen = _bar_spoilers(pool, state[_HIT_ONCE], chosen, allowed, shared)
            row, unhit = _survey(pool, state[_UNHIT], allowed, finishers)
            steps -= 30 + holding.shape[1] + (seen + unhit) * words
            for word in range(words):
                members = finishers[word]
                allowed[word] ^= members
                branches[word] = options(pool, entry_of(pool, row), word, 1) & allowed[word]
                if size + 1 >= largest:
                    branches[word] = ZERO
                while members and len(covers):
                    for part in range(words):
                        covers[count, part] = chosen[part]
                    covers[count, word] |= bit(lowest(members))
                    members &= members - ONE
                    count += 1
                count += popcount(members)
            if len(covers) and count + len(holding) > len(covers):
                break

        word = 0
        while word < words and branches[word] == ZERO:
            word += 1
        if word == words:
            top, size = top - 1, size - 1
            if steps < 0:
                break
            continue
        attribute = 64 * word + lowest(branches[word])
        branches[word] ^= bit(attribute)
        allowed[word] ^= bit(attribute)
        top, size, fresh = top + 1, size + 1, True
        for part in range(words):
            stack[top, CHOSEN, part], stack[top, ALLOWED, part] = chosen[part], allowed[part]
        stack[top, CHOSEN, word] |= bit(attribute)
        _take(state, holding[attribute], states[top - base])
        if steps < 0:
            break
    return top, count
