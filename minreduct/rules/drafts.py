"""Cells and rules as the searches see them: whole numbers only.

A cell is its *place* on its column's scale. The table's values stand at the odd places from
`LOWEST + 1` on, in order, and values that it lacks at the even places around them. A *bound* asks
for a place from `low` to `high`.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from minreduct.support.bits import Array, Indices, Mask

Place = TypeVar("Place", int, Array)

UNKNOWN = 0
"""The place of a missing cell that could hold any value."""
ABSENT = 1
"""The place of a missing cell where the model takes that as a value."""
LOWEST, HIGHEST = 2, 2**31 - 1

EQUAL, AT_LEAST, AT_MOST, EITHER = 0, 1, -1, 2
"""The sides from which a scale can be bounded."""


def place_of(rank: int) -> int:
    return LOWEST + 2 * rank + 1


def rank_of(place: Place) -> Place:
    return (place - LOWEST) // 2


class Bound(NamedTuple):
    scale: int
    low: int
    high: int

    @property
    def side(self) -> int:
        return AT_LEAST if self.high == HIGHEST else AT_MOST if self.low == LOWEST else EQUAL

    def holds(self, places: Array) -> Mask:
        return (places >= self.low) & (places <= self.high)


class Draft(NamedTuple):
    """A rule before it is put into words."""

    bounds: Array
    """A row for each condition, with the fields of `Bound`."""
    conclusion: Bound
    support: int
    matches: int

    @property
    def confidence(self) -> float:
        return self.support / self.matches


class Examples(NamedTuple):
    """The rows that rules are made from. The last scale is the decision's."""

    places: Array
    """Indexed by scale, then by row."""
    sides: Indices
    """For each scale; under dominance, the side that means "at least as good"."""
    seeds: Mask
    """The rows whose classes are to get rules."""

    def take(self, rows: Indices) -> "Examples":
        return Examples(self.places.take(rows, axis=1), self.sides, self.seeds[rows])

    def aims(self) -> Iterator[tuple[int, int, Bound]]:
        """Each seeded class, a sign, and a conclusion about it. The sign -1 turns bounds around."""
        decision, side = len(self.sides) - 1, self.sides[-1]
        least, greatest = self.places[-1].min(), self.places[-1].max()
        for place in np.unique(self.places[-1][self.seeds]).tolist():
            if side == EQUAL:
                yield place, 1, Bound(decision, place, place)
                continue
            if place > least:  # "at least the lowest class" says nothing
                yield place, int(side), Bound(decision, place, HIGHEST)
            if place < greatest:
                yield place, -int(side), Bound(decision, LOWEST, place)


class Packed(NamedTuple):
    """Drafts for a kernel. Those of rule r are `bounds[starts[r] : starts[r + 1]]`."""

    bounds: Array
    starts: Array
    conclusions: Array
    confidences: Array

    @classmethod
    def of(cls, drafts: Sequence[Draft]) -> "Packed":
        return cls(
            np.concatenate([as_array([]), *(draft.bounds for draft in drafts)]),
            np.cumsum([0, *(len(draft.bounds) for draft in drafts)]),
            as_array([draft.conclusion for draft in drafts]),
            np.array([draft.confidence for draft in drafts], np.float64),
        )


SCALE, LOW, HIGH = range(3)
"""The columns of an array of bounds."""


def as_array(bounds: Sequence[Sequence[int]]) -> Array:
    return np.fromiter(chain.from_iterable(bounds), np.int32).reshape(-1, len(Bound._fields))
