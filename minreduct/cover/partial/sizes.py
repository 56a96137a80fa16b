"""The least loss for each number of attributes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from minreduct.cover.cover import Cover
from minreduct.cover.partial.exchange import exchanges
from minreduct.cover.partial.measure import Measure
from minreduct.cover.partial.search import Aim, Search
from minreduct.support.bits import Mask, toggled
from minreduct.support.runtime import OutOfTime, Run

_SHARE = 4
"""The local search gets one step for this many of the proof's."""
_PROOFS_AT_LOWER_LIMITS = (0.25, 0.5)
"""Shares of the way from the proved loss to the best found. Low limits are ruled out sooner."""
_SLOW_PROOF = 100_000_000
"""Steps. After a proof this long, the next may not end in time, and so needs a bound first."""


@dataclass
class Least:
    """The best subset of one size so far, and a loss that none of that size is below."""

    chosen: Mask
    loss: float
    bound: float


def least_losses(cover: Cover, measure: Measure, sizes: range) -> list[Least]:
    """One for each size, until one loses no more than all attributes do.

    The time limit ends the work, but every size gets an answer.
    """
    frontier = _Frontier(replace(cover, costs=np.ones_like(cover.costs)), measure, sizes)
    with suppress(OutOfTime):
        frontier.grow()
        frontier.prove()
    with Run().active():
        frontier.pad()
    return frontier.rows


class _Frontier:
    def __init__(self, cover: Cover, measure: Measure, sizes: range) -> None:
        self._cover, self._measure, self._sizes = cover, measure, sizes
        self._step = measure.tolerance or 1
        self._floor = measure.loss(np.ones(cover.width, np.bool_))
        self._bound = self._floor if cover.allowed.all() else measure.loss(cover.allowed)
        self.rows: list[Least] = []

    def grow(self) -> None:
        """A first answer for every size, by forward selection."""
        while self._wants_more():
            self._append(*self._extended(self._last(), self._sizes[len(self.rows)]))

    def pad(self) -> None:
        """Any answer for the sizes that there was no time for."""
        while self._wants_more():
            chosen = self._filled(self._last(), self._sizes[len(self.rows)])
            self._append(chosen, self._measure.loss(chosen))

    def prove(self) -> None:
        search, place, taken = Search(self._cover, self._measure), 0, 0
        moves, spent, ideas = self._moves(search), 0, list[tuple[Mask, float]]()

        def improve() -> None:
            nonlocal spent
            while spent < search.steps // _SHARE:
                *idea, steps = next(moves)
                ideas.append((idea[0], idea[1]))  # type: ignore[arg-type]
                spent += steps

        def rule_out(place: int, share: float) -> None:
            """Find the best subset that is that far, at most, from the bound to the best yet."""
            row, before = self.rows[place], self._step if share == 1 else 0
            limit = row.bound + share * (row.loss - row.bound) - before
            aim = Aim(int((row.chosen & self._cover.free).sum()), limit, self._step)
            for found in search.rounds(aim, improve) if aim.budget and limit >= row.bound else ():
                for chosen, _ in found:
                    self._record(self._filled(chosen, self._sizes[place]), None)
                while ideas:
                    self._record(*ideas.pop(0))
                if row.loss < row.bound + self._step:
                    break
            row.bound = row.loss if share == 1 else max(row.bound, min(limit, row.loss))

        while place < len(self.rows):
            before = search.steps
            for share in (*(_PROOFS_AT_LOWER_LIMITS if taken > _SLOW_PROOF else ()), 1):
                if place < len(self.rows):
                    rule_out(place, share)
            place, taken = place + 1, search.steps - before

    def _moves(self, search: Search) -> Iterator[tuple[Mask, float, int]]:
        """Those of a local search for each size that is not proved, in turn."""
        walks = [
            exchanges(self._cover, self._measure, search.attributes, row.chosen, size)
            for row, size in zip(self.rows, self._sizes, strict=False)
        ]
        for row, walk in cycle(list(zip(self.rows, walks, strict=True))):
            yield (
                next(walk) if row.bound < row.loss else (row.chosen, row.loss, self._measure.effort)
            )

    def _record(self, chosen: Mask, loss: float | None) -> None:
        """Take a subset if it is the best of its size, and then see what it does for the next."""
        place = int(chosen.sum()) - self._sizes.start
        loss = self._measure.loss(chosen) if loss is None else loss
        while 0 <= place < len(self.rows) and loss <= self.rows[place].loss - self._step:
            self.rows[place].chosen, self.rows[place].loss = chosen, loss
            if loss < self._floor + self._step:
                del self.rows[place + 1 :]
            place += 1
            if place < len(self.rows):
                chosen, loss = self._extended(chosen, self._sizes[place])

    def _extended(self, chosen: Mask, size: int) -> tuple[Mask, float]:
        if chosen.sum() == size:
            return chosen, self._measure.loss(chosen)
        others = np.flatnonzero(self._cover.allowed & ~chosen)
        losses = self._measure.losses(chosen, others)
        return toggled(chosen, others[losses.argmin()]), float(losses.min())

    def _filled(self, chosen: Mask, size: int) -> Mask:
        return toggled(chosen, np.flatnonzero(self._cover.allowed & ~chosen)[: size - chosen.sum()])

    def _last(self) -> Mask:
        return self.rows[-1].chosen if self.rows else self._cover.kept

    def _append(self, chosen: Mask, loss: float) -> None:
        self.rows.append(Least(chosen, loss, min(self._bound, loss)))

    def _wants_more(self) -> bool:
        whole = bool(self.rows) and self.rows[-1].loss < self._floor + self._step
        return len(self.rows) < len(self._sizes) and not whole
