"""Objects as boxes.

An attribute gives each value a span on one or more axes, and a missing cell the whole axis. The
distance between two spans is what the attribute adds to a pair's distance. Equality, tolerance,
dominance, Jaccard similarity and the three metrics all take this one form.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.vectors import larger, smaller
from minreduct.relations.objects import Objects
from minreduct.support.bits import Array, Indices
from minreduct.support.runtime import checkpoint

WIDEST = 0
"""The `power` of a distance that is the largest over the axes, not a sum."""


class Axis(NamedTuple):
    """A span for each of a column's levels."""

    lo: Array
    hi: Array
    cap: float = 1.0
    """The most that the axis adds to a distance."""
    one_sided: bool = False
    """The axis adds to the distance from x to y only if x lies above y."""
    missing: tuple[float, float] = (-np.inf, np.inf)

    @classmethod
    def labels(cls, count: int) -> "Axis":
        """Different values are one apart."""
        points = np.arange(count)
        return cls(points, points)

    @classmethod
    def blind(cls, count: int) -> "Axis":
        """No value is apart from any other."""
        return cls(np.zeros(count), np.zeros(count))

    @classmethod
    def ranked(cls, lo: Array, hi: Array) -> "Axis":
        """Spans that are one apart unless they meet. Only the order of their ends is kept."""
        ranks = np.unique(np.concatenate([lo, hi]), return_inverse=True)[1]
        return cls(ranks[: len(lo)], ranks[len(lo) :])


class Geometry(NamedTuple):
    """The objects' spans, `lo[axis, object]`. A distance past `threshold` tells a pair apart."""

    lo: Array
    hi: Array
    owner: Indices
    """The attribute of each axis."""
    cap: Array
    down: Array
    """How far x's span is stretched down (nothing or without end); likewise `up`."""
    up: Array
    power: int
    """1 sums the distances, 2 sums their squares, and `WIDEST` takes the largest."""
    threshold: float
    separation: Array
    """The least that an axis adds for two objects whose values differ."""
    symmetric: bool = True
    """The order of a pair matters neither to the axes nor to any criterion."""

    @classmethod
    def of(
        cls,
        objects: Objects,
        axes: Sequence[Sequence[Axis]],
        power: int | None = None,
        radius: float = 0.5,
    ) -> "Geometry":
        """With a `power`, distances add up as in that p-norm. Without, any distance tells a pair
        apart."""
        flat = [(attribute, axis) for attribute, its in enumerate(axes) for axis in its]
        real = np.float32 if power is None else np.float64  # ranks are exact in single precision
        lo, hi = np.empty((2, len(flat), len(objects)), real)
        cap, separation = np.array([axis.cap for _, axis in flat], real), np.zeros(len(flat), real)
        for place, (attribute, axis) in enumerate(flat):
            checkpoint()
            ends = np.empty((len(axis.lo) + 1, 2), real)
            ends[0], ends[1:, 0], ends[1:, 1] = axis.missing, axis.lo, axis.hi
            missing = _look_up(objects.codes(attribute), ends, lo[place], hi[place])
            if not (missing or axis.one_sided):
                separation[place] = (ends[2:, 0] - ends[1:-1, 1]).min(initial=cap[place])
        owner = np.array([attribute for attribute, _ in flat], np.intp)
        up = np.array([np.inf if axis.one_sided else 0 for _, axis in flat], real)
        return cls(
            lo,
            hi,
            owner,
            cap,
            np.zeros_like(up),
            up,
            1 if power is None else power,
            radius ** (power or 1),
            separation.clip(0) ** (power or 1),
        )

    @property
    def width(self) -> int:
        return int(self.owner[-1]) + 1

    def reversed(self) -> "Geometry":
        return self._replace(down=self.up, up=self.down)

    def grouped(self, group_of: Indices) -> "Geometry":
        """The same axes, each owned by its attribute's group."""
        order = np.argsort(group_of[self.owner], kind="stable")
        names = "lo", "hi", "cap", "down", "up", "separation"
        by_axis = {name: getattr(self, name)[order] for name in names}
        return self._replace(owner=group_of[self.owner[order]], **by_axis)

    def neighbours(self, x: int) -> Indices:
        """The objects that all attributes together do not tell x from, found by trying each."""
        distances = np.zeros(self.lo.shape[1], self.lo.dtype)
        _measure(self, x, distances)
        return np.flatnonzero(distances <= self.threshold)

    def distances(self, xs: Indices, ys: Indices) -> Array:
        """What each attribute adds for each pair, as `distances[pair, attribute]`."""
        lo, hi = self.lo, self.hi
        above = lo.take(xs, axis=1) - self.down[:, None] - hi.take(ys, axis=1)
        below = lo.take(ys, axis=1) - self.up[:, None] - hi.take(xs, axis=1)
        distances = np.maximum(above, below, out=above).clip(0, self.cap[:, None], out=above)
        if self.power == 2:
            distances *= distances
        if len(distances) > self.width:
            join = np.maximum if self.power == WIDEST else np.add
            distances = join.reduceat(distances, np.searchsorted(self.owner, np.arange(self.width)))
        return distances.T


@inline
def widened(total: Any, x_lo: Any, x_hi: Any, y_lo: Any, y_hi: Any, cap: Any, power: int) -> Any:
    """A pair's total distance, with one more axis. It takes numbers or vectors."""
    distance = smaller(larger(larger(x_lo - y_hi, y_lo - x_hi), np.float32(0)), cap)
    if power == WIDEST:
        return larger(total, distance)
    return total + (distance * distance if power == 2 else distance)


@kernel
def _look_up(codes: Array, ends: Array, lo: Array, hi: Array) -> bool:
    """Write each object's span, and say whether any cell is missing."""
    missing = False
    for place in range(len(codes)):
        code = np.uint64(codes[place] + 1)
        lo[place], hi[place] = ends[code, 0], ends[code, 1]
        missing |= code == 0
    return missing


@kernel
def _measure(geometry: Geometry, x: int, distances: Array) -> None:
    for axis in range(len(geometry.owner)):
        lo, hi, cap = geometry.lo[axis], geometry.hi[axis], geometry.cap[axis]
        x_lo, x_hi = lo[x] - geometry.down[axis], hi[x] + geometry.up[axis]
        for y in range(len(distances)):
            distances[y] = widened(distances[y], x_lo, x_hi, lo[y], hi[y], cap, geometry.power)
