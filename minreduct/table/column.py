"""One column, encoded: a code for each row and the value that each code stands for."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minreduct.support.names import Name
from minreduct.table.parsing import cells
from minreduct.table.ranges import Range

MISSING = -1


class Kind(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    INTERVAL = "interval"


@dataclass(frozen=True, eq=False)
class Column:
    """Two cells are equal exactly when their codes are, and every level is in some row."""

    name: Name
    kind: Kind
    codes: NDArray[np.int32]
    """For each row, an index into `levels`, or `MISSING`."""
    levels: NDArray[Any]
    """Numbers in ascending order, labels, or one `(lo, hi)` row of floats for each interval."""
    nominal: bool = False
    """The source declares that the values are mere labels, even if they are numbers."""
    order: tuple[Any, ...] | None = None
    """The labels from worst to best (for a cost, least to most), if the source declares them."""
    preference: Literal["gain", "cost"] | None = None
    """The source declares the column a criterion: more is better, or less is."""
    ranges: tuple[Range, ...] | None = None
    """If the levels are the numbers of bins: the range of each bin, by its number."""
    unit: str = ""
    """What followed each number in the source, such as `" cm"`."""
    padded: bool = False
    """The numbers are whole, and one had a leading zero in the source, which is lost."""

    @property
    def is_spelt(self) -> bool:
        """Whether a label is its spelling, so that `3.1` is not `3.10`."""
        return self.nominal or self.order is not None

    @property
    def has_missing(self) -> bool:
        return bool(self.codes.min(initial=0) == MISSING)

    def numbers(self) -> NDArray[np.float64]:
        """The levels of a numeric or interval column as floats; times are in seconds."""
        if self.levels.dtype.kind in "mM":
            return (self.levels - np.zeros(1, self.levels.dtype)) / np.timedelta64(1, "s")
        return self.levels.astype(np.float64)

    def codes_of(self, labels: Iterable[Any]) -> NDArray[np.intp]:
        """The code of each label as a user would type it (`2` matches `"2"`), or `MISSING`."""
        wanted = [labels] if isinstance(labels, str) else labels
        if self.ranges is not None:  # a bin is found by its range or by its number
            bins = {str(one).replace(" ", ""): number for number, one in enumerate(self.ranges)}
            numbers = [bins.get(str(one).replace(" ", ""), one) for one in wanted]
            return replace(self, ranges=None).codes_of(numbers)
        levels = self._friendly_levels()
        known = {self._key(level): code for code, level in enumerate(levels)}
        if self.kind is Kind.TEXT and self.is_spelt:  # the number 1.0 finds the label `1.0`
            spelt = {cells.label(one): one for one in levels if "." in one}
            spelt = {plain: one for plain, one in spelt.items() if plain not in known}
            wanted = [
                one if isinstance(one, str) else spelt.get(self._key(one), one) for one in wanted
            ]
        return np.array([known.get(self._key(one), MISSING) for one in wanted], dtype=np.intp)

    def values(self) -> NDArray[np.object_]:
        """One Python value for each row: a number, a label, `(lo, hi)`, or None for a missing
        cell."""
        return objects([*self._friendly_levels(), None])[self.codes]

    def to_array(self) -> Any:
        """The cells as a pandas array of the fitting type, with any declared order."""
        if self.ranges is not None:
            return pd.Categorical(self.values(), list(map(str, self.ranges)), ordered=True)
        if self.order is not None:
            return pd.Categorical(self.values(), list(dict.fromkeys(self.order)), ordered=True)
        if self.kind is not Kind.NUMBER or self.levels.dtype == object:
            return self.values()
        if not self.has_missing:
            return self.levels[self.codes]
        nullable = self.levels.dtype.kind in "bi"
        levels = pd.array(self.levels) if nullable else self.levels
        return pd.api.extensions.take(levels, self.codes, allow_fill=True)

    def text(self, code: int) -> str:
        """A level as a report shows it, which is also how a file would hold it."""
        if code == MISSING:
            return "?"
        level = self.levels[code]
        if self.ranges is not None:
            return str(self.ranges[level])
        if self.kind is Kind.INTERVAL:
            return f"[{cells.label(level[0])}, {cells.label(level[1])}]"
        if self.levels.dtype.kind in "mM":
            return str(pd.Index([level])[0]).removesuffix(" 00:00:00")
        return level if isinstance(level, str) else cells.label(level)

    def take(self, rows: NDArray[np.intp]) -> "Column":
        """The column in some rows, without the levels that only other rows have."""
        return self.recoded(*without_unused(self.codes[rows], self.levels))

    def recoded(
        self, codes: NDArray[np.int32], levels: NDArray[Any], kind: Kind | None = None
    ) -> "Column":
        """Other cells under the same name and declarations."""
        kind = kind or self.kind
        return Column(
            self.name, kind, codes, levels, self.nominal, self.order, self.preference, self.ranges,
            self.unit, self.padded,
        )  # fmt: skip

    def _friendly_levels(self) -> list[Any]:
        if self.ranges is not None:
            return [str(self.ranges[level]) for level in self.levels]
        if self.kind is Kind.INTERVAL:
            return [tuple(ends) for ends in self.levels.tolist()]
        return (
            list(pd.Index(self.levels)) if self.levels.dtype.kind in "mM" else self.levels.tolist()
        )

    def _key(self, value: Any) -> Any:
        """What all spellings of a value have in common; None if the column can't hold it."""
        if self.kind is Kind.TEXT:
            spell = cells.spelling if self.is_spelt else cells.label
            return None if value is None else spell(value)
        if isinstance(value, str):
            value = cells.tidy(value).removesuffix(self.unit.strip()).strip()
        if self.levels.dtype.kind in "mM":
            parse = pd.to_datetime if self.levels.dtype.kind == "M" else pd.to_timedelta
            return parse(value, errors="coerce")
        if self.levels.dtype.kind == "b" and isinstance(value, str):
            value = {"true": 1, "false": 0}.get(value.lower(), value)
        point = cells.number(value)
        if self.kind is Kind.NUMBER:
            return point
        return cells.interval(tuple(value) if isinstance(value, list) else value) or (point, point)


def objects(values: list[Any]) -> NDArray[np.object_]:
    """A flat array of the values, even if they are tuples."""
    return np.fromiter(values, dtype=object, count=len(values))


def renumbered(codes: NDArray[Any], new_codes: NDArray[Any] | list[int]) -> NDArray[np.int32]:
    """Each code replaced by its entry in `new_codes`; missing cells stay so."""
    lookup = np.empty(len(new_codes) + 1, dtype=np.int32)
    lookup[:-1] = new_codes
    lookup[-1] = MISSING
    return lookup.take(codes)


def without_unused(
    codes: NDArray[Any], levels: NDArray[Any]
) -> tuple[NDArray[np.int32], NDArray[Any]]:
    """The same cells, with only the levels that some row has."""
    seen = np.zeros(len(levels) + 1, dtype=bool)
    seen[codes] = True
    used = seen[:-1]
    if used.all():
        return codes.astype(np.int32), levels
    return renumbered(codes, used.cumsum() - 1), levels[used]
