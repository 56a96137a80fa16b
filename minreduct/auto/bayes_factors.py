"""How much a column shows about the class, beyond chance.

A partition of the rows is scored by the log-probability of their classes, if each block draws its
class shares from a Dirichlet distribution around the table's own. The evidence for a column is what
that score gains when the column splits the blocks further: a log Bayes factor, in nats. Unlike a
chi-squared test it needs no large counts, so rare classes and many-valued labels do not fool it.
"""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import spread

_CONCENTRATIONS = np.array([2.0, 16.0, 128.0, 1024.0])
"""From blocks that are nearly pure to blocks that barely differ. The best fit counts."""
_TREND = 0.3
"""The prior variance of a class's mean, in the column's own: about half a standard deviation."""
_STEPS_PER_SLICE = 10_000_000
"""About 10 ms between looks at the clock."""
_STEPS_PER_CELL = 20
"""A cell of a contingency table is cleared, and then summed into several partitions' blocks."""


class Grid(NamedTuple):
    """Columns in a few cells each."""

    cells: Array
    """For each column and row, a byte below the column's width; or the width, if it is missing."""
    widths: Indices
    ordered: Mask
    """Neighbouring cells may be merged, in twos, fours and so on. The width is a power of two."""

    @classmethod
    def of_halves(cls, cells: Array) -> "Grid":
        return cls(cells, np.full(len(cells), 2), np.zeros(len(cells), np.bool_))


class _Prior(NamedTuple):
    """Logarithms of rising factorials, with a column for each concentration."""

    of_cell: Array
    """Row `starts[c] + k` is for k rows of class c in a block, relative to mere guessing."""
    of_block: Array
    starts: Indices


