"""Finding the pairs of rows of different classes that some cuts leave together.

Each cut puts a row below it, above it or, if the cell is missing, on neither side. So the rows left
together form no partition. The search takes two groups of rows, and splits their pairs by the next
cut into three sets of pairs, until the groups are small or hold one class.
"""

from typing import Any, NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.support.bits import Array
from minreduct.support.runtime import checkpoint

_FRESH, BELOW = -2, -1
"""A side is -1 for below, 0 for neither and 1 for above. A fresh task has taken none."""
_FEW_PAIRS = 64
"""So few pairs are compared sooner than their groups are split."""
_STEPS_PER_SLICE = 5_000_000
"""Some 10 ms between looks at the clock."""

_TASK = np.dtype([
    ("start", np.int64), ("stop", np.int64),  # the first group, in `firsts`
    ("others", np.int64),  # the size of the second, which opens `seconds`
    ("side", np.int64),  # of the first group's rows that are to be taken next
])  # fmt: skip


class Rows(NamedTuple):
    codes: Array
    """For each row, the code of its level in each numeric column."""
    classes: Array
    """Numbered from the smallest, so that the largest is never paired with itself."""


class _Search(NamedTuple):
    sides: Array
    """For each cut, the side of each row."""
    firsts: Array
    seconds: Array
    tasks: Array
    """A `_TASK` for each cut on the way down."""
    pairs: Array


def unparted_pairs(rows: Rows, sides: Array, most: int) -> Array:
    """Up to `most` such pairs, of those that some other cut would part.

    Whatever splits the rows in two may serve as a cut here, such as one bit of a label's code.
    """
    count = len(rows.classes)
    tasks = np.empty(len(sides) + 1, _TASK)
    tasks[0] = 0, count, count, _FRESH
    order = np.arange(count, dtype=np.int32)
    search = _Search(sides, order, order.copy(), tasks, np.empty((most, 2), np.int32))
    depth = found = 0
    while depth >= 0 and found < most:
        checkpoint()
        depth, found = _find(rows, search, depth, found)
    return search.pairs[:found]


@kernel
def _find(rows: Rows, search: _Search, depth: int, found: int) -> tuple[int, int]:
    steps = 0
    while depth >= 0 and found < len(search.pairs) and steps < _STEPS_PER_SLICE:
        task = search.tasks[depth]
        if task["side"] == _FRESH:
            _trim(rows.classes, search, task)
        firsts, seconds = _groups(search, task)
        if len(firsts) == 0 or len(seconds) == 0:
            depth -= 1
        elif depth == len(search.sides) or len(firsts) * len(seconds) <= _FEW_PAIRS:
            found = _compare(rows, search, depth, firsts[0], seconds, found)
            task["start"] += 1
            steps += 4 * len(seconds)
        else:
            side, cut, child = task["side"], search.sides[depth], search.tasks[depth + 1]
            count = _to_front(firsts, cut, side, side)
            others = _to_front(seconds, cut, side - 1, side + 1) if count else 0
            child["start"], child["stop"] = task["start"], task["start"] + count
            child["others"], child["side"] = others, _FRESH
            task["start"], task["side"] = child["stop"], side + 1
            depth, steps = depth + 1, steps + 2 * (len(firsts) + len(seconds))
    return depth, found


@inline
def _groups(search: _Search, task: Any) -> tuple[Array, Array]:
    return search.firsts[task["start"] : task["stop"]], search.seconds[: task["others"]]


@inline
def _trim(classes: Array, search: _Search, task: Any) -> None:
    """A pair's first row has the lower class, so each is found once. Drop the rows in none."""
    firsts, seconds = _groups(search, task)
    lowest, highest = len(classes), 0
    for row in firsts:
        lowest = min(lowest, classes[row])
    for row in seconds:
        highest = max(highest, classes[row])
    task["stop"] = task["start"] + _to_front(firsts, classes, 0, highest - 1)
    task["others"], task["side"] = _to_front(seconds, classes, lowest + 1, highest), BELOW


@inline
def _to_front(group: Array, keys: Array, lowest: int, highest: int) -> int:
    """Move the rows with keys in this range to the front, and count them."""
    count = 0
    for place in range(len(group)):
        row = group[place]
        group[place], group[count] = group[count], row
        count += (keys[row] >= lowest) & (keys[row] <= highest)
    return count


@inline
def _compare(rows: Rows, search: _Search, depth: int, x: int, others: Array, found: int) -> int:
    """Record the pairs of one row that the cuts from `depth` on leave together."""
    codes, sides = rows.codes, search.sides
    for y in others:
        if rows.classes[x] >= rows.classes[y] or found == len(search.pairs):
            continue
        cut = depth
        while cut < len(sides) and sides[cut, x] * sides[cut, y] >= 0:
            cut += 1
        for column in range(codes.shape[1] if cut == len(sides) else 0):
            if (
                codes[x, column] != codes[y, column]
                and min(codes[x, column], codes[y, column]) >= 0
            ):
                search.pairs[found, 0], search.pairs[found, 1] = x, y
                found += 1
                break
    return found
