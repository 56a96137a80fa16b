"""A table, a model and a criterion, worked out into an oracle."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from minreduct.cover.oracle import Oracle
from minreduct.discernibility.pair_oracle import Approximate, PairOracle
from minreduct.errors import MinreductError
from minreduct.models import Model, Neighborhood, choose_model
from minreduct.relations.decisions import CRITERIA, Decisions, GeneralizedDecision, contradictions
from minreduct.relations.objects import Objects
from minreduct.relations.pseudo_label import Nonmonotone, PseudoLabelRelation
from minreduct.relations.relation import NOBODY, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Indices, Mask, mask_of
from minreduct.support.names import listing, one_of
from minreduct.support.runtime import lazy
from minreduct.table import MISSING, Table

SMALL_REGION = 0.9


@dataclass(frozen=True)
class Request:
    """What the user asked for. None leaves a choice to us."""

    model: Model | None
    preserve: str | None
    classes: tuple[Any, ...] | None
    quality: float | None

    def check(self, table: Table) -> None:
        if self.preserve is not None:
            one_of(self.preserve, CRITERIA, "criterion")
        quality = self.quality
        if quality is not None and not (isinstance(quality, Real) and 0 < quality <= 1):
            raise MinreductError(f"quality must be above 0 and at most 1, not {quality!r}.")
        if self.classes == ():
            raise MinreductError("classes is empty. Name some, or leave it out to keep them all.")
        refined = self.model is not None and not self.model.monotone
        needs_region = [
            need
            for need, given in (
                ("classes", self.classes is not None),
                ("quality below 1", quality not in (None, 1)),
                ("a pseudo-label or co-occurrence model", refined),
            )
            if given
        ]
        if table.target is None and (needs_region or self.preserve not in (None, "granularity")):
            need = needs_region[0] if needs_region else f"the criterion {self.preserve!r}"
            raise MinreductError(f"With {need}, the table must have a decision.")
        if needs_region and self.preserve not in (None, "positive"):
            raise MinreductError(
                f"With {needs_region[0]}, the criterion must be 'positive', not {self.preserve!r}."
            )


class Formulation:
    """Each part is worked out when first needed, so a time limit covers it."""

    def __init__(self, table: Table, request: Request) -> None:
        request.check(table)
        self.table, self.request = table, request
        self.asked_model, self.why_model = (
            choose_model(table) if request.model is None else (request.model, "")
        )
        self.everything = np.ones(len(table.attributes), np.bool_)
        self.counted_classes = self._counted_classes()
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
        return self.decisions_as(by_class=self.request.preserve == "generalized")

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

    @lazy
    def preserve(self) -> str:
        request = self.request
        if request.preserve is not None or self.table.target is None:
            return request.preserve or "granularity"
        open_choice = request == Request(None, None, None, None)
        return (
            "pairs" if open_choice and self.quality(self.everything) < SMALL_REGION else "positive"
        )

    @lazy
    def counted(self) -> Mask:
        """The objects of the classes whose part of the positive region is to be kept."""
        assert self.table.target is not None
        return self.counted_classes.take(self.table.target.codes.take(self.objects.rows))

    @lazy
    def required(self) -> RequiredPairs:
        if self.preserve == "granularity":
            return RequiredPairs.everything(len(self.objects), sift=True)
        if self.preserve == "pairs":
            return contradictions(self.decisions, sift=True)
        if self.preserve == "generalized":
            return self.generalized.required_pairs()
        return self.generalized.required_pairs(self.generalized.positive & self.counted)

    @lazy
    def oracle(self) -> Oracle:
        relation, quality = self.relation, self.request.quality or 1
        by_gamma = quality < 1 or isinstance(self.model, Neighborhood)
        if self.preserve != "positive" or not by_gamma:
            return PairOracle(relation, self.required, np.ones(len(self.objects), np.intp))
        weights = self.objects.counts * (self.generalized.positive & self.counted)
        rows = int(weights.sum())
        target = math.ceil(quality * rows - 1e-9)
        if isinstance(relation, PseudoLabelRelation):
            return Nonmonotone(relation, self.decisions, self.counted, target)
        if target < rows:
            return Approximate(relation, self.required, weights, rows - target)
        return PairOracle(relation, self.required, weights)

    def quality(self, chosen: Mask) -> float:
        """Gamma: the share of rows in the positive region.

        With no decision, the share of rows that are told from all rows that they can be told from.
        """
        if self.table.target is None:
            settled = self.relation.partners(chosen, self.required)[0] == NOBODY
            return float(self.objects.counts @ settled / len(self.table))
        generalized = (
            self.generalized
            if chosen.all()
            else GeneralizedDecision.of(self.decisions, self.relation, chosen)
        )
        return generalized.positive_rows / len(self.table)

    def _counted_classes(self) -> Mask:
        target, classes = self.table.target, self.request.classes
        if target is None or classes is None:
            return np.ones(0 if target is None else len(target.levels), np.bool_)
        codes = target.codes_of(classes)
        if MISSING in codes:
            known = listing(target.text(code) for code in range(len(target.levels)))
            unknown = classes[codes.tolist().index(MISSING)]
            raise MinreductError(f"{target.name!r} has no class {unknown!r}. Choose from: {known}.")
        return mask_of(codes, len(target.levels))
