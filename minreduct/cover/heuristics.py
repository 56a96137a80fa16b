"""The classic heuristics. Each returns the attributes that it adds to the kept ones, in order."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from minreduct.cover.constraints import Constraints, unmet
from minreduct.cover.cover import Cover
from minreduct.cover.minimal_sets import minimal_sets
from minreduct.cover.oracle import Listed
from minreduct.support.bits import Mask, mask_of, toggled
from minreduct.support.runtime import checkpoint


def significance(cover: Cover) -> list[int]:
    """Add the attribute that gains most for its cost, until the candidate is sufficient."""
    chosen, taken = cover.kept.copy(), []
    while not cover.oracle.sufficient(chosen) and (cover.allowed & ~chosen).any():
        checkpoint()
        best = np.flatnonzero(cover.allowed & ~chosen)
        for measure in cover.oracle.gains(chosen):
            if len(best) > 1:
                value = measure(best) / cover.costs[best]
                best = best[value == value.max()]
        chosen[best[0]] = True
        taken.append(int(best[0]))
    return taken


def frequency(cover: Cover) -> list[int]:
    """Go through the attributes once, the most discerning first, taking each that helps."""
    chosen, taken = cover.kept.copy(), []
    if cover.oracle.sufficient(chosen):
        return []
    for attribute in cover.oracle.ranking().tolist():
        checkpoint()
        if cover.free[attribute] and cover.oracle.helps(chosen, attribute):
            chosen[attribute] = True
            taken.append(attribute)
            if cover.oracle.sufficient(chosen):
                break
    return taken


def johnson(cover: Cover) -> list[int]:
    """Add the attribute that is in the most unhit sets of the minimal collection."""
    taken = significance(replace(cover, oracle=Listed(minimal_sets(cover), cover.width)))
    cover.checked(cover.kept | mask_of(taken, cover.width))
    return taken


HEURISTICS: dict[str, Callable[[Cover], list[int]]] = {
    "significance": significance,
    "frequency": frequency,
    "johnson": johnson,
}


def pruned(cover: Cover, taken: Sequence[int], known: Constraints | None = None) -> Mask:
    """Drop what a sufficient candidate can spare: the dearest first, then the latest taken.

    An attribute that a `known` constraint needs is kept without asking the oracle.
    """
    chosen = cover.kept | mask_of(list(taken), cover.width)
    order = sorted(taken, key=lambda attribute: int(cover.costs[attribute]))[::-1]
    while True:
        before = chosen
        for attribute in order:
            checkpoint()
            smaller = toggled(chosen, attribute)
            needed = known is not None and len(unmet(known, smaller, 1))
            if chosen[attribute] and not needed and cover.oracle.sufficient(smaller):
                chosen = smaller
        if cover.monotone or chosen is before:
            return chosen
