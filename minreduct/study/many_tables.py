"""Heuristics beside the optimum, across many tables."""

from collections.abc import Callable, Mapping
from functools import partial
from numbers import Integral
from typing import Any

import pandas as pd

from minreduct.collection import Collection
from minreduct.cover.exact import SOLVERS
from minreduct.errors import MinreductError
from minreduct.methods.comparison import (
    COLUMNS,
    INTERRUPTED,
    NO_REDUCT,
    Methods,
    blank_row,
    named_methods,
    typed,
)
from minreduct.problem import Problem
from minreduct.solvable import Solvable
from minreduct.study.classifiers import CLASSIFIERS, sampling_notes
from minreduct.study.contest import HELD_OUT, Contest, entries
from minreduct.study.folds import check_folds, check_seed
from minreduct.study.recipe import Recipe, check_options
from minreduct.study.scores import SCORES
from minreduct.study.sources import file_of, is_path, named_sources
from minreduct.study.tabulation import posed_runs
from minreduct.study.tasks import Failure, Progress, attempt, run_all
from minreduct.support.names import one_of, positions
from minreduct.support.runtime import check_time_limit


def compare(
    tables: Any,
    methods: Methods | None = None,
    *,
    repeats: int = 1,
    folds: int | None = None,
    classifier: str = "knn",
    seed: int = 0,
    per_table: Mapping[Any, Mapping[str, Any]] | None = None,
    load: Callable[[Any], Any] | None = None,
    solver: str = "auto",
    time_limit: float | None = 60,
    n_jobs: int = -1,
    executor: Any = None,
    progress: Progress = True,
    **options: Any,
) -> pd.DataFrame:
    """Any methods on many tables: length, gap to the proved minimum, time and held-out accuracy.

    Parameters
    ----------
    tables : file, wildcard, folder, frame, Table, Problem or Collection
        Or a list of them, or a mapping from names to them.
    methods : list or mapping, optional
        Names of built-in methods, and functions from a problem to attributes. A function is judged
        as it answered, with no pruning. By default, the three greedy heuristics.
    repeats : int
        How often to run each function. If that is more than once, a function with a parameter
        `seed` is given `seed`, `seed + 1` and so on.
    folds : int, optional
        Also run each method on the training rows of that many stratified folds, dealt by `seed`,
        and score its attributes on the other rows.
    classifier : {"knn", "svm", "forest"}
        What scores them.
    per_table : mapping, optional
        From a table's name to options that override the common ones.
    load : function, optional
        Makes a table or problem of a path, in place of `read_table`.
    time_limit : float or None
        Seconds for each table, with all its repeats and folds.
    solver, n_jobs, executor, progress
        As for `validate`. Tables run side by side, so use `n_jobs=1` when the times matter.
    **options
        Those of `Problem`, with `decision` and `prepare`.

    Returns
    -------
    DataFrame
        A row for each table, method and run. A table that fails, or that Ctrl-C kept from being
        finished, has one row, whose `note` says so.

    Examples
    --------
    >>> import minreduct as mr, pandas as pd
    >>> frame = pd.DataFrame({"a": [0, 1, 0, 1], "b": [0, 0, 1, 1], "d": [0, 1, 0, 1]})
    >>> study = mr.compare({"tiny": frame}, {"everything": lambda problem: problem.attributes})
    >>> study[["table", "method", "size", "gap"]]
      table      method  size  gap
    0  tiny       exact     1    0
    1  tiny  everything     2    1
    """
    sources = named_sources(tables)
    names, chosen = list(sources), dict.fromkeys(sources, options)
    for name, own in (per_table or {}).items():
        chosen[names[positions([name], names, "table")[0]]] = options | dict(own)
    for own in chosen.values():
        check_options(own)
    check_time_limit(time_limit)
    check_seed(seed)
    if folds is not None:
        check_folds(folds)
    if not isinstance(repeats, Integral) or repeats < 1:
        raise MinreductError(f"repeats must be a whole number from 1 up, not {repeats!r}.")
    contest = Contest(
        entries(named_methods(methods), repeats, seed), one_of(solver, SOLVERS, "solver"),
        time_limit, folds, one_of(classifier, list(CLASSIFIERS), "classifier"), seed,
    )  # fmt: skip
    loads = [partial(_loaded, sources[name], load, chosen[name]) for name in names]
    if executor is not None:  # workers need not see this machine's files
        loads = [partial(_loaded, attempt(one), None, {}) for one in loads]
    results = run_all([partial(contest, one) for one in loads], n_jobs, executor, progress)

    frame = _gathered(dict(zip(names, results, strict=True)), folds is not None)
    frame.attrs["sources"] = [str(path) for path in map(file_of, sources.values()) if path]
    frame.attrs["interrupted"] = bool((frame["note"] == INTERRUPTED).any())
    if folds:
        longest = int(frame["rows"].fillna(0).max()) * (folds - 1) // folds
        how = f"Held-out scores are those of {CLASSIFIERS[classifier]}, over {folds} folds."
        frame.attrs["notes"] = [how, *sampling_notes([classifier], longest)]
    return frame


