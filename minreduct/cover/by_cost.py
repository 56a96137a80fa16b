"""The exact search when sufficiency is not monotone: try every candidate, the cheapest first."""

import heapq

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.heuristics import pruned, significance
from minreduct.support.bits import mask_of
from minreduct.support.runtime import checkpoint


def solve_by_cost(bounds: Bounds) -> None:
    cover = bounds.cover
    taken = significance(cover)
    if cover.oracle.sufficient(cover.kept | mask_of(taken, cover.width)):
        bounds.record(pruned(cover, taken))
    free = np.flatnonzero(cover.free)
    free = free[np.argsort(cover.costs[free], kind="stable")]
    costs = cover.costs[free].tolist()
    # Each subset leads to two dearer ones: the next attribute added, or swapped for its last.
    queue: list[tuple[int, tuple[int, ...]]] = [(cover.cost(cover.kept), ())]
    while queue:
        checkpoint()
        cost, subset = heapq.heappop(queue)
        bounds.prove(cost)
        if bounds.closed:
            return
        candidate = cover.kept | mask_of(free[list(subset)], cover.width)
        if cover.oracle.sufficient(candidate):
            bounds.record(candidate)
            return
        following = subset[-1] + 1 if subset else 0
        if following < len(free):
            cost += costs[following]
            heapq.heappush(queue, (cost, (*subset, following)))
            if subset:
                heapq.heappush(queue, (cost - costs[subset[-1]], (*subset[:-1], following)))
