"""Running the other tools. Each returns (seconds, answer), or (None, None) if it is not given."""

import json
import multiprocessing
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import fastest, wall

ABSENT = (None, None)

# scikit-rough needs NumPy 1, so it runs under an interpreter of its own.
_GREEDY = """
import json, resource, sys, time
import numpy as np
from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic as greedy
from skrough.disorder_measures import conflicts_count

resource.setrlimit(resource.RLIMIT_AS, (12 << 30, 12 << 30))
codes, runs = np.load(sys.argv[1]), []
while len(runs) < 2 or (len(runs) < 26 and sum(runs[1:]) < 1):
    started = time.perf_counter()
    try:
        (reduct,) = greedy(codes[:, :-1], codes[:, -1], conflicts_count, epsilon=0, seed=0)
    except MemoryError:
        sys.exit(print(json.dumps([None, "out of 12 GiB of memory"])))
    runs.append(time.perf_counter() - started)
print(json.dumps([min(runs), len(reduct.attrs)]))
"""


def _output(*command, stderr=None):
    return subprocess.check_output(list(map(str, command)), text=True, stderr=stderr)


def scikit_rough(bench, codes):
    if bench.scikit_rough is None:
        bench.skipped.append("scikit-rough")
        return ABSENT
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder, "codes.npy"), codes)
        return json.loads(_output(bench.scikit_rough, "-c", _GREEDY, file))


def shd(bench, collection, listed):
    """The faster of SHD's two algorithms, counting or writing every minimal hitting set."""
    if bench.shd is None:
        bench.skipped.append("SHD")
        return ABSENT
    with tempfile.TemporaryDirectory() as folder:
        rows = (np.flatnonzero(row) for row in collection.to_frame().to_numpy())
        (file := Path(folder, "sets")).write_text(
            "".join(f"{' '.join(map(str, r))}\n" for r in rows)
        )
        out = [Path(folder, "out")] * listed
        seconds, text = min(
            fastest(
                lambda mode=mode: wall(
                    lambda: _output(bench.shd, mode, file, *out, stderr=subprocess.DEVNULL)
                ),
                runs=3,
            )
            for mode in ("0", "D")
        )
    return seconds, int(re.search(r"^\d+$", text, re.MULTILINE).group())


def _hitman(sets):
    from pysat.examples.hitman import Hitman

    return fastest(lambda: wall(lambda: len(Hitman(bootstrap_with=sets, htype="sorted").get())))


def hitman(bench, collection, limit):
    """PySAT's Hitman on ready-made sets. Past the limit, that is the time, and the size is None."""
    if not bench.has("pysat"):
        return ABSENT
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(_hitman, [[[1]]])
        try:
            return pool.apply_async(_hitman, [list(collection)]).get(limit)
        except multiprocessing.TimeoutError:
            return limit, None
