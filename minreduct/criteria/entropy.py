"""Preserving the mutual information between the attributes and the decision, H(d) - H(d | B).

All of it is kept exactly when each row keeps its distribution of classes.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from minreduct.criteria.by_blocks import ByBlocks, ClassCounts
from minreduct.discernibility.approximate import Guided
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.measures.block_measure import BlockMeasure
from minreduct.measures.excuses import entry_excuses
from minreduct.measures.impurities import ENTROPY
from minreduct.measures.table_measure import TableMeasure
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Array


@dataclass(frozen=True)
class Entropy(ByBlocks):
    name = "entropy"
    description = "the bits of information about the class are kept"
    exception_label = "In a block with other shares of the classes"

    def marks(self, cells: ClassCounts) -> Array:
        """Counts in lowest terms, so that no float is compared."""
        return np.asarray(cells.counts // cells.over_block(np.gcd, cells.counts))

    def measured(self, system: DecisionSystem, required: RequiredPairs) -> TableMeasure:
        entries = self.entries(system)
        # A block's entropy is at least two bits for each row outside its commonest class.
        excuses = partial(entry_excuses, system.relation, entries, 2)
        return BlockMeasure(system.objects, entries, ENTROPY, excuses)

    def oracle(self, system: DecisionSystem, whole: PairOracle, quality: float) -> TableOracle:
        if quality == 1:
            return Guided(whole, self.measured(system, whole.required))
        return super().oracle(system, whole, quality)
