"""Stratified folds, and classifiers that see nothing of the held-out rows."""

import warnings
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from sklearn.svm import SVC

from minreduct.errors import MinreductError
from minreduct.prediction.separation import coordinates
from minreduct.study.recipe import Recipe
from minreduct.support.bits import Array, Indices
from minreduct.support.names import Name
from minreduct.table import Column

CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "knn": lambda: KNeighborsClassifier(3),
    "svm": SVC,
    "forest": lambda: RandomForestClassifier(random_state=0),
}
TITLES = {"knn": "3-NN", "svm": "SVM", "forest": "Random forest"}
_MOST_INDICATORS = 64

Split = tuple[Indices, Indices]


def splits(recipe: Recipe, folds: int, seed: int) -> list[Split]:
    """Training and held-out rows. There are fewer folds only if no class has that many rows."""
    if not isinstance(folds, Integral) or folds < 2:
        raise MinreductError(f"folds must be a whole number from 2 up, not {folds!r}.")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise MinreductError(f"seed must be a whole number from 0 to 2^32 - 1, not {seed!r}.")
    target = recipe.prepared().target
    if target is None:
        raise MinreductError("Cross-validation needs a decision to predict. Name one.")
    largest = int(np.bincount(target.codes).max())
    if largest < 2:
        raise MinreductError(
            f"Every row has its own value of {target.name!r}, so none can be predicted from the "
            "others. Bin it, or name another decision."
        )
    splitter = StratifiedKFold(min(folds, largest), shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about rare classes
        return list(splitter.split(target.codes, target.codes))


class Fold:
    """The problem on the training rows, and classifiers' accuracy on the rest.

    Classifiers get the values as they were before `prepare`: numbers with missing cells at the mean
    and scaled to [0, 1], intervals as their two ends, and labels as indicators.
    """

    def __init__(self, recipe: Recipe, train: Indices, test: Indices) -> None:
        self.problem = recipe.problem(train)
        self._table, self._train, self._test = recipe.table, train, test
        table = self.problem.table
        assert table.target is not None
        (held_out,) = table.conform(recipe.table.take(test), [table.decision])
        self._known = table.target.codes
        self._truth = table.target.codes_of(held_out.values())

    def accuracy(self, attributes: Iterable[Name], classifiers: Iterable[str]) -> dict[str, float]:
        """With no attributes, this is the accuracy of guessing the commonest class."""
        features, scores = self._features(set(attributes)), {}
        learnable = features.shape[1] and len(self._train) >= 3 and self._known.max() > 0
        for name in classifiers:
            classifier = CLASSIFIERS[name]() if learnable else DummyClassifier()
            classifier.fit(features[self._train], self._known)
            scores[name] = float(np.mean(classifier.predict(features[self._test]) == self._truth))
        return scores

    def _features(self, attributes: set[Name]) -> Array:
        numbers, blocks = [], [np.empty((len(self._table), 0))]
        for column in (one for one in self._table.columns if one.name in attributes):
            points = None if self.problem.model.is_nominal(column) else coordinates(column)
            if points is None:
                blocks.append(self._indicators(column))
            else:
                numbers.append(points)
        if numbers:
            scaler = make_pipeline(SimpleImputer(keep_empty_features=True), MinMaxScaler())
            values = np.hstack(numbers)
            blocks.append(scaler.fit(values[self._train]).transform(values))
        return np.hstack(blocks)

    def _indicators(self, column: Column) -> Array:
        encoder = OneHotEncoder(
            sparse_output=False, handle_unknown="ignore", max_categories=_MOST_INDICATORS
        )
        codes = column.codes[:, None]
        # Scaled so that two labels are as far apart as the ends of a numeric range.
        return encoder.fit(codes[self._train]).transform(codes) / np.sqrt(2)
