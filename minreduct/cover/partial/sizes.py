"""The least loss for each number of attributes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, pairwise

import numpy as np

from minreduct.cover.cover import Cover
from minreduct.cover.partial.exchange import exchanges
from minreduct.cover.partial.measure import Measure
from minreduct.cover.partial.search import Aim, Found, Search
from minreduct.support.bits import Mask, toggled
from minreduct.support.runtime import lazy

_SHARE = 4
"""The local search gets one step for this many of the proofs'."""
_SLOW_PROOF = 100_000_000
"""Steps. After a proof this long, the next may not end in time, and so needs a bound first."""
_LOWER_LIMITS = (0.25, 0.5)
"""Shares of the way from the proved loss to the best found. Low limits are ruled out sooner."""


@dataclass
class Least:
    """The best subset of one size so far, and a loss that none of that size is below."""

    chosen: Mask
    loss: float
    bound: float


class LeastLosses:
    """`rows` has one for each size, until one loses no more than all attributes do.

    They are true at every moment, so the search may be stopped anywhere.
    """

    def __init__(self, cover: Cover, measure: Measure, sizes: range) -> None:
        self._cover = replace(cover, costs=np.ones_like(cover.costs))
        self._measure, self._sizes, self._step = measure, sizes, measure.tolerance or 1
        self._bound = measure.floor if cover.allowed.all() else measure.loss(cover.allowed)
        self._ideas: list[Found] = []
        self._promising = np.flatnonzero(cover.allowed)
        """The attributes, in the order in which they fill a subset up to its size."""
        self._improving = 0
        """The steps that the local search has taken."""
        self.rows: list[Least] = []

    def search(self) -> None:
        """Give every size an answer by forward selection, and then prove them, smallest first."""
        while self._wants_more():
            self._append(*self._extended(self._last(), self._sizes[len(self.rows)]))
        steps = 0
        for row in self.rows:  # which get fewer when a smaller size is found to lose nothing
            before = self._search.steps
            for share in _LOWER_LIMITS if steps > _SLOW_PROOF else ():
                limit = row.bound + share * (row.loss - row.bound)
                self._look_below(row, limit)
                row.bound = min(limit, row.loss)
            self._look_below(row, row.loss - self._step)
            row.bound, steps = row.loss, self._search.steps - before

    def pad(self) -> None:
        """After a stop, give each size an answer that is no worse than the one before it."""
        for shorter, row in pairwise(self.rows):
            if shorter.loss <= row.loss - self._step:
                row.chosen, row.loss = self._filled(shorter.chosen, row.chosen.sum())
        while self._wants_more():
            self._append(*self._filled(self._last(), self._sizes[len(self.rows)]))

    @lazy
    def _search(self) -> Search:
        return Search(self._cover, self._measure, self.rows[0].loss)

    def _look_below(self, row: Least, limit: float) -> None:
        """Find the best subset of the row's size, if any is within the limit."""
        aim = Aim(int((row.chosen & self._cover.free).sum()), limit, self._step)
        if aim.budget == 0 or row.loss < row.bound + self._step:
            return
        for found in self._search.rounds(aim, self._improve):
            ideas = [self._filled(one.chosen, row.chosen.sum()) for one in found] + self._ideas
            self._ideas = []
            for idea in sorted(ideas, key=lambda idea: idea.loss):
                self._record(*idea)
            if row.loss < row.bound + self._step:
                return

    def _improve(self) -> None:
        """It runs beside a round, so what it finds waits until that is over."""
        while self._improving < self._search.steps // _SHARE:
            row, walk = next(self._walks)
            self._improving += self._measure.effort
            if row.bound < row.loss:
                chosen, loss, steps = next(walk)
                self._ideas.append(Found(chosen, loss))
                self._improving += steps

    @lazy
    def _walks(self) -> Iterator[tuple[Least, Iterator[tuple[Mask, float, int]]]]:
        """A local search for each size, in turn."""
        cover, measure, attributes = self._cover, self._measure, self._search.attributes
        return cycle([
            (row, exchanges(cover, measure, attributes, row.chosen, int(row.chosen.sum())))
            for row in self.rows
        ])  # fmt: skip

    def _record(self, chosen: Mask, loss: float) -> None:
        """Take a subset if it is the best of its size, and then see what it does for the next."""
        place = int(chosen.sum()) - self._sizes.start
        while 0 <= place < len(self.rows) and loss <= self.rows[place].loss - self._step:
            self.rows[place].chosen, self.rows[place].loss = chosen, loss
            place += 1
            if self._is_whole(loss):
                del self.rows[place:]
            if place < len(self.rows):
                chosen, loss = self._extended(chosen, self._sizes[place])

    def _extended(self, chosen: Mask, size: int) -> Found:
        if chosen.sum() == size:
            return self._filled(chosen, size)
        others = np.flatnonzero(self._cover.allowed & ~chosen)
        losses = self._measure.losses(chosen, others)
        order = others[np.argsort(losses, kind="stable")]
        self._promising = np.append(order, np.flatnonzero(chosen))
        return Found(toggled(chosen, order[0]), float(losses.min()))

    def _filled(self, chosen: Mask, size: int) -> Found:
        others = self._promising[~chosen[self._promising]]
        chosen = toggled(chosen, others[: size - chosen.sum()])
        return Found(chosen, self._measure.loss(chosen))

    def _last(self) -> Mask:
        return self.rows[-1].chosen if self.rows else self._cover.kept

    def _append(self, chosen: Mask, loss: float) -> None:
        self.rows.append(Least(chosen, loss, min(self._bound, loss)))

    def _wants_more(self) -> bool:
        whole = bool(self.rows) and self._is_whole(self.rows[-1].loss)
        return len(self.rows) < len(self._sizes) and not whole

    def _is_whole(self, loss: float) -> bool:
        return loss < self._measure.floor + self._step
