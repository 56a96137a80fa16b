"""How well a subset of the attributes predicts each row's class from the other rows."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import numpy as np

from minreduct.prediction import votes
from minreduct.prediction.placement import LANES, Sample
from minreduct.prediction.votes import BALLOTS, DOUBT, FOLDED, REACHES, Voters
from minreduct.support.bits import Array
from minreduct.support.runtime import checkpoint, spread

Subset = tuple[int, ...]
"""Attributes by position. Subsets are scored fastest if they differ only in their last."""

_PAIRS_PER_SLICE = 1 << 27
"""Some 20 ms between checkpoints."""
_VOTES_PER_SLICE = 1 << 18
"""1 MiB, which stays in the cache until it is tallied."""
_NAIVE_SHARE, _CREDIT = 0.3, 1.5
"""What `merits` adds. Together they gave half a point of accuracy on 19 public tables."""
_TEMPERS = (1.0, 0.6)
"""Naive Bayes counts twice what two columns share, so its evidence is also tried weakened."""


class Score:
    """`members` gives the sample's columns that each attribute stands for."""

    def __init__(self, sample: Sample, members: Sequence[Sequence[int]]) -> None:
        self.sample = sample
        self.members = [[one for one in columns if sample.caps[one]] for columns in members]
        self.known: dict[frozenset[int], float] = {}
        """The gain of every subset that has been scored."""
        sizes, rows = sample.sizes, len(sample)
        flags = np.zeros((len(sizes) + 1, sample.places.shape[1]), np.float32)
        flags[sample.classes, np.arange(rows)] = flags[-1, rows:] = 1
        self.voters = Voters(
            sample.places, sample.caps, sizes.cumsum(), (sizes / rows).astype(np.float32), flags,
            (1 / (sizes - 1).clip(1)).astype(np.float32),
        )  # fmt: skip
        self.perfect = float(sizes @ np.log(rows / sizes * (1 - float(DOUBT)) + float(DOUBT)))
        """The gain of a vote that is sure of every row, and right."""
        self._evidence: dict[int, Array] = {}

    def gains(self, subsets: Sequence[Subset]) -> Array:
        """By how many nats each subset's best ballot beats guessing, over all rows."""
        keys = [frozenset(subset) for subset in subsets]
        fresh = {key: one for key, one in zip(keys, subsets, strict=True) if key not in self.known}
        by_width: dict[int, list[tuple[frozenset[int], list[int]]]] = defaultdict(list)
        for key, subset in fresh.items():
            columns = [column for attribute in subset for column in self.members[attribute]]
            by_width[len(columns)].append((key, columns))
        self.known.update((key, 0.0) for key, _ in by_width.pop(0, ()))
        rows, classes = len(self.sample), len(self.sample.sizes)
        step = max(1, min(_PAIRS_PER_SLICE // rows**2, _VOTES_PER_SLICE // (rows * classes)))
        slices = [
            alike[start : start + step]
            for alike in by_width.values()
            for start in range(0, len(alike), step)
        ]
        spread(self._record, slices)
        return np.array([self.known[key] for key in keys])

    def merits(self, subsets: Sequence[Subset], best_alone: float) -> Array:
        """The gains, with credit for what the attributes show one by one.

        Of very many subsets, the one with the highest gain owes much to luck. A naive Bayes vote
        and each attribute's own gain, as a share of `best_alone`, are steadier.
        """
        gains, naive = self.gains(subsets), list(map(self._naive_gain, subsets))
        attributes = sorted({attribute for subset in subsets for attribute in subset})
        alone = dict(zip(attributes, self.gains([(one,) for one in attributes]), strict=True))
        credits = np.array([sum(map(alone.__getitem__, subset)) for subset in subsets])
        per_nat = _CREDIT * math.log(len(self.members)) / max(best_alone, 1)
        return gains + _NAIVE_SHARE * np.array(naive) + per_nat * credits

    def _record(self, subsets: list[tuple[frozenset[int], list[int]]]) -> None:
        keys, columns = zip(*subsets, strict=True)
        cast = self._votes(np.array(columns))
        folds = -(-cast.shape[-1] // (FOLDED * LANES))
        odds = np.ones((len(keys), BALLOTS, folds * LANES), np.float32)
        votes.tally(self.voters, cast, np.empty(cast.shape[2] * LANES, np.float32), odds)
        gains = np.log(odds).sum(axis=2, dtype=np.float64).max(axis=1)
        self.known.update(zip(keys, gains.round(3).tolist(), strict=True))

    def _votes(self, subsets: Array) -> Array:
        count, width = subsets.shape
        # Weight ends at this distance. Rows thin out as columns are added, so it grows.
        horizon = max(0.8 * math.sqrt(width), (width - 1) / 3)
        shape = count, REACHES, len(self.sample.sizes), self.sample.places.shape[1]
        cast, nearness = np.empty(shape, np.float32), np.empty(shape[-1] * LANES, np.float32)
        votes.cast(self.voters, subsets, np.float32(1 / horizon), nearness, cast)
        return cast

    def _naive_gain(self, subset: Subset) -> float:
        checkpoint()
        columns = [column for attribute in subset for column in self.members[attribute]]
        if not columns:
            return 0.0
        evidence = reduce(np.add, map(self._evidence_of, columns))
        return max(self._gain(evidence, temper) for temper in _TEMPERS)

    def _gain(self, evidence: Array, temper: float) -> float:
        ratios = np.exp(temper * (evidence - evidence.max(axis=0)))
        own = (ratios * self.voters.members[:-1, : ratios.shape[1]]).sum(axis=0)
        return float(np.log(own / (self.voters.shares @ ratios) * (1 - DOUBT) + DOUBT).sum())

    def _evidence_of(self, column: int) -> Array:
        """For each class and row, the log of how much likelier a column's vote makes the class."""
        if column not in self._evidence:
            cast = self._votes(np.array([[column]]))[0, 1, :, : len(self.sample)]
            shares = self.voters.shares[:, None]
            ratios = (cast / shares + 1) / (cast.sum(axis=0) + 1)
            self._evidence[column] = np.log(ratios + DOUBT)
        return self._evidence[column]
