"""Studies for reading, within 80 columns."""

from typing import Any

import pandas as pd

from minreduct.problem import Problem
from minreduct.report import cautions, overview
from minreduct.solvable import Solvable
from minreduct.support.display import Block, Grid, Headline, Page, joined
from minreduct.support.names import counted, listing


def records(frame: pd.DataFrame) -> list[Any]:
    """A mapping for each row, with None for a missing value."""
    flat = frame.reset_index(drop=frame.index.name is None)
    return flat.astype(object).where(flat.notna(), None).to_dict("records")


def span(lower: float, upper: float) -> str:
    """A figure that is known, or the range that it lies in."""
    return f"{upper:g}" if lower == upper else f"{lower:g}-{upper:g}"


def comparison(problem: Solvable, frame: pd.DataFrame) -> Page:
    """Of one problem."""
    rows, blocks = records(frame), list[Block]()
    found = [row for row in rows if row["size"] is not None]
    if isinstance(problem, Problem):
        formulation = problem._formulation
        blocks += [
            *cautions.small_region(formulation),
            Grid(overview.opening(formulation)),
            "",
        ]
    if found:
        least, bound = min(row["cost"] for row in found), found[0]["lower_bound"]
        what = "Least cost" if problem._formulation.terms.priced else "Minimum"
        doubt = "proved" if least == bound else "not proved in the time, so gaps are ranges"
        blocks.append(Headline(f"{what}: {span(bound, least)}, {doubt}"))
    figures = ("unpruned_size", "size", *["cost"] * problem._formulation.terms.priced)
    lines = [
        [
            row["method"],
            *(row[figure] for figure in figures),
            "" if row["gap"] is None else span(row["gap"], row["gap_max"]),
            row["seconds"],
            joined(row["attributes"] or ()),
        ]
        for row in rows
    ]
    header = ("method", "taken", "pruned", *figures[2:], "gap", "seconds", "attributes")
    return Page([*blocks, Grid(lines, header), *_notes(rows, "method")])


def comparisons(study: pd.DataFrame, summary: pd.DataFrame) -> Page:
    """Of many."""
    rows = records(study)
    sizes, posed = lengths(study), study.dropna(subset="columns")["table"].nunique()
    shares = [
        [
            row["method"], row["answered"], row["size"],
            "" if row["gap"] is None else span(round(row["gap"], 2), round(row["gap_max"], 2)),
            span(round(100 * row["optimal"]), round(100 * row["optimal_max"])) + "%",
            row["seconds"], row["no_reduct"],
        ]
        for row in records(summary)
    ]  # fmt: skip
    return Page([
        Grid(sizes.to_numpy().tolist(), sizes.columns.tolist()),
        "In brackets: before pruning. A range: the minimum was not proved.",
        "",
        Headline(f"Means over {counted(posed, 'table')}"),
        Grid(shares, ("method", "answered", "size", "gap", "optimal", "seconds", "no reduct")),
        *_notes(rows, "table", "method"),
    ])  # fmt: skip


def lengths(study: pd.DataFrame) -> pd.DataFrame:
    """A comparison as papers print it: a row for each table, and a column for each method."""
    lines: dict[Any, dict[str, Any]] = {}
    for row in records(study):
        line = lines.setdefault(row["table"], {"table": row["table"], "model": row["model"] or ""})
        if row["size"] is None:
            continue
        line["minimum"] = span(row["lower_bound"], row["cost"] - row["gap"])
        if row["method"] != "exact":
            before = f" ({row['unpruned_size']:g})" if row["unpruned_size"] > row["size"] else ""
            line[row["method"]] = f"{row['cost']:g}{before}"
    methods = [method for method in study["method"].unique() if method != "exact"]
    blank = dict.fromkeys(["table", "model", "minimum", *methods], "-")
    return pd.DataFrame([blank | line for line in lines.values()])


def sweep(frame: pd.DataFrame) -> Page:
    over = str(frame.index.name)
    done = frame.dropna(subset="size").drop(columns="note").astype(float)
    blocks: list[Block] = []
    if len(done):
        named = [(f"{value:.4g}", row) for value, row in done.iterrows()]
        lines = [
            [name, *(f"{text:>5}" for text in _figures(row)), f"{row['optimal']:6.0%}"]
            for name, row in [*named, ("mean", done.mean())]
        ]
        header = ("size", "saved", "gamma", "3-NN", "bal.", "all", "SVM", "bal.", "all")
        blocks += [
            Headline(f"Means over {span(done['folds'].min(), done['folds'].max())} folds"),
            Grid(lines, (over, *(f"{title:>5}" for title in header), "proved")),
            "",
            "saved: the reduction rate. 3-NN, SVM: held-out accuracy in percent, then the",
            "balanced accuracy, and the accuracy of all attributes. proved: folds with a",
            "proved minimum.",
            *frame.attrs.get("notes", ()),
        ]
    troubled = frame[frame["note"] != ""].groupby("note", sort=False).groups
    notes = [f"{over} {listing(values)}: {note}" for note, values in troubled.items()]
    return Page([*blocks, *[""] * bool(blocks and notes), *notes])


def _figures(row: Any) -> list[str]:
    shares = row[["knn", "knn_balanced", "knn_all", "svm", "svm_balanced", "svm_all"]]
    percents = ("-" if pd.isna(share) else f"{100 * share:.1f}" for share in shares)
    return [f"{row['size']:.1f}", f"{row['reduction']:.0%}", f"{row['gamma']:.3f}", *percents]


def _notes(rows: list[Any], *keys: str) -> list[Block]:
    """What went wrong. The exact solver's status is no news."""
    notes = []
    for row in rows:
        if row["note"] and (row.get("method") != "exact" or row["size"] is None):
            where = ", ".join(str(row[key]) for key in keys if row[key] != "exact")
            notes.append(f"{where or 'exact'}: {row['note']}")
    return ["", *notes] if notes else []