class Judge:
    """Weighs the evidence about some rows' classes."""

    def __init__(self, classes: Array) -> None:
        self.classes = classes.astype(np.int32)
        sizes = np.bincount(classes)
        self.class_count = len(sizes)
        shares = sizes.clip(1) / len(classes)
        self._prior = _Prior(
            np.concatenate([_rising(*one) for one in zip(sizes, shares, strict=True)]),
            _rising(len(classes), 1.0),
            np.cumsum(sizes + 1) - sizes - 1,
        )

    def alone(self, grid: Grid) -> Array:
        """The evidence for each column."""
        count = len(grid.widths)
        blank = np.zeros((1, len(self.classes)), np.uint8)
        grid = Grid(
            np.vstack([grid.cells, blank]),
            np.append(grid.widths, 1),
            np.append(grid.ordered, False),
        )
        return self.beside(grid, np.column_stack([np.arange(count), np.full(count, count)]))[:, 0]

    def beside(self, grid: Grid, pairs: Indices) -> Array:
        """For each pair, the evidence for either column once the other is known."""
        evidence = np.empty(pairs.shape)
        cells = int((grid.widths[pairs] + 1).prod(axis=1).max(initial=1))
        size = max(1, _STEPS_PER_SLICE // self.steps(cells))

        def weigh(start: int) -> None:
            counts, part = np.empty(cells * self.class_count, np.int32), slice(start, start + size)
            _weigh(grid, pairs[part], self.classes, self._prior, counts, evidence[part])

        spread(weigh, range(0, len(pairs), size))
        return evidence

    def of_labels(self, codes: Array) -> float:
        """The evidence for a column with too many labels for a grid."""
        known = codes >= 0
        codes, classes = codes[known].astype(np.int64), self.classes[known]
        return self._score(codes, classes) - self._score(np.zeros_like(codes), classes)

    def of_trend(self, codes: Array, ranks: Array) -> float:
        """The evidence that the classes' mean ranks differ, given each level's rank from 0 to 1.

        It is the Bayes factor of Kruskal and Wallis's test, and finds a gentle slope sooner than
        any cut does. No allowance is made for ties, so that they can only lower it.
        """
        classes, count = np.where(codes < 0, self.class_count, self.classes), self.class_count
        sizes = np.bincount(classes, minlength=count)[:count]
        sums = np.bincount(classes, ranks[codes] - 0.5, count)[:count]
        odds = _TREND * sizes
        gains = 12 * sums**2 / sizes.clip(1) * odds / (1 + odds)
        return float(gains.sum() - (1 - sizes / sizes.sum()) @ np.log1p(odds)) / 2

    def of_trend_within(self, codes: Array, ranks: Array, strata: Array) -> float:
        """The same, with each row compared only to the others of its stratum."""
        known = codes >= 0
        values, classes, strata = ranks[codes[known]], self.classes[known], strata[known]
        sizes, count = np.bincount(strata), self.class_count
        values = values - (np.bincount(strata, values) / sizes.clip(1))[strata]
        variances = np.bincount(strata, values**2) / (sizes - 1).clip(1)
        spreads = np.bincount(classes, variances[strata], count)
        odds = 12 * _TREND * spreads
        gains = 12 * _TREND * np.bincount(classes, values, count) ** 2 / (1 + odds)
        return float(gains.sum() - (1 - odds / max(odds.sum(), 1e-9)) @ np.log1p(odds)) / 2

    def steps(self, cells: int) -> int:
        """The work of weighing one pair with a contingency table of so many cells."""
        return len(self.classes) + _STEPS_PER_CELL * cells * self.class_count

    def _score(self, blocks: Array, classes: Array) -> float:
        of_cell, of_block, starts = self._prior
        cells, counts = np.unique(blocks * self.class_count + classes, return_counts=True)
        scores = of_cell[starts[cells % self.class_count] + counts].sum(axis=0)
        return float((scores - of_block[np.bincount(blocks)].sum(axis=0)).max(initial=0))


def _rising(most: int, share: float) -> Array:
    logs = np.zeros((most + 1, len(_CONCENTRATIONS)))
    np.log(_CONCENTRATIONS + np.arange(most)[:, None] / share, out=logs[1:])
    return logs.cumsum(axis=0, out=logs)


@kernel
def _weigh(
    grid: Grid, pairs: Indices, classes: Array, prior: _Prior, counts: Array, evidence: Array
) -> None:
    class_count = len(prior.starts)
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        high, wide = grid.widths[a], grid.widths[b]
        for cell in range((high + 1) * (wide + 1) * class_count):
            counts[cell] = 0
        down, across = grid.cells[a], grid.cells[b]
        for row in range(len(classes)):
            counts[
                np.uint64((down[row] * (wide + 1) + across[row]) * class_count + classes[row])
            ] += 1
        for_a = for_b = -np.inf
        step_a = step_b = 1
        while True:
            both = _score(counts, high, wide, step_a, step_b, prior)
            for_a = max(for_a, both - _score(counts, high, wide, high, step_b, prior))
            for_b = max(for_b, both - _score(counts, high, wide, step_a, wide, prior))
            merge_a = grid.ordered[a] and 2 * step_a < high
            merge_b = grid.ordered[b] and 2 * step_b < wide
            if not (merge_a or merge_b):
                break
            step_a, step_b = step_a << merge_a, step_b << merge_b
        evidence[pair, 0], evidence[pair, 1] = for_a, for_b


@inline
def _score(counts: Array, high: int, wide: int, down: int, across: int, prior: _Prior) -> float:
    """The score of the blocks of `down` by `across` cells. Guessing scores 0."""
    of_cell, of_block, starts = prior
    pure = mixed = alike = same = 0.0  # a sum for each concentration
    for top in range(0, high, down):
        for left in range(0, wide, across):
            size = 0
            for label in range(len(starts)):
                count = 0
                for row in range(top, top + down):
                    for cell in range(row * (wide + 1) + left, row * (wide + 1) + left + across):
                        count += counts[np.uint64(cell * len(starts) + label)]
                at, size = np.uint64(starts[label] + count), size + count
                pure, mixed = pure + of_cell[at, 0], mixed + of_cell[at, 1]
                alike, same = alike + of_cell[at, 2], same + of_cell[at, 3]
            pure, mixed = pure - of_block[size, 0], mixed - of_block[size, 1]
            alike, same = alike - of_block[size, 2], same - of_block[size, 3]
    return max(0.0, pure, mixed, alike, same)
