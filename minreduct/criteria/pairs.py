"""Preserving every entry of the discernibility matrix between two classes."""

from dataclasses import dataclass

from minreduct.criteria.criterion import Criterion
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.measures.counts import parted_pairs
from minreduct.measures.table_measure import TableMeasure
from minreduct.relations.decisions import contradictions
from minreduct.relations.required_pairs import RequiredPairs


@dataclass(frozen=True)
class AllPairs(Criterion):
    name = "pairs"
    description = "rows of different classes stay apart"
    exception_label = "Left with a row of another class"

    def required_pairs(self, system: DecisionSystem) -> RequiredPairs:
        return contradictions(system.decisions, sift=True)

    def measured(self, system: DecisionSystem, required: RequiredPairs) -> TableMeasure:
        return parted_pairs(system.relation, required, system.decisions)

    def why_empty(self, system: DecisionSystem) -> str:
        return f"none tells two classes apart. Try {system.model.finer}"
