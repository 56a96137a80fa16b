"""Sharing a search tree among threads or machines, with the same outcome however many there are.

Work goes in rounds. A round deals the open nodes into a fixed number of stacks, searches each for
a fixed number of steps, and collects the nodes that are still open.
"""

import math
from collections.abc import Sequence

import numpy as np

from minreduct.support.bits import Mask, Words, pack, sizes

_FIRST_ROUND = 1_000_000
"""Steps, of about a nanosecond each: with fewer, handing out the work would outweigh it."""
_LONGEST_ROUND = 2_000_000_000
"""Shared among all stacks, this leaves each some 30 ms."""
_MOST_STACKS = 64
"""Also the most threads or machines that one search can keep busy."""


class Rounds:
    """The size of each round: small at first, so that easy problems pay nothing for sharing."""

    def __init__(self) -> None:
        self.steps = _FIRST_ROUND

    def deal(self, nodes: Words) -> tuple[list[Words], int]:
        """Stacks of nodes, the deepest on top, and the steps that each stack may take."""
        count = min(2 * math.isqrt(self.steps // _FIRST_ROUND), _MOST_STACKS)
        stacks = [nodes[first::count] for first in range(min(count, len(nodes)))]
        # A few stacks are searched only briefly, until there are nodes enough for all.
        return stacks, self.steps // count // (1 if len(stacks) == count else 4)

    def collect(self, stacks: Sequence[Words]) -> Words:
        nodes = np.concatenate(stacks)
        if len(nodes) > len(stacks):
            self.steps = min(self.steps * 5 // 4, _LONGEST_ROUND)
        return nodes[np.argsort(sizes(nodes[:, 0]), kind="stable")]


def root(chosen: Mask, allowed: Mask) -> Words:
    """The one node that stands for every way of adding allowed attributes to the chosen."""
    return pack(np.array([[chosen, allowed & ~chosen]]))
