"""How the reduct and its held-out accuracy change with one parameter."""

from collections.abc import Iterable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.models import with_settings
from minreduct.study.folds import Fold, splits
from minreduct.study.recipe import Recipe, search_options
from minreduct.study.tasks import INTERRUPTED, Failure, Progress, Task, run_all
from minreduct.support.bits import Indices
from minreduct.support.names import as_tuple, one_of

USUAL_VALUES = {
    "radius": [step / 40 for step in range(1, 21)],
    "alpha": [step / 10 for step in range(1, 10)],
    "quality": [0.8, 0.85, 0.9, 0.95, 1.0],
    "rows": [0.2, 0.4, 0.6, 0.8, 1.0],
}
_CLASSIFIERS = ("knn", "svm")
_COLUMNS = (
    "size", "reduction", "gamma", "gamma_all", "knn", "knn_best", "knn_all",
    "svm", "svm_best", "svm_all", "optimal", "seconds", "folds", "note",
)  # fmt: skip


def sweep(
    table: Any,
    over: str = "radius",
    values: Iterable[float] | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
    time_limit: float | None = 10,
    n_jobs: int = -1,
    executor: Any = None,
    progress: Progress = True,
    **options: Any,
) -> pd.DataFrame:
    """Cross-validate the reduct at each value of `"radius"`, `"alpha"`, `"quality"` or `"rows"`.

    `table` is a path, frame, table or problem. `options` are those of `Problem` and of `solve`,
    with `decision` and `prepare`, which is fitted on each fold's training rows. `time_limit` is
    for each search. A row of the result holds means over the folds; `_best` is the best fold, and
    `_all` is for all attributes. A value with a fold that failed, or that Ctrl-C kept from being
    finished, has only a `note`.
    """
    over = one_of(over, list(USUAL_VALUES), "parameter to sweep")
    points: list[Any] = USUAL_VALUES[over] if values is None else list(as_tuple(values))
    if not points or not all(isinstance(point, Real) for point in points):
        raise MinreductError(f"The values of {over} must be one or more numbers, not {values!r}.")
    search = search_options(options, time_limit)
    recipe = Recipe.of(table, **options)
    recipes = {point: _varied(recipe, over, point) for point in points}
    parts = splits(recipe, folds, seed)

    tasks: dict[tuple[str, float, int], Task] = {}
    for point, varied in recipes.items():
        share = point if over == "rows" else 1
        for fold, (train, test) in enumerate(parts):
            rows = _share_of(train, share, seed)
            tasks.setdefault(("all", share, fold), partial(_baseline, varied, rows, test))
            tasks["reduct", point, fold] = partial(_trial, varied, rows, test, search)
    done = dict(zip(tasks, run_all(list(tasks.values()), n_jobs, executor, progress), strict=True))

    trials = [result for key, result in done.items() if key[0] == "reduct"]
    if all(isinstance(one, Failure) and one.error for one in trials):
        raise trials[0].error
    summaries = [
        _summary(
            [done["reduct", point, fold] for fold in range(len(parts))],
            [done["all", point if over == "rows" else 1, fold] for fold in range(len(parts))],
        )
        for point in recipes
    ]
    frame = pd.DataFrame(summaries, pd.Index(list(recipes), name=over), list(_COLUMNS))
    frame.attrs["sources"] = [str(recipe.table.source)] if recipe.table.source else []
    frame.attrs["interrupted"] = bool((frame["note"] == INTERRUPTED).any())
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


def _baseline(recipe: Recipe, train: Indices, test: Indices) -> dict[str, float]:
    return Fold(recipe, train, test).accuracy(recipe.table.attributes, _CLASSIFIERS)


def _trial(recipe: Recipe, train: Indices, test: Indices, search: dict[str, Any]) -> dict[str, Any]:
    fold = Fold(recipe, train, test)
    problem = fold.problem
    reduct = problem.solve(**search)
    return {
        "size": reduct.size,
        "reduction": 1 - reduct.size / len(problem.attributes),
        "gamma": problem.quality(reduct.attributes),
        "gamma_all": problem.quality(),
        "optimal": reduct.optimal,
        "seconds": reduct.seconds,
        **fold.accuracy(reduct.attributes, _CLASSIFIERS),
    }


def _summary(trials: list[Any], baselines: list[Any]) -> dict[Any, Any]:
    for result in (*trials, *baselines):
        if isinstance(result, Failure):
            return {"note": result.note}
    folds = pd.DataFrame(trials)
    best = folds[list(_CLASSIFIERS)].max().add_suffix("_best")
    everything = pd.DataFrame(baselines).mean().add_suffix("_all")
    return pd.concat([folds.mean(), best, everything]).to_dict() | {"folds": len(folds), "note": ""}
