"""Making rules from noisy tables, and predicting by them."""

import numpy as np
import pandas as pd

import minreduct as mr
from benchmarks.timing import duration, timed, times


def _noisy(rows, levels):
    rng = np.random.default_rng(rows)
    cells = rng.integers(levels, size=(rows, 10)) if levels else rng.random((rows, 10))
    classes = (cells[:, 0] >= (levels or 1) / 2) ^ (rng.random(rows) < 0.2)
    return pd.DataFrame(cells).add_prefix("a").assign(decision=np.where(classes, "yes", "no"))


def noisy_rules(bench):
    """Rules on 20% wrong labels.

    Ten columns, of which one decides by a threshold. Rules are made over all that the model keeps,
    and the time includes posing the problem. A named model gives certain rules, which must account
    for every wrong label. The target is 2 s at 100,000 rows.
    """
    for cells, levels, model, confidence in (
        ("floats", None, "auto", None),
        ("4 levels", 4, "auto", None),
        ("floats", None, "neighborhood", 0.75),
        ("4 levels", 4, "classical", None),
        ("floats", None, "neighborhood", None),
    ):
        before = None
        for rows in (10_000, 100_000) if bench.full else (10_000,):
            frame = _noisy(rows, levels)

            def make(frame=frame, model=model, confidence=confidence):
                problem = mr.Problem(frame, model)
                return problem.rules(problem.attributes, confidence)

            seconds, rules = timed(make, runs=3)
            yield {
                "cells": cells,
                "model": model,
                "min_confidence": confidence or "",
                "rows": f"{rows:,}",
                "rules": f"{len(rules):,}",
                "time": duration(seconds),
                "over a tenth of the rows": times(seconds, before) if before else "",
                "predict": duration(timed(lambda r=rules, f=frame: r.predict(f), runs=3)[0]),
            }
            before = seconds


SECTIONS = [noisy_rules]
