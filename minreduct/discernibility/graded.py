"""Under a graded model, keeping all of gamma is a neighborhood problem: each row has a radius of
its own, its membership under all attributes."""

import numpy as np

from minreduct.cover.constraints import CONSTRAINTS_PER_ANSWER
from minreduct.discernibility.approximate import Guided
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.measures.distances import distance_tables
from minreduct.measures.memberships import Memberships
from minreduct.models.model import TOLERANCE
from minreduct.relations.relation import NOBODY, Pairs
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import WIDEST
from minreduct.relations.tolerance import Tolerance
from minreduct.support.bits import Array, Indices, Mask, mask_of


def undiminished(measure: Memberships) -> PairOracle:
    """The oracle that lets no row's membership fall."""
    oracle = Guided(PairOracle(_OwnRadii(measure), measure.required, measure.counts), measure)
    oracle.listing_effort = np.inf  # the relation's geometry knows nothing of the radii
    return oracle


class _OwnRadii(Tolerance):
    """It answers an oracle's questions, with distances as shares of the first object's radius."""

    def __init__(self, measure: Memberships) -> None:
        geometry = measure.relation.geometry
        super().__init__(measure.relation.objects, geometry, geometry.power != WIDEST)
        self._measure, self.effort = measure, measure.effort
        self._radii = measure.full - TOLERANCE
        self.threshold = 1.0 if self.summed else 0.5

    def distances(self, xs: Indices, ys: Indices) -> Array:
        shares = self.geometry.distances(xs, ys) / self._radii[xs, None]
        return np.asarray(shares if self.summed else shares >= 1)

    def partners(
        self, chosen: Mask, required: RequiredPairs, among: Indices | None = None
    ) -> Pairs:
        return self._measure.judged(chosen)[1]

    def undiscerned_pairs(self, chosen: Mask, required: RequiredPairs, enough: int = 256) -> Pairs:
        xs, ys = self.partners(chosen, required)
        xs, ys = xs[xs != NOBODY], ys[xs != NOBODY]
        widths = np.minimum(self.distances(xs, ys), 1).sum(axis=1)
        closest = np.argsort(widths, kind="stable")[:CONSTRAINTS_PER_ANSWER]
        return xs[closest], ys[closest]

    def helps(self, chosen: Mask, required: RequiredPairs, attribute: int) -> bool:
        xs = np.flatnonzero(self.partners(chosen, required)[0] != NOBODY)
        labels = self._measure.labels
        now, alone = (
            distance_tables(self.geometry, some, xs, np.arange(len(labels)))
            for some in (chosen, mask_of(attribute, len(chosen)))
        )
        for (part, distances), (_, its_own) in zip(now, alone, strict=True):
            radii, rival = self._radii[xs[part], None], labels[xs[part], None] != labels
            widens = its_own > 0 if self.summed else its_own >= radii
            if (rival & (distances < radii) & widens).any():
                return True
        return False
