"""Our own exact solver for a partial cover: rule out budgets, while others shorten the answer."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.native import solve_native
from minreduct.cover.cover import Cover
from minreduct.cover.heuristics import frequency, significance
from minreduct.cover.partial.exchange import exchanges
from minreduct.cover.partial.search import Aim, Search
from minreduct.support.bits import Mask, mask_of

_AFFORDABLE = 2_000_000_000
"""Steps. A proof that should take no more is begun at once, with no smaller budgets before it."""
_WORTH_SHORTENING = 60_000_000
"""Steps. A proof that ends sooner has no use for a better start."""


def solve_partial(bounds: Bounds, executor: Any = None) -> None:
    cover, allowance = bounds.cover, bounds.cover.oracle.allowance
    assert allowance is not None
    search = Search(cover, allowance.measure, executor)
    shortening, kept = _Shortening(bounds, search), cover.cost(cover.kept)
    stride = least_stride = max(cover.cheapest, int(np.median(cover.costs[cover.free])) // 2)
    sums = np.sort(cover.costs[search.attributes]).cumsum()

    def subsets(cost: int) -> int:
        picks = int(np.searchsorted(sums, cost - kept, "right"))
        return math.comb(len(sums), min(picks, len(sums) // 2))

    last_steps, last_subsets = allowance.measure.effort, 1
    shortening.catch_up()
    while not bounds.closed:
        # Only the budget just below the best answer is needed. Smaller ones give a bound meanwhile.
        cost, before = int(bounds.upper) - 1, search.steps
        if last_steps * subsets(cost) > _AFFORDABLE * last_subsets:
            cost = min(cost, bounds.lower + stride - 1)
        for found in search.rounds(Aim(cost - kept, allowance.slack), shortening.catch_up):
            for one in found:
                bounds.offer(one.chosen)
            if cost >= bounds.upper:
                break
        else:
            bounds.prove(cost + 1)
            steps = search.steps - before
            stride = 2 * stride if steps < 3 * last_steps else max(stride // 2, least_stride)
            last_steps, last_subsets = max(steps, 1), subsets(cost)


def shorten(bounds: Bounds, steps: int) -> None:
    """Look for a better answer for a while, with no proof."""
    assert bounds.cover.oracle.allowance is not None
    _Shortening(bounds, Search(bounds.cover, bounds.cover.oracle.allowance.measure)).spend(steps)


def subsets_within(cover: Cover, cost: int) -> Iterator[list[Mask]]:
    """Sufficient candidates within a cost, among them each reduct of exactly that cost."""
    allowance, budget = cover.oracle.allowance, cost - cover.cost(cover.kept)
    assert allowance is not None
    if cover.oracle.sufficient(cover.kept):
        yield [cover.kept]
        return
    aim = Aim(budget, allowance.slack, every=True)
    for found in Search(cover, allowance.measure, twins=True).rounds(aim):
        yield [one.chosen for one in found]


class _Shortening:
    """Looks for better answers with a share of the search's steps, so the same ones every time."""

    def __init__(self, bounds: Bounds, search: Search) -> None:
        assert bounds.cover.oracle.allowance is not None
        self._bounds, self._search = bounds, search
        self._measure, self._slack, strict = bounds.cover.oracle.allowance
        self._moves = self._all_moves(replace(bounds.cover, oracle=strict))
        self._counted, self._credit = 0, 0

    def catch_up(self) -> None:
        bounds = self._bounds
        assert bounds.best is not None
        start = self._measure.effort * bounds.cover.width * int(bounds.best.sum()) // 4
        if (steps := start + self._search.steps) < _WORTH_SHORTENING:
            return
        # The further apart the bounds, the less likely a proof and the more the answer matters.
        share = 3 if bounds.upper - bounds.lower > 2 * bounds.cover.cheapest else 10
        self.spend((steps - self._counted) // share)
        self._counted = steps

    def spend(self, steps: int) -> None:
        self._credit += steps
        while self._credit > 0 and not self._bounds.closed:
            self._credit -= next(self._moves)

    def _all_moves(self, strict: Cover) -> Iterator[int]:
        """Each yields the steps that it took. Asking for less must not give a longer answer."""
        bounds, cover, whole = self._bounds, self._bounds.cover, Bounds(strict)
        bounds.offer(cover.kept | mask_of(frequency(cover), cover.width))
        if strict.oracle.sufficient(cover.allowed):
            whole.offer(cover.kept | mask_of(significance(strict), cover.width))
            whole.complete(cover.kept)
        steps, upper, moves = _WORTH_SHORTENING, math.inf, None
        while True:
            if whole.best is not None and whole.lower < bounds.upper:
                solve_native(whole, most_steps=steps)
                bounds.offer(whole.best)
                yield steps // 2
            left, steps = steps, 2 * steps
            while left > 0:
                if moves is None or bounds.upper < upper:
                    assert bounds.best is not None
                    upper, others = bounds.upper, self._search.attributes
                    moves = exchanges(cover, self._measure, others, bounds.best, int(upper) - 1)
                chosen, loss, taken = next(moves)
                if loss <= self._slack and cover.oracle.sufficient(chosen):
                    bounds.offer(chosen)
                left -= taken
                yield taken
