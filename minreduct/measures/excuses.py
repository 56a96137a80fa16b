"""Measures as constraints that a 0-1 program may break at a price."""

import numpy as np

from minreduct.cover.constraints import NEED, weighted_rows
from minreduct.cover.partial.measure import SoftRows
from minreduct.measures.block_measure import Entries
from minreduct.measures.distances import distance_tables
from minreduct.relations.relation import NOBODY, Pairs, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Array, Indices, Mask

_MOST_CELLS = 1 << 19
"""Pairs times attributes for one candidate. A program over more is slow even to build."""


def row_excuses(
    relation: Relation, required: RequiredPairs, weights: Indices, chosen: Mask
) -> SoftRows:
    """An object is told from its partner, or else it is lost."""
    xs, ys = relation.partners(chosen, required)
    lost = np.flatnonzero((xs != NOBODY) & (weights > 0))[: 1 + _MOST_CELLS // len(chosen)]
    return _soft(relation, (xs[lost], ys[lost]), lost[:, None], weights[lost, None])


def entry_excuses(relation: Relation, entries: Entries, price: int, chosen: Mask) -> SoftRows:
    """Two entries of different classes are told apart, or else one is dropped: a bireduct."""
    pairs = np.array(_near_entries(relation, entries, chosen)).T
    objects = entries.objects[pairs[:, 0]], entries.objects[pairs[:, 1]]
    return _soft(relation, objects, pairs, price * entries.weights[pairs])


def pair_excuses(relation: Relation, entries: Entries, sift: bool, chosen: Mask) -> SoftRows:
    """Two entries of different classes are told apart, or else their pairs of rows are lost.

    With `sift`, those that no attributes tell apart count for nothing.
    """
    first, second = _near_entries(relation, entries, chosen)
    xs, ys = entries.objects[first], entries.objects[second]
    weights = entries.weights[first].astype(np.int64) * entries.weights[second]
    if sift:
        weights *= relation.distances(xs, ys).sum(axis=1) > relation.threshold
    excuses = first * len(entries.objects) + second
    return _soft(relation, (xs, ys), excuses[:, None], weights[:, None])


def _near_entries(relation: Relation, entries: Entries, chosen: Mask) -> Pairs:
    """Some pairs of entries that are left together, the first with the higher label."""
    found, room = [np.empty((2, 0), np.intp)], 1 + _MOST_CELLS // len(chosen)
    askers = np.random.default_rng(np.flatnonzero(chosen)).permutation(len(entries.objects))
    geometry, objects = relation.geometry, entries.objects
    for part, table in distance_tables(geometry, chosen, objects[askers], objects):
        higher = entries.labels[askers[part], None] > entries.labels
        first, second = np.nonzero((table <= relation.threshold) & higher)
        found.append(np.array([askers[part][first], second])[:, :room])
        if (room := room - len(first)) <= 0:
            break
    first, second = np.concatenate(found, axis=1)
    return first, second


def _soft(relation: Relation, pairs: Pairs, excuses: Array, weights: Array) -> SoftRows:
    distances = relation.distances(*pairs)
    shares = distances / relation.threshold if relation.summed else 2.0 * (distances > 0)
    shares = weighted_rows(shares)[:, : distances.shape[1]]
    return SoftRows(shares, np.full(len(shares), NEED), excuses, weights)
