"""Many candidates against the table, each at the cost of the objects that are still in conflict.

Checking by partitions that are refined along a path is from HPIValid (Birnick and others, 2020).
Here the paths are planned for a whole batch, and a candidate that nearly suffices gives the sets of
all the pairs that it leaves together, so that nothing that contains it need be checked.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ZERO
from minreduct.cover.enumeration.audit import Audit
from minreduct.relations.objects import Objects
from minreduct.relations.partitions.leftovers import (
    MOST_SETS_EACH,
    SAMPLED_PAIRS,
    collect,
    few_pairs,
)
from minreduct.relations.partitions.routes import END, Routes, plan
from minreduct.relations.partitions.stripped import Cells, Workspace, refine
from minreduct.support.bits import Array, Mask, Words
from minreduct.support.runtime import checkpoint, spread

_SAMPLED_OBJECTS = 1024
"""Enough to rank the attributes, and only the speed depends on that."""
_SLICE = 50_000_000
"""Steps, of about a nanosecond each: a time limit is then noticed well within a second."""
_MOST_SAMPLED_SETS = 1024
"""Every later candidate is compared with these, so with more it is better to search again."""
_OBJECTS_PER_PAIR = 16
"""A pair's set costs some 16 times what an object's refinement does."""
_TASK_CELLS, _MOST_TASKS = 10_000_000, 32
"""Each task starts from the whole table, so their number grows only as the root of the candidates
times the objects, in this unit. Of 2 and 20 million, the first cost a fifth more on flights."""
_JOINT_VALUES = 1 << 14
"""So that the ticks of all values take 128 KiB, and stay in the cache."""
_SHORT_TABLE, _THINNING, _GOOD_SHARE = 1 << 15, 16, 0.5
"""A longer table is first thinned. That made connect4 four times quicker, and costs a sixteenth."""


class _Progress(NamedTuple):
    """Where the kernel left off."""

    candidate: int
    level: int
    """The partition at this level is on the candidate's route."""
    sampled: int


class _Findings(NamedTuple):
    sufficient: Mask
    sets: Words
    samples: Words
    """The sets of candidates that left too many pairs together to go through them all."""


