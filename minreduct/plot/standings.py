"""Pictures of a comparison of methods."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from minreduct.errors import MinreductError
from minreduct.plot.canvas import PICKED, axes, label
from minreduct.study.ranking import Ranking
from minreduct.study.tabulation import FIGURES
from minreduct.support.bits import Array
from minreduct.support.names import counted


def lengths(study: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The sizes in a comparison, of one table or many. Pale ends were pruned away.

    Parameters
    ----------
    study : DataFrame
        From `compare` or `Problem.compare`. Repeated runs are averaged.
    ax : Axes, optional

    Examples
    --------
    >>> import minreduct as mr
    >>> sets = mr.Collection([["a", "b"], ["b", "c"]])
    >>> mr.plot.lengths(sets.compare()).get_xlabel()
    'Attributes (pale: before pruning)'
    """
    study = study if "method" in study else study.reset_index()
    many, figures = "table" in study, ["size", "unpruned_size", "cost", "lower_bound"]
    study = study[study["size"].notna()].astype(dict.fromkeys(figures, float))
    if study.empty:
        raise MinreductError("No method has an answer, so there is nothing to draw.")
    study = study.groupby(["table"] * many + ["method"], sort=False)[figures].mean().reset_index()
    places, names = pd.factorize(study["table" if many else "method"])
    methods = study["method"].unique()
    ax = axes(ax, height=1.3 + len(names) * (0.1 + 0.13 * len(methods) if many else 0.4))
    thickness = 0.8 / len(methods) if many else 0.6
    for number, method in enumerate(methods):
        mine = (study["method"] == method).to_numpy()
        rows, colour = study[mine], f"C{number}"
        at = places[mine] + many * thickness * (number - (len(methods) - 1) / 2)
        ax.barh(at, rows["size"], thickness, color=colour, label=label(method) if many else None)
        ax.barh(at, rows["unpruned_size"], thickness, color=colour, alpha=0.3)
    # With costs, the bound is on cost and says nothing of size.
    unpriced = (study["cost"] == study["size"]).groupby(places).all()
    bounds = study["lower_bound"].groupby(places).first()[unpriced]
    if len(bounds):
        ax.vlines(bounds, bounds.index - 0.5, bounds.index + 0.5, "black", label="proved bound")
    ax.set_yticks(range(len(names)), map(label, names))
    ax.set(ylim=(len(names) - 0.4, -0.6), xlabel="Attributes (pale: before pruning)")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if many or len(bounds):
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def ranks(ranking: Ranking, ax: Axes | None = None) -> Axes:
    """The critical-difference diagram: mean ranks, and a bar across those that chance may explain.

    A bar joins methods whose mean ranks are within Nemenyi's critical difference of each other.

    Parameters
    ----------
    ranking : Ranking
        From `rank`.
    ax : Axes, optional

    References
    ----------
    J. Demšar, Statistical comparisons of classifiers over multiple data sets. Journal of Machine
    Learning Research 7, 1-30, 2006.

    Examples
    --------
    >>> import minreduct as mr
    >>> sets = mr.Collection([["a", "b"]])
    >>> study = mr.compare([sets] * 3, {"both": lambda _: ["a", "b"]})
    >>> mr.plot.ranks(mr.rank(study)).get_title()
    'Mean rank by size, over 3 tables'
    """
    means, critical = ranking.mean_ranks, ranking.critical_difference
    count, bars = len(means), _alike(means.to_numpy(), critical)
    left = (count + 1) // 2
    first = 1 + 0.45 * len(bars)  # the unit is one line of text
    depth = first + left
    ax = axes(ax, height=1.2 + 0.24 * depth)
    for place, (name, mean) in enumerate(means.items()):
        side, level = (-1, place) if place < left else (1, count - 1 - place)
        edge = (count + 1) / 2 + side * 0.53 * (count - 1)
        ax.plot([mean, mean, edge], [0, first + level, first + level], "k", linewidth=0.8)
        ax.annotate(
            f"{label(name)} ({mean:.2f})", (edge, first + level), (4 * side, 0),
            textcoords="offset points", ha="right" if side < 0 else "left", va="center",
            annotation_clip=False,
        )  # fmt: skip
    for level, ends in enumerate(bars):
        ax.plot(ends, [0.5 + 0.45 * level] * 2, color=PICKED, linewidth=3.5)
    ax.plot([1, min(1 + critical, count)], [depth] * 2, "|-", color=PICKED, linewidth=1)
    scale = f"critical difference {critical:.2f} (Nemenyi, {ranking.alpha:g})"
    ax.text(1, depth + 0.35, scale, va="top", color=PICKED, fontsize="small")
    margin = 0.04 * (count - 1)
    ax.set(xlim=(1 - margin, count + margin), ylim=(depth + 1, 0), yticks=[])
    ax.set_xticks(range(1, count + 1, 1 + count // 16))
    ax.xaxis.tick_top()
    ax.spines[:].set_visible(False)
    ax.spines["top"].set(visible=True, bounds=(1, count))
    ax.set_title(f"Mean rank by {FIGURES[ranking.by]}, over {counted(len(ranking.ranks), 'table')}")
    return ax


def _alike(means: Array, critical: float) -> list[tuple[float, float]]:
    """The longest runs of ascending mean ranks that span no more than the critical difference."""
    lasts = np.searchsorted(means, means + critical, side="right") - 1
    return [
        (means[first], means[last])
        for first, last in enumerate(lasts)
        if last > first and (first == 0 or last > lasts[first - 1])
    ]
