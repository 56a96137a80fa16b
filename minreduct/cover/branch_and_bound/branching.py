"""The compiled search for a candidate that meets the known constraints within a budget.

It branches on the unmet constraint with the fewest options, and bars each option from the subtrees
of its later siblings, so no candidate is seen twice. A node is a pair of masks, (chosen, allowed),
and stands for every way of adding allowed attributes to the chosen ones. The stack of open nodes is
the search's whole state: it can stop anywhere, and go on with more constraints or on another
machine.
"""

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
_START, _END, _LEFT, _NEXT, _LAST, _TAKEN = range(6)
_SHORT_LIST = 88
_DEGREE_SAMPLE = 128


def descend(
    cover: Cover, constraints: Constraints, budget: int, nodes: Words, steps: int
) -> tuple[Words, bool, int]:
    """Search from the last node back, for about `steps` nanoseconds.

    Returns the nodes still open, whether the last of them meets every constraint, and the steps
    left.
    """
    costs, cheapest, dearest = cover.costs, cover.cheapest, cover.dearest
    depth = min(len(costs), budget // cheapest) + 2
    stack = np.empty((len(nodes) + depth, *nodes.shape[1:]), np.uint64)
    stack[: len(nodes)] = nodes
    room = min(depth, 4 + (1 << 22) // (len(constraints) + len(costs) + BLOCK))
    top, found, steps = _descend(
        as_pool(constraints), costs, cheapest, dearest, budget, stack, len(nodes) - 1, steps, room,
        np.empty((len(stack), 6), np.int64),
        np.empty(room * (len(constraints) + BLOCK), np.uint64),
        np.empty(room * len(costs), np.int64),
        np.empty(nodes.shape[2], np.uint64),
    )  # fmt: skip
    return stack[: top + 1], found, steps


@inline
def _derive(pool: Array, parent: Array, level: Array, most: int, lists: Array) -> int:
    """Make a level's list from its parent's. Returns the steps that it took."""
    start = level[_START] = parent[_END] + BLOCK
    entries = lists[parent[_START] : parent[_END]]
    count, read = rules.narrow(pool, entries, level[_TAKEN], most, lists[start:])
    level[_END] = start + count
    return read * pool.ndim // 3


@kernel
def _descend(
    pool: Array, costs: Array, cheapest: int, dearest: int, budget: int, stack: Array, top: int,
    steps: int, room: int, levels: Array, lists: Array, branches: Array, scratch: Array,
) -> tuple[int, bool, int]:  # fmt: skip
    """Each level from `base` up has a list of its unmet constraints; there is `room` for so many
    levels.

    Near the leaves a few constraints nearly always refute a node, so those lists are cut short, and
    are made whole only when they fail to. The levels up to `whole` have whole lists.
    """
    words = words_of(pool)
    base = whole = top + 1
    fresh = False
    while top >= 0:
        level, chosen, allowed = levels[top], stack[top, CHOSEN], stack[top, ALLOWED]
        if top < base:
            count, left = len(pool), budget
            for row in range(count + BLOCK):
                lists[row] = entry_of(pool, row) if row < count else ALL
            for attribute in range(len(costs)):
                if chosen[attribute >> 6] & bit(attribute):
                    count, read = rules.narrow(pool, lists[:count], attribute, count, lists)
                    steps, left = steps - read // 3, left - costs[attribute]
            level[_START], level[_END], level[_LEFT], level[_NEXT] = 0, count, left, 0
            base = whole = top
            fresh = True
        entries, left = lists[level[_START] : level[_END]], level[_LEFT]
        picks = min(left if cheapest == 1 else left // cheapest, len(costs))

        if fresh:
            fresh, level[_LAST], count, place = False, level[_NEXT], 0, 0
            if len(entries) and picks > 0:
                if left < dearest:
                    rules.drop_dear(allowed, costs, left)
                sample, spare = entries[: 16 << min(picks, 20)], 0
                count, place = rules.tightest(pool, sample, allowed, picks)
                steps -= 30 + (6 * count + len(sample) // 8) * words * pool.ndim
                for word in range(words):
                    spare += popcount(allowed[word])
                if picks == 2:
                    count *= rules.two_can_finish(pool, entries, entries[place], allowed, scratch)
                elif count and (count * picks < spare or cheapest < dearest):
                    sample = entries[: 64 * picks]
                    steps -= 2 * len(sample) * words
                    count *= (
                        rules.packing_cost(pool, sample, allowed, picks, costs, scratch) <= left
                    )
            if whole < top and (len(entries) == 0 or (count and picks <= 2)):
                for depth in range(whole + 1, top + 1):
                    steps -= _derive(pool, levels[depth - 1], levels[depth], len(lists), lists)
                whole, fresh = top, True
                continue
            if len(entries) == 0 and left >= 0:
                return top, True, steps
            if count:
                sample = entries[: _DEGREE_SAMPLE if picks > 2 else 0]
                out = branches[level[_NEXT] :]
                level[_LAST] += rules.list_branches(
                    pool, sample, entries[place], allowed, picks, out
                )

        if level[_NEXT] == level[_LAST]:
            top -= 1
            whole = min(whole, top)
            if steps < 0:
                break
            continue
        attribute = branches[level[_NEXT]] & 0xFFFFFFFF
        level[_NEXT] += 1
        allowed[attribute >> 6] ^= bit(attribute)
        child, below = stack[top + 1], levels[top + 1]
        for word in range(words):
            child[CHOSEN, word], child[ALLOWED, word] = chosen[word], allowed[word]
        if picks <= 2 and not rules.can_finish(pool, entries, attribute, allowed, child[ALLOWED]):
            continue
        child[CHOSEN, attribute >> 6] |= bit(attribute)
        top += 1
        if top - base == room:
            base = top + 1
            continue
        below[_TAKEN], below[_LEFT], below[_NEXT] = attribute, left - costs[attribute], level[_LAST]
        most = _SHORT_LIST << (3 * (picks - 3) >> 1) if 2 < picks < 6 else len(lists)
        steps -= _derive(pool, level, below, most, lists)
        if whole == top - 1 and below[_END] - below[_START] < most:
            whole = top
        fresh = True
    return top, False, steps
