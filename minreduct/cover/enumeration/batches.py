"""All reducts, or all cheapest ones, as a stream of batches."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from minreduct.cover.bounds import Bounds, reduct_within
from minreduct.cover.branch_and_bound.exploration import explore
from minreduct.cover.constraints import tidied
from minreduct.cover.cover import Cover
from minreduct.cover.enumeration.mmcs import Walker
from minreduct.cover.enumeration.on_demand import LISTED_AT_ONCE, OnDemand
from minreduct.cover.enumeration.transversals import Batches as Batches
from minreduct.cover.enumeration.transversals import covers_below, transversals
from minreduct.cover.exact import minimise
from minreduct.cover.minimal_sets import sets_if_few
from minreduct.cover.partial.minimum import subsets_within
from minreduct.cover.subtrees import Rounds, root
from minreduct.support.bits import Mask, Words, no_sets, pack, sizes
from minreduct.support.runtime import spread

_FEW_SETS = 100_000
"""A fifth of the limit: where few reducts are wanted, a larger collection is not worth building."""
_QUICK_SETS, _SECOND_TRY = 40_000, 4_000_000_000
"""Up to so many sets, a collection usually takes under a second. A larger one takes seconds,
so it must wait until as long, in nanoseconds, has been spent without it."""
_VERDICTS_TO_START, _VERDICTS_PER_REDUCT = 400, 4
"""A guess at what the search by size asks of the oracle. It rules out small sizes far sooner."""


def all_reducts(cover: Cover, largest: int, few: bool, listed: bool) -> Batches:
    """The reducts with at most `largest` attributes, of which only a `few` may be wanted."""
    kept, most = pack(cover.kept), _FEW_SETS if few else None
    if (spare := largest - int(cover.kept.sum())) >= 0:
        for count, covers in _beside_kept(cover, spare, most, listed):
            yield count, covers | kept


def _beside_kept(cover: Cover, largest: int, most: int | None, listed: bool) -> Batches:
    """Sets come on demand, until that has cost as much as the whole collection would.

    If they grow too many, or a limit on the size makes reducts scarce, the rest come by size.
    """
    effort, found = cover.source.listing_effort, 0
    tries = [(math.inf, most), (4 * effort + _SECOND_TRY, most), (effort, _QUICK_SETS)]
    if effort < LISTED_AT_ONCE and (sets := sets_if_few(cover, tries.pop()[1])) is not None:
        yield from transversals(sets, cover.free, largest, listed)
        return
    search = OnDemand(cover, largest)
    if len(search.sets) == 0:
        yield from transversals(search.sets, cover.free, largest, listed)
    while len(search.pending):
        patience, most = tries[-1]
        verdicts = _VERDICTS_TO_START + _VERDICTS_PER_REDUCT * found
        by_size = verdicts * cover.oracle.effort if largest < cover.free.sum() else math.inf
        stretch = None if search.full else search.advance(listed, min(patience, by_size))
        if stretch is not None:
            for count, covers in stretch:
                found += count
                yield count, covers
        elif search.full or by_size < patience:
            for _, reducts in _by_size(cover, largest):
                reducts = search.still_to_come(reducts & pack(cover.free))
                yield len(reducts), reducts
            return
        elif (sets := _collection(cover, most, len(search.sets))) is not None:
            yield from covers_below(search.pending, Walker(sets, cover.width, largest), listed)
            return
        else:
            tries.pop()


def _collection(cover: Cover, most: int | None, known: int) -> Words | None:
    """None if it has more than `most` sets, as is likely when a quarter of that are known early."""
    return None if most and 4 * known > most else sets_if_few(cover, most)


def _by_size(cover: Cover, largest: int) -> Batches:
    bounds = Bounds(replace(cover, costs=np.ones_like(cover.costs)))
    for size in range(1, min(largest, int(cover.free.sum())) + 1):
        yield from _costing(bounds, int(cover.kept.sum()) + size)


def cheapest_reducts(cover: Cover, largest: int) -> Batches:
    """The reducts that tie for the least cost. No presolve is used, since it drops ties."""
    bounds = Bounds(cover)
    minimise(bounds)
    for _, reducts in _costing(bounds, bounds.lower):
        reducts = reducts[sizes(reducts) <= largest]
        yield len(reducts), reducts


def _costing(bounds: Bounds, cost: int) -> Batches:
    """The reducts of exactly one cost."""
    cover = bounds.cover
    for found in subsets_within(cover, cost) if cover.oracle.allowance else _within(bounds, cost):
        reducts = [
            candidate
            for candidate in found
            if cover.cost(candidate) == cost
            and (
                cost == bounds.lower
                or np.array_equal(reduct_within(cover, candidate, bounds.constraints), candidate)
            )
        ]
        yield len(reducts), pack(np.array(reducts)) if reducts else no_sets(cover.width)


def _within(bounds: Bounds, cost: int) -> Iterator[list[Mask]]:
    """Sufficient candidates within a cost, among them each reduct of exactly that cost."""
    cover, rounds = bounds.cover, Rounds()
    bounds.constraints = tidied(bounds.constraints)
    nodes = root(bounds.forced(), cover.allowed)
    while len(nodes):
        stacks, steps = rounds.deal(nodes)
        search = partial(explore, cover, bounds.constraints, cost, steps=steps, every=True)
        findings = spread(search, stacks)
        bounds.learn(*(found.constraints for found in findings))
        nodes = rounds.collect([found.nodes for found in findings])
        yield [candidate for found in findings for candidate in found.sufficient]
