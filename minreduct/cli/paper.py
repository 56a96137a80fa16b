"""`compare --paper`: every table and diagram of a comparison, and a document that shows them."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from minreduct import plot
from minreduct.study.export import export
from minreduct.study.latex import escaped
from minreduct.study.ranking import can_rank, rank
from minreduct.study.summaries import has, means
from minreduct.study.tabulation import FIGURES, legend, tabulate
from minreduct.support.saving import replacing

_PREFIX = "minreduct-"
"""Keeps these files apart from the user's own."""
_CAPTIONS = {
    "size": "Length of each method's answer, beside the minimum",
    "gap": "Gap to the minimum",
    "accuracy": "Held-out accuracy, in percent",
    "balanced_accuracy": "Held-out balanced accuracy, in percent",
    "roc_auc": "Held-out ROC AUC",
    "seconds": "Time, in seconds",
}
_START = r"""\documentclass{article}
\usepackage{graphicx}
\setlength{\parindent}{0pt}
\begin{document}
"""


def write_paper(study: pd.DataFrame, folder: Path) -> Path:
    """Returns the document's path."""
    folder.mkdir(exist_ok=True)
    export(study, folder / f"{_PREFIX}runs.csv")
    text = _START + "\n\n".join(_sections(study, folder)) + "\n\\end{document}\n"
    with replacing(path := folder / f"{_PREFIX}results.tex") as draft:
        draft.write_text(text, encoding="utf-8")
    return path


def _sections(study: pd.DataFrame, folder: Path) -> Iterator[str]:
    def table(name: str, frame: pd.DataFrame, *remarks: str) -> str:
        export(frame, folder / f"{_PREFIX}{name}.tex")
        return rf"\input{{{_PREFIX}{name}}}\par\smallskip " + escaped(" ".join(remarks))

    yield r"\subsection*{Means over the tables}"
    yield table("means", means(study), *study.attrs.get("notes", ()))
    for figure in (figure for figure in FIGURES if has(study, figure)):
        name, cells = figure.replace("_", "-"), tabulate(study, figure)
        yield rf"\subsection*{{{_CAPTIONS[figure]}}}"
        yield table(name, cells, *legend(cells))
        if figure != "gap" and can_rank(study, figure):  # gaps rank as sizes do
            ranking, picture = rank(study, figure), f"{_PREFIX}{name}-ranks.pdf"
            plot.save(plot.ranks(ranking), folder / picture)
            yield rf"\medskip\includegraphics[width=\linewidth]{{{picture}}}"
            yield table(f"{name}-tests", ranking.tests(), ranking.verdict)
