"""Solving by 0-1 programs: solve over the known constraints, add those that the answer misses,
repeat."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.native import solve_native
from minreduct.cover.constraints import (
    NEED,
    Constraints,
    is_weighted,
    members,
    merged,
    tidied,
    unmet,
    weights,
)
from minreduct.cover.tabu.local_search import LocalSearch
from minreduct.errors import MinreductError
from minreduct.support.bits import Array, Mask, sizes
from minreduct.support.runtime import OutOfTime, checkpoint, in_background, seconds_left

POLL = 0.02
"""Seconds between looks at the clock while a back end works."""
_WRAP_UP = 0.1
"""Seconds kept back for reading a back end's answer and checking it."""
_TERMS_AT_ONCE = 200_000
"""Python takes a good part of a second to hand over that many."""
_LOCAL_STEPS, _LONG_LOCAL_STEPS = 3_000_000, 3_000_000_000
"""Less than a back end takes to start; and about as long as a hard program takes."""


class BackendError(MinreductError):
    """A 0-1 solver is missing, or has crashed."""

    def __init__(self, solver: str, cause: object) -> None:
        super().__init__(f"The {solver} solver failed: {cause}. Use the auto or native solver.")


@dataclass(frozen=True)
class Program:
    """The cheapest 0-1 variables that meet the constraints, with the `fixed` ones at 1."""

    constraints: Constraints
    costs: Array
    fixed: Mask

    @property
    def most(self) -> list[int]:
        """The largest value of each variable."""
        return [1] * len(self.costs)

    def rows(self) -> Iterator[tuple[list[int], list[int], int]]:
        """Each constraint as (variables, coefficients, least sum)."""
        unit = 1 if is_weighted(self.constraints) else NEED
        for place in range(len(self.constraints)):
            checkpoint()
            row = weights(self.constraints[place : place + 1], len(self.costs))[0]
            variables = np.flatnonzero(row)
            yield variables.tolist(), (row[variables] // unit).tolist(), NEED // unit


Backend = Callable[[Program, Array, bool, Callable[[int], None]], tuple[Mask | None, bool]]
"""Takes (program, a known solution, whether to try only briefly, what to tell of each bound).
Returns its best solution, if any, and whether its search ran to the end."""


def seconds_for_backend() -> float:
    """It stops a little early, so that its answer can still be checked."""
    return max(seconds_left() - _WRAP_UP, 0)


def solve_by_programs(bounds: Bounds, backend: Backend) -> None:
    # A spare core looks for a shorter answer, on its own bounds: what it has found by a given
    # moment varies from run to run, so it counts only if the proof is not finished.
    spare = Bounds(bounds.cover)
    spare.constraints, spare.best = bounds.constraints, bounds.best
    try:
        with in_background(lambda: _keep_shortening(spare)):
            _refine(bounds, backend)
    finally:
        if spare.best is not None:
            bounds.record(spare.best)


def _keep_shortening(bounds: Bounds) -> None:
    for _ in range(25):  # most programs are solved before this would be of use
        time.sleep(POLL / 4)
        checkpoint()
    local = LocalSearch(bounds)
    while not bounds.closed:
        local.run(_LONG_LOCAL_STEPS)
        local.news()


def _tightest(constraints: Constraints) -> Constraints:
    """As many of the first constraints as a program can take in without becoming slow to build."""
    return constraints[
        : np.searchsorted(np.cumsum(sizes(members(constraints))), _TERMS_AT_ONCE) + 1
    ]


def _refine(bounds: Bounds, backend: Backend) -> None:
    cover, local = bounds.cover, LocalSearch(bounds)
    constraints = _tightest(bounds.constraints)
    brief, steps = True, _LOCAL_STEPS
    while True:
        if steps == _LONG_LOCAL_STEPS:
            local = LocalSearch(bounds)  # free of old penalties
        local.run(steps + 10 * cover.oracle.effort)
        if bounds.closed:
            return
        news = local.news()
        bounds.learn(*news)
        fixed = bounds.forced()
        constraints = tidied(
            unmet(np.concatenate([constraints, _tightest(merged(constraints[:0], *news))]), fixed)
        )
        assert bounds.best is not None
        program = Program(constraints, cover.costs, fixed)
        candidate, ended = backend(program, bounds.best, brief, bounds.prove)
        if bounds.closed:
            return
        learned = (
            constraints[:0] if candidate is None else bounds.complete(candidate & cover.allowed)
        )
        if bounds.closed:
            return
        if not ended and (not brief or seconds_for_backend() <= 0):
            raise OutOfTime
        # A program that is not solved at once may have its bound and lack only a good answer.
        brief, steps = brief and ended, _LOCAL_STEPS if ended else _LONG_LOCAL_STEPS
        if ended and not len(learned):  # its arithmetic is too coarse for these costs
            solve_native(bounds)
            return
        constraints = np.concatenate([constraints, learned])
