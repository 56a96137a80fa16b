"""The commands that study methods and settings. Each imports its heavy parts when it runs."""

import runpy
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer

import minreduct
from minreduct.cli.options.shared import File, Options, Prefer, Scheduler, Slack, Solver, cluster
from minreduct.cli.options.values import Texts, number, panel, split
from minreduct.cli.output import check_outputs, note, show, show_json
from minreduct.cover.heuristics import HEURISTICS
from minreduct.errors import MinreductError
from minreduct.methods.comparison import Methods, named_methods
from minreduct.methods.solving import METHODS
from minreduct.solvable import Solvable
from minreduct.study.export import export, form_of
from minreduct.support.progress import working

_study, _saving = map(panel, ("Study", "Saving"))
_MOST_VALUES = 1000
"""In one range. More is surely a typing error."""


@dataclass(frozen=True)
class Saving:
    output: Annotated[
        Path | None, _saving("FILE", "Save the table as .md or .tex, or every figure as .csv.")
    ] = None
    plot: Annotated[Path | None, _saving("FILE", "Draw it: .png, .svg or .pdf.")] = None

    def check(self, sources: list[Any]) -> None:
        if self.output:
            form_of(self.output)
        check_outputs(self.output, self.plot, sources)

    def save(self, frame: pd.DataFrame, picture: str) -> None:
        from minreduct.study.tabulation import tabulate

        if self.output:
            for_reading = "table" in frame and self.output.suffix.lower() != ".csv"
            export(tabulate(frame) if for_reading else frame, self.output)
        if self.plot and frame["size"].notna().any():
            minreduct.plot.save(getattr(minreduct.plot, picture)(frame), self.plot)
        if frame.attrs.get("interrupted"):
            raise typer.Exit(130)


def compare(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Tables, .hgr files, wildcards, or folders."),
    ],
    options: Options,
    saving: Saving,
    heuristic: Annotated[
        Texts,
        _study("FILE.py:NAME", "Also judge your function of a problem; MODULE:NAME will do."),
    ] = None,
    methods: Annotated[
        Texts, _study("NAMES", f"Of {', '.join(METHODS[1:])}; '' for none. Else the first three.")
    ] = None,
    repeats: Annotated[int, _study("N", "Run your functions N times, each with a new seed.")] = 1,
    folds: Annotated[int | None, _study("N", "Add held-out accuracy, over N folds.")] = None,
    classifier: Annotated[str, _study("NAME", "For that: knn, svm or forest.")] = "knn",
    seed: Annotated[int, _study("N", "Seeds the folds, and the first of the repeats.")] = 0,
    paper: Annotated[
        Path | None,
        _saving("FOLDER", "Write all tables and tests as LaTeX, with diagrams. Implies --folds 5."),
    ] = None,
    solver: Solver = "auto",
    scheduler: Scheduler = None,
) -> None:
    """Put heuristics beside the proved minimum, on one table or many.

    With many, the time limit is for each table.
    """
    from minreduct.study import many_tables, summaries
    from minreduct.study.sources import named_sources
    from minreduct.study.tabulation import records

    built_in = split(methods) if methods else list(HEURISTICS)
    judged = named_methods([*built_in, *map(_function, heuristic or ())])
    sources = named_sources(files)
    paths = list(map(str, sources.values()))
    saving.check(paths)
    if paper:
        _check_folder(paper, paths)
        folds = 5 if folds is None else folds
    with cluster(scheduler) as executor:
        if len(paths) == 1 and not Path(files[0]).is_dir() and (repeats, folds) == (1, None):
            with options.running(), working("Comparing"):
                problem = options.problem(paths[0])
                frame = _as_far_as_it_gets(problem, judged, solver=solver, executor=executor)
            page = partial(summaries.comparison, problem, frame)
        else:
            frame = many_tables.compare(
                sources, judged, repeats=repeats, folds=folds, classifier=classifier, seed=seed,
                load=partial(_unprepared, options), solver=solver, time_limit=options.time_limit,
                n_jobs=options.jobs, executor=executor,
            )  # fmt: skip
            page = partial(summaries.comparisons, frame)
    show_json(records(frame)) if options.json else show(page())
    if paper and frame["size"].notna().any():
        note(f"Wrote {import_module('minreduct.cli.paper').write_paper(frame, paper)}.")
    saving.save(frame, "lengths")
    if "table" in frame and frame["columns"].isna().all():
        raise MinreductError("Not one of the tables could be compared. The notes say why.")


