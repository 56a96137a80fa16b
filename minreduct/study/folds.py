"""Stratified folds, in which nothing is learned from the held-out rows."""

import warnings
from collections.abc import Iterable
from numbers import Integral

import numpy as np

from minreduct.errors import MinreductError
from minreduct.prediction.separation import coordinates
from minreduct.rules import Rules
from minreduct.study.classifiers import abandonable, guesses, votes
from minreduct.study.recipe import Recipe
from minreduct.study.scores import Score, scored
from minreduct.support.bits import Array, Indices
from minreduct.support.names import Name
from minreduct.support.runtime import Run, checkpoint
from minreduct.table import Column

_MOST_INDICATORS = 64
"""For one column. A chosen figure: it keeps a column of names from filling the memory."""
_LEAST_SECONDS = 2
"""A classifier's time, however short a search's is. The first also has to load scikit-learn."""

Split = tuple[Indices, Indices]


def check_folds(folds: int) -> None:
    if not isinstance(folds, Integral) or folds < 2:
        raise MinreductError(f"folds must be a whole number from 2 up, not {folds!r}.")


def check_seed(seed: int) -> None:
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise MinreductError(f"seed must be a whole number from 0 to 2^32 - 1, not {seed!r}.")


def splits(target: Column | None, folds: int, seed: int) -> list[Split]:
    """Training and held-out rows. There are fewer folds only if no class has that many rows."""
    check_folds(folds)
    check_seed(seed)
    if target is None:
        raise MinreductError("Cross-validation needs a decision to predict. Name one.")
    largest = int(np.bincount(target.codes).max())
    if largest < 2:
        raise MinreductError(
            f"Every row has its own value of {target.name!r}, so none can be predicted from the "
            "others. Bin it, or name another decision."
        )
    checkpoint()
    from sklearn.model_selection import StratifiedKFold

    splitter = StratifiedKFold(min(folds, largest), shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about rare classes
        return list(splitter.split(target.codes, target.codes))


class Fold:
    """The problem on the training rows, and how well its answers predict the rest.

    Classifiers get the values as they were before any preparation or cuts: numbers with missing
    cells at the mean and scaled to [0, 1], intervals as their two ends, and labels as indicators.
    The classes are those of the problem, whose limits come from the training rows if it cut them.
    """

    def __init__(self, recipe: Recipe, train: Indices, test: Indices) -> None:
        self.problem = recipe.problem(train)
        self._table, self._train, self._test = recipe.table, train, test
        self._terms = self.problem._formulation.asked_terms
        self.everything = self._terms.names
        """All attributes, with those that screening set aside."""
        posed = self.problem._formulation.posed_table
        assert posed.target is not None
        self._held_out, self._known = recipe.table.take(test), posed.target
        (self._truth,) = posed.conform(self._held_out, [posed.decision])
        self._scores: dict[tuple[frozenset[Name], str], Score] = {}

    def columns(self, attributes: Iterable[Name]) -> tuple[Name, ...]:
        """Those of the table that some attributes, which may be groups, stand for."""
        return self._terms.columns(self._terms.mask(attributes))

    def score(
        self, attributes: Iterable[Name], classifier: str, time_limit: float | None = None
    ) -> Score:
        """With no attributes, this is the score of guessing the commonest class."""
        columns = frozenset(self.columns(attributes))
        if (columns, classifier) not in self._scores:
            with Run.start(time_limit and max(time_limit, _LEAST_SECONDS)).active():
                found = self._votes(columns, classifier)
            score = scored(found, found.argmax(axis=1), self._truth, self._known)
            self._scores[columns, classifier] = score
        return self._scores[columns, classifier]

    def score_rules(self, rules: Rules) -> Score:
        """A row that gets no class counts as wrong."""
        predicted = self._known.codes_of(rules.predict(self._held_out))
        found = predicted[:, None] == np.arange(len(self._known.levels))
        return scored(found, predicted, self._truth, self._known)

    def _votes(self, columns: frozenset[Name], classifier: str) -> Array:
        classes = self._known.codes.astype(np.intp)
        if not columns or len(classes) < 3 or not classes.any():
            return guesses(classes, len(self._test))

        def learn() -> Array:
            features = self._features(columns)
            checkpoint()
            return votes(classifier, features[self._train], classes, features[self._test])

        return abandonable(learn)

    def _features(self, names: frozenset[Name]) -> Array:
        from sklearn.preprocessing import MinMaxScaler

        numbers, blocks = [], []
        for column in (one for one in self._table.columns if one.name in names):
            checkpoint()
            points = None if self.problem.model.is_nominal(column) else coordinates(column)
            if points is None:
                blocks.append(self._indicators(column))
            else:
                numbers.append(points)
        if numbers:
            missing = np.isnan(values := np.hstack(numbers))
            known = (~missing[self._train]).sum(axis=0).clip(1)
            values = np.where(missing, np.nansum(values[self._train] / known, axis=0), values)
            blocks.append(MinMaxScaler().fit(values[self._train]).transform(values))
        return np.hstack(blocks)

    def _indicators(self, column: Column) -> Array:
        """For the commonest labels of the training rows. A missing cell is one more label."""
        codes, counts = np.unique(column.codes[self._train], return_counts=True)
        commonest = np.sort(codes[np.argsort(-counts, kind="stable")[:_MOST_INDICATORS]])
        # Scaled so that two labels are as far apart as the ends of a numeric range.
        return (column.codes[:, None] == commonest) / np.sqrt(2)
