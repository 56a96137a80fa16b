"""Blocks of rows, split by one attribute after another, for the compiled search.

An *entry* is some identical rows with one label. A level holds the entries of the blocks that have
more than one label, block after block, and by label within each. Pure blocks lose nothing however
they are split, so they are dropped.
"""

from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.lanes import raised
from minreduct.compiled.vectors import filled, load
from minreduct.compiled.words import ONE, ZERO, lowest
from minreduct.cover.partial.subset_walk import Path, walk_on
from minreduct.measures.impurities import (
    LANES,
    MINORITY,
    MIXED_ROWS,
    MOST_VALUES,
    PAIRS,
    count_losses,
)
from minreduct.support.bits import Array

RARE = 255
"""The byte of every value that is too rare to have its own. It equals nothing."""
_RIVALS_TRIED = 24
"""For each entry in a screening. Where it has more, nearly every attribute fails against these."""
_FIRST_COUNT = 48
"""Entries between looks at whether any attribute is still hopeful."""

TALLY = np.dtype([
    ("stamp", np.int64),  # `work` when the pass began, plus the place of the latest entry
    ("label", np.int32), ("run", np.int32),  # the latest label, and the weight that has it
    ("total", np.int32), ("most", np.int32),  # the weight of all labels, and of the heaviest
])  # fmt: skip
LINK = np.dtype([
    ("before", np.int32),  # the place of the previous entry of its part, or -1
    ("lost", np.uint64), ("counted", np.uint64),  # the attributes that leave it beside a rival
], align=True)  # fmt: skip
PART = np.dtype([("first", np.uint32), ("size", np.uint32), ("start", np.uint32), ("mixed", "u4")])


class Refinement(NamedTuple):
    impurity: int
    labels: Array
    weights: Array
    logs: Array
    """n log2 n for each number of rows."""
    codes: Array
    """Rows of values, one for each entry."""
    column: Array
    """The row of `codes` of the attribute at each place."""
    rests: Array
    """As `codes`, for several attributes together."""
    rest: Array
    """The row of `rests` of all attributes from each place on."""
    octets: Array
    """The values as bytes, entry by entry and then place by place."""
    values: Array
    """The bytes from each place on are below this."""
    members: Array
    """For each depth, its entries."""
    heads: Array
    """For each of those, where its block starts."""
    counts: Array
    block_counts: Array
    tallies: Array
    """A `TALLY` for each value."""
    links: Array
    parts: Array
    histograms: tuple[Array, Array]
    work: Array

    def take(self, depth: int, place: int) -> bool:
        return split(self, depth, self.codes[self.column[place]])

    def loss_with(self, depth: int, place: int, limit: float) -> float:
        return loss_after(self, depth, self.codes[self.column[place]], limit)

    def loss_with_rest(self, depth: int, place: int, picks: int, limit: float) -> float:
        return loss_after(self, depth, self.rests[self.rest[place]], limit)

    def screen(self, depth: int, place: int, hopeful: Array, limit: float) -> bool:
        """One comparison of two entries' bytes tests 64 last attributes at once."""
        if _histograms_pay(self, depth, place):
            split(self, depth, self.codes[self.column[place]])
            left, losses = 0, self.histograms[1]
            for first in range(place + 1, len(self.column), LANES):
                count_losses(self, depth + 1, first, self.values[first])
                for lane in range(min(LANES, len(self.column) - first)):
                    hopeful[first + lane] &= losses[lane] <= limit
                    left += hopeful[first + lane]
            return left > 0
        if self.impurity == PAIRS:  # far more pairs may be lost than a screening looks at
            return True
        most = np.uint32(min(2 * limit if self.impurity == MINORITY else limit, 2.0**31))
        some = False
        for first in range(place + 1, len(self.column), LANES):
            before = load(hopeful, first, LANES) != 0
            after = _survivors(self, depth, self.codes[self.column[place]], first, before, most)
            some, failed = some or after != ZERO, before ^ after
            while failed:
                hopeful[first + lowest(failed)], failed = 0, failed & (failed - ONE)
        return some


@inline
def _histograms_pay(blocks: Refinement, depth: int, place: int) -> bool:
    """Whether they take fewer steps than a pass for each attribute, at three labels a block."""
    values, count = blocks.values[place + 1], blocks.counts[depth]
    runs = 3 * blocks.block_counts[depth] * blocks.values[place] // 2
    passes = min(len(blocks.column) - place - 1, LANES)
    return bool(
        blocks.impurity != MIXED_ROWS
        and values <= MOST_VALUES
        and 4 * count + values * (count + LANES * runs) < 2 * count * passes
    )


@inline
def loss_after(blocks: Refinement, depth: int, values: Array, limit: float) -> float:
    """The loss once the values have split a level's blocks, counted until it passes the limit."""
    members, heads, logs = blocks.members[depth], blocks.heads[depth], blocks.logs
    base, count, loss, bits = blocks.work[0], blocks.counts[depth], 0, 0.0
    most = np.int64(min(limit, 2.0**62))
    for place in range(count):
        entry = members[np.uint64(place)]
        tally, label = blocks.tallies[values[entry]], blocks.labels[entry]
        weight, known = blocks.weights[entry], tally["stamp"] >= base + heads[np.uint64(place)]
        other, tally["stamp"] = known & (tally["label"] != label), base + place
        if blocks.impurity == MIXED_ROWS:  # `run` waits to be counted, and label -1 means mixed
            waiting = tally["run"] * known + weight
            loss += waiting * other
            tally["label"], tally["run"] = label | -np.int32(other), waiting * (not other)
        else:
            total, run = tally["total"] * known, tally["run"] * (known & (not other))
            tally["label"], tally["run"], tally["total"] = label, run + weight, total + weight
            if blocks.impurity == PAIRS:
                loss += weight * (total - run)
            elif blocks.impurity == MINORITY:
                heaviest = tally["most"] * known
                tally["most"] = max(heaviest, run + weight)
                loss += weight - (tally["most"] - heaviest)
            else:
                bits += (logs[total + weight] - logs[total]) - (logs[run + weight] - logs[run])
        if loss > most or bits > limit:
            count = place + 1
            break
    blocks.work[0] += 20 + 2 * count
    return loss + bits


