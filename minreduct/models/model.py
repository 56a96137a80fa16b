"""What every model provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.support.bits import Array, Indices
from minreduct.support.names import Name, positions
from minreduct.table import Table

TOLERANCE = 1e-9
"""Thresholds forgive this much rounding."""


class Model(ABC):
    """Says when a set of attributes tells one row from another."""

    incremental: ClassVar[bool] = True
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


def near_zero(numbers: Array) -> Array:
    """Numbers in the widest type, shifted towards zero if all lie to one side of it.

    That keeps the differences of long whole numbers, and lets no far outlier swamp the others'.
    """
    wide = (numbers.view(np.int64) if numbers.dtype.kind in "mM" else numbers).astype(np.longdouble)
    return wide - np.clip(0, wide.min(), wide.max())


def column_names(wanted: Iterable[Name], table: Table) -> list[Name]:
    """The table's own names for those that a user gave."""
    known = [*table.attributes, *table.identifiers]
    if table.target is not None:
        known.append(table.decision)
    return [known[place] for place in positions(wanted, known)]
