"""Rules that forgive nothing: take a row that no rule covers yet, and keep what is needed of it."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ZERO, bit
from minreduct.rules.drafts import (
    ABSENT,
    AT_LEAST,
    AT_MOST,
    EITHER,
    EQUAL,
    HIGH,
    HIGHEST,
    LOW,
    LOWEST,
    UNKNOWN,
    Bound,
    Draft,
    Examples,
    Packed,
    as_array,
)
from minreduct.rules.row_index import LEAF, RowIndex
from minreduct.rules.selection import STEPS, agreeing, matching, within
from minreduct.rules.shortening import Scratch, put, shorten
from minreduct.support.bits import Array, Indices, Words
from minreduct.support.runtime import checkpoint

_SAMPLE_BUDGET, _LEAST_SAMPLE = 1 << 18, 16
"""The r-th rule's conditions are picked on a sample of budget / r rows. So a short list is picked
on all rows, and picking a long one takes about as long for each rule, whatever the table's size."""
_BATCH = 1024

_START = np.dtype([(name, np.int64) for name in ("position", "sign", "aim")])
_MADE = np.dtype([(name, np.int64) for name in ("end", "aim", "support", "matches")])


class _Workspace(NamedTuple):
    sides: Indices
    conclusions: Array
    """The bound of each aim."""
    surely: Words
    at_all: Words
    """For each sign, the positions that a certain rule, or any, covers with their own class."""
    whole: Array
    """The bounds of the row at hand."""
    bounds: Array
    made: Array
    """A `_MADE` for each rule of the batch. Its bounds end at `end`."""
    scratch: Scratch


def certain_rules(examples: Examples, index: RowIndex) -> Iterator[Draft]:
    """Rules for the seeds. A row outside the positive region gives one that is not certain."""
    aims = list(examples.aims())
    starts, room = _starts(examples, index, aims), 2 * len(examples.sides)
    work = _Workspace(
        examples.sides,
        as_array([conclusion for *_, conclusion in aims]),
        np.zeros((2, index.levels[1]), np.uint64),
        np.zeros((2, index.levels[1]), np.uint64),
        np.empty((room, 3), np.int32),
        np.empty((room + 16 * _BATCH, 3), np.int32),
        np.empty(_BATCH, _MADE),
        Scratch.of(index),
    )
    total = 0
    while len(starts):
        checkpoint()
        done, count = _induce(index, starts, total, work)
        starts, total, first = starts[done:], total + count, 0
        for end, aim, support, matches in work.made[:count].tolist():
            yield Draft(work.bounds[first:end].copy(), aims[aim][2], support, matches)
            first = end


def _starts(examples: Examples, index: RowIndex, aims: list[tuple[int, int, Bound]]) -> Array:
    """Each distinct seed, in the table's order, with each thing that may be concluded of it."""
    repeats = pd.DataFrame(examples.places.T).duplicated().to_numpy()
    rows = np.flatnonzero(examples.seeds & ~repeats)
    aim_of = np.full((examples.places[-1].max() + 1, 2), -1)
    for number, (place, sign, _) in enumerate(aims):
        aim_of[place, int(sign < 0)] = number
    wanted = aim_of[examples.places[-1, rows]]
    which, turned = np.nonzero(wanted >= 0)
    starts = np.empty(len(which), _START)
    starts["position"] = np.argsort(index.rows)[rows[which]]
    starts["sign"], starts["aim"] = 1 - 2 * turned, wanted[which, turned]
    return starts


@kernel
def _induce(index: RowIndex, starts: Array, total: int, work: _Workspace) -> tuple[int, int]:
    """Make a batch of rules. Returns how many starts it dealt with, and how many rules it made."""
    count = used = steps = 0
    for number in range(len(starts)):
        if steps > STEPS or count == _BATCH or used + len(work.whole) > len(work.bounds):
            return number, count
        start = starts[number]
        position, turned = start["position"], int(start["sign"] < 0)
        if work.surely[turned, position // LEAF] & bit(position):
            continue
        conclusion = work.conclusions[start["aim"] : start["aim"] + 1]
        whole = work.whole[: _describe(index, work.sides, position, start["sign"], work.whole)]
        leaves, matches = matching(index, whole)
        doubters = matches - agreeing(index, leaves, conclusion)
        covered = work.at_all[turned, position // LEAF] & bit(position) != ZERO
        steps += len(whole) * (leaves + index.levels[1] // LEAF) + 1
        if doubters and (covered or 2 * doubters > matches):
            continue
        sample = max(_SAMPLE_BUDGET // (total + count + 1), _LEAST_SAMPLE)
        bounds = work.bounds[used:]
        bounds = bounds[: shorten(index, whole, conclusion, sample, bounds, work.scratch)]
        leaves, matches = matching(index, bounds)
        support = agreeing(index, leaves, conclusion)
        _mark(index, leaves, index.places[-1, position], work.at_all[turned])
        if support == matches:
            _mark(index, leaves, index.places[-1, position], work.surely[turned])
        count, used = count + 1, used + len(bounds)
        made = work.made[count - 1]
        made["end"], made["aim"] = used, start["aim"]
        made["support"], made["matches"] = support, matches
        steps += len(whole) * len(bounds) * index.levels[1] // 8
    return len(starts), count


@inline
def _describe(index: RowIndex, sides: Indices, position: int, sign: int, whole: Array) -> int:
    """Write down every bound that a row's cells give. Returns how many."""
    count = 0
    for scale in range(len(sides) - 1):
        place = index.places[scale, position]
        side = EQUAL if place == ABSENT else sides[scale]
        if place == UNKNOWN:
            continue
        if side == EQUAL:
            count = put(whole, count, scale, place, place)
        if side == EITHER or side == sign * AT_LEAST:
            count = put(whole, count, scale, place, HIGHEST)
        if side == EITHER or side == sign * AT_MOST:
            count = put(whole, count, scale, LOWEST, place)
    return count


@inline
def _mark(index: RowIndex, leaves: int, place: int, covered: Words) -> bool:
    """Note the selected rows of one class as covered. Returns whether any was not before."""
    new = ZERO
    for one in range(leaves):
        leaf = index.leaves[one]
        rows = index.masks[one] & within(index, leaf, len(index.places) - 1, place, place)
        new |= rows & ~covered[leaf]
        covered[leaf] |= rows
    return new != ZERO


def useful(drafts: list[Draft], index: RowIndex) -> list[Draft]:
    """The rules, without those whose rows the ones before them cover."""
    packed, done = Packed.of(drafts), 0
    covered, needed = np.zeros((2, index.levels[1]), np.uint64), np.zeros(len(drafts), np.bool_)
    while done < len(drafts):
        checkpoint()
        done = _find_needed(index, packed, done, covered, needed)
    return list(compress(drafts, needed))


@kernel
def _find_needed(index: RowIndex, rules: Packed, first: int, covered: Words, needed: Array) -> int:
    steps = 0
    for rule in range(first, len(needed)):
        if steps > STEPS:
            return rule
        bounds = rules.bounds[rules.starts[rule] : rules.starts[rule + 1]]
        leaves, _ = matching(index, bounds)
        at_most = rules.conclusions[rule, LOW] == LOWEST
        place = rules.conclusions[rule, HIGH if at_most else LOW]
        needed[rule] = _mark(index, leaves, place, covered[int(at_most)])
        steps += (len(bounds) + 1) * (leaves + index.levels[1] // LEAF)
    return len(needed)
