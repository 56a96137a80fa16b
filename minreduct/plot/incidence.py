"""Pictures of which attributes the discernibility sets, and the minimum reducts, hold."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from minreduct.collection import Collection
from minreduct.errors import MinreductError
from minreduct.plot.canvas import MOST_LABELS, PICKED, PLAIN, axes, label
from minreduct.problem import Problem
from minreduct.solvable import Solvable
from minreduct.support.bits import unpack
from minreduct.support.names import counted

_MOST_SETS = 400
"""Rows of the matrix, so that each is at least a pixel high."""
_MOST_JOINING_SETS = 20_000
"""Sets behind the graph. A chosen figure, which bounds its memory."""


def attributes(
    problem: Solvable, ax: Axes | None = None, *, limit: int = 10_000, time_limit: float = 60
) -> Axes:
    """The share of the minimum reducts that hold each attribute.

    Parameters
    ----------
    problem : Problem or Collection
    ax : Axes, optional
    limit, time_limit
        How many minimum reducts to list at most, and for how many seconds.

    Examples
    --------
    >>> import minreduct as mr
    >>> sets = mr.Collection([["a", "b"]])
    >>> mr.plot.attributes(sets).get_xlabel()
    'Share of 2 minimum reducts'
    """
    minima = problem.reducts(minimum=True, limit=limit, time_limit=time_limit)
    counts = minima.attribute_counts()
    if not (total := counts.attrs["total"]):
        raise MinreductError("No minimum was proved in time. Raise the time limit.")
    used = counts[counts > 0].sort_values(ascending=False, kind="stable")
    top = used[:MOST_LABELS]
    ax = axes(ax, height=1.3 + 0.22 * len(top))
    ax.barh(range(len(top)), top / total)
    ax.set_yticks(range(len(top)), map(label, top.index))
    which = "the first " if minima.cut_short else ""
    ax.set(xlim=(0, 1), ylim=(len(top) - 0.4, -0.6))
    ax.set_xlabel(f"Share of {which}{counted(total, 'minimum reduct')}")
    if len(top) < len(used):
        ax.set_title(f"The commonest {len(top)} of {len(used):,} attributes")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return ax


def matrix(sets: Collection | Problem, reduct: Any = (), ax: Axes | None = None) -> Axes:
    """The collection, one row for each set. A reduct's columns are picked out.

    Parameters
    ----------
    sets : Collection or Problem
    reduct : names or Reduct, optional
    ax : Axes, optional

    Examples
    --------
    >>> import minreduct as mr
    >>> sets = mr.Collection([["a", "b"], ["b", "c"]])
    >>> mr.plot.matrix(sets, ["b"]).get_title()
    '2 minimal discernibility sets'
    """
    sets = sets.sets() if isinstance(sets, Problem) else sets
    names, chosen = sets.attributes, sets._formulation.terms.mask(reduct)
    cells = unpack(sets._formulation.words[:_MOST_SETS], len(names)) * (1 + chosen)
    ax = axes(ax, height=min(2.4 + 0.12 * len(cells), 6))
    if cells.size:
        colours = np.array([to_rgb(colour) for colour in ("white", PLAIN, PICKED)])
        ax.imshow(
            colours[cells], aspect="auto", extent=(-0.5, len(names) - 0.5, len(cells) + 0.5, 0.5)
        )
    if len(names) <= MOST_LABELS:
        ax.set_xticks(
            range(len(names)), map(label, names), rotation=45, ha="right", rotation_mode="anchor"
        )
    else:
        ax.set_xlabel("Attribute, by position")
    first = f"The smallest {len(cells)} of " if len(cells) < len(sets) else ""
    ax.set(ylabel="Set", title=first + counted(len(sets), "minimal discernibility set"))
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    keys = [Patch(color=PLAIN, label="in the set")]
    keys += [Patch(color=PICKED, label="in the set\nand the reduct")] * bool(chosen.any())
    ax.legend(
        handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small"
    )
    return ax


def graph(sets: Collection | Problem, reduct: Any = (), ax: Axes | None = None) -> Axes:
    """Attributes, sized by their sets and joined by those they share. A reduct's are picked out.

    Parameters
    ----------
    sets : Collection or Problem
    reduct : names or Reduct, optional
    ax : Axes, optional

    Examples
    --------
    >>> import minreduct as mr
    >>> sets = mr.Collection([["a", "b"], ["b", "c"]])
    >>> ax = mr.plot.graph(sets, ["b"])
    >>> ax.get_legend().get_texts()[0].get_text()
    'in the reduct'
    """
    import networkx as nx

    sets = sets.sets() if isinstance(sets, Problem) else sets
    names, chosen = sets.attributes, sets._formulation.terms.mask(reduct)
    cells = unpack(sets._formulation.words[:_MOST_JOINING_SETS], len(names))
    counts = cells.sum(axis=0)
    drawn = np.sort(np.lexsort((-counts, ~chosen))[:MOST_LABELS])
    members = cells[:, drawn].astype(float)
    shared = np.triu(members.T @ members, 1)
    network, ax = nx.from_numpy_array(shared), axes(ax, height=5 if len(drawn) <= 16 else 6.8)
    places = nx.circular_layout(network)
    widths = [3 * weight / shared.max() for *_, weight in network.edges(data="weight")]
    nx.draw_networkx_edges(network, places, ax=ax, width=widths, edge_color="grey", alpha=0.4)
    colours = np.where(chosen[drawn], PICKED, PLAIN).tolist()
    sizes = 30 + 200 * counts[drawn] / counts.max(initial=1)
    nx.draw_networkx_nodes(network, places, ax=ax, node_color=colours, node_size=sizes)
    for node, (x, y) in places.items():
        turn = np.degrees(np.arctan2(y, x) if x >= 0 else np.arctan2(-y, -x)) * (len(drawn) > 16)
        side = "left" if x >= 0 else "right"
        ax.text(
            1.12 * x, 1.12 * y, label(names[drawn[node]]),
            ha=side, va="center", rotation=turn, rotation_mode="anchor", fontsize="small",
        )  # fmt: skip
    if len(drawn) < len(names) or len(cells) < len(sets):
        ax.set_title(f"{len(drawn)} of {len(names):,} attributes, in {counted(len(cells), 'set')}")
    dot: dict[str, Any] = {"marker": "o", "linestyle": ""}
    keys = [Line2D([], [], color=PICKED, label="in the reduct", **dot)] * bool(chosen.any()) + [
        Line2D([], [], color=PLAIN, label="larger: in more sets", **dot),
        Line2D([], [], color="grey", alpha=0.4, label="thicker: more sets shared"),
    ]
    ax.legend(
        handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False,
        fontsize="small",
    )  # fmt: skip
    ax.set_axis_off()
    reach = 2.4 if len(drawn) > 16 else 1.4  # labels then point outwards
    ax.set(xlim=(-max(reach, 1.9), max(reach, 1.9)), ylim=(-reach, reach), aspect="equal")
    return ax
