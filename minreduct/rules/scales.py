"""What a rule may say about a column under each model, and which rows it then holds for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from minreduct.models import Model
from minreduct.rules.rule import Condition
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import lazy
from minreduct.table import MISSING, Column, Kind

EQUAL, AT_LEAST, AT_MOST = 0, 1, -1
UNKNOWN = -1
_CACHED_BITS = 1 << 29

Rows = int
"""A set of rows: row r is bit r."""


class Bound(NamedTuple):
    """A condition, as the search handles it: on which scale, from which side, at which rank."""

    scale: int
    side: int
    rank: int


@dataclass(frozen=True, eq=False)
class Scale:
    """The values that the table has in one column, or at one end of its intervals, in order."""

    column: Column
    sides: tuple[int, ...]
    """The conditions that it takes; under dominance, the one that means "at least as good"."""
    order: Sequence[Any] | None = None
    end: int | None = None
    missing_is_value: bool = False

    def __len__(self) -> int:
        return len(self._steps[0])

    def places(self, column: Column) -> Array:
        """Where each cell stands: at 2r + 1 with rank r, and at an even place between ranks."""
        keys, known = self._keys(column)
        steps = self._steps[0]
        places = np.full(len(keys) + 1, UNKNOWN, np.int32)
        places[:-1][known] = sum(
            steps.searchsorted(keys[known], side) for side in ("left", "right")
        )
        if self.missing_is_value:
            places[MISSING] = 2 * len(self) + 1
        return places[column.codes]

    def condition(self, side: int, rank: int) -> Condition:
        column, operator = self.column, ("=", ">=", "<=")[side]
        code = self._steps[1][rank] if rank < len(self) else MISSING
        value, text = self._values[code], column.text(code)
        if self.end is None:
            return Condition(column.name, operator, value, text)
        text = text[1:-1].split(", ")[self.end]
        return Condition(column.name, operator, value[self.end], text, ("low", "high")[self.end])

    @lazy
    def _values(self) -> Array:
        """One for each code, then None for a missing cell."""
        codes = np.append(np.arange(len(self.column.levels)), MISSING).astype(np.int32)
        return self.column.recoded(codes, self.column.levels).values()

    @lazy
    def _steps(self) -> tuple[Array, Indices]:
        """The distinct keys in order, and a code that has each."""
        return np.unique(self._keys(self.column)[0], return_index=True)

    def _keys(self, column: Column) -> tuple[Array, Mask]:
        """What each level of a like column is compared by, and whether it can be compared."""
        count = len(column.levels)
        if self.sides != (EQUAL,) and self.order is None and count:
            keys = column.levels if self.end is None else column.levels[:, self.end]
            return keys, np.ones(count, np.bool_)
        keys = np.full(count + 1, UNKNOWN)
        if column is self.column and self.order is None:
            keys[:-1] = np.arange(count)
        elif count:
            labels = self._values[:-1] if self.order is None else self.order
            keys[column.codes_of(labels)] = np.arange(len(labels))
        return keys[:-1], keys[:-1] != UNKNOWN


def scales_of(column: Column, model: Model, decides: bool = False) -> list[Scale]:
    """The scales of an attribute or, if it `decides`, the one of the decision."""
    by, order, decreasing = (model.class_comparison if decides else model.comparison)(column)
    if by == "rank":
        return [Scale(column, (AT_MOST if decreasing else AT_LEAST,), order)]
    if by == "equality":
        return [Scale(column, (EQUAL,), missing_is_value=model.missing_is_value)]
    ends = (0, 1) if column.kind is Kind.INTERVAL else (None,)
    return [Scale(column, (AT_LEAST, AT_MOST), end=end) for end in ends]


class RowFinder:
    """Finds the rows that meet a bound, given each row's place on each scale."""

    def __init__(self, places: Sequence[Array], count: int) -> None:
        self.places, self.count = places, count
        self.everyone: Rows = (1 << count) - 1
        self.missing = [rows_of(column == UNKNOWN) for column in places]
        self.meeting = lru_cache(max(64, _CACHED_BITS // max(count, 4096)))(self._meeting)

    def possibly(self, bound: Bound) -> Rows:
        """The rows that meet it, or have a missing cell there."""
        missing = self.missing[bound.scale]
        return self.meeting(bound) | missing if missing else self.meeting(bound)

    def meeting_all(self, bounds: Sequence[Bound]) -> Rows:
        rows = self.everyone
        for bound in bounds:
            rows &= self.meeting(bound)
        return rows

    def mask(self, rows: Rows) -> Mask:
        octets = np.frombuffer(rows.to_bytes(-(-self.count // 8), "little"), np.uint8)
        return np.unpackbits(octets, count=self.count, bitorder="little").view(np.bool_)

    def _meeting(self, bound: Bound) -> Rows:
        compare = (np.equal, np.greater_equal, np.less_equal)[bound.side]
        places = self.places[bound.scale]
        return rows_of(compare(places, 2 * bound.rank + 1) & (places != UNKNOWN))


def rows_of(mask: Mask) -> Rows:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")