def sweep(
    file: File,
    options: Options,
    saving: Saving,
    over: Annotated[
        str, _study("NAME", "What to vary: radius, alpha, quality, or rows (the share trained on).")
    ] = "radius",
    values: Annotated[
        Texts, _study("NUMBERS", "A list, 0.1,0.2, or FIRST:LAST:COUNT. Else a usual range.")
    ] = None,
    folds: Annotated[int, _study("N", "Stratified folds.")] = 5,
    seed: Annotated[int, _study("N", "Seeds the folds.")] = 0,
    method: Annotated[str, _study("NAME", f"{', '.join(METHODS)}.")] = "exact",
    prefer: Prefer = None,
    slack: Slack = 0,
    solver: Solver = "auto",
    scheduler: Scheduler = None,
) -> None:
    """Cross-validate the reduct while one parameter varies."""
    from minreduct.study import summaries
    from minreduct.study.sweep import sweep
    from minreduct.study.tabulation import records

    saving.check([file])
    if over in ("radius", "alpha", "quality") and getattr(options.modelling, over) is not None:
        raise MinreductError(f"The sweep sets --{over} itself. Give --values, or another --over.")
    with options.running(), cluster(scheduler) as executor:
        table = options.read(file)
        for line in table.notes:
            note(line)
        frame = sweep(
            table, over, list(_numbers(values)) if values else None, folds=folds, seed=seed,
            time_limit=None, executor=executor, method=method, solver=solver, prefer=prefer,
            slack=slack, prepare=options.prepare, **options.keywords(table),
        )  # fmt: skip
    show_json(records(frame)) if options.json else show(summaries.sweep(frame))
    saving.save(frame, "sweep")


def _check_folder(folder: Path, tables: list[str]) -> None:
    if not folder.is_dir():
        check_outputs(folder, None, ())
        if folder.exists():
            raise MinreductError(f"--paper needs a folder, and {folder} is a file.")
    elif any(Path(table).resolve().parent == folder.resolve() for table in tables):
        raise MinreductError(f"{folder} holds the tables. Give --paper a folder of its own.")


def _unprepared(options: Options, path: Any) -> Any:
    """So that each fold can fit the preparation on its own rows."""
    from minreduct.study.recipe import Recipe

    with options.running():
        if options.holds_sets(str(path)):
            return options.problem(str(path))
        table = options.read(str(path))
    return Recipe(table, options.keywords(table), options.prepare)


def _as_far_as_it_gets(problem: Solvable, methods: Methods, **exact: Any) -> pd.DataFrame:
    try:
        return problem.compare(methods, time_limit=None, **exact)
    except KeyboardInterrupt as stop:
        if (frame := getattr(stop, "comparison", None)) is None:
            raise
        note("Interrupted. These are the answers so far.")
        frame.attrs["interrupted"] = True
        return frame


def _numbers(values: Texts) -> Iterator[float]:
    for item in split(values):
        parts = [number(part, "Each of --values") for part in item.split(":")]
        if len(parts) == 1:
            yield parts[0]
        elif len(parts) == 3 and parts[2] in range(2, _MOST_VALUES + 1):
            yield from np.linspace(parts[0], parts[1], int(parts[2])).round(12).tolist()
        else:
            raise MinreductError(
                f"A range is FIRST:LAST:COUNT, with a count from 2 to {_MOST_VALUES}, not {item!r}."
            )


def _function(spec: str) -> Callable[[Any], Any]:
    home, _, name = spec.rpartition(":")
    if not home:
        raise MinreductError(f"Write --heuristic as FILE.py:NAME or MODULE:NAME, not {spec!r}.")
    # Its imports are found as they would be by `python FILE.py` or `python -m MODULE`.
    sys.path.append(str(Path(home).resolve().parent if home.endswith(".py") else Path.cwd()))
    try:
        names = runpy.run_path(home) if home.endswith(".py") else vars(import_module(home))
    except Exception as error:
        raise MinreductError(f"Can't load {home}: {type(error).__name__}: {error}") from error
    if not callable(names.get(name)):
        raise MinreductError(f"{home} has no function {name!r}.")
    return names[name]
