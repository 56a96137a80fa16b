"""The order in which to judge candidates, and to take their attributes, so that they share work."""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ONE, ZERO, bit, lowest
from minreduct.support.bits import Array, Indices, Mask, Words, sizes

END = -1


class Routes(NamedTuple):
    """Candidates as the leaves of a prefix tree, from left to right."""

    places: Indices
    """Where each candidate stood."""
    attributes: Array
    """Each one's attributes in turn, and then `END`."""
    shared: Indices
    """How many of them it takes over from the one before."""
    forks: Mask
    """The levels at which others leave its route."""

    def split(self, count: int) -> list["Routes"]:
        """About `count` parts of like length, which are parted where they share the least."""
        step = len(self.places) // count
        starts = range(1 + step // 2, len(self.places) - step // 2, step)[: count - 1]
        ends = [start + int(self.shared[start : start + step].argmin()) for start in starts]
        parts = map(slice, [0, *ends], [*ends, None])
        return [
            Routes(self.places[part], self.attributes[part], self.shared[part], self.forks[part])
            for part in parts
        ]


def plan(candidates: Words, strength: Array) -> Routes:
    """Each branch takes the attribute with the most `strength` summed over its candidates."""
    count, depth = len(candidates), int(sizes(candidates).max())
    attributes = np.full((count, depth + 1), END, np.int32)
    routes = Routes(
        np.arange(count), attributes, np.zeros(count, np.intp), np.zeros_like(attributes, np.bool_)
    )
    holders = np.zeros(len(strength), np.intp)
    _plan(candidates.copy(), strength, routes, holders, np.zeros(candidates.shape[1], np.uint64))
    return routes


@inline
def _tally(rest: Array, change: int, holders: Array, held: Array) -> None:
    for word in range(len(rest)):
        members = rest[word]
        held[word] |= members
        while members:
            holders[np.uint64(64 * word + lowest(members))] += change
            members &= members - ONE


@inline
def _favourite(holders: Array, held: Array, strength: Array) -> int:
    best, best_score = END, 0.0
    for word in range(len(held)):
        members = held[word]
        while members:
            attribute = 64 * word + lowest(members)
            members &= members - ONE
            score = holders[np.uint64(attribute)] * strength[np.uint64(attribute)]
            if score > best_score:
                best, best_score = attribute, score
    return best


@kernel
def _plan(rest: Array, strength: Array, routes: Routes, holders: Array, held: Array) -> None:
    """Split each run of candidates with the same attributes so far, one level after another."""
    places, attributes, shared, forks = routes
    for level in range(attributes.shape[1] - 1):
        start = 0
        while start < len(places):
            end = start + 1
            while end < len(places) and shared[end] == level:
                end += 1
            for word in range(len(held)):
                held[word] = ZERO
            for at in range(start, end):
                _tally(rest[at], 1, holders, held)
            run = start
            while start < end:
                first, attribute = start, _favourite(holders, held, strength)
                if attribute == END:
                    break
                for at in range(first, end):
                    if rest[at, attribute >> 6] & bit(attribute):
                        _tally(rest[at], -1, holders, held)
                        rest[at, attribute >> 6] ^= bit(attribute)
                        for word in range(len(held)):
                            rest[at, word], rest[start, word] = rest[start, word], rest[at, word]
                        places[at], places[start] = places[start], places[at]
                        attributes[start, level] = attribute
                        shared[start] += start > first
                        start += 1
            for at in range(run, end):
                forks[at, level] = attributes[run, level] != attributes[end - 1, level]
            start = end
