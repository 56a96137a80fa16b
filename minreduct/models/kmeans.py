"""Pseudo-labels from k-means."""

import warnings
from collections.abc import Sequence

import numpy as np

from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import checkpoint
from minreduct.table import MISSING, Table

_MOST_INDICATORS = 64
_MOST_ROUNDS = 300
_WORK_AT_ONCE = 1 << 30


class Clusters:
    """Seeded k-means over some attributes, with as many clusters as there are classes.

    A missing cell stands at its column's mean. Labels become indicators, one apart; beyond the
    commonest 64 of a column, they share none.
    """

    def __init__(self, table: Table, positions: Sequence[Array | None]) -> None:
        self._table, self._positions = table, positions

    def __call__(self, chosen: Mask) -> Indices:
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning

        table = self._table
        if table.target is None or not chosen.any():
            return np.zeros(len(table), np.intp)
        points = np.hstack(list(map(self._coordinates, np.flatnonzero(chosen).tolist())))
        classes = len(table.target.levels)
        rounds = int(np.clip(_WORK_AT_ONCE // (points.size * classes), 2, _MOST_ROUNDS))
        centres = "k-means++"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct rows than classes
            for _ in range(_MOST_ROUNDS // rounds):
                checkpoint()
                means = KMeans(classes, init=centres, n_init=1, max_iter=rounds, random_state=0)
                centres = means.fit(points).cluster_centers_
                if means.n_iter_ < rounds:
                    break
        return means.labels_

    def _coordinates(self, attribute: int) -> Array:
        codes, points = self._table.columns[attribute].codes, self._positions[attribute]
        known = codes != MISSING
        if not known.any():
            return np.zeros((len(codes), 1))
        if points is None:
            commonest = np.argsort(-np.bincount(codes[known]), kind="stable")[:_MOST_INDICATORS]
            values = (codes[:, None] == commonest) / np.sqrt(2)
        else:
            values = points[codes][:, None]
        return np.where(known[:, None], values, values[known].mean(axis=0))
