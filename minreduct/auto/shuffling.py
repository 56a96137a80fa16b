"""Weak columns that are too many to be chance, though none is strong enough to pass alone."""

import numpy as np

from minreduct.auto.bayes_factors import Grid
from minreduct.support.bits import Array, Mask
from minreduct.support.runtime import checkpoint

_SHUFFLES, _MOST_BEATING = 399, 7
"""A table of noise gets through one time in fifty, and is mostly refused after a few shuffles."""
_STRONGEST = 10
"""The columns that stand for a table. On colon's genes, all of them together showed far less."""
_BY_CHANCE = 0.1
"""The share of the columns taken that shuffles may match."""
MOST_CELLS = 5_000_000
"""Times the classes: a second or two, for all shuffles."""


def passing_together(grid: Grid, classes: Array) -> Mask:
    """The strongest columns, if the table as a whole beats nearly all shuffles of its classes.

    Shuffling keeps the columns' likeness to each other, which a bar for each column must ignore.
    """
    features, count = _features(grid), len(grid.widths)
    members = (classes[:, None] == np.unique(classes)).astype(np.float32)
    members /= np.sqrt(members.sum(axis=0))
    strengths = np.square(features @ members).sum(axis=1)  # Kruskal and Wallis's statistic
    ranked, matched, beating = np.sort(strengths), np.zeros(count), 0
    rng = np.random.default_rng(0)
    for _ in range(_SHUFFLES):
        checkpoint()
        shuffled = np.sort(np.square(features @ rng.permutation(members)).sum(axis=1))
        beating += shuffled[-_STRONGEST:].sum() + 1e-3 >= ranked[-_STRONGEST:].sum()
        if beating > _MOST_BEATING:
            return np.zeros(count, np.bool_)
        matched += count - shuffled.searchsorted(ranked)
    enough = matched / _SHUFFLES <= _BY_CHANCE * np.arange(count, 0, -1)
    return np.asarray(strengths >= ranked[enough].min(initial=ranked[-1]))


def _features(grid: Grid) -> Array:
    """Standardised: a measurement's rank, or whether a label is the commonest. 0 if missing."""
    known = grid.cells < grid.widths[:, None]
    values = np.where(grid.ordered[:, None], grid.cells, grid.cells > 0).astype(np.float32)
    values = (values - values.mean(axis=1, keepdims=True, where=known)) * known
    return np.asarray(values / values.std(axis=1, keepdims=True).clip(1e-6))