class PartitionAuditor:
    """A pair of objects is required when its `labels`, each some object's number, differ."""

    def __init__(self, objects: Objects, labels: Array) -> None:
        self.labels, self.strength = labels, _strength(objects)
        radix = np.array([len(column.levels) + 1 for column in objects.columns], np.intp)
        distinct = np.array_equal(labels, np.arange(len(labels), dtype=labels.dtype))
        layout = objects.packed, objects.word, objects.shift, objects.field
        self.cells = Cells(*layout, radix, labels[:0] if distinct else labels)
        self._spare: list[Workspace] = []

    def __call__(self, candidates: Words) -> Audit:
        routes = plan(candidates, self.strength)
        # Poor candidates show it on a few objects, so take them all only if most pass there.
        if len(self.labels) > _SHORT_TABLE:
            look = self._audit(candidates, routes, _THINNING)
            if look.sufficient.mean() < _GOOD_SHARE:
                return look._replace(sufficient=np.zeros_like(look.sufficient), whole=False)
        return self._audit(candidates, routes, 1)

    def _audit(self, candidates: Words, routes: Routes, step: int) -> Audit:
        """The audit of the objects that are `step` apart."""
        end = len(self.labels) if self.labels[::step].any() else 0
        block = np.arange(0, end, step, dtype=np.int32)
        block[:1] = ~0
        tasks = math.isqrt(len(candidates) * len(block) // _TASK_CELLS)
        parts = routes.split(max(1, min(tasks, len(candidates) // 16, _MOST_TASKS)))
        audits = spread(partial(self._follow, candidates, block), parts)
        sufficient = np.empty(len(candidates), np.bool_)
        sufficient[routes.places] = np.concatenate([audit.sufficient for audit in audits])
        return Audit(
            sufficient, np.concatenate([audit.sets for audit in audits]),
            all(audit.whole for audit in audits), sum(audit.effort for audit in audits),
        )  # fmt: skip

    def _follow(self, candidates: Words, block: Array, routes: Routes) -> Audit:
        (total, depth), words = routes.attributes.shape, candidates.shape[1]
        partitions, lengths = np.empty((depth, len(block)), np.int32), np.full(depth, len(block))
        partitions[0] = block
        findings = _Findings(
            np.zeros(total, np.bool_), np.empty((16 * MOST_SETS_EACH, words), np.uint64),
            np.empty((_MOST_SAMPLED_SETS + MOST_SETS_EACH, words), np.uint64),
        )  # fmt: skip
        work, progress, sets, effort = self._workspace(), _Progress(0, 0, 0), [], 0
        while progress.candidate < total and progress.sampled < _MOST_SAMPLED_SETS:
            checkpoint()
            *stop, found, steps = _follow(
                self.cells, candidates, routes, progress, partitions, lengths, work, findings
            )
            progress, effort = _Progress(*stop), effort + steps
            sets.append(findings.sets[:found].copy())
        self._spare.append(work)
        sets.append(findings.samples[: progress.sampled])
        return Audit(findings.sufficient, np.concatenate(sets), progress.sampled == 0, effort)

    def _workspace(self) -> Workspace:
        try:
            return self._spare.pop()
        except IndexError:
            return Workspace.of(len(self.labels), self.cells.radix.max(initial=_JOINT_VALUES))


def _strength(objects: Objects) -> Array:
    """For each attribute, the root of minus the logarithm of the chance that two objects share its
    value. On flights, routes were cheaper with the root than with the first or second power."""
    rows = objects.rows[:: 1 + len(objects) // _SAMPLED_OBJECTS]
    counts = [np.bincount(column.codes.take(rows) + 1) for column in objects.columns]
    alike = np.array([count @ count for count in counts], float)
    return np.sqrt(np.log((len(rows) ** 2 + 1) / alike))


@inline
def _misses_one(candidate: Array, sets: Array) -> bool:
    for place in range(len(sets)):
        common = ZERO
        for word in range(len(candidate)):
            common |= sets[place, word] & candidate[word]
        if common == ZERO:
            return True
    return False


@inline
def _stride(radix: Array, route: Array, forks: Array, level: int) -> int:
    """The level that one refinement can reach: up to a fork, while the joint values are few."""
    values, end = radix[route[level]], level + 1
    while route[end] != END and not forks[end] and values * radix[route[end]] <= _JOINT_VALUES:
        values, end = values * radix[route[end]], end + 1
    return end


@kernel
def _follow(
    cells: Cells, candidates: Array, routes: Routes, progress: _Progress, partitions: Array,
    lengths: Array, work: Workspace, findings: _Findings,
) -> tuple[int, int, int, int, int]:  # fmt: skip
    """Returns the fields of the progress, how many sets were found, and the steps taken."""
    at, level, sampled = progress
    found = steps = 0
    while at < len(routes.places) and sampled < _MOST_SAMPLED_SETS:
        if found + MOST_SETS_EACH > len(findings.sets) or steps > _SLICE:
            break
        route = routes.attributes[at]
        if not _misses_one(candidates[routes.places[at]], findings.samples[:sampled]):
            while lengths[level] and route[level] != END:
                if steps > _SLICE:
                    return at, level, sampled, found, steps
                old = partitions[level, : lengths[level]]
                end = _stride(cells.radix, route, routes.forks[at], level)
                lengths[end] = refine(cells, route[level:end], old, partitions[end], work)
                level, steps = end, steps + (2 + end - level) * len(old)
            left = partitions[level, : lengths[level]]
            findings.sufficient[at] = len(left) == 0
            every = few_pairs(left, SAMPLED_PAIRS + lengths[0] // _OBJECTS_PER_PAIR)
            count, pairs = collect(cells, left, every, findings.sets[found:])
            steps += 100 + sampled + pairs * (len(cells.word) + count)
            if every and count < MOST_SETS_EACH:
                found += count
            else:
                for place in range(count):
                    for word in range(candidates.shape[1]):
                        findings.samples[sampled + place, word] = findings.sets[found + place, word]
                sampled += count
        at += 1
        if at < len(routes.places):
            level = min(level, routes.shared[at])
    return at, level, sampled, found, steps
