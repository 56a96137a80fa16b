"""Distances between all pairs of objects, a slice at a time."""

from collections.abc import Iterator

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.relations.spatial.boxes import Geometry, widened
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import checkpoint

_PAIRS_AT_ONCE = 1 << 18
"""So that a slice's distances stay in the processor's cache."""
_CELLS_AT_ONCE = 1 << 26
"""Pairs times axes: about a hundredth of a second."""


def distance_tables(
    geometry: Geometry, chosen: Mask, xs: Indices, ys: Indices
) -> Iterator[tuple[slice, Array]]:
    """Slices of `xs`, each with its distances to all `ys`, in the units of the threshold.

    The slices are the same whatever is chosen.
    """
    axes = np.flatnonzero(chosen[geometry.owner])
    lo, hi = (np.ascontiguousarray(ends[np.ix_(axes, ys)]) for ends in (geometry.lo, geometry.hi))
    step = 1 + min(_PAIRS_AT_ONCE, _CELLS_AT_ONCE // len(geometry.owner)) // (len(ys) + 1)
    for start in range(0, len(xs), step):
        checkpoint()
        part = slice(start, start + step)
        table = np.zeros((len(xs[part]), len(ys)), lo.dtype)
        _fill_table(geometry, axes, np.array(xs[part], np.intp), lo, hi, table)
        yield part, table


@inline
def widen_all(geometry: Geometry, axis: int, x: int, lo: Array, hi: Array, totals: Array) -> None:
    """Add one axis to the distances from x to some spans."""
    x_lo = geometry.lo[axis, x] - geometry.down[axis]
    x_hi = geometry.hi[axis, x] + geometry.up[axis]
    cap, power = geometry.cap[axis], geometry.power
    for y in range(len(totals)):
        totals[y] = widened(totals[y], x_lo, x_hi, lo[y], hi[y], cap, power)


@kernel
def _fill_table(
    geometry: Geometry, axes: Array, xs: Array, lo: Array, hi: Array, table: Array
) -> None:
    for row in range(len(xs)):
        for place in range(len(axes)):
            widen_all(geometry, axes[place], xs[row], lo[place], hi[place], table[row])
