"""The public face: a table, a model and a criterion."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from minreduct.collection import Collection
from minreduct.cover.minimal_sets import minimal_sets
from minreduct.criteria import Criterion
from minreduct.discernibility.approximations import Approximations, approximate
from minreduct.discernibility.conflicts import duplicates, inseparable
from minreduct.discernibility.matrix import discernibility_matrix
from minreduct.errors import MinreductError
from minreduct.formulation.of_table import TableFormulation
from minreduct.formulation.options import ProblemOptions
from minreduct.formulation.terms import Names
from minreduct.io.files import read_table
from minreduct.models import Model
from minreduct.report import Report, table_report
from minreduct.report.overview import model_line
from minreduct.results.reduct import Reduct
from minreduct.rules import Rules
from minreduct.solvable import Solvable
from minreduct.support.bits import Mask
from minreduct.support.names import Name
from minreduct.support.runtime import Run
from minreduct.table import Table


class Problem(Solvable):
    """Which attributes of a table keep its power to tell rows apart.

    `table` may also be a path or a data frame, whose last column is then the decision. `model` is
    a model, its name, or `"auto"`. `preserve` is `"positive"` (the default), `"generalized"`,
    `"pairs"` or `"granularity"` (the default with no decision). With `"positive"`, `classes` keeps
    only those classes' part of the region, and `quality` only that share of it. `keep` attributes
    are in every answer and `exclude` in none. `costs` maps names to positive numbers.
    """

    _formulation: TableFormulation

    def __init__(
        self,
        table: Any,
        model: Model | str = "auto",
        preserve: Criterion | str | None = None,
        classes: Iterable[Any] | None = None,
        quality: float | None = None,
        keep: Names = (),
        exclude: Names = (),
        costs: Mapping[Any, float] | None = None,
        *,
        redundancy: int = 1,
        groups: Mapping[Any, Names] | None = None,
    ) -> None:
        if isinstance(table, str | os.PathLike):
            table = read_table(table)
        elif not isinstance(table, Table):
            table = Table(table)
        options = ProblemOptions(
            model, preserve, classes, quality, keep, exclude, costs, redundancy, groups
        )
        self._formulation = TableFormulation(table, options)

    def __repr__(self) -> str:
        model = self._formulation.options.named_model
        return f"<Problem: {model.name if model else 'automatic'} model of {self.table!r}>"

    @property
    def table(self) -> Table:
        return self._formulation.table

    @property
    def model(self) -> Model:
        """The model in use, with any automatic choice made."""
        return self._formulation.system.model

    @property
    def preserve(self) -> str:
        """The criterion in use."""
        return self._formulation.criterion.name

    @property
    def why(self) -> str:
        """The reasons for what was chosen automatically."""
        return self._formulation.why

    def describe(self) -> str:
        """The model and the criterion in a sentence, with any reasons for them."""
        why = f" ({self.why})" if self.why else ""
        return f"Model: {model_line(self._formulation)}. Preserves: {self.preserve}{why}."

    def report(
        self, best: Reduct, *, explain: bool = False, time_limit: float | None = 60
    ) -> Report:
        """An answer for reading. `explain` adds two rows that need each attribute."""
        if explain:
            self._formulation.require_sets()
        with Run.start(time_limit).active():
            return table_report(self._formulation, best, explain)

    def rules(self, attributes: Names | None = None, *, time_limit: float | None = None) -> Rules:
        """If-then rules over some attributes or a `Reduct`; by default, over a minimum one."""
        if self.table.target is None:
            raise MinreductError("Rules need a decision, and the table has none.")
        with Run.start(time_limit).active():
            chosen = self._chosen(self.solve() if attributes is None else attributes)
            system, criterion = self._formulation.system, self._formulation.criterion
            return Rules(
                system, chosen[system.attribute_of], criterion.counted_classes(system.table)
            )

    def sets(self, *, time_limit: float | None = None, n_jobs: int = -1) -> Collection:
        """The minimal discernibility sets. The collection keeps this problem's terms."""
        self._formulation.require_sets()
        with Run.start(time_limit, n_jobs).active():
            sets = minimal_sets(self._formulation.cover)
            return Collection._packed(sets, self._formulation.terms, self.table.source)

    def matrix(self) -> pd.DataFrame:
        """A small table's discernibility matrix: the attributes that part each required pair."""
        self._formulation.require_sets()
        formulation = self._formulation
        if np.isinf(formulation.cover.source.listing_effort):
            raise MinreductError(
                "There is no discernibility matrix under a summed distance, with redundancy or "
                "with quality below 1, since no attribute settles a pair alone. List the minimal "
                "sets instead."
            )
        required, requires = formulation.pair_oracle.required, formulation.witnesses.requires
        allowed = formulation.terms.allowed
        return discernibility_matrix(formulation.system, required, requires, allowed)

    def quality(self, attributes: Names | None = None) -> float:
        """Gamma, the share of rows in the positive region, under some attributes or all."""
        return self._formulation.quality(self._chosen(attributes))

    def approximations(self, attributes: Names | None = None) -> Approximations:
        """The rough approximations of the classes, under some attributes or all."""
        return approximate(self._formulation.system, self._chosen(attributes))

    def reasons(self, attributes: Names) -> dict[Name, tuple[Any, Any] | None]:
        """For each attribute, two rows that no other of them tells apart; None if it can go."""
        self._formulation.require_sets()
        chosen = self._chosen(attributes)
        pairs = {
            self.attributes[place]: self._formulation.witnesses.needing(chosen, place)
            for place in np.flatnonzero(chosen).tolist()
        }
        return {name: pair and self._formulation.labels(pair) for name, pair in pairs.items()}

    def inseparable(self, *, named: bool = False) -> pd.DataFrame:
        """The rows outside the positive region, each with a row that contradicts it.

        Rows are given by index label or, if `named`, as messages call them (`line 7`).
        """
        self._formulation.require_sets()
        system, index = self._formulation.system, self.table.index
        if named:
            index = pd.Index([self.table.row_label(row) for row in range(len(index))])
        if system.table.target is None:
            rows, others = duplicates(system)
            return pd.DataFrame({"other": index[others]}, index[rows])
        rows, others = inseparable(system)
        classes = system.table.target.values()
        columns = {
            "decision": classes[rows],
            "other": index[others],
            "other_decision": classes[others],
        }
        return pd.DataFrame(columns, index[rows])

    def add(self, rows: Any) -> None:
        """Add the rows of a data frame. They are read as the table's own rows were."""
        self._formulation = self._formulation.with_rows(rows)

    def _chosen(self, attributes: Names | None) -> Mask:
        formulation = self._formulation
        everything = formulation.system.everything
        return everything if attributes is None else formulation.terms.mask(attributes)
