"""How the reduct and its held-out accuracy change with one parameter."""

from collections.abc import Iterable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.models import with_settings
from minreduct.study.classifiers import sampling_notes
from minreduct.study.folds import Fold, Split, splits
from minreduct.study.recipe import SOLVE_OPTIONS, Recipe, taken_out
from minreduct.study.scores import Score, over_folds
from minreduct.study.tasks import Allowance, Failure, Progress, Task, attempt, run_all
from minreduct.support.bits import Indices
from minreduct.support.names import Name, as_tuple, one_of
from minreduct.support.runtime import Run, check_time_limit

USUAL_VALUES = {
    "radius": [step / 40 for step in range(1, 21)],
    "alpha": [step / 10 for step in range(1, 10)],
    "quality": [0.8, 0.85, 0.9, 0.95, 1.0],
    "rows": [0.2, 0.4, 0.6, 0.8, 1.0],
}
_CLASSIFIERS = ("knn", "svm")
_COLUMNS = (
    "size", "reduction", "gamma", "gamma_all", "knn", "knn_best", "knn_all", "svm", "svm_best",
    "svm_all", "knn_balanced", "knn_balanced_all", "svm_balanced", "svm_balanced_all", "optimal",
    "seconds", "folds", "note",
)  # fmt: skip

_Scores = dict[str, Score | Failure]


def sweep(
    table: Any,
    over: str = "radius",
    values: Iterable[float] | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
    time_limit: float | None = 10,
    total_time_limit: float | None = None,
    n_jobs: int = -1,
    executor: Any = None,
    progress: Progress = True,
    **options: Any,
) -> pd.DataFrame:
    """Cross-validate the reduct at each value of one parameter.

    Parameters
    ----------
    table : path, frame, Table or Problem
        Unprepared. A problem brings its options.
    over : {"radius", "alpha", "quality", "rows"}
        What varies. "rows" is the share of each fold's training rows that is used.
    values : numbers, optional
        By default, a usual range.
    folds, seed, time_limit, total_time_limit, n_jobs, executor, progress
        As for `validate`.
    **options
        Those of `Problem` and of its `solve`, with `decision` and `prepare`.

    Returns
    -------
    DataFrame
        A row for each value, of means over the `folds` that were finished. `_best` is the best
        fold's accuracy, `_balanced` the balanced accuracy, and `_all` is for all attributes.
        `note` says what failed or was cut short.

    Examples
    --------
    >>> import minreduct as mr, pandas as pd
    >>> frame = pd.DataFrame({"a": [0, 1] * 10, "b": [0, 0, 1, 1] * 5, "d": ["no", "yes"] * 10})
    >>> mr.sweep(frame, "rows", [0.5, 1])["size"].tolist()
    [1.0, 1.0]
    """
    over = one_of(over, list(USUAL_VALUES), "parameter to sweep")
    points: list[Any] = USUAL_VALUES[over] if values is None else list(as_tuple(values))
    if not points or not all(isinstance(point, Real) for point in points):
        raise MinreductError(f"The values of {over} must be one or more numbers, not {values!r}.")
    check_time_limit(time_limit)
    search = taken_out(options, SOLVE_OPTIONS)
    with Run.start(total_time_limit, n_jobs).active():
        recipe = Recipe.of(table, **options)
        recipes = {point: _varied(recipe, over, point) for point in points}
        shares = {point: point if over == "rows" else 1 for point in points}
        parts = splits(recipes[points[0]].problem()._formulation.posed_table.target, folds, seed)
        # Fold by fold, so that a sweep which is cut short has a whole curve as soon as it can.
        tasks: dict[tuple[str, float, int], Task] = {}
        waiting = len(parts) * len(recipes)
        for fold, (train, test) in enumerate(parts):
            for point, varied in recipes.items():
                split = _share_of(train, shares[point], seed), test
                allowance, waiting = Allowance.among(waiting, time_limit, n_jobs), waiting - 1
                tasks["reduct", point, fold] = partial(_trial, varied, split, search, allowance)
                baseline = partial(_baseline, varied, split, time_limit)
                tasks.setdefault(("all", shares[point], fold), baseline)
        results = run_all(list(tasks.values()), n_jobs, executor, progress)
    done = dict(zip(tasks, results, strict=True))

    trials = [result for key, result in done.items() if key[0] == "reduct"]
    if all(isinstance(one, Failure) and not one.cut_short for one in trials):
        raise trials[0].error
    summaries = [
        _summary(
            [done["reduct", point, fold] for fold in range(len(parts))],
            [done["all", shares[point], fold] for fold in range(len(parts))],
        )
        for point in recipes
    ]
    frame = pd.DataFrame(summaries, pd.Index(list(recipes), name=over), list(_COLUMNS))
    frame.attrs["sources"] = [str(recipe.table.source)] if recipe.table.source else []
    frame.attrs["interrupted"] = any(isinstance(one, Failure) and not one.error for one in results)
    frame.attrs["notes"] = sampling_notes(_CLASSIFIERS, len(parts[0][0]))
    return frame.astype({"folds": "Int64"})


