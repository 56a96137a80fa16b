"""How well a subset of the attributes predicts each row's class from the other rows."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from minreduct.prediction.placement import LANES, Sample
from minreduct.prediction.votes import BALLOTS, DOUBT, FOLDED, REACHES, Voters, cast, tally
from minreduct.support.bits import Array
from minreduct.support.runtime import spread

Subset = tuple[int, ...]
"""Attributes by position. Subsets are scored fastest if they differ only in their last."""

_PAIRS_PER_SLICE = 1 << 27
"""Some 20 ms between checkpoints."""
_VOTES_PER_SLICE = 1 << 19
"""2 MiB, which stay near the cache until they are tallied."""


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

    def gains(self, subsets: Sequence[Subset]) -> Array:
        """By how many nats each subset's best ballot beats guessing, over all rows."""
        keys = [frozenset(subset) for subset in subsets]
        fresh = {key: one for key, one in zip(keys, subsets, strict=True) if key not in self.known}
        by_width: dict[int, list[tuple[frozenset[int], list[int]]]] = defaultdict(list)
        for key, subset in fresh.items():
            columns = self.columns(subset)
            by_width[len(columns)].append((key, columns))
        self.known.update((key, 0.0) for key, _ in by_width.pop(0, ()))
        rows, lines = len(self.sample), REACHES * len(self.sample.sizes)
        step = max(1, min(_PAIRS_PER_SLICE // rows**2, _VOTES_PER_SLICE // (rows * lines)))
        slices = [
            alike[start : start + step]
            for alike in by_width.values()
            for start in range(0, len(alike), step)
        ]
        spread(self._record, slices)
        return np.array([self.known[key] for key in keys])

    def value(self, gain: float) -> float:
        """A gain as a share of the perfect one. With one class, there is nothing to gain."""
        return round(min(gain / self.perfect, 1.0), 6) if len(self.sample.sizes) > 1 else 0.0

    def columns(self, subset: Subset) -> list[int]:
        return [column for attribute in subset for column in self.members[attribute]]

    def _record(self, subsets: list[tuple[frozenset[int], list[int]]]) -> None:
        keys, columns = zip(*subsets, strict=True)
        votes = self.votes(np.array(columns))
        folds = -(-votes.shape[-1] // (FOLDED * LANES))
        odds = np.ones((len(keys), BALLOTS, folds * LANES), np.float32)
        tally(self.voters, votes, np.empty(votes.shape[2] * LANES, np.float32), odds)
        gains = np.log(odds).sum(axis=2, dtype=np.float64).max(axis=1)
        self.known.update(zip(keys, gains.round(3).tolist(), strict=True))

    def votes(self, subsets: Array) -> Array:
        """By subset of the columns, reach, class and row."""
        count, width = subsets.shape
        # Weight ends at this distance. Rows thin out as columns are added, so it grows.
        horizon = max(0.8 * math.sqrt(width), (width - 1) / 3)
        shape = count, REACHES, len(self.sample.sizes), self.sample.places.shape[1]
        votes, nearness = np.empty(shape, np.float32), np.empty(shape[-1] * LANES, np.float32)
        cast(self.voters, subsets, np.float32(1 / horizon), nearness, votes)
        return votes
