"""The oracle of a model under which adding an attribute can shrink the positive region."""

from collections.abc import Sequence

import numpy as np

from minreduct.cover.oracle import Gain
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.relations.decisions import GeneralizedDecision, contradictions
from minreduct.relations.relation import Pairs
from minreduct.support.bits import Array, Indices, Mask, mask_of, toggled
from minreduct.support.runtime import checkpoint


class Nonmonotone(TableOracle):
    """A candidate is sufficient when its positive region holds `target` of the counted rows."""

    def __init__(self, system: DecisionSystem, counted: Mask, target: int) -> None:
        self.relation, self.decisions = system.relation, system.decisions
        self.counted, self.target = counted, target
        self.width = len(system.everything)
        self.effort = 10 * self.relation.effort

    @property
    def source(self) -> None:
        return None

    def region(self, chosen: Mask) -> Mask:
        checkpoint()
        return GeneralizedDecision.of(self.decisions, self.relation, chosen).positive & self.counted

    def sufficient(self, chosen: Mask) -> bool:
        return bool(self.region(chosen).sum() >= self.target)

    def gains(self, chosen: Mask) -> Sequence[Gain]:
        now = self.region(chosen).sum()

        def enlarged(attributes: Indices) -> Array:
            return np.array([self.region(toggled(chosen, one)).sum() for one in attributes]) - now

        def parted(attributes: Indices) -> Array:
            required, weights = contradictions(self.decisions, False), self.relation.objects.counts
            return self.relation.gains(chosen, required, weights)[1](attributes)

        return enlarged, parted

    def ranking(self) -> Indices:
        return self.relation.ranking()

    def helps(self, chosen: Mask, attribute: int) -> bool:
        """Any attribute that varies can move the clusters and the neighborhoods."""
        return len(self.relation.objects.columns[attribute].levels) > 1

    def undiscerned_pairs(self, chosen: Mask, enough: int = 256) -> Pairs:
        """An object that all attributes settle and the candidate does not, and its opponent."""
        if self.sufficient(chosen):
            return np.empty(0, np.intp), np.empty(0, np.intp)
        x = int(np.argmax(self.region(np.ones_like(chosen)) & ~self.region(chosen)))
        beacon = mask_of(x, len(self.counted))[:, None].astype(np.uint64)
        classes = self.decisions.of_object
        near = self.relation.neighbour_union(chosen, beacon)[:, 0] > 0
        return np.array([x]), np.array([np.argmax(near & (classes != classes[x]))])
