"""Telling a table with wrong labels from one that is merely intricate."""

import numpy as np

from minreduct.auto.sample import FEWEST_ROWS
from minreduct.rules.certain import certain_rules
from minreduct.rules.demands import Demands
from minreduct.rules.drafts import Examples, rank_of
from minreduct.rules.firing import marks
from minreduct.rules.forgiving import forgiving_rules
from minreduct.rules.row_index import RowIndex

_MOST_ROWS = 6000
"""A longer table is judged by a sample, which keeps this quicker than making its rules."""
_FOLDS = 3
_SHATTERED = 3.2
"""The clean UCI tables zoo, car, chess, mushroom, nursery and tic-tac-toe came to 1 to 2.6. With
2% of their labels wrong, all but the tiny zoo came to 3.7 or more."""


def forgiving_pays(strict: Examples, loose: Examples) -> bool:
    """Whether certain rules are longer, or more often silent, than their accuracy warrants.

    Where the two kinds name different classes for a held-out row, the odds that the certain rules
    are right excuse a list that many times longer. Each kind has its own view of the rows.
    """
    rows = np.random.default_rng(0).permutation(len(strict.seeds))[:_MOST_ROWS]
    if len(rows) < FEWEST_ROWS:
        return False
    classes = rank_of(strict.places[-1].max()) + 1
    lengths, (by_certain, by_forgiving) = np.zeros(2), np.empty((2, len(rows)))
    for fold in range(_FOLDS):
        rest = np.delete(rows, held := np.s_[fold::_FOLDS])
        known, loosely = strict.take(rest), loose.take(rest)
        certain = list(certain_rules(known, RowIndex.of(known.places)))
        forgiving = list(forgiving_rules(loosely, Demands()))
        lengths += len(certain), len(forgiving)
        by_certain[held] = marks(certain, strict.take(rows[held]), classes)
        by_forgiving[held] = marks(forgiving, loose.take(rows[held]), classes)
    wins, losses = (by_certain > by_forgiving).sum(), (by_certain < by_forgiving).sum()
    is_mute = 2 * np.isfinite(by_certain).sum() < np.isfinite(by_forgiving).sum()
    odds = max((wins + 1) / (losses + 1), 1)
    return bool(lengths[0] > _SHATTERED * odds * lengths[1] or (is_mute and odds <= 2))
