"""A problem that can be posed again on some of its rows."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from minreduct.errors import MinreductError
from minreduct.formulation.options import PROBLEM_OPTIONS
from minreduct.io.files import read_table
from minreduct.models import named_model
from minreduct.problem import Problem
from minreduct.support.bits import Indices
from minreduct.support.names import one_of
from minreduct.support.runtime import check_time_limit
from minreduct.table import DEFAULT_DECISION, Table

Prepare = Callable[[Table], Table]
"""Such as `lambda table: table.fill().bin(4)`."""

SOLVE_OPTIONS = ("method", "solver", "prune", "prefer", "slack")


def search_options(options: dict[str, Any], time_limit: float | None) -> dict[str, Any]:
    """Take out of `options` those that are for `solve`."""
    check_time_limit(time_limit)
    for name in options:
        one_of(name, ("decision", "prepare", *PROBLEM_OPTIONS, *SOLVE_OPTIONS), "option")
    search = {name: options.pop(name) for name in SOLVE_OPTIONS if name in options}
    return search | {"time_limit": time_limit}


def check_options(options: Mapping[str, Any]) -> None:
    for name in options:
        one_of(name, ("decision", "prepare", *PROBLEM_OPTIONS), "option")


@dataclass(frozen=True)
class Recipe:
    table: Table
    """As it is before `prepare`."""
    options: dict[str, Any]
    prepare: Prepare | None

    @classmethod
    def of(cls, source: Any, **options: Any) -> "Recipe":
        """From a path, a frame, a table, or a problem, whose own options are then the defaults."""
        check_options(options)
        decision, prepare = options.pop("decision", DEFAULT_DECISION), options.pop("prepare", None)
        if prepare is not None and not callable(prepare):
            raise MinreductError("prepare must be a function, such as lambda table: table.bin(4).")
        if isinstance(source, Problem):
            source, options = source.table, vars(source._formulation.options) | options
        if isinstance(source, str | os.PathLike):
            source = read_table(source, decision)
        elif not isinstance(source, Table):
            source = Table(source, decision)
        elif decision not in (DEFAULT_DECISION, source.decision):
            raise MinreductError(
                f"The table was made with the decision {source.decision!r}. Make it again with "
                f"{decision!r}, or give its file or frame."
            )
        return cls(source, options, prepare)

    def changed(self, **options: Any) -> "Recipe":
        return replace(self, options=self.options | options)

    def prepared(self, rows: Indices | None = None) -> Table:
        """Some rows, or all, with the preparation fitted on them alone."""
        table = self.table if rows is None else self.table.take(rows)
        return table if self.prepare is None else self.prepare(table)

    def problem(self, rows: Indices | None = None) -> Problem:
        options, model = dict(self.options), named_model(self.options.get("model", "auto"))
        if rows is not None and model is not None:
            options["model"] = model.on_rows(rows, len(self.table))
        return Problem(self.prepared(rows), **options)
