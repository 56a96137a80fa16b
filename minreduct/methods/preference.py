"""Choosing among the reducts of least, or nearly least, cost.

There can be millions, so only some are scored. The work is counted in steps, which makes the choice
the same on every run that the time limit does not cut short.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.native import explore
from minreduct.cover.heuristics import pruned
from minreduct.cover.subtrees import root
from minreduct.errors import MinreductError
from minreduct.formulation.formulation import Formulation
from minreduct.prediction.separation import separations
from minreduct.support.bits import Array, Mask, mask_of, toggled
from minreduct.support.names import one_of
from minreduct.support.runtime import OutOfTime, Run, checkpoint, seconds_left

PREFERENCES = ("separation",)

_STEPS, _VERDICTS = 10_000_000, 100
"""One search for candidates gets these steps, and enough more for this many verdicts."""
_SCORED_PER_SEARCH = 12
_EXCHANGE_ROUNDS = 4
_STAGES = 4
_TIME_FOR_PROOF = 0.8


@dataclass(frozen=True)
class Preference:
    formulation: Formulation
    slack: float

    @classmethod
    def of(
        cls, prefer: str | None, slack: float, method: str, formulation: Formulation
    ) -> "Preference | None":
        if not (isinstance(slack, Real) and 0 <= slack < math.inf):
            raise MinreductError(f"slack must be a number from 0 up, not {slack!r}.")
        if prefer is None:
            if slack:
                raise MinreductError("slack needs prefer='separation' (--prefer separation).")
            return None
        one_of(prefer, PREFERENCES, "preference")
        if method != "exact":
            raise MinreductError(f"prefer is for the exact method; {method} finds only one reduct.")
        if formulation.table is None or formulation.table.target is None:
            raise MinreductError("prefer separates classes, so it needs a table with a decision.")
        return cls(formulation, slack)

    def choose(self, bounds: Bounds, minimise: Callable[[], None]) -> Mask:
        """Minimise, leaving some of the time, and then choose."""
        if not bounds.cover.monotone:
            raise MinreductError(
                "Pseudo-labels and co-occurrence give no sets to search for ties. Leave out prefer."
            )
        with suppress(OutOfTime), Run.start(max(_TIME_FOR_PROOF * seconds_left(), 1e-9)).active():
            minimise()
        if bounds.best is None:
            minimise()
        table, terms = self.formulation.posed_table, self.formulation.terms
        assert table is not None
        relevance, slack = separations(table), Fraction(str(self.slack)) // terms.unit
        return preferred(bounds, slack, relevance, lambda chosen: relevance[chosen].sum())


def preferred(bounds: Bounds, slack: int, relevance: Array, score: Callable[[Mask], float]) -> Mask:
    """The best-scoring reduct found that costs at most `slack` more than the bounds' best.

    `relevance` rates single attributes, and guides the search. The slack is let out in stages,
    since a wide search passes over most of the cheaper reducts.
    """
    assert bounds.best is not None
    pool = _Pool(bounds, relevance, score)
    with suppress(OutOfTime):
        pool.add(bounds.best)
        for stage in sorted({slack * part // _STAGES for part in range(_STAGES + 1)}):
            pool.slack = stage
            pool.search_shortlists()
            pool.search_exchanges()
    return pool.leader()


class _Pool:
    """The reducts that have been scored."""

    def __init__(self, bounds: Bounds, relevance: Array, score: Callable[[Mask], float]) -> None:
        self.slack = 0
        self._bounds, self._relevance, self._score = bounds, relevance, score
        self._ranked = np.argsort(-relevance, kind="stable")
        self._scored: dict[bytes, tuple[float, Mask]] = {}

    def leader(self) -> Mask:
        """Of those that score alike, the cheapest, and then the first found."""
        bounds, cost = self._bounds, self._bounds.cover.cost
        assert bounds.best is not None
        within = [one for one in self._scored.values() if cost(one[1]) <= bounds.upper + self.slack]
        return max(within, key=lambda one: (one[0], -cost(one[1])), default=(0, bounds.best))[1]

    def add(self, reduct: Mask) -> None:
        checkpoint()
        if reduct.tobytes() not in self._scored:
            self._bounds.record(reduct)
            self._scored[reduct.tobytes()] = self._score(reduct), reduct

    def search_shortlists(self) -> None:
        """Look within ever longer lists of the most relevant attributes."""
        cover, length = self._bounds.cover, int(self.leader().sum()) + 1
        while length < cover.width:
            self._search(cover.kept, mask_of(self._ranked[:length], cover.width))
            length += (length + 1) // 2
        self._search(cover.kept, cover.allowed)

    def search_exchanges(self) -> None:
        """Replace each attribute of the leader by others, for as long as that helps."""
        bounds = self._bounds
        for _ in range(_EXCHANGE_ROUNDS):
            leader = self.leader()
            for attribute in np.flatnonzero(leader & ~bounds.forced()).tolist():
                self._search(toggled(leader, attribute), toggled(bounds.cover.allowed, attribute))
            if self.leader() is leader:
                return

    def _search(self, taken: Mask, allowed: Mask) -> None:
        """Score the most relevant of the ways to complete `taken` from `allowed`."""
        bounds, cover = self._bounds, self._bounds.cover
        start = root(taken | bounds.forced(), allowed & cover.allowed)
        budget = min(int(bounds.upper) + self.slack, cover.cost(cover.allowed))
        steps = _STEPS + _VERDICTS * cover.oracle.effort
        found = explore(cover, bounds.constraints, budget, start, steps, every=True)
        bounds.learn(found.constraints)
        fresh = [one for one in found.sufficient if one.any() and one.tobytes() not in self._scored]
        fresh.sort(key=lambda one: -self._relevance[one].mean())
        for candidate in fresh[:_SCORED_PER_SEARCH]:
            spare = self._ranked[(candidate & ~cover.kept)[self._ranked]].tolist()
            least = cover.cost(candidate) == bounds.lower
            self.add(candidate if least else pruned(cover, spare, bounds.constraints))
