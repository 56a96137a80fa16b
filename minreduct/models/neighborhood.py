"""Hu, Yu, Liu and Wu's neighborhood relation, and its two refinements."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.models.kmeans import Clusters
from minreduct.models.model import (
    TOLERANCE,
    Comparison,
    Model,
    by_distance,
    column_names,
)
from minreduct.models.precision import last_within, scaled, unscaled
from minreduct.models.radius import automatic_radius
from minreduct.relations.objects import Objects
from minreduct.relations.pseudo_label import PseudoLabelRelation
from minreduct.relations.relation import Relation
from minreduct.relations.spatial.boxes import WIDEST, Axis, Geometry
from minreduct.relations.tolerance import Tolerance
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.names import Name, as_tuple, one_of
from minreduct.table import Column, Kind, Table

METRICS = {"euclidean": 2, "manhattan": 1, "chebyshev": WIDEST}


@dataclass(frozen=True)
class Neighborhood(Model):
    """Attributes tell two rows apart when the distance over them is more than a radius.

    Text adds 0 or 1 to a distance, and a missing cell adds 0.

    Parameters
    ----------
    radius : float or "auto", default 0.15
        `"auto"` is half the 10th percentile of the rows' distances to the nearest row of another
        class, kept within 0.01 to 0.15.
    metric : {"euclidean", "manhattan", "chebyshev"}, default "euclidean"
    nominal : list of names
        Columns whose numbers count as text.
    scale : bool, default True
        Scale each column to [0, 1] by its range.
    pseudo_labels : "kmeans" or a label for each row, optional
        Neighbours must also share a label.
    cooccurrence : bool or float, default False
        Neighbours' neighborhoods must also be within this Jaccard distance; True is its mean.

    References
    ----------
    Hu, Yu, Liu and Wu, "Neighborhood rough set based heterogeneous feature subset selection",
    Information Sciences 178(18), 2008.

    Examples
    --------
    >>> points = {"a": [0.0, 0.1, 1.0, 0.9], "b": [0.0, 1.0, 0.5, 0.4], "d": [0, 0, 1, 1]}
    >>> mr.Problem(points, mr.Neighborhood(radius=0.5)).solve().attributes
    ('a',)
    """

    radius: float | Literal["auto"] = 0.15
    metric: str = "euclidean"
    nominal: Iterable[Name] = ()
    scale: bool = True
    pseudo_labels: Any = None
    cooccurrence: bool | float = False

    incremental = False  # a new row can change a column's range
    greedy_on_gamma = True
    finer = "a smaller radius"

    def __post_init__(self) -> None:
        for name in "radius", "cooccurrence":
            if isinstance(value := getattr(self, name), np.generic):
                object.__setattr__(self, name, value.item())
        if self.radius != "auto" and not _within(self.radius, 0, 1e150):
            raise MinreductError(
                f"radius must be a number from 0 up, or 'auto', not {self.radius!r}."
            )
        one_of(self.metric, list(METRICS), "metric")
        if not _within(self.cooccurrence, 0, 1):
            raise MinreductError(
                f"cooccurrence must be True, False or from 0 to 1, not {self.cooccurrence!r}."
            )
        if isinstance(self.pseudo_labels, str):
            one_of(self.pseudo_labels, ["kmeans"], "kind of pseudo-label")
        elif self.pseudo_labels is not None:
            object.__setattr__(self, "pseudo_labels", as_tuple(self.pseudo_labels))
        object.__setattr__(self, "nominal", as_tuple(self.nominal))

    @classmethod
    def implied(cls, has_decision: bool) -> Self:
        return cls("auto") if has_decision else cls()

    @property
    def monotone(self) -> bool:
        return self.pseudo_labels is None and self.cooccurrence is False

    def settings(self) -> dict[str, object]:
        settings: dict[str, object] = {"radius": self.radius, "metric": self.metric}
        if not self.scale:
            settings["scale"] = False
        if self.pseudo_labels is not None:
            settings["pseudo_labels"] = "kmeans" if self.pseudo_labels == "kmeans" else "given"
        if self.cooccurrence is not False:
            settings["cooccurrence"] = self.cooccurrence
        return settings

    def fitted(self, table: Table) -> "Neighborhood":
        model = replace(self, nominal=column_names(self.nominal, table))
        if self.radius != "auto":
            return model
        if table.target is None:
            raise MinreductError(
                "An automatic radius needs a decision. Give the radius as a number."
            )
        axes = [[model._distance_axis(column)] for column in table.columns]
        return replace(model, radius=automatic_radius(table, axes, METRICS[self.metric]))

    def relation(self, table: Table, objects: Objects) -> Relation:
        limit = float(self.radius) + TOLERANCE
        if self.metric == "chebyshev":
            axes = [[self._window_axis(column, limit)] for column in table.columns]
            plain = Tolerance(objects, Geometry.of(objects, axes))
        else:
            axes = [[self._distance_axis(column)] for column in table.columns]
            plain = Tolerance(
                objects, Geometry.of(objects, axes, METRICS[self.metric], limit), True
            )
        return (
            plain
            if self.monotone
            else PseudoLabelRelation(plain, self._labels(table), self.cooccurrence)
        )

    def is_nominal(self, column: Column) -> bool:
        return column.nominal or column.name in self.nominal

    def comparison(self, column: Column) -> Comparison:
        return by_distance(column, self.is_nominal(column))

    def on_rows(self, rows: Indices, count: int) -> "Neighborhood":
        labels = self.pseudo_labels
        if not isinstance(labels, tuple) or len(labels) != count:
            return self
        return replace(self, pseudo_labels=[labels[row] for row in rows])

    def positions(self, column: Column) -> Array | None:
        """Where each level lies on the column's scale, or None if the levels are labels."""
        if column.kind is Kind.TEXT or self.is_nominal(column):
            return None
        if column.kind is Kind.INTERVAL:
            raise MinreductError(
                f"Column {column.name!r} holds intervals, which have no distance. "
                "Use the interval model, or name the column as nominal."
            )
        if len(column.levels) < 2:
            return np.zeros(len(column.levels))
        if self.scale:
            return scaled(column.levels)
        return unscaled(column.levels, 1e3 if self.radius == "auto" else 1e3 + 2 * self.radius)

    def _distance_axis(self, column: Column) -> Axis:
        points = self.positions(column)
        if points is None:
            return Axis.labels(len(column.levels))
        return Axis(points, points, cap=1e151)

    def _window_axis(self, column: Column, limit: float) -> Axis:
        points = self.positions(column)
        if points is None:
            return (Axis.labels if limit < 1 else Axis.blind)(len(column.levels))
        return Axis(np.arange(len(points)), last_within(points, limit))

    def _labels(self, table: Table) -> Any:
        if self.pseudo_labels is None:
            return None
        if self.pseudo_labels == "kmeans":
            return Clusters(table, [self.positions(column) for column in table.columns])
        if len(self.pseudo_labels) != len(table):
            raise MinreductError(
                f"There are {len(self.pseudo_labels):,} pseudo-labels for {len(table):,} rows. "
                "Give one for each row that has a decision."
            )
        return partial(_given, pd.factorize(pd.Series(self.pseudo_labels))[0])


def _given(labels: Indices, chosen: Mask) -> Indices:
    return labels


def _within(value: object, least: float, most: float) -> bool:
    return isinstance(value, Real) and least <= value <= most  # type: ignore[operator]
