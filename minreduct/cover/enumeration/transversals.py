"""Every minimal cover of some known sets, in constant memory and on every thread."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from minreduct.cover.enumeration.mmcs import LONGEST_SLICE, Walker, first_node
from minreduct.cover.subtrees import Rounds
from minreduct.support.bits import Mask, Words, pack
from minreduct.support.runtime import spread

Batches = Iterator[tuple[int, Words]]
"""How many reducts each batch has, and those reducts if they were asked for."""

_BATCH_WORDS = 1 << 14
"""128 KiB of covers from each stack, so a round of 64 stacks holds 8 MiB at most."""


def transversals(sets: Words, allowed: Mask, largest: int, listed: bool = True) -> Batches:
    """The minimal covers with at most `largest` attributes."""
    if len(sets) and largest > 0:
        yield from covers_below(first_node(allowed), Walker(sets, len(allowed), largest), listed)
    elif len(sets) == 0 and largest >= 0:
        yield 1, pack(np.zeros_like(allowed)[None])


def covers_below(nodes: Words, walker: Walker, listed: bool) -> Batches:
    """The minimal covers that some nodes stand for."""
    rounds, room = Rounds(), listed * (1 + _BATCH_WORDS // nodes.shape[2])
    while len(nodes):
        stacks, steps = rounds.deal(nodes)
        results = spread(partial(walker.walk, min(steps, LONGEST_SLICE), room), stacks)
        nodes = rounds.collect([walked.open for walked in results])
        for walked in results:
            yield walked.found, walked.covers
