"""Cuts: conditions that every sufficient candidate meets.

A cut comes in one of two forms, and an array holds only one of them:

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

Cuts = Array
NEED = 255
CUTS_PER_ANSWER = 64


def is_weighted(cuts: Cuts) -> bool:
    return bool(cuts.dtype == np.uint8)


def no_cuts(width: int, weighted: bool) -> Cuts:
    return weighted_rows(np.empty((0, width))) if weighted else no_sets(width)


def weighted_rows(shares: Array) -> Cuts:
    """Rows for "the chosen shares sum to more than 1", rounded so that no answer is lost."""
    rows = np.zeros((len(shares), 64 * word_count(shares.shape[1])), np.uint8)
    rows[:, : shares.shape[1]] = np.minimum(np.ceil(shares * (NEED - 1 + 1e-9)), NEED)
    return rows


def weights(cuts: Cuts, width: int) -> Array:
    """Either form as one byte for each cut and attribute."""
    if is_weighted(cuts):
        return cuts[:, :width]
    return unpack(cuts, width).view(np.uint8) * np.uint8(NEED)


def members(cuts: Cuts) -> Words:
    """The attributes that count towards each cut."""
    return pack(cuts > 0) if is_weighted(cuts) else cuts


def unmet(cuts: Cuts, chosen: Mask, most: int | None = None) -> Cuts:
    """The cuts that a candidate fails, or the first `most` of them."""
    if is_weighted(cuts):
        return cuts[cuts[:, np.flatnonzero(chosen)].sum(axis=1) < NEED][:most]
    places = np.empty(most or len(cuts), np.intp)
    return cuts[places[: _unhit(np.ascontiguousarray(cuts), pack(chosen), places)]]


def within(cuts: Cuts, allowed: Mask) -> Cuts:
    """The cuts as they stand when only some attributes may be taken."""
    words = pack(allowed)
    return cuts * unpack(words, cuts.shape[1]) if is_weighted(cuts) else cuts & words


def merged(*batches: Cuts) -> Cuts:
    """All the cuts, the hardest to meet first."""
    cuts = np.concatenate(batches)
    ease = cuts.sum(axis=1, dtype=np.uint32) if is_weighted(cuts) else sizes(cuts)
    return cuts[np.argsort(ease, kind="stable")]


def tidied(cuts: Cuts) -> Cuts:
    """The same conditions with repeats and absorbed sets left out, the hardest first."""
    if not is_weighted(cuts):
        return absorb(cuts)
    first = {row.tobytes(): place for place, row in enumerate(cuts)}
    return merged(cuts[list(first.values())])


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
