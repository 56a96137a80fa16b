"""A short sketch of minreduct's own idea: find discernibility sets on demand, inside the search.

A depth-first search covers the sets known so far. Each cover is tried on the table by sorting the
rows' hashes, and the pairs that it leaves together give new sets. It knows the classical model and
the positive region only, uses one thread, and holds a set in one word: 64 attributes at most.
"""

import numpy as np
import pandas as pd
from numba import njit

from minreduct.compiled.words import ALL, ONE, ZERO, bit, lowest, popcount, scramble

_MOST_SETS, _NEW_PER_COVER, _BRANCHING_SAMPLE = 1 << 17, 32, 256


def minimum_size(frame):
    """The size of a minimum reduct, which must not be empty. The decision is last."""
    width = frame.shape[1] - 1
    if width > 64:
        raise ValueError("The lazy search takes at most 64 attributes.")
    codes = np.column_stack([pd.factorize(cells)[0] for _, cells in frame.items()]).astype(np.int32)
    block = pd.DataFrame(codes[:, :-1]).groupby(list(range(width))).ngroup()
    decisions = pd.Series(codes[:, -1], dtype=np.int64).groupby(block)
    least = decisions.min()
    classes = least.where(least == decisions.max(), -1).to_numpy(copy=True)  # -1: the boundary
    rows = np.ascontiguousarray(codes[np.unique(block, return_index=True)[1], :-1])

    unhit, counts = np.empty((width + 2, _MOST_SETS + 1), np.uint64), np.zeros(width + 2, np.int64)
    size = 1
    while not _some_suffice(rows, classes, unhit, counts, size):
        known = unhit[0, : counts[0]]
        known[:] = known[np.argsort(np.bitwise_count(known), kind="stable")]
        size += 1
    return size


@njit(cache=True)
def _some_suffice(rows, classes, unhit, counts, size):
    """Whether `size` attributes will do. The sets unhit at a depth are unhit[depth, :count]."""
    chosen, allowed, untried = np.zeros((3, size + 1), np.uint64)
    allowed[0], depth, arrived = ALL, 0, True
    while depth >= 0:
        sets = unhit[depth, : counts[depth]]
        if arrived and len(sets) == 0:
            new = _missed_sets(rows, classes, chosen[depth])
            if len(new) == 0:
                return True
            for level in range(depth + 1):
                start = min(counts[level], _MOST_SETS - len(new))
                unhit[level, start : start + len(new)] = new
                counts[level] = start + len(new)
            continue
        if arrived:
            untried[depth] = _smallest(sets, allowed[depth]) if depth < size else ZERO
            arrived = False
        if untried[depth] == ZERO:
            depth -= 1
            continue
        taken = bit(lowest(untried[depth]))
        untried[depth] ^= taken
        allowed[depth] ^= taken
        rest = allowed[depth]
        if size - depth <= 2:
            hopeful, rest = _finishers(sets, taken, rest if size - depth == 2 else ZERO)
            if not hopeful:
                continue
        kept, below = 0, unhit[depth + 1]
        for one in sets:
            below[kept] = one
            kept += one & taken == ZERO
        depth, arrived = depth + 1, True
        counts[depth], chosen[depth], allowed[depth] = kept, chosen[depth - 1] | taken, rest
    return False


@njit(inline="always")
def _smallest(sets, allowed):
    best = sets[0] & allowed
    for one in sets[:_BRANCHING_SAMPLE]:
        if popcount(one & allowed) < popcount(best):
            best = one & allowed
    return best


@njit(inline="always")
def _finishers(sets, taken, allowed):
    """Whether one allowed attribute, or none, meets all that `taken` leaves, and those that do."""
    for one in sets:
        if one & taken == ZERO:
            allowed &= one
            if allowed == ZERO:
                return False, allowed
    return True, allowed


@njit(cache=True)
def _missed_sets(rows, classes, chosen):
    """The smallest sets of the pairs that `chosen` leaves together; none if it suffices."""
    hashes = np.zeros(len(rows), np.uint64)
    for column in range(rows.shape[1]):
        if chosen >> np.uint64(column) & ONE:
            for row in range(len(rows)):
                hashes[row] = scramble(hashes[row] + np.uint64(rows[row, column]))
    order = np.argsort(hashes)
    sets, count = np.empty(len(rows), np.uint64), 0
    for place in range(1, len(rows)):
        row, other = order[place - 1], order[place]
        if hashes[row] == hashes[other] and classes[row] != classes[other]:
            differing = ZERO
            for column in range(rows.shape[1]):
                unlike = rows[row, column] != rows[other, column]
                differing |= np.uint64(unlike) << np.uint64(column)
            sets[count] = differing
            count += 1
    sets = np.unique(sets[:count])
    sizes = np.array([popcount(one) for one in sets], np.int64)
    return sets[np.argsort(sizes)[:_NEW_PER_COVER]]
