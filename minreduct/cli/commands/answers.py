"""The commands about one answer: finding it, and judging the user's own."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from minreduct.cli.options.shared import (
    Attributes,
    File,
    Options,
    Prefer,
    Scheduler,
    Slack,
    Solver,
    cluster,
)
from minreduct.cli.options.values import option, split
from minreduct.cli.output import check_outputs, introduce, note, show, show_json, working
from minreduct.collection import Collection
from minreduct.errors import MinreductError
from minreduct.problem import Problem
from minreduct.report import Report
from minreduct.results.reduct import Interrupted, Reduct
from minreduct.solvable import Solvable
from minreduct.support.display import Page
from minreduct.support.runtime import OutOfTime, checkpoint, seconds_left
from minreduct.table import Table
from minreduct.table.writing import separator_for

if TYPE_CHECKING:
    from minreduct.study.validation import Validation

_AFTER_CTRL_C = 0.3
"""Seconds that the report may take once the user has asked to stop."""


def solve(
    file: File,
    options: Options,
    method: Annotated[
        str,
        option("NAME", "exact, or a heuristic: significance, frequency, johnson."),
    ] = "exact",
    prune: Annotated[bool, option(None, "Drop a heuristic's redundant attributes.")] = True,
    explain: Annotated[
        bool, option(None, "For each attribute, show two rows that need it.", "--explain")
    ] = False,
    output: Annotated[
        Path | None, option("FILE", "Write the reduced table, as .csv or .tsv.")
    ] = None,
    prefer: Prefer = None,
    slack: Slack = 0,
    validate: Annotated[
        bool, option(None, "Also test, by cross-validation, how well it predicts.", "--validate")
    ] = False,
    plot: Annotated[Path | None, option("FILE", "Draw the bounds over time.")] = None,
    solver: Solver = "auto",
    scheduler: Scheduler = None,
) -> None:
    """Find the fewest attributes (with --cost, the cheapest) that do as well as all of them."""
    search: dict[str, Any] = {"method": method, "solver": solver, "prune": prune}
    search |= {"prefer": prefer, "slack": slack}
    if validate and options.reading.no_decision:
        raise MinreductError("--validate needs a decision to predict. Leave out --no-decision.")
    if output:
        separator_for(output)
    check_outputs(output, plot, [file])
    with options.running():
        if options.holds_sets(file) and not (output or explain or validate):
            problem: Problem | Collection = options.problem(file)
        else:
            table = options.read(file)
            problem = options.posed(table)
        best, report, interrupted = _reported(problem, search, explain, scheduler)
    if not options.json:
        show(report)
    if output and isinstance(problem, Problem):
        problem.table.write(output, best.columns)
        note(f"Wrote {output}.")
    if plot:
        plots = import_module("minreduct.plot")
        plots.save(plots.bounds(best), plot)
    findings = report.to_dict()
    try:
        if interrupted:
            raise KeyboardInterrupt
        if validate:
            validation = _validated(table, options, search)
            findings["validation"] = validation.to_dict()
            if not options.json:
                show(Page(["", *validation.page().blocks]))
    finally:
        if options.json:
            show_json(findings)


def _reported(
    problem: Problem | Collection, search: dict[str, Any], explain: bool, scheduler: str | None
) -> tuple[Reduct, Report, bool]:
    """The answer, its report, and whether Ctrl-C cut the search short."""
    reasons = {"explain": True} if explain else {}
    if explain and isinstance(problem, Problem):
        problem._formulation.require_sets()  # before the search, not after
    try:
        with cluster(scheduler) as executor:
            best, time_limit = searched(problem, **search, executor=executor), None
    except Interrupted as interruption:
        best, time_limit = interruption.best, _AFTER_CTRL_C
        note("Interrupted. This is the best so far.")
    with working("Finding the core"):
        return best, problem.report(best, time_limit=time_limit, **reasons), bool(time_limit)


def _validated(table: Table, options: Options, search: dict[str, Any]) -> "Validation":
    """Its nine searches share a time limit of their own."""
    from minreduct.study.validation import validate

    return validate(
        table, time_limit=options.time_limit / 9, n_jobs=options.jobs, prepare=options.prepare,
        **search, **options.keywords(table),
    )  # fmt: skip


def check(file: File, options: Options, attributes: Attributes = None) -> None:
    """Judge your own attributes: are they enough, which are redundant, how far from the minimum."""
    if not attributes:
        raise MinreductError("Name the attributes to check after the file, or give '' for none.")
    with options.running():
        with working("Checking"):
            problem = options.problem(file)
            verdict = problem.check(split(attributes, problem.attributes))
            findings, best = verdict.to_dict(), None
            introduce(problem)
        try:
            best = searched(problem) if verdict.sufficient else None
        except OutOfTime:
            note("There was no time left to find a minimum to compare with.")
    if options.json:
        against = {"gap": verdict.gap_to(best), "minimum": best.to_dict()} if best else {}
        show_json(findings | {"gap": None, "minimum": None} | against)
    else:
        show(verdict.page(best))


def searched(problem: Solvable, method: str = "exact", solver: str = "auto", **more: Any) -> Reduct:
    """Solve with the bounds on show, leaving a little of the time limit for what follows."""
    checkpoint()
    left = seconds_left()
    unit = "cost" if problem._formulation.terms.priced else "attributes"
    with working("Searching") as update:
        return problem.solve(
            method,
            solver,
            max(0.9 * left, left - 2, 1e-9),
            progress=lambda now: update(
                f"Best so far {now.upper:g}, at least {now.lower:g} ({unit})"
            ),
            **more,
        )
