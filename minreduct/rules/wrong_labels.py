"""Telling a table with wrong labels from one that is merely intricate."""

import numpy as np

from minreduct.rules.certain import certain_rules
from minreduct.rules.demands import Demands
from minreduct.rules.drafts import Examples, rank_of
from minreduct.rules.firing import marks
from minreduct.rules.forgiving import forgiving_rules
from minreduct.rules.row_index import RowIndex

_LEAST_ROWS = 40
"""Fewer are too few for evidence."""
_MOST_ROWS = 6000
"""A longer table is judged by a sample, which keeps this quicker than making its rules."""
_FOLDS = 3
_SHATTERED = 3
"""On the clean UCI tables zoo and mushroom, certain rules are about twice as many as those that
forgive. With 2% of mushroom's labels shuffled, they are over ten times as many."""


def forgiving_pays(strict: Examples, loose: Examples) -> bool:
    """Whether certain rules fail the table, and are not clearly better on held-out rows.

    They fail it if they are several times as many, or name a class for under half as many rows.
    Clearly better is right over twice as often where the two kinds name different classes, as on
    the clean but intricate tables car, chess and nursery. Each kind has its own view of the rows.
    """
    rows = np.random.default_rng(0).permutation(len(strict.seeds))[:_MOST_ROWS]
    if len(rows) < _LEAST_ROWS:
        return False
    classes = rank_of(strict.places[-1].max()) + 1
    excess, (by_certain, by_forgiving) = 0, np.empty((2, len(rows)))
    for fold in range(_FOLDS):
        rest = np.delete(rows, held := np.s_[fold::_FOLDS])
        known, loosely = strict.take(rest), loose.take(rest)
        certain = list(certain_rules(known, RowIndex.of(known.places)))
        forgiving = list(forgiving_rules(loosely, Demands()))
        excess += len(certain) - _SHATTERED * len(forgiving)
        by_certain[held] = marks(certain, strict.take(rows[held]), classes)
        by_forgiving[held] = marks(forgiving, loose.take(rows[held]), classes)
    wins, losses = (by_certain > by_forgiving).sum(), (by_certain < by_forgiving).sum()
    is_mute = 2 * np.isfinite(by_certain).sum() < np.isfinite(by_forgiving).sum()
    return bool((excess > 0 or is_mute) and wins <= 2 * (losses + 1))
