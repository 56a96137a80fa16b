"""Finding the columns that show more about the class than chance would."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from minreduct.auto.bayes_factors import Grid, Judge
from minreduct.auto.decision import MOST_SYMBOLS
from minreduct.auto.partners import pairs_to_weigh
from minreduct.auto.sample import LEADERS, grid_of, has_order, mid_ranks, split_at, strata_of
from minreduct.auto.scattering import has_labels, scatters
from minreduct.auto.shuffling import MOST_CELLS, passing_together
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.runtime import checkpoint
from minreduct.table import Column
from minreduct.table.bins import level_counts
from minreduct.table.mdl import Splitter

_ODDS = 25.0
"""The Bayes factor needed, times the columns for each one that passes. In simulations a random
column reached a factor of t about once in 4t tries, so about one in a hundred of the columns that
pass is there by chance."""
_FEW_LABELS, _ONE_LOOK = 8, 4.0
"""A measurement gets many looks and a column of few labels one, so in the same simulations the
labels reached any factor at least this many times less often."""
_QUANTILES, _MOST_LABELS = 64, 64
"""Alone, a measurement is seen in halves, quarters and so on, down to this. Both fit a byte."""
_MOST_LABELS_IN_PAIRS = 32
_ROWS_PER_CELL = 12
"""Beside another, a measurement is seen in up to 8 quantiles, while the cells stay this full."""
_FEW_QUANTILES = 4
"""For strata, which finer cells would leave with too few rows."""
_MOST_DOUBTFUL = 256
"""Columns that get a last try beside the leaders, which takes a pass over the rows for each."""


class Screening(NamedTuple):
    evidence: Array
    """For each column, in nats: alone or, if it has a partner, beside that."""
    passed: Mask
    partners: dict[int, int]
    """The columns that passed only beside another, each with that other."""
    scattering: Mask
    """The columns that beat chance, but tell more by scattering the rows than by their classes."""

    @property
    def ranked(self) -> list[int]:
        """The columns that passed, strongest first."""
        order = np.argsort(-self.evidence, kind="stable")
        return order[self.passed[order]].tolist()


def screen(columns: Sequence[Column], classes: Array) -> Screening:
    """Screen columns that vary. A column that passes only beside another takes that one along."""
    judge = Judge(classes)
    evidence = _alone(judge, columns)
    passed = _passing(evidence)
    best, partners = _beside(judge, columns, evidence, passed)
    paired = np.flatnonzero(~passed & (best >= _needed(passed.sum() + 1, len(columns))))
    evidence[paired] = best[paired]
    passed[paired] = passed[partners[paired]] = True
    pairs = dict(zip(paired.tolist(), partners[paired].tolist(), strict=True))
    screening = Screening(evidence, passed, pairs, np.zeros_like(passed))
    if passed.any():
        _try_beside_leaders(judge, columns, screening)
    # In a wide table, the few that pass may be the tip of many.
    is_scant = passed.sum() < (LEADERS if len(columns) > len(classes) else 1)
    is_small = len(columns) * len(classes) * judge.class_count <= MOST_CELLS
    if is_scant and is_small and not passed.all():
        doubtful = list(compress(columns, ~passed))
        passed[~passed] = passing_together(grid_of(doubtful, _QUANTILES, 2), classes)
    _drop_scattering(classes, columns, screening)
    return screening


def missing_by_class(columns: Sequence[Column], classes: Array) -> list[Column]:
    """The columns whose cells are missing more often in some classes than chance would have it."""
    gappy = [column for column in columns if column.has_missing]
    if not gappy:
        return []
    cells = np.array([column.codes < 0 for column in gappy]).view(np.uint8)
    evidence = Judge(classes).alone(Grid.of_halves(cells))
    return list(compress(gappy, evidence >= _needed(1, len(gappy))))


def _needed(rank: Array | int, count: int) -> Array:
    """The more columns pass, the likelier it is that the next is no accident either."""
    return np.log(_ODDS * count / np.asarray(rank))


def _passing(evidence: Array) -> Mask:
    """Benjamini and Hochberg's step-up rule, on Bayes factors."""
    ranked = np.sort(evidence)[::-1]
    enough = ranked >= _needed(np.arange(1, len(ranked) + 1), len(ranked))
    return np.asarray(evidence >= ranked[enough].min(initial=np.inf))


