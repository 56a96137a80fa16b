"""Comparing pairs on thousands of few-valued attributes, where reading each axis would be slow."""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import kernel
from minreduct.relations.spatial.grid import Grid
from minreduct.support.bits import Array, Indices, Mask


class ZoneRows(NamedTuple):
    """A grid whose axes are all crisp, laid out so that an object's zones lie together."""

    zone: Array
    """`zone[object, axis]`."""
    askers: Array
    """As the grid's, by zone and then by axis."""

    @classmethod
    def of(cls, grid: Grid) -> "ZoneRows":
        askers = grid.askers[:, : grid.zone_count.max()].T
        return cls(np.ascontiguousarray(grid.zone.T), np.ascontiguousarray(askers, np.uint32))

    def apart(self, xs: Indices, ys: Indices) -> Mask:
        """For each pair and axis, whether the axis tells x from y."""
        apart = np.empty((len(xs), self.zone.shape[1]), np.bool_)
        _compare(self, np.array(xs, np.intp), np.array(ys, np.intp), apart)
        return apart


@kernel
def _compare(rows: ZoneRows, xs: Array, ys: Array, apart: Array) -> None:
    for pair in range(len(xs)):
        x_zones, y_zones, flags = rows.zone[xs[pair]], rows.zone[ys[pair]], apart[pair]
        for axis in range(len(flags)):
            flags[axis] = rows.askers[y_zones[axis], axis] >> x_zones[axis] & 1 == 0
