"""The search for the subset of each size that predicts best.

Work is counted, never timed, and no size looks at a larger one. So an answer depends neither on
the machine's speed nor on how many sizes are asked for.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np

from minreduct.prediction.interactions import interacting
from minreduct.prediction.merit import LEADERS, Merit
from minreduct.prediction.score import Score, Subset
from minreduct.support.bits import Array
from minreduct.support.runtime import lazy

_FEW_SUBSETS, _AFFORDABLE = 256, 1e8
"""Every subset of a size is tried if they are this few, or take this many pairs of rows: 10 ms."""
_OVERHEAD = 40_000
"""What handling one subset costs, in pairs of rows."""
_SHORTLIST = 128
"""Attributes that the search draws on. A list of rows / 8 lost accuracy on public tables."""
_CONTENDERS = 9
"""The best subsets of a step are weighed in full, and their attributes tried in exchanges."""
_EXCHANGE_ROUNDS = 3
_BUDGET_STEPS = 64
"""Subsets that are extended in search of the best for each budget."""


class Best(NamedTuple):
    subset: Subset
    gain: float
    optimal: bool
    """Every subset of its size was scored."""


class Search:
    """Every subset holds the `kept` attributes, and some of the `free` ones."""

    def __init__(
        self, score: Score, kept: Subset, free: Sequence[int], prices: Sequence[float]
    ) -> None:
        self.score, self.kept, self.free, self.prices = score, kept, free, prices
        self.found = {0: Best(kept, 0.0, True)}
        """By the number of free attributes."""

    def sizes(self, max_size: int) -> Iterator[Best]:
        """The best subset of each size in turn."""
        if 0 < len(self.kept) <= max_size:
            yield self._settle(0, self._highest([self.kept]), True)
        for count in self._counts(max_size):
            subsets = math.comb(len(self.free), count)
            effort = len(self.score.sample) ** 2 + _OVERHEAD
            if count == 1 or subsets <= max(_FEW_SUBSETS, _AFFORDABLE // effort):
                every = [self.kept + more for more in combinations(self.free, count)]
                yield self._settle(count, self._highest(every), True)
            else:
                yield self._settle(count, self._grown(count), False)

    def hastily(self, max_size: int) -> Iterator[Best]:
        """The sizes that a search which was cut short did not reach.

        Each adds to the last the attribute that has gained most so far, unless a better subset of
        its size has been scored.
        """
        ranked = self._ranked_so_far()
        scored = [self.kept + tuple(sorted(one.difference(self.kept))) for one in self._scored()]
        for count in self._counts(max_size)[len(self.found) - 1 :] if scored else ():
            last = self.found[count - 1].subset
            grown = (*last, next(one for one in ranked if one not in last))
            rivals = [one for one in scored if len(one) == len(grown)]
            yield self._settle(count, self._highest([grown, *rivals]), False)

    def enough(self, rows: Sequence[Best]) -> Best | None:
        """The row with the most gain beyond what chance would give it; None if that is nothing."""
        best = max(rows, key=lambda row: row.gain - self.by_chance(row.subset), default=None)
        return best if best and best.gain > self.by_chance(best.subset) else None

    def extend_budgets(self, max_size: int) -> None:
        """Add or drop one attribute of each best buy, until no new one turns up."""
        cheapest = sorted(self._ranked, key=self.prices.__getitem__)[:_SHORTLIST]
        offered = list(dict.fromkeys(self._ranked[:_SHORTLIST] + cheapest))
        done: set[frozenset[int]] = set()
        if len(self.kept) + 2 <= max_size:
            self.score.gains([self.kept + pair for pair in self._pairs])
        for _ in range(_BUDGET_STEPS):
            waiting = [one for one, *_ in self.budgets() if frozenset(one) not in done]
            if not waiting:
                return
            subset = waiting[0]
            done.add(frozenset(subset))
            self.score.gains([_without(subset, one) for one in subset if one not in self.kept])
            if len(subset) < max_size:
                self.score.gains([(*subset, one) for one in offered if one not in subset])

    def budgets(self) -> list[Best]:
        """The best buys among the scored subsets: each costs more than the last, and beats it."""
        known, buys = self.score.known, [Best((), 0.0, False)]
        for subset in sorted(
            self._scored(), key=lambda one: (self._price(one), -known[one], sorted(one))
        ):
            if known[subset] > max(buys[-1].gain + self._per_attribute, self.by_chance(subset)):
                buys.append(Best(tuple(sorted(subset)), known[subset], False))
        return buys[1:]

    def _counts(self, max_size: int) -> range:
        return range(1, min(max_size - len(self.kept), len(self.free)) + 1)

    def _scored(self) -> list[frozenset[int]]:
        return [subset for subset in self.score.known if subset.issuperset(self.kept)]

    def _price(self, subset: Subset | frozenset[int]) -> float:
        return float(f"{math.fsum(self.prices[one] for one in subset):.12g}")

    @property
    def _per_attribute(self) -> float:
        """The gain that an attribute must bring even if it was the only one tried. The share keeps
        out a near-copy, which on a long table can gain a little by changing the scale."""
        return 2 + 0.004 * self.score.perfect

    def by_chance(self, subset: Subset | frozenset[int]) -> float:
        """A gain that luck seldom passes. On random tables, the luckiest of n attributes gains
        about 1.4 log(n) nats, and each further one under log(n)."""
        chosen, luck = len(subset) - len(self.kept), math.log(max(len(self.free), 1))
        for_the_first = 0 if self._has_signal else 2 + 0.4 * luck * (chosen > 0)
        return for_the_first + chosen * luck + len(subset) * self._per_attribute

    def _settle(self, count: int, subset: Subset, optimal: bool) -> Best:
        self.found[count] = Best(subset, self.score.known[frozenset(subset)], optimal)
        return self.found[count]

    def _highest(self, subsets: Sequence[Subset]) -> Subset:
        return self._first(subsets, self.score.gains(subsets))

    def _first(self, subsets: Sequence[Subset], marks: Array) -> Subset:
        """Of those with the top mark, the cheapest, and then the earliest."""
        return min(compress(subsets, marks == marks.max()), key=self._price)

    @lazy
    def _ranked(self) -> list[int]:
        self.score.gains([(*self.kept, one) for one in self.free])
        return self._ranked_so_far()

    def _ranked_so_far(self) -> list[int]:
        known = self.score.known
        return sorted(
            self.free, key=lambda one: -known.get(frozenset((*self.kept, one)), -math.inf)
        )

    @lazy
    def _has_signal(self) -> bool:
        """Whether the classes' means differ beyond doubt in some leading attribute.

        On few rows this sees more than a vote does. Twice a shift is chi-squared, whose tail is
        taken from Chernoff's bound.
        """
        sample, leaders = self.score.sample, self._ranked_so_far()[:LEADERS]
        usual = max(len(sample.sizes) - 1, 1) / 2
        shift = max([usual, *map(sample.shift, self.score.columns(tuple(leaders)))])
        return shift - usual * (1 + math.log(shift / usual)) > 2 + math.log(len(self.free) or 1)

    @lazy
    def _merit(self) -> Merit:
        return Merit(self.score, self._ranked)

    @lazy
    def _pairs(self) -> list[Subset]:
        return interacting(self.score, self._ranked)

    def _grown(self, count: int) -> Subset:
        """Add an attribute or an interacting pair to a smaller best, and then exchange."""
        last, before = self.found[count - 1].subset, self.found[count - 2].subset
        offered = dict.fromkeys(self._ranked[: _SHORTLIST + count] + list(sum(self._pairs, ())))
        subsets = [(*last, one) for one in offered if one not in last]
        subsets += [before + pair for pair in self._pairs if set(before).isdisjoint(pair)]
        contenders = self._contenders(subsets)
        leader, spares = self._worthiest(contenders), [one[-1] for one in contenders]
        for _ in range(_EXCHANGE_ROUNDS):
            exchanges = [
                (*_without(leader, out), one)
                for out in leader[len(self.kept) : -1]
                for one in spares
                if one not in leader
            ]
            former, leader = leader, self._worthiest([leader, *self._contenders(exchanges)])
            if leader == former:
                break
        return leader

    def _contenders(self, subsets: Sequence[Subset]) -> list[Subset]:
        order = np.argsort(-self._merit.rough(subsets), kind="stable")
        return [subsets[one] for one in order[:_CONTENDERS].tolist()]

    def _worthiest(self, subsets: Sequence[Subset]) -> Subset:
        return self._first(subsets, self._merit.full(subsets))


def _without(subset: Subset, attribute: int) -> Subset:
    return tuple(one for one in subset if one != attribute)
