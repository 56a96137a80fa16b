"""The compiled search for a candidate that meets the known constraints within a budget.

It branches on the unmet constraint with the fewest options, and bars each option from the subtrees
of its later siblings, so no candidate is seen twice. A node is a pair of masks, (chosen, allowed),
and stands for every way of adding allowed attributes to the chosen ones. The stack of open nodes is
the search's whole state: it can stop anywhere, and go on with more constraints or on another
machine.
"""

from typing import Any, NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ALL, bit, popcount
from minreduct.cover.branch_and_bound import node_rules as rules
from minreduct.cover.branch_and_bound.node_rules import BLOCK
from minreduct.cover.constraints import Constraints
from minreduct.cover.cover import Cover
from minreduct.cover.entries import as_pool, entry_of, words_of
from minreduct.support.bits import Array, Words

CHOSEN, ALLOWED = 0, 1
_SHORT_LIST = 88
"""Constraints that a list three picks from the leaves is trimmed to. Fewer would
refute too few nodes, and more take longer to copy than they save."""
_DEGREE_SAMPLE = 128
"""Constraints that branches are ordered by. Only the order suffers from a small sample."""
_MOST_LIST_ENTRIES = 1 << 22
"""32 MiB of lists. A search that goes deeper than they have room for starts a new set of them."""

_LEVEL = np.dtype([
    ("start", np.int64), ("end", np.int64),  # its unmet constraints, in `lists`
    ("next", np.int64), ("last", np.int64),  # the branches still to take, in `branches`
    ("left", np.int64),  # of the budget
    ("taken", np.int64),  # the attribute that led to it
])  # fmt: skip


class _Prices(NamedTuple):
    costs: Array
    cheapest: int
    dearest: int
    budget: int


class _Workspace(NamedTuple):
    levels: Array
    """A `_LEVEL` for each node of the stack."""
    room: int
    """How many levels `lists` and `branches` hold."""
    lists: Array
    branches: Array
    scratch: Words


