"""Pawlak's indiscernibility."""

from dataclasses import dataclass

from minreduct.models.model import Model
from minreduct.relations.indiscernibility import Indiscernibility
from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.table import Table


@dataclass(frozen=True)
class Classical(Model):
    """An attribute tells two rows apart when their values differ. A missing cell is one more
    value."""

    equivalence = True
    missing_is_value = True

    def relation(self, table: Table, objects: Objects) -> Relation:
        return Indiscernibility(objects)
