"""What the oracle of a table can say beyond its verdict."""

from abc import abstractmethod

from minreduct.cover.oracle import Oracle
from minreduct.relations.relation import Pairs, Relation
from minreduct.support.bits import Indices, Mask


class TableOracle(Oracle):
    """An oracle that names its witnesses."""

    relation: Relation

    @abstractmethod
    def undiscerned_pairs(self, chosen: Mask, enough: int = 256) -> Pairs:
        """Pairs of objects that show the candidate to be insufficient, if it is.

        The search may stop once it has `enough` to choose from.
        """

    def discerns(self, chosen: Mask, xs: Indices, ys: Indices) -> Mask:
        """For each pair, whether the candidate tells it apart as well as it has to."""
        return self.relation.distances(xs, ys)[:, chosen].sum(axis=1) > self.relation.threshold
