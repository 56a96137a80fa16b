"""A neighborhood radius that suits a table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from minreduct.relations.decisions import Decisions, contradictions
from minreduct.relations.objects import Objects
from minreduct.relations.relation import NOBODY
from minreduct.relations.spatial.boxes import WIDEST, Axis, Geometry
from minreduct.relations.spatial.grid import Grid
from minreduct.relations.spatial.products import bitmaps_fail, least_distances, tree_fails
from minreduct.relations.spatial.query import Query
from minreduct.relations.spatial.tree import build_tree
from minreduct.support.bits import Array, Indices
from minreduct.support.runtime import checkpoint
from minreduct.table import Table

SMALLEST, LARGEST = 0.01, 0.15
"""The range of the radius. The largest is the model's default."""
_PERCENTILE = 10
_FAR = 1e6
"""Stands for the distance of an object with no rival in sight."""
_SCOUTS = 512
"""Objects that show how far to look. Of so many, twice the percentile is a safe margin."""
_DISTANCES_AT_ONCE = 1 << 20
"""Pairs times axes: 8 MB."""


def automatic_radius(table: Table, axes: Sequence[Sequence[Axis]], power: int) -> float:
    """Half the 10th percentile of the rows' distances to the nearest row of another class.

    Nine rows in ten then lie in the positive region with room to spare.
    """
    assert table.target is not None
    objects, classes = Objects(table.columns, len(table)), len(table.target.levels)
    decisions = Decisions(objects, table.target.codes.astype(np.intp), classes, False, False)
    geometry, everyone = Geometry.of(objects, axes, power), np.arange(len(objects))

    @cache
    def rivals_within(limit: float) -> Query:
        within = geometry._replace(threshold=limit ** (power or 1))
        grid = Grid.of(within)
        tree = build_tree(within, grid, np.flatnonzero(grid.telling), everyone, decisions.up)
        return Query(within, grid, tree, decisions.not_up)

    # Only the nearest tenth matters, so the search widens only until that is in hand.
    limits, at_least = {2 * LARGEST, _FAR}, np.zeros(len(objects))
    distances = np.full(len(objects), _FAR)
    needed = (len(table) - 1) * _PERCENTILE // 100 + 1
    if len(objects) > 4 * _SCOUTS:
        query = rivals_within(2 * LARGEST)
        seen = _to_nearest(query, query.tree.members[:: len(objects) // _SCOUTS])
        guess = _within_range(np.percentile(seen, 2 * _PERCENTILE))
        nearer = replace(query, geometry=geometry._replace(threshold=guess ** (power or 1)))
        every_axis, required = np.arange(len(axes)), contradictions(decisions, sift=False)
        if bitmaps_fail(nearer.geometry, every_axis, everyone) and tree_fails(nearer):
            squares, rivals = least_distances(nearer.geometry, every_axis, required, everyone)
            at_least, at_most = squares**0.5, _between(geometry, everyone, rivals)
            # Of a distance that is surely below the percentile, the exact value does not matter.
            below = at_most < np.sort(at_least[objects.of_row])[needed - 1]
            distances[below] = at_most[below]
            limits.add(_within_range(np.percentile(at_least, _PERCENTILE + 1)))
        limits.add(guess)
    for limit in sorted(limits):
        if (asking := (distances == _FAR) & (at_least <= limit)).any():
            query = rivals_within(limit)
            xs = query.tree.members[asking[query.tree.members]]
            distances[xs] = _to_nearest(query, xs)
        found = objects.counts @ (distances < _FAR)
        if found > needed or (limit == 2 * LARGEST and found < needed):
            break
    percentile = np.percentile(distances[objects.of_row], _PERCENTILE)
    return float(np.clip(percentile / 2, SMALLEST, LARGEST))


def _within_range(distance: float) -> float:
    return float(np.clip(distance, SMALLEST, 2 * LARGEST))


def _to_nearest(query: Query, xs: Indices) -> Array:
    """Each object's distance to the nearest neighbour that the query finds."""
    return _between(query.geometry, xs, query.nearest(xs))


def _between(geometry: Geometry, xs: Indices, ys: Indices) -> Array:
    totals, found = np.full(len(xs), _FAR), np.flatnonzero(ys != NOBODY)
    for part in np.array_split(found, 1 + len(found) * len(geometry.owner) // _DISTANCES_AT_ONCE):
        checkpoint()
        distances = geometry.distances(xs[part], ys[part])
        if geometry.power == WIDEST:
            totals[part] = distances.max(axis=1)
        else:
            totals[part] = distances.sum(axis=1) ** (1 / geometry.power)
    return totals
