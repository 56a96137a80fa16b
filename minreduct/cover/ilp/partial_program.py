"""A partial cover as a 0-1 program: each constraint is met or excused, and excuses have a budget.

Constraints come on demand: those that the last answer broke are added, and it is solved again.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.constraints import NEED, tidied
from minreduct.cover.ilp.program import Backend, Program
from minreduct.cover.partial.better_answers import Shortening
from minreduct.cover.partial.measure import SoftRows
from minreduct.cover.partial.minimum import solve_partial
from minreduct.support.bits import Array, Mask, unpack
from minreduct.support.runtime import OutOfTime, checkpoint

_PARTS = 10_000
"""Weights that are not whole are rounded down to this many parts of the largest."""
_VERDICTS_FOR_A_START = 100
"""Less work than a back end takes to start."""


@dataclass(frozen=True)
class PartialProgram(Program):
    """The variables are the attributes, and then the excuses, which `soft` numbers from 0."""

    soft: SoftRows
    weights: Array
    """Of each excuse."""
    slack: int

    @classmethod
    def of(cls, hard: Program, soft: SoftRows, slack: float) -> "PartialProgram":
        _, first, numbers = np.unique(soft.excuses, return_index=True, return_inverse=True)
        weights = soft.weights.ravel()[first] / (NEED if soft.graded else 1)
        scale = 1 if (weights == weights.round()).all() else _PARTS / weights.max()
        return cls(
            hard.constraints, np.append(hard.costs, np.zeros(len(first), np.int64)),
            np.append(hard.fixed, np.zeros(len(first), np.bool_)),
            soft._replace(excuses=numbers.reshape(soft.excuses.shape)),
            (weights * scale).astype(np.int64), int(slack * scale),
        )  # fmt: skip

    @property
    def width(self) -> int:
        return len(self.costs) - len(self.weights)

    @property
    def most(self) -> list[int]:
        return [1] * self.width + [NEED if self.soft.graded else 1] * len(self.weights)

    def rows(self) -> Iterator[tuple[list[int], list[int], int]]:
        soft, width = self.soft, self.width
        yield from Program(self.constraints, self.costs[:width], self.fixed[:width]).rows()
        for shares, need, excuses in zip(*soft[:3], strict=True):
            checkpoint()
            variables = np.flatnonzero(shares)
            terms = np.append(shares[variables], [1 if soft.graded else need] * len(excuses))
            unit = np.gcd.reduce(terms, initial=need)
            variables = np.append(variables, width + excuses)
            yield variables.tolist(), (terms // unit).tolist(), int(need // unit)
        if len(self.weights):
            yield list(range(width, len(self.costs))), (-self.weights).tolist(), -self.slack

    def start(self, chosen: Mask) -> Array:
        """A candidate with the excuses that it needs."""
        soft, excuses = self.soft, np.zeros(len(self.weights), np.int64)
        short = soft.needs - soft.shares[:, chosen].sum(axis=1, dtype=np.int64)
        np.maximum.at(excuses, soft.excuses[:, 0], short.clip(0, NEED if soft.graded else 1))
        return np.append(chosen, excuses)


def solve_by_partial_programs(bounds: Bounds, backend: Backend) -> None:
    cover = bounds.cover
    assert cover.oracle.allowance is not None
    measure, slack, _ = cover.oracle.allowance
    Shortening(bounds, np.flatnonzero(cover.free)).spend(_VERDICTS_FOR_A_START * measure.effort)
    candidate, hard, soft = cover.kept, bounds.constraints, None
    while not bounds.closed:
        if len(missed := cover.missed(candidate)) == 0:
            solve_partial(bounds)  # the back end's arithmetic is too coarse for these costs
            return
        # What still stays together under a largest insufficient superset is the hardest to part.
        hard, grown = tidied(np.concatenate([hard, missed])), ~unpack(missed[0], cover.width)
        news = [measure.soft_rows(one) for one in (grown & cover.allowed, candidate)]
        soft = _merged([soft, *news] if soft else news, cover.allowed)
        program = PartialProgram.of(Program(hard, cover.costs, cover.kept), soft, slack)
        assert bounds.best is not None
        answer, ended = backend(program, program.start(bounds.best), False, bounds.prove)
        if answer is not None and not bounds.closed:
            candidate = answer[: cover.width] & cover.allowed
            bounds.complete(candidate)
        if not ended and not bounds.closed:
            raise OutOfTime


def _merged(batches: list[SoftRows], allowed: Mask) -> SoftRows:
    shares, needs, excuses, weights = (
        np.concatenate([batch[field] for batch in batches]) for field in range(4)
    )
    shares = shares * allowed
    keys = np.column_stack(
        [shares, needs.astype(np.uint8), excuses.astype(np.int64, "C").view(np.uint8)]
    )
    first = list({key.tobytes(): place for place, key in enumerate(keys)}.values())
    return SoftRows(shares[first], needs[first], excuses[first], weights[first], batches[0].graded)