def descend(
    cover: Cover, constraints: Constraints, budget: int, nodes: Words, steps: int
) -> tuple[Words, bool, int]:
    """Search from the last node back, for about `steps` nanoseconds.

    Returns the nodes still open, whether the last of them meets every constraint, and the steps
    left.
    """
    depth = min(cover.width, budget // cover.cheapest) + 2
    stack = np.empty((len(nodes) + depth, *nodes.shape[1:]), np.uint64)
    stack[: len(nodes)] = nodes
    room = min(depth, 4 + _MOST_LIST_ENTRIES // (len(constraints) + cover.width + BLOCK))
    work = _Workspace(
        np.empty(len(stack), _LEVEL),
        room,
        np.empty(room * (len(constraints) + BLOCK), np.uint64),
        np.empty(room * cover.width, np.int64),
        np.empty(nodes.shape[2], np.uint64),
    )
    prices = _Prices(cover.costs, cover.cheapest, cover.dearest, budget)
    top, found, steps = _descend(as_pool(constraints), prices, stack, len(nodes) - 1, steps, work)
    return stack[: top + 1], found, int(steps)


@inline
def _begin(pool: Array, prices: _Prices, chosen: Array, level: Any, lists: Array) -> int:
    """Make the list of a node that has no parent at hand. Returns the steps that it took."""
    count, left, steps = len(pool), prices.budget, 0
    for row in range(count + BLOCK):
        lists[row] = entry_of(pool, row) if row < count else ALL
    for attribute in range(len(prices.costs)):
        if chosen[attribute >> 6] & bit(attribute):
            count, read = rules.narrow(pool, lists[:count], attribute, count, lists)
            steps, left = steps + read // 3, left - prices.costs[attribute]
    level["start"], level["end"], level["left"], level["next"] = 0, count, left, 0
    return steps


@inline
def _derive(pool: Array, parent: Any, level: Any, most: int, lists: Array) -> int:
    """Make a level's list from its parent's. Returns the steps that it took."""
    start = level["start"] = parent["end"] + BLOCK
    entries = lists[parent["start"] : parent["end"]]
    count, read = rules.narrow(pool, entries, level["taken"], most, lists[start:])
    level["end"] = start + count
    return read * pool.ndim // 3


@inline
def _examine(
    pool: Array, prices: _Prices, entries: Array, allowed: Array, left: int, picks: int,
    scratch: Array,
) -> tuple[bool, int, int]:  # fmt: skip
    """Whether a node may hold an answer, the entry to branch on, and the steps that this took."""
    if left < prices.dearest:
        rules.drop_dear(allowed, prices.costs, left)
    sample, spare, words = entries[: 16 << min(picks, 20)], 0, words_of(pool)
    count, place = rules.tightest(pool, sample, allowed, picks)
    steps = 30 + (6 * count + len(sample) // 8) * words * pool.ndim
    for word in range(words):
        spare += popcount(allowed[word])
    if picks == 2:
        count *= rules.two_can_finish(pool, entries, entries[place], allowed, scratch)
    # At equal costs, a packing bounds only if `picks` such constraints can be disjoint.
    elif count and (count * picks < spare or prices.cheapest < prices.dearest):
        sample = entries[: 64 * picks]
        steps += 2 * len(sample) * words
        count *= rules.packing_cost(pool, sample, allowed, picks, prices.costs, scratch) <= left
    return count > 0, place, steps


@kernel
def _descend(
    pool: Array, prices: _Prices, stack: Array, top: int, steps: int, work: _Workspace
) -> tuple[int, bool, int]:
    """Each level from `base` up has a list of its unmet constraints.

    Near the leaves a few constraints nearly always refute a node, so those lists are trimmed, and
    are made whole only when they fail to. The levels up to `whole` have whole lists.
    """
    levels, lists, costs = work.levels, work.lists, prices.costs
    base = whole = top + 1
    fresh = False
    while top >= 0:
        level, chosen, allowed = levels[top], stack[top, CHOSEN], stack[top, ALLOWED]
        if top < base:
            steps -= _begin(pool, prices, chosen, level, lists)
            base, whole, fresh = top, top, True
        entries, left = lists[level["start"] : level["end"]], level["left"]
        picks = min(left if prices.cheapest == 1 else left // prices.cheapest, len(costs))

        if fresh:  # a new node is refuted, is an answer, or lists its branches
            fresh, level["last"], is_open, place = False, level["next"], False, 0
            if len(entries) and picks > 0:
                is_open, place, taken = _examine(
                    pool, prices, entries, allowed, left, picks, work.scratch
                )
                steps -= taken
            if whole < top and (len(entries) == 0 or (is_open and picks <= 2)):
                for depth in range(whole + 1, top + 1):
                    steps -= _derive(pool, levels[depth - 1], levels[depth], len(lists), lists)
                whole, fresh = top, True
                continue
            if len(entries) == 0 and left >= 0:
                return top, True, steps
            if is_open:
                sample = entries[: _DEGREE_SAMPLE if picks > 2 else 0]
                out = work.branches[level["next"] :]
                level["last"] += rules.list_branches(
                    pool, sample, entries[place], allowed, picks, out
                )

        if level["next"] == level["last"]:  # no branch is left
            top -= 1
            whole = min(whole, top)
            if steps < 0:
                break
            continue

        attribute = work.branches[level["next"]] & 0xFFFFFFFF
        level["next"] += 1
        allowed[attribute >> 6] ^= bit(attribute)
        child, below = stack[top + 1], levels[top + 1]
        for word in range(words_of(pool)):
            child[CHOSEN, word], child[ALLOWED, word] = chosen[word], allowed[word]
        if picks <= 2 and not rules.can_finish(pool, entries, attribute, allowed, child[ALLOWED]):
            continue
        child[CHOSEN, attribute >> 6] |= bit(attribute)
        top += 1
        if top - base == work.room:
            base = top + 1
            continue
        below["taken"], below["next"] = attribute, level["last"]
        below["left"] = left - costs[attribute]
        most = _SHORT_LIST << (3 * (picks - 3) >> 1) if 2 < picks < 6 else len(lists)
        steps -= _derive(pool, level, below, most, lists)
        if whole == top - 1 and below["end"] - below["start"] < most:
            whole = top
        fresh = True
    return top, False, steps
