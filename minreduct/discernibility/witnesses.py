"""The rows behind an answer: why an attribute is needed, and what nothing can separate."""

from itertools import product

import numpy as np
import pandas as pd

from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.errors import LimitError, MinreductError
from minreduct.formulation import Formulation
from minreduct.relations.decisions import contradictions
from minreduct.relations.pseudo_label import Nonmonotone
from minreduct.relations.relation import NOBODY
from minreduct.support.bits import Indices, Mask, toggled
from minreduct.support.runtime import checkpoint

RowPair = tuple[int, int]
"""Positions in the table. Under dominance, the first has the better decision."""

LARGEST_MATRIX = 300
_MOST_COUNTED = 24


def witness(formulation: Formulation, chosen: Mask) -> RowPair:
    """Two rows that an insufficient candidate leaves together."""
    oracle = formulation.oracle
    if isinstance(oracle, Nonmonotone):
        return oracle.witness(chosen)
    assert isinstance(oracle, PairOracle)
    xs, ys = oracle.undiscerned_pairs(chosen)
    return _rows_of(formulation, xs[0], ys[0])


def reason(formulation: Formulation, chosen: Mask, attribute: int) -> RowPair | None:
    """Two rows that a candidate tells apart only thanks to one attribute, if it needs that one."""
    oracle, relation = formulation.oracle, formulation.relation
    assert isinstance(oracle, PairOracle)
    xs, ys = oracle.undiscerned_pairs(toggled(chosen, attribute))
    for start in range(0, len(xs), 1024):
        distances = relation.distances(xs[start : start + 1024], ys[start : start + 1024])
        for place in np.flatnonzero(distances[:, chosen].sum(axis=1) > relation.threshold):
            return _rows_of(formulation, xs[start + place], ys[start + place])
    return None


def inseparable(formulation: Formulation) -> tuple[Indices, Indices]:
    """Each row outside the positive region, and a contradicting row that nothing tells it from."""
    decisions, objects, relation = formulation.decisions, formulation.objects, formulation.relation
    by_class = np.lexsort([decisions.of_row, objects.of_row])
    ends = np.cumsum(objects.counts)
    lowest, highest = by_class[ends - objects.counts], by_class[ends - 1]
    xs, ys = relation.partners(formulation.everything, contradictions(decisions, sift=False))
    rows = np.flatnonzero(~formulation.generalized.positive[objects.of_row])
    own = objects.of_row[rows]
    other = np.where(xs[own] == own, ys[own], xs[own])
    mixed = decisions.of_row[lowest[own]] != decisions.of_row[highest[own]]
    other = np.where(mixed | (other == NOBODY), own, other)
    below = decisions.of_row[lowest[other]] < decisions.of_row[rows]
    if decisions.ordered:
        below &= mixed | (xs[own] == own)
    return rows, np.where(below, lowest[other], highest[other])


def blockers(formulation: Formulation, most: int) -> list[tuple[int, int]]:
    """The rows that contradict the most rows that nothing tells them from, each with how many.

    Of rows that agree on every attribute, one is named. Counting is exact but takes a pass over
    the table, so only the few objects with the highest upper bounds are counted.
    """
    relation, required = formulation.relation, contradictions(formulation.decisions, sift=False)
    at_most = relation.conflicts(required)
    if not relation.symmetric:
        at_most += relation.reversed().conflicts(required.mirrored())
    found: list[tuple[int, int]] = []
    for x in np.argsort(-at_most, kind="stable")[:_MOST_COUNTED].tolist():
        if at_most[x] <= (found[most - 1][1] if len(found) >= most else 0):
            break
        checkpoint()
        found = sorted([*found, _worst_row(formulation, x)], key=lambda item: -item[1])
    return found[:most]


def _worst_row(formulation: Formulation, x: int) -> tuple[int, int]:
    """The row of an object that is in the most conflicts, and their number."""
    objects, relation, classes = (
        formulation.objects,
        formulation.relation,
        formulation.decisions.of_row,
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


def discernibility_matrix(formulation: Formulation, allowed: Mask) -> pd.DataFrame:
    table, relation, required = formulation.table, formulation.relation, formulation.required
    if len(table) > LARGEST_MATRIX or len(table) ** 2 * len(allowed) > 1 << 26:
        raise LimitError(
            f"The matrix is for small tables, of at most {LARGEST_MATRIX} rows and a few hundred "
            "attributes. The minimal sets have no such limit."
        )
    if np.isinf(formulation.oracle.listing_effort):
        raise MinreductError(
            "There is no discernibility matrix under a summed distance or with quality below 1, "
            "since no attribute settles a pair alone. List the minimal sets instead."
        )
    names = np.fromiter(table.attributes, object, len(allowed))
    objects, cells = formulation.objects.of_row, np.empty((len(table), len(table)), object)
    for row, x in enumerate(objects):
        xs = np.full(len(table), x)
        told = (
            (relation.distances(xs, objects) > 0) & allowed & required.binds(xs, objects)[:, None]
        )
        for other, members in enumerate(told):
            asked = members.any() and _required(formulation, row, other)
            cells[row, other] = tuple(names[members]) if asked else ()
    return pd.DataFrame(cells, table.index, table.index)


def _rows_of(formulation: Formulation, x: int, y: int) -> RowPair:
    """Rows of two objects that make their pair a required one."""
    objects = formulation.objects
    if formulation.preserve == "granularity":
        return int(objects.rows[x]), int(objects.rows[y])
    choices = []
    for one in x, y:
        rows = np.flatnonzero(objects.of_row == one)
        choices.append(
            rows[np.unique(formulation.decisions.of_row[rows], return_index=True)[1]].tolist()
        )
    first, second = next(pair for pair in product(*choices) if _required(formulation, *pair))
    return (
        (first, second)
        if formulation.decisions.ordered
        else (min(first, second), max(first, second))
    )


def _required(formulation: Formulation, first: int, second: int) -> bool:
    """Whether the criterion asks for two rows to be told apart, if they can be."""
    if formulation.preserve == "granularity":
        return True
    decisions, required = formulation.decisions, formulation.required
    x, y = formulation.objects.of_row[[first, second]]
    mine, theirs = decisions.of_row[[first, second]]
    if mine == theirs or (decisions.ordered and mine < theirs):
        return False
    words = required.own_words
    return words is None or bool(
        (decisions.codes[theirs] & required.forbidden[x, :words]).any()
        or (decisions.down_codes[mine] & required.marks[y, words:]).any()
    )
