"""What all pictures share: axes, labels that stay text, and saving."""

import os
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from minreduct.errors import MinreductError
from minreduct.support.display import shown
from minreduct.support.saving import replacing

WIDTH = 6.4
"""Inches: Matplotlib's default."""
MOST_LABELS, _LONGEST_LABEL = 40, 28
"""What stays legible at that width."""
PICKED, PLAIN = "#d62728", "#99a6b3"


def save(ax: Axes, path: str | os.PathLike[str]) -> None:
    """Write the axes' figure, in the format that the name ends in, and close it.

    Parameters
    ----------
    ax : Axes
    path : path
        Ending in `.png`, `.svg`, `.pdf`, `.eps` or `.jpg`.

    Examples
    --------
    >>> import minreduct as mr, tempfile
    >>> ax = mr.plot.matrix(mr.Collection([["a", "b"], ["b", "c"]]))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     mr.plot.save(ax, f"{folder}/sets.png")
    """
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


def axes(ax: Axes | None, height: float = 3.6) -> Axes:
    ax = ax or plt.subplots(figsize=(WIDTH, min(height, 100)), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def label(name: object) -> str:
    """Matplotlib would read dollar signs as mathematics, and hide a legend's `_name`."""
    text = shown(name)
    text = text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
    return " " * text.startswith("_") + text.replace("$", r"\$")
