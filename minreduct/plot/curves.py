"""Pictures of a figure against a parameter, the time, or the number of attributes."""

from collections.abc import Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from minreduct.plot.canvas import MOST_LABELS, PICKED, WIDTH, axes, label
from minreduct.results.reduct import Moment, Reduct
from minreduct.support.names import counted, one_of

_MEASURES = {
    "reduction": "Reduction rate", "knn": "3-NN accuracy", "svm": "SVM accuracy",
    "knn_balanced": "3-NN balanced accuracy", "svm_balanced": "SVM balanced accuracy",
    "gamma": "Gamma", "size": "Attributes", "seconds": "Seconds",
}  # fmt: skip


def sweep(
    curves: pd.DataFrame | Mapping[Any, pd.DataFrame],
    measures: str | Iterable[str] = ("reduction", "knn", "svm"),
    ax: Axes | None = None,
) -> Axes:
    """Some columns of a sweep, or of several named sweeps. Dashes are for all attributes.

    Parameters
    ----------
    curves : DataFrame or mapping
        From `sweep`, or several under their names.
    measures : names
        Of "reduction", "size", "gamma", "seconds", "knn", "svm", "knn_balanced", "svm_balanced".
    ax : Axes, optional

    Examples
    --------
    >>> import minreduct as mr, pandas as pd
    >>> frame = pd.DataFrame({"a": [0, 1] * 10, "d": ["no", "yes"] * 10})
    >>> mr.plot.sweep(mr.sweep(frame, "rows", [0.5, 1]), "knn").get_ylabel()
    '3-NN accuracy'
    """
    frames = curves if isinstance(curves, Mapping) else {None: curves}
    given = [measures] if isinstance(measures, str) else measures
    wanted = [one_of(measure, list(_MEASURES), "measure") for measure in given]
    ax, baselines = axes(ax), list[pd.Series]()
    for name, frame in frames.items():
        frame = frame.sort_index()
        for measure in wanted:
            parts = [] if name is None else [label(name)]
            parts += [_MEASURES[measure]] if len(wanted) > 1 or name is None else []
            (line,) = ax.plot(frame[measure], marker="o", markersize=3, label=": ".join(parts))
            baseline = frame.get(f"{measure}_all")
            if baseline is not None and not any(baseline.equals(one) for one in baselines):
                baselines.append(baseline)
                ax.plot(baseline, "--", linewidth=1, color=line.get_color())
        ax.set_xlabel("share of the rows" if frame.index.name == "rows" else str(frame.index.name))
    if baselines:
        ax.plot([], "--", linewidth=1, color="grey", label="with all attributes")
    if not {"size", "seconds"} & set(wanted):
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_ylabel(_MEASURES[wanted[0]] if len(wanted) == 1 else "")
    ax.legend(frameon=False, fontsize="small")
    return ax


def bounds(reduct: Reduct, ax: Axes | None = None) -> Axes:
    """The best reduct so far and the proved bound, as the search went on.

    Parameters
    ----------
    reduct : Reduct
    ax : Axes, optional

    Examples
    --------
    >>> import minreduct as mr
    >>> sets = mr.Collection([["a", "b"], ["b", "c"]])
    >>> mr.plot.bounds(sets.solve()).get_title()
    '1 attribute, proved minimum'
    """
    moments = [*reduct.history] or [Moment(reduct.seconds, reduct.lower_bound, reduct.cost)]
    seconds, lower, upper = np.array([*moments, (reduct.seconds, *moments[-1][1:])], float).T
    ax = axes(ax)
    ax.fill_between(seconds, lower, upper, step="post", color="grey", alpha=0.15, linewidth=0)
    for values, title in (upper, "best reduct so far"), (lower, "proved bound"):
        ax.step(seconds, values, where="post", marker="o", markersize=3, label=title)
    priced = reduct.cost != reduct.size
    ax.set(xlabel="Seconds", ylabel="Cost" if priced else "Attributes", xlim=(0, None))
    ax.set(
        title=f"{counted(reduct.size, 'attribute')}, {reduct.status}", ylim=(0, upper[0] * 1.1 or 1)
    )
    ax.yaxis.set_major_locator(MaxNLocator(integer=not priced))
    ax.legend(frameon=False, loc="lower right")
    return ax


