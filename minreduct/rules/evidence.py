"""The bound that does most for a conclusion, and whether that is more than chance.

A bound parts some rows into those that it keeps and those that it shuts out. Its *evidence* is the
log-likelihood ratio of that 2 x 2 table (half the G statistic), less the logarithm of the number of
bounds that it was the best of (Bonferroni's correction), less a margin.
"""

from collections.abc import Iterable
from math import inf, log
from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.rules.drafts import (
    ABSENT,
    AT_LEAST,
    AT_MOST,
    EITHER,
    EQUAL,
    HIGHEST,
    LOWEST,
    UNKNOWN,
    Bound,
)
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import checkpoint

_MARGIN = 2.0
"""In nats. A lone test must then have G above 4, which is p below 0.05."""


class Offer(NamedTuple):
    evidence: float
    bound: Bound


class _Tally(NamedTuple):
    """Some rows, and the least that a bound must keep of those that agree with the conclusion."""

    good: int
    bad: int
    least: int


class Weigher:
    def __init__(self, places: Array) -> None:
        self._places, self._sizes = places, places.max(axis=1) + 1
        self._counts = np.empty((self._sizes.max(), 2), np.int32)
        numbers = np.arange(places.shape[1] + 1)
        self._n_log_n = numbers * np.log(np.maximum(numbers, 1))
        self._charge = _MARGIN + log(max(len(places) - 1, 1))

    def best(
        self, rows: Indices, agrees: Mask, sides: Iterable[tuple[int, int]], least: int
    ) -> Offer | None:
        """Of the bounds on some scales, from some sides, that leave the rows no less pure."""
        best, agreement = None, agrees[rows]
        good = int(np.count_nonzero(agreement))
        tally = _Tally(good, len(rows) - good, least)
        for scale, side in sides if good >= least and good < len(rows) else ():
            checkpoint()
            counts = self._counts[: self._sizes[scale]]
            _count(self._places[scale], rows, agreement, counts)
            evidence, low, high = _best_bound(counts, side, tally, self._n_log_n)
            if evidence - self._charge > (best.evidence if best else -inf):
                best = Offer(evidence - self._charge, Bound(scale, low, high))
        return best


@kernel
def _count(places: Array, rows: Indices, agreement: Mask, counts: Array) -> None:
    for place in range(len(counts)):
        counts[place, 0] = counts[place, 1] = 0
    for one in range(len(rows)):
        counts[places[rows[one]], int(agreement[one])] += 1


@kernel
def _best_bound(counts: Array, side: int, tally: _Tally, n_log_n: Array) -> tuple[float, int, int]:
    """`counts` has, for each place, the rows that disagree and those that agree."""
    absent_bad, absent_good = counts[ABSENT, 0], counts[ABSENT, 1]
    known_bad = tally.bad - absent_bad - counts[UNKNOWN, 0]
    known_good = tally.good - absent_good - counts[UNKNOWN, 1]
    best = (_gain(absent_good, absent_bad, tally, n_log_n), ABSENT, ABSENT)
    if side == EITHER and absent_good + absent_bad:
        best = _better(best, _gain(known_good, known_bad, tally, n_log_n), LOWEST, HIGHEST)
    tried = before = good_before = good = bad = 0
    for place in range(LOWEST + 1, len(counts), 2):
        its_bad, its_good = counts[place, 0], counts[place, 1]
        if its_good + its_bad == 0:
            continue
        cut = before + (place - before) // 4 * 2  # midway to the value before, among these rows
        if side == EQUAL:
            best = _better(best, _gain(its_good, its_bad, tally, n_log_n), place, place)
        # A threshold does best right beside a row that agrees.
        if good_before and side in (EITHER, AT_MOST):
            best = _better(best, _gain(good, bad, tally, n_log_n), LOWEST, cut)
        if before and its_good and side in (EITHER, AT_LEAST):
            gain = _gain(known_good - good, known_bad - bad, tally, n_log_n)
            best = _better(best, gain, cut + 2, HIGHEST)
        tried, before, good_before = tried + 1, place, its_good
        good, bad = good + its_good, bad + its_bad
    return best[0] - log(max(tried - 1, 1)), best[1], best[2]


@inline
def _better(
    best: tuple[float, int, int], gain: float, low: int, high: int
) -> tuple[float, int, int]:
    return (gain, np.int64(low), np.int64(high)) if gain > best[0] else best  # type: ignore[return-value]


@inline
def _gain(good: int, bad: int, tally: _Tally, n_log_n: Array) -> float:
    """The log-likelihood ratio for keeping these rows; minus infinity if they are less pure."""
    if good < tally.least or bad == tally.bad or good * tally.bad < bad * tally.good:
        return -inf
    parted = _fit(good, bad, n_log_n) + _fit(tally.good - good, tally.bad - bad, n_log_n)
    return parted - _fit(tally.good, tally.bad, n_log_n)


@inline
def _fit(good: int, bad: int, n_log_n: Array) -> float:
    return n_log_n[good] + n_log_n[bad] - n_log_n[good + bad]
