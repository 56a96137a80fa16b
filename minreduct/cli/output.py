"""Results go to standard output; notes and progress go to standard error."""

import io
import json
import logging
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import typer

import minreduct
from minreduct.errors import MinreductError
from minreduct.problem import Problem
from minreduct.report.automatic import set_aside
from minreduct.solvable import Solvable
from minreduct.support.display import WIDTH, Page, shown
from minreduct.table import check_not_source


def show(page: Page) -> None:
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, WIDTH)
        typer.echo(page.text(width, lambda line: typer.style(line, bold=True)))
    else:
        print(page.text(sys.maxsize), flush=True)


def show_json(result: object) -> None:
    print(as_json(result), flush=True)


def as_json(value: object) -> str:
    return json.dumps(
        value, default=lambda one: one.item() if isinstance(one, np.number) else str(one)
    )


def note(text: str) -> None:
    print(shown(text), file=sys.stderr, flush=True)


def check_outputs(output: Path | None, plot: Path | None, sources: Iterable[Any]) -> None:
    """Refuse a file that cannot be written before long work, rather than after it."""
    if plot:
        minreduct.plot.format_of(plot)
    for path in filter(None, (output, plot)):
        if not path.parent.is_dir():
            raise MinreductError(f"Can't write {path}: there is no folder {path.parent}.")
        if path.is_dir():
            raise MinreductError(f"Can't write {path}: it is a folder. Name a file.")
        for source in sources:
            check_not_source(path, Path(source))


def introduce(problem: Solvable) -> None:
    """For a command with no report: say how the table was read, and under which model."""
    if isinstance(problem, Problem):
        formulation = problem._formulation
        aside = (f"Set aside: {columns}." for columns in set_aside(formulation))
        for line in (*formulation.posed_table.notes, problem.describe(), *aside):
            note(line)


class _Announcer(logging.Handler):
    """Says each of the library's messages once."""

    def __init__(self) -> None:
        super().__init__()
        self.said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self.said:
            self.said.add(message)
            note(message)


@contextmanager
def terminal() -> Iterator[None]:
    """Escape what the output's encoding lacks, and pass on the library's messages."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace", write_through=False, line_buffering=sys.stdout.isatty()
        )
    logger, announcer = logging.getLogger("minreduct"), _Announcer()
    logger.setLevel(logging.INFO)
    logger.addHandler(announcer)
    try:
        yield
    finally:
        logger.removeHandler(announcer)
