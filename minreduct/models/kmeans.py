"""Pseudo-labels from k-means."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import checkpoint
from minreduct.table import MISSING, Table

_MOST_INDICATORS = 64
"""Of one column. Each costs as much time and memory as a column of numbers."""
_MOST_ROUNDS = 300
"""scikit-learn's default."""
_WORK_AT_ONCE = 1 << 30
"""Coordinates times clusters between two checkpoints: a fraction of a second."""
_PICKING = 4
"""Picking the nearest centre costs about as much as this many more coordinates."""


class Clusters:
    """Seeded k-means over some attributes, with as many clusters as there are classes.

    A missing cell stands at its column's mean. Labels become indicators, one apart; beyond the
    commonest 64 of a column, they share none.
    """

    def __init__(self, table: Table, positions: Sequence[Array | None]) -> None:
        self._table, self._positions = table, positions

    def __call__(self, chosen: Mask) -> Indices:
        table, attributes = self._table, np.flatnonzero(chosen).tolist()
        if table.target is None or not attributes:
            return np.zeros(len(table), np.intp)
        # Scaling by a power of two moves no cluster, and keeps the squares finite.
        positions = (self._positions[attribute] for attribute in attributes)
        largest = max(1 if one is None else np.abs(one).max(initial=0) for one in positions)
        exponent = -int(np.frexp(largest)[1])
        points = np.hstack([self._coordinates(attribute, exponent) for attribute in attributes])
        count = len(table.target.levels)
        if len(points) * (points.shape[1] + _PICKING) * count > _WORK_AT_ONCE // 2:
            return _by_slices_of_points(points, count)
        return _by_whole_rounds(points, count)

    def _coordinates(self, attribute: int, exponent: int) -> Array:
        checkpoint()
        codes, points = self._table.columns[attribute].codes, self._positions[attribute]
        known = codes != MISSING
        if not known.any():
            return np.zeros((len(codes), 1))
        if points is None:
            commonest = np.argsort(-np.bincount(codes[known]), kind="stable")[:_MOST_INDICATORS]
            values = (codes[:, None] == commonest) / np.sqrt(2)
        else:
            values = points[codes][:, None]
        values = np.ldexp(values, exponent)
        return np.where(known[:, None], values, values[known].mean(axis=0))


class _Watchful(np.random.RandomState):
    """k-means++ draws numbers for each centre, which is the only place at which to stop it."""

    def uniform(self, *arguments: Any, **options: Any) -> Any:
        checkpoint()
        return super().uniform(*arguments, **options)


def _by_whole_rounds(points: Array, count: int) -> Indices:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    rounds, centres = min(_WORK_AT_ONCE // (points.size * count), _MOST_ROUNDS), "k-means++"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct rows than classes
        for _ in range(_MOST_ROUNDS // rounds):
            checkpoint()
            means = KMeans(
                count, init=centres, n_init=1, max_iter=rounds, random_state=_Watchful(0)
            )
            centres = means.fit(points).cluster_centers_
            if means.n_iter_ < rounds:
                break
    return means.labels_


def _by_slices_of_points(points: Array, count: int) -> Indices:
    """Lloyd's rounds where even one takes too long, since `KMeans` cannot be stopped within it."""
    from sklearn.cluster import kmeans_plusplus
    from sklearn.metrics import pairwise_distances_argmin

    points = points - points.mean(axis=0)
    centres = kmeans_plusplus(points, count, random_state=_Watchful(0))[0]
    step = 1 + _WORK_AT_ONCE // 2 // (count * (points.shape[1] + _PICKING))
    labels = np.empty(len(points), np.intp)
    settled = 1e-4 * points.var(axis=0).mean()  # the tolerance of `KMeans`
    moved = np.inf
    for _ in range(_MOST_ROUNDS + 1):
        for start in range(0, len(points), step):
            checkpoint()
            part = slice(start, start + step)
            labels[part] = pairwise_distances_argmin(points[part], centres)
        if moved <= settled:
            break
        sizes = np.bincount(labels, minlength=count)[:, None]
        sums = np.column_stack([np.bincount(labels, column, count) for column in points.T])
        means = np.divide(sums, sizes, out=centres.copy(), where=sizes > 0)
        centres, moved = means, np.square(means - centres).sum()
    return labels
