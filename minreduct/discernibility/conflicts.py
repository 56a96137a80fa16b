"""The rows that not even all attributes tell from a row of another class, or from any other."""

import numpy as np

from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.relations.decisions import contradictions
from minreduct.relations.relation import NOBODY
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Indices
from minreduct.support.runtime import checkpoint

_MOST_COUNTED = 24
"""Passes over the table that a report may spend on naming three rows."""


def inseparable(system: DecisionSystem) -> tuple[Indices, Indices]:
    """Each row outside the positive region, and a contradicting row that nothing tells it from."""
    decisions, objects, relation = system.decisions, system.objects, system.relation
    by_class = np.lexsort([decisions.of_row, objects.of_row])
    ends = np.cumsum(objects.counts)
    lowest, highest = by_class[ends - objects.counts], by_class[ends - 1]
    xs, ys = relation.partners(system.everything, contradictions(decisions, sift=False))
    rows = np.flatnonzero(~system.generalized.positive[objects.of_row])
    own = objects.of_row[rows]
    other = np.where(xs[own] == own, ys[own], xs[own])
    mixed = decisions.of_row[lowest[own]] != decisions.of_row[highest[own]]
    other = np.where(mixed | (other == NOBODY), own, other)
    below = decisions.of_row[lowest[other]] < decisions.of_row[rows]
    if decisions.ordered:
        below &= mixed | (xs[own] == own)
    return rows, np.where(below, lowest[other], highest[other])


def duplicates(system: DecisionSystem) -> tuple[Indices, Indices]:
    """Each row that nothing tells from some other row, and such a row."""
    objects = system.objects
    xs, ys = system.relation.partners(system.everything, RequiredPairs.distinct(len(objects)))
    own, rows = objects.of_row, np.arange(len(objects.of_row))
    last = np.empty(len(objects), np.intp)
    last[own] = rows
    twin = np.where(objects.rows[own] == rows, last[own], objects.rows[own])
    neighbour = np.where(xs == np.arange(len(xs)), ys, xs)[own]
    found = (twin != rows) | (neighbour != NOBODY)
    return rows[found], np.where(twin != rows, twin, objects.rows[neighbour])[found]


def blockers(system: DecisionSystem, most: int) -> list[tuple[int, int]]:
    """The rows that contradict the most rows that nothing tells them from, each with how many.

    Of rows that agree on every attribute, one is named. Counting is exact but takes a pass over
    the table, so only the few objects with the highest upper bounds are counted.
    """
    relation, required = system.relation, contradictions(system.decisions, sift=False)
    at_most = relation.conflicts(required)
    if not relation.symmetric:
        at_most += relation.reversed().conflicts(required.mirrored())
    found: list[tuple[int, int]] = []
    for x in np.argsort(-at_most, kind="stable")[:_MOST_COUNTED].tolist():
        if at_most[x] <= (found[most - 1][1] if len(found) >= most else 0):
            break
        checkpoint()
        found = sorted([*found, _worst_row(system, x)], key=lambda item: -item[1])
    return found[:most]


def _worst_row(system: DecisionSystem, x: int) -> tuple[int, int]:
    """The row of an object that is in the most conflicts, and their number."""
    objects, relation, classes = (
        system.objects,
        system.relation,
        system.decisions.of_row,
    )
    beacon = (np.arange(len(objects)) == x).astype(np.uint64)[:, None]
    below, above = (
        np.sort(
            classes[side.extended_union(beacon[:0], beacon, np.array([x]))[objects.of_row, 0] > 0]
        )
        for side in (relation, relation.reversed())
    )
    rows = np.flatnonzero(objects.of_row == x)
    own = classes[rows]
    counts = len(below) - below.searchsorted(own, "right") + above.searchsorted(own)
    return int(rows[counts.argmax()]), int(counts.max())
