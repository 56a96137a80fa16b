"""What a rule may say about a column under each model, and how it says it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from minreduct.models import Model
from minreduct.rules.drafts import (
    ABSENT,
    AT_LEAST,
    AT_MOST,
    EITHER,
    EQUAL,
    HIGHEST,
    LOWEST,
    UNKNOWN,
    Bound,
    place_of,
    rank_of,
)
from minreduct.rules.rule import Condition
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import lazy
from minreduct.table import MISSING, Column, Kind
from minreduct.table.bins import Bin
from minreduct.table.parsing.cells import number
from minreduct.table.ranges import Range


@dataclass(frozen=True, eq=False)
class Scale:
    """The values that the table has in one column, or at one end of its intervals, in order."""

    column: Column
    side: int
    """The conditions that it takes; under dominance, the one that means "at least as good"."""
    order: Sequence[Any] | None = None
    end: int | None = None
    missing_is_value: bool = False
    cutting: Bin | None = None
    """What made `column` of the table's own, and so must be done to new rows."""

    def __len__(self) -> int:
        return len(self._steps[0])

    def places(self, column: Column) -> Array:
        """Where each cell of a like column stands."""
        if self.cutting is not None and column is not self.column:
            column = self.cutting(column)
        keys, known = self._keys(column)
        steps = self._steps[0]
        places = np.full(len(keys) + 1, UNKNOWN, np.int32)
        places[:-1][known] = LOWEST + sum(
            steps.searchsorted(keys[known], side) for side in ("left", "right")
        )
        if self.missing_is_value:
            places[MISSING] = ABSENT
        return places[column.codes]

    def cut_at(self, bounds: Sequence[Bound]) -> tuple["Scale", dict[int, int]]:
        """The scale with these thresholds midway between two values, and where their ends went."""
        column, ends = self.column, {end for _, *both in bounds for end in both}
        measured = self.side == EITHER and self.end is None and column.ranges is None
        if not measured:
            return self, {}
        lows = {rank_of(low) - 1 for _, low, _ in bounds if low > LOWEST}
        highs = {rank_of(high) for *_, high in bounds if LOWEST < high < HIGHEST}
        cuts = sorted(cut for cut in lows | highs if 0 <= cut < len(self) - 1)
        cutting = Bin.after(column, cuts)
        moved = {
            end: place_of(bisect_left(cuts, rank_of(end))) for end in ends if LOWEST < end < HIGHEST
        }
        return replace(self, column=cutting(column), cutting=cutting), moved

    def condition(self, bound: Bound) -> Condition:
        column, side = self.column, bound.side
        if bound.low == ABSENT:
            return Condition(column.name, "=", None, "?")
        if (bound.low, bound.high) == (LOWEST, HIGHEST):
            return self._known()
        code = self._steps[1][rank_of(bound.high if side == AT_MOST else bound.low)]
        if column.ranges is not None:
            return self._about_range(side, column.ranges[column.levels[code]])
        operator, value, text = ("=", ">=", "<=")[side], self._values[code], column.text(code)
        if self.end is None:
            return Condition(column.name, operator, value, text)
        text = text[1:-1].split(", ")[self.end]
        return Condition(column.name, operator, value[self.end], text, ("low", "high")[self.end])

    def _known(self) -> Condition:
        return Condition(self.column.name, "!=", None, "?", words=f"{self.column.name} is known")

    def _about_range(self, side: int, its: Range) -> Condition:
        name = self.column.name
        if side == EQUAL:
            return Condition(name, "=", str(its), str(its), words=its.about(name))
        text = its.low if side == AT_LEAST else its.high
        if text is None:
            return self._known()
        operator = (">" if side == AT_LEAST else "<") + "=" * (its.holds_high == (side == AT_MOST))
        value = number(text)
        return Condition(name, operator, text if value is None else value, text)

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
        if self.side != EQUAL and self.order is None and count:
            keys = column.levels if self.end is None else column.levels[:, self.end]
            return keys, np.ones(count, np.bool_)
        keys = np.full(count + 1, MISSING)
        if column is self.column and self.order is None:
            keys[:-1] = np.arange(count)
        elif count:
            labels = self._values[:-1] if self.order is None else self.order
            keys[column.codes_of(labels)] = np.arange(len(labels))
        return keys[:-1], keys[:-1] != MISSING


def scale_of_decision(target: Column, model: Model) -> Scale:
    by, order, decreasing = model.class_comparison(target)
    return Scale(target, EQUAL if by != "rank" else AT_MOST if decreasing else AT_LEAST, order)


def scales_of(column: Column, model: Model, numbers_ordered: bool) -> list[Scale]:
    """Bins are ordered under any model, and so are other numbers if that is asked for."""
    by, order, decreasing = model.comparison(column)
    if by == "rank":
        return [Scale(column, AT_MOST if decreasing else AT_LEAST, order)]
    if by == "distance" and column.levels.dtype.kind != "b":
        ends = (0, 1) if column.kind is Kind.INTERVAL else (None,)
        return [Scale(column, EITHER, end=end) for end in ends]
    quantity = column.kind is Kind.NUMBER and column.order is None and not model.is_nominal(column)
    ordered = column.ranges is not None or (numbers_ordered and quantity and len(column.levels) > 2)
    return [Scale(column, EITHER if ordered else EQUAL, missing_is_value=model.missing_is_value)]
