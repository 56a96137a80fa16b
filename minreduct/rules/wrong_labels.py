"""Telling a table with wrong labels from one that is merely intricate."""

import numpy as np

from minreduct.rules.certain import certain_rules
from minreduct.rules.demands import Demands
from minreduct.rules.drafts import Draft, Examples, rank_of
from minreduct.rules.firing import fire
from minreduct.rules.forgiving import forgiving_rules
from minreduct.rules.row_index import RowIndex
from minreduct.support.bits import Array

_MOST_ROWS = 6000
"""A longer table is judged by a sample, so that this takes a fraction of a second."""
_FOLDS = 3


def forgiving_pays(strict: Examples, loose: Examples) -> bool:
    """Whether rules that forgive predict held-out rows better than certain ones, beyond chance.

    Each kind has its own view of the same rows. It is a sign test, at two standard deviations.
    """
    rows = np.random.default_rng(0).permutation(len(strict.seeds))[:_MOST_ROWS]
    wins = losses = 0
    for fold in range(_FOLDS if len(rows) >= _FOLDS else 0):
        held, rest = rows[fold::_FOLDS], np.delete(rows, np.s_[fold::_FOLDS])
        known = strict.take(rest)
        certain = _right(list(certain_rules(known, RowIndex.of(known.places))), strict, held)
        forgiving = _right(list(forgiving_rules(loose.take(rest), Demands())), loose, held)
        wins += int((forgiving > certain).sum())
        losses += int((forgiving < certain).sum())
    return bool(wins - losses > 2 * np.sqrt(wins + losses))


def _right(drafts: list[Draft], examples: Examples, rows: Array) -> Array:
    places = examples.take(rows).places
    verdicts = fire(drafts, places, rank_of(examples.places[-1].max()) + 1)
    return (verdicts.low == places[-1]) & (verdicts.high == places[-1])
