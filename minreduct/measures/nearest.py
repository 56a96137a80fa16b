"""Each object's nearest required pairs, for work that grows only with the number of objects."""

import numpy as np

from minreduct.measures.distances import distance_tables
from minreduct.relations.relation import NOBODY, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import Geometry
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import checkpoint

_MOST_PAIRS = 1 << 25
"""About a third of a second. On a longer table, an object is compared only with its tile."""
_SMALLEST_TILE = 256
"""A few times the rivals that are wanted."""
SURELY = 1 + 1e-9
"""A factor that rounding in a sum of distances cannot make up."""


def nearest_pairs(
    relation: Relation, required: RequiredPairs, used: Mask, objects: Indices, most: int
) -> tuple[Indices, Array]:
    """The objects, those with the nearest rivals first; and `pairs[end, object, rank]` for each."""
    sides = [(relation.geometry, required)]
    if not relation.symmetric:
        sides.append((relation.geometry.reversed(), required.mirrored()))
    pairs, nearness = np.full((2, len(objects), most), NOBODY, np.int32), np.zeros(len(objects))
    place_of = np.full(len(relation.objects), NOBODY)
    place_of[objects] = np.arange(len(objects))
    # A pair that all attributes leave together is not required, so they must all be looked at.
    among = np.ones_like(used) if required.sift else used
    size = max(_MOST_PAIRS // (len(objects) + 1), _SMALLEST_TILE)
    for tile in _tiles(relation.geometry, used, size):
        askers, count = tile[place_of[tile] != NOBODY], min(most // len(sides), len(tile))
        for side, (geometry, its_pairs) in enumerate(sides):
            ranks, marks = slice(side, count * len(sides), len(sides)), its_pairs.marks[tile].T
            summing = geometry._replace(power=geometry.power or 2)
            for part, table in distance_tables(summing, among, askers, tile):
                xs, binding = askers[part], np.zeros(table.shape, np.bool_)
                for forbidden, theirs in zip(its_pairs.forbidden[xs].T, marks, strict=True):
                    binding |= (forbidden[:, None] & theirs) != 0
                if required.sift:
                    binding &= table > geometry.threshold * SURELY
                nearest, distances = _smallest(np.where(binding, table, np.inf), count)
                found = np.isfinite(distances)
                pairs[side, place_of[xs], ranks] = np.where(found, xs[:, None], NOBODY)
                pairs[1 - side, place_of[xs], ranks] = np.where(found, tile[nearest], NOBODY)
                nearness[place_of[xs]] += (1 / (distances + 1e-9)).sum(axis=1)
    order = np.argsort(-nearness, kind="stable")
    return objects[order], np.ascontiguousarray(pairs[:, order])


def _smallest(table: Array, count: int) -> tuple[Indices, Array]:
    """The places and values of the least in each row, in order."""
    places = np.argpartition(table, count - 1, axis=1)[:, :count]
    order = np.argsort(np.take_along_axis(table, places, axis=1), axis=1, kind="stable")
    places = np.take_along_axis(places, order, axis=1)
    return places, np.take_along_axis(table, places, axis=1)


def _tiles(geometry: Geometry, used: Mask, size: int) -> list[Indices]:
    """Groups of alike objects, by halving along one axis after another."""
    tiles, axes = [np.arange(geometry.lo.shape[1])], np.flatnonzero(used[geometry.owner])
    while len(tiles[0]) > size:
        checkpoint()
        values, axes = geometry.lo[axes[0]], np.roll(axes, -1)
        tiles = [tile[np.argsort(values[tile], kind="stable")] for tile in tiles]
        tiles = [half for tile in tiles for half in np.array_split(tile, 2)]
    return tiles
