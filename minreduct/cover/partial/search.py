"""Searching the subsets within a budget, in rounds that threads or machines share."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from minreduct.cover.branch_and_bound.cluster import Workers
from minreduct.cover.cover import Cover
from minreduct.cover.partial.measure import Measure, Relaxation
from minreduct.cover.partial.subset_walk import Walk
from minreduct.cover.subtrees import Rounds
from minreduct.support.bits import Array, Indices, Mask, Words, mask_of
from minreduct.support.runtime import checkpoint, lazy

_LEAST_STEPS, _LEAST_VERDICTS = 6_000_000, 24
"""Of one stack. It first rebuilds the levels above its node, which less work could not repay."""


class Found(NamedTuple):
    chosen: Mask
    loss: float


class Aim(NamedTuple):
    """Subsets that cost at most `budget`, beyond the kept attributes, and lose at most `limit`."""

    budget: int
    limit: float
    tighten: float | None = None
    """Go on after a find, with the limit this far below its loss. None stops at the first."""
    every: bool = False
    """Go on after a find, with the limit as it was."""


@dataclass(frozen=True)
class _Ground:
    """What every stack reads."""

    relaxation: Relaxation
    measure: Measure
    kept: Mask
    costs: Array


class _Findings(NamedTuple):
    nodes: Words
    found: list[Found]
    lessons: list[Any]
    steps: int


class Search:
    """It is made for limits up to `slack`. With `twins`, it also tries repeated attributes."""

    def __init__(
        self,
        cover: Cover,
        measure: Measure,
        slack: float,
        executor: Any = None,
        twins: bool = False,
    ) -> None:
        self._cover, self._measure, self._workers = cover, measure, Workers(executor)
        self.attributes = _worth_trying(cover, measure, twins)
        self._slack, self.steps = slack, 0

    @lazy
    def _ground(self) -> _Ground:
        cover, measure = self._cover, self._measure
        relaxation = measure.relaxation(cover.kept, self.attributes, cover.costs, self._slack)
        return _Ground(relaxation, measure, cover.kept, cover.costs)

    @property
    def order(self) -> Indices:
        """The attributes that it tries, the strongest first."""
        return self._ground.relaxation.order

    def rounds(self, aim: Aim, job: Callable[[], None] | None = None) -> Iterator[list[Found]]:
        """What each round finds, until no node is open. The job is done beside each."""
        if len(self.attributes) == 0:
            return
        ground, rounds, nodes = self._ground, Rounds(), Walk.root(len(self.attributes))
        while len(nodes):
            stacks, steps = rounds.deal(nodes)
            steps = max(steps, _LEAST_STEPS, _LEAST_VERDICTS * self._measure.effort)
            findings = self._workers.map(_explore, ground, aim, stacks, steps, job)
            self.steps += sum(one.steps for one in findings)
            if ground.relaxation.learn([lesson for one in findings for lesson in one.lessons]):
                self._workers.forget()
            nodes = rounds.collect([one.nodes for one in findings])
            rounds.steps = max(rounds.steps, min(self.steps // 16, _LEAST_STEPS * 64))
            found = [found for one in findings for found in one.found]
            if found and aim.tighten is not None:
                aim = aim._replace(limit=min(one.loss for one in found) - aim.tighten)
            yield found


def _worth_trying(cover: Cover, measure: Measure, twins: bool) -> Indices:
    """The free attributes that tell something apart; of several alike, the cheapest."""
    seen: set[Hashable] = {None, *map(measure.likeness, np.flatnonzero(cover.kept).tolist())}
    free, attributes = np.flatnonzero(cover.free), []
    for attribute in free[np.argsort(cover.costs[free], kind="stable")].tolist():
        checkpoint()
        if (likeness := measure.likeness(attribute)) not in seen:
            attributes.append(attribute)
            seen.add(None if twins else likeness)
    return np.array(sorted(attributes), np.intp)


def _explore(ground: _Ground, aim: Aim, nodes: Words, steps: int) -> _Findings:
    relaxation, measure, limit = ground.relaxation, ground.measure, aim.limit
    walk, judging = Walk(relaxation, ground.costs, aim.budget, nodes), 0
    found, lessons = [], []
    # The walk adds up in another order than the measure, so it is given the benefit of rounding.
    margin = measure.tolerance / 4
    while (places := walk.next_candidate(limit + margin, steps - judging)) is not None:
        chosen = ground.kept | mask_of(relaxation.order[places], len(ground.kept))
        loss, lesson = relaxation.judge(chosen)
        judging += measure.effort
        if loss > limit:
            lessons.append(lesson)
            if len(lessons) * measure.effort > _LEAST_STEPS:  # it is cheaper to learn them first
                break
            continue
        found.append(Found(chosen, loss))
        if aim.tighten is not None:
            limit = loss - aim.tighten
        elif not aim.every:
            break
    return _Findings(walk.open_nodes(), found, lessons, walk.steps + judging)
