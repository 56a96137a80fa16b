"""The whole minimal collection of a covering problem."""

import numpy as np

from minreduct.cover.absorption import absorb
from minreduct.cover.constraints import unmet
from minreduct.cover.cover import Cover
from minreduct.cover.enumeration.transversals import transversals
from minreduct.errors import LimitError
from minreduct.support.bits import Words, no_sets, pack, unpack
from minreduct.support.runtime import OutOfTime, checkpoint

_MOST_EFFORT = 5_000_000_000
_EFFORT_PER_COVER = 15_000


def minimal_sets(cover: Cover, most: int | None = None) -> Words:
    """The minimal sets, within the allowed attributes, the smallest first."""
    sets = cover.source.collection(most)
    if sets is None:
        sets, complete = by_asking(cover, _MOST_EFFORT)
        if not complete:
            raise LimitError(
                "The collection is too large to list: under a summed distance, or with quality "
                "below 1, that takes a check of every reduct. The solve, core and reducts calls "
                "do not need it."
            )
        return sets
    return sets if cover.allowed.all() else absorb(sets & pack(cover.allowed))


def sets_if_few(cover: Cover, most: int | None = None) -> Words | None:
    """The minimal sets that the kept attributes miss, or None if the collection is too large."""
    try:
        return unmet(minimal_sets(cover, most), cover.kept)
    except OutOfTime:
        raise
    except LimitError:
        return None


def by_asking(cover: Cover, effort: float) -> tuple[Words, bool]:
    """Sets are complete once all their minimal covers are sufficient; any other adds a set.

    That is quick where reducts are few. Returns the sets found for about `effort` nanoseconds,
    and whether they are all.
    """
    sets, accepted = no_sets(cover.width), set()
    while True:
        known = len(sets)
        batches = transversals(sets, cover.allowed, cover.width)
        for candidate in (one for _, covers in batches for one in unpack(covers, cover.width)):
            checkpoint()
            effort -= _EFFORT_PER_COVER
            if effort < 0:
                return absorb(sets), False
            if candidate.tobytes() in accepted or len(unmet(sets[known:], candidate, 1)):
                continue
            effort -= cover.oracle.effort
            if len(missed := cover.source.missed_sets(candidate)):
                sets = np.concatenate([sets, missed & pack(cover.allowed)])
            else:
                accepted.add(candidate.tobytes())
            if len(sets) > 2 * known:
                break
        if len(sets) == known:
            return sets, True
        sets = absorb(sets)
