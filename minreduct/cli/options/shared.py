"""The options that all commands share, and the way from them and a path to a problem."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import Annotated, Any

import typer

from minreduct.cli.help_page import HelpAll
from minreduct.cli.options.modelling import Modelling
from minreduct.cli.options.preparing import Preparation
from minreduct.cli.options.reading import Reading
from minreduct.cli.options.values import Texts, assignments, number, option, panel, split
from minreduct.collection import Collection
from minreduct.errors import MinreductError
from minreduct.problem import Problem
from minreduct.support.names import Name
from minreduct.support.runtime import Run
from minreduct.table import Table

_terms, _run = map(panel, ("Your terms", "Running"))

File = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        help="A table (CSV, Excel, ARFF and more), sets (.hgr), or - for standard input.",
    ),
]
Attributes = Annotated[
    Texts, typer.Argument(metavar="ATTRIBUTES", help="Names, parted by spaces or commas.")
]
Solver = Annotated[str, _run("NAME", "The exact solver: auto, native, cbc or cpsat.")]
Prefer = Annotated[
    str | None, option("NAME", "Of the minima, take the best for prediction, or separation.")
]
Slack = Annotated[float, option("N", "With --prefer: allow N more than the minimum.")]
Scheduler = Annotated[str | None, _run("ADDRESS", "Search on the Dask cluster at this address.")]


@dataclass(frozen=True)
class Options:
    reading: Reading
    modelling: Modelling
    preparation: Preparation
    keep: Annotated[Texts, _terms("NAMES", "Attributes that every answer must hold: a,b,c.")] = None
    exclude: Annotated[Texts, _terms("NAMES", "Attributes that no answer may hold.")] = None
    cost: Annotated[
        Texts,
        _terms("NAME=COST", "Seek the cheapest answer: mri=400,swab=2.5. Others cost 1."),
    ] = None
    group: Annotated[
        Texts, _terms("NAME=A,B", "Columns that come together, at one price. Repeatable.")
    ] = None
    redundancy: Annotated[int, _terms("K", "Tell each pair apart K times, so K - 1 may fail.")] = 1
    time_limit: Annotated[float, _run("SECONDS", "For the whole command; inf for none.")] = 60
    jobs: Annotated[int, _run("N", "Threads; -1 for all cores.")] = -1
    json: Annotated[bool, option(None, "Print the result as JSON.", "--json")] = False
    help_all: HelpAll = False

    def running(self) -> AbstractContextManager[None]:
        """Whatever is done within this shares the one time limit and its threads."""
        return Run.start(self.time_limit, self.jobs).active()

    def read(self, path: str) -> Table:
        if self.holds_sets(path):
            raise MinreductError(f"This needs a table, and {path} holds only sets.")
        return self.reading.read(path)

    def prepare(self, table: Table) -> Table:
        return self.preparation.prepare(table)

    def keywords(self, table: Table) -> dict[str, Any]:
        """What `Problem` takes beside the table."""
        groups = assignments(self.group, "--group blood=glu,chol")
        if len(groups) < len(self.group or ()):
            raise MinreductError("Two groups have one name. List all its columns in one --group.")
        panel = {
            "redundancy": self.redundancy,
            "groups": {
                name: split([columns], table.attributes) for name, columns in groups.items()
            },
        }
        terms = self._term_keywords((*table.attributes, *groups))
        return self.modelling.keywords(table) | terms | panel

    def posed(self, table: Table) -> Problem:
        table = self.prepare(table)
        return Problem(table, **self.keywords(table))

    def table_problem(self, path: str) -> Problem:
        return self.posed(self.read(path))

    def problem(self, path: str) -> Problem | Collection:
        if not self.holds_sets(path):
            return self.table_problem(path)
        for group in self.reading, self.modelling, self.preparation:
            for field, value in vars(group).items():
                if field != "format" and value != getattr(type(group), field):
                    flag = "--" + field.replace("_", "-")
                    raise MinreductError(f"{flag} is for tables, and {path} holds only sets.")
        if self.group or self.redundancy != 1:
            flag = "--group" if self.group else "--redundancy"
            raise MinreductError(f"{flag} is for tables, and {path} holds only sets.")
        return Collection.read(path, **self._term_keywords(()))

    def loaded(self, path: str, needs_table: bool) -> tuple[Table | None, Problem | Collection]:
        """The problem, and its table as it was before any preparation."""
        if self.holds_sets(path) and not needs_table:
            return None, self.problem(path)
        table = self.read(path)
        return table, self.posed(table)

    def holds_sets(self, path: str) -> bool:
        if self.reading.format is not None:
            return self.reading.format == "hgr"
        return ".hgr" in PurePath(path.lower()).suffixes

    def _term_keywords(self, names: Sequence[Name]) -> dict[str, Any]:
        items = [
            item
            for value in self.cost or ()
            for item in ([value] if value.rpartition("=")[0] in names else split([value]))
        ]
        costs = assignments(items, "--cost swab=2.5", names)
        return {
            "keep": split(self.keep, names),
            "exclude": split(self.exclude, names),
            "costs": {name: number(cost, f"The cost of {name!r}") for name, cost in costs.items()},
        }


@contextmanager
def cluster(address: str | None) -> Iterator[Any]:
    """The `executor` that `--scheduler` asks for, or None."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise MinreductError("--scheduler needs Dask: pip install 'dask[distributed]'.") from None
    try:
        client = Client(address, timeout=5)
    except (OSError, ValueError) as error:
        raise MinreductError(f"Can't reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client
