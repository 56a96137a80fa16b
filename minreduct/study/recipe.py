"""A problem that can be posed again on some of its rows."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from minreduct.errors import MinreductError
from minreduct.formulation.options import PROBLEM_OPTIONS
from minreduct.io.files import read_table
from minreduct.models import named_model
from minreduct.problem import Problem
from minreduct.support.bits import Indices
from minreduct.support.names import one_of
from minreduct.table import DEFAULT_DECISION, Table

Prepare = Callable[[Table], Table]
"""Such as `lambda table: table.fill().bin(4)`."""

SOLVE_OPTIONS = ("method", "solver", "prune", "prefer", "slack")


def taken_out(options: dict[str, Any], own: Sequence[str]) -> dict[str, Any]:
    """Take out of `options` those that are not for the recipe."""
    check_options(options, own)
    return {name: options.pop(name) for name in own if name in options}


def check_options(options: Mapping[str, Any], others: Sequence[str] = ()) -> None:
    for name in options:
        one_of(name, ("decision", "prepare", *PROBLEM_OPTIONS, *others), "option")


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

    def problem(self, rows: Indices | None = None) -> Problem:
        """On some rows, or all, with the preparation fitted on them alone."""
        options, model = dict(self.options), named_model(self.options.get("model", "auto"))
        if rows is not None and model is not None:
            options["model"] = model.on_rows(rows, len(self.table))
        table = self.table if rows is None else self.table.take(rows)
        return Problem(table if self.prepare is None else self.prepare(table), **options)
