"""Time minreduct beside its peers, check that the answers agree, and write the tables."""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

import pandas as pd

from benchmarks import sections
from benchmarks.results_page import fill_in
from benchmarks.timing import Bench
from minreduct.study.export import as_markdown

SECTIONS = {
    section.__name__: section
    for module in pkgutil.iter_modules(sections.__path__)
    for section in import_module(f"benchmarks.sections.{module.name}").SECTIONS
}


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("tables", type=Path, help="a folder of CSV tables, the decision last")
    parser.add_argument("--covers", type=Path, help="a folder of .hgr files")
    parser.add_argument("--baselines", type=Path, help="the folder of lazy_search.py, textbook.py")
    parser.add_argument("--shd", type=Path, help="the SHD program")
    parser.add_argument("--scikit-rough", type=Path, help="a Python that has scikit-rough")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--page", type=Path, help="write between this page's marker comments")
    args = parser.parse_args()
    bench = Bench(args.tables, args.covers, args.baselines, args.shd, args.scikit_rough)
    for name in args.only:
        frame = pd.DataFrame(list(SECTIONS[name](bench)), dtype=object).fillna("")
        text = as_markdown(frame.set_index(frame.columns[0]))
        print(f"{name}\n\n{text}", flush=True)
        if args.page:
            fill_in(args.page, name, text)


if __name__ == "__main__":
    main()
