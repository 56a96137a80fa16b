"""What a block of rows can lose, and how to count that for 64 attributes at once."""

from typing import Any

import numpy as np

from minreduct.compiled.kernels import inline
from minreduct.compiled.lanes import raised
from minreduct.compiled.vectors import filled, load, store
from minreduct.support.bits import Array

MIXED_ROWS, MINORITY, ENTROPY, PAIRS = range(4)
"""All its rows if it is mixed; those outside its commonest label; its rows times the entropy of its
labels, in bits; or its pairs of rows with different labels."""
LANES = 64
MOST_VALUES = 32
"""Of an attribute in a histogram. Each costs a step for every entry, so more would gain nothing."""
_RUN, _TOTAL, _MOST = range(3)


def histograms() -> tuple[Array, Array]:
    """Room for `count_losses`: counts by value and lane, and a loss for each lane."""
    return np.zeros((3, MOST_VALUES * LANES), np.uint32), np.zeros(LANES)


@inline
def count_losses(blocks: Any, depth: int, first: int, values: int) -> None:
    """Find the loss of a `Refinement`'s level with each of 64 attributes, from place `first` on.

    It pays where blocks are large and values few. It does not count `MIXED_ROWS`.
    """
    members, heads, count = blocks.members[depth], blocks.heads[depth], blocks.counts[depth]
    (counts, losses), width, runs = blocks.histograms, len(blocks.column), 0
    for lane in range(LANES):
        losses[lane] = 0
    for place in range(count):
        entry = members[place]
        mine = load(blocks.octets, np.int64(entry) * width + first, LANES)
        weight = filled(np.uint32(blocks.weights[entry]), LANES)
        for value in range(values):
            at = value * LANES
            store(counts, at, raised(load(counts, at, LANES), mine == value, weight))
        ends_block = place + 1 == count or heads[place + 1] != heads[place]
        if ends_block or blocks.labels[members[place + 1]] != blocks.labels[entry]:
            _add_run(blocks, counts, losses, values, ends_block)
            runs += 1
    blocks.work[0] += values * (count + LANES * runs)


@inline
def _add_run(blocks: Any, counts: Array, losses: Array, values: int, ends_block: bool) -> None:
    """Add to each lane's loss what the rows of one more label bring, and clear their counts."""
    logs = blocks.logs
    for cell in range(values * LANES):
        run, total = np.int64(counts[_RUN, cell]), np.int64(counts[_TOTAL, cell])
        most, lane = np.int64(counts[_MOST, cell]), cell & (LANES - 1)
        if blocks.impurity == PAIRS:
            losses[lane] += run * total
        elif blocks.impurity == MINORITY:
            losses[lane] += min(run, most)
        else:
            losses[lane] += logs[total + run] - logs[total] - logs[run]
        counts[_RUN, cell] = 0
        counts[_TOTAL, cell] = 0 if ends_block else total + run
        counts[_MOST, cell] = 0 if ends_block else max(most, run)
