"""Ruling objects out by matrix products, on many Euclidean axes where a tree cannot.

The products give only lower bounds, with room for any rounding. Whatever they leave is searched
exactly, so they change no verdict.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import kernel
from minreduct.compiled.vectors import larger, load
from minreduct.compiled.words import ALL, ONE, lowest
from minreduct.relations.objects import first_alike
from minreduct.relations.relation import NOBODY
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import Geometry
from minreduct.relations.spatial.query import Query
from minreduct.support.bits import Array, Indices
from minreduct.support.runtime import checkpoint, spread

_FEWEST_AXES, _FEWEST_OBJECTS = 48, 4096
"""With fewer of either, the tree is quick enough that a trial of it would not pay."""
_SAMPLE = 4096
"""Pairs: enough to see a share of one in 300."""
_SCOUTS = 128
"""Objects on which the tree is tried."""
_MOST_KINDS = 256
"""Of marks. Each takes products of its own, which are slow if small."""
_BLOCK = 512
"""Objects on each side of one product, whose 1 MB then stays in the cache."""
_LARGEST = 1e15
"""In radii. Sums of the squares of larger coordinates could overflow in single precision."""
_LANES = 64
"""Products that are compared at once: the answer is one word."""


class _Minima(NamedTuple):
    """The least product of each row, or of each column, and where in it that lies."""

    value: Array
    """It runs on past the last, since it is read `_LANES` at a time."""
    place: Indices

    @classmethod
    def none(cls, count: int) -> "_Minima":
        return cls(np.full(count + _LANES, np.inf, np.float32), np.zeros(count, np.intp))


def bitmaps_fail(geometry: Geometry, axes: Indices, among: Indices) -> bool:
    """Whether, on a large table, over one pair in 300 is near on each axis alone.

    About there, on 100 normal columns, measuring those takes as long as the products do.
    """
    if geometry.power != 2 or len(axes) < _FEWEST_AXES or len(among) < _FEWEST_OBJECTS:
        return False
    xs, ys = among[np.random.default_rng(0).integers(len(among), size=(2, _SAMPLE))]
    for axis in axes.tolist():
        lo, hi = geometry.lo[axis], geometry.hi[axis]
        near = np.maximum(lo[xs] - hi[ys], lo[ys] - hi[xs]) <= 1.1 * geometry.threshold**0.5
        xs, ys = xs[near], ys[near]  # the tenth more stands for a zone's width
        if 300 * len(xs) <= _SAMPLE:
            return False
    return True


def tree_fails(query: Query) -> bool:
    """Whether a search for a first neighbour looks at over a quarter of the members."""
    members = query.tree.members
    scouts = members[:: 1 + len(members) // _SCOUTS]
    return 4 * query.pairs_looked_at(scouts) > len(scouts) * len(members)


def least_distances(
    geometry: Geometry, axes: Indices, required: RequiredPairs, among: Indices
) -> tuple[Array, Indices]:
    """For each of some objects, at most its squared distance to any of them that it is in a
    required pair with; and the one of those that seems nearest, or `NOBODY`."""
    kinds = first_alike(np.hstack([required.marks[among], required.forbidden[among]]).T)
    heads = np.unique(kinds)
    least, partner = np.full(len(among), np.inf), np.full(len(among), NOBODY)
    if len(heads) > _MOST_KINDS:
        return np.zeros(len(among)), partner

    def lower(xs: Indices, ys: Indices, minima: _Minima) -> None:
        better = np.flatnonzero(minima.value[: len(xs)] < least[xs])
        least[xs[better]] = minima.value[better]
        partner[xs[better]] = among[ys[minima.place[better]]]

    left, right = _factors(geometry, axes, among)
    for head in heads.tolist():
        one, own = np.full(len(among), among[head]), np.flatnonzero(kinds == head)
        bound = required.binds(one, among) | required.binds(among, one)
        if bound[head]:
            least[own] = 0
        others = np.flatnonzero(bound & (kinds > head))
        step = 8 * _BLOCK
        parts = [own[start : start + step] for start in range(0, len(own), step)]
        minima = spread(partial(_minima, left, right[others]), parts if len(others) else [])
        for part, (by_row, by_column) in zip(parts, minima, strict=False):
            lower(part, others, by_row)
            lower(others, part, by_column)
    return (least * geometry.threshold).clip(0), partner


def _factors(geometry: Geometry, axes: Indices, among: Indices) -> tuple[Array, Array]:
    """A row of one times a row of the other is just under a squared distance, in radii.

    Axes with missing cells, and labels, are left out, which only lowers it.
    """
    columns, radius = [], geometry.threshold**0.5
    for axis in axes.tolist():
        checkpoint()
        points = geometry.lo[axis].take(among)
        least, most = float(points.min()), float(points.max())
        fits = most - least <= min(geometry.cap[axis], _LARGEST * radius)
        if fits and (points == geometry.hi[axis].take(among)).all():
            centre = least + (points - least).mean()
            columns.append(((points - centre) / radius).astype(np.float32))
    points = np.array(columns, np.float32).reshape(len(columns), len(among))
    # Each of the k + 2 terms of a product adds a rounding error of at most 2^-24 of the two
    # squared norms' sum, doubled. So do the coordinates. This takes off twice all that.
    norms = np.square(points).sum(axis=0, dtype=np.float64) * (1 - (len(points) + 8) * 2.0**-22)
    ones = np.ones(len(among), np.float32)
    left, right = [*points, norms, ones], [*(-2 * points), ones, norms]
    return np.array(left, np.float32).T.copy(), np.array(right, np.float32).T.copy()


def _minima(left: Array, right: Array, rows: Indices) -> tuple[_Minima, _Minima]:
    """The least product in each of some rows, and in each column."""
    left, room = left[rows], np.empty(_BLOCK**2 + _LANES, np.float32)
    by_row, by_column = _Minima.none(len(left)), _Minima.none(len(right))
    for column in range(0, len(right), _BLOCK):
        checkpoint()
        for row in range(0, len(left), _BLOCK):
            one, other = left[row : row + _BLOCK], right[column : column + _BLOCK].T
            products = room[: len(one) * other.shape[1]].reshape(len(one), -1)
            _note_minima(np.matmul(one, other, out=products), row, column, by_row, by_column)
    return by_row, by_column


@kernel
def _note_minima(
    products: Array, row: int, column: int, by_row: _Minima, by_column: _Minima
) -> None:
    """Take in a block of products that begins at a row and a column. Few are new minima."""
    height, width = products.shape
    for x in range(row, row + height):
        for start in range(0, width, _LANES):
            values = load(products, (x - row) * width + start, _LANES)
            news = values <= larger(load(by_column.value, column + start, _LANES), by_row.value[x])
            news &= ALL >> np.uint64(64 - min(width - start, _LANES))
            while news:
                y = column + start + lowest(news)
                value, news = products[x - row, y - column], news & (news - ONE)
                if value < by_row.value[x]:
                    by_row.value[x], by_row.place[x] = value, y
                if value < by_column.value[y]:
                    by_column.value[y], by_column.place[y] = value, x
