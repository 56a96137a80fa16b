"""Ruling objects out by hashing, where some attributes act as plain equalities."""

import numpy as np

from minreduct.compiled.kernels import kernel
from minreduct.compiled.words import ZERO
from minreduct.relations.objects import Objects, first_alike
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Array, Indices, Mask


def in_conflicting_blocks(
    objects: Objects, equalities: Mask, required: RequiredPairs, among: Indices
) -> Indices:
    """Of some objects, in ascending order, those whose block may hold a required pair.

    A block is the objects with the same values of the `equalities`.
    """
    packed = objects.packed if len(among) == len(objects) else objects.packed.take(among, axis=1)
    first = first_alike(packed, objects.fields(equalities))
    marks, forbidden = map(np.ascontiguousarray, (required.marks, required.forbidden))
    among = np.ascontiguousarray(among)
    pooled, conflicting = np.empty((len(among), 2), np.uint64), np.zeros(len(among), np.bool_)
    _find_conflicts(among, first, marks, forbidden, required.sift, pooled, conflicting)
    return among[conflicting.take(first)]


@kernel
def _find_conflicts(
    among: Array, first: Array, marks: Array, forbidden: Array, sift: bool, pooled: Array,
    conflicting: Array,
) -> None:  # fmt: skip
    """Flag the first of each block in which one object bears a mark that another forbids.

    Unless pairs are sifted, an object also conflicts with itself.
    """
    for word in range(marks.shape[1]):
        for place in range(len(among)):
            x, block = np.uint64(among[place]), np.uint64(first[place])
            own_marks, own_forbidden = marks[x, word], forbidden[x, word]
            seen_marks = pooled[block, 0] if block != place else ZERO
            seen_forbidden = pooled[block, 1] if block != place else ZERO
            clash = seen_marks & own_forbidden | seen_forbidden & own_marks
            clash |= ZERO if sift else own_marks & own_forbidden
            conflicting[block] |= clash != ZERO
            pooled[block, 0] = seen_marks | own_marks
            pooled[block, 1] = seen_forbidden | own_forbidden
