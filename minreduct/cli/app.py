"""The program: its commands, and how it ends."""

from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from minreduct.cli.commands import answers, best_few, classes, cuts, lists, studies
from minreduct.cli.help_page import Command
from minreduct.cli.options.signatures import expanded
from minreduct.cli.output import note, terminal
from minreduct.errors import MinreductError

COMMANDS: list[Callable[..., None]] = [
    answers.solve,
    best_few.frontier,
    cuts.cuts,
    lists.reducts,
    lists.sets,
    lists.core,
    answers.check,
    classes.rules,
    classes.approximations,
    classes.inseparable,
    studies.compare,
    studies.sweep,
]

app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
for command in COMMANDS:
    app.command(cls=Command)(expanded(command))


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"minreduct {version('minreduct')}", flush=True)
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, metavar="", help="Show the version."),
    ] = False,
) -> None:
    """Find the fewest columns of a table that still tell its rows apart, and prove it.

    Start with: minreduct solve table.csv
    """


def run(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    try:
        with terminal():
            status = app(arguments or ["--help"], "minreduct", standalone_mode=False)
    except MinreductError as error:
        message = str(error)
    except typer.TyperException as error:
        message = f"{error.format_message().rstrip('.')}. See --help."
    except MemoryError:
        message = "Out of memory. Use fewer rows or attributes, or a heuristic --method."
    except OSError as error:
        message = f"{error.strerror or error}."
    else:
        return status or 0
    note(f"Error: {message}")
    return 2
