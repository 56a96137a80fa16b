"""A decision table under a model, before any criterion is chosen."""

import numpy as np

from minreduct.errors import MinreductError
from minreduct.models import Model
from minreduct.relations.decisions import Decisions, GeneralizedDecision
from minreduct.relations.objects import Objects
from minreduct.relations.relation import Relation
from minreduct.support.bits import Indices, Mask
from minreduct.support.runtime import lazy
from minreduct.table import Table


class DecisionSystem:
    """Each part is worked out when first needed, so a time limit covers it.

    With `by_class`, the generalized decision tells which classes an object sees, and not only
    whether it sees another.
    """

    def __init__(self, table: Table, model: Model, by_class: bool = False) -> None:
        self.table, self.asked_model, self._by_class = table, model, by_class
        self.attributes, self.columns = table.attributes, table.columns
        self.everything = np.ones(len(self.attributes), np.bool_)
        self.known_generalized: GeneralizedDecision | None = None

    @lazy
    def model(self) -> Model:
        return self.asked_model.fitted(self.table)

    @lazy
    def objects(self) -> Objects:
        # Pseudo-labels and co-occurrence depend on how often a row occurs.
        return Objects(self.table.columns, len(self.table), merge=self.asked_model.monotone)

    @lazy
    def relation(self) -> Relation:
        return self.model.relation(self.table, self.objects)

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
        return int(self.objects.counts @ self.positive_region(chosen)) / len(self.table)
