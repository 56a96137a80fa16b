"""Kryszkiewicz's tolerance relation."""

from dataclasses import dataclass

from minreduct.models.model import Model
from minreduct.relations.indiscernibility import Indiscernibility
from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.relations.spatial.boxes import Axis, Geometry
from minreduct.relations.tolerance import Tolerance
from minreduct.table import Table


@dataclass(frozen=True)
class Incomplete(Model):
    """Tolerance: an attribute tells two rows apart when both values are known and differ.

    References
    ----------
    Kryszkiewicz, "Rough set approach to incomplete information systems", Information Sciences
    112, 1998.

    Examples
    --------
    >>> mr.Problem({"a": ["x", None], "d": [0, 1]}, mr.Incomplete()).quality()
    0.0
    """

    finer = "filling the missing cells"

    def relation(self, table: Table, objects: Objects) -> Relation:
        if not any(column.has_missing for column in table.columns):
            return Indiscernibility(objects)
        axes = [[Axis.labels(len(column.levels))] for column in table.columns]
        return Tolerance(objects, Geometry.of(objects, axes))
