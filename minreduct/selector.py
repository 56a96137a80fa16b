"""The fewest, or the best few, columns as a scikit-learn feature selector."""

import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from minreduct.errors import MinreductError
from minreduct.formulation.options import PROBLEM_OPTIONS
from minreduct.formulation.terms import Names
from minreduct.io.estimators import add_decision, as_array, from_sparse, is_frame
from minreduct.methods.frontier import PREDICTION, frontier
from minreduct.models import Model, with_settings
from minreduct.problem import Problem
from minreduct.support.bits import Mask
from minreduct.support.names import Name
from minreduct.support.runtime import Run
from minreduct.table import Table
from minreduct.table.parsing.frames import from_memory
from minreduct.table.parsing.raw import Raw


class ReductSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the columns of a reduct, or the best few. They may hold text and missing cells.

    Columns are named by their labels, or else by position.

    Parameters
    ----------
    model, preserve, classes, quality, keep, exclude, costs, redundancy, groups
        As for `Problem`.
    n_features_to_select : int, "auto" or None
        A number takes that row of `Problem.frontier`, and `"auto"` the row that is enough, which
        has no columns if nothing beats guessing. None takes a minimum reduct.
    max_size : int
        The most attributes that `"auto"` may take.
    radius, metric, alpha
        Override the model's own, so that a grid search can vary them. With `model="auto"`, they
        choose the model that has them.
    method, solver, prune, prefer, slack
        As for `Problem.solve`. `prefer` applies where there is a choice: to the exact method, with
        a `y` and a model that has discernibility sets.
    time_limit : float or None
        Seconds for the whole of `fit`.
    n_jobs : int or None
        Threads. None means one.
    missing, identifiers, nominal
        As for `Table`.

    Attributes
    ----------
    support_ : ndarray of bool
        The mask of the selected columns.
    result_ : Reduct or DataFrame
        The reduct or, with `n_features_to_select`, the frontier.
    optimal_ : bool
        Whether the reduct is a proved minimum, or the frontier's row the best of its size.

    Examples
    --------
    >>> import minreduct as mr, pandas as pd
    >>> X = pd.DataFrame({"ward": ["a", "b"] * 20, "fever": range(40)})
    >>> selector = mr.ReductSelector(n_features_to_select=1).fit(X, X["fever"] > 19)
    >>> selector.get_feature_names_out().tolist()
    ['fever']
    """

    def __init__(
        self,
        model: Model | str = "auto",
        *,
        n_features_to_select: int | str | None = None,
        max_size: int = 8,
        radius: float | str | None = None,
        metric: str | None = None,
        alpha: float | None = None,
        preserve: str | None = None,
        classes: Iterable[Any] | None = None,
        quality: float | None = None,
        keep: Names = (),
        exclude: Names = (),
        costs: Mapping[Any, float] | None = None,
        redundancy: int = 1,
        groups: Mapping[Any, Names] | None = None,
        method: str = "exact",
        solver: str = "auto",
        prune: bool = True,
        prefer: str | None = PREDICTION,
        slack: float = 0,
        time_limit: float | None = 60,
        n_jobs: int | None = None,
        missing: Iterable[Any] | None = None,
        identifiers: Names = "auto",
        nominal: Names = (),
    ) -> None:
        self.model = model
        self.n_features_to_select = n_features_to_select
        self.max_size = max_size
        self.radius = radius
        self.metric = metric
        self.alpha = alpha
        self.preserve = preserve
        self.classes = classes
        self.quality = quality
        self.keep = keep
        self.exclude = exclude
        self.costs = costs
        self.redundancy = redundancy
        self.groups = groups
        self.method = method
        self.solver = solver
        self.prune = prune
        self.prefer = prefer
        self.slack = slack
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.missing = missing
        self.identifiers = identifiers
        self.nominal = nominal

    def fit(self, X: Any, y: Any = None) -> "ReductSelector":
        """Without `y`, the reduct keeps all rows apart: it is a smallest key."""
        with Run.start(self.time_limit, 1 if self.n_jobs is None else self.n_jobs).active():
            raw = self._raw(X)
            names = list(raw.columns)
            decision = None if y is None else add_decision(raw, X, y)
            reading = {name: getattr(self, name) for name in ("missing", "identifiers", "nominal")}
            options = {name: getattr(self, name) for name in PROBLEM_OPTIONS if name != "model"}
            problem = Problem(
                Table(raw, decision, **reading), self._model(y is not None), **options
            )
            select = self._reduct if self.n_features_to_select is None else self._best_few
            columns = set(select(problem))
        self.support_ = np.array([name in columns for name in names])
        return self

    def transform(self, X: Any) -> Any:
        """The selected columns of X."""
        if not is_frame(X):
            return super().transform(X)
        check_is_fitted(self)
        # A whole frame may not fit one array, so its columns are taken first.
        validate_data(self, X, skip_check_array=True, reset=False)
        places = self.get_support(indices=True).tolist()
        if not places:
            warnings.warn("No features were selected.", UserWarning, stacklevel=3)
        configured = getattr(self, "_sklearn_output_config", {})
        output = configured.get("transform", get_config()["transform_output"])
        if isinstance(X, pd.DataFrame):
            frame = X.iloc[:, places]
        elif output == "polars":
            return X[:, places]
        else:
            frame = X[:, places].to_pandas() if places else pd.DataFrame(index=range(len(X)))
        return as_array(frame) if output == "default" else frame

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def _reduct(self, problem: Problem) -> Iterable[Name]:
        has_classes = problem.table.target is not None
        has_choice = self.method == "exact" and has_classes and problem._formulation.has_sets
        best = problem.solve(
            self.method, self.solver, None, prune=self.prune,
            prefer=self.prefer if has_choice or self.slack else None, slack=self.slack,
        )  # fmt: skip
        self.result_: Any = best
        self.optimal_ = best.optimal
        return best.columns

    def _best_few(self, problem: Problem) -> Iterable[Name]:
        wanted: Any = self.n_features_to_select
        is_count = isinstance(wanted, Integral) and not isinstance(wanted, bool) and int(wanted) > 0
        if not (is_count or wanted == "auto"):
            raise MinreductError(
                "n_features_to_select must be a whole number from 1 up, 'auto' or None, "
                f"not {wanted!r}."
            )
        formulation = problem._formulation
        self.result_ = rows = frontier(
            formulation, wanted if is_count else self.max_size, None, None
        )
        if rows.attrs["cut_short"]:
            message = f"{rows.attrs['notes'][-1]} Raise time_limit."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        # Where no size keeps a criterion, the largest comes nearest; a guess needs no columns.
        if not is_count and (rows["enough"].any() or rows.attrs["measure"] == PREDICTION):
            rows = rows[rows["enough"]]
        terms = formulation.asked_terms
        self.optimal_ = bool(len(rows) and rows["optimal"].iloc[-1])
        return terms.columns(terms.mask(rows["attributes"].iloc[-1]) if len(rows) else terms.kept)

    def _raw(self, X: Any) -> Raw:
        if is_frame(X):  # one array would lose the columns' types and orders
            return from_memory(validate_data(self, X, skip_check_array=True))
        cells = validate_data(self, X, dtype=None, ensure_all_finite=False, accept_sparse="csc")
        if issparse(cells):
            raw = from_sparse(cells)
        else:  # as one array, lists and Arrow's columns would round long whole numbers
            typed = isinstance(X, list) or hasattr(X, "column_names")
            raw = from_memory(X if typed else np.asarray(cells))
        if hasattr(self, "feature_names_in_"):
            raw.columns = dict(zip(self.feature_names_in_, raw.columns.values(), strict=True))
        return raw

    def _model(self, has_decision: bool) -> Model | str:
        settings = {name: getattr(self, name) for name in ("radius", "metric", "alpha")}
        given = {name: value for name, value in settings.items() if value is not None}
        return with_settings(self.model, given, has_decision)