@inline
def split(blocks: Refinement, depth: int, values: Array) -> bool:
    """Fill the next level with the mixed parts of this one's blocks. Did any block split?"""
    members, heads, parts = blocks.members[depth], blocks.heads[depth], blocks.parts
    base, count, more = blocks.work[0], blocks.counts[depth], 0
    for place in range(count):  # a part is known by the place of its first entry
        at = np.uint64(place)
        tally, label = blocks.tallies[values[members[at]]], blocks.labels[members[at]]
        known = tally["stamp"] >= base + heads[at]
        first = np.uint32(tally["stamp"] - base if known else place)
        tally["stamp"], more = base + first, more + (heads[at] == place) - (not known)
        parts[at]["first"], parts[at]["size"] = first, 0
        parts[first]["size"] += 1
        parts[first]["mixed"] = label != blocks.labels[members[first]]  # labels only rise
    below, below_heads, end = blocks.members[depth + 1], blocks.heads[depth + 1], 0
    mixed = 0
    for place in range(count):
        own = parts[np.uint64(place)]
        part = parts[own["first"]]
        own["start"], size, own["size"] = end, own["size"], 0
        end, mixed = end + size * own["mixed"], mixed + (size * own["mixed"] > 0)
        # Entries of pure parts all go to the spare slot at the end.
        slot = np.uint64(part["start"] + part["size"] if part["mixed"] else len(below) - 1)
        below[slot], below_heads[slot] = members[np.uint64(place)], part["start"]
        part["size"] += 1
    blocks.counts[depth + 1], blocks.block_counts[depth + 1] = end, mixed
    blocks.work[0] += 20 + 4 * count
    return more != 0


@inline
def _survivors(
    blocks: Refinement, depth: int, values: Array, first: int, hopeful: np.uint64, most: np.uint32
) -> np.uint64:
    """Of 64 attributes from place `first` on, those that may do once the values are taken too.

    It counts the rows that each leaves beside a rival. Where a mixed block loses only part of its
    rows, it counts disjoint pairs of rivals instead: each costs a row, or two bits.
    """
    members, heads, links = blocks.members[depth], blocks.heads[depth], blocks.links
    base, count, width = blocks.work[0], blocks.counts[depth], len(blocks.column)
    whole = blocks.impurity == MIXED_ROWS
    lost_rows, since, due, pairs, place = filled(np.uint32(0), LANES), 0, _FIRST_COUNT, 0, 0
    while place < count and hopeful:
        entry, link = members[np.uint64(place)], links[np.uint64(place)]
        tally, label = blocks.tallies[values[entry]], blocks.labels[entry]
        before = tally["stamp"] - base if tally["stamp"] >= base + heads[np.uint64(place)] else -1
        rival = tally["run"] if (tally["label"] == label) & (before >= 0) else before
        tally["stamp"], tally["label"], tally["run"] = base + place, label, rival
        mine, lost = load(blocks.octets, np.int64(entry) * width + first, LANES), ZERO
        telling, last = hopeful & (mine != RARE), pairs + _RIVALS_TRIED
        while rival >= 0 and pairs < last and lost != telling:
            other, start = links[np.uint64(rival)], np.int64(members[np.uint64(rival)]) * width
            alike = telling & (mine == load(blocks.octets, start + first, LANES))
            alike = alike if whole else alike & ~(lost | other["lost"])
            lost, other["lost"] = lost | alike, other["lost"] | alike
            rival, pairs = other["before"], pairs + 1
        link["before"], link["lost"], link["counted"] = before, lost, ZERO
        place += 1
        if place == min(due, count):
            for earlier in range(since, place):
                link = links[np.uint64(earlier)]
                weight = np.uint32(blocks.weights[members[np.uint64(earlier)]] if whole else 1)
                news, link["counted"] = link["lost"] ^ link["counted"], link["lost"]
                lost_rows = raised(lost_rows, news, filled(weight, LANES))
            since = int(heads[place - 1])
            hopeful &= lost_rows <= most
            due = place + _FIRST_COUNT + (place - since) // 2
    blocks.work[0] += 20 + 6 * place + 2 * pairs
    return hopeful


@kernel
def walk_blocks(
    blocks: Refinement, path: Path, floor: int, depth: int, limit: float, until: int
) -> tuple[int, int]:
    return walk_on(blocks, path, floor, depth, limit, until)


@kernel
def split_root(blocks: Refinement, values: Array, columns: Array, losses: Array) -> None:
    """Split the one block of level 0. Then find the loss with each row of `codes`, -1 for none."""
    split(blocks, 0, values)
    for place in range(len(columns)):
        further = values if columns[place] < 0 else blocks.codes[columns[place]]
        losses[place] = loss_after(blocks, 1, further, np.inf)
