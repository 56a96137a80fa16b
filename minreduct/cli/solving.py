"""The commands about one answer: finding it, and judging the user's own."""

from pathlib import Path
from typing import Annotated, Any

from minreduct.cli.options import Attributes, File, Options, Scheduler, Solver, cluster
from minreduct.cli.output import introduce, note, show, show_json, working
from minreduct.cli.values import option, split
from minreduct.errors import MinreductError
from minreduct.problem import Problem
from minreduct.result import Interrupted, Reduct
from minreduct.runtime import OutOfTime, checkpoint, seconds_left
from minreduct.solvable import Solvable
from minreduct.table import check_not_source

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
    solver: Solver = "auto",
    scheduler: Scheduler = None,
) -> None:
    """Find the fewest attributes (with --cost, the cheapest) that do as well as all of them."""
    interrupted = False
    with options.running():
        problem = options.table_problem(file) if output or explain else options.problem(file)
        if output and isinstance(problem, Problem):
            check_not_source(output, problem.table.source)
        if explain and isinstance(problem, Problem):
            problem.reasons(())  # a model that has none refuses before the search, not after
        try:
            with cluster(scheduler) as executor:
                best = searched(problem, method, solver, prune=prune, executor=executor)
        except Interrupted as interruption:
            best, interrupted = interruption.best, True
            note("Interrupted. This is the best so far.")
        with working("Finding the core"):
            time_limit = _AFTER_CTRL_C if interrupted else None
            if isinstance(problem, Problem):
                report = problem.report(best, explain=explain, time_limit=time_limit)
            else:
                report = problem.report(best, time_limit=time_limit)
    if options.json:
        show_json(report.to_dict())
    else:
        show(report)
    if output and isinstance(problem, Problem):
        problem.table.write(output, best.attributes)
        note(f"Wrote {output}.")
    if interrupted:
        raise KeyboardInterrupt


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
    unit = "cost" if problem.terms.priced else "attributes"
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
