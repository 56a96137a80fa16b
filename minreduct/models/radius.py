"""A neighborhood radius that suits a table."""

from collections.abc import Sequence

import numpy as np

from minreduct.relations.decisions import Decisions
from minreduct.relations.objects import Objects
from minreduct.relations.relation import NOBODY
from minreduct.relations.spatial.boxes import WIDEST, Axis, Geometry
from minreduct.relations.spatial.grid import Grid
from minreduct.relations.spatial.query import Query
from minreduct.relations.spatial.tree import build_tree
from minreduct.table import Table

SMALLEST, LARGEST = 0.01, 0.15
_PERCENTILE = 10
_DISTANCES_AT_ONCE = 1 << 20


def automatic_radius(table: Table, axes: Sequence[Sequence[Axis]], power: int) -> float:
    """Half the 10th percentile of the rows' distances to the nearest row of another class.

    Nine rows in ten then lie in the positive region with room to spare.
    """
    assert table.target is not None
    objects, classes = Objects(table.columns, len(table)), len(table.target.levels)
    decisions = Decisions(objects, table.target.codes.astype(np.intp), classes, False, False)
    geometry = Geometry.of(objects, axes, power, 2 * LARGEST)
    rival_distances = np.full(len(objects), 1e6)
    needed = (len(table) - 1) * _PERCENTILE // 100 + 1
    # Only the nearest tenth matters, so the search widens only until that is in hand.
    far = everyone = np.arange(len(objects))
    for limit in 2 * SMALLEST, 0.08, 2 * LARGEST, 1e6:
        within = geometry._replace(threshold=limit ** (power or 1))
        grid = Grid.of(within)
        tree = build_tree(within, grid, np.flatnonzero(grid.telling), everyone, decisions.up)
        far = tree.members[np.isin(tree.members, far)]
        nearest = Query(within, grid, tree, decisions.not_up).nearest(far)
        xs, ys, far = far[nearest != NOBODY], nearest[nearest != NOBODY], far[nearest == NOBODY]
        step = 1 + _DISTANCES_AT_ONCE // len(axes)
        for start in range(0, len(xs), step):
            part = slice(start, start + step)
            distances = geometry.distances(xs[part], ys[part])
            total = (
                distances.max(axis=1) if power == WIDEST else distances.sum(axis=1) ** (1 / power)
            )
            rival_distances[xs[part]] = total
        found = len(table) - objects.counts[far].sum()
        if found > needed or (limit == 2 * LARGEST and found < needed):
            break
    percentile = np.percentile(rival_distances[objects.of_row], _PERCENTILE)
    return float(np.clip(percentile / 2, SMALLEST, LARGEST))
