"""A neighborhood radius that suits a table."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from minreduct.relations.decisions import Decisions
from minreduct.relations.objects import Objects
from minreduct.relations.relation import NOBODY
from minreduct.relations.spatial.boxes import WIDEST, Axis, Geometry
from minreduct.relations.spatial.grid import Grid
from minreduct.relations.spatial.query import Query
from minreduct.relations.spatial.tree import build_tree
from minreduct.support.bits import Array, Indices, mask_of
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
    limits = {2 * LARGEST, _FAR}
    if len(objects) > 4 * _SCOUTS:
        query = rivals_within(2 * LARGEST)
        seen = _to_nearest(query, query.tree.members[:: len(objects) // _SCOUTS])
        limits.add(float(np.clip(np.percentile(seen, 2 * _PERCENTILE), SMALLEST, 2 * LARGEST)))
    distances, far = np.full(len(objects), _FAR), everyone
    needed = (len(table) - 1) * _PERCENTILE // 100 + 1
    for limit in sorted(limits):
        query = rivals_within(limit)
        far = query.tree.members[mask_of(far, len(objects))[query.tree.members]]
        distances[far] = _to_nearest(query, far)
        far = far[distances[far] == _FAR]
        found = len(table) - objects.counts[far].sum()
        if found > needed or (limit == 2 * LARGEST and found < needed):
            break
    percentile = np.percentile(distances[objects.of_row], _PERCENTILE)
    return float(np.clip(percentile / 2, SMALLEST, LARGEST))


def _to_nearest(query: Query, xs: Indices) -> Array:
    """Each object's distance to the nearest neighbour that the query finds."""
    geometry, ys, totals = query.geometry, query.nearest(xs), np.full(len(xs), _FAR)
    found = np.flatnonzero(ys != NOBODY)
    for part in np.array_split(found, 1 + len(found) * len(geometry.owner) // _DISTANCES_AT_ONCE):
        checkpoint()
        distances = geometry.distances(xs[part], ys[part])
        if geometry.power == WIDEST:
            totals[part] = distances.max(axis=1)
        else:
            totals[part] = distances.sum(axis=1) ** (1 / geometry.power)
    return totals