def frontier(frame: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The best value of each size, with any proved bound, and the size that is enough.

    A new figure also shows, below the curve, which attributes each size takes.

    Parameters
    ----------
    frame : DataFrame
        From `Problem.frontier`.
    ax : Axes, optional

    Examples
    --------
    >>> import minreduct as mr, pandas as pd
    >>> frame = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 0, 1, 1] * 10, "d": ["no", "yes"] * 20})
    >>> mr.plot.frontier(mr.Problem(frame).frontier()).get_legend().get_texts()[-1].get_text()
    'enough: 1'
    """
    if frame.empty:
        ax = axes(ax)
        ax.set(title="There are no attributes to choose from", xticks=[], yticks=[])
        return ax
    sizes, values = frame.index.to_numpy(), frame["value"].to_numpy(float)
    ax, lowest = (axes(ax), ax) if ax else _above_members(frame)
    lowest.set_xlabel("Number of attributes")
    ax.plot(sizes, values, color="C0", linewidth=1.2)
    proved = frame["optimal"].to_numpy(bool)
    for mask, fill, title in (proved, "C0", "proved best"), (~proved, "white", "best found"):
        if mask.any():
            ax.plot(sizes[mask], values[mask], "o", color="C0", markerfacecolor=fill, label=title)
    if "bound" in frame and not proved.all():
        limits = frame["bound"].to_numpy(float)
        ax.fill_between(sizes, values, limits, color="grey", alpha=0.15, linewidth=0)
        ax.plot(sizes, limits, "_--", color="grey", linewidth=1, label="proved bound")
    if "chance" in frame:
        ax.plot(sizes, frame["chance"], color="grey", linewidth=0.8, label="what luck could give")
    for size in sizes[frame["enough"].to_numpy(bool)]:
        ax.axvline(size, color=PICKED, linestyle=":", label=f"enough: {size}")
    measure = frame.attrs.get("measure", "prediction" if "bound" not in frame else "measure")
    if measure == "prediction":
        ax.set_ylabel("Share of the class explained")
        ax.set_title("" if frame["enough"].any() else "Nothing beats guessing")
    else:
        ax.set_ylabel(f"Share kept: {label(measure)}")
    ax.set_ylim(bottom=min(0, ax.get_ylim()[0]), top=max(ax.get_ylim()[1] * 1.03, 0.1))
    ax.set_xlim(sizes[0] - 0.5, sizes[-1] + 0.5)
    ax.xaxis.set_major_locator(MaxNLocator(20, integer=True, min_n_ticks=1))
    if (frame["cost"] != sizes).any():
        lowest.set_xticks(sizes, [f"{size}\n{cost:g}" for size, cost in frame["cost"].items()])
        lowest.set_xlabel("Number of attributes, and their cost")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(frameon=False, fontsize="small")
    return ax


def _above_members(frame: pd.DataFrame) -> tuple[Axes, Axes]:
    """Axes for a frontier's curve, and those below, with a dot for each attribute of each size."""
    names = list(dict.fromkeys(name for row in frame["attributes"] for name in row))
    rows = {name: place for place, name in enumerate(names[:MOST_LABELS])}
    heights = 2.6, 0.2 * len(rows) + 0.2
    _, (upper, lower) = plt.subplots(
        2, sharex=True, height_ratios=heights, figsize=(WIDTH, sum(heights) + 0.7),
        layout="constrained",
    )  # fmt: skip
    for size, chosen, enough in frame[["attributes", "enough"]].itertuples():
        places = [rows[name] for name in chosen if name in rows]
        lower.plot(
            [size] * len(places), places, "o", color=PICKED if enough else "C0", markersize=5
        )
    lower.set_yticks(range(len(rows)), map(label, rows), fontsize="small")
    lower.set_ylim(len(rows) - 0.4, -0.6)
    if len(rows) < len(names):
        lower.set_title(f"The first {len(rows)} of {len(names):,} attributes", fontsize="small")
    lower.grid(axis="y", linewidth=0.4, alpha=0.5)
    return axes(upper), axes(lower)
