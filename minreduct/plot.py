"""Pictures. Each function draws on `ax`, or on a new figure, and returns the axes."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from minreduct.collection import Collection
from minreduct.errors import MinreductError
from minreduct.problem import Problem
from minreduct.results.reduct import Moment, Reduct
from minreduct.solvable import Solvable
from minreduct.support.bits import unpack
from minreduct.support.display import shown
from minreduct.support.names import counted, one_of
from minreduct.support.saving import replacing

_MEASURES = {
    "reduction": "Reduction rate", "knn": "3-NN accuracy", "svm": "SVM accuracy",
    "gamma": "Gamma", "size": "Attributes", "seconds": "Seconds",
}  # fmt: skip
_MOST_LABELS, _LONGEST_LABEL = 40, 28
_MOST_SETS, _MOST_JOINING_SETS = 400, 20_000


def lengths(study: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The sizes in a comparison, of one table or many. Pale ends were pruned away."""
    study = study if "method" in study else study.reset_index()
    study = study[study["size"].notna()].astype(dict.fromkeys(("size", "unpruned_size"), float))
    if study.empty:
        raise MinreductError("No method has an answer, so there is nothing to draw.")
    many = "table" in study
    places, names = pd.factorize(study["table" if many else "method"])
    methods = study["method"].unique()
    ax = _axes(ax, height=1.3 + len(names) * (0.1 + 0.13 * len(methods) if many else 0.4))
    thickness = 0.8 / len(methods) if many else 0.6
    for number, method in enumerate(methods):
        mine = (study["method"] == method).to_numpy()
        rows, colour = study[mine], f"C{number}"
        at = places[mine] + many * thickness * (number - (len(methods) - 1) / 2)
        ax.barh(at, rows["size"], thickness, color=colour, label=_label(method) if many else None)
        ax.barh(at, rows["unpruned_size"], thickness, color=colour, alpha=0.3)
    # With costs, the bound is on cost and says nothing of size.
    unpriced = (study["cost"] == study["size"]).groupby(places).all()
    bounds = study["lower_bound"].astype(float).groupby(places).first()[unpriced]
    if len(bounds):
        ax.vlines(bounds, bounds.index - 0.5, bounds.index + 0.5, "black", label="proved bound")
    ax.set_yticks(range(len(names)), map(_label, names))
    ax.set(ylim=(len(names) - 0.4, -0.6), xlabel="Attributes (pale: before pruning)")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if many or len(bounds):
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def sweep(
    curves: pd.DataFrame | Mapping[Any, pd.DataFrame],
    measures: str | Iterable[str] = ("reduction", "knn", "svm"),
    ax: Axes | None = None,
) -> Axes:
    """Some columns of a sweep, or of several named sweeps. Dashes are for all attributes."""
    frames = curves if isinstance(curves, Mapping) else {None: curves}
    given = [measures] if isinstance(measures, str) else measures
    wanted = [one_of(measure, list(_MEASURES), "measure") for measure in given]
    ax, baselines = _axes(ax), list[pd.Series]()
    for name, frame in frames.items():
        frame = frame.sort_index()
        for measure in wanted:
            parts = [] if name is None else [_label(name)]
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
    """The best reduct so far and the proved bound, as the search went on."""
    moments = [*reduct.history] or [Moment(reduct.seconds, reduct.lower_bound, reduct.cost)]
    seconds, lower, upper = np.array([*moments, (reduct.seconds, *moments[-1][1:])], float).T
    ax = _axes(ax)
    ax.fill_between(seconds, lower, upper, step="post", color="grey", alpha=0.15, linewidth=0)
    for values, label in (upper, "best reduct so far"), (lower, "proved bound"):
        ax.step(seconds, values, where="post", marker="o", markersize=3, label=label)
    priced = reduct.cost != reduct.size
    ax.set(xlabel="Seconds", ylabel="Cost" if priced else "Attributes", xlim=(0, None))
    ax.set(
        title=f"{counted(reduct.size, 'attribute')}, {reduct.status}", ylim=(0, upper[0] * 1.1 or 1)
    )
    ax.yaxis.set_major_locator(MaxNLocator(integer=not priced))
    ax.legend(frameon=False, loc="lower right")
    return ax


def attributes(
    problem: Solvable, ax: Axes | None = None, *, limit: int = 10_000, time_limit: float = 60
) -> Axes:
    """The share of the minimum reducts that hold each attribute."""
    minima = problem.reducts(minimum=True, limit=limit, time_limit=time_limit)
    counts = minima.attribute_counts()
    if not (total := counts.attrs["total"]):
        raise MinreductError("No minimum was proved in time. Raise the time limit.")
    used = counts[counts > 0].sort_values(ascending=False, kind="stable")
    top = used[:_MOST_LABELS]
    ax = _axes(ax, height=1.3 + 0.22 * len(top))
    ax.barh(range(len(top)), top / total)
    ax.set_yticks(range(len(top)), map(_label, top.index))
    which = "the first " if minima.cut_short else ""
    ax.set(xlim=(0, 1), ylim=(len(top) - 0.4, -0.6))
    ax.set_xlabel(f"Share of {which}{counted(total, 'minimum reduct')}")
    if len(top) < len(used):
        ax.set_title(f"The commonest {len(top)} of {len(used):,} attributes")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return ax


