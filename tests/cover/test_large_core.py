"""A core of many attributes, where each verdict is dear."""

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.cover import Cover
from minreduct.cover.exact import minimise
from minreduct.cover.oracle import Listed
from minreduct.support.bits import pack


class Dear(Listed):
    """It shows its hardest sets only to candidates that lack little, as a long table does."""

    listing_effort = np.inf
    verdicts = 0

    def missed(self, chosen):
        self.verdicts += 1
        if chosen.sum() < self.width - 4:
            return pack(~chosen[None])
        return super().missed(chosen)

    def sufficient(self, chosen):
        return len(self.missed(chosen)) == 0


def test_one_verdict_shows_several_attributes_to_be_needed():
    oracle = Dear(pack(np.eye(24, dtype=bool)), 24)
    oracle.effort = 10**9
    bounds = Bounds(Cover.plain(oracle, np.ones(24, np.int64)))
    minimise(bounds)
    assert (bounds.lower, bounds.upper) == (24, 24)
    assert oracle.verdicts <= 22 + 5  # the greedy start, then one for every four
