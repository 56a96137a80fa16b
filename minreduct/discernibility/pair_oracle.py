"""The oracle of a relation and some required pairs."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from minreduct.cover.absorption import check_size
from minreduct.cover.constraints import NEED, Constraints, weighted_rows
from minreduct.cover.cover import Cover
from minreduct.cover.enumeration.audit import Auditor
from minreduct.cover.enumeration.on_demand import LISTED_AT_ONCE, by_asking
from minreduct.cover.oracle import Gain, MonotoneOracle
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.relations.relation import Pairs, Relation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.pair_sets import all_pair_sets
from minreduct.support.bits import Array, Indices, Mask, Words, in_order, no_sets, pack, word_count
from minreduct.support.runtime import checkpoint

_WORTH_AN_ESTIMATE = 50_000
"""Sets. A tenth of the limit: by then the estimate's second is small beside the work to come."""


class PairOracle(MonotoneOracle, TableOracle):
    """A candidate is sufficient when it leaves no required pair together.

    `weights` say how much settling each object counts for in the significance heuristic.
    """

    def __init__(self, relation: Relation, required: RequiredPairs, weights: Indices) -> None:
        self.relation, self.required, self.weights = relation, required, weights
        self.width = len(relation.objects.columns)
        self.effort = relation.effort
        self.weighted = relation.summed
        if not relation.summed:
            self.listing_effort = len(relation.objects) ** 2 * (
                word_count(self.width) + self.width / 32
            )
        self.sets: Words | None = None
        """The collection, once it has been built."""

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "sets": None}

    @property
    def auditor(self) -> Auditor | None:
        """The relation's auditor judges as this class does, so a subclass does not inherit it."""
        return self.relation.auditor(self.required) if type(self) is PairOracle else None

    def undiscerned_pairs(self, chosen: Mask, enough: int = 256) -> Pairs:
        checkpoint()
        return self.relation.undiscerned_pairs(chosen, self.required, enough)

    def sufficient(self, chosen: Mask) -> bool:
        return len(self.undiscerned_pairs(chosen, 1)[0]) == 0

    def missed(self, chosen: Mask) -> Constraints:
        if not self.weighted:
            return self.missed_sets(chosen)
        distances = self.relation.distances(*self.undiscerned_pairs(chosen))
        rows = weighted_rows(distances / self.relation.threshold)
        # Rounding may let the candidate pass a row. That pair's set then rules it out.
        passed = np.flatnonzero(rows[:, np.flatnonzero(chosen)].sum(axis=1) >= NEED)
        if len(passed) == 0:
            return rows
        return np.concatenate([rows, weighted_rows(2.0 * self._beyond(chosen, distances[passed]))])

    def missed_sets(self, chosen: Mask) -> Words:
        distances = self.relation.distances(*self.undiscerned_pairs(chosen))
        return pack(self._beyond(chosen, distances) if self.relation.summed else distances > 0)

    def collection(self, most: int | None = None) -> Words | None:
        """On a long table with few reducts, asking is far quicker than comparing all pairs."""
        if np.isinf(self.listing_effort):
            return None
        if self.sets is None or most:  # whether `most` is passed must not depend on history
            cover = Cover.plain(self, np.ones(self.width, np.int64))
            sets, complete = no_sets(self.width), False
            if self.listing_effort > LISTED_AT_ONCE:
                sets, complete = by_asking(cover, self.listing_effort / 2)
            estimate = cache(self._fewest_sets)

            def check(count: int) -> None:
                check_size(count, self.width, most)
                check_size(estimate() if count > _WORTH_AN_ESTIMATE else 0, self.width, most)

            if not complete:
                sets = all_pair_sets(self.relation.geometry, self.required, sets, check)
            self.sets = in_order(sets)
        return self.sets

    def gains(self, chosen: Mask) -> Sequence[Gain]:
        return self.relation.gains(chosen, self.required, self.weights)

    def ranking(self) -> Indices:
        return self.relation.ranking()

    def helps(self, chosen: Mask, attribute: int) -> bool:
        relation = self.relation
        # A few pairs nearly always show it.
        some = relation.distances(*relation.undiscerned_pairs(chosen, self.required, 8))
        return bool(some[:, attribute].any()) or relation.helps(chosen, self.required, attribute)

    def _fewest_sets(self) -> float:
        """A low estimate of the collection's size, so that a hopeless one is refused at once.

        A pair has a minimal set to itself when it is the only one that the other attributes miss.
        """
        count, samples = len(self.relation.objects), min(2048, 1 + 10**9 // self.effort)
        xs, ys = np.random.default_rng(0).integers(count, size=(2, samples))
        bound = self.required.binds(xs, ys)
        sets = self.relation.distances(xs[bound], ys[bound]) > 0
        lone = sum(np.union1d(*self.undiscerned_pairs(~one)).size == 2 for one in sets if one.any())
        pairs = count**2 / (2 if self.relation.symmetric else 1)
        return pairs * (lone - 3 * lone**0.5) / samples

    def _beyond(self, chosen: Mask, distances: Array) -> Mask:
        """For each pair, what is left once the candidate has grown as far as it stays near."""
        order = np.argsort(np.where(chosen, -1, distances), axis=1, kind="stable")
        too_far = (
            np.take_along_axis(distances, order, axis=1).cumsum(axis=1) > self.relation.threshold
        )
        # All attributes tell the pair apart, however a sum in another order is rounded.
        too_far[:, -1] = True
        sets = np.empty(distances.shape, np.bool_)
        np.put_along_axis(sets, order, too_far, axis=1)
        return sets & ~chosen
