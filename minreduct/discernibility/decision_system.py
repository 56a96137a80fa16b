"""A decision table under a model, before any criterion is chosen."""

from collections.abc import Sequence

import numpy as np

from minreduct.errors import MinreductError
from minreduct.measures.memberships import Memberships
from minreduct.models import Model
from minreduct.relations.decisions import Decisions, GeneralizedDecision
from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.support.bits import Indices, Mask
from minreduct.support.runtime import lazy
from minreduct.table import Column, Table
from minreduct.table.groups import Members, as_one


class DecisionSystem:
    """Each part is worked out when first needed, so a time limit covers it.

    With `by_class`, the generalized decision tells which classes an object sees, and not only
    whether it sees another.
    """

    def __init__(
        self, table: Table, model: Model, by_class: bool = False, groups: Members | None = None
    ) -> None:
        self.table, self.asked_model, self._by_class = table, model, by_class
        self._groups, self.attributes = groups, table.attributes
        self.attribute_of = np.arange(len(table.attributes))
        """For each of the table's columns, the attribute that it belongs to."""
        if groups:
            owners = {column: name for name, columns in groups.items() for column in columns}
            present = {owners[column] for column in table.attributes}
            self.attributes = tuple(name for name in groups if name in present)
            places = {name: place for place, name in enumerate(self.attributes)}
            self.attribute_of = np.array([places[owners[name]] for name in table.attributes], int)
        self.everything = np.ones(len(self.attributes), np.bool_)
        self.known_generalized: GeneralizedDecision | None = None

    @lazy
    def columns(self) -> Sequence[Column]:
        """One for each attribute. A group's has a level for each combination of its cells."""
        if not self._groups:
            return self.table.columns
        parts: list[list[Column]] = [[] for _ in self.attributes]
        for attribute, column in zip(self.attribute_of.tolist(), self.table.columns, strict=True):
            parts[attribute].append(column)
        return list(map(as_one, self.attributes, parts))

    @lazy
    def model(self) -> Model:
        return self.asked_model.fitted(self.table)

    @lazy
    def objects(self) -> Objects:
        return self._objects_of(self.columns)

    @lazy
    def relation(self) -> Relation:
        if not self._groups:
            return self.model.relation(self.table, self.objects)
        by_column = self.model.relation(self.table, self._objects_of(self.table.columns))
        return by_column.grouped(self.objects, self.attribute_of)

    @lazy
    def class_ranks(self) -> Indices | None:
        return self.model.class_ranks(self.table)

    @lazy
    def decisions(self) -> Decisions:
        return self.decisions_as(self._by_class)

    def decisions_as(self, by_class: bool) -> Decisions:
        target, ranks = self.table.target, self.class_ranks
        if target is None:
            raise MinreductError("This needs a decision, and the table has none.")
        classes = target.codes if ranks is None else ranks.take(target.codes)
        return Decisions(self.objects, classes, len(target.levels), ranks is not None, by_class)

    @property
    def generalized(self) -> GeneralizedDecision:
        """What all attributes together show of the decision."""
        if self.known_generalized is None:
            self.known_generalized = GeneralizedDecision.of(
                self.decisions, self.relation, self.everything
            )
        return self.known_generalized

    def positive_region(self, chosen: Mask) -> Mask:
        """The objects that the attributes tell from every row that contradicts them."""
        if chosen.all():
            return self.generalized.positive
        return GeneralizedDecision.of(self.decisions, self.relation, chosen).positive

    def gamma(self, chosen: Mask) -> float:
        """The share of rows in the positive region."""
        if self.model.graded:
            return Memberships(self.relation, self.decisions).value(chosen) / len(self.table)
        return int(self.objects.counts @ self.positive_region(chosen)) / len(self.table)

    def _objects_of(self, columns: Sequence[Column]) -> Objects:
        # Pseudo-labels and co-occurrence depend on how often a row occurs.
        return Objects(columns, len(self.table), merge=self.asked_model.monotone)
