"""Pictures. Each function draws on `ax`, or on a new figure, and returns the axes."""

from minreduct.plot.canvas import format_of, save
from minreduct.plot.curves import bounds, frontier, sweep
from minreduct.plot.incidence import attributes, graph, matrix
from minreduct.plot.standings import lengths, ranks

__all__ = [
    "attributes", "bounds", "format_of", "frontier", "graph", "lengths", "matrix", "ranks", "save",
    "sweep",
]  # fmt: skip
