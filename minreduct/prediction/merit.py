"""What a search steers by where it cannot try every subset.

Of very many subsets, the one with the highest gain owes much to luck. What the attributes show one
by one is steadier, so it earns credit. The weights below were tuned on 36 public tables.
"""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from minreduct.prediction.score import Score, Subset
from minreduct.prediction.votes import DOUBT
from minreduct.support.bits import Array
from minreduct.support.runtime import checkpoint

_CREDIT, _NAIVE_SHARE = 1.5, 0.3
_TEMPERS = (1.0, 0.6)
"""Naive Bayes counts twice what two columns share, so its evidence is also tried weakened."""
LEADERS = 16
"""The strongest attribute is sought among this many."""


class Merit:
    """`ranked` are the attributes to choose from, the most promising first."""

    def __init__(self, score: Score, ranked: Sequence[int]) -> None:
        self._score = score
        self._strengths: dict[int, float] = {}
        self._evidence: dict[int, Array] = {}
        # The strongest earns about as much as luck can, and more where rows are few for the choice.
        luck = math.log(max(len(ranked), 1))
        most = _CREDIT * luck * (1 + luck**2 / max(score.perfect, 1))
        self._credit = most / max([1, *map(self._strength, ranked[:LEADERS])])

    def rough(self, subsets: Sequence[Subset]) -> Array:
        """The gains, with credit for each attribute's own strength."""
        strengths = np.array([sum(map(self._strength, subset)) for subset in subsets])
        return self._score.gains(subsets) + self._credit * strengths

    def full(self, subsets: Sequence[Subset]) -> Array:
        """With credit for a naive Bayes vote as well. Rounded, so that equals tie."""
        naive = np.array([self._naive_gain(subset) for subset in subsets])
        return (self.rough(subsets) + _NAIVE_SHARE * naive).round(2)

    def _strength(self, attribute: int) -> float:
        if attribute not in self._strengths:
            alone = self._score.gains([(attribute,)])[0]
            shifts = map(self._score.sample.shift, self._score.members[attribute])
            self._strengths[attribute] = alone + sum(shifts)
        return self._strengths[attribute]

    def _naive_gain(self, subset: Subset) -> float:
        checkpoint()
        columns = self._score.columns(subset)
        if not columns:
            return 0.0
        evidence = reduce(np.add, map(self._evidence_of, columns))
        return max(self._gain(temper * evidence) for temper in _TEMPERS)

    def _gain(self, evidence: Array) -> float:
        voters, ratios = self._score.voters, np.exp(evidence - evidence.max(axis=0))
        own = (ratios * voters.members[:-1, : ratios.shape[1]]).sum(axis=0)
        return float(np.log(own / (voters.shares @ ratios) * (1 - DOUBT) + DOUBT).sum())

    def _evidence_of(self, column: int) -> Array:
        """For each class and row, the log of how much likelier a column's vote makes the class."""
        if column not in self._evidence:
            score = self._score
            cast = score.votes(np.array([[column]]))[0, 1, :, : len(score.sample)]
            ratios = (cast / score.voters.shares[:, None] + 1) / (cast.sum(axis=0) + 1)
            self._evidence[column] = np.log(ratios + DOUBT)
        return self._evidence[column]
