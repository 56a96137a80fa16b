"""The whole minimal collection of a covering problem."""

from minreduct.cover.absorption import absorb
from minreduct.cover.constraints import unmet
from minreduct.cover.cover import Cover
from minreduct.cover.enumeration.on_demand import by_asking
from minreduct.errors import LimitError
from minreduct.support.bits import Words, pack
from minreduct.support.runtime import OutOfTime

_MOST_EFFORT = 5_000_000_000
"""Nanoseconds of asking: about as long as a user waits before a refusal is the better answer."""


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
