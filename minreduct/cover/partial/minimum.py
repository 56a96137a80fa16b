"""Our own exact solver for a partial cover: rule out budgets, while others shorten the answer."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.cover import Cover
from minreduct.cover.partial.better_answers import Shortening
from minreduct.cover.partial.search import Aim, Search
from minreduct.support.bits import Mask, toggled
from minreduct.support.runtime import OutOfTime, Run, seconds_left

_AFFORDABLE = 2_000_000_000
"""Steps. A proof that should take no more is begun at once, with no smaller budgets before it."""
_WORTH_SHORTENING = 400_000_000
"""Steps. The heuristics would be a large part of a proof that ends sooner."""


def solve_partial(bounds: Bounds, executor: Any = None) -> None:
    solver = _Solver(bounds, executor)
    try:
        solver.close_bounds()
    finally:
        if solver.spare.best is not None:
            bounds.record(solver.spare.best)


def subsets_within(cover: Cover, cost: int) -> Iterator[list[Mask]]:
    """Sufficient candidates within a cost, among them each reduct of exactly that cost."""
    allowance, budget = cover.oracle.allowance, cost - cover.cost(cover.kept)
    assert allowance is not None
    if cover.oracle.sufficient(cover.kept):
        yield [cover.kept]
        return
    aim = Aim(budget, allowance.slack, every=True)
    for found in Search(cover, allowance.measure, allowance.slack, twins=True).rounds(aim):
        yield [one.chosen for one in found]


class _Solver:
    def __init__(self, bounds: Bounds, executor: Any) -> None:
        assert bounds.cover.oracle.allowance is not None
        self._bounds, self._cover = bounds, bounds.cover
        self._measure, self._slack, _ = bounds.cover.oracle.allowance
        self._search = Search(self._cover, self._measure, self._slack, executor)
        self._shortening, self._shared = Shortening(bounds, self._search.attributes), 0
        self._half_time = seconds_left() / 2
        self.spare = Bounds(self._cover)
        """What is found when time runs short. That varies from run to run, so it counts only if
        the proof is not finished."""

    def close_bounds(self) -> None:
        bounds, cover, search = self._bounds, self._cover, self._search
        self._start()
        if bounds.closed:
            return
        stride, last_steps, last_subsets = cover.stride, self._measure.effort, 1
        while not bounds.closed:
            # Only the budget just below the best answer is needed. Others give a bound meanwhile.
            cost, before = int(bounds.upper) - 1, search.steps
            if last_steps * self._subsets(cost) > _AFFORDABLE * last_subsets:
                cost = min(cost, bounds.lower + stride - 1)
            if self._rule_out(cost):
                steps = search.steps - before
                stride = 2 * stride if steps < 3 * last_steps else max(stride // 2, cover.stride)
                last_steps, last_subsets = max(steps, 1), self._subsets(cost)

    def _start(self) -> None:
        """Take the strongest attributes: that is quicker than any heuristic, and soon improved."""
        bounds, cover = self._bounds, self._cover
        if cover.oracle.sufficient(cover.kept):
            bounds.record(cover.kept)
            return
        bounds.prove(cover.cost(cover.kept) + cover.cheapest)
        order = self._search.order

        def enough(count: int) -> bool:
            return cover.oracle.sufficient(toggled(cover.kept, order[:count]))

        bounds.offer(toggled(cover.kept, order[: bisect_left(range(len(order)), True, key=enough)]))

    def _rule_out(self, cost: int) -> bool:
        """Prove that no answer is within a cost, or else find one."""
        bounds = self._bounds
        aim = Aim(cost - self._cover.cost(self._cover.kept), self._slack)
        self._mind_the_time()
        for found in self._search.rounds(aim, self._shorten):
            for one in found:
                if self._cover.cost(one.chosen) < bounds.upper:
                    bounds.offer(one.chosen)
            if cost >= bounds.upper:
                return False
            self._mind_the_time()
        bounds.prove(cost + 1)
        return True

    def _subsets(self, cost: int) -> int:
        """About how many the walk would try if no bound helped."""
        cover = self._cover
        sums = np.sort(cover.costs[self._search.attributes]).cumsum()
        picks = int(np.searchsorted(sums, cost - cover.cost(cover.kept), "right"))
        return math.comb(len(sums), min(picks, len(sums) // 2))

    def _shorten(self) -> None:
        bounds, steps = self._bounds, self._search.steps
        if steps >= _WORTH_SHORTENING:
            # The further apart the bounds, the less likely a proof and the more the answer matters.
            share = 4 if bounds.upper - bounds.lower > 2 * self._cover.cheapest else 12
            self._shortening.spend((steps - self._shared) // share)
            self._shared = steps

    def _mind_the_time(self) -> None:
        """Under a short limit, the heuristics must have their turn however few steps were taken."""
        if self._shortening.begun or not 0 < (left := seconds_left()) < self._half_time:
            return
        self._half_time, self.spare.best = 0, self._bounds.best
        shortening = Shortening(self.spare, self._search.attributes)
        shortening.follow_heuristics()
        with suppress(OutOfTime), Run.start(left / 2).active():
            shortening.solve_strictly(math.inf)
