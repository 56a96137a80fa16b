"""Preserving every entry of the discernibility matrix between two classes."""

from dataclasses import dataclass

from minreduct.criteria.criterion import Criterion
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.relations.decisions import contradictions
from minreduct.relations.required_pairs import RequiredPairs


@dataclass(frozen=True)
class AllPairs(Criterion):
    name = "pairs"
    description = "rows of different classes stay apart"

    def required_pairs(self, system: DecisionSystem) -> RequiredPairs:
        return contradictions(system.decisions, sift=True)

    def why_empty(self, system: DecisionSystem) -> str:
        return f"none tells two classes apart. Try {system.model.finer}"
