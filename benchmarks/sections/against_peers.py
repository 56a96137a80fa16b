"""Beside tools that a reader can get, and beside our own baselines."""

import statistics

import numpy as np
import pandas as pd

import minreduct as mr
from benchmarks import peers
from benchmarks.baselines import lazy_search
from benchmarks.baselines import textbook as pipeline
from benchmarks.timing import agree, duration, lead, timed, times
from instances.planted import planted_table

LONG = ["letter", "satimage", "optdigits", "shuttle", "connect4", "kddcup", "poker"]
# Every table that was a target while the code was made fast. Digits is a part of optdigits.
TUNED = {*LONG, "splice", "promoters", "mushroom", "chess", "digits"}
TUNED |= {"dermatology-complete", "lung-cancer-complete"}
HITMAN_LIMIT = 10


def classical(frame):
    return mr.Problem(frame, "classical")


def _tables(bench, *names):
    """The first cells of each table's row, and the table. A planted one always comes last."""
    for name, frame in bench.frames(*names):
        yield {"table": name, "tuned to": "yes" if name in TUNED else "no"}, frame
    yield {"table": "planted, 300 x 20", "tuned to": "no"}, planted_table(300, 20, 4)[0]


def hitman(bench):
    """Exact, beside PySAT's Hitman.

    Hitman is given the minimal sets ready-made, and 10 s. It cannot start from a table, so the last
    ratio charges us alone with finding the sets. Where they are few, our presolve and start cost
    more than its whole search.
    """
    untuned = ["soybean", "vehicle", "credit-g", "spambase", "pendigits", "colon-discrete", "wine"]
    for row, frame in _tables(bench, "letter", "satimage", "connect4", "promoters", *untuned):
        ours, best = timed(lambda frame=frame: classical(frame).solve(), budget=0.3)
        sets = classical(frame).sets()
        from_sets, also = timed(sets.solve, budget=0.3)
        theirs, size = peers.hitman(bench, sets, HITMAN_LIMIT)
        agree(row["table"], best.size, also.size, size or best.size)
        over = "over " if theirs and not size else ""
        yield row | {
            "sets": f"{len(sets):,}",
            "minreduct, from the table": duration(ours),
            "minreduct, from the sets": duration(from_sets),
            "Hitman, from the sets": over + duration(theirs),
            "ratio, both from the sets": over + lead(theirs, from_sets),
            "ratio, we from the table": over + lead(theirs, ours),
        }


def greedy(bench):
    """Heuristics, beside scikit-rough.

    Both start from an array of whole-number codes, and prune. Lengths are in brackets. Its greedy
    search counts conflicts, with `epsilon=0`.
    """
    tuned = ["mushroom", "chess", "splice", "letter", "satimage", "connect4", "digits"]
    untuned = ["soybean", "vote", "credit-g", "vehicle", "pendigits", "ticdata"]
    for row, frame in _tables(bench, *tuned, *untuned):
        codes = np.column_stack([pd.factorize(cells)[0] for _, cells in frame.items()])
        theirs, size = peers.scikit_rough(bench, codes)
        row["scikit-rough"] = f"{duration(theirs)} ({size})" if size else "-"
        for method in "significance", "frequency":
            ours, found = timed(lambda c=codes, m=method: classical(c).solve(m), budget=0.3)
            longer = ", longer" if theirs and found.size > size else ""
            row[method] = f"{duration(ours)} ({found.size}{longer})"
            row[f"{method} ratio"] = lead(theirs, ours)
        yield row


def counting(bench):
    """All reducts, beside SHD.

    Both start from the minimal sets. SHD is Murakami and Uno's program, in C on one thread. Its
    time is its whole process, with the faster of its two algorithms. To list, it writes a file, and
    we make a Python tuple of names for each reduct.
    """
    tuned = ["dermatology-complete", "lung-cancer-complete"]
    for row, frame in _tables(bench, *tuned, "credit-g", "soybean", "sponge", "audiology"):
        sets = classical(frame).sets()
        for work, listed in ("count", False), ("list", True):
            run = (lambda s=sets: sum(1 for _ in s.reducts())) if listed else sets.count_reducts
            ours, count = timed(run, budget=0.5)
            theirs, their_count = peers.shd(bench, sets, listed)
            agree(row["table"], count, their_count or count)
            yield row | {
                "work": work,
                "reducts": f"{count:,}",
                "minreduct": duration(ours),
                "SHD": duration(theirs),
                "ratio": lead(theirs, ours),
            }


def _beside_lazy_search(name, frame):
    lazy_search.minimum_size(pd.DataFrame([[0, 0], [1, 1]]))  # compiles it
    ours, best = timed(lambda: classical(frame).solve(), budget=0.5)
    theirs, size = timed(lambda: lazy_search.minimum_size(frame), budget=0.5)
    agree(name, (True, size), (best.optimal, best.size))
    row = {"minimum": size, "minreduct": duration(ours), "lazy search": duration(theirs)}
    return row | {"ratio": lead(theirs, ours)}, theirs / ours


def exact(bench):
    """Exact, beside our own lazy search.

    `baselines/lazy_search.py` is a single-threaded Numba sketch of the same idea, sets on demand
    inside the search. It is no published tool. Its time includes encoding the frame, as ours does.
    """
    untuned = ["fars", "waveform", "spambase", "pendigits", "soybean", "vehicle", "breast-cancer"]
    ratios = {}
    for row, frame in _tables(bench, *LONG, "mushroom", "chess", "digits", *untuned):
        cells, ratio = _beside_lazy_search(row["table"], frame)
        ratios.setdefault(row["tuned to"], []).append(ratio)
        yield row | cells
    for tuned, some in ratios.items():
        mean = times(statistics.geometric_mean(some), 1)
        yield {"table": "geometric mean", "tuned to": tuned, "ratio": mean}


def splice(bench):
    """A long proof, beside our own lazy search.

    The search was tuned to this table. The order of its columns changes how lucky a search is.
    """
    frame = bench.frame("splice")
    shuffled = frame.iloc[:, [*np.random.default_rng(1).permutation(60), -1]]
    for name, ordered in ("splice", frame), ("splice, columns shuffled", shuffled):
        yield {"table": name} | _beside_lazy_search(name, ordered)[0]


def textbook(bench):
    """Beside the published pipeline.

    `baselines/textbook.py`, our own program, compares all pairs in NumPy, absorbs, and solves one
    0-1 program in CP-SAT.
    """
    pipeline.minimum_size([[0]])  # imports the solver
    for row, frame in _tables(bench, "mushroom", "promoters", "pendigits", "soybean", "wine"):
        solving, best = timed(lambda frame=frame: classical(frame).solve(), budget=0.3)
        listing, sets = timed(lambda frame=frame: classical(frame).sets(), budget=0.3)
        building, their_sets = timed(lambda frame=frame: pipeline.minimal_sets(frame), runs=3)
        covering, size = timed(lambda sets=their_sets: pipeline.minimum_size(sets), runs=3)
        agree(row["table"], (best.size, len(sets)), (size, len(their_sets)))
        yield row | {
            "solve()": duration(solving),
            "textbook": duration(building + covering),
            "ratio": lead(building + covering, solving),
            "sets()": duration(listing),
            "its sets alone": duration(building),
            "ratio for sets": lead(building, listing),
        }


SECTIONS = [hitman, greedy, counting, exact, splice, textbook]
