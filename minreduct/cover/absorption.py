"""Absorption: a set that contains another asks nothing more of a cover, so it can go."""

from collections.abc import Callable

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.vectors import filled, load
from minreduct.compiled.words import ALL, ONE, ZERO, bit, lowest
from minreduct.errors import LimitError
from minreduct.support.bits import Array, Mask, Words, sizes
from minreduct.support.runtime import checkpoint

MOST_SETS = 500_000
MOST_CELLS = 1 << 29
"""The limit on sets times attributes."""

_SETS_PER_CHECK = 1 << 16
"""An eighth of the limit, so a collection is refused soon after it passes that."""
_LANES = 8
"""Words in the widest vectors that processors have."""
_SHELF = 64 * _LANES


def check_size(sets: float, width: int, most: int | None = None) -> None:
    most = min(most or MOST_SETS, MOST_SETS, MOST_CELLS // max(width, 1))
    if sets > most:
        raise LimitError(
            f"The collection passes the limit of {most:,} sets. On a table, the solve, core and "
            "reducts calls do not need it."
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
        step = 1 + (1 << 24) // (len(self.lacking) + 16 * sets.shape[1])
        for start in range(0, len(sets), step):
            if start:
                checkpoint()
            part = slice(start, start + step)
            count = _sift(self.lacking, self.count, sets[part], take, spared[part])
            if take:
                self.count = count
        return spared


def absorb(sets: Words) -> Words:
    """The minimal sets, each once, the smallest first."""
    return absorbed(sets)[0]


def absorbed(sets: Words, check: Callable[[int], None] = lambda _: None) -> tuple[Words, Antichain]:
    """As `absorb`, with their antichain. `check` hears how many stand so far, and may refuse."""
    sets = sets[np.argsort(sizes(sets), kind="stable")]
    antichain, kept = Antichain(sets.shape[1], len(sets)), np.empty(len(sets), np.bool_)
    for start in range(0, len(sets), _SETS_PER_CHECK):
        if start:
            checkpoint()
        part = slice(start, start + _SETS_PER_CHECK)
        kept[part] = antichain.extend(sets[part])
        check(antichain.count)
    return sets[kept], antichain


@inline
def _holds_subset(shelf: Array, candidate: Array) -> bool:
    """A subset is a set that lacks every attribute outside the candidate."""
    left = filled(ALL, _LANES)
    for word in range(len(candidate)):
        outside = ~candidate[word]
        while outside:
            for _ in range(12):  # testing less often is easier on branch prediction
                left = left & load(shelf, _LANES * (64 * word + lowest(outside)), _LANES)
                outside &= outside - ONE
                if not outside:
                    break
            if (left != ZERO) == ZERO:
                return False
    return True


@kernel
def _sift(lacking: Array, count: int, sets: Array, take: bool, spared: Array) -> int:
    for first in range(0, len(sets), _SHELF):
        batch, flags, full = sets[first : first + _SHELF], spared[first:], count // _SHELF
        for place in range(len(batch)):
            flags[place] = True
        # A whole batch meets each full shelf in turn, while that shelf is in the cache.
        for number in range(full):
            for place in range(len(batch)):
                flags[place] = flags[place] and not _holds_subset(lacking[number], batch[place])
        for place in range(len(batch)):
            for number in range(full, (count + _SHELF - 1) // _SHELF):
                flags[place] = flags[place] and not _holds_subset(lacking[number], batch[place])
            if take and flags[place]:
                shelf, lane = lacking[count // _SHELF], count % _SHELF >> 6
                for word in range(sets.shape[1]):
                    outside = ~batch[place, word]
                    while outside:
                        shelf[64 * word + lowest(outside), lane] |= bit(count)
                        outside &= outside - ONE
                count += 1
    return count
