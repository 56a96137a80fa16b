"""Greco, Matarazzo and Słowiński's dominance relation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from minreduct.errors import MinreductError
from minreduct.models.model import Comparison, Model, column_names
from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.relations.spatial.boxes import Axis, Geometry
from minreduct.relations.tolerance import Tolerance
from minreduct.support.bits import Indices
from minreduct.support.names import Name, as_tuple, listing
from minreduct.table import MISSING, Column, Kind, Table


@dataclass(frozen=True)
class Dominance(Model):
    """An attribute tells x from y when x is strictly better. A missing cell tells nothing apart.

    Parameters
    ----------
    orders : dict, optional
        Maps a column, the decision too, to its labels from worst to best.
    decreasing : list of names
        Columns in which less is better. Elsewhere, larger numbers are.
    nominal : list of names
        Columns that tell rows apart when they differ.

    References
    ----------
    Greco, Matarazzo and Słowiński, "Rough sets theory for multicriteria decision analysis",
    European Journal of Operational Research 129(1), 2001.

    Examples
    --------
    >>> flats = {"rent": [900, 600], "rooms": [2, 2], "stars": [1, 2]}
    >>> mr.Problem(flats, mr.Dominance(decreasing=["rent"])).solve().attributes
    ('rent',)
    """

    orders: Mapping[Any, Sequence[Any]] = field(default_factory=dict)
    decreasing: Iterable[Name] = ()
    nominal: Iterable[Name] = ()

    finer = "another direction or order for some columns"

    def __post_init__(self) -> None:
        if not isinstance(self.orders, Mapping):
            raise MinreductError("orders must map each column to its labels, from worst to best.")
        orders = {name: as_tuple(order) for name, order in self.orders.items()}
        object.__setattr__(self, "orders", orders)
        object.__setattr__(self, "decreasing", as_tuple(self.decreasing))
        object.__setattr__(self, "nominal", as_tuple(self.nominal))

    def fitted(self, table: Table) -> "Dominance":
        orders = dict(zip(column_names(self.orders, table), self.orders.values(), strict=True))
        decreasing = column_names(self.decreasing, table)
        nominal = column_names(self.nominal, table)
        if both := [name for name in nominal if name in orders or name in decreasing]:
            raise MinreductError(f"{listing(both)} cannot be both nominal and ordered.")
        if table.target is not None and table.decision in nominal:
            raise MinreductError("Dominance needs an ordered decision; it cannot be nominal.")
        return Dominance(orders, decreasing, nominal)

    def class_ranks(self, table: Table) -> Indices | None:
        return None if table.target is None else self.ranks(table.target)

    def relation(self, table: Table, objects: Objects) -> Relation:
        axes = []
        for column in table.columns:
            if self.is_nominal(column):
                axes.append([Axis.labels(len(column.levels))])
            else:
                ranks = self.ranks(column)
                axes.append([Axis(ranks, ranks, one_sided=True)])
        return Tolerance(objects, Geometry.of(objects, axes)._replace(symmetric=False))

    def is_nominal(self, column: Column) -> bool:
        ordered = column.name in self.orders or column.name in self.decreasing
        return column.name in self.nominal or (column.nominal and not ordered)

    def comparison(self, column: Column) -> Comparison:
        return Comparison("equality") if self.is_nominal(column) else self.class_comparison(column)

    def class_comparison(self, target: Column) -> Comparison:
        if len(target.levels) < 2:
            return Comparison("equality")
        order = self.orders.get(target.name, target.order)
        first = 0 if order is None else next(c for c in target.codes_of(order) if c != MISSING)
        return Comparison("rank", order, decreasing=bool(self.ranks(target)[first]))

    def ranks(self, column: Column) -> Indices:
        """The rank of each of a column's levels, from 0 for the worst."""
        order = self.orders.get(column.name, column.order)
        if order is not None:
            ranks = _ranks_in(order, column)
        elif column.kind is Kind.NUMBER or len(column.levels) < 2:
            ranks = np.arange(len(column.levels))
        else:
            labels = listing(column.text(code) for code in range(len(column.levels)))
            raise MinreductError(
                f"Column {column.name!r} has labels with no order ({labels}). Give them from "
                f"worst to best, with orders={{{column.name!r}: [...]}} or --order; or, unless it "
                "is the decision, name it as nominal."
            )
        declared_cost = column.preference == "cost" and column.name not in self.orders
        return len(ranks) - 1 - ranks if declared_cost or column.name in self.decreasing else ranks


def _ranks_in(order: Sequence[Any], column: Column) -> Indices:
    codes = column.codes_of(order)
    codes = codes[codes != MISSING]
    times = np.bincount(codes, minlength=len(column.levels))
    for wrong, fault in (times == 0, "leaves out"), (times > 1, "repeats"):
        if wrong.any():
            labels = listing(repr(column.text(code)) for code in np.flatnonzero(wrong).tolist())
            raise MinreductError(
                f"The order of {column.name!r} {fault} {labels}. List each label once."
            )
    return np.argsort(codes)