def summarize(study: pd.DataFrame) -> pd.DataFrame:
    """One row for each method of a comparison. Repeated runs on a table are averaged first.

    Parameters
    ----------
    study : DataFrame
        From `compare`.

    Returns
    -------
    DataFrame
        `optimal` is the share of the tables on which the method's own answer is a proved minimum,
        and `optimal_max` the share on which nothing smaller is known. Both count every table that
        could be posed. The other figures are means over the tables that have them. `answered`
        counts the tables with a sufficient answer, and `no_reduct` the answers that were no reduct.

    Examples
    --------
    >>> import minreduct as mr
    >>> sets = mr.Collection([["a", "b"], ["b", "c"]])
    >>> study = mr.compare(sets, {"mine": lambda _: ["a", "b"]})
    >>> mr.summarize(study).loc["mine", ["gap", "optimal", "no_reduct"]].tolist()
    [1.0, 0.0, 1.0]
    """
    runs = posed_runs(study)
    no_reduct = runs["note"].str.startswith(NO_REDUCT).astype(bool)
    runs = runs.assign(optimal_max=(runs["gap"] == 0).fillna(False) & ~no_reduct)
    means = ["size", "unpruned_size", "gap", "gap_max", "optimal", "optimal_max", "seconds"]
    means += [name for name in SCORES if name in runs]
    by_table = runs[means].astype(float).groupby([runs["method"], runs["table"]], sort=False).mean()
    by_method = by_table.groupby("method", sort=False)
    summary = by_method.mean().assign(no_reduct=no_reduct.groupby(runs["method"]).sum())
    summary.insert(0, "answered", by_method["size"].count())
    summary.attrs = study.attrs
    return summary


def _loaded(
    source: Any, load: Callable[[Any], Any] | None, options: dict[str, Any]
) -> Recipe | Solvable:
    if isinstance(source, Failure) and source.error:
        raise source.error
    if load and is_path(source):
        source = load(source)
    if isinstance(source, Collection | Recipe) or (isinstance(source, Problem) and not options):
        return source
    return Recipe.of(source, **options)


def _gathered(results: dict[Any, Any], held_out: bool) -> pd.DataFrame:
    rows = []
    for name, result in results.items():
        if isinstance(result, Failure):
            result = [{"method": "exact", "run": 0, "note": result.note}]
        rows += [{"model": None} | blank_row() | row | {"table": name} for row in result]
    *figures, attributes, note = COLUMNS
    columns = ["table", "model", "rows", "columns", "method", "run", *figures]
    frame = pd.DataFrame(rows, columns=[*columns, *HELD_OUT * held_out, attributes, note])
    priced = (frame[["cost", "lower_bound", "gap"]].astype("Float64") % 1).any(axis=None)
    return typed(frame, bool(priced)).astype({"rows": "Int64", "columns": "Int64"})
