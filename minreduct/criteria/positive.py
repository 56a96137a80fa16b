"""Preserving the positive region, and so the dependency degree gamma (Pawlak, 1982)."""

import math
from dataclasses import dataclass
from typing import Any

from minreduct.criteria.criterion import Criterion
from minreduct.discernibility.approximate import Approximate
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.nonmonotone import Nonmonotone
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.errors import MinreductError
from minreduct.models import Model
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Indices, Mask, mask_of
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

    def measure(self, system: DecisionSystem, required: RequiredPairs, chosen: Mask) -> float:
        return int(system.objects.counts @ (system.positive_region(chosen) & self._counted(system)))

    def weights(self, system: DecisionSystem) -> Indices:
        return self._rows(system) if system.model.greedy_on_gamma else super().weights(system)

    def oracle(self, system: DecisionSystem, whole: PairOracle, quality: float) -> TableOracle:
        if quality == 1 and system.model.monotone:
            return whole
        weights = self._rows(system)
        rows = int(weights.sum())
        target = math.ceil(quality * rows - 1e-9)
        if not system.model.monotone:
            return Nonmonotone(system, self._counted(system), target)
        if target < rows:
            return Approximate(whole.relation, whole.required, weights, rows - target)
        return PairOracle(whole.relation, whole.required, weights)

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
            raise MinreductError(f"{target.name!r} has no class {unknown!r}. Choose from: {known}.")
        return mask_of(codes, len(target.levels))

    def why_empty(self, system: DecisionSystem) -> str:
        if self._region(system).any():
            return super().why_empty(system)
        whose = "" if self.classes is None else " of these classes"
        return (
            f"the positive region{whose} is empty. Try preserving 'pairs', or {system.model.finer}"
        )

    def _counted(self, system: DecisionSystem) -> Mask:
        assert system.table.target is not None
        classes = system.table.target.codes.take(system.objects.rows)
        return self.counted_classes(system.table).take(classes)

    def _region(self, system: DecisionSystem) -> Mask:
        region = system.generalized.positive
        return region if self.classes is None else region & self._counted(system)

    def _rows(self, system: DecisionSystem) -> Indices:
        """How many rows of the region each object stands for."""
        return system.objects.counts * self._region(system)
