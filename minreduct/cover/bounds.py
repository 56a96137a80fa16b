"""What is known so far: the best reduct, a proved lower bound, and some constraints."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from minreduct.cover.constraints import (
    NEED,
    Constraints,
    members,
    merged,
    no_constraints,
    tidied,
    unmet,
    weights,
)
from minreduct.cover.cover import Cover
from minreduct.cover.heuristics import pruned, significance
from minreduct.support.bits import Mask, core_of, toggled
from minreduct.support.runtime import checkpoint

_MOST_CONSTRAINTS, _MOST_BYTES = 1 << 16, 1 << 23
"""Each stack of each round starts by reading all of them."""
_DEAR_VERDICT = 10_000_000
"""Nanoseconds. With cheaper verdicts, pruning takes too little time to matter."""
_LEFT_OUT_AT_ONCE = 4
"""With more, the few constraints of an answer seldom single out each."""


class Bounds:
    """The one interface of the exact solvers: each narrows these bounds until they meet.

    It is true at every moment, so a solver may be stopped anywhere.
    """

    def __init__(self, cover: Cover, report: Callable[["Bounds"], None] = lambda _: None) -> None:
        self.cover = cover
        self.constraints = no_constraints(cover.width, cover.monotone and cover.source.weighted)
        self.best: Mask | None = None
        self.lower = cover.cost(cover.kept)
        self.solver = ""
        """The solver that last worked on them."""
        self._report = report

    @property
    def upper(self) -> float:
        return math.inf if self.best is None else self.cover.cost(self.best)

    @property
    def closed(self) -> bool:
        return self.lower >= self.upper

    def record(self, reduct: Mask) -> None:
        """Take a reduct that the oracle has accepted, if it is the best yet."""
        if self.cover.cost(reduct) < self.upper:
            self.best = reduct
            self._report(self)

    def offer(self, sufficient: Mask) -> None:
        """Take a candidate that the oracle has accepted, less what it can spare."""
        self.record(reduct_within(self.cover, sufficient, self.constraints))

    def prove(self, bound: int) -> None:
        if bound > self.lower:
            self.lower = int(min(bound, self.upper))
            self._report(self)

    def learn(self, *constraints: Constraints) -> None:
        """Add constraints. Of very many older ones, the easiest go: the oracle still has them."""
        if any(len(batch) for batch in constraints):
            news = tidied(np.concatenate(constraints))
            self.constraints = merged(
                self.constraints[: min(_MOST_CONSTRAINTS, _MOST_BYTES // news[0].nbytes)], news
            )

    def forced(self) -> Mask:
        """The kept attributes, and those known to be in the core."""
        return self.cover.kept | core_of(members(self.constraints), self.cover.width)

    def complete(self, chosen: Mask) -> Constraints:
        """Extend a candidate greedily, offer it, and return the constraints that it missed."""
        cover, chosen = self.cover, chosen.copy()
        found = [self.constraints[:0]]
        if cover.oracle.allowance:  # its constraints are few and weak, and its measure guides well
            chosen[significance(replace(cover, kept=chosen))] = True
            self.offer(chosen)
            return found[0]
        while len(missed := cover.missed(chosen)):
            found.append(missed)
            if len(found) == 2:
                missed = np.concatenate([missed, unmet(self.constraints, chosen, 4096)])
            rows = weights(missed, cover.width).astype(np.int32)
            need = NEED - rows[:, chosen].sum(axis=1, keepdims=True, dtype=np.int32)
            while (short := need[:, 0] > 0).any():
                checkpoint()
                rows, need = rows[short], need[short]
                useful = np.minimum(rows, need) * ~chosen
                # A constraint with few ways to meet it counts for more.
                value = (useful / useful.sum(axis=1, keepdims=True)).sum(axis=0)
                attribute = np.argmax(value / cover.costs)
                chosen[attribute] = True
                need = need - rows[:, [attribute]]
        self.learn(*found)
        if cover.oracle.effort > _DEAR_VERDICT:
            self._learn_what_is_needed(chosen)
        self.offer(chosen)
        return np.concatenate(found)

    def _learn_what_is_needed(self, sufficient: Mask) -> None:
        """Leave out several attributes at once: one answer often shows that each is needed, which
        spares pruning a verdict for each. It stops once an answer has not."""

        def doubtful() -> list[int]:
            free = np.flatnonzero(sufficient & ~self.cover.kept).tolist()
            return [a for a in free if not len(unmet(self.constraints, toggled(sufficient, a), 1))]

        left = doubtful()
        while len(left) >= _LEFT_OUT_AT_ONCE:
            self.learn(self.cover.missed(toggled(sufficient, left[:_LEFT_OUT_AT_ONCE])))
            before, left = left, doubtful()
            if len(before) - len(left) < 2:
                return


def reduct_within(cover: Cover, sufficient: Mask, known: Constraints) -> Mask:
    return pruned(cover, np.flatnonzero(sufficient & ~cover.kept).tolist(), known)
