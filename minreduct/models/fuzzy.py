"""Dubois and Prade's fuzzy rough sets, with the similarities of Jensen and Shen."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Real

from minreduct.errors import MinreductError
from minreduct.models.model import TOLERANCE, Comparison, Model, by_distance, column_names
from minreduct.models.neighborhood import Neighborhood
from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.relations.spatial.boxes import WIDEST, Axis, Geometry
from minreduct.relations.tolerance import Tolerance
from minreduct.support.names import Name, as_tuple, one_of
from minreduct.table import Column, Table

TNORMS = {"min": WIDEST, "lukasiewicz": 1}
"""How each joins distances: the least similarity is the largest distance, and so on."""


@dataclass(frozen=True)
class Fuzzy(Model):
    """Attributes tell two rows apart by degrees.

    Numbers are scaled to [0, 1] by their range. Text differs by 0 or 1, and a missing cell by 0.
    A row's membership of the positive region is min(1, distance / `width`), where the distance is
    to the nearest row of another class. Gamma is the mean membership, the criterion is always
    ``"positive"``, and the ``"significance"`` method is fuzzy-rough QuickReduct.

    Parameters
    ----------
    width : float, default 1.0
        The distance at which two rows are wholly apart.
    tnorm : {"min", "lukasiewicz"}, default "min"
        The distance over several attributes is the largest of their differences, or their sum.
    nominal : list of names
        Columns whose numbers are mere labels.

    References
    ----------
    D. Dubois and H. Prade, "Rough fuzzy sets and fuzzy rough sets", International Journal of
    General Systems 17, 1990.

    R. Jensen and Q. Shen, "New approaches to fuzzy-rough feature selection", IEEE Transactions on
    Fuzzy Systems 17, 2009.

    Examples
    --------
    >>> import pandas as pd
    >>> import minreduct as mr
    >>> frame = pd.DataFrame({"a": [0, 1, 3, 4], "b": [0, 2, 2, 4], "class": [*"xxyy"]})
    >>> mr.Problem(frame, mr.Fuzzy()).quality()
    0.625
    >>> mr.Problem(frame, mr.Fuzzy()).solve().attributes
    ('a',)
    """

    width: float = 1.0
    tnorm: str = "min"
    nominal: Iterable[Name] = ()

    incremental = False  # a new row can change a column's range
    graded = True

    def __post_init__(self) -> None:
        width = self.width
        if isinstance(width, bool) or not (isinstance(width, Real) and 1e-100 < width < 1e100):
            raise MinreductError(f"width must be a number above 0, not {width!r}.")
        object.__setattr__(self, "width", float(str(width)))
        one_of(self.tnorm, list(TNORMS), "t-norm")
        object.__setattr__(self, "nominal", as_tuple(self.nominal))

    def settings(self) -> dict[str, object]:
        return {"width": self.width, "tnorm": self.tnorm}

    def fitted(self, table: Table) -> "Fuzzy":
        return replace(self, nominal=column_names(self.nominal, table))

    def is_nominal(self, column: Column) -> bool:
        return column.nominal or column.name in self.nominal

    def comparison(self, column: Column) -> Comparison:
        return by_distance(column, self.is_nominal(column))

    def relation(self, table: Table, objects: Objects) -> Relation:
        """Distances are in widths. As a crisp relation, it parts rows that are apart at all."""
        scale = Neighborhood(nominal=self.nominal)
        axes = [[self._axis(scale, column)] for column in table.columns]
        return Tolerance(objects, Geometry.of(objects, axes, TNORMS[self.tnorm], TOLERANCE), True)

    def _axis(self, scale: Neighborhood, column: Column) -> Axis:
        points = scale.positions(column)
        points = (Axis.labels(len(column.levels)).lo if points is None else points) / self.width
        return Axis(points, points, cap=1 / self.width)