def _varied(recipe: Recipe, over: str, value: float) -> Recipe:
    if over in ("radius", "alpha"):
        return recipe.changed(
            model=with_settings(recipe.options.get("model", "auto"), {over: value})
        )
    if not 0 < value <= 1:
        raise MinreductError(f"{over} is a share, above 0 and at most 1, not {value!r}.")
    return recipe.changed(quality=value) if over == "quality" else recipe


def _share_of(rows: Indices, share: float, seed: int) -> Indices:
    """Each share holds the smaller ones."""
    return np.sort(np.random.default_rng(seed).permutation(rows)[: round(share * len(rows)) or 1])


def _scores(fold: Fold, attributes: Iterable[Name], time_limit: float | None) -> _Scores:
    return {
        name: attempt(partial(fold.score, attributes, name, time_limit)) for name in _CLASSIFIERS
    }


def _baseline(recipe: Recipe, split: Split, time_limit: float | None) -> _Scores:
    fold = Fold(recipe, *split)
    return _scores(fold, fold.everything, time_limit)


def _trial(
    recipe: Recipe, split: Split, search: dict[str, Any], allowance: Allowance
) -> tuple[dict[str, float], _Scores]:
    fold = Fold(recipe, *split)
    problem = fold.problem
    reduct = allowance.spend(partial(problem.solve, **search))
    figures = {
        "size": reduct.size,
        "reduction": 1 - len(reduct.columns) / len(recipe.table.attributes),
        "gamma": problem.quality(reduct.attributes),
        "gamma_all": problem.quality(),
        "optimal": reduct.optimal,
        "seconds": reduct.seconds,
    }
    return figures, _scores(fold, reduct.attributes, allowance.time_limit)


def _summary(trials: list[Any], baselines: list[Any]) -> dict[Any, Any]:
    """Means over the folds that were finished. A fold with a fault leaves only a note."""
    failures = [one for one in trials if isinstance(one, Failure)]
    finished = [place for place, one in enumerate(trials) if not isinstance(one, Failure)]
    row = pd.DataFrame([trials[place][0] for place in finished]).mean().to_dict()
    for name in _CLASSIFIERS:
        own = [trials[place][1][name] for place in finished]
        everything = [
            one if isinstance(one := baselines[place], Failure) else one[name] for place in finished
        ]
        for ending, results in ("", own), ("_all", everything):
            failures += [one for one in results if isinstance(one, Failure)]
            if scores := [one for one in results if isinstance(one, Score)]:
                means = over_folds(scores)
                row[f"{name}{ending}"] = means["accuracy"]
                row[f"{name}_balanced{ending}"] = means["balanced_accuracy"]
        row[f"{name}_best"] = max(
            (one.accuracy for one in own if isinstance(one, Score)), default=np.nan
        )
    faults = [failure for failure in failures if not failure.cut_short]
    if faults or not finished:
        return {"note": (faults or failures)[0].note}
    cause = "interrupted" if any(not one.error for one in failures) else "out of time"
    lacking = "some accuracies lack folds"
    if len(finished) < len(trials):
        lacking = f"{len(finished)} of {len(trials)} folds"
    return row | {"folds": len(finished), "note": f"{cause}: {lacking}" if failures else ""}
