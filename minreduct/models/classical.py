"""Pawlak's indiscernibility."""

from dataclasses import dataclass

from minreduct.models.model import Model
from minreduct.relations.indiscernibility import Indiscernibility
from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.table import Table


@dataclass(frozen=True)
class Classical(Model):
    """Indiscernibility: an attribute tells two rows apart when their values differ.

    A missing cell is one more value.

    References
    ----------
    Pawlak, "Rough sets", International Journal of Computer and Information Sciences 11(5), 1982.

    Examples
    --------
    >>> mr.Problem({"a": ["x", None], "d": [0, 1]}, mr.Classical()).quality()
    1.0
    """

    equivalence = True
    missing_is_value = True

    def relation(self, table: Table, objects: Objects) -> Relation:
        return Indiscernibility(objects)
