"""A local search that keeps shortening the best reduct.

The known constraints are thickest where the search has been, so unexplored candidates look better
than they are. It therefore asks the oracle after each short walk, and turns back from a candidate
that brings many new constraints.
"""

import numpy as np

from minreduct.cover.bounds import Bounds, reduct_within
from minreduct.cover.constraints import Constraints, weights
from minreduct.cover.tabu.swaps import Swaps
from minreduct.support.bits import Mask
from minreduct.support.runtime import checkpoint

_MOST_BYTES = 1 << 25
"""Of constraints as rows of bytes. Past it, the oldest are forgotten."""
_LONGEST_WALK = 50_000_000
"""Steps: about a twentieth of a second between looks at the clock."""
_MANY_NEW_CONSTRAINTS = 3
"""A candidate that misses more unknown ones only looked good for lack of them."""


class LocalSearch:
    """Its steps are counted, never timed, so the same problem always takes the same path."""

    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._most_rows = max(_MOST_BYTES // bounds.cover.width, 64)
        self._swaps: Swaps | None = None
        self._constraints: list[Constraints] = []
        self._seen: set[bytes] = set()
        self._quiet = 0
        self._news: list[Constraints] = []

    def run(self, steps: int) -> None:
        bounds, cover = self._bounds, self._bounds.cover
        while steps > 0 and not bounds.closed:
            checkpoint()
            assert bounds.best is not None
            swaps = self._swaps or self._start(bounds.best, bounds.constraints[: self._most_rows])
            # Walks lengthen for as long as the oracle has nothing to add.
            walk = min(cover.oracle.effort * (1 + self._quiet // 16), _LONGEST_WALK)
            before = swaps.chosen
            left = swaps.walk(cover.costs, cover.free, int(bounds.upper), walk)
            steps -= walk - left + cover.oracle.effort
            missed = cover.missed(swaps.chosen)
            if len(missed) == 0:
                bounds.record(reduct_within(cover, swaps.chosen, bounds.constraints))
            news = missed[[constraint.tobytes() not in self._seen for constraint in missed]]
            self._quiet = 0 if len(news) else self._quiet + 1
            if len(news) > _MANY_NEW_CONSTRAINTS:
                swaps.move_to(before)
            if len(news):
                self._news.append(news)
                self._learn(swaps, news)

    def news(self) -> list[Constraints]:
        """The constraints learned since this was last asked."""
        news, self._news = self._news, []
        return news

    def _learn(self, swaps: Swaps, constraints: Constraints) -> None:
        self._constraints.append(constraints)
        self._seen.update(constraint.tobytes() for constraint in constraints)
        if not swaps.add(weights(constraints, len(swaps.chosen))):
            self._start(swaps.chosen, np.concatenate(self._constraints)[-self._most_rows :])

    def _start(self, chosen: Mask, constraints: Constraints) -> Swaps:
        self._swaps = Swaps(chosen, 2 * len(constraints) + min(self._most_rows, 1024))
        self._constraints, self._seen = [], set()
        self._learn(self._swaps, constraints)
        return self._swaps
