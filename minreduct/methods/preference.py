"""Choosing among the reducts of least, or nearly least, cost.

There can be millions, so only some are scored. The work is counted in steps, which makes the choice
the same on every run that the time limit does not cut short.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import NamedTuple

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.exploration import explore
from minreduct.cover.heuristics import pruned
from minreduct.cover.subtrees import root
from minreduct.errors import MinreductError
from minreduct.formulation.formulation import Formulation
from minreduct.formulation.of_table import TableFormulation
from minreduct.methods.predicting import columns_of, score_of
from minreduct.prediction.merit import Merit
from minreduct.prediction.separation import separations
from minreduct.support.bits import Array, Mask, mask_of, toggled
from minreduct.support.names import one_of
from minreduct.support.runtime import OutOfTime, Run, checkpoint, seconds_left

_STAGES = 4
"""The slack is let out in stages, since a wide search passes over most of the cheaper reducts."""
_TIME_FOR_PROOF = 0.8
_MOST_ROWS = 1024
"""Rows that vote on a reduct, which then takes a fraction of a millisecond."""


class Effort(NamedTuple):
    """One search for candidates gets `steps`, and enough more for `verdicts`."""

    steps: int
    verdicts: int
    scored: int
    """Of the candidates that it finds."""
    searches: float
    """In all."""


_ASKED = Effort(10_000_000, 100, 12, math.inf)
_UNASKED = Effort(1_000_000, 12, 12, 24)
"""Some tens of milliseconds on a table of everyday size."""
_EXCHANGE_ROUNDS = 4


class Rating(NamedTuple):
    relevance: Array
    """Of each attribute alone. It guides the search."""
    marks: Callable[[Sequence[Mask]], Array]


def _by_prediction(formulation: TableFormulation) -> Rating:
    score = score_of(formulation, formulation.terms, _MOST_ROWS)
    alone = score.gains([(one,) for one in range(len(score.members))])
    merit = Merit(score, np.argsort(-alone, kind="stable").tolist())

    def marks(reducts: Sequence[Mask]) -> Array:
        return merit.full([tuple(np.flatnonzero(reduct).tolist()) for reduct in reducts])

    return Rating(alone, marks)


def _by_separation(formulation: TableFormulation) -> Rating:
    table = formulation.posed_table
    shares = dict(zip(table.attributes, separations(table), strict=True))
    sums = np.array([sum(map(shares.__getitem__, one)) for one in columns_of(formulation.terms)])
    return Rating(sums, lambda reducts: np.array([sums[reduct].sum() for reduct in reducts]))


PREFERENCES = {"prediction": _by_prediction, "separation": _by_separation}


@dataclass(frozen=True)
class Preference:
    formulation: TableFormulation
    prefer: str | None
    """None leaves it to `auto`, which prefers prediction where it has cut and screened."""
    slack: float

    @classmethod
    def of(
        cls, prefer: str | None, slack: float, method: str, formulation: Formulation
    ) -> "Preference | None":
        if not (isinstance(slack, Real) and 0 <= slack < math.inf):
            raise MinreductError(f"slack must be a number from 0 up, not {slack!r}.")
        if prefer is not None:
            prefer = one_of(prefer, list(PREFERENCES), "preference")
        elif slack:
            raise MinreductError("slack needs prefer='prediction' (--prefer prediction).")
        if prefer and method != "exact":
            raise MinreductError(f"prefer is for the exact method; {method} finds only one reduct.")
        if isinstance(formulation, TableFormulation) and formulation.table.target is not None:
            return cls(formulation, prefer, slack)
        if prefer:
            raise MinreductError("prefer separates classes, so it needs a table with a decision.")
        return None

    def choose(self, bounds: Bounds, minimise: Callable[[], None]) -> Mask:
        """Minimise, and then choose. A preference that was asked for is left some of the time."""
        formulation = self.formulation
        if self.prefer is None:
            minimise()
        else:
            self._minimise_early(bounds, minimise)
        if bounds.best is None:
            raise formulation.impossible()
        has_choice = (bounds.best & ~bounds.forced()).any()
        if not (has_choice and (self.prefer or formulation.choice.screened)):
            return bounds.best
        rating = PREFERENCES[self.prefer or "prediction"](formulation)
        slack = Fraction(str(self.slack)) // formulation.terms.unit
        return _Pool(bounds, rating, _ASKED if self.prefer else _UNASKED).best(slack)

    def _minimise_early(self, bounds: Bounds, minimise: Callable[[], None]) -> None:
        if not bounds.cover.monotone:
            raise MinreductError(
                "Pseudo-labels and co-occurrence give no sets to search for ties. Leave out prefer."
            )
        with suppress(OutOfTime), Run.start(max(_TIME_FOR_PROOF * seconds_left(), 1e-9)).active():
            minimise()
        if bounds.best is None:
            minimise()


class _Pool:
    """The reducts that have been scored."""

    def __init__(self, bounds: Bounds, rating: Rating, effort: Effort) -> None:
        self._bounds, self._rating, self._effort = bounds, rating, effort
        self._slack, self._searches = 0, 0
        self._ranked = np.argsort(-rating.relevance, kind="stable")
        self._scored: dict[bytes, tuple[float, Mask]] = {}

    def best(self, slack: int) -> Mask:
        """The best-scoring reduct found that costs at most `slack` more than the bounds' best."""
        assert self._bounds.best is not None
        cover = self._bounds.cover
        with suppress(OutOfTime):
            self._add([self._bounds.best])
            for stage in sorted({slack * part // _STAGES for part in range(_STAGES + 1)}):
                self._slack = stage
                if not self._search(cover.kept, cover.allowed):
                    self._search_shortlists()
                    self._search_exchanges()
        return self._leader()

    def _leader(self) -> Mask:
        """Of those that score alike, the cheapest, and then the first found."""
        bounds, cost = self._bounds, self._bounds.cover.cost
        assert bounds.best is not None
        most = bounds.upper + self._slack
        within = [one for one in self._scored.values() if cost(one[1]) <= most]
        return max(within, key=lambda one: (one[0], -cost(one[1])), default=(0, bounds.best))[1]

    def _add(self, reducts: Sequence[Mask]) -> None:
        checkpoint()
        for mark, reduct in zip(self._rating.marks(reducts), reducts, strict=True):
            self._bounds.record(reduct)
            self._scored.setdefault(reduct.tobytes(), (mark, reduct))

    def _search_shortlists(self) -> None:
        """Look within ever longer lists of the most relevant attributes."""
        cover, length = self._bounds.cover, int(self._leader().sum()) + 1
        while length < cover.width:
            self._search(cover.kept, mask_of(self._ranked[:length], cover.width))
            length += (length + 1) // 2

    def _search_exchanges(self) -> None:
        """Replace each attribute of the leader by others, for as long as that helps."""
        bounds = self._bounds
        for _ in range(_EXCHANGE_ROUNDS):
            leader = self._leader()
            for attribute in np.flatnonzero(leader & ~bounds.forced()).tolist():
                self._search(toggled(leader, attribute), toggled(bounds.cover.allowed, attribute))
            if self._leader() is leader:
                return

    def _search(self, taken: Mask, allowed: Mask) -> bool:
        """Score the most relevant of the ways to complete `taken` from `allowed`. Returns whether
        that was every way."""
        bounds, cover, effort = self._bounds, self._bounds.cover, self._effort
        self._searches += 1
        if self._searches > effort.searches:
            return False
        start = root(taken | bounds.forced(), allowed & cover.allowed)
        budget = min(int(bounds.upper) + self._slack, cover.cost(cover.allowed))
        steps = effort.steps + effort.verdicts * cover.oracle.effort
        found = explore(cover, bounds.constraints, budget, start, steps, every=True)
        bounds.learn(found.constraints)
        fresh = [one for one in found.sufficient if one.any() and one.tobytes() not in self._scored]
        fresh.sort(key=lambda one: -self._rating.relevance[one].mean())
        self._add([self._reduct(candidate) for candidate in fresh[: effort.scored]])
        return not len(found.nodes) and len(fresh) <= effort.scored

    def _reduct(self, candidate: Mask) -> Mask:
        bounds, cover = self._bounds, self._bounds.cover
        if cover.cost(candidate) == bounds.lower:
            return candidate
        spare = self._ranked[(candidate & ~cover.kept)[self._ranked]].tolist()
        return pruned(cover, spare, bounds.constraints)
