"""Scores of held-out predictions that a rare class cannot flatter, and a test against guessing."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from minreduct.support.bits import Array, Indices
from minreduct.table import MISSING, Column

SCORES = {"accuracy": "accuracy", "balanced_accuracy": "balanced accuracy", "roc_auc": "ROC AUC"}
"""Their names, and their titles."""
_LEVEL = 0.05
"""The customary share of tables of pure noise that may pass for predicting."""
_OVERLAP = 2
"""Two rows of different folds each help to predict the other, so every pair of rows counts twice,
and the mean over the folds has up to twice the variance that independent folds would give."""


@dataclass(frozen=True)
class Score:
    """Of one fold."""

    accuracy: float
    recalls: dict[Any, float]
    """The share that was right, of each class that the fold has."""
    roc_auc: float
    """The mean over those classes, each against the rest. NaN if there is only one."""
    chance_variance: float
    """That of `roc_auc`, were the classes dealt to the rows at random."""
    coverage: float
    """The share of the rows that got a prediction."""


def scored(votes: Array, predicted: Indices, truth: Column, known: Column) -> Score:
    """`votes` and `predicted` go by the codes of `known`, the decision of the training rows."""
    labels = truth.take(np.unique(truth.codes, return_index=True)[1]).values()
    codes, sizes = known.codes_of(labels), np.bincount(truth.codes)
    covered = predicted != MISSING
    right = covered & (predicted == codes[truth.codes])
    classes = truth.levels if truth.ranges else labels  # a bin's range differs from fold to fold
    recalls = dict(zip(classes, np.bincount(truth.codes, right) / sizes, strict=True))
    # A class that the training rows lack gets no votes.
    roc_auc = _roc_auc(np.where(codes == MISSING, 0, votes[:, codes]), truth.codes, sizes)
    return Score(float(right.mean()), recalls, *roc_auc, float(covered.mean()))


def _roc_auc(votes: Array, classes: Array, sizes: Array) -> tuple[float, float]:
    """It is a sum with one term for each row, so Hoeffding's (1951) formula gives its variance over
    all permutations of the classes."""
    rows = len(classes)
    if len(sizes) < 2:
        return np.nan, np.nan
    ranks = pd.DataFrame(votes).rank().to_numpy() - (rows + 1) / 2
    terms = ranks / (sizes * (rows - sizes) * len(sizes))
    centred = terms - (terms @ sizes / rows)[:, None]
    return 0.5 + terms[np.arange(rows), classes].sum(), (centred**2 @ sizes).sum() / (rows - 1)


def over_folds(scores: Sequence[Score]) -> dict[str, float]:
    """The mean and the standard deviation of each score."""
    recalls = pd.DataFrame([score.recalls for score in scores])
    folds = pd.DataFrame(map(vars, scores)).assign(
        # A fold that lacks a rare class would otherwise be scored on the common ones alone.
        balanced_accuracy=recalls.fillna(recalls.mean()).mean(axis=1)
    )
    figures: dict[str, float] = {}
    for name in SCORES:
        figures |= {name: folds[name].mean(), f"{name}_sd": folds[name].std()}
    variances = folds["chance_variance"].dropna()
    chance = np.sqrt(_OVERLAP * variances.mean() / max(len(variances), 1))
    return figures | {
        "chance_sd": chance,
        "coverage": folds["coverage"].mean(),
        "folds": len(folds),
    }


def beats_guessing(scores: pd.DataFrame) -> bool | None:
    """Whether the best of some rows of `over_folds` has a ROC AUC that chance does not explain.

    None if there are too few rows for even a perfect score to show that.
    """
    if scores.empty:
        return None
    margins = NormalDist().inv_cdf(1 - _LEVEL / len(scores)) * scores["chance_sd"]
    if (scores["roc_auc"] > 0.5 + margins + 1e-9).any():
        return True
    return False if (margins < 0.5).any() else None
