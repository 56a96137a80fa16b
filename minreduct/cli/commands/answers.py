"""The commands about one answer: finding it, and judging the user's own."""

from pathlib import Path
from typing import Annotated, Any

import minreduct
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
from minreduct.cli.options.validating import Validating
from minreduct.cli.options.values import option, split
from minreduct.cli.output import check_outputs, introduce, note, show
from minreduct.collection import Collection
from minreduct.errors import MinreductError
from minreduct.methods.solving import METHODS
from minreduct.problem import Problem
from minreduct.report import Report
from minreduct.results.reduct import Interrupted, Reduct
from minreduct.solvable import Solvable
from minreduct.support.progress import working
from minreduct.support.runtime import OutOfTime, Run, checkpoint, seconds_left
from minreduct.table.writing import separator_for

AFTER_CTRL_C = 0.3
"""Seconds that a report, or making rules, may take once the user has asked to stop."""


def solve(
    file: File,
    options: Options,
    validating: Validating,
    method: Annotated[
        str,
        option("NAME", f"{', '.join(METHODS)}."),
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
    plot: Annotated[Path | None, option("FILE", "Draw the bounds over time.")] = None,
    solver: Solver = "auto",
    scheduler: Scheduler = None,
) -> None:
    """Find the fewest attributes (with --cost, the cheapest) that do as well as all of them."""
    search: dict[str, Any] = {"method": method, "solver": solver, "prune": prune}
    search |= {"prefer": prefer, "slack": slack}
    if output:
        separator_for(output)
    check_outputs(output, plot, [file])
    with options.running():
        with validating.answering(options):
            needs_table = output or explain or validating.validate
            table, problem = options.loaded(file, bool(needs_table))
            best, report, interrupted = _reported(problem, search, explain, scheduler)
        if not options.json:
            show(report)
        with Run().active():  # the answer is saved even if the search has used up the time
            _save(problem, best, output, plot)
        validating.finish(options, None if interrupted else table, report.to_dict(), **search)
    if interrupted:
        raise KeyboardInterrupt


def _save(problem: Solvable, best: Reduct, output: Path | None, plot: Path | None) -> None:
    if output and isinstance(problem, Problem):
        problem.table.write(output, best.columns)
        note(f"Wrote {output}.")
    if plot:
        minreduct.plot.save(minreduct.plot.bounds(best), plot)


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
        best, time_limit = interruption.best, AFTER_CTRL_C
        note("Interrupted. This is the best so far.")
    with working("Finding the core"):
        return best, problem.report(best, time_limit=time_limit, **reasons), bool(time_limit)


def check(
    file: File, options: Options, validating: Validating, attributes: Attributes = None
) -> None:
    """Judge your own attributes: are they enough, which are redundant, how far from the minimum."""
    if not attributes:
        raise MinreductError("Name the attributes to check after the file, or give '' for none.")
    with options.running():
        with validating.answering(options):
            with working("Checking"):
                table, problem = options.loaded(file, validating.validate)
                verdict = problem.check(split(attributes, problem._formulation.asked_terms.names))
                findings, best = verdict.to_dict() | {"gap": None, "minimum": None}, None
                introduce(problem)
            try:
                best = searched(problem) if verdict.sufficient else None
            except OutOfTime:
                note("There was no time left to find a minimum to compare with.")
        if best:
            findings |= {"gap": verdict.gap_to(best), "minimum": best.to_dict()}
        if not options.json:
            show(verdict.page(best))
        validating.finish(options, table, findings, attributes=verdict.attributes)


def searched(problem: Solvable, method: str = "exact", solver: str = "auto", **more: Any) -> Reduct:
    """Solve with the bounds on show, leaving a little of the time limit for what follows."""
    checkpoint()
    left = seconds_left()
    unit = "cost" if problem._formulation.asked_terms.priced else "attributes"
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
