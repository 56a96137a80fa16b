"""Preserving how many rows are in the commonest class of their block.

That share is 1 - g3, the error of an approximate dependency (Kivinen and Mannila, 1995).
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from minreduct.criteria.by_blocks import ByBlocks, ClassCounts
from minreduct.discernibility.approximate import Approximate, Guided
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.measures.block_measure import BlockMeasure
from minreduct.measures.excuses import entry_excuses
from minreduct.measures.impurities import MINORITY
from minreduct.measures.table_measure import TableMeasure
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Array, Mask


@dataclass(frozen=True)
class Majority(ByBlocks):
    name = "majority"
    description = "as many rows stay in the commonest class of their block"
    exception_label = "Outside the commonest class of their block"

    def marks(self, cells: ClassCounts) -> Array:
        return cells.commonest

    def measured(self, system: DecisionSystem, required: RequiredPairs) -> TableMeasure:
        entries = self.entries(system)
        excuses = partial(entry_excuses, system.relation, entries, 1)
        return BlockMeasure(system.objects, entries, MINORITY, excuses, len(system.table))

    def exceptions(self, system: DecisionSystem, required: RequiredPairs, chosen: Mask) -> Mask:
        cells = ClassCounts(system, chosen)
        places = np.arange(len(cells.counts))
        winners = cells.over_block(np.minimum, np.where(cells.commonest, places, len(places)))
        return np.asarray(winners != places).take(cells.of_row)

    def oracle(self, system: DecisionSystem, whole: PairOracle, quality: float) -> TableOracle:
        """With ties, pairs can't say it: of three objects, each two may share a commonest class."""
        measure = self.measured(system, whole.required)
        slack = measure.slack(quality)
        if slack == measure.floor and not ClassCounts(system, system.everything).tied:
            return Guided(whole, measure)
        return Approximate(whole, measure, slack)
