"""The command that finds the fewest thresholds."""

from pathlib import Path
from typing import Annotated, Any

from minreduct.auto.decision import with_classes
from minreduct.cli.help_page import HelpAll
from minreduct.cli.options.preparing import Preparation
from minreduct.cli.options.reading import Reading
from minreduct.cli.options.shared import File
from minreduct.cli.options.values import Texts, option, split
from minreduct.cli.output import check_outputs, note, show, show_json
from minreduct.discretization.fewest_cuts import minimum_cuts
from minreduct.results.reduct import Interrupted
from minreduct.support.progress import working
from minreduct.support.runtime import Run
from minreduct.table.writing import separator_for


def cuts(
    file: File,
    reading: Reading,
    preparation: Preparation,
    method: Annotated[str, option("NAME", "exact or greedy.")] = "exact",
    exclude: Annotated[Texts, option("NAMES", "Columns to leave out of the table.")] = None,
    output: Annotated[
        Path | None, option("FILE", "Write the binned table, as .csv or .tsv.")
    ] = None,
    time_limit: Annotated[float, option("SECONDS", "For the whole command; inf for none.")] = 60,
    jobs: Annotated[int, option("N", "Threads; -1 for all cores.")] = -1,
    json: Annotated[bool, option(None, "Print the result as JSON.", "--json")] = False,
    help_all: HelpAll = False,
) -> None:
    """Find the fewest thresholds on numeric columns that keep the classes apart."""
    if output:
        separator_for(output)
    check_outputs(output, None, [file])
    interruption = None
    found: Any
    with Run.start(time_limit, jobs).active(), working("Finding thresholds"):
        table = with_classes(preparation.prepare(reading.read(file)))
        try:
            found = minimum_cuts(table.without(split(exclude, table.attributes)), method, None)
        except Interrupted as error:
            found, interruption = error.best, error
    for line in table.notes:
        note(line)
    if json:
        show_json(found.to_dict())
    else:
        show(found.page())
    if output:
        found.table.write(output)
        note(f"Wrote {output}.")
    if interruption:
        note("Interrupted. This is the best so far.")
        raise KeyboardInterrupt
