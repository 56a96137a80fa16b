"""A comparison as papers print it: a row for each table, and a column for each method."""

import re
from typing import Any

import pandas as pd

from minreduct.errors import MinreductError
from minreduct.study.scores import SCORES
from minreduct.support.names import one_of

FIGURES = {"size": "size", "gap": "gap", **SCORES, "seconds": "time"}
"""What a comparison can be tabulated or ranked by, and their titles."""
_FORMATS = {"accuracy": ".1f", "balanced_accuracy": ".1f", "roc_auc": ".3f"}
_MARKS = {
    r"\(": "In brackets: before pruning.",
    r"\*": "A star: it answered with attributes to spare.",
    r"\d-\d": "A range: the minimum was not proved.",
    "±": "±: the standard deviation over the runs.",
    r"\[": "In square brackets: how many of the runs gave a figure.",
}


def records(frame: pd.DataFrame) -> list[Any]:
    """A mapping for each row, with None for a missing value."""
    flat = frame.reset_index(drop=frame.index.name is None)
    return flat.astype(object).where(flat.notna(), None).to_dict("records")


def span(lower: float, upper: float) -> str:
    """A figure that is known, or the range that it lies in."""
    return f"{upper:g}" if lower == upper else f"{lower:g}-{upper:g}"


def posed_runs(study: pd.DataFrame) -> pd.DataFrame:
    """The rows of a comparison, of one problem or many, but for tables that could not be posed."""
    runs = study if "method" in study else study.reset_index()
    if "method" not in runs:
        raise MinreductError("This needs a frame from compare, with its column 'method'.")
    runs = runs if "table" in runs else runs.assign(table="table")
    return runs[runs["columns"].notna()] if "columns" in runs else runs


def column_for(figure: str, study: pd.DataFrame) -> str:
    """Sizes are read from `cost`, which is the size unless costs were given."""
    if one_of(figure, list(FIGURES), "figure") not in study:
        advice = " Compare with folds=5 (--folds 5)." if figure in SCORES else ""
        raise MinreductError(f"The study has no {figure}.{advice}")
    return "cost" if figure == "size" and "cost" in study else figure


def tabulate(study: pd.DataFrame, figure: str = "size") -> pd.DataFrame:
    """One figure of a comparison as text, with a row for each table and a column for each method.

    Runs that differ show as their mean ± standard deviation, and then, if some gave no figure, how
    many did. A size in brackets is that before pruning; a star marks an answer with attributes to
    spare. A range means that the minimum was not proved.

    Parameters
    ----------
    study : DataFrame
        From `compare`.
    figure : {"size", "gap", "accuracy", "balanced_accuracy", "roc_auc", "seconds"}
        Accuracies are in percent.

    Examples
    --------
    >>> import minreduct as mr
    >>> chain = mr.Collection([["a", "b"], ["b", "c"]])
    >>> study = mr.compare({"chain": chain}, {"mine": lambda _: ["a", "c"]})
    >>> mr.tabulate(study)[["table", "minimum", "mine"]]
       table minimum mine
    0  chain       1    2
    """
    column, runs = column_for(figure, study), posed_runs(study)
    methods = list(runs["method"].unique())
    lines = []
    for table, own in runs.groupby("table", sort=False):
        line, found = {"table": table}, own.dropna(subset=column)
        if figure == "size":
            line |= {"model": own["model"].fillna("").iloc[0] if "model" in own else ""}
            least = (found["cost"] - found["gap"]).min()
            line |= {"minimum": span(found["lower_bound"].max(), least) if len(found) else "-"}
        elif figure in SCORES:
            line |= {"all attributes": _means(found[f"{figure}_all"][:1], figure)}
        for method in methods:
            if method != "exact" or figure not in ("size", "gap"):
                title = f"{method} (method)" if method in line else method
                line[title] = _cell(own[own["method"] == method], column)
        lines.append(line)
    frame = pd.DataFrame(lines, columns=None if lines else ["table"])
    frame.attrs = study.attrs
    return frame


def legend(table: pd.DataFrame) -> list[str]:
    """What the marks in a frame from `tabulate` mean, of those that it has."""
    text = " ".join(map(str, table.iloc[:, 1:].to_numpy().ravel()))
    return [meaning for mark, meaning in _MARKS.items() if re.search(mark, text)]


def _cell(runs: pd.DataFrame, column: str) -> str:
    found = runs.dropna(subset=column)
    if found.empty:
        return "-"
    text = _means(found[column], column)
    if column == "gap" and (found["gap"] < found["gap_max"]).any():
        text = span(round(found["gap"].mean(), 2), round(found["gap_max"].mean(), 2))
    if column == "cost" and (found["unpruned_size"] > found["size"]).any():
        text += f" ({found['unpruned_size'].mean():g})"
    if column == "cost" and (found["pruned_size"] < found["size"]).any():
        text += "*"
    return text if len(found) == len(runs) else f"{text} [{len(found)}/{len(runs)}]"


def _means(values: "pd.Series[Any]", column: str) -> str:
    numbers = values.astype(float) * (100 if column.endswith("accuracy") else 1)
    if numbers.empty:
        return "-"
    mean = numbers.mean()
    if column == "seconds":
        return f"{mean:.{4 if mean < 0.01 else 3 if mean < 1 else 2 if mean < 10 else 1}f}"
    if numbers.nunique() == 1:
        return format(mean, _FORMATS.get(column, "g"))
    form = _FORMATS.get(column, ".1f")
    return f"{mean:{form}} ± {numbers.std():{form}}"
