"""Trying every attribute on the pairs that are left, a vector of pairs at a time."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.vectors import load, store
from minreduct.compiled.words import ZERO, bit, popcount
from minreduct.relations.relation import Pairs
from minreduct.relations.spatial.boxes import Geometry, widened
from minreduct.relations.spatial.grid import SPANS_PER_SLICE
from minreduct.relations.spatial.query import Query
from minreduct.relations.spatial.tree import HI, LO
from minreduct.support.bits import Array, Indices, Mask, Words, unpack
from minreduct.support.runtime import checkpoint, spread

_TILE = 32
"""Half a word of hits, and two to four of the widest vectors."""
_HITS_AT_ONCE = 1 << 14
"""Their tiles' distances take at most 8 MB."""


class Tiles(NamedTuple):
    """Pairs of objects. A tile pairs one object with some of a run of `_TILE` others."""

    objects: Indices
    """The runs, one after another, and then the single objects."""
    in_runs: int
    """How many of them are in the runs."""
    single: Indices
    """For each tile, the place of its one object."""
    run: Indices
    """For each tile, the place where its run begins."""
    paired: Words
    """For each tile, a bit for each object of its run."""

    @classmethod
    def of(cls, query: Query) -> Iterator["Tiles"]:
        """The pairs that a query finds among its tree's members, in batches."""
        for found in query.hits(_HITS_AT_ONCE):
            halves = np.ascontiguousarray(found["hits"]).view(np.uint32)
            taken = np.flatnonzero(halves)
            starts, run = np.unique(found["start"][taken // 2] + taken % 2 * _TILE, False, True)
            askers, single = np.unique(found["asker"][taken // 2], False, True)
            places = np.append(starts[:, None] + np.arange(_TILE), askers)
            objects = query.tree.members.take(places, mode="clip")
            in_runs, paired = _TILE * len(starts), halves[taken].astype(np.uint64)
            yield cls(objects, in_runs, in_runs + single, run * _TILE, paired)

    def pairs(self, batch: int) -> Iterator[Pairs]:
        """The same pairs, spelled out, at most `batch` at a time."""
        tile, lane = np.nonzero(unpack(self.paired[:, None], _TILE))
        xs, ys = self.objects[self.single[tile]], self.objects[self.run[tile] + lane]
        for start in range(0, len(xs), batch):
            checkpoint()
            yield xs[start : start + batch], ys[start : start + batch]


def left_after_each(
    query: Query, chosen: Mask, summed: bool, live: Indices
) -> tuple[Mask, Indices]:
    """Were each attribute added: which `live` objects would still be in one of the query's pairs,
    and how many ordered pairs would be told apart."""
    geometry, unsettled = query.geometry, np.zeros((len(chosen), len(live)), np.bool_)
    parted = np.zeros(len(chosen), np.intp)
    first_axis = np.searchsorted(geometry.owner, np.arange(len(chosen) + 1))
    real, others = geometry.lo.dtype, np.flatnonzero(~chosen)

    def attempt(tiles: Tiles, so_far: Array, places: Indices, attributes: Indices) -> None:
        most_axes = (first_axis[attributes + 1] - first_axis[attributes]).max()
        spans = np.empty((most_axes, 2, len(tiles.objects)), real)
        staying = np.empty(len(tiles.objects), np.uint64)
        _try_attributes(
            geometry, first_axis, attributes, tiles, so_far, spans, staying, places, unsettled,
            parted,
        )  # fmt: skip

    for tiles in Tiles.of(query):
        # Where any distance tells a pair apart, those that are left have none so far.
        axes = np.flatnonzero(chosen[geometry.owner] & summed)
        so_far = np.zeros((len(tiles.run) if len(axes) else 1, _TILE), real)
        for axis in axes.tolist():
            checkpoint()
            _add_axis(geometry, axis, tiles, so_far, np.empty((1, 2, len(tiles.objects)), real))
        step = 1 + SPANS_PER_SLICE // (len(tiles.run) + len(tiles.objects) + 1)
        parts = [others[start : start + step] for start in range(0, len(others), step)]
        spread(partial(attempt, tiles, so_far, np.searchsorted(live, tiles.objects)), parts)
    return unsettled, parted * (2 if geometry.symmetric else 1)


@inline
def _gather(geometry: Geometry, axis: int, objects: Array, spans: Array) -> None:
    lo, hi = geometry.lo[axis], geometry.hi[axis]
    for place in range(len(objects)):
        x = np.uint64(objects[place])
        spans[LO, place], spans[HI, place] = lo[x], hi[x]


@inline
def _widened_tile(
    total: Array, geometry: Geometry, axis: int, spans: Array, single: np.uint64, run: int
) -> Array:
    x_lo, x_hi = spans[LO, single] - geometry.down[axis], spans[HI, single] + geometry.up[axis]
    lo, hi = load(spans, run, _TILE), load(spans, spans.shape[1] + run, _TILE)
    return widened(total, x_lo, x_hi, lo, hi, geometry.cap[axis], geometry.power)


@kernel
def _add_axis(geometry: Geometry, axis: int, tiles: Tiles, so_far: Array, spans: Array) -> None:
    _gather(geometry, axis, tiles.objects, spans[0])
    for tile in range(len(tiles.run)):
        total, single = load(so_far, tile * _TILE, _TILE), np.uint64(tiles.single[tile])
        total = _widened_tile(total, geometry, axis, spans[0], single, tiles.run[tile])
        store(so_far, tile * _TILE, total)


@kernel
def _try_attributes(
    geometry: Geometry, first_axis: Array, attributes: Array, tiles: Tiles, so_far: Array,
    spans: Array, staying: Array, places: Array, unsettled: Array, parted: Array,
) -> None:  # fmt: skip
    """`staying` gets, at the start of each run, a bit for each of its objects that stays in a
    pair; and for each single object, any bit if it does."""
    stride, runs = _TILE * (len(so_far) > 1), tiles.in_runs
    for attribute in attributes:
        first, axes = first_axis[attribute], first_axis[attribute + 1] - first_axis[attribute]
        for place in range(axes):
            _gather(geometry, first + place, tiles.objects, spans[place])
        for place in range(len(staying)):
            staying[place] = ZERO
        count = 0
        for tile in range(len(tiles.run)):
            single, run = np.uint64(tiles.single[tile]), tiles.run[tile]
            total = load(so_far, tile * stride, _TILE)
            for place in range(axes):
                total = _widened_tile(total, geometry, first + place, spans[place], single, run)
            stays = tiles.paired[tile] & (total <= geometry.threshold)
            count += popcount(tiles.paired[tile] ^ stays)
            staying[single] |= stays
            staying[np.uint64(run)] |= stays
        parted[attribute] += count
        for place in range(len(staying)):
            flag = staying[place & -_TILE] & bit(place % _TILE) if place < runs else staying[place]
            unsettled[attribute, np.uint64(places[place])] |= flag != ZERO
