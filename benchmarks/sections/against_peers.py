"""The sections that time us beside another tool. Each yields the rows of its table."""

import statistics
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import minreduct as mr
from benchmarks import peers
from benchmarks.timing import agree, duration, timed, times

LONG_TABLES = ["letter", "satimage", "optdigits", "shuttle", "connect4", "kddcup", "poker"]
OTHER_TABLES = ["mushroom", "chess", "fars", "waveform", "spambase", "pendigits"]
HITMAN_LIMIT = 30


def classical(frame):
    return mr.Problem(frame, "classical")


def _beside_lazy_search(bench, name, frame, path):
    ours, best = timed(lambda: classical(frame).solve())
    theirs, report = peers.baseline(bench, "lazy_search.py", path)
    agree(name, (True, best.size), (best.optimal, report["size"] if report else best.size))
    row = {"table": name, "minimum": best.size, "minreduct": duration(ours)}
    return row | {"lazy_search.py": duration(theirs), "ratio": times(theirs, ours)}, theirs, ours


def exact(bench):
    for names, label in (LONG_TABLES, "these seven"), (OTHER_TABLES, "these six"):
        ratios = []
        for name in names:
            row, theirs, ours = _beside_lazy_search(
                bench, name, bench.frame(name), bench.path(name)
            )
            ratios += [theirs / ours] if theirs else []
            yield row
        if ratios:
            mean = times(statistics.geometric_mean(ratios), 1)
            yield {"table": f"geometric mean of {label}", "ratio": mean}


def splice(bench):
    frame = bench.frame("splice")
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(4):
            order = np.random.default_rng(seed).permutation(60) if seed else np.arange(60)
            shuffled = frame.iloc[:, [*order, -1]]
            shuffled.to_csv(path := Path(folder, "splice.csv"), index=False)
            name = f"splice, column shuffle {seed}" if seed else "splice"
            yield _beside_lazy_search(bench, name, shuffled, path)[0]


def textbook(bench):
    for name in "mushroom", "letter", "promoters":
        frame = bench.frame(name)
        solving, best = timed(lambda frame=frame: classical(frame).solve())
        listing, sets = timed(lambda frame=frame: classical(frame).sets())
        theirs, report = peers.baseline(bench, "textbook.py", bench.path(name))
        if report:
            agree(name, (best.size, len(sets)), (report["size"], report["sets"]))
        building = report and report["build_seconds"]
        yield {
            "table": name,
            "solve()": duration(solving),
            "textbook.py": duration(theirs),
            "ratio": times(theirs, solving),
            "sets()": duration(listing),
            "its sets alone": duration(building),
            "ratio for sets": times(building, listing),
        }


def hitman(bench):
    for name in [*LONG_TABLES, "promoters"]:
        frame = bench.frame(name)
        ours, best = timed(lambda frame=frame: classical(frame).solve())
        row = {"table": name, "minreduct, from the table": duration(ours)}
        try:
            sets = classical(frame).sets()
        except mr.LimitError:
            yield row | {"sets": "over 500,000"}
            continue
        from_sets, also = timed(sets.solve)
        theirs, size = peers.hitman(sets, HITMAN_LIMIT)
        agree(name, best.size, also.size, size or best.size)
        over = "" if size else "over "
        yield row | {
            "sets": f"{len(sets):,}",
            "minreduct, from the sets": duration(from_sets),
            "Hitman, from the sets": over + duration(theirs),
            "ratio, both from the sets": over + times(theirs, from_sets),
            "ratio, we from the table": over + times(theirs, ours),
        }


def greedy(bench):
    for name in "mushroom", "chess", "promoters", "splice", *LONG_TABLES:
        codes = np.column_stack([pd.factorize(cells)[0] for _, cells in bench.frame(name).items()])
        theirs, size = peers.scikit_rough(bench, codes)
        row = {"table": name, "scikit-rough": f"{duration(theirs)} ({size})" if size else "-"}
        for method in "significance", "frequency":
            ours, found = timed(lambda c=codes, method=method: classical(c).solve(method))
            row[method] = f"{duration(ours)} ({found.size})"
            row[f"{method} ratio"] = times(theirs, ours)
        yield row


def counting(bench):
    for name in "dermatology-complete", "lung-cancer-complete":
        sets = classical(bench.frame(name)).sets()
        for work, listed in ("count", False), ("list", True):
            run = (lambda s=sets: sum(1 for _ in s.reducts())) if listed else sets.count_reducts
            ours, count = timed(run)
            theirs, their_count = peers.shd(bench, sets, listed)
            agree(name, count, their_count or count)
            yield {
                "table": name,
                "work": work,
                "reducts": f"{count:,}",
                "minreduct": duration(ours),
                "SHD": duration(theirs),
                "ratio": times(theirs, ours),
            }


SECTIONS = [exact, splice, textbook, hitman, greedy, counting]
