"""The heuristics' lengths beside the minimum, over a folder of CSV tables.

Each table is posed under the model that "auto" chooses. Those that the folder's `orders.json`
ranks are also posed under dominance. That file maps each table's columns to "gain", "cost",
"none", or their labels from worst to best.
"""

import argparse
import json
import platform
from pathlib import Path

import pandas as pd

import minreduct as mr
from benchmarks.results_page import fill_in
from minreduct.models import MODELS
from minreduct.study.export import as_markdown
from minreduct.study.tabulation import span, tabulate


def dominance(ranks):
    return mr.Dominance(
        {name: rank for name, rank in ranks.items() if isinstance(rank, list)},
        decreasing=[name for name, rank in ranks.items() if rank == "cost"],
        nominal=[name for name, rank in ranks.items() if rank == "none"],
    )


def measure(folder, **limits):
    files = {path.name.split(".")[0]: path for path in sorted(folder.glob("*.csv*"))}
    studies = [mr.compare(files, **limits)]
    if (ranks := folder / "orders.json").exists():
        orders = json.loads(ranks.read_text())
        models = {name: {"model": dominance(order)} for name, order in orders.items()}
        studies.append(mr.compare({n: files[n] for n in orders}, per_table=models, **limits))
    return pd.concat(studies, ignore_index=True)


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
        parts += [f"### {model.capitalize()}\n", as_markdown(sizes)]
    failed = study[study["model"].isna()]
    parts += [f"- {row.table}: {row.note}\n" for row in failed.itertuples()]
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
