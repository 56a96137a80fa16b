"""The commands that study methods and settings."""

from minreduct.cli.options import File, Options, Scheduler, Solver, cluster
from minreduct.cli.output import show, show_json, working
from minreduct.display import Grid, Page, joined


def compare(
    file: File, options: Options, solver: Solver = "auto", scheduler: Scheduler = None
) -> None:
    """Put the heuristics beside the proved minimum."""
    with options.running(), working("Comparing"), cluster(scheduler) as executor:
        frame = options.problem(file).compare(solver=solver, time_limit=None, executor=executor)
    records = frame.astype(object).where(frame.notna(), None).reset_index().to_dict("records")
    if options.json:
        show_json(records)
        return
    header = ("method", "size", "unpruned_size", "gap", "seconds")
    rows = [
        [*(row[key] for key in header), row["note"] or joined(row["attributes"])] for row in records
    ]
    show(Page([Grid(rows, (*header, ""))]))