def _alone(judge: Judge, columns: Sequence[Column]) -> Array:
    evidence = judge.alone(grid_of(columns, _QUANTILES, _MOST_LABELS))
    measures = [place for place, column in enumerate(columns) if has_order(column)]
    if measures:
        # The best cut may lie far out in a tail. It pays for having been chosen among all.
        splitter, ordered = Splitter(judge.classes), [columns[place] for place in measures]
        cuts = [splitter.best(column.codes)[0] for column in ordered]
        choices = np.log([len(column.levels) - 1 for column in ordered])
        evidence[measures] = np.maximum(
            evidence[measures], judge.alone(split_at(ordered, cuts)) - choices
        )
    for place, column in enumerate(columns):
        checkpoint()
        if has_order(column):
            trend = judge.of_trend(column.codes, mid_ranks(level_counts(column)))
            evidence[place] = max(evidence[place], trend)
        elif len(column.levels) > _MOST_LABELS:
            evidence[place] = max(evidence[place], judge.of_labels(column.codes))
        elif len(column.levels) <= _FEW_LABELS:
            evidence[place] += np.log(_ONE_LOOK)
    return evidence


def _beside(
    judge: Judge, columns: Sequence[Column], evidence: Array, passed: Mask
) -> tuple[Array, Indices]:
    """Each column's best evidence beside another, less the price of choosing it; and that other."""
    rows = len(judge.classes)
    quantiles = next((count for count in (8, 4) if rows >= _ROWS_PER_CELL * count**2), 2)
    grid = grid_of(columns, quantiles, _MOST_LABELS_IN_PAIRS)
    pairs = pairs_to_weigh(judge, grid, evidence, passed)
    # Half of the doubt goes to the partners that passed, and half to the rest.
    prices = np.log(2 * np.where(passed, passed.sum(), (~passed).sum()))
    owners, others = pairs.ravel(), pairs[:, ::-1].ravel()
    both = judge.beside(grid, pairs)
    # A partner that has not passed is taken along, so it must earn its place too.
    weights = np.where(passed[others], both.ravel(), both.min(axis=1).repeat(2)) - prices[others]
    best, partners = np.full(len(columns), -np.inf), np.arange(len(columns))
    np.maximum.at(best, owners, weights)
    winning = weights == best[owners]
    partners[owners[winning]] = others[winning]
    return best, partners


def _leaders_strata(columns: Sequence[Column], places: Sequence[int], classes: Array) -> Array:
    views = (
        grid_of([column], _FEW_QUANTILES, 0).cells[0] if has_order(column) else column.codes
        for column in (columns[place] for place in places[:LEADERS])
    )
    return strata_of(list(views), classes)


def _try_beside_leaders(judge: Judge, columns: Sequence[Column], screening: Screening) -> None:
    """Pass a column whose slope the strongest ones mask, as sex and class mask age on a ship."""
    evidence, passed = screening.evidence, screening.passed
    strata = _leaders_strata(columns, screening.ranked, judge.classes)
    needed, doubtful = _needed(passed.sum() + 1, len(columns)), np.flatnonzero(~passed)
    for place in doubtful[np.argsort(-evidence[doubtful], kind="stable")[:_MOST_DOUBTFUL]]:
        checkpoint()
        column = columns[place]
        if has_order(column) or len(column.levels) == 2:
            trend = judge.of_trend_within(column.codes, mid_ranks(level_counts(column)), strata)
            if trend >= needed:
                evidence[place], passed[place] = trend, True


def _drop_scattering(classes: Array, columns: Sequence[Column], screening: Screening) -> None:
    """A column of many labels must add to the stronger ones, unless no other is left."""
    ranked = screening.ranked
    stronger: list[int] = []
    for place in ranked:
        checkpoint()
        column, is_last = columns[place], not stronger and place == ranked[-1]
        doubted = has_labels(column, MOST_SYMBOLS) and not (is_last or place in screening.partners)
        if doubted and scatters(column, classes, _leaders_strata(columns, stronger, classes)):
            screening.passed[place], screening.scattering[place] = False, True
        else:
            stronger.append(place)
