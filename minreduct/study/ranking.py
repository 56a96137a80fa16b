"""Mean ranks of methods over many tables, and whether they differ by more than chance."""

from dataclasses import dataclass
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.study.scores import SCORES
from minreduct.study.tabulation import FIGURES, column_for, posed_runs
from minreduct.support.bits import Array
from minreduct.support.display import Grid, Headline, Page
from minreduct.support.names import counted

_DIGITS = 10
"""Figures that agree to this many decimals tie: means of equal scores can differ in the last."""


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """The result of `rank`. It prints as a page.

    Attributes
    ----------
    by : str
        The figure that was ranked.
    ranks : DataFrame
        Each method's rank on each table. 1 is the best, and ties share their mean.
    friedman : float or None
        The p-value of Friedman's test that all methods do alike. It needs three of them.
    critical_difference : float
        By Nemenyi's test, mean ranks that are further apart differ at the level `alpha`.
    pairs : DataFrame
        For each `method`, `against` each that ranks below it: its `wins`, `ties` and `losses`, and
        the p-values of `nemenyi`, of the two-sided signed-rank test of `wilcoxon`, and of the
        latter after the correction of `holm` for the number of pairs.

    Examples
    --------
    >>> import minreduct as mr
    >>> sets = mr.Collection([["a", "b"]])
    >>> study = mr.compare([sets] * 6, {"both": lambda _: ["a", "b"]})
    >>> mr.rank(study).pairs[["method", "against", "wins", "wilcoxon"]]
      method against  wins  wilcoxon
    0  exact    both     6   0.03125
    """

    by: str
    ranks: pd.DataFrame
    alpha: float
    friedman: float | None
    critical_difference: float
    pairs: pd.DataFrame

    @property
    def mean_ranks(self) -> "pd.Series[float]":
        """The best first."""
        return self.ranks.mean().sort_values(kind="stable").rename("mean rank")

    @property
    def verdict(self) -> str:
        """What the tests of Friedman and Nemenyi say."""
        critical = f"Nemenyi's critical difference at {self.alpha:g} is "
        critical += f"{self.critical_difference:.2f}."
        if self.friedman is None:
            return critical
        outcome = "the methods differ" if self.friedman < self.alpha else "no difference is shown"
        return f"Friedman's test: p = {self.friedman:.2g}, so {outcome}. {critical}"

    def tests(self) -> pd.DataFrame:
        """`pairs` as text, narrow enough for a page."""
        pairs = self.pairs
        duels = pairs[["wins", "ties", "losses"]].astype(str).agg("/".join, axis=1)
        titles = {"nemenyi": "Nemenyi", "wilcoxon": "Wilcoxon", "holm": "with Holm"}
        p_values = {title: pairs[name].map("{:.2g}".format) for name, title in titles.items()}
        return pairs[["method", "against"]].assign(**{"won tied lost": duels}, **p_values)

    def page(self) -> Page:
        """The ranks and the tests, for reading."""
        title = f"Mean ranks by {FIGURES[self.by]}, over {counted(len(self.ranks), 'table')}"
        means = [(f"{mean:.2f}", str(name)) for name, mean in self.mean_ranks.items()]
        tests = self.tests()
        grid = Grid(tests.to_numpy().tolist(), list(tests.columns), indent=2)
        return Page([Headline(title), Grid(means, indent=2), self.verdict, grid])

    def __repr__(self) -> str:
        return self.page().text()

    def _repr_html_(self) -> str:
        return self.page()._repr_html_()


