"""The order in which the search takes attributes.

The sooner the strong ones are decided, the sooner the rest can be shown not to be enough. Choosing
each for what it adds to those before it made the search on the UCI chess table three times smaller
than going by each one's own strength.
"""

from collections.abc import Callable

import numpy as np

from minreduct.support.bits import Array, Indices

_SHORTLIST = 64
"""Attributes that are ordered one by one. That takes time in the square of their number."""


def strongest_first(costs: Array, left_with: Callable[[list[int], Indices], Array]) -> Indices:
    """Places in `costs`, by forward selection.

    `left_with(taken, places)` is the work left with each of some places taken too, and last with
    none of them.
    """
    taken: list[int] = []
    rest, tail = np.arange(len(costs)), None
    while len(rest):
        left = left_with(taken, rest) + 1.0
        strength = np.log(left[-1] / left[:-1]) / costs[rest]
        if tail is None:
            order = np.argsort(-strength, kind="stable")
            rest, tail, strength = order[:_SHORTLIST], order[_SHORTLIST:], strength[order]
        if strength.max() <= 0:
            break
        taken.append(int(rest[strength.argmax()]))
        rest = rest[rest != taken[-1]]
    return np.array([*taken, *rest, *(() if tail is None else tail)], np.intp)
