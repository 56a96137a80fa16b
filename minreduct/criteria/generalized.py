"""Preserving each row's generalized decision (Kryszkiewicz, 1998)."""

from dataclasses import dataclass

from minreduct.criteria.criterion import Criterion
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.relations.decisions import GeneralizedDecision
from minreduct.relations.required_pairs import RequiredPairs


@dataclass(frozen=True)
class Generalized(Criterion):
    name = "generalized"
    description = "each row keeps its possible classes"
    by_class = True
    approximate = False

    def required_pairs(self, system: DecisionSystem) -> RequiredPairs:
        if system.decisions.by_class:
            return system.generalized.required_pairs()
        # The system was set up for another criterion, whose codes blur many classes together.
        decisions = system.decisions_as(by_class=True)
        seen = GeneralizedDecision.of(decisions, system.relation, system.everything)
        return seen.required_pairs()