def matrix(sets: Collection | Problem, reduct: Any = (), ax: Axes | None = None) -> Axes:
    """The collection, one row for each set. A reduct's columns are picked out."""
    sets = sets.sets() if isinstance(sets, Problem) else sets
    names, chosen = sets.attributes, sets._formulation.terms.mask(reduct)
    cells = unpack(sets._formulation.words[:_MOST_SETS], len(names)) * (1 + chosen)
    ax = _axes(ax, height=min(2.4 + 0.12 * len(cells), 6))
    if cells.size:
        colours = np.array([[1, 1, 1], [0.6, 0.65, 0.7], [0.84, 0.15, 0.16]])
        ax.imshow(
            colours[cells], aspect="auto", extent=(-0.5, len(names) - 0.5, len(cells) + 0.5, 0.5)
        )
    if len(names) <= _MOST_LABELS:
        ax.set_xticks(
            range(len(names)), map(_label, names), rotation=45, ha="right", rotation_mode="anchor"
        )
    else:
        ax.set_xlabel("Attribute, by position")
    first = f"The smallest {len(cells)} of " if len(cells) < len(sets) else ""
    ax.set(ylabel="Set", title=first + counted(len(sets), "minimal discernibility set"))
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return ax


def graph(sets: Collection | Problem, reduct: Any = (), ax: Axes | None = None) -> Axes:
    """Attributes, sized by their sets and joined by those they share. A reduct's are picked out."""
    import networkx as nx

    sets = sets.sets() if isinstance(sets, Problem) else sets
    names, chosen = sets.attributes, sets._formulation.terms.mask(reduct)
    cells = unpack(sets._formulation.words[:_MOST_JOINING_SETS], len(names))
    counts = cells.sum(axis=0)
    drawn = np.sort(np.lexsort((-counts, ~chosen))[:_MOST_LABELS])
    members = cells[:, drawn].astype(float)
    shared = np.triu(members.T @ members, 1)
    network, ax = nx.from_numpy_array(shared), _axes(ax, height=4.6)
    places = nx.circular_layout(network)
    widths = [3 * weight / shared.max() for *_, weight in network.edges(data="weight")]
    nx.draw_networkx_edges(network, places, ax=ax, width=widths, edge_color="grey", alpha=0.4)
    colours = np.where(chosen[drawn], "C3", "#99a6b3").tolist()
    sizes = 30 + 200 * counts[drawn] / counts.max(initial=1)
    nx.draw_networkx_nodes(network, places, ax=ax, node_color=colours, node_size=sizes)
    for node, (x, y) in places.items():
        turn = np.degrees(np.arctan2(y, x) if x >= 0 else np.arctan2(-y, -x)) * (len(drawn) > 16)
        side = "left" if x >= 0 else "right"
        ax.text(
            1.12 * x, 1.12 * y, _label(names[drawn[node]]),
            ha=side, va="center", rotation=turn, rotation_mode="anchor", fontsize="small",
        )  # fmt: skip
    if len(drawn) < len(names) or len(cells) < len(sets):
        ax.set_title(f"{len(drawn)} of {len(names):,} attributes, in {counted(len(cells), 'set')}")
    ax.set_axis_off()
    ax.set(xlim=(-1.9, 1.9), ylim=(-1.4, 1.4), aspect="equal")
    return ax


def save(ax: Axes, path: str | os.PathLike[str]) -> None:
    """Write the axes' figure, in the format that the name ends in, and close it."""
    figure: Any = ax.figure
    try:
        with replacing(path) as draft:
            figure.savefig(draft, format=format_of(path), dpi=150)
    finally:
        plt.close(figure)


def format_of(path: str | os.PathLike[str]) -> str:
    ending = Path(path).suffix.lower()
    if ending not in (".png", ".svg", ".pdf", ".eps", ".jpg"):
        raise MinreductError(f"Can't draw to {path}. End it in .png, .svg, .pdf, .eps or .jpg.")
    return ending[1:]


def _axes(ax: Axes | None, height: float = 3.6) -> Axes:
    ax = ax or plt.subplots(figsize=(6.4, min(height, 100)), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _label(name: object) -> str:
    """Matplotlib would read dollar signs as mathematics, and hide a legend's `_name`."""
    text = shown(name)
    text = text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
    return " " * text.startswith("_") + text.replace("$", r"\$")
