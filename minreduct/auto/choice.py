"""Choosing a model for someone who has not read the papers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from minreduct.errors import MinreductError
from minreduct.models import Classical, Dominance, Incomplete, Interval, Model, Neighborhood
from minreduct.support.names import Name
from minreduct.table import Column, Kind, Table

SMALL_REGION = 0.9
"""A positive region with a smaller share of the rows is too small to stand for the table."""
_MOST_SYMBOLS = 20
_MOST_CLASSES = 50


@dataclass(frozen=True)
class Choice:
    """The table and the model that a problem is posed on."""

    table: Table
    model: Model
    why: str = ""
    least_region: float = SMALL_REGION
    """With a smaller gamma, all pairs are preserved, unless the user chose a criterion."""
    screened: bool = False
    """The table was cut and screened."""
    cuts: Mapping[Name, tuple[Any, ...]] = field(default_factory=dict)
    """The thresholds of each column that was cut, the decision among them."""
    set_aside: Mapping[Name, str] = field(default_factory=dict)
    """The columns that were left out, each with the reason."""


def choose(table: Table, kept: Collection[Name]) -> Choice:
    return Choice(table, *_first_fitting(table))


def _first_fitting(table: Table) -> tuple[Model, str]:
    """The first model that fits, and why."""
    columns, target = table.columns, table.target
    if target is not None and _is_measure(target) and len(target.levels) > _MOST_CLASSES:
        raise MinreductError(
            f"The decision {target.name!r} is a number with {len(target.levels):,} distinct "
            "values, and reducts keep classes apart. Bin it (--bins N, or table.bin(n)), choose "
            "another decision, or name a model to take each value as a class."
        )
    if any(column.preference for column in columns):
        return Dominance(), "the file declares gain or cost criteria"
    if _is_ranked(table):
        return Dominance(), "the decision and the labels have declared orders"
    for column in columns:
        if column.kind is Kind.INTERVAL:
            return Interval(), f"{column.name} holds intervals"
    for column in filter(_is_measure, columns if target is not None else ()):
        if len(column.levels) > _MOST_SYMBOLS:
            return Neighborhood("auto"), f"{column.name} has over {_MOST_SYMBOLS} distinct numbers"
        if column.levels.dtype.kind in "fO" and np.any(column.levels % 1):
            return Neighborhood("auto"), f"{column.name} has fractions"
    for column in columns:
        if column.has_missing:
            return Incomplete(), f"{column.name} has missing cells"
    return Classical(), "the values are symbols, and none is missing"


def _is_measure(column: Column) -> bool:
    return column.kind is Kind.NUMBER and not column.nominal and column.order is None


def _is_ranked(table: Table) -> bool:
    """Some attribute has a declared order, and no column would need one."""
    if table.target is None or not any(column.order for column in table.columns):
        return False
    return table.target.order is not None and all(
        column.order or column.nominal or column.kind is Kind.NUMBER for column in table.columns
    )
