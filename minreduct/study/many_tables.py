"""Heuristics beside the optimum, across many tables."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from minreduct.collection import Collection
from minreduct.cover.exact import SOLVERS
from minreduct.methods.comparison import Methods, named_methods
from minreduct.problem import Problem
from minreduct.solvable import Solvable
from minreduct.study.recipe import Recipe, check_options
from minreduct.study.sources import file_of, is_path, named_sources
from minreduct.study.tasks import INTERRUPTED, Failure, Progress, attempt, run_all
from minreduct.support.names import one_of, positions
from minreduct.support.runtime import check_time_limit

_COLUMNS = (
    "table", "model", "rows", "columns", "method", "size", "unpruned_size", "cost", "lower_bound",
    "gap", "gap_max", "optimal", "seconds", "attributes", "note",
)  # fmt: skip


def compare(
    tables: Any,
    methods: Methods | None = None,
    *,
    per_table: Mapping[Any, Mapping[str, Any]] | None = None,
    load: Callable[[Any], Any] | None = None,
    solver: str = "auto",
    time_limit: float | None = 60,
    n_jobs: int = -1,
    executor: Any = None,
    progress: Progress = True,
    **options: Any,
) -> pd.DataFrame:
    """`Problem.compare` on many tables: one row for each table and method.

    `tables` is a file, folder, frame, table, problem or collection, a list of them, or a mapping
    from names to them. `load` makes one of those of a path, in place of `read_table`. `options`
    are those of `Problem`, with `decision` and `prepare`; `per_table` overrides them by name.
    `time_limit` is for each table. A table that fails, or that Ctrl-C kept from being finished,
    has one row, whose `note` says so.
    """
    sources = named_sources(tables)
    names, chosen = list(sources), dict.fromkeys(sources, options)
    for name, own in (per_table or {}).items():
        chosen[names[positions([name], names, "table")[0]]] = options | dict(own)
    for own in chosen.values():
        check_options(own)
    check_time_limit(time_limit)
    judge = partial(_judged, named_methods(methods), one_of(solver, SOLVERS, "solver"), time_limit)
    posers = [partial(_posed, sources[name], load, chosen[name]) for name in names]
    if executor is not None:  # workers need not see this machine's files
        posers = [partial(_posed, attempt(pose), None, {}) for pose in posers]
    results = run_all([partial(judge, pose) for pose in posers], n_jobs, executor, progress)

    rows = []
    for name, result in zip(names, results, strict=True):
        if isinstance(result, Failure):
            result = [{"method": "exact", "optimal": False, "note": result.note}]
        rows += [dict.fromkeys(_COLUMNS) | row | {"table": name} for row in result]
    frame = pd.DataFrame(rows, columns=list(_COLUMNS)).astype({"seconds": float})
    for column in ("rows", "columns", *_COLUMNS[5:11]):
        frame[column] = frame[column].astype(float).convert_dtypes()
    frame.attrs["sources"] = [str(path) for path in map(file_of, sources.values()) if path]
    frame.attrs["interrupted"] = bool((frame["note"] == INTERRUPTED).any())
    return frame


def summarize(study: pd.DataFrame) -> pd.DataFrame:
    """One row for each method of a comparison.

    `optimal` is the share of the tables on which it is proved to have found a minimum, and
    `optimal_max` the share on which nothing smaller is known. Both count every table that could
    be read and posed. The other figures are means over the tables that this method answered.
    """
    study = study.reset_index() if "method" not in study else study
    study = study[study["columns"].notna()] if "columns" in study else study
    by_method = study.assign(
        optimal_max=(study["gap"] == 0).fillna(False),
        no_reduct=study["note"].str.startswith("no reduct"),
    ).groupby("method", sort=False)
    means = ["size", "unpruned_size", "gap", "gap_max", "optimal", "optimal_max", "seconds"]
    summary = by_method[means].mean().astype(float)
    summary.insert(0, "answered", by_method["size"].count().astype(int))
    return summary.assign(no_reduct=by_method["no_reduct"].sum().astype(int))


def _posed(source: Any, load: Callable[[Any], Any] | None, options: dict[str, Any]) -> Solvable:
    if isinstance(source, Failure) and source.error:
        raise source.error
    if load and is_path(source):
        source = load(source)
    if isinstance(source, Collection) or (isinstance(source, Problem) and not options):
        return source
    return Recipe.of(source, **options).problem()


def _judged(
    methods: Methods, solver: str, time_limit: float | None, pose: Callable[[], Solvable]
) -> list[dict[Any, Any]]:
    problem = pose()
    frame = problem.compare(methods, solver=solver, time_limit=time_limit)
    about: dict[str, Any] = {"columns": len(problem.attributes)}
    if isinstance(problem, Problem):
        about |= {"model": problem.model.name, "rows": len(problem.table)}
    return [about | row for row in frame.reset_index().to_dict("records")]
