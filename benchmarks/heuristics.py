"""The heuristics' lengths beside the minimum, over a folder of CSV tables.

Each table is posed under the model that "auto" chooses, except that measurements are not cut: they
get the neighborhood model, as in the papers. Tables that the folder's `orders.json` ranks are also
posed under dominance. That file maps each table's columns to "gain", "cost", "none", or their
labels from worst to best.
"""

import argparse
import json
import platform
import sys
from pathlib import Path

import pandas as pd

import minreduct as mr
from benchmarks.results_page import fill_in
from minreduct.methods.solving import METHODS
from minreduct.models import MODELS
from minreduct.study.export import as_markdown
from minreduct.study.tabulation import span, tabulate


def dominance(ranks):
    return mr.Dominance(
        {name: rank for name, rank in ranks.items() if isinstance(rank, list)},
        decreasing=[name for name, rank in ranks.items() if rank == "cost"],
        nominal=[name for name, rank in ranks.items() if rank == "none"],
    )


def uncut(path):
    problem = mr.Problem(path)
    if problem.cuts or problem.set_aside:
        return mr.Problem(problem.table, mr.Neighborhood("auto"))
    return problem


def measure(folder, **limits):
    files = {path.name.split(".")[0]: path for path in sorted(folder.glob("*.csv*"))}
    studies = [mr.compare(files, METHODS, load=uncut, **limits)]
    if (ranks := folder / "orders.json").exists():
        orders = json.loads(ranks.read_text())
        models = {name: {"model": dominance(order)} for name, order in orders.items()}
        ranked = {name: files[name] for name in orders}
        studies.append(mr.compare(ranked, METHODS, per_table=models, **limits))
    study = pd.concat(studies, ignore_index=True)
    for row in study[study["model"].isna()].itertuples():
        print(f"Skipped {row.table}: {row.note}", file=sys.stderr)
    return study


def written(study, seconds, jobs):
    studies = {model: study[study["model"] == model] for model in MODELS}
    studies = {model: part for model, part in studies.items() if len(part)}
    summary = pd.concat({m: mr.summarize(part) for m, part in studies.items()}, names=["model"])
    shares = (100 * summary[["optimal", "optimal_max"]]).round()
    gaps = summary[["gap", "gap_max"]].round(2)
    overview = summary[["answered"]].assign(
        gap=[span(*pair) if pair[0] >= 0 else "-" for pair in gaps.to_numpy()],
        optimal=[f"{span(*pair)}%" for pair in shares.to_numpy()],
    )
    parts = [
        f"Measured with {seconds:g} s for each table, `n_jobs={jobs}`, on "
        f"{platform.system()} {platform.machine()} with Python {platform.python_version()}.\n",
        as_markdown(overview.rename(columns={"gap": "mean gap"})),
    ]
    for model, part in studies.items():
        shapes = part.groupby("table")[["rows", "columns"]].first()
        sizes = shapes.join(tabulate(part).set_index("table").drop(columns="model"))
        parts += [f"## {model.capitalize()}\n", as_markdown(sizes)]
    return "\n".join(parts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--time-limit", type=float, default=10, help="seconds for each table")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--page", type=Path, help="write between this page's marker comments")
    args = parser.parse_args()
    study = measure(args.folder, time_limit=args.time_limit, n_jobs=args.jobs)
    text = written(study, args.time_limit, args.jobs)
    if args.page is None:
        print(text)
        return
    fill_in(args.page, "measured", text)


if __name__ == "__main__":
    main()
