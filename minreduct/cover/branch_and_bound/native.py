"""Our own exact solver: rule out one budget after another, while a local search shortens the
answer. It suits the dense sets and small optima that tables give."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.branching import CHOSEN, descend
from minreduct.cover.constraints import Constraints, tidied
from minreduct.cover.cover import Cover
from minreduct.cover.subtrees import Rounds, root
from minreduct.cover.tabu.local_search import LocalSearch
from minreduct.support.bits import Mask, Words, unpack
from minreduct.support.runtime import Run, checkpoint, spread

_WORTH_A_LOCAL_SEARCH = 8_000_000
_WORTH_A_THREAD = 500_000
_INTERPRETED_PER_VERDICT = 60_000


@dataclass(frozen=True)
class Findings:
    nodes: Words
    """Still to be searched."""
    constraints: Constraints
    """Newly learned."""
    sufficient: list[Mask]
    verdicts: int
    """How many candidates were put to the oracle."""
    steps: int
    """How many were taken."""


def explore(
    cover: Cover,
    constraints: Constraints,
    budget: int,
    nodes: Words,
    steps: int,
    every: bool = False,
) -> Findings:
    """Search a stack for a while, putting to the oracle each candidate that meets the constraints.

    It ends at the first sufficient candidate, unless `every` one is wanted.
    """
    known, allowance, sufficient, verdicts = len(constraints), steps, [], 0
    while len(nodes) and steps > 0:
        checkpoint()
        nodes, found, steps = descend(cover, constraints, budget, nodes, steps)
        if not found:
            break
        steps, verdicts = steps - cover.oracle.effort, verdicts + 1
        candidate = unpack(nodes[-1, CHOSEN], cover.width)
        if len(missed := cover.missed(candidate)):
            constraints = np.concatenate([constraints, missed])
            continue
        sufficient.append(candidate)
        nodes = nodes[:-1]
        if not every:
            break
    return Findings(nodes, constraints[known:], sufficient, verdicts, allowance - steps)


Searcher = Callable[[Constraints, int, list[Words], int, Callable[[], None] | None], list[Findings]]
"""Explores stacks, given (constraints, budget, stacks, steps), and does one more job meanwhile."""


def on_threads(cover: Cover) -> Searcher:
    """Threads pay only while the work is compiled: over many quick verdicts they queue for the
    interpreter, and one is faster. The findings are the same either way."""
    threads = 1

    def search(
        constraints: Constraints,
        budget: int,
        stacks: list[Words],
        steps: int,
        job: Callable[[], None] | None,
    ) -> list[Findings]:
        nonlocal threads
        jobs: list[Any] = [
            partial(explore, cover, constraints, budget, stack, steps) for stack in stacks
        ]
        with Run.start(None, threads).active():
            findings: list[Any] = spread(call, [job, *jobs] if job else jobs)[-len(jobs) :]
        interpreted = _INTERPRETED_PER_VERDICT * sum(found.verdicts for found in findings)
        threads = -1 if max(interpreted, _WORTH_A_THREAD) < steps * len(stacks) // 4 else 1
        return findings

    return search


def solve_native(bounds: Bounds, searcher: Callable[[Cover], Searcher] = on_threads) -> None:
    cover, rounds = bounds.cover, Rounds()
    search, local = searcher(cover), LocalSearch(bounds)
    stride = max(cover.cheapest, int(np.median(cover.costs[cover.free])) // 2)
    searched = 0
    while not bounds.closed:
        gap = int(bounds.upper) - bounds.lower
        budget = bounds.lower + min(max(stride, gap // 16), gap) - 1
        bounds.constraints = tidied(bounds.constraints)
        nodes = root(bounds.forced(), cover.allowed)
        while len(nodes) and budget < bounds.upper:
            stacks, steps = rounds.deal(nodes)
            job = None
            if rounds.steps >= _WORTH_A_LOCAL_SEARCH:
                # The further apart the bounds, the less likely a proof and the more it matters.
                share = 1 if bounds.upper - bounds.lower > 2 * stride else 8
                job = partial(local.run, searched // share)
            findings = search(bounds.constraints, budget, stacks, steps, job)
            searched = sum(found.steps for found in findings)
            bounds.learn(*local.news(), *(found.constraints for found in findings))
            nodes = rounds.collect([found.nodes for found in findings])
            for found in findings:
                for candidate in found.sufficient:
                    bounds.offer(candidate)
        if budget < bounds.upper:
            bounds.prove(budget + 1)
