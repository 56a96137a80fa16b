"""The compiled walk through all subsets that a budget can buy, less those that a bound rules out.

Attributes are taken in a fixed order, the strongest first. A node is some chosen attributes, and
the place from which more may be taken. Later siblings have only weaker attributes left, so all
from some place on are cut off together (Narendra and Fukunaga, 1977).

Only subsets to which nothing later can be added are tried: any other lies within one of those.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from minreduct.compiled.kernels import OPTIONS, inline
from minreduct.cover.partial.measure import Levels, Relaxation
from minreduct.support.bits import Array, Indices, Words, mask_of, pack, unpack, word_count
from minreduct.support.runtime import checkpoint

_STEPS_PER_SLICE = 10_000_000
"""About a hundredth of a second between looks at the clock."""
_UNKNOWN = -1
_PAUSED, _FOUND, _DONE = range(3)


class Path(NamedTuple):
    """For each depth: the next place to try, where to stop, and the budget that is left."""

    next: Array
    end: Array
    left: Array
    hopeful: Array
    """For each depth and place, whether it is still worth trying."""
    costs: Array
    cheapest: Array
    """The least cost from each place on."""


class Walk:
    """One thread's way through a stack of nodes. A node is (chosen places, first open place)."""

    def __init__(self, relaxation: Relaxation, costs: Array, budget: int, nodes: Words) -> None:
        costs = costs[relaxation.order]
        deepest = int(np.searchsorted(np.sort(costs).cumsum(), budget, "right")) + 1
        self._levels, self._walk = relaxation.levels(deepest), relaxation.walk
        cheapest = np.minimum.accumulate(np.append(costs, budget + 1)[::-1])[::-1].copy()
        ahead, end, left = np.zeros((3, deepest + 1), np.int64)
        hopeful = np.zeros((deepest + 1, len(costs) + 64), np.uint8)  # a screen reads 64 at once
        left[0], hopeful[0, : len(costs)] = budget, costs <= budget
        self._path = Path(ahead, end, left, hopeful, costs, cheapest)
        self._nodes, self._floor, self._depth = nodes, 0, -1
        self._start = int(self._levels.work[0])

    @staticmethod
    def root(width: int) -> Words:
        return np.zeros((1, 2, word_count(width)), np.uint64)

    @property
    def steps(self) -> int:
        return int(self._levels.work[0]) - self._start

    def next_candidate(self, limit: float, steps: int) -> Indices | None:
        """The places of a subset that may be within the limit, unless `steps` run out first."""
        while self.steps < steps and (self._depth >= 0 or self._load()):
            checkpoint()
            until = self._start + min(steps, self.steps + _STEPS_PER_SLICE)
            outcome, self._depth = self._walk(
                self._levels, self._path, self._floor, self._depth, float(limit), until
            )
            if outcome == _FOUND:
                return self._path.next[: self._depth + 1] - 1
        return None

    def open_nodes(self) -> Words:
        path, nodes = self._path, [self._nodes]
        for depth in range(self._floor, self._depth + 1):
            if path.end[depth] == _UNKNOWN or path.next[depth] < path.end[depth]:
                node = self.root(len(path.costs))
                node[0, 0] = pack(mask_of(path.next[:depth] - 1, len(path.costs)))
                node[0, 1, 0] = path.next[depth]
                nodes.append(node)
        return np.concatenate(nodes)

    def _load(self) -> bool:
        """Lay a path on which each depth above the next node has one way to go."""
        if len(self._nodes) == 0:
            return False
        path, node, self._nodes = self._path, self._nodes[-1], self._nodes[:-1]
        places = np.flatnonzero(unpack(node[0], len(path.costs)))
        self._floor, self._depth = len(places), 0
        path.next[: self._floor], path.end[: self._floor] = places, places + 1
        path.next[self._floor], path.end[self._floor] = node[1, 0], _UNKNOWN
        return True


def _method(name: str) -> Callable[..., Any]:
    """A method of `Levels`, which Numba picks by the tuple's class when it compiles the walk."""

    def call(levels: Levels, *args: Any) -> Any:
        return getattr(levels, name)(*args)

    register = overload(call, jit_options={**OPTIONS, "forceinline": True}, strict=False)
    register(lambda levels, *_: getattr(levels.instance_class, name))
    return call


_take, _screen = _method("take"), _method("screen")
_loss_with, _loss_with_rest = _method("loss_with"), _method("loss_with_rest")


@inline
def _first_hopeless(levels: Levels, path: Path, depth: int, limit: float) -> int:
    """The place from which the rest cannot do. It is near the parent's, so gallop from there."""
    low, high, stride = path.next[depth], len(path.costs), 1
    picks = path.left[depth] // path.cheapest[low]
    probe = max(path.end[depth - 1] - 1, low) if depth else low
    while low < high and picks > 1:
        if not low <= probe < high:
            probe, stride = (low + high) // 2, 0
        if _loss_with_rest(levels, depth, probe, picks, limit) > limit:
            high, probe = probe, probe - stride
        else:
            low, probe = probe + 1, probe + stride
        stride *= 2
    return high


@inline
def walk_on(
    levels: Levels, path: Path, floor: int, depth: int, limit: float, until: int
) -> tuple[int, int]:
    """Go on below depth `floor`. Returns why it stopped, and at what depth: -1 once it is done.

    Each kind of levels wraps this in a kernel of its own, whose cache then knows both sources.
    """
    moved = False
    while depth >= 0:
        if moved and levels.work[0] >= until:
            return _PAUSED, depth
        if path.end[depth] == _UNKNOWN:
            path.end[depth] = _first_hopeless(levels, path, depth, limit)
        place = path.next[depth]
        if place >= path.end[depth]:
            depth = depth - 1 if depth > floor else -1
            continue
        path.next[depth], moved = place + 1, depth >= floor
        if not path.hopeful[depth, place]:
            continue
        left = path.left[depth] - path.costs[place]
        if left < path.cheapest[place + 1]:
            if _loss_with(levels, depth, place, limit) <= limit:
                return _FOUND, depth
            continue
        hopeful = path.hopeful[depth + 1]
        for later in range(place + 1, len(path.costs)):
            hopeful[later] = path.costs[later] <= left
        levels.work[0] += 20 + (len(path.costs) - place) // 4
        if left < 2 * path.cheapest[place + 1] and not _screen(
            levels, depth, place, hopeful, limit
        ):
            continue
        if _take(levels, depth, place):
            depth += 1
            path.left[depth] = left
            if depth > floor:
                path.next[depth], path.end[depth] = place + 1, _UNKNOWN
    return _DONE, depth
