"""What every model provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Self

from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.support.bits import Indices
from minreduct.support.names import Name, positions
from minreduct.table import Column, Kind, Table

TOLERANCE = 1e-9
"""Thresholds forgive this much rounding."""


class Comparison(NamedTuple):
    """How a model compares the cells of one column, which is what a rule may say of it."""

    by: Literal["equality", "rank", "distance"]
    order: Sequence[Any] | None = None
    """By rank: the labels in order, if the values have none of their own."""
    decreasing: bool = False
    """By rank: the first in order is the best."""


class Model(ABC):
    """Says when a set of attributes tells one row from another."""

    incremental: ClassVar[bool] = True
    """Adding rows never changes how two old rows compare."""
    equivalence: ClassVar[bool] = False
    """It tells two rows apart exactly when some cells differ, so attributes make blocks of rows."""
    graded: ClassVar[bool] = False
    """It tells rows apart by degrees: a distance of 1 in its relation's geometry does so wholly."""
    missing_is_value: ClassVar[bool] = False
    """A missing cell is one more value, rather than one that could be any."""
    greedy_on_gamma: ClassVar[bool] = False
    """Its literature's forward search goes by gamma, where Xu's goes by the rows settled."""
    finer: ClassVar[str] = "more attributes"
    """What a user can try if the model tells too few rows apart."""

    @classmethod
    def implied(cls, has_decision: bool) -> Self:
        """The model for a user who gave one of its settings, but not its name."""
        return cls()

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

    def is_nominal(self, column: Column) -> bool:
        """Whether the column's values are mere labels, even if they are numbers."""
        return column.nominal

    def comparison(self, column: Column) -> Comparison:
        return Comparison("equality")

    def class_comparison(self, target: Column) -> Comparison:
        return Comparison("equality")

    def on_rows(self, rows: Indices, count: int) -> "Model":
        """The model for some of a table's `count` rows."""
        return self

    @abstractmethod
    def relation(self, table: Table, objects: Objects) -> Relation: ...


def by_distance(column: Column, nominal: bool) -> Comparison:
    """The comparison of a model in which numbers can be near each other, and labels can't."""
    return Comparison("equality" if nominal or column.kind is Kind.TEXT else "distance")


def column_names(wanted: Iterable[Name], table: Table) -> list[Name]:
    """The table's own names for those that a user gave."""
    known = [*table.attributes, *table.identifiers]
    if table.target is not None:
        known.append(table.decision)
    return [known[place] for place in positions(wanted, known)]
