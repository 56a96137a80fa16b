"""Shrinking a complete collection without changing its least cost.

Dropping attributes and splitting into parts are sound only when no set is still unseen, and they
lose ties, so they serve `solve` alone.
"""

from dataclasses import dataclass

import numpy as np

from minreduct.cover.absorption import absorb
from minreduct.cover.constraints import unmet
from minreduct.support.bits import Array, Indices, Mask, Words, core_of, pack, union, unpack
from minreduct.support.runtime import checkpoint


@dataclass(frozen=True)
class Part:
    """Sets that share no attribute with any other part's, over their own attributes."""

    attributes: Indices
    sets: Words


def presolve(sets: Words, costs: Array) -> tuple[Mask, list[Part]]:
    """Attributes that some cheapest cover holds, and the parts that are left to cover."""
    taken = np.zeros(len(costs), np.bool_)
    while len(sets):
        core = core_of(sets, len(costs))
        taken |= core
        sets = unmet(sets, core)
        dominated = _dominated(sets, costs)
        if not dominated.any():
            break
        sets = absorb(sets & ~pack(dominated))
    return taken, _independent_parts(sets, len(costs))


def _holding(sets: Words, attribute: int) -> Words:
    return sets[(sets[:, attribute >> 6] >> np.uint64(attribute & 63)) & np.uint64(1) > 0]


def _used(sets: Words, width: int) -> list[int]:
    return np.flatnonzero(union(sets, width)).tolist()


def _dominated(sets: Words, costs: Array) -> Mask:
    """Attributes that can be swapped for another: one in all their sets, at no higher cost."""
    dominated = np.zeros(len(costs), np.bool_)
    for attribute in reversed(_used(sets, len(costs))):
        checkpoint()
        rivals = unpack(np.bitwise_and.reduce(_holding(sets, attribute), axis=0), len(costs))
        dominated[attribute] = (rivals & ~dominated & (costs <= costs[attribute])).sum() > 1
    return dominated


def _independent_parts(sets: Words, width: int) -> list[Part]:
    """The parts, those with the fewest attributes first."""
    if len(sets) == 0:
        return []
    import networkx as nx

    # Joining each set's members to its first connects the same attributes with far fewer edges.
    masks = unpack(sets, width)
    firsts = masks.argmax(axis=1)
    graph = nx.Graph()
    for first in np.unique(firsts).tolist():
        graph.add_edges_from((first, other) for other in _used(sets[firsts == first], width))
    groups = sorted((sorted(group) for group in nx.connected_components(graph)), key=len)
    return [
        Part(np.array(group), pack(masks[np.isin(firsts, group)][:, group])) for group in groups
    ]
