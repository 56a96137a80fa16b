"""Filling missing cells, binning and widening. Each is fitted on one column and can be applied to
others."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from minreduct.table.column import MISSING, Column, Kind, objects, renumbered
from minreduct.table.join import joined
from minreduct.table.parsing.numeric import code_intervals, code_numbers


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
class Bin:
    edges: tuple[float, ...]

    @classmethod
    def fit(cls, column: Column, n: int, strategy: str) -> "Bin":
        from sklearn.preprocessing import KBinsDiscretizer

        values = _known_numbers(column)
        binner = KBinsDiscretizer(
            min(n, max(2, len(values))) if strategy == "kmeans" else n,
            encode="ordinal",
            strategy=strategy,
            quantile_method="averaged_inverted_cdf",
            subsample=None,
        )
        if len(column.levels) == 1:
            return cls(())
        with warnings.catch_warnings(action="ignore"):  # about bins that come out empty
            return cls(tuple(binner.fit(values[:, None]).bin_edges_[0][1:-1].tolist()))

    def __call__(self, column: Column) -> Column:
        ranks, levels = code_numbers(np.searchsorted(self.edges, column.numbers(), side="right"))
        return column.recoded(renumbered(column.codes, ranks), levels)


@dataclass(frozen=True)
class Widen:
    margin: float

    @classmethod
    def fit(cls, column: Column, k: float) -> "Widen":
        values = _known_numbers(column)
        return cls(k * float(values.std(ddof=1)) if len(values) > 1 else 0.0)

    def __call__(self, column: Column) -> Column:
        ranks, levels = code_intervals(column.numbers()[:, None] + [-self.margin, self.margin])
        return column.recoded(renumbered(column.codes, ranks), levels, Kind.INTERVAL)


Step = Fill | Bin | Widen


def is_measure(column: Column) -> bool:
    """Whether a column holds quantities, rather than labels, ranks, truth values or times."""
    quantities = column.kind is Kind.NUMBER and column.levels.dtype.kind in "ifO"
    return quantities and len(column.levels) > 0 and not column.nominal and column.order is None


def _known_numbers(column: Column) -> np.ndarray:
    return column.numbers()[column.codes[column.codes != MISSING]]