def rank(study: pd.DataFrame, by: str = "size", alpha: float = 0.05) -> Ranking:
    """Rank the methods of a comparison on each table, and test the differences.

    Repeated runs are averaged first. A method with no figure on a table comes last there, and a
    table with no figure at all is left out.

    Parameters
    ----------
    study : DataFrame
        From `compare`, with at least two tables and two methods.
    by : {"size", "gap", "accuracy", "balanced_accuracy", "roc_auc", "seconds"}
    alpha : float
        The level of significance.

    Returns
    -------
    Ranking

    References
    ----------
    J. Demšar, Statistical comparisons of classifiers over multiple data sets. Journal of Machine
    Learning Research 7, 1-30, 2006.

    Examples
    --------
    >>> import minreduct as mr
    >>> sets = mr.Collection([["a", "b"]])
    >>> study = mr.compare([sets] * 3, {"both": lambda _: ["a", "b"]})
    >>> mr.rank(study).mean_ranks.to_dict()
    {'exact': 1.0, 'both': 2.0}
    """
    from scipy import stats

    if not (isinstance(alpha, Real) and 0 < alpha < 1):
        raise MinreductError(f"alpha must lie between 0 and 1, not {alpha!r}.")
    losses = _losses(study, by)
    tables, methods = losses.shape
    if tables < 2 or methods < 2:
        raise MinreductError(
            f"Ranks need at least two methods and two tables with a figure for {by}. This study "
            f"has {counted(methods, 'method')} and {counted(tables, 'such table')}."
        )
    ranks, friedman = losses.rank(axis=1), None
    if methods > 2:
        all_tied = (ranks.nunique(axis=1) == 1).all()
        friedman = 1.0 if all_tied else float(stats.friedmanchisquare(*ranks.T.to_numpy()).pvalue)
    means = ranks.mean().sort_values(kind="stable")
    # The range of the mean ranks, over this, follows the studentized range.
    scale, ranges = np.sqrt(methods * (methods + 1) / (12 * tables)), stats.studentized_range
    pairs = pd.DataFrame(
        {"method": better, "against": worse}
        | _duel(losses[better].to_numpy(), losses[worse].to_numpy())
        for better, worse in combinations(means.index, 2)
    )
    apart = means[pairs["against"]].to_numpy() - means[pairs["method"]].to_numpy()
    pairs.insert(5, "nemenyi", ranges.sf(apart / scale, methods, np.inf))
    pairs["holm"] = _holm(pairs["wilcoxon"])
    pairs.attrs = study.attrs
    critical = float(ranges.ppf(1 - alpha, methods, np.inf) * scale)
    return Ranking(by, ranks, alpha, friedman, critical, pairs)


def can_rank(study: pd.DataFrame, by: str) -> bool:
    return by in study and min(_losses(study, by).shape) >= 2


def _losses(study: pd.DataFrame, by: str) -> pd.DataFrame:
    """By table and method. Less is better, and no figure is infinitely bad."""
    column, runs = column_for(by, study), posed_runs(study)
    values = runs[column].astype(float) * (-1 if by in SCORES else 1)
    means = values.groupby([runs["table"], runs["method"]], sort=False).mean().round(_DIGITS)
    losses = means.unstack().reindex(index=runs["table"].unique(), columns=runs["method"].unique())
    return losses.dropna(how="all").fillna(np.inf)


def _duel(first: Array, second: Array) -> dict[str, Any]:
    from scipy import stats

    lead = np.subtract(second, first, out=np.zeros(len(first)), where=first != second)
    # The test reads only the order of the differences, so any figure above the others will do.
    most = np.abs(lead[np.isfinite(lead)]).max(initial=0) * 2 + 1
    lead = lead.clip(-most, most).round(_DIGITS)
    # Ties are split between the two sides, as Demšar has it.
    p = stats.wilcoxon(lead, zero_method="zsplit").pvalue if lead.any() else 1
    counts = {"wins": lead > 0, "ties": lead == 0, "losses": lead < 0}
    return {name: int(mask.sum()) for name, mask in counts.items()} | {"wilcoxon": float(p)}


def _holm(p_values: "pd.Series[float]") -> "pd.Series[float]":
    ascending = p_values.sort_values(kind="stable")
    return (ascending * np.arange(len(ascending), 0, -1)).cummax().clip(upper=1)
