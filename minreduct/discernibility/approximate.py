"""The oracle of an approximate reduct."""

import numpy as np

from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.relations.relation import NOBODY, Pairs, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Array, Indices, Mask, Words, no_sets, pack
from minreduct.support.runtime import checkpoint

_MOST_DISTANCES = 1 << 24


class Approximate(PairOracle):
    """A candidate is sufficient when the objects that it leaves unsettled weigh at most `slack`."""

    def __init__(
        self, relation: Relation, required: RequiredPairs, weights: Indices, slack: int
    ) -> None:
        super().__init__(relation, required, weights)
        self.slack = slack
        self.effort = 4 * relation.effort
        self.weighted = False
        self.listing_effort = np.inf

    def undiscerned_pairs(self, chosen: Mask, enough: int = 256) -> Pairs:
        _, xs, ys = self._lost(chosen)
        return xs, ys

    def missed_sets(self, chosen: Mask) -> Words:
        """All attributes but an insufficient superset of the candidate, grown as far as it goes."""
        lost, xs, ys = self._lost(chosen)
        if len(lost) == 0:
            return no_sets(self.width)
        while len(lost) and len(lost) * self.width <= _MOST_DISTANCES:
            grown = self._grown(chosen, self.weights[lost], self.relation.distances(xs, ys))
            if np.array_equal(grown, chosen):
                break
            chosen = grown
            lost, xs, ys = self._lost(chosen)
        return pack(~chosen[None])

    def _lost(self, chosen: Mask) -> tuple[Indices, Indices, Indices]:
        """The unsettled objects and a pair for each, or nothing if they are few enough."""
        checkpoint()
        xs, ys = self.relation.partners(chosen, self.required)
        lost = np.flatnonzero((xs != NOBODY) & (self.weights > 0))
        if self.weights[lost].sum() <= self.slack:
            lost = lost[:0]
        return lost, xs[lost], ys[lost]

    def _grown(self, chosen: Mask, weights: Indices, distances: Array) -> Mask:
        """Add attributes for as long as the pairs at hand prove the candidate insufficient."""
        chosen, room = chosen.copy(), self.relation.threshold - distances[:, chosen].sum(axis=1)
        while True:
            checkpoint()
            stays = distances <= room[:, None]
            still_lost = np.where(chosen, -1, weights @ stays)
            attribute = still_lost.argmax()
            if still_lost[attribute] <= self.slack:
                return chosen
            chosen[attribute] = True
            pairs = stays[:, attribute]
            distances, weights, room = (
                distances[pairs],
                weights[pairs],
                (room - distances[:, attribute])[pairs],
            )
