"""The oracles that go by a measure."""

from collections.abc import Sequence

import numpy as np

from minreduct.cover.constraints import Constraints
from minreduct.cover.oracle import Allowance, Gain, MonotoneOracle
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.measures.table_measure import TableMeasure
from minreduct.relations.relation import NOBODY, Pairs
from minreduct.support.bits import Indices, Mask, no_sets, pack, toggled


class Guided(PairOracle):
    """It asks for every required pair, but the significance heuristic follows a measure."""

    def __init__(self, whole: PairOracle, measure: TableMeasure) -> None:
        super().__init__(whole.relation, whole.required, whole.weights)
        self.measure = measure

    def gains(self, chosen: Mask) -> Sequence[Gain]:
        return self.measure.gains(chosen)


class Approximate(MonotoneOracle, TableOracle):
    """A candidate is sufficient when it loses at most `slack`. `whole` allows no loss."""

    def __init__(self, whole: PairOracle, measure: TableMeasure, slack: float) -> None:
        self.whole, self.measure, self.slack = whole, measure, slack
        self.relation, self.width = whole.relation, whole.width
        self.allowance = Allowance(measure, slack, whole)
        self.effort = 4 * measure.effort  # an insufficient candidate takes several, to grow a set

    def sufficient(self, chosen: Mask) -> bool:
        return self.measure.loss(chosen) <= self.slack

    def missed(self, chosen: Mask) -> Constraints:
        """All attributes but an insufficient superset of the candidate, grown as far as it goes."""
        if self.sufficient(chosen):
            return no_sets(self.width)
        harmless = np.flatnonzero(~chosen)
        while len(harmless):
            losses = self.measure.losses(chosen, harmless)
            order = np.argsort(-losses, kind="stable")
            harmless = harmless[order[losses[order] > self.slack]]
            count = len(harmless)
            while count > 1 and self.sufficient(toggled(chosen, harmless[:count])):
                count //= 2
            chosen, harmless = toggled(chosen, harmless[:count]), harmless[count:]
        return pack(~chosen[None])

    def undiscerned_pairs(self, chosen: Mask, enough: int = 256) -> Pairs:
        """A pair for each object that is left unsettled, unless they are few enough."""
        if self.sufficient(chosen):
            return np.empty(0, np.intp), np.empty(0, np.intp)
        xs, ys = self.relation.partners(chosen, self.whole.required)
        return xs[xs != NOBODY], ys[xs != NOBODY]

    def gains(self, chosen: Mask) -> Sequence[Gain]:
        return self.measure.gains(chosen)

    def ranking(self) -> Indices:
        return self.whole.ranking()

    def helps(self, chosen: Mask, attribute: int) -> bool:
        return self.whole.helps(chosen, attribute)
