"""A local search that keeps shortening the best reduct.

The known cuts are thickest where the search has been, so unexplored candidates look better than
they are. It therefore asks the oracle after each short walk, and turns back from a candidate that
brings many new cuts.
"""

import numpy as np

from minreduct.cover.bounds import Bounds, reduct_within
from minreduct.cover.constraints import Cuts, weights
from minreduct.cover.tabu.swaps import Swaps
from minreduct.support.bits import Mask
from minreduct.support.runtime import checkpoint

_MOST_BYTES = 1 << 25
_LONGEST_WALK = 50_000_000
_MANY_NEW_CUTS = 3


class LocalSearch:
    """Its steps are counted, never timed, so the same problem always takes the same path."""

    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._most_rows = max(_MOST_BYTES // bounds.cover.width, 64)
        self._swaps: Swaps | None = None
        self._cuts: list[Cuts] = []
        self._seen: set[bytes] = set()
        self._quiet = 0
        self._news: list[Cuts] = []

    def run(self, steps: int) -> None:
        bounds, cover = self._bounds, self._bounds.cover
        while steps > 0 and not bounds.closed:
            checkpoint()
            assert bounds.best is not None
            swaps = self._swaps or self._start(bounds.best, bounds.cuts[: self._most_rows])
            # Walks lengthen for as long as the oracle has nothing to add.
            walk = min(cover.oracle.effort * (1 + self._quiet // 16), _LONGEST_WALK)
            before = swaps.chosen
            left = swaps.walk(cover.costs, cover.free, int(bounds.upper), walk)
            steps -= walk - left + cover.oracle.effort
            missed = cover.missed(swaps.chosen)
            if len(missed) == 0:
                bounds.record(reduct_within(cover, swaps.chosen, bounds.cuts))
            news = missed[[cut.tobytes() not in self._seen for cut in missed]]
            self._quiet = 0 if len(news) else self._quiet + 1
            if len(news) > _MANY_NEW_CUTS:
                swaps.move_to(before)
            if len(news):
                self._news.append(news)
                self._learn(swaps, news)

    def news(self) -> list[Cuts]:
        """The cuts learned since this was last asked."""
        news, self._news = self._news, []
        return news

    def _learn(self, swaps: Swaps, cuts: Cuts) -> None:
        self._cuts.append(cuts)
        self._seen.update(cut.tobytes() for cut in cuts)
        if not swaps.add(weights(cuts, len(swaps.chosen))):
            self._start(swaps.chosen, np.concatenate(self._cuts)[-self._most_rows :])

    def _start(self, chosen: Mask, cuts: Cuts) -> Swaps:
        self._swaps = Swaps(chosen, 2 * len(cuts) + min(self._most_rows, 1024))
        self._cuts, self._seen = [], set()
        self._learn(self._swaps, cuts)
        return self._swaps
