"""A minimum reduct as a scikit-learn feature selector."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from minreduct.errors import MinreductError
from minreduct.formulation.options import PROBLEM_OPTIONS
from minreduct.formulation.terms import Names
from minreduct.models import Model, with_settings
from minreduct.problem import Problem
from minreduct.support.bits import Mask
from minreduct.table import Table


class ReductSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the columns of a reduct. They may hold text, intervals and missing cells.

    The parameters are those of `Problem`, `Problem.solve` and `Table`. `radius`, `metric` and
    `alpha` override the model's own, so that a grid search can vary them; with `model="auto"`
    they choose it. `prefer` applies where there is a choice: to the exact method, with a `y` and
    a model that has discernibility sets. Columns are named by their labels, or else by position.

    After `fit`, `result_` is the `Reduct`, `optimal_` says whether it is a proved minimum, and
    `support_` is the mask of its columns.
    """

    def __init__(
        self,
        model: Model | str = "auto",
        *,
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
        prefer: str | None = "separation",
        slack: float = 0,
        time_limit: float | None = 60,
        n_jobs: int | None = None,
        missing: Iterable[Any] | None = None,
        identifiers: Names = "auto",
        nominal: Names = (),
    ) -> None:
        self.model = model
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
        frame = self._frame(X)
        table, model = self._table(frame, y), self._model(y is not None)
        options = {name: getattr(self, name) for name in PROBLEM_OPTIONS if name != "model"}
        problem = Problem(table, model, **options)
        has_choice = self.method == "exact" and y is not None and problem._formulation.has_sets
        self.result_ = problem.solve(
            self.method, self.solver, self.time_limit, 1 if self.n_jobs is None else self.n_jobs,
            prune=self.prune, prefer=self.prefer if has_choice or self.slack else None,
            slack=self.slack,
        )  # fmt: skip
        self.optimal_ = self.result_.optimal
        self.support_ = np.array([name in self.result_.attributes for name in frame.columns])
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def _frame(self, X: Any) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):  # one array would lose the columns' types and orders
            return validate_data(self, X, skip_check_array=True)
        cells = validate_data(self, X, dtype=None, ensure_all_finite=False, accept_sparse="csr")
        names = getattr(self, "feature_names_in_", None)
        return pd.DataFrame(cells.toarray() if hasattr(cells, "toarray") else cells, columns=names)

    def _table(self, frame: pd.DataFrame, y: Any) -> Table:
        decision = None
        if y is not None:
            decision = getattr(y, "name", None) or "y"
            while decision in frame.columns:
                decision = f"{decision}_"
            labels = y.array if isinstance(y, pd.Series) else column_or_1d(y, warn=True)
            if len(labels) != len(frame):
                raise MinreductError(f"X has {len(frame):,} rows, but y has {len(labels):,}.")
            frame = pd.concat([frame, pd.DataFrame({decision: labels}, frame.index)], axis=1)
        return Table(
            frame,
            decision,
            missing=self.missing,
            identifiers=self.identifiers,
            nominal=self.nominal,
        )

    def _model(self, has_decision: bool) -> Model | str:
        settings = {name: getattr(self, name) for name in ("radius", "metric", "alpha")}
        given = {name: value for name, value in settings.items() if value is not None}
        return with_settings(self.model, given, has_decision)
