"""Constraints: conditions that every sufficient candidate meets.

A constraint comes in one of two forms, and an array holds only one of them:

- a set, as packed words, is met by taking any of its members;
- a weighted row, as one byte for each attribute, is met when the chosen bytes sum to `NEED`.
"""

import numpy as np

from minreduct.compiled.kernels import kernel
from minreduct.compiled.words import ZERO
from minreduct.cover.absorption import absorb
from minreduct.support.bits import (
    Array,
    Mask,
    Words,
    no_sets,
    pack,
    sizes,
    unpack,
    word_count,
)

Constraints = Array
NEED = 255
"""The most that a byte holds."""
CONSTRAINTS_PER_ANSWER = 64
"""Enough to pay for a verdict, and few enough to keep the searches' lists short."""


def is_weighted(constraints: Constraints) -> bool:
    return bool(constraints.dtype == np.uint8)


def no_constraints(width: int, weighted: bool) -> Constraints:
    return weighted_rows(np.empty((0, width))) if weighted else no_sets(width)


def weighted_rows(shares: Array) -> Constraints:
    """Rows for "the chosen shares sum to more than 1", rounded so that no answer is lost."""
    return byte_rows(np.minimum(np.ceil(shares * (NEED - 1 + 1e-9)), NEED))


def byte_rows(weights: Array) -> Constraints:
    """Rows of whole weights, padded to whole words."""
    rows = np.zeros((len(weights), 64 * word_count(weights.shape[1])), np.uint8)
    rows[:, : weights.shape[1]] = weights
    return rows


def weights(constraints: Constraints, width: int) -> Array:
    """Either form as one byte for each constraint and attribute."""
    if is_weighted(constraints):
        return constraints[:, :width]
    return unpack(constraints, width).view(np.uint8) * np.uint8(NEED)


def members(constraints: Constraints) -> Words:
    """The attributes that count towards each constraint."""
    return pack(constraints > 0) if is_weighted(constraints) else constraints


def unmet(constraints: Constraints, chosen: Mask, most: int | None = None) -> Constraints:
    """The constraints that a candidate fails, or the first `most` of them."""
    if is_weighted(constraints):
        return constraints[constraints[:, np.flatnonzero(chosen)].sum(axis=1) < NEED][:most]
    places = np.empty(most or len(constraints), np.intp)
    return constraints[places[: _unhit(np.ascontiguousarray(constraints), pack(chosen), places)]]


def within(constraints: Constraints, allowed: Mask) -> Constraints:
    """The constraints as they stand when only some attributes may be taken."""
    words = pack(allowed)
    return (
        constraints * unpack(words, constraints.shape[1])
        if is_weighted(constraints)
        else constraints & words
    )


def merged(*batches: Constraints) -> Constraints:
    """All the constraints, the hardest to meet first."""
    constraints = np.concatenate(batches)
    ease = (
        constraints.sum(axis=1, dtype=np.uint32) if is_weighted(constraints) else sizes(constraints)
    )
    return constraints[np.argsort(ease, kind="stable")]


def tidied(constraints: Constraints) -> Constraints:
    """The same conditions with repeats and absorbed sets left out, the hardest first."""
    if not is_weighted(constraints):
        return absorb(constraints)
    first = {row.tobytes(): place for place, row in enumerate(constraints)}
    return merged(constraints[list(first.values())])


@kernel
def _unhit(sets: Array, chosen: Array, places: Array) -> int:
    count = 0
    for place in range(len(sets)):
        if count == len(places):
            break
        common = ZERO
        for word in range(len(chosen)):
            common |= sets[place, word] & chosen[word]
        places[count] = place
        count += common == ZERO
    return count
