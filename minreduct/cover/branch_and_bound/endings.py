"""Shortening a greedy answer among thousands of attributes, by searching its last picks exactly.

There the exact search never gets below its first picks, and swaps try too few attributes. But
greedy picks are nearly the best while much is left to cover, and go wrong only at the end, where
some two or three of very many attributes can finish the job.
"""

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.exploration import explore
from minreduct.cover.constraints import CONSTRAINTS_PER_ANSWER, Constraints, merged, unmet, weights
from minreduct.cover.subtrees import root
from minreduct.support.bits import Mask, toggled
from minreduct.support.runtime import checkpoint

_FEWEST_ATTRIBUTES = 1024
"""Four times what one turn of the local search tries."""
_SAMPLE = 2048
"""Constraints behind a greedy pick: an attribute's share of them is then right to about 1%."""
_LONGEST_ENDING = 4
"""Greedy picks that are replaced, by fewer. Three exact picks are already too many to exhaust."""
_STEPS = 100_000_000
"""For one ending: about enough to try every two of 20,000 attributes."""


class Endings:
    """Its steps are counted and its draws seeded, so the same problem takes the same path."""

    def __init__(self, bounds: Bounds) -> None:
        self._bounds, self._rng = bounds, np.random.default_rng(0)
        self._opening = bounds.cover.kept
        """A greedy answer, less its last picks."""
        self._credit = -40 * _STEPS  # most problems are proved sooner

    def run(self, steps: int) -> None:
        """Work for about so many steps, in whole attempts: what they overspend is owed."""
        if self._bounds.cover.width >= _FEWEST_ATTRIBUTES:
            self._credit += steps
        while self._credit > 0 and not self._bounds.closed:
            self._attempt()

    def _attempt(self) -> None:
        """Go on greedily from the last attempt's opening, less one attribute; then end it anew."""
        bounds, cover = self._bounds, self._bounds.cover
        chosen, barred = self._opening, np.zeros_like(self._opening)
        if len(opened := np.flatnonzero(chosen & cover.free)):
            barred = toggled(barred, self._rng.choice(opened))
            chosen = chosen & ~barred
        path = [(chosen, self._sample(chosen, bounds.constraints[:0]))]
        while len(known := path[-1][1]):
            met = weights(known, cover.width).sum(axis=0, dtype=np.uint32) * (cover.free & ~chosen)
            chosen = toggled(chosen, np.argmax(met / cover.costs / (1 + 9 * barred)))
            path = [*path[-_LONGEST_ENDING:], (chosen, self._sample(chosen, unmet(known, chosen)))]
        bounds.offer(chosen)
        self._opening = path[0][0]
        for start, known in path[-3::-1]:
            budget, nodes = int(bounds.upper) - 1, root(start, cover.allowed)
            if cover.cost(start) < budget:
                steps = _STEPS + 8 * cover.oracle.effort
                found = explore(cover, merged(known), budget, nodes, steps)
                self._credit -= found.steps
                for candidate in found.sufficient:
                    bounds.offer(candidate)

    def _sample(self, chosen: Mask, known: Constraints) -> Constraints:
        """More of what a candidate misses. With one more attribute, the oracle names others."""
        cover, asked = self._bounds.cover, chosen
        sample = {one.tobytes(): one for one in known}
        for _ in range(2 * _SAMPLE // CONSTRAINTS_PER_ANSWER):
            checkpoint()
            before = len(sample)
            sample.update((one.tobytes(), one) for one in cover.missed(asked))
            self._credit -= cover.oracle.effort + cover.width * CONSTRAINTS_PER_ANSWER
            if len(sample) >= _SAMPLE or (len(sample) == before and asked is not chosen):
                break
            asked = chosen.copy()
            asked[self._rng.choice(np.flatnonzero(cover.free), 1 + len(sample) // 256)] = True
        return np.array(list(sample.values()), known.dtype).reshape(-1, known.shape[1])
