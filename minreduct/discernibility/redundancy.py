"""The oracle of a panel that still works when some of its attributes fail: a set multicover."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from minreduct.cover.constraints import CONSTRAINTS_PER_ANSWER, NEED, Constraints, byte_rows
from minreduct.cover.oracle import Gain, MonotoneOracle
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.relations.near_pairs import near_pairs
from minreduct.relations.relation import Pairs
from minreduct.support.bits import Array, Indices, Mask, Words, mask_of, pack
from minreduct.support.runtime import checkpoint

_CELLS_AT_ONCE = 1 << 20
"""Pairs times attributes, so that a batch's sets take a few megabytes."""


class Redundant(MonotoneOracle, TableOracle):
    """Each required pair is told apart by `redundancy` chosen attributes, or by all that can."""

    weighted = True

    def __init__(self, plain: PairOracle, redundancy: int) -> None:
        self._plain, self._redundancy = plain, min(redundancy, plain.width + 1)
        self.relation, self.width = plain.relation, plain.width
        # Equal bytes can ask for exactly k attributes for each k up to 17, and for some beyond.
        counts = range(1, min(self._redundancy, NEED) + 1)
        self._per_row = max(k for k in counts if (k - 1) * -(-NEED // k) < NEED)
        self.effort = 150_000 + len(plain.relation.objects) ** 2 // 8 + 200 * self.width

    def sufficient(self, chosen: Mask) -> bool:
        return next(self._short(chosen, ~chosen, 1), None) is None

    def undiscerned_pairs(self, chosen: Mask, enough: int = 256) -> Pairs:
        """Pairs that too few chosen attributes tell apart, those with the fewest others first."""
        most = min(8 * enough, max(_CELLS_AT_ONCE // max(self.width, 1), 16))
        none = np.empty(0, np.intp)
        xs, ys = next(self._short(chosen, ~chosen, most), (none, none))
        spaced = slice(None, None, 1 + len(xs) // (2 * most))
        xs, ys = xs[spaced], ys[spaced]
        closest = np.argsort(self._sets(xs, ys).sum(axis=1), kind="stable")[:CONSTRAINTS_PER_ANSWER]
        return xs[closest], ys[closest]

    def discerns(self, chosen: Mask, xs: Indices, ys: Indices) -> Mask:
        sets = self._sets(xs, ys)
        return sets[:, chosen].sum(axis=1) >= sets.sum(axis=1).clip(1, self._redundancy)

    def missed(self, chosen: Mask) -> Constraints:
        sets = self._sets(*self.undiscerned_pairs(chosen))
        scarce = sets.sum(axis=1) <= self._redundancy
        forced = np.flatnonzero(sets[scarce].any(axis=0) & ~chosen)[:CONSTRAINTS_PER_ANSWER]
        singles, sets = np.arange(self.width) == forced[:, None], sets[~scarce]
        if spare := self._redundancy - self._per_row:
            # Of k members, at least k - j lie outside any j: here, the chosen first.
            order = np.argsort(~chosen, kind="stable")
            sets[:, order] &= sets[:, order].cumsum(axis=1) > spare
        share = np.uint8(-(-NEED // self._per_row))
        return byte_rows(np.concatenate([singles * np.uint8(NEED), sets * share]))

    def missed_sets(self, chosen: Mask) -> Words:
        """A pair's set, less as many members as can be taken while it is still one short."""
        sets = self._sets(*self.undiscerned_pairs(chosen))
        lacking = sets.sum(axis=1).clip(0, self._redundancy) - sets[:, chosen].sum(axis=1)
        sets &= ~chosen
        return pack(sets & (sets.cumsum(axis=1) >= lacking[:, None]))

    def gains(self, chosen: Mask) -> Sequence[Gain]:
        """Tell each pair apart once, as usual; then take what helps the most pairs still short."""
        if not self._plain.sufficient(chosen):
            return self._plain.gains(chosen)
        helped = np.zeros(self.width, np.intp)
        for xs, ys in self._in_batches(self._short(chosen, ~chosen, _CELLS_AT_ONCE)):
            helped += self._sets(xs, ys).sum(axis=0)
        return [helped.take]

    def ranking(self) -> Indices:
        return self._plain.ranking()

    def helps(self, chosen: Mask, attribute: int) -> bool:
        return next(self._short(chosen, mask_of(attribute, self.width), 1), None) is not None

    def scarce_pairs(
        self, count: Callable[[Indices, Indices], int]
    ) -> tuple[int, tuple[int, int] | None]:
        """The `count` of the pairs for which the whole table has too few attributes; and one."""
        everything, total, example = np.ones(self.width, np.bool_), 0, None
        for xs, ys in self._short(everything, everything, _CELLS_AT_ONCE):
            total, example = total + count(xs, ys), example or (int(xs[0]), int(ys[0]))
        return total, example

    def _short(self, chosen: Mask, others: Mask, batch: int) -> Iterator[Pairs]:
        geometry, required = self.relation.geometry, self._plain.required
        return near_pairs(geometry, required, chosen, self._redundancy, others, batch)

    def _in_batches(self, found: Iterator[Pairs]) -> Iterator[Pairs]:
        step = 1 + _CELLS_AT_ONCE // max(self.width, 1)
        for xs, ys in found:
            for start in range(0, len(xs), step):
                checkpoint()
                yield xs[start : start + step], ys[start : start + step]

    def _sets(self, xs: Indices, ys: Indices) -> Array:
        return self.relation.distances(xs, ys) > 0
