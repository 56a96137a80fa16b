"""The Jaccard tolerance relation on intervals."""

from dataclasses import dataclass
from numbers import Real

from minreduct.errors import MinreductError
from minreduct.models.model import TOLERANCE, Comparison, Model, by_distance
from minreduct.models.precision import moved
from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.relations.spatial.boxes import Axis, Geometry
from minreduct.relations.tolerance import Tolerance
from minreduct.table import Column, Kind, Table


@dataclass(frozen=True)
class Interval(Model):
    """An attribute tells two rows apart when their intervals overlap too little.

    A number is a point, text compares by equality, and a missing cell tells nothing apart.

    Parameters
    ----------
    alpha : float, default 0.3
        Intervals are alike from this Jaccard similarity up: their overlap over their hull.

    Examples
    --------
    >>> spans = {"a": [(0, 2), (1, 3)], "d": [0, 1]}
    >>> [mr.Problem(spans, mr.Interval(alpha)).quality() for alpha in (0.3, 0.5)]
    [0.0, 1.0]
    """

    alpha: float = 0.3

    finer = "a larger alpha"

    def __post_init__(self) -> None:
        if not (isinstance(self.alpha, Real) and 0 <= self.alpha <= 1):
            raise MinreductError(f"alpha must be a number from 0 to 1, not {self.alpha!r}.")

    def settings(self) -> dict[str, object]:
        return {"alpha": float(self.alpha)}

    def comparison(self, column: Column) -> Comparison:
        return by_distance(column, column.nominal)

    def relation(self, table: Table, objects: Objects) -> Relation:
        return Tolerance(objects, Geometry.of(objects, [self._axes(c) for c in table.columns]))

    def _axes(self, column: Column) -> list[Axis]:
        """`overlap >= a * hull` holds exactly when two spans meet on each of two axes.

        Expanding the minima and maxima in it gives four inequalities. Two say that the spans
        [a * length, length] meet, and two that the intervals do once each has lost the share
        a / (1 + a) of its length at both ends.
        """
        alpha = float(self.alpha) - TOLERANCE
        if alpha <= 0 and column.kind is not Kind.TEXT:
            return [Axis.blind(len(column.levels))]
        if column.kind is not Kind.INTERVAL or len(column.levels) == 0:
            return [Axis.labels(len(column.levels))]
        lo, hi = column.levels.T / 2  # so that no length overflows
        lengths = hi - lo
        trim = alpha / (1 + alpha) * lengths
        return [
            Axis.ranked(moved(lo, trim, lengths), moved(hi, -trim, lengths)),
            Axis.ranked(alpha * lengths, lengths),
        ]
