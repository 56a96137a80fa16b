"""Each axis divided into a few zones, so that one bit can say whether two spans may be near."""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import kernel
from minreduct.compiled.words import ZERO, bit
from minreduct.relations.spatial.boxes import Geometry, widened
from minreduct.support.bits import Array, Indices, Mask, Words
from minreduct.support.runtime import checkpoint

ZONES = 32
"""One for missing cells and 31 of equal width. The bitmaps then take at most 4 bytes a span."""
SPANS_PER_SLICE = 1 << 23
"""Tens of milliseconds of work between two checkpoints."""


class Grid(NamedTuple):
    """A span's zone goes by its low end. An axis's zones are numbered without any empty one."""

    zone: Array
    """`zone[axis, object]`."""
    zone_count: Indices
    lo: Array
    """`lo[axis, zone]` to `hi[axis, zone]` encloses the spans of a zone."""
    hi: Array
    askers: Words
    """`askers[axis, zone]` has a bit for each zone that may have neighbours in this one."""
    crisp: Mask
    """On these axes the zones say all: two spans are told apart, or add no distance."""
    telling: Mask
    """The axes that may add to some distance."""

    @classmethod
    def of(cls, geometry: Geometry) -> "Grid":
        axes, count = geometry.lo.shape
        real = geometry.lo.dtype
        grid = cls(
            zone=np.empty((axes, count), np.uint8),
            zone_count=np.zeros(axes, np.intp),
            lo=np.zeros((axes, ZONES), real),
            hi=np.zeros((axes, ZONES), real),
            askers=np.zeros((axes, ZONES), np.uint64),
            crisp=np.empty(axes, np.bool_),
            telling=np.empty(axes, np.bool_),
        )
        step = 1 + SPANS_PER_SLICE // (count + ZONES**2)
        for first in range(0, axes, step):
            checkpoint()
            _divide_axes(geometry, grid, first, min(first + step, axes), np.empty(ZONES, np.intp))
        return grid


@kernel
def _divide_axes(geometry: Geometry, grid: Grid, first: int, last: int, numbers: Array) -> None:
    for axis in range(first, last):
        lo, hi, zones = geometry.lo[axis], geometry.hi[axis], grid.zone[axis]
        zone_lo, zone_hi = grid.lo[axis], grid.hi[axis]
        least, most = np.inf, -np.inf
        for x in range(len(lo)):
            finite = abs(lo[x]) < np.inf
            least, most = (
                min(least, lo[x] if finite else np.inf),
                max(most, lo[x] if finite else -np.inf),
            )
        # Halves keep a difference from overflowing.
        scale = (ZONES - 2) / max(0.5 * most - 0.5 * least, 1e-300)
        for x in range(len(lo)):
            zones[x] = int(1.5 + (0.5 * lo[x] - 0.5 * least) * scale) if abs(lo[x]) < np.inf else 0

        count, crisp = 0, True
        for zone in range(ZONES):
            numbers[zone] = -1
        for x in range(len(lo)):
            number = numbers[zones[x]]
            if number < 0:
                numbers[zones[x]] = number = count
                zone_lo[number], zone_hi[number], count = lo[x], hi[x], count + 1
            place = zones[x] = np.uint8(number)
            if not crisp or (lo[x] != zone_lo[place]) | (hi[x] != zone_hi[place]):
                zone_lo[place] = min(zone_lo[place], lo[x])
                zone_hi[place], crisp = max(zone_hi[place], hi[x]), False

        telling, cap = not crisp, geometry.cap[axis]
        for asker in range(count):
            x_lo, x_hi = zone_lo[asker] - geometry.down[axis], zone_hi[asker] + geometry.up[axis]
            for zone in range(count):
                # Rounding is monotone, so no pair of these two zones comes out nearer than this.
                nearest = widened(
                    0.0, x_lo, x_hi, zone_lo[zone], zone_hi[zone], cap, geometry.power
                )
                grid.askers[axis, zone] |= bit(asker) if nearest <= geometry.threshold else ZERO
                crisp &= not 0 < nearest <= geometry.threshold
                telling |= nearest > 0
        grid.zone_count[axis], grid.crisp[axis], grid.telling[axis] = count, crisp, telling
