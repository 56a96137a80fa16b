"""What every model provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.support.bits import Indices
from minreduct.support.names import Name, positions
from minreduct.table import Table

TOLERANCE = 1e-9
"""Thresholds forgive this much rounding."""


class Model(ABC):
    """Says when a set of attributes tells one row from another."""

    steady: ClassVar[bool] = True
    """Adding rows never changes how two old rows compare."""

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @property
    def monotone(self) -> bool:
        """Adding an attribute never joins two rows."""
        return True

    def settings(self) -> dict[str, object]:
        """The parameters that a report should state."""
        return {}

    def fitted(self, table: Table) -> "Model":
        """The model with whatever it takes from the table worked out."""
        return self

    def class_ranks(self, table: Table) -> Indices | None:
        """The rank of each level of the decision, worst first, if the model orders them."""
        return None

    @abstractmethod
    def relation(self, table: Table, objects: Objects) -> Relation: ...


def column_names(wanted: Iterable[Name], table: Table) -> list[Name]:
    """The table's own names for those that a user gave."""
    known = [*table.attributes, *table.identifiers]
    if table.target is not None:
        known.append(table.decision)
    return [known[place] for place in positions(wanted, known)]
