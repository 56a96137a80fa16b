"""A local search for the least loss within a budget: drop one attribute, and add the best."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from minreduct.cover.cover import Cover
from minreduct.cover.partial.measure import Measure
from minreduct.support.bits import Indices, Mask, toggled
from minreduct.support.runtime import checkpoint

_LONGEST_REST = 8
"""Moves for which a dropped attribute may stay out, so that the search does not go in circles."""


def exchanges(
    cover: Cover, measure: Measure, attributes: Indices, start: Mask, budget: int
) -> Iterator[tuple[Mask, float, int]]:
    """One subset after another that costs at most `budget`, with its loss and the steps it took.

    The draws are seeded, so the sequence is always the same.
    """
    random, chosen = np.random.default_rng(0), start.copy()
    frozen_until = np.zeros(cover.width, np.int64)
    for move in count():
        verdicts, drop = 1, move > 0
        while (drop or cover.cost(chosen) > budget) and (chosen & cover.free).any():
            checkpoint()
            members = np.flatnonzero(chosen & cover.free)
            losses = np.array([measure.loss(toggled(chosen, one)) for one in members.tolist()])
            dropped = members[np.lexsort([losses, frozen_until[members] > move])[0]]
            chosen[dropped], drop, verdicts = False, False, verdicts + len(members)
            frozen_until[dropped] = move + 1 + random.integers(_LONGEST_REST)
        loss = measure.loss(chosen)
        while True:
            left = budget - cover.cost(chosen)
            others = attributes[~chosen[attributes] & (cover.costs[attributes] <= left)]
            if len(others) == 0:
                break
            after = measure.losses(chosen, others)
            gain = (loss - after) / cover.costs[others]
            best = np.lexsort([random.random(len(others)), -gain, frozen_until[others] > move])[0]
            chosen[others[best]], loss, verdicts = True, after[best], verdicts + len(others) // 4
            frozen_until[others[best]] = move + 2 + random.integers(1 + chosen.sum() // 2)
        yield chosen.copy(), float(loss), verdicts * measure.effort
