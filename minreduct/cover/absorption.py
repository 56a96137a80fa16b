"""Absorption: a set that contains another asks nothing more of a cover, so it can go."""

import numpy as np

from minreduct.bits import Array, Indices, Mask, Words, sizes
from minreduct.compiled import ALL, ONE, ZERO, bit, inline, kernel, lowest
from minreduct.errors import LimitError
from minreduct.runtime import checkpoint

MOST_SETS = 1_000_000
MOST_CELLS = 1 << 29
"""The limit on sets times attributes."""

_LANES = 8
_SHELF = 64 * _LANES


def check_size(sets: int, width: int) -> None:
    most = min(MOST_SETS, MOST_CELLS // max(width, 1))
    if sets > most:
        raise LimitError(
            f"The collection passes the limit of {most:,} sets. On a table, solve(), core() and "
            "reducts(minimum=True) do not need it."
        )


class Antichain:
    """Sets, stored by attribute, so that one instruction tests hundreds of them at once.

    `lacking[shelf, a]` marks the sets of a shelf that do not hold attribute a.
    """

    def __init__(self, words: int, capacity: int) -> None:
        self.lacking = np.zeros((-(-capacity // _SHELF), 64 * words, _LANES), np.uint64)
        self.count = 0

    def extend(self, sets: Words) -> Mask:
        """Take each set, in order, that contains none taken before it; say which those were."""
        return self._sift(sets, True)

    def spares(self, sets: Words) -> Mask:
        """Which sets contain none of the antichain's."""
        return self._sift(sets, False)

    def _sift(self, sets: Words, take: bool) -> Mask:
        spared = np.empty(len(sets), np.bool_)
        step = 1 + (1 << 23) // (len(self.lacking) + 16 * sets.shape[1])
        for start in range(0, len(sets), step):
            if start:
                checkpoint()
            part = slice(start, start + step)
            count = _sift(self.lacking, self.count, sets[part], take, spared[part])
            if take:
                self.count = count
        return spared


def minimal_places(sets: Words) -> Indices:
    """Where the minimal sets stand, each once, the smallest first."""
    order = np.argsort(sizes(sets), kind="stable")
    return order[Antichain(sets.shape[1], len(sets)).extend(sets[order])]


def absorb(sets: Words) -> Words:
    return sets[minimal_places(sets)]


@inline
def _holds_subset(shelf: Array, candidate: Array) -> bool:
    """A subset is a set that lacks every attribute outside the candidate."""
    a = b = c = d = e = f = g = h = ALL
    for word in range(len(candidate)):
        outside = ~candidate[word]
        while outside:
            for _ in range(4):
                lanes = shelf[64 * word + lowest(outside)]
                a, b, c, d = a & lanes[0], b & lanes[1], c & lanes[2], d & lanes[3]
                e, f, g, h = e & lanes[4], f & lanes[5], g & lanes[6], h & lanes[7]
                outside = outside & (outside - ONE)
                if not outside:
                    break
            if (a | b | c | d | e | f | g | h) == ZERO:
                return False
    return True


@kernel
def _sift(lacking: Array, count: int, sets: Array, take: bool, spared: Array) -> int:
    for place in range(len(sets)):
        candidate = sets[place]
        spared[place] = True
        for start in range(0, count, _SHELF):
            if _holds_subset(lacking[start // _SHELF], candidate):
                spared[place] = False
                break
        if take and spared[place]:
            shelf, lane = lacking[count // _SHELF], count % _SHELF >> 6
            for word in range(len(candidate)):
                outside = ~candidate[word]
                while outside:
                    shelf[64 * word + lowest(outside), lane] |= bit(count)
                    outside &= outside - ONE
            count += 1
    return count
