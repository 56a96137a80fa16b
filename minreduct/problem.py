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
from minreduct.methods.frontier import frontier
from minreduct.models import Model
from minreduct.report import Report, table_report
from minreduct.report.overview import model_line
from minreduct.results.reduct import Reduct
from minreduct.rules import Demands, Rules
from minreduct.solvable import Solvable
from minreduct.support.bits import Mask
from minreduct.support.names import Name, as_tuple
from minreduct.support.runtime import Run, share_of_time
from minreduct.table import Table


class Problem(Solvable):
    """Which attributes of a decision table keep its power to tell rows apart.

    A *model* says when attributes tell two rows apart, and a *criterion* which pairs of rows must
    stay apart. Attributes that keep the criterion as all of them do are *sufficient*. A *reduct*
    is a sufficient set from which nothing can be dropped; `solve` finds a smallest one.

    Parameters
    ----------
    table : Table, path or DataFrame
        Of a file or a frame, the last column is the decision.
    model : str or model, default "auto"
        `"classical"` (symbols), `"incomplete"` (missing cells), `"dominance"` (ranked values),
        `"interval"`, `"neighborhood"` (distances), `"set_valued"` or `"fuzzy"`; or such a model
        with its settings. `"auto"` chooses, cuts measurements at thresholds and screens out noise.
    preserve : str or VariablePrecision, optional
        The criterion: `"positive"` (the positive region; the default), `"generalized"` (each row's
        possible classes), `"pairs"` (every distinction between classes), `"granularity"` (between
        rows; the default with no decision), `"majority"` or `"entropy"`.
    classes : list, optional
        Keep only these classes' part of the positive region.
    quality : float, optional
        Keep only this share of the criterion's measure, for an approximate reduct.
    keep, exclude : list of names
        Attributes that are in every answer, or in none.
    costs : dict, optional
        Names to numbers from 0 up; the others cost 1. The exact method then minimises the cost.
    redundancy : int, default 1
        Tell each pair apart this many times, so that any `redundancy - 1` attributes may fail.
    groups : dict, optional
        Names to lists of columns that come together. A group is one attribute.

    Notes
    -----
    The methods of `solve` are `"exact"` and the heuristics `"significance"`, `"frequency"`,
    `"johnson"` and `"local_search"`. The exact method's solvers are `"auto"`, `"native"`, `"cbc"`
    and `"cpsat"`.

    Every `time_limit` is in seconds and covers its whole call; None means no limit. `n_jobs` is
    the number of threads, with -1 for all cores.

    References
    ----------
    Pawlak, "Rough sets", International Journal of Computer and Information Sciences 11(5), 1982.

    Examples
    --------
    >>> flu = {"fever": [1, 1, 0, 0], "cough": [1, 0, 1, 0], "ache": [0, 1, 1, 1]}
    >>> problem = mr.Problem(flu | {"flu": ["yes", "no", "no", "no"]})
    >>> problem.solve()
    <Reduct: 1 attribute, proved minimum: ['ache']>
    >>> list(problem.reducts())
    [('ache',), ('fever', 'cough')]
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
        """The table as it was given, before any cuts of `auto`."""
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

    @property
    def cuts(self) -> dict[Name, tuple[Any, ...]]:
        """The thresholds at which `auto` cut each measurement."""
        return dict(self._formulation.choice.cuts)

    @property
    def set_aside(self) -> dict[Name, str]:
        """The columns that `auto` screened out, each with the reason."""
        return dict(self._formulation.choice.set_aside)

    def describe(self) -> str:
        """The model and the criterion in a sentence, with any reasons for them."""
        why = f" ({self.why})" if self.why else ""
        return f"Model: {model_line(self._formulation)}. Preserves: {self.preserve}{why}."

    def report(
        self, best: Reduct, *, explain: bool = False, time_limit: float | None = 60
    ) -> Report:
        """An answer for reading, with what its reader should know.

        Parameters
        ----------
        best : Reduct
        explain : bool, default False
            For each attribute, also show two rows that need it.
        time_limit : float or None, default 60
            What can't be had by then is left out, and said.

        Examples
        --------
        >>> problem = mr.Problem({"a": [0, 0, 1], "b": [0, 1, 1], "c": [0, 1, 2], "d": [0, 1, 2]})
        >>> problem.report(problem.solve()).to_dict()["core"]
        []
        """
        if explain:
            self._formulation.require_sets()
        with Run.start(time_limit).active():
            return table_report(self._formulation, best, explain)

    def rules(
        self,
        attributes: Names | None = None,
        min_confidence: float | None = None,
        min_support: int = 1,
        *,
        time_limit: float | None = None,
    ) -> Rules:
        """If-then rules, each with its support and confidence.

        Parameters
        ----------
        attributes : list of names, or a Reduct, optional
            What the rules may speak of; by default, a minimum reduct. If that is empty, rules
            that forgive may speak of any. A column that `auto` set aside may be named.
        min_confidence : float, optional
            Below 1, rules may have exceptions, and are fewer and shorter for it. By default they
            have them only under `auto`, where the table was cut or shows wrong labels.
        min_support : int, default 1
            The fewest rows that a rule must be right about.
        time_limit : float, optional
            At the limit, the rules so far come back, with `complete` False.

        Examples
        --------
        >>> problem = mr.Problem({"sky": ["sun", "sun", "rain"], "play": ["yes", "yes", "no"]})
        >>> print(problem.rules()[0])
        if sky = sun then play = yes
        """
        if self.table.target is None:
            raise MinreductError("Rules need a decision, and the table has none.")
        demands = Demands(min_confidence, min_support)
        with Run.start(time_limit).active():
            if attributes is None:  # half of the time is left for the rules
                attributes = self.solve(time_limit=min(share_of_time(2), 60))
            names = as_tuple(attributes)
            formulation = self._formulation.including(names)
            system, counted = formulation.system, formulation.criterion.counted_classes
            chosen = formulation.terms.mask(names)
            forgives = formulation.choice.screened if min_confidence is None else min_confidence < 1
            if forgives and not chosen.any():  # wrong labels can empty the region
                chosen = formulation.terms.allowed
            choice = None if formulation.options.named_model else formulation.choice
            return Rules(
                system, chosen[system.attribute_of], counted(system.table), demands, choice
            )

    def frontier(
        self,
        max_size: int = 8,
        measure: Criterion | str | None = None,
        time_limit: float | None = 60,
        n_jobs: int = -1,
    ) -> pd.DataFrame:
        """The best 1, 2, 3... attributes.

        Parameters
        ----------
        max_size : int, default 8
        measure : str, optional
            `"prediction"`, a leave-one-out score from 0 for guessing to 1, or a criterion, whose
            measure is given as a share of all attributes'. By default, `"prediction"` under the
            automatic model with a decision and no `preserve`; otherwise the problem's criterion.
        time_limit : float or None, default 60
            At the limit, every size has its best so far.
        n_jobs : int, default -1

        Returns
        -------
        DataFrame
            Indexed by size, with `attributes`, `value`, `cost`, `optimal` (no other subset of that
            size does better) and `enough`, which marks at most one row. A criterion's also has
            `bound`, a proved limit on the value; a prediction's has `chance`, what the luckiest
            subset could reach. `attrs` holds `notes`, `cut_short` and, with costs, `budgets`.

        Examples
        --------
        >>> table = {"x": range(40), "odd": [0, 1] * 20, "d": ["low"] * 20 + ["high"] * 20}
        >>> best = mr.Problem(mr.Table(table, identifiers=[])).frontier()
        >>> best.attributes[best.enough].item()
        ('x',)
        """
        return frontier(self._formulation, max_size, measure, time_limit, n_jobs)

    def sets(self, *, time_limit: float | None = None, n_jobs: int = -1) -> Collection:
        """The minimal discernibility sets: those without which the rest are not sufficient.

        The collection keeps this problem's terms.

        Parameters
        ----------
        time_limit : float, optional
        n_jobs : int, default -1

        Examples
        --------
        >>> problem = mr.Problem({"a": [0, 0, 1], "b": [0, 1, 1], "c": [0, 1, 2], "d": [0, 1, 2]})
        >>> list(problem.sets())
        [('a', 'c'), ('b', 'c')]
        """
        self._formulation.require_sets()
        with Run.start(time_limit, n_jobs).active():
            sets = minimal_sets(self._formulation.cover)
            return Collection._packed(sets, self._formulation.terms, self.table.source)

    def matrix(self) -> pd.DataFrame:
        """A small table's discernibility matrix: the attributes that part each required pair.

        References
        ----------
        Skowron and Rauszer, "The discernibility matrices and functions in information systems", in
        Intelligent Decision Support, 1992.

        Examples
        --------
        >>> problem = mr.Problem({"a": [0, 0, 1], "b": [0, 1, 1], "c": [0, 1, 2], "d": [0, 1, 2]})
        >>> problem.matrix().loc[0, 1]
        ('b', 'c')
        """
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
        """Gamma, the dependency degree: the share of rows in the positive region.

        With no decision, the share of rows that are told from all that they can be told from.

        Parameters
        ----------
        attributes : list of names, optional
            By default, all.

        Examples
        --------
        >>> problem = mr.Problem({"a": [0, 0, 1], "b": [0, 1, 1], "c": [0, 1, 2], "d": [0, 1, 2]})
        >>> round(problem.quality(["a"]), 2)
        0.33
        """
        return self._formulation.quality(self._chosen(attributes))

    def approximations(self, attributes: Names | None = None) -> Approximations:
        """The lower and upper approximation of each class, the positive region and the boundary.

        Parameters
        ----------
        attributes : list of names, optional
            By default, all.

        Examples
        --------
        >>> problem = mr.Problem({"a": [0, 0, 1], "d": ["no", "yes", "yes"]})
        >>> list(problem.approximations().boundary)
        [0, 1]
        """
        return approximate(self._formulation.system, self._chosen(attributes))

    def reasons(self, attributes: Names) -> dict[Name, tuple[Any, Any] | None]:
        """For each attribute, two rows that no other of them tells apart; None if it can go.

        Parameters
        ----------
        attributes : list of names, or a Reduct

        Examples
        --------
        >>> problem = mr.Problem({"a": [0, 0, 1], "b": [0, 1, 1], "c": [0, 1, 2], "d": [0, 1, 2]})
        >>> problem.reasons(["a", "b"])
        {'a': (1, 2), 'b': (0, 1)}
        """
        self._formulation.require_sets()
        chosen = self._chosen(attributes)
        pairs = {
            self.attributes[place]: self._formulation.witnesses.needing(chosen, place)
            for place in np.flatnonzero(chosen).tolist()
        }
        return {name: pair and self._formulation.labels(pair) for name, pair in pairs.items()}

    def inseparable(self, *, named: bool = False) -> pd.DataFrame:
        """The rows outside the positive region, each with a row that contradicts it.

        With no decision, the rows that have a duplicate, each with one.

        Parameters
        ----------
        named : bool, default False
            Give rows as messages call them (`line 7`), not by index label.

        Examples
        --------
        >>> problem = mr.Problem({"a": [0, 0, 1], "d": ["no", "yes", "yes"]})
        >>> problem.inseparable()["other"].to_dict()
        {0: 1, 1: 0}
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
        """Add rows, in place. Where the model allows, only they are compared with the others.

        Parameters
        ----------
        rows : DataFrame
            They are read as the table's own rows were.

        Examples
        --------
        >>> problem = mr.Problem({"a": [0, 0, 1], "b": [0, 1, 1], "c": [0, 1, 2], "d": [0, 1, 2]})
        >>> problem.add({"a": [0], "b": [0], "c": [1], "d": [2]})
        >>> problem.core()
        ('b', 'c')
        """
        self._formulation = self._formulation.with_rows(rows)

    def _chosen(self, attributes: Names | None) -> Mask:
        formulation = self._formulation
        everything = formulation.system.everything
        return everything if attributes is None else formulation.terms.mask(attributes)
