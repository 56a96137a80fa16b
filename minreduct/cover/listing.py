"""The whole minimal collection of a covering problem."""

import math

import numpy as np

from minreduct.bits import Words, no_sets, pack, unpack
from minreduct.cover.absorption import absorb, check_size
from minreduct.cover.cover import Cover
from minreduct.cover.cuts import unmet
from minreduct.cover.transversals import transversals
from minreduct.errors import LimitError, MinreductError
from minreduct.runtime import checkpoint

_MOST_EFFORT = 10_000_000_000
_EFFORT_PER_COVER = 30_000

NO_COLLECTION = (
    "This model has no collection of discernibility sets: under pseudo-labels or co-occurrence, "
    "adding an attribute can lower the quality. solve() still finds a minimum, by trying subsets "
    "in order of size."
)


def minimal_sets(cover: Cover) -> Words:
    """The minimal sets, within the allowed attributes, the smallest first."""
    if not cover.oracle.monotone:
        raise MinreductError(NO_COLLECTION)
    if math.isinf(cover.oracle.listing_effort):
        return _by_asking(cover)
    sets = cover.oracle.collection()
    return sets if cover.allowed.all() else absorb(sets & pack(cover.allowed))


def _by_asking(cover: Cover) -> Words:
    """Sets are complete once all their minimal covers are sufficient; any other adds a set."""
    sets, accepted, effort = no_sets(cover.width), set(), 0
    while True:
        known = len(sets)
        for _, covers in transversals(sets, cover.allowed, cover.width):
            for candidate in unpack(covers, cover.width):
                checkpoint()
                effort += _EFFORT_PER_COVER
                if effort > _MOST_EFFORT:
                    raise LimitError(
                        "The collection is too large to list: under a summed distance, or with "
                        "quality below 1, that takes a check of every reduct. solve(), core() "
                        "and reducts() do not need it."
                    )
                if candidate.tobytes() in accepted or len(unmet(sets[known:], candidate)):
                    continue
                effort += cover.oracle.effort
                if len(missed := cover.oracle.missed_sets(candidate)):
                    sets = np.concatenate([sets, missed & pack(cover.allowed)])
                else:
                    accepted.add(candidate.tobytes())
            if len(sets) > 2 * known:
                break
        if len(sets) == known:
            return sets
        sets = absorb(sets)
        check_size(len(sets), cover.width)
