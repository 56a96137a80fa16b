"""The rows that vote, with each column as places on a line.

Two cells are as far apart as their places, up to the column's cap. So one loop serves numbers,
whose places follow their values, and labels and missing cells, which lie far from all others.
"""

import math
from collections.abc import Collection, Sequence

import numpy as np

from minreduct.auto.copies import without_copies
from minreduct.support.bits import Array, Indices
from minreduct.support.names import Name
from minreduct.support.runtime import checkpoint
from minreduct.table import MISSING, Column, Kind

LANES = 16
"""Rows that are voted on at once: a vector of 512 bits."""
MOST_ROWS = 4096
"""A vote takes time in the square of the rows: about 2 ms at this number."""
_MOST_PAIRS = 4e10
"""Pairs of rows times columns: a few seconds, for scoring each column alone."""
_MOST_CLASSES = 128
"""Memory grows with rows times classes."""

_EVEN_SPREAD = 12**-0.5
"""The standard deviation of ranks, to which that of values is scaled."""
_RANK_SHARE = 0.25
"""Values predicted better than ranks on public tables, but ranks keep a skewed column's detail."""
_LABEL_CAP, _GAPPY_CAP, _NUMBER_CAP = 0.5, 0.6, 1.0
"""Two labels are as far apart as the ranks of a column's two values would be."""
_FAR = 9.0


class Sample:
    """Rows are in order of class, and padded to whole vectors. A constant column's cap is 0."""

    def __init__(
        self,
        columns: Sequence[Column],
        classes: Array,
        most_rows: int = MOST_ROWS,
        kept: Collection[Name] = (),
    ) -> None:
        self.notes: list[str] = []
        classes = self._commonest(classes)
        rows = self._originals(columns, classes, kept)
        most_rows = min(most_rows, math.isqrt(int(_MOST_PAIRS) // max(len(columns), 1)))
        if len(rows) > most_rows:
            rows = rows[_drawn(classes[rows], most_rows)]
            self.notes.append(
                f"Scored on a sample of {len(rows):,} of the {len(classes):,} rows, in which rare "
                "classes have more than their share."
            )
        rows = rows[np.argsort(classes[rows], kind="stable")]
        _, self.classes, self.sizes = np.unique(
            classes[rows], return_inverse=True, return_counts=True
        )
        self.places = np.zeros((len(columns), -(-len(rows) // LANES) * LANES), np.float32)
        self.caps = np.zeros(len(columns), np.float32)
        for number, column in enumerate(columns):
            checkpoint()
            self.places[number, : len(rows)], self.caps[number] = _placed(column, rows)

    def __len__(self) -> int:
        return len(self.classes)

    def features(self, column: int) -> Array:
        """A column as up to three centred rows of numbers: its places, or its commonest labels."""
        places = self.places[column, : len(self)]
        if self.caps[column] == np.float32(_LABEL_CAP):
            labels, counts = np.unique(places, return_counts=True)
            commonest = labels[np.argsort(-counts, kind="stable")[: min(3, len(labels) - 1)]]
            features = (places == commonest[:, None]).astype(np.float32)
            return features - features.mean(axis=1, keepdims=True)
        known = places != _FAR
        return np.where(known, places - places[known].mean(), 0)[None]

    def shift(self, column: int) -> float:
        """The nats by which a mean for each class fits a column better than one for all."""
        features = self.features(column)
        sums = np.add.reduceat(features, self.sizes.cumsum() - self.sizes, axis=1)
        between = (sums**2 / self.sizes).sum() / ((features**2).sum() or 1)
        return -len(self) / 2 * math.log1p(-min(between, 0.99))

    def _commonest(self, classes: Array) -> Array:
        counts = np.bincount(classes)
        if len(counts) <= _MOST_CLASSES:
            return classes
        self.notes.append(f"All but the {_MOST_CLASSES - 1} commonest classes are taken as one.")
        ranks = np.argsort(np.argsort(-counts, kind="stable"))
        return ranks.clip(max=_MOST_CLASSES - 1)[classes]

    def _originals(
        self, columns: Sequence[Column], classes: Array, kept: Collection[Name]
    ) -> Indices:
        """All rows but copies, which would vote for each other whatever the columns."""
        count, rows = len(classes), without_copies(columns, classes, kept)
        if rows is None:
            return np.arange(count)
        self.notes.append(f"Repeated rows count once: {count - len(rows):,} are left out.")
        return rows


def _drawn(classes: Array, most: int) -> Indices:
    """Each class in proportion, but with at least a quarter of an equal share."""
    counts = np.bincount(classes)
    quotas = np.maximum(counts * most // len(classes), most // (4 * len(counts)) + 1)
    rng = np.random.default_rng(0)
    members = (rng.permutation(np.flatnonzero(classes == one)) for one in range(len(counts)))
    return np.concatenate([rows[:quota] for rows, quota in zip(members, quotas, strict=True)])


def _placed(column: Column, rows: Indices) -> tuple[Array, float]:
    """The places of some rows, and the cap."""
    codes, numbers = column.codes[rows], _numbers(column)
    known = codes != MISSING
    if codes.min() == codes.max():
        return codes, 0.0
    if numbers is None:
        return codes, _LABEL_CAP
    values = numbers[codes[known]]
    order = np.argsort(values)
    ordered = values[order] / (np.abs(values).max() or 1)  # so that no square overflows
    ranks = ordered.searchsorted(ordered, "left") + ordered.searchsorted(ordered, "right")
    # The outermost hundredths have no say in the scale, lest one wild cell flatten the rest.
    edge = min(len(ordered) // 100 + 1, (len(ordered) - 1) // 2)
    tame = ordered.clip(ordered[edge], ordered[-1 - edge])
    deviations = ((ordered - tame.mean()) / max(tame.std(), 1e-300)).clip(-4, 4)
    places = np.full(len(rows), _FAR)
    places[np.flatnonzero(known)[order]] = (
        _RANK_SHARE * ranks / (2 * len(ordered)) + (1 - _RANK_SHARE) * _EVEN_SPREAD * deviations
    )
    return places, _NUMBER_CAP if known.all() else _GAPPY_CAP


def _numbers(column: Column) -> Array | None:
    """A number for each level: an interval's middle, or an ordered label's rank. None for mere
    labels."""
    if column.order is not None:
        codes = column.codes_of(column.order)
        ranks = np.zeros(len(column.levels))
        ranks[codes[codes != MISSING]] = np.flatnonzero(codes != MISSING)
        return ranks
    if column.kind is Kind.TEXT or column.nominal:
        return None
    numbers = column.numbers()
    return (numbers / 2).sum(axis=1) if column.kind is Kind.INTERVAL else numbers
