"""The public face: a table, a model and a criterion."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from minreduct.collection import Collection
from minreduct.cover.minimal_sets import NO_COLLECTION, minimal_sets
from minreduct.cover.oracle import Oracle
from minreduct.discernibility.approximations import Approximations, approximate
from minreduct.discernibility.core import Core, Growth, find_core
from minreduct.discernibility.witnesses import (
    RowPair,
    discernibility_matrix,
    inseparable,
    reason,
    witness,
)
from minreduct.errors import MinreductError
from minreduct.formulation import Formulation, Request
from minreduct.io.files import read_table
from minreduct.models import Model, named_model
from minreduct.report import Report, table_report
from minreduct.report.overview import model_line
from minreduct.results.reduct import Reduct
from minreduct.rules import Rules
from minreduct.solvable import Solvable
from minreduct.support.bits import Mask, mask_of
from minreduct.support.names import Name, as_tuple
from minreduct.support.runtime import Run
from minreduct.table import Table
from minreduct.terms import Names, Terms


class Problem(Solvable):
    """Which attributes of a table keep its power to tell rows apart.

    `table` may also be a path or a data frame, whose last column is then the decision. `model` is
    a model, its name, or `"auto"`. `preserve` is `"positive"` (the default), `"generalized"`,
    `"pairs"` or `"granularity"` (the default with no decision). With `"positive"`, `classes` keeps
    only those classes' part of the region, and `quality` only that share of it. `keep` attributes
    are in every answer and `exclude` in none. `costs` maps names to positive numbers.
    """

    def __init__(
        self,
        table: Any,
        model: Model | str = "auto",
        preserve: str | None = None,
        classes: Iterable[Any] | None = None,
        quality: float | None = None,
        keep: Names = (),
        exclude: Names = (),
        costs: Mapping[Any, float] | None = None,
    ) -> None:
        if isinstance(table, str | os.PathLike):
            table = read_table(table)
        elif not isinstance(table, Table):
            table = Table(table)
        classes = None if classes is None else as_tuple(classes)
        self.formulation = Formulation(
            table, Request(named_model(model), preserve, classes, quality)
        )
        # Excluding a column that is already set aside asks for nothing more.
        exclude = [name for name in as_tuple(exclude) if name not in table.identifiers]
        self.terms = Terms(table.attributes, keep, exclude, costs)
        self._known_core: Core | None = None

    def __repr__(self) -> str:
        return f"<Problem: {self.formulation.asked_model.name} model of {self.table!r}>"

    @property
    def table(self) -> Table:
        return self.formulation.table

    @property
    def model(self) -> Model:
        """The model in use, with any automatic choice made."""
        return self.formulation.model

    @property
    def preserve(self) -> str:
        """The criterion in use."""
        return self.formulation.preserve

    @property
    def why(self) -> str:
        """The reasons for what was chosen automatically."""
        formulation = self.formulation
        if formulation.request.preserve is None and formulation.preserve == "pairs":
            share = f"{formulation.quality(formulation.everything):.0%}"
            region = f"the positive region holds only {share} of the rows, so all pairs are kept"
            return f"{formulation.why_model}; {region}"
        return formulation.why_model

    @property
    def oracle(self) -> Oracle:
        return self.formulation.oracle

    def describe(self) -> str:
        """The model and the criterion in a sentence, with any reasons for them."""
        why = f" ({self.why})" if self.why else ""
        return f"Model: {model_line(self.formulation)}. Preserves: {self.preserve}{why}."

    def report(
        self, best: Reduct, *, explain: bool = False, time_limit: float | None = 60
    ) -> Report:
        """An answer for reading. `explain` adds two rows that need each attribute."""
        if explain:
            self._require_sets()
        with Run.start(time_limit).active():
            return table_report(self, self.formulation, best, explain)

    def rules(self, attributes: Names | None = None, *, time_limit: float | None = None) -> Rules:
        """If-then rules over some attributes or a `Reduct`; by default, over a minimum one."""
        with Run.start(time_limit).active():
            chosen = self.terms.mask(self.solve() if attributes is None else attributes)
            return Rules(self.formulation, chosen)

    def sets(self, *, time_limit: float | None = None, n_jobs: int = -1) -> Collection:
        """The minimal discernibility sets. The collection keeps this problem's terms."""
        self._require_sets()
        with Run.start(time_limit, n_jobs).active():
            return Collection._packed(minimal_sets(self.cover), self.terms, self.table.source)

    def matrix(self) -> pd.DataFrame:
        """A small table's discernibility matrix: the attributes that part each required pair."""
        self._require_sets()
        return discernibility_matrix(self.formulation, self.terms.allowed)

    def quality(self, attributes: Names | None = None) -> float:
        """Gamma, the share of rows in the positive region, under some attributes or all."""
        return self.formulation.quality(self._chosen(attributes))

    def approximations(self, attributes: Names | None = None) -> Approximations:
        """The rough approximations of the classes, under some attributes or all."""
        return approximate(self.formulation, self._chosen(attributes))

    def reasons(self, attributes: Names) -> dict[Name, tuple[Any, Any] | None]:
        """For each attribute, two rows that no other of them tells apart; None if it can go."""
        self._require_sets()
        chosen = self.terms.mask(attributes)
        pairs = {
            self.attributes[place]: reason(self.formulation, chosen, place)
            for place in np.flatnonzero(chosen).tolist()
        }
        return {name: pair and self._labels(pair) for name, pair in pairs.items()}

    def inseparable(self, *, named: bool = False) -> pd.DataFrame:
        """The rows outside the positive region, each with a row that contradicts it.

        Rows are given by index label or, if `named`, as messages call them (`line 7`).
        """
        self._require_sets()
        rows, others = inseparable(self.formulation)
        assert self.table.target is not None
        classes, index = self.table.target.values(), self.table.index
        if named:
            index = pd.Index([self.table.row_label(row) for row in range(len(index))])
        columns = {
            "decision": classes[rows],
            "other": index[others],
            "other_decision": classes[others],
        }
        return pd.DataFrame(columns, index[rows])

    def add(self, rows: Any) -> None:
        """Add the rows of a data frame. They are read as the table's own rows were."""
        old = self.formulation
        new = Formulation(self.table.append(rows), old.request)
        if new.asked_model.incremental:
            _ = new.relation, new.class_ranks  # a label with no rank is refused before it is added
        growth, core = Growth.between(old, new), None
        if growth:
            growth.carry_sets()
            if self._known_core is not None:
                core = growth.carry_core(self._known_core, self.terms.cover(new.oracle))
        self.formulation, self._known_core = new, core
        vars(self).pop("cover", None)

    def _chosen(self, attributes: Names | None) -> Mask:
        return self.formulation.everything if attributes is None else self.terms.mask(attributes)

    def _labels(self, pair: RowPair) -> tuple[Any, Any]:
        first, second = self.table.index[list(pair)].tolist()
        return first, second

    def _require_sets(self) -> None:
        if not self.formulation.asked_model.monotone:
            raise MinreductError(NO_COLLECTION)

    def _origin(self) -> dict[str, Any]:
        model = self.model
        return {
            "model": model.name,
            "settings": model.settings(),
            "preserve": self.preserve,
            "why": self.why,
        }

    def _core(self) -> Mask:
        self._require_sets()
        if self._known_core is None:
            self._known_core = find_core(self.cover)
        return mask_of(list(self._known_core), len(self.attributes))

    def _quality(self, chosen: Mask) -> float:
        return self.formulation.quality(chosen)

    def _witness(self, chosen: Mask) -> tuple[Any, Any]:
        return self._labels(witness(self.formulation, chosen))

    def _obstacle(self, chosen: Mask) -> str:
        first, second = map(self.table.row_label, witness(self.formulation, chosen))
        return f"nothing else tells {first} from {second}"
