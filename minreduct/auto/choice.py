"""Choosing a model for someone who has not read the papers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from minreduct.auto.cutting import cut_and_screen, scattering_symbols
from minreduct.auto.decision import MOST_SYMBOLS, class_bins, has_fractions, with_classes
from minreduct.auto.sample import FEWEST_ROWS, FEWEST_ROWS_PER_CLASS
from minreduct.auto.scattering import repeated_ids
from minreduct.models import Classical, Dominance, Incomplete, Interval, Model, Neighborhood
from minreduct.support.names import Name
from minreduct.table import Column, Kind, Table
from minreduct.table.bins import is_time
from minreduct.table.preparation import is_measure

SMALL_REGION = 0.9
"""A positive region with a smaller share of the rows is too small to stand for the table."""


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


def choose(
    table: Table,
    kept: Collection[Name] = (),
    excluded: Collection[Name] = (),
    groups: Collection[Collection[Name]] = (),
) -> Choice:
    """The first model that fits. Of a group of columns, all are set aside or none."""
    limits = {name: step.cuts for name, step in class_bins(table).items()}
    table = with_classes(table)
    if declared := _declared_model(table):
        return Choice(table, *declared, cuts=limits)
    if table.target is None:
        return Choice(table, *_symbolic_model(table))
    if len(table.target.levels) == 1:
        return Choice(table, _symbolic_model(table)[0], "there is only one class", cuts=limits)
    scant = _too_little_evidence(table)
    ids = [] if scant else [one for one in repeated_ids(table.columns) if one.name not in kept]
    measured = _measured([column for column in table.columns if column not in ids])
    if not measured:
        set_aside = {} if scant else scattering_symbols(table, kept, excluded, groups)
        table = table.without(set_aside) if set_aside else table
        return Choice(table, *_symbolic_model(table), cuts=limits, set_aside=set_aside)
    if scant:
        return Choice(table, Neighborhood("auto"), f"{measured}, and {scant}", cuts=limits)
    table, cuts, set_aside = cut_and_screen(table, kept, excluded, groups)
    why = f"{measured}, so measurements are cut and columns are screened"
    return Choice(table, _symbolic_model(table)[0], why, 1, True, cuts | limits, set_aside)


def _declared_model(table: Table) -> tuple[Model, str] | None:
    if any(column.preference for column in table.columns):
        return Dominance(), "the file declares gain or cost criteria"
    if _is_ranked(table):
        return Dominance(), "the decision and the labels have declared orders"
    for column in table.columns:
        if column.kind is Kind.INTERVAL:
            return Interval(), f"{column.name} holds intervals"
    return None


def _measured(columns: list[Column]) -> str | None:
    """What shows that the numbers are no symbols."""
    for column in filter(is_measure, columns):
        if len(column.levels) > MOST_SYMBOLS:
            values = "times" if is_time(column) else "numbers"
            return f"{column.name} has over {MOST_SYMBOLS} distinct {values}"
        if has_fractions(column):
            return f"{column.name} has fractions"
    return None


def _too_little_evidence(table: Table) -> str | None:
    assert table.target is not None
    if len(table) < FEWEST_ROWS:
        return f"under {FEWEST_ROWS} rows are too few to tell signal from chance"
    if len(table) < FEWEST_ROWS_PER_CLASS * len(table.target.levels):
        return "the classes are too small to tell signal from chance"
    return None


def _symbolic_model(table: Table) -> tuple[Model, str]:
    for column in table.columns:
        if column.has_missing:
            return Incomplete(), f"{column.name} has missing cells"
    return Classical(), "the values are symbols, and none is missing"


def _is_ranked(table: Table) -> bool:
    """Some attribute has a declared order, and no column would need one."""
    if table.target is None or not any(column.order for column in table.columns):
        return False
    return table.target.order is not None and all(
        column.order or column.nominal or column.kind is Kind.NUMBER for column in table.columns
    )
