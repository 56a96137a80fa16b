"""Better answers to a partial cover, with no proof. Asking for less must not give more."""

import math
from collections.abc import Iterator
from dataclasses import replace

from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.native import solve_native
from minreduct.cover.heuristics import frequency, significance
from minreduct.cover.partial.exchange import exchanges
from minreduct.support.bits import Indices, mask_of
from minreduct.support.overtime import overtime

_FIRST_TURN = 50_000_000
"""Steps for the search at quality 1, and then for the local search. Each turn is twice the last."""


class Shortening:
    """Its steps are counted, never timed, so the same problem always takes the same path."""

    def __init__(self, bounds: Bounds, attributes: Indices) -> None:
        assert bounds.cover.oracle.allowance is not None
        self._bounds, self._attributes = bounds, attributes
        self._measure, self._slack, strict = bounds.cover.oracle.allowance
        self._strict = Bounds(replace(bounds.cover, oracle=strict))
        self._moves, self._credit = self._all_moves(), 0
        self.begun = False

    def spend(self, steps: int) -> None:
        self._credit, self.begun = self._credit + steps, True
        while self._credit > 0 and not self._bounds.closed:
            self._credit -= next(self._moves)

    def follow_heuristics(self) -> None:
        """Take their answers, at this quality and at 1."""
        cover, strict = self._bounds.cover, self._strict
        for heuristic in significance, frequency:
            self._bounds.offer(cover.kept | mask_of(heuristic(cover), cover.width))
        if strict.cover.oracle.sufficient(cover.allowed):
            strict.complete(cover.kept)
            self._take_strict()
            strict.offer(cover.kept | mask_of(significance(strict.cover), cover.width))
            self._take_strict()

    def solve_strictly(self, steps: float) -> bool:
        """Work on the problem at quality 1, if its answer could still be the better one."""
        strict = self._strict
        if strict.best is None or strict.closed or strict.lower >= self._bounds.upper:
            return False
        try:
            solve_native(strict, most_steps=steps)
            self._take_strict()
        finally:
            if strict.upper < self._bounds.upper:  # a shorter answer must be pruned to count
                with overtime():
                    self._take_strict()
        return True

    def _take_strict(self) -> None:
        assert self._strict.best is not None
        self._bounds.offer(self._strict.best)

    def _all_moves(self) -> Iterator[int]:
        """Each yields the steps that it took."""
        bounds, cover = self._bounds, self._bounds.cover
        self.follow_heuristics()
        turn, upper, moves = _FIRST_TURN, math.inf, None
        while True:
            yield turn * self.solve_strictly(turn)
            left, turn = 2 * turn, 2 * turn
            while left > 0:
                if moves is None or bounds.upper < upper:
                    assert bounds.best is not None
                    upper, best = bounds.upper, bounds.best
                    moves = exchanges(cover, self._measure, self._attributes, best, int(upper) - 1)
                chosen, loss, steps = next(moves)
                if loss <= self._slack and cover.oracle.sufficient(chosen):
                    bounds.offer(chosen)
                left -= steps
                yield steps
