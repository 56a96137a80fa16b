"""The compiled search for a candidate that meets the known cuts within a budget.

It branches on the unmet cut with the fewest options, and bars each option from the subtrees of
its later siblings, so no candidate is seen twice. A node is a pair of masks, (chosen, allowed),
and stands for every way of adding allowed attributes to the chosen ones. The stack of open nodes
is the search's whole state: it can stop anywhere, and go on with more cuts or on another machine.
"""

from typing import Any

import numpy as np

from minreduct.bits import Array, Words
from minreduct.compiled import ALL, ONE, ZERO, bit, inline, kernel, lowest, popcount
from minreduct.cover.cuts import Cuts
from minreduct.cover.entries import after, as_pool, entry_of, options, words_of

CHOSEN, ALLOWED = 0, 1
_START, _END, _LEFT, _NEXT, _LAST = range(5)
_BLOCK = 16


def descend(
    cuts: Cuts, costs: Array, budget: int, nodes: Words, steps: int
) -> tuple[Words, bool, int]:
    """Search from the last node back, for about `steps` nanoseconds.

    Returns the nodes still open, whether the last of them meets every cut, and the steps left.
    """
    cheapest, dearest = int(costs.min()), int(costs.max())
    depth = min(len(costs), budget // cheapest) + 2
    stack = np.empty((len(nodes) + depth, *nodes.shape[1:]), np.uint64)
    stack[: len(nodes)] = nodes
    lists = np.empty(max(4 * len(cuts), 1 << 14) + _BLOCK, np.uint64)
    branches = np.empty(max(4 * len(costs), 1 << 10), np.int64)
    levels = np.empty((len(stack), 5), np.int64)
    top, found, steps = _descend(
        as_pool(cuts), costs, cheapest, dearest, budget, stack, len(nodes) - 1, steps,
        levels, lists, branches, np.empty(nodes.shape[2], np.uint64),
    )  # fmt: skip
    return stack[: top + 1], found, steps


@inline
def _narrow(pool: Array, entries: Array, attribute: int, out: Array) -> Any:
    """Copy the cuts that an attribute leaves unmet."""
    count = ZERO
    for place in range(len(entries)):
        entry = after(pool, entries[place], attribute)
        out[count] = entry
        count += np.uint64(entry != ZERO)
    return np.int64(count)


@inline
def _option_count(pool: Array, entry: np.uint64, allowed: Array, picks: int) -> int:
    count = 0
    for word in range(words_of(pool)):
        count += popcount(options(pool, entry, word, picks) & allowed[word])
    return count


@inline
def _tightest(pool: Array, entries: Array, allowed: Array, picks: int) -> tuple[int, int]:
    """The fewest options of any cut, and where that cut stands."""
    best = 1 << 62
    for place in range(len(entries)):
        best = min(best, _option_count(pool, entries[place], allowed, picks) << 32 | place)
    return best >> 32, best & 0xFFFFFFFF


@inline
def _packing_cost(
    pool: Array, entries: Array, allowed: Array, picks: int, costs: Array, used: Array
) -> int:
    """A lower bound: cuts that share no option each need an attribute of their own."""
    words, total = words_of(pool), 0
    for word in range(words):
        used[word] = ZERO
    # The tighter cuts go first, since they leave room for more.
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
def _list_branches(
    pool: Array, entries: Array, entry: np.uint64, allowed: Array, picks: int, out: Array
) -> None:
    """A cut's options, those that meet most cuts first: barring them tightens most cuts."""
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


@inline
def _can_finish(pool: Array, entries: Array, attribute: int, last: Array) -> bool:
    """Whether one of `last` meets every cut that the attribute leaves; keeps those that do."""
    if pool.ndim == 1:
        common = last[0] | bit(attribute)  # its own bit lasts if it leaves nothing
        for start in range(0, len(entries), _BLOCK):
            block = entries[start:]
            for place in range(_BLOCK):  # the list is padded, so this becomes vector code
                common &= ALL if block[place] & bit(attribute) else block[place]
            if common == ZERO:
                return False
        last[0] &= common
        return True
    for place in range(len(entries)):
        entry, common = after(pool, entries[place], attribute), ZERO
        if entry:
            for word in range(words_of(pool)):
                last[word] &= options(pool, entry, word, 1)
                common |= last[word]
            if common == ZERO:
                return False
    return True


@kernel
def _descend(
    pool: Array, costs: Array, cheapest: int, dearest: int, budget: int, stack: Array, top: int,
    steps: int, levels: Array, lists: Array, branches: Array, used: Array,
) -> tuple[int, bool, int]:  # fmt: skip
    words = words_of(pool)
    base = top + 1  # levels from here up have their lists of unmet cuts
    fresh = False
    while top >= 0:
        level, chosen, allowed = levels[top], stack[top, CHOSEN], stack[top, ALLOWED]
        if top < base:
            count, left = len(pool), budget
            for row in range(count):
                lists[row] = entry_of(pool, row)
            for word in range(words):
                members = chosen[word]
                while members:
                    attribute = 64 * word + lowest(members)
                    members &= members - ONE
                    steps -= count
                    count = _narrow(pool, lists[:count], attribute, lists)
                    left -= costs[attribute]
            level[_START], level[_END], level[_LEFT], level[_NEXT] = 0, count, left, 0
            base, fresh = top, True
        entries, left = lists[level[_START] : level[_END]], level[_LEFT]

        if fresh:
            fresh = False
            if left >= 0 and len(entries) == 0:
                return top, True, steps
            level[_LAST] = level[_NEXT]
            if left >= cheapest:
                picks = left if cheapest == 1 else left // cheapest
                picks, spare = min(picks, len(costs)), 0
                for word in range(words):
                    members = allowed[word] if left < dearest else ZERO
                    while members:
                        if costs[64 * word + lowest(members)] > left:
                            allowed[word] ^= bit(lowest(members))
                        members &= members - ONE
                    spare += popcount(allowed[word])
                count, place = _tightest(pool, entries[: 32 << min(picks, 20)], allowed, picks)
                steps -= 20 + len(entries) * words // 2
                if count and picks > 2 and (count * picks < spare or cheapest < dearest):
                    sample = entries[: 64 * picks]
                    steps -= len(sample) * words * 2
                    if _packing_cost(pool, sample, allowed, picks, costs, used) > left:
                        count = 0
                if count:
                    sample = entries[: 0 if picks <= 2 else 256]
                    out = branches[level[_NEXT] :]
                    _list_branches(pool, sample, entries[place], allowed, picks, out)
                    level[_LAST] += count
                    for slot in range(level[_END], level[_END] + _BLOCK):
                        lists[slot] = ALL

        if level[_NEXT] == level[_LAST]:
            top -= 1
            if steps < 0:
                break
            continue
        attribute = branches[level[_NEXT]] & 0xFFFFFFFF
        level[_NEXT] += 1
        allowed[attribute >> 6] ^= bit(attribute)
        left -= costs[attribute]
        child = stack[top + 1]
        for word in range(words):
            child[ALLOWED, word] = allowed[word]
        steps -= 5 * words * pool.ndim
        if cheapest <= left < 2 * cheapest and not _can_finish(
            pool, entries, attribute, child[ALLOWED]
        ):
            if steps < 0 and words > 1:
                break
            continue
        for word in range(words):
            child[CHOSEN, word] = chosen[word]
        child[CHOSEN, attribute >> 6] |= bit(attribute)
        top += 1
        start = level[_END] + _BLOCK
        if start + len(entries) + _BLOCK > len(lists) or level[_LAST] + len(costs) > len(branches):
            base = top + 1  # out of room: this level starts the lists afresh
            continue
        below = levels[top]
        below[_START], below[_LEFT], below[_NEXT] = start, left, level[_LAST]
        below[_END] = start + _narrow(pool, entries, attribute, lists[start:])
        steps -= len(entries) // 2
        fresh = True
    return top, False, steps
