"""Filling missing cells, binning and widening. Each is fitted on one column and can be applied to
others."""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from minreduct.errors import MinreductError
from minreduct.support.names import Name, counted, listing, one_of, positions
from minreduct.table.bins import Bin, is_time
from minreduct.table.column import MISSING, Column, Kind, objects, renumbered
from minreduct.table.join import joined
from minreduct.table.parsing.numeric import code_intervals


@dataclass(frozen=True)
class Fill:
    kind: Kind
    value: Any
    dtype: np.dtype[Any]

    @classmethod
    def fit(cls, column: Column) -> "Fill":
        """The commonest value; of several, the one that comes first in the table."""
        known = column.codes[column.codes != MISSING]
        level = column.levels[known[np.bincount(known)[known].argmax()]]
        return cls(column.kind, tuple(level) if np.ndim(level) else level, column.levels.dtype)

    def __call__(self, column: Column) -> Column:
        if not column.has_missing:
            return column
        levels = (
            objects([self.value]) if self.dtype == object else np.array([self.value], self.dtype)
        )
        both = joined(column, column.recoded(np.zeros(1, np.int32), levels, self.kind))
        codes = both.codes[:-1]
        return both.recoded(np.where(codes == MISSING, both.codes[-1], codes), both.levels)


@dataclass(frozen=True)
class Widen:
    margin: float

    @classmethod
    def fit(cls, column: Column, k: float) -> "Widen":
        values = column.numbers()[column.codes[column.codes != MISSING]]
        if len(values) < 2:
            return cls(0.0)
        # Scaling by a power of two rounds nothing, and keeps the squares within a float's range.
        scale = math.ldexp(1, math.frexp(np.abs(values).max())[1] - 1)
        return cls(float(k) * float((values / scale).std(ddof=1)) * scale)

    def __call__(self, column: Column) -> Column:
        with np.errstate(over="ignore"):
            ends = column.numbers()[:, None] + [-self.margin, self.margin]
        ranks, levels = code_intervals(ends.clip(-sys.float_info.max, sys.float_info.max))
        widened = column.recoded(renumbered(column.codes, ranks), levels, Kind.INTERVAL)
        return replace(widened, ranges=None)


Step = Fill | Bin | Widen


def is_measure(column: Column) -> bool:
    """Whether a column holds quantities or times: not labels, ranks, truth values or bins."""
    quantities = column.kind is Kind.NUMBER and column.levels.dtype.kind != "b"
    symbols = column.is_spelt or column.ranges is not None
    return quantities and len(column.levels) > 0 and not symbols


def _is_quantity(column: Column) -> bool:
    return is_measure(column) and not is_time(column)


def filling(columns: Sequence[Column], how: str) -> tuple[dict[Name, Fill], str]:
    """The steps that `Table.fill` takes, and a note on them."""
    one_of(how, ("mode",), "way to fill missing cells")
    steps = {column.name: Fill.fit(column) for column in columns if len(column.levels)}
    return steps, "Missing cells are filled with each column's commonest value."


def widening(columns: Sequence[Column], k: float) -> tuple[dict[Name, Widen], str]:
    """The steps that `Table.widen` takes, and a note on them."""
    if not isinstance(k, int | float | np.number) or not 0 <= k < math.inf:
        raise MinreductError(f"Widen by a number of standard deviations from 0 up, not {k!r}.")
    steps = {one.name: Widen.fit(one, k) for one in columns if _is_quantity(one) or one.ranges}
    return steps, f"Numbers are widened by {k:g} standard deviations each way."


def binning(
    attributes: Sequence[Column],
    target: Column | None,
    n: int | None,
    strategy: str,
    names: Name | Iterable[Name] | None,
) -> tuple[dict[Name, Bin], str]:
    """The steps that `Table.bin` takes, and a note on them."""
    strategy = one_of(strategy, ("uniform", "quantile", "kmeans", "mdl"), "binning strategy")
    decision = [] if target is None else [target]
    named = None if names is None else _named_measures(names, [*attributes, *decision])
    if strategy == "mdl":
        if n is not None:
            raise MinreductError("The mdl strategy finds the number of bins. Give none.")
        steps = _supervised_bins(
            list(filter(is_measure, attributes)) if named is None else named, target
        )
        how = "between the classes (MDL)"
    else:
        if not isinstance(n, int | np.integer) or not 2 <= n <= 100_000:
            raise MinreductError(
                f"The number of bins must be a whole number from 2 up to 100,000, not {n!r}."
            )
        usual = filter(
            _is_quantity, [*attributes, *(one for one in decision if len(one.levels) > n)]
        )
        steps = {one.name: Bin.fit(one, n, strategy) for one in (usual if named is None else named)}
        how = f"into {n} {strategy} bins"
    also = ", the decision among them" if target and target.name in steps else ""
    which = counted(len(steps), "column") + also if named is None else listing(steps)
    return steps, f"Cut {how}: {which}."


def _named_measures(names: Name | Iterable[Name], columns: Sequence[Column]) -> list[Column]:
    """The columns that a user asked to have cut."""
    named = [columns[place] for place in positions(names, [one.name for one in columns])]
    for column in named:
        if not is_measure(column):
            why = "is binned already" if column.ranges else "holds no measurements or dates"
            raise MinreductError(
                f"Column {column.name!r} {why}, so it cannot be cut. Leave it out."
            )
    return named


def _supervised_bins(columns: Sequence[Column], target: Column | None) -> dict[Name, Bin]:
    """Fayyad and Irani's bins for each column."""
    from minreduct.table.mdl import Splitter  # reading a table has no other need of Numba

    if target is None:
        raise MinreductError("The mdl strategy cuts between classes, so it needs a decision.")
    if target in columns:
        raise MinreductError("The mdl strategy cannot cut the decision. Give it a number of bins.")
    splitter = Splitter(target.codes)
    return {
        column.name: Bin.after(column, splitter.cuts(column.codes), supervised=True)
        for column in columns
    }
