"""Preserving the relation itself, and so its knowledge granularity. The reducts are keys."""

from dataclasses import dataclass

import numpy as np

from minreduct.criteria.criterion import Criterion
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Indices, Mask
from minreduct.table import Table


@dataclass(frozen=True)
class Granularity(Criterion):
    name = "granularity"
    description = "all rows that differ stay apart"

    def required_pairs(self, system: DecisionSystem) -> RequiredPairs:
        return RequiredPairs.everything(len(system.objects), sift=True)

    def requires(
        self, system: DecisionSystem, required: RequiredPairs, firsts: Indices, seconds: Indices
    ) -> Mask:
        return np.ones(len(firsts), np.bool_)

    def check_decision(self, table: Table) -> None:
        """It needs none."""

    def why_empty(self, system: DecisionSystem) -> str:
        return f"none tells any two rows apart. Try {system.model.finer}"
