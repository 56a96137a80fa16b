"""All reducts, or all cheapest ones, as a stream of batches."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from minreduct.cover.bounds import Bounds, reduct_within
from minreduct.cover.branch_and_bound.native import explore
from minreduct.cover.constraints import tidied
from minreduct.cover.cover import Cover
from minreduct.cover.enumeration.transversals import transversals
from minreduct.cover.exact import minimise
from minreduct.cover.minimal_sets import sets_if_few
from minreduct.cover.subtrees import Rounds, root
from minreduct.support.bits import Words, no_sets, pack, sizes
from minreduct.support.runtime import spread

Batches = Iterator[tuple[int, Words]]
"""How many reducts each batch has, and those reducts if they were asked for."""

_QUICK_LISTING = 1_000_000_000
_FEW_SETS = 100_000


def all_reducts(cover: Cover, largest: int, few: bool, listed: bool) -> Batches:
    """The reducts with at most `largest` attributes.

    They come from the collection, unless that cannot be had or only a `few` are wanted and it
    would be slow to build. Then they come by size, from sets on demand.
    """
    slow = few and cover.source.listing_effort > _QUICK_LISTING
    sets = None if slow else sets_if_few(cover, _FEW_SETS if few else None)
    kept = int(cover.kept.sum())
    if sets is not None:
        for count, covers in transversals(sets, cover.free, largest - kept, listed):
            yield count, covers | pack(cover.kept)
        return
    bounds = Bounds(replace(cover, costs=np.ones_like(cover.costs)))
    for size in range(kept, min(largest, int(cover.allowed.sum())) + 1):
        yield from _costing(bounds, size)


def cheapest_reducts(cover: Cover, largest: int) -> Batches:
    """The reducts that tie for the least cost. No presolve is used, since it drops ties."""
    bounds = Bounds(cover)
    minimise(bounds)
    for _, reducts in _costing(bounds, bounds.lower):
        reducts = reducts[sizes(reducts) <= largest]
        yield len(reducts), reducts


def _costing(bounds: Bounds, cost: int) -> Batches:
    """The reducts of exactly one cost."""
    cover, rounds = bounds.cover, Rounds()
    bounds.constraints = tidied(bounds.constraints)
    nodes = root(bounds.forced(), cover.allowed)
    while len(nodes):
        stacks, steps = rounds.deal(nodes)
        search = partial(explore, cover, bounds.constraints, cost, steps=steps, every=True)
        findings = spread(search, stacks)
        bounds.learn(*(found.constraints for found in findings))
        nodes = rounds.collect([found.nodes for found in findings])
        reducts = [
            candidate
            for found in findings
            for candidate in found.sufficient
            if cover.cost(candidate) == cost
            and (
                cost == bounds.lower
                or np.array_equal(reduct_within(cover, candidate, bounds.constraints), candidate)
            )
        ]
        yield len(reducts), pack(np.array(reducts)) if reducts else no_sets(cover.width)
