"""The rows behind an answer: why an attribute is needed, and what nothing can separate."""

from itertools import product

import numpy as np
import pandas as pd

from minreduct.discernibility.pair_oracle import Discernibility
from minreduct.errors import LimitError, MinreductError
from minreduct.formulation import Formulation
from minreduct.relations.decisions import contradictions
from minreduct.relations.pseudo_label import Unsteady
from minreduct.relations.relation import NOBODY
from minreduct.support.bits import Indices, Mask, toggled
from minreduct.support.runtime import checkpoint

RowPair = tuple[int, int]
"""Positions in the table. Under dominance, the first has the better decision."""

LARGEST_MATRIX = 300
_MOST_COUNTED = 24


def witness(setting: Formulation, chosen: Mask) -> RowPair:
    """Two rows that an insufficient candidate leaves together."""
    oracle = setting.oracle
    if isinstance(oracle, Unsteady):
        return oracle.witness(chosen)
    assert isinstance(oracle, Discernibility)
    xs, ys = oracle.clashes(chosen)
    return _rows_of(setting, xs[0], ys[0])


def reason(setting: Formulation, chosen: Mask, attribute: int) -> RowPair | None:
    """Two rows that a candidate tells apart only thanks to one attribute, if it needs that one."""
    oracle, relation = setting.oracle, setting.relation
    assert isinstance(oracle, Discernibility)
    xs, ys = oracle.clashes(toggled(chosen, attribute))
    for start in range(0, len(xs), 1024):
        gaps = relation.gaps(xs[start : start + 1024], ys[start : start + 1024])
        for place in np.flatnonzero(gaps[:, chosen].sum(axis=1) > relation.threshold):
            return _rows_of(setting, xs[start + place], ys[start + place])
    return None


def inseparable(setting: Formulation) -> tuple[Indices, Indices]:
    """Each row outside the positive region, and a contradicting row that nothing tells it from."""
    decisions, objects, relation = setting.decisions, setting.objects, setting.relation
    by_class = np.lexsort([decisions.of_row, objects.of_row])
    ends = np.cumsum(objects.counts)
    lowest, highest = by_class[ends - objects.counts], by_class[ends - 1]
    xs, ys = relation.partners(setting.everything, contradictions(decisions, sift=False))
    rows = np.flatnonzero(~setting.outlook.positive[objects.of_row])
    own = objects.of_row[rows]
    other = np.where(xs[own] == own, ys[own], xs[own])
    mixed = decisions.of_row[lowest[own]] != decisions.of_row[highest[own]]
    other = np.where(mixed | (other == NOBODY), own, other)
    below = decisions.of_row[lowest[other]] < decisions.of_row[rows]
    if decisions.ordered:
        below &= mixed | (xs[own] == own)
    return rows, np.where(below, lowest[other], highest[other])


def blockers(setting: Formulation, most: int) -> list[tuple[int, int]]:
    """The rows that contradict the most rows that nothing tells them from, each with how many.

    Of rows that agree on every attribute, one is named. Counting is exact but takes a pass over
    the table, so only the few objects with the highest upper bounds are counted.
    """
    relation, duty = setting.relation, contradictions(setting.decisions, sift=False)
    at_most = relation.conflicts(duty)
    if not relation.symmetric:
        at_most += relation.reversed().conflicts(duty.mirrored())
    found: list[tuple[int, int]] = []
    for x in np.argsort(-at_most, kind="stable")[:_MOST_COUNTED].tolist():
        if at_most[x] <= (found[most - 1][1] if len(found) >= most else 0):
            break
        checkpoint()
        found = sorted([*found, _worst_row(setting, x)], key=lambda item: -item[1])
    return found[:most]


def _worst_row(setting: Formulation, x: int) -> tuple[int, int]:
    """The row of an object that is in the most conflicts, and their number."""
    objects, relation, classes = setting.objects, setting.relation, setting.decisions.of_row
    beacon = (np.arange(len(objects)) == x).astype(np.uint64)[:, None]
    below, above = (
        np.sort(
            classes[side.extend_reach(beacon[:0], beacon, np.array([x]))[objects.of_row, 0] > 0]
        )
        for side in (relation, relation.reversed())
    )
    rows = np.flatnonzero(objects.of_row == x)
    own = classes[rows]
    counts = len(below) - below.searchsorted(own, "right") + above.searchsorted(own)
    return int(rows[counts.argmax()]), int(counts.max())


def discernibility_matrix(setting: Formulation, allowed: Mask) -> pd.DataFrame:
    table, relation, duty = setting.table, setting.relation, setting.duty
    if len(table) > LARGEST_MATRIX or len(table) ** 2 * len(allowed) > 1 << 26:
        raise LimitError(
            f"The matrix is for small tables, of at most {LARGEST_MATRIX} rows and a few hundred "
            "attributes. The minimal sets have no such limit."
        )
    if np.isinf(setting.oracle.listing_effort):
        raise MinreductError(
            "There is no discernibility matrix under a summed distance or with quality below 1, "
            "since no attribute settles a pair alone. List the minimal sets instead."
        )
    names = np.fromiter(table.attributes, object, len(allowed))
    objects, cells = setting.objects.of_row, np.empty((len(table), len(table)), object)
    for row, x in enumerate(objects):
        xs = np.full(len(table), x)
        told = (relation.gaps(xs, objects) > 0) & allowed & duty.binds(xs, objects)[:, None]
        for other, members in enumerate(told):
            required = members.any() and _required(setting, row, other)
            cells[row, other] = tuple(names[members]) if required else ()
    return pd.DataFrame(cells, table.index, table.index)


def _rows_of(setting: Formulation, x: int, y: int) -> RowPair:
    """Rows of two objects that make their pair a required one."""
    objects = setting.objects
    if setting.preserve == "granularity":
        return int(objects.rows[x]), int(objects.rows[y])
    choices = []
    for one in x, y:
        rows = np.flatnonzero(objects.of_row == one)
        choices.append(
            rows[np.unique(setting.decisions.of_row[rows], return_index=True)[1]].tolist()
        )
    first, second = next(pair for pair in product(*choices) if _required(setting, *pair))
    return (
        (first, second) if setting.decisions.ordered else (min(first, second), max(first, second))
    )


def _required(setting: Formulation, first: int, second: int) -> bool:
    """Whether the criterion asks for two rows to be told apart, if they can be."""
    if setting.preserve == "granularity":
        return True
    decisions, duty = setting.decisions, setting.duty
    x, y = setting.objects.of_row[[first, second]]
    mine, theirs = decisions.of_row[[first, second]]
    if mine == theirs or (decisions.ordered and mine < theirs):
        return False
    words = duty.own_words
    return words is None or bool(
        (decisions.codes[theirs] & duty.forbidden[x, :words]).any()
        or (decisions.down_codes[mine] & duty.marks[y, words:]).any()
    )
