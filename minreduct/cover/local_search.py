"""A local search that keeps shortening the best reduct."""

import numpy as np

from minreduct.cover.bounds import Bounds, reduct_within
from minreduct.cover.cuts import Cuts, weights
from minreduct.cover.swaps import Swaps
from minreduct.support.bits import Array, Mask
from minreduct.support.runtime import checkpoint

_MOST_BYTES = 1 << 25
_SLICE = 50_000_000


class LocalSearch:
    """Its steps are counted, never timed, so the same problem always takes the same path."""

    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._most_rows = max(_MOST_BYTES // bounds.cover.width, 64)
        self._swaps: Swaps | None = None
        self._news: list[Cuts] = []

    def run(self, steps: int) -> None:
        bounds, cover = self._bounds, self._bounds.cover
        while steps > 0 and not bounds.closed:
            checkpoint()
            assert bounds.best is not None
            swaps = self._swaps or self._start(
                bounds.best, weights(bounds.cuts[: self._most_rows], cover.width)
            )
            allowance = min(steps, _SLICE)
            found, left = swaps.walk(cover.costs, cover.free, int(bounds.upper), allowance)
            steps -= allowance - left
            if not found:
                continue
            steps -= cover.oracle.effort
            missed = cover.missed(swaps.chosen)
            if len(missed) == 0:
                bounds.record(reduct_within(cover, swaps.chosen, bounds.cuts))
                continue
            self._news.append(missed)
            if not swaps.add(rows := weights(missed, cover.width)):
                self._start(swaps.chosen, np.concatenate([swaps.rows, rows])[-self._most_rows :])

    def news(self) -> list[Cuts]:
        """The cuts learned since this was last asked."""
        news, self._news = self._news, []
        return news

    def _start(self, chosen: Mask, rows: Array) -> Swaps:
        self._swaps = Swaps(chosen, 2 * len(rows) + min(self._most_rows, 1024))
        self._swaps.add(rows)
        return self._swaps
