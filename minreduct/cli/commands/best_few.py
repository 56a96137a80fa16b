"""The command that shows the best few attributes of each size."""

from collections.abc import Iterator
from typing import Annotated

import pandas as pd
import typer

import minreduct
from minreduct.cli.commands.studies import Saving
from minreduct.cli.options.shared import File, Options
from minreduct.cli.options.validating import Validating
from minreduct.cli.options.values import option
from minreduct.cli.output import note, show, show_json
from minreduct.criteria import CRITERIA
from minreduct.methods import frontier as frontiers
from minreduct.methods.frontier import PREDICTION, FrontierInterrupted
from minreduct.study.export import export
from minreduct.study.tabulation import records
from minreduct.support.display import Block, Grid, Headline, Page, joined
from minreduct.support.names import counted
from minreduct.support.progress import working


def frontier(
    file: File,
    options: Options,
    saving: Saving,
    validating: Validating,
    max_size: Annotated[int, option("N", "Go up to this many attributes.")] = 8,
    measure: Annotated[
        str | None, option("NAME", f"What makes them best: {PREDICTION}, {', '.join(CRITERIA)}.")
    ] = None,
) -> None:
    """Show the best few attributes of each size, and how many are enough."""
    saving.check([file])
    with options.running():
        with validating.answering(options), working("Searching"):
            table = options.read(file)
            problem, interrupted = options.posed(table), False
            try:
                frame = frontiers.frontier(problem._formulation, max_size, measure, None)
            except FrontierInterrupted as stop:
                frame, interrupted = stop.best, True
        for line in problem.table.notes:
            note(line)
        facts = {name: value for name, value in frame.attrs.items() if name != "sources"}
        findings = facts | {"frontier": records(frame)}
        if not options.json:
            show(Page(_blocks(frame)))
        if saving.output:
            export(frame, saving.output)
        if saving.plot:
            minreduct.plot.save(minreduct.plot.frontier(frame), saving.plot)
        if interrupted:
            if options.json:
                show_json(findings)
            raise typer.Exit(130)
        validating.finish(
            options, table, findings, of="frontier", max_size=max_size, measure=measure
        )


def _blocks(frame: pd.DataFrame) -> Iterator[Block]:
    rows, measure = records(frame), frame.attrs["measure"]
    priced = any(row["cost"] != row["size"] for row in rows)
    figures = ["size", "value", "chance" if measure == PREDICTION else "bound", *["cost"] * priced]
    enough = next((row for row in rows if row["enough"]), None)
    if enough:
        count = counted(enough["size"], "attribute")
        yield Headline(f"Enough: {count}: {joined(enough['attributes'])}")
        if measure == PREDICTION and enough is rows[-1]:
            yield "That is the largest size that was tried."
    elif measure == PREDICTION:
        yield Headline("None of these predicts the decision better than guessing.")
    else:
        yield Headline("None of these is enough." if rows else "No attribute is left to choose.")
    yield ""
    lines = [
        [*(row[name] for name in figures), "yes" if row["optimal"] else "no", _named(row)]
        for row in rows
    ]
    yield Grid(lines, [*figures, "optimal", "attributes"], indent=2)
    if budgets := frame.attrs.get("budgets"):
        yield from ("", Headline("The best that was found for each budget"))
        lines = [[row["cost"], row["value"], joined(row["attributes"])] for row in budgets]
        yield Grid(lines, ["cost", "value", "attributes"], indent=2)
    yield ""
    if measure == PREDICTION:
        yield (
            "The value is how well the other rows vote on each row's class: 0 for a guess, 1 for "
            "perfect. Chance is what the luckiest of so many subsets could reach. Optimal means "
            "that every subset of that size was tried. --validate tests them on held-out rows."
        )
    else:
        yield f"The value is the share that they keep of the measure {measure!r} of all attributes."
    yield from frame.attrs["notes"]


def _named(row: dict[str, tuple[object, ...]]) -> str:
    return joined(row["attributes"]) + ("  <- enough" if row["enough"] else "")
