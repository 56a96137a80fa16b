"""A quick estimate of how well an automatic answer would classify new rows.

Columns that were chosen for telling some rows apart look good on those rows. So cuts, screen and
reduct are all found again, quickly, without the rows that test them. That reduct may predict better
than the user's, so the user's is tried too, and the lower figure stands. The nearest rows vote.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from minreduct.auto.copies import without_copies
from minreduct.auto.decision import with_classes
from minreduct.auto.sample import FEWEST_ROWS, FEWEST_ROWS_PER_CLASS
from minreduct.errors import MinreductError
from minreduct.formulation.of_table import TableFormulation
from minreduct.methods.solving import solve
from minreduct.models import Model
from minreduct.results.reduct import Reduct
from minreduct.support.bits import Array, Indices
from minreduct.support.names import Name, positions
from minreduct.support.runtime import OutOfTime, checkpoint
from minreduct.table import MISSING, Column, Kind, Table
from minreduct.table.join import joined

_FOLDS, _FOLDS_IF_WIDE, _WIDE = 5, 3, 5000
"""Each fold repeats the screen, whose time grows with the columns."""
_FEWEST_ROWS = FEWEST_ROWS * 3 // 2
"""So that two thirds of them can still be screened."""
_MOST_ROWS, _ENOUGH_TESTS = 5000, 1000
"""They keep the work to a fraction of a second, and the standard error under two points."""
_VOTERS = 3
"""The fewest that can outvote a wrong label. All rows as near as the last of them vote too."""


class Estimate(NamedTuple):
    accuracy: float
    majority: float
    """The commonest class's share."""
    balanced_accuracy: float
    """The mean over the classes of the share of their rows that are classified right."""
    classes: int
    beats_guessing: bool
    """By either accuracy, and by over two standard errors."""
    tested: int


def estimate(formulation: TableFormulation, best: Reduct) -> Estimate | None:
    """None for a named model, or where no honest figure can be had."""
    options, table = formulation.options, formulation.table
    if options.named_model or table.target is None or table.saw_classes:
        return None
    table = with_classes(table)
    assert table.target is not None
    truth, rows = table.target.codes, _drawn(table)
    if len(rows) < max(_FEWEST_ROWS, FEWEST_ROWS_PER_CLASS * len(table.target.levels)):
        return None
    count = _FOLDS if len(table.attributes) < _WIDE else _FOLDS_IF_WIDE
    folds, results = np.arange(len(rows)) % count, []
    answer = _named(formulation.posed_table, best.columns)
    for fold in range(min(count, math.ceil(_ENOUGH_TESTS * count / len(rows)))):
        train, test = rows[folds != fold], rows[folds == fold]
        try:
            again = TableFormulation(table.take(train), options)
            names = solve(again, "significance", time_limit=None).columns
        except OutOfTime:
            raise
        except MinreductError:  # such as a named class that these rows lack
            return None
        later = again.posed_table.conform(table.take(test), names)
        found = map(joined, _named(again.posed_table, names), later)
        given = (column.take(np.concatenate([train, test])) for column in answer)
        model = formulation.system.model
        guesses = [_voted(one, model, truth[train], len(test)) for one in (found, given)]
        results.append([truth[test], *guesses])
    tested, *all_guesses = np.concatenate(results, axis=1)
    return min(_scored(truth, tested, guesses) for guesses in all_guesses)


def _named(table: Table, names: Sequence[Name]) -> list[Column]:
    return [table.columns[place] for place in positions(names, table.attributes)]


def _drawn(table: Table) -> Indices:
    """Rows at random, in order of class, so that dealing them out gives each fold its share."""
    assert table.target is not None
    rows = without_copies(table.columns, table.target.codes)
    rows = np.random.default_rng(0).permutation(len(table) if rows is None else rows)[:_MOST_ROWS]
    return rows[np.argsort(table.target.codes[rows], kind="stable")]


def _distances(column: Column, split: int, model: Model) -> Array:
    """From each row after the split to each before it: 0 to 1, and a half for a missing cell."""
    count = len(column.levels)
    if column.kind is Kind.TEXT or not (column.ranges or model.comparison(column).by != "equality"):
        places = np.arange(count, dtype=np.float32)
    else:  # by rank, which no outlier or unit can sway
        places = np.linspace(0, 1, count, dtype=np.float32)
    places = np.append(places, np.float32(0))[column.codes]
    distances = np.minimum(np.abs(places[split:, None] - places[:split]), 1)
    missing = column.codes == MISSING
    distances[missing[split:]] = distances[:, missing[:split]] = 0.5
    return np.asarray(distances)


def _voted(columns: Iterable[Column], model: Model, classes: Array, count: int) -> Array:
    """The class of each of the columns' last `count` rows. The others' `classes` are in order."""
    distances = np.zeros((count, len(classes)), np.float32)
    for column in columns:
        checkpoint()
        distances += _distances(column, len(classes), model)
    reach = np.partition(distances, _VOTERS - 1)[:, _VOTERS - 1, None] + 1e-4
    labels, starts = np.unique(classes, return_index=True)
    weights = (distances <= reach) / (1 + distances)  # the nearer break a tie
    return np.asarray(labels[np.add.reduceat(weights, starts, axis=1).argmax(axis=1)])


def _scored(classes: Array, truth: Array, guesses: Array) -> Estimate:
    right, sizes = truth == guesses, np.bincount(truth)
    recalls = np.bincount(truth, right)[sizes > 0] / sizes[sizes > 0]
    majority, count = np.bincount(classes).max() / len(classes), len(recalls)
    # If guesses owed nothing to the rows, each class's recall would be its share of the guesses.
    shares = np.bincount(guesses, minlength=len(sizes))[: len(sizes)][sizes > 0] / len(truth)
    error = math.sqrt((shares * (1 - shares) / sizes[sizes > 0]).sum()) / count
    beats = recalls.mean() > 1 / count + 2 * error or (
        right.mean() > majority + 2 * math.sqrt(majority * (1 - majority) / len(truth))
    )
    return Estimate(
        float(right.mean()), float(majority), float(recalls.mean()), count, bool(beats),
        len(truth),
    )  # fmt: skip
