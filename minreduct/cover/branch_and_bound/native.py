"""Our own exact solver: rule out one budget after another, while a local search shortens the
answer. It suits the dense sets and small optima that tables give."""

import math
from functools import partial
from typing import Any

from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.cluster import Workers
from minreduct.cover.branch_and_bound.endings import Endings
from minreduct.cover.branch_and_bound.exploration import Findings, explore
from minreduct.cover.constraints import Constraints, tidied
from minreduct.cover.cover import Cover
from minreduct.cover.subtrees import Rounds, root
from minreduct.cover.tabu.local_search import LocalSearch
from minreduct.support.bits import Words
from minreduct.support.runtime import Run

_WORTH_A_LOCAL_SEARCH = 8_000_000
"""Steps of a round. A search that ends in shorter ones would not repay setting one up."""
_WORTH_A_THREAD = 500_000
"""Steps: several times what it takes to hand work to a thread."""
_INTERPRETED_PER_VERDICT = 60_000
"""About the nanoseconds of a verdict that hold the interpreter's lock."""


def _explore_within(
    cover: Cover, aim: tuple[Constraints, int], nodes: Words, steps: int
) -> Findings:
    return explore(cover, *aim, nodes, steps)


def solve_native(bounds: Bounds, executor: Any = None, most_steps: float = math.inf) -> None:
    """Close the bounds, unless that takes more steps than it may."""
    cover, rounds = bounds.cover, Rounds()
    workers, local, endings = Workers(executor), LocalSearch(bounds), Endings(bounds)
    searched, threads, stride = 0, 1, cover.stride
    while not bounds.closed:
        gap = int(bounds.upper) - bounds.lower
        budget = bounds.lower + min(max(stride, gap // 16), gap) - 1
        bounds.constraints = tidied(bounds.constraints)
        nodes = root(bounds.forced(), cover.allowed)
        while len(nodes) and budget < bounds.upper:
            if (most_steps := most_steps - searched) < 0:
                return
            stacks, steps = rounds.deal(nodes)
            job = None
            if rounds.steps >= _WORTH_A_LOCAL_SEARCH:
                # The further apart the bounds, the less likely a proof and the more it matters.
                share = 1 if bounds.upper - bounds.lower > 2 * stride else 8
                job = partial(local.run, searched // share)
            aim = bounds.constraints, budget
            with Run.start(None, threads).active():
                findings = workers.map(_explore_within, cover, aim, stacks, steps, job)
            # Threads pay only while the work is compiled: over many quick verdicts they queue for
            # the interpreter, and one is faster. The findings are the same either way.
            interpreted = _INTERPRETED_PER_VERDICT * sum(found.verdicts for found in findings)
            threads = -1 if max(interpreted, _WORTH_A_THREAD) < steps * len(stacks) // 4 else 1
            searched = sum(found.steps for found in findings)
            bounds.learn(*local.news(), *(found.constraints for found in findings))
            nodes = rounds.collect([found.nodes for found in findings])
            for found in findings:
                for candidate in found.sufficient:
                    bounds.offer(candidate)
            if bounds.upper - bounds.lower > 2 * stride:  # otherwise a proof is the likelier gain
                endings.run(4 * searched)
        if budget < bounds.upper:
            bounds.prove(budget + 1)
