"""Validation and sweeps: how promptly they end."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import duration, wall

LIMIT = 2


def study_limits(bench):
    """Studies at their time limit.

    Whole commands, from the interpreter's start to its exit, with `--time-limit 2`, on 40,000 rows
    of 8 normal columns whose class is the noisy sign of a sum of two. The classifiers alone would
    take far longer. Each command should end within a second of the limit.
    """
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40_000, 8)).round(3)).add_prefix("x")
    frame["class"] = frame["x0"] + frame["x1"] + rng.normal(size=len(frame)) > 0
    commands = ["solve --validate", "sweep", "check x0,x1 --validate", "frontier --validate"]
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "noisy.csv"), index=False)
        for command in commands if bench.full else commands[:2]:
            name, *options = command.split()
            line = [
                sys.executable,
                "-m",
                "minreduct",
                name,
                path,
                *options,
                f"--time-limit={LIMIT}",
            ]
            run = partial(subprocess.run, line, check=True, capture_output=True)
            seconds = min(wall(run)[0] for _ in range(2))  # the first may have to compile
            yield {"command": command, "limit": duration(LIMIT), "ended after": duration(seconds)}


SECTIONS = [study_limits]
