"""Giving each raw column its role: decision, identifier or attribute."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from minreduct.errors import MinreductError
from minreduct.support.names import Name, as_tuple, listing, one_of, positions
from minreduct.table.column import MISSING, Column, Kind
from minreduct.table.parsing import cells
from minreduct.table.parsing.identifiers import is_identifier
from minreduct.table.parsing.maker import Spelling
from minreduct.table.parsing.raw import Declared, Raw
from minreduct.table.parsing.remarks import check_first_row
from minreduct.table.parsing.schema import Schema
from minreduct.table.parsing.twins import Twins, find_twins


class _Default(Enum):
    DECISION = "the declared decision, or else the last column"

    def __repr__(self) -> str:
        return "DEFAULT_DECISION"


DEFAULT_DECISION = _Default.DECISION
Names = Name | Iterable[Name]


@dataclass(frozen=True)
class Parts:
    identifiers: tuple[Column, ...]
    attributes: tuple[Column, ...]
    target: Column | None
    schema: Schema
    undecided: int


def build(
    raw: Raw,
    decision: Name | None,
    missing: Iterable[Any] | None,
    identifiers: Names,
    nominal: Names,
    intervals: bool | Twins,
    decimal: str | None,
) -> Parts:
    """Encode the columns of `raw`, which loses its rows without a decision and gains notes."""
    if not raw.columns or not len(raw.index):
        raise MinreductError("The table is empty. It needs at least one column and one row.")
    twins = find_twins(intervals, list(raw.columns))
    names = _paired(list(raw.columns), twins)
    declared = dict(raw.declared)
    guess = isinstance(identifiers, str) and identifiers == "auto"
    aside = [] if guess or identifiers is None else _named(identifiers, names)
    if raw.naming is not None and raw.naming != decision:
        aside = list(dict.fromkeys([raw.naming, *aside]))
    for name in (*_named(nominal or (), names), *aside):
        declared[name] = Declared(nominal=True, labels=declared.get(name, Declared()).labels)
    asked = frozenset(cells.label(mark) for mark in as_tuple(missing) if mark is not None)
    marks = frozenset(cells.MISSING_MARKS) if missing is None else asked
    decimal = raw.decimal if decimal is None else one_of(decimal, (".", ","), "decimal mark")
    schema = Schema(Spelling(marks.union(raw.missing), decimal, asked), declared, twins)

    decision = _decision(decision, raw, names, aside)
    target, undecided = read_target(raw, schema, decision)
    if not len(raw.index):
        raise MinreductError(f"No row has a value in {decision!r}. Name another decision column.")
    if ignored := [name for name in raw.ignored if name != decision and name not in aside]:
        raw.notes.append(f"Left out, as the file declares: {listing(ignored)}.")
    skipped = {*ignored, decision} if target else set(ignored)
    columns = schema.columns(raw, [name for name in names if name not in skipped])
    check_first_row(columns.values(), raw.where)
    if guess and target:
        aside += [name for name, one in columns.items() if is_identifier(one, name == names[0])]
        for name in aside:  # read again as labels, so that 007 keeps its zeros
            declared[name] = Declared(nominal=True)
            if columns[name].kind is Kind.NUMBER:
                columns[name] = schema.column(raw, name)
    schema = schema.settled([*columns.values(), *([target] if target else [])])
    labels = tuple(columns.pop(name) for name in dict.fromkeys(aside))
    if not columns:
        raise MinreductError(
            f"The table has no attributes, only {listing(names)}. Check the separator, "
            "or say that there is no decision or no identifier."
        )
    return Parts(labels, tuple(columns.values()), target, schema, undecided)


def read_target(raw: Raw, schema: Schema, decision: Name | None) -> tuple[Column | None, int]:
    """The decision column, and how many rows `raw` loses for lack of a decision."""
    if decision is None:
        return None, 0
    target = schema.column(raw, decision)
    if not target.has_missing:
        return target, 0
    rows = np.flatnonzero(target.codes != MISSING)
    raw.keep_rows(rows)
    return target.take(rows), len(target.codes) - len(rows)


def _decision(wanted: Name | None, raw: Raw, names: list[Name], aside: list[Name]) -> Name | None:
    if wanted is None:
        return None
    if wanted is DEFAULT_DECISION:
        usable = [name for name in names if name not in aside and name not in raw.ignored]
        wanted = raw.decision if raw.decision is not None else (usable or names)[-1]
    decision = _named([wanted], names)[0]
    if decision in aside:
        raise MinreductError(f"{decision!r} can't be both the decision and an identifier.")
    return decision


def _named(wanted: Names, names: list[Name]) -> list[Name]:
    return [names[place] for place in positions(wanted, names)]


def _paired(names: list[Name], twins: Twins) -> list[Name]:
    """The names, with each interval in the place of its twins."""
    interval_of = {end: name for name, ends in twins.items() for end in ends}
    return list(dict.fromkeys([*(interval_of.get(name, name) for name in names), *twins]))
