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
    """An attribute tells two rows apart when both values are known and differ."""

    finer = "filling the missing cells"

    def relation(self, table: Table, objects: Objects) -> Relation:
        if not any(column.has_missing for column in table.columns):
            return Indiscernibility(objects)
        axes = [[Axis.labels(len(column.levels))] for column in table.columns]
        return Tolerance(objects, Geometry.of(objects, axes))
