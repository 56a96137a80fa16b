"""Studies for reading, within 80 columns."""

from typing import Any

import pandas as pd

from minreduct.problem import Problem
from minreduct.report import cautions, overview
from minreduct.solvable import Solvable
from minreduct.study.many_tables import summarize
from minreduct.study.ranking import can_rank, rank
from minreduct.study.tabulation import FIGURES, legend, posed_runs, records, span, tabulate
from minreduct.support.display import Block, Grid, Headline, Page, joined
from minreduct.support.names import counted, listing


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
    header = ("method", "taken", "size", *figures[2:], "gap", "seconds", "attributes")
    return Page([*blocks, Grid(lines, header), *_notes(rows, "method")])


def comparisons(study: pd.DataFrame) -> Page:
    """Of many."""
    runs, blocks = posed_runs(study), list[Block]()
    if len(runs):
        scored = [figure for figure in ("accuracy", "balanced_accuracy") if has(study, figure)]
        sizes = tabulate(study)
        blocks += [_grid(sizes), *filter(None, [" ".join(legend(sizes))])]
        for figure in scored:
            title = Headline(f"Held-out {FIGURES[figure]}, in percent")
            blocks += ["", title, _grid(tabulate(study, figure))]
        blocks += study.attrs.get("notes", ())
        title = Headline(f"Means over {counted(runs['table'].nunique(), 'table')}")
        blocks += ["", title, _grid(means(study))]
        for figure in ("size", *scored[:1]):
            if can_rank(study, figure):
                blocks += ["", *rank(study, figure).page().blocks]
    return Page([*blocks, *_notes(records(study), "table", "method")])


def has(study: pd.DataFrame, figure: str) -> bool:
    return figure in study and bool(study[figure].notna().any())


def means(study: pd.DataFrame) -> pd.DataFrame:
    """`summarize` as text."""
    lines = []
    for row in records(summarize(study)):
        answered = row["size"] is not None
        line = {
            "method": row["method"],
            "answered": row["answered"],
            "size": f"{row['size']:.2f}" if answered else "-",
            "gap": span(round(row["gap"], 2), round(row["gap_max"], 2)) if answered else "-",
            "optimal": span(round(100 * row["optimal"]), round(100 * row["optimal_max"])) + "%",
        }
        if has(study, "accuracy"):
            line["accuracy"] = "-" if row["accuracy"] is None else f"{row['accuracy']:.1%}"
        line["seconds"] = "-" if row["seconds"] is None else f"{row['seconds']:.3f}"
        lines.append(line | {"no reduct": row["no_reduct"]})
    return pd.DataFrame(lines)


def _grid(frame: pd.DataFrame) -> Grid:
    return Grid(frame.to_numpy(object).tolist(), frame.columns.tolist())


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
        fewest, most = done["folds"].min(), done["folds"].max()
        header = ("size", "saved", "gamma", "3-NN", "bal.", "all", "SVM", "bal.", "all")
        blocks += [
            Headline(f"Means over {span(fewest, most)} fold{'s' * bool(most > 1)}"),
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
    """What went wrong, once for all the runs of a method. The exact solver's status is no news."""
    notes: dict[str, list[str]] = {}
    for row in rows:
        routine = row["method"] == "exact" and row["size"] is not None and ";" not in row["note"]
        if row["note"] and not routine:
            where = ", ".join(str(row[key]) for key in keys if row[key] != "exact")
            notes.setdefault(where or "exact", []).append(row["note"])
    lines = [
        f"{where}: {first}" + f" (and notes on {counted(len(more), 'more run')})" * bool(more)
        for where, (first, *more) in notes.items()
    ]
    return ["", *lines] if lines else []
