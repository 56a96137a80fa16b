"""The fuzzy positive region: each row is in it as far as its nearest rival is away, up to 1."""

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.cover.constraints import NEED
from minreduct.cover.partial.measure import SoftRows
from minreduct.measures.distances import widen_all
from minreduct.measures.rivals import RivalMeasure
from minreduct.measures.rooms import NEAREST
from minreduct.models.model import TOLERANCE
from minreduct.relations.decisions import Decisions, contradictions
from minreduct.relations.relation import NOBODY, Pairs, Relation
from minreduct.relations.spatial.boxes import Geometry
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import lazy, spread

_CELLS_PER_SLICE = 1 << 26
"""Pairs times axes: about a hundredth of a second."""
_MIXED = -1
_NONE = np.empty(0, np.intp)


class Memberships(RivalMeasure):
    """The sum of the memberships of the rows of the `counted` objects; by default, of all."""

    counting = NEAREST

    def __init__(self, relation: Relation, decisions: Decisions, counted: Mask | bool = True):
        self.relation, self.required = relation, contradictions(decisions, False)
        objects = relation.objects
        self.labels = decisions.of_object.astype(np.int64)
        self.labels[objects.of_row[decisions.dissenting_rows]] = _MIXED
        self.counts = objects.counts * counted * (self.labels != _MIXED)
        self.tolerance = TOLERANCE * len(objects.of_row)
        self.effort = 50_000 + len(objects) ** 2

    @lazy
    def full(self) -> Array:
        """Each object's membership under all attributes."""
        return self.nearest(np.ones(self.relation.geometry.width, np.bool_))[0][0]

    @lazy
    def weights(self) -> Array:
        return np.asarray(self.counts * self.full)

    @lazy
    def ceiling(self) -> float:
        return float(self.weights.sum())

    def nearest(self, chosen: Mask, attributes: Indices = _NONE) -> tuple[Array, Indices]:
        """The memberships, as they are and with each attribute added; and the nearest rivals."""
        geometry, count = self.relation.geometry, len(self.labels)
        axes, xs = np.flatnonzero(chosen[geometry.owner]), np.flatnonzero(self.counts)
        extras = np.searchsorted(geometry.owner, [attributes, attributes + 1])
        degrees, rivals = np.zeros((1 + len(attributes), count)), np.full(count, NOBODY)
        step = 1 + _CELLS_PER_SLICE // (count * (2 + len(axes) + 2 * len(attributes)))

        def measure(start: int) -> None:
            part, totals = xs[start : start + step], np.empty((2, count))
            _nearest(geometry, self.labels, axes, extras, part, totals, degrees, rivals)

        spread(measure, range(0, len(xs), step))
        return degrees, rivals

    def value(self, chosen: Mask) -> float:
        return float(self.counts @ self.nearest(chosen)[0][0])

    def judged(self, chosen: Mask) -> tuple[float, Pairs]:
        if chosen.all():
            nobody = np.full(len(self.labels), NOBODY)
            return 0.0, (nobody, nobody)
        (degrees,), rivals = self.nearest(chosen)
        short = degrees < self.full - TOLERANCE
        xs, ys = np.where(short, [np.arange(len(rivals)), rivals], NOBODY)
        return float(self.counts @ (self.full - degrees).clip(0)), (xs, ys)

    def losses(self, chosen: Mask, attributes: Indices) -> Array:
        degrees = self.nearest(chosen, attributes)[0][1:]
        return np.asarray((self.full - degrees).clip(0) @ self.counts)

    def reach(self) -> Array:
        return self.full

    def soft_rows(self, chosen: Mask) -> SoftRows:
        """What a rival lacks of a row's full distance is that row's excuse.

        Under the largest distance, only what an attribute has beyond the candidate's counts: the
        Benders cut of the p-median problem.
        """
        xs, ys = self.judged(chosen)[1]
        xs, ys = xs[xs != NOBODY], ys[xs != NOBODY]
        shares = np.ceil((self.relation.distances(xs, ys) / self.full[xs, None]).clip(0, 1) * NEED)
        reached = np.zeros(len(xs))
        if not self.adds_up:
            reached = shares[:, chosen].max(axis=1, initial=0).clip(0, NEED - 1)
        shares = (shares - reached[:, None]).clip(0).astype(np.uint8)
        needs = NEED - reached.astype(np.int64)
        return SoftRows(shares, needs, xs[:, None], self.weights[xs, None], graded=True)


@inline
def _least(distances: Array) -> float:
    """At most 1. Floats from 0 up are in the order of their bits, which the compiler vectorises."""
    bits, least = distances.view(np.int64), np.float64(1).view(np.int64)
    for y in range(len(bits)):
        least = min(least, bits[y] & 0x7FFFFFFFFFFFFFFF)
    return float(np.int64(least).view(np.float64))


@kernel
def _nearest(
    geometry: Geometry, labels: Array, axes: Array, extras: Array, xs: Array, totals: Array,
    degrees: Array, rivals: Array,
) -> None:  # fmt: skip
    """Each further attribute owns the axes from `extras[0]` up to `extras[1]`."""
    base, more = totals[0], totals[1]
    for x in xs:
        for y in range(len(base)):
            base[y] = 1.0 if labels[y] == labels[x] else 0.0
        for axis in axes:
            widen_all(geometry, axis, x, geometry.lo[axis], geometry.hi[axis], base)
        degrees[0, x] = least = _least(base)
        for y in range(len(base) if least < 1 else 0):
            if base[y] == least:
                rivals[x] = y
                break
        for extra in range(extras.shape[1]):
            for y in range(len(base)):
                more[y] = base[y]
            for axis in range(extras[0, extra], extras[1, extra]):
                widen_all(geometry, axis, x, geometry.lo[axis], geometry.hi[axis], more)
            degrees[1 + extra, x] = _least(more)
