"""Time minreduct beside its peers, and check that the answers agree.

With no arguments it runs on instances/ and on generated tables. What is not at hand is skipped.
"""

import argparse
import sys
import time
from pathlib import Path

from benchmarks import results_page
from benchmarks.bench import Bench
from benchmarks.running import all_sections, run


def _existing(text):
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"there is no {text}")
    return Path(text).absolute()


def main(arguments=None):
    sections = all_sections()
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--tables", type=_existing, help="a folder with tables of manifest.tsv, for the long run")
    add("--covers", type=_existing, help="a folder with its set covers, as .hgr files")
    add("--shd", type=_existing, help="the SHD program")
    add("--scikit-rough", type=_existing, help="a Python that has scikit-rough")
    add("--only", nargs="+", choices=sections, default=sections, metavar="SECTION",
        help=", ".join(sections))  # fmt: skip
    add("--page", type=Path, help="also write each section to this page, as it ends")
    args = parser.parse_args(arguments)
    failed = []
    for name in args.only:
        started = time.perf_counter()
        bench = Bench(args.tables, args.covers, args.shd, args.scikit_rough)
        rows, skipped, failure = run(sections[name], bench)
        text = results_page.part(sections[name], rows, [skipped, failure])
        print(text if rows else f"{name}: {failure or skipped}\n", flush=True)
        if rows:
            print(f"({name} took {time.perf_counter() - started:.0f} s)\n", file=sys.stderr)
        if args.page and (rows or failure):
            results_page.save(args.page, sections, name, text)
        failed += [name] * bool(failure)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
