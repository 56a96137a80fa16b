"""Preserving each row's generalized decision (Kryszkiewicz, 1998)."""

from dataclasses import dataclass

from minreduct.criteria.criterion import Criterion
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.relations.required_pairs import RequiredPairs


@dataclass(frozen=True)
class Generalized(Criterion):
    name = "generalized"
    description = "each row keeps its possible classes"
    by_class = True
    approximate = False

    def required_pairs(self, system: DecisionSystem) -> RequiredPairs:
        return system.generalized.required_pairs()
