"""Cutting a measurement into bins: where the cuts lie, and how they are written."""

import math
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from minreduct.support.bits import Array
from minreduct.support.names import Name
from minreduct.table.column import MISSING, Column, Kind, objects, renumbered
from minreduct.table.parsing.cells import EXACT_FLOATS
from minreduct.table.parsing.numeric import code_numbers
from minreduct.table.ranges import Range

_DIGITS = range(5, 18)
"""A cut has five significant digits, or as many more as it needs. 17 fix any float."""
_ROOMY_EXPONENT = 100
"""At 2^100, squares do not overflow, and scikit-learn's narrowest bin (1e-8) is as nothing."""


@dataclass(frozen=True)
class Bin:
    """Replaces each value by the number of its bin, which shows as a range."""

    cuts: tuple[Any, ...]
    """Ascending numbers or times."""
    ranges: tuple[Range, ...]
    supervised: bool = False
    """The cuts were placed by looking at the classes."""

    @classmethod
    def after(cls, column: Column, codes: Iterable[int], supervised: bool = False) -> "Bin":
        """A cut between each of these levels and the next."""
        cuts = tuple(_between(*column.levels[code : code + 2]) for code in sorted(codes))
        return cls(cuts, _ranges(map(_written, cuts), holds_high=True), supervised)

    @classmethod
    def even(cls, column: Column, n: int) -> "Bin":
        """Up to n bins of about equal size. A column that varies gets at least two."""
        below = level_counts(column).cumsum()
        shares = below[-1] * np.arange(1, n) / n
        nearest = np.searchsorted((below[:-2] + below[1:-1]) / 2, shares)
        return cls.after(column, set(nearest.tolist()) if len(below) > 1 else ())

    @classmethod
    def fit(cls, column: Column, n: int, strategy: str) -> "Bin":
        """The bins of scikit-learn's `KBinsDiscretizer`, but never one for a column that varies."""
        if len(column.levels) == 1:
            return cls.after(column, ())
        numbers = column.numbers()
        edges = _edges(numbers[column.codes[column.codes != MISSING]], n, strategy)
        below = numbers.searchsorted(edges)
        inner = below[(below > 0) & (below < len(numbers))]
        if len(inner) == 0:
            return cls.even(column, 2)
        if is_time(column):
            return cls.after(column, set((inner - 1).tolist()))
        return cls(tuple(edges.tolist()), _ranges(_shortened(edges, numbers), holds_high=False))

    def __call__(self, column: Column) -> Column:
        ranks, levels = code_numbers(self._bins_of(column.levels))
        binned = column.recoded(renumbered(column.codes, ranks), levels, Kind.NUMBER)
        return replace(binned, ranges=self.ranges)

    def _bins_of(self, levels: Array) -> Array:
        if not self.cuts or not len(levels):
            return np.zeros(len(levels), np.intp)
        if levels.dtype.kind in "mM":
            cuts = np.array([cut.to_numpy() for cut in self.cuts])
        elif max(-float(levels[0]), float(levels[-1])) < EXACT_FLOATS:
            cuts = np.array(self.cuts, np.float64)
        else:  # Python compares long whole numbers with floats exactly, and NumPy does not
            cuts, levels = objects(list(self.cuts)), levels.astype(object)
        return cuts.searchsorted(levels, "left" if self.ranges[0].holds_high else "right")


def plain_cuts(cuts: Mapping[Name, Iterable[Any]]) -> dict[Name, list[Any]]:
    """Each column's cuts as JSON can hold them, with times as text."""
    return {
        name: [cut if isinstance(cut, int | float) else _written(cut) for cut in own]
        for name, own in cuts.items()
    }


def is_time(column: Column) -> bool:
    return column.levels.dtype.kind in "mM"


def level_counts(column: Column) -> Array:
    """How many rows have each level."""
    return np.bincount(column.codes + 1, minlength=len(column.levels) + 1)[1:]


def _edges(values: Array, n: int, strategy: str) -> Array:
    from sklearn.preprocessing import KBinsDiscretizer

    binner = KBinsDiscretizer(
        min(n, len(values)) if strategy == "kmeans" else n,
        encode="ordinal",
        strategy=strategy,
        quantile_method="averaged_inverted_cdf",
        subsample=None,
    )
    shift = _ROOMY_EXPONENT - math.frexp(np.abs(values).max())[1]  # a power of two rounds nothing
    with warnings.catch_warnings(action="ignore"):  # about bins that come out empty
        binner.fit(np.ldexp(values, shift)[:, None])
    return np.unique(np.ldexp(binner.bin_edges_[0][1:-1], -shift))


def _between(low: Any, high: Any) -> Any:
    """A cut near the middle that is short to write: at least `low`, and below `high`."""
    if isinstance(low, np.datetime64 | np.timedelta64):
        low, high = pd.Index(np.array([low, high]))
        middle = low + (high - low) // 2
        return next((cut for unit in ("D", "min", "s") if (cut := middle.floor(unit)) >= low), low)
    low, high = (one.item() if isinstance(one, np.generic) else one for one in (low, high))
    middle, leeway = low / 2 + high / 2, high / 8 - low / 8
    rounded = (float(f"{middle:.{digits}g}") for digits in _DIGITS)
    return next((cut for cut in rounded if low < cut < high and abs(cut - middle) <= leeway), low)


def _written(cut: Any) -> str:
    return str(cut).removesuffix(" 00:00:00").removesuffix(".0")


def _shortened(edges: Array, numbers: Array) -> list[str]:
    """The edges in few digits, yet each among the same values, and no two alike."""
    texts: list[str] = []
    for place, edge in enumerate(edges.tolist()):
        rivals = edges[max(place - 1, 0) : place + 2].tolist()
        leeway = min((abs(edge - one) / 8 for one in rivals if one != edge), default=math.inf)
        for digits in _DIGITS:
            short = float(f"{edge:.{digits}g}")
            alike = numbers.searchsorted(short) == numbers.searchsorted(edge)
            if alike and abs(short - edge) <= leeway:
                break
        texts.append(_written(short))
    return texts


def _ranges(cuts: Iterable[str], holds_high: bool) -> tuple[Range, ...]:
    return tuple(Range(low, high, holds_high) for low, high in pairwise([None, *cuts, None]))
