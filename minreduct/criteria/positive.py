"""Preserving the positive region, and so the dependency degree gamma (Pawlak, 1982)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from minreduct.criteria.criterion import Criterion
from minreduct.discernibility.approximate import Approximate
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.graded import undiminished
from minreduct.discernibility.nonmonotone import Nonmonotone
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.errors import MinreductError
from minreduct.measures.memberships import Memberships
from minreduct.measures.table_measure import TableMeasure
from minreduct.models import Model
from minreduct.models.model import TOLERANCE
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Array, Indices, Mask, mask_of
from minreduct.support.names import listing
from minreduct.table import MISSING, Table


@dataclass(frozen=True)
class PositiveRegion(Criterion):
    classes: tuple[Any, ...] | None = None
    """Only these classes' part of the region counts."""

    name = "positive"

    @property
    def description(self) -> str:  # type: ignore[override]
        whose = "" if self.classes is None else f", for {listing(self.classes)} only"
        return f"the rows whose class is certain stay so{whose}"

    def required_pairs(self, system: DecisionSystem) -> RequiredPairs:
        return system.generalized.required_pairs(self._region(system))

    def rows(self, system: DecisionSystem) -> Indices:
        return system.objects.counts * self._region(system)

    def measured(self, system: DecisionSystem, required: RequiredPairs) -> TableMeasure:
        if system.model.graded:
            return self._memberships(system)
        return super().measured(system, required)

    def exceptions(self, system: DecisionSystem, required: RequiredPairs, chosen: Mask) -> Mask:
        had, kept = self.kept(system, required, chosen)
        return np.asarray(kept < had - TOLERANCE)

    def kept(
        self, system: DecisionSystem, required: RequiredPairs, chosen: Mask
    ) -> tuple[Array, Array]:
        if system.model.graded:
            measure = self._memberships(system)
            had, kept = measure.full, measure.nearest(chosen)[0][0]
        else:
            had = self._region(system)
            kept = had & system.positive_region(chosen)
        return had.take(system.objects.of_row), kept.take(system.objects.of_row)

    def weights(self, system: DecisionSystem) -> Indices:
        return self.rows(system) if system.model.greedy_on_gamma else super().weights(system)

    def oracle(self, system: DecisionSystem, whole: PairOracle, quality: float) -> TableOracle:
        if system.model.graded:
            measure = self._memberships(system)
            whole = undiminished(measure)
            return whole if quality == 1 else Approximate(whole, measure, measure.slack(quality))
        if system.model.monotone:
            return super().oracle(system, whole, quality)
        target = math.ceil(quality * self.rows(system).sum() - TOLERANCE)
        return Nonmonotone(system, self._counted(system), target)

    def check(self, table: Table, model: Model | None, quality: float) -> None:
        self.check_decision(table)

    def for_classes(self, classes: tuple[Any, ...]) -> "PositiveRegion":
        return PositiveRegion(classes)

    def counted_classes(self, table: Table) -> Mask:
        target = table.target
        if target is None or self.classes is None:
            return super().counted_classes(table)
        codes = target.codes_of(self.classes)
        if MISSING in codes:
            known = listing(target.text(code) for code in range(len(target.levels)))
            unknown = self.classes[codes.tolist().index(MISSING)]
            raise MinreductError(
                f"{target.name!r} has no class {str(unknown)!r}. Choose from: {known}."
            )
        return mask_of(codes, len(target.levels))

    def why_empty(self, system: DecisionSystem) -> str:
        if self._region(system).any():
            return super().why_empty(system)
        whose = "" if self.classes is None else " of these classes"
        return (
            f"the positive region{whose} is empty. Try preserving 'pairs', or {system.model.finer}"
        )

    def _memberships(self, system: DecisionSystem) -> Memberships:
        return Memberships(system.relation, system.decisions, self._counted(system))

    def _counted(self, system: DecisionSystem) -> Mask:
        assert system.table.target is not None
        classes = system.table.target.codes.take(system.objects.rows)
        return self.counted_classes(system.table).take(classes)

    def _region(self, system: DecisionSystem) -> Mask:
        region = system.generalized.positive
        return region if self.classes is None else region & self._counted(system)
