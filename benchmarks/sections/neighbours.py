"""The models that are not equivalences, on long and on wide tables."""

import numpy as np
import pandas as pd

import minreduct as mr
from benchmarks.timing import agree, duration, outcome, timed, times
from instances.marker_panel import NO_CALL, genotypes


def _modular(rows):
    rng = np.random.default_rng(0)
    cells = rng.integers(4, size=(rows, 30))
    frame = pd.DataFrame(cells).add_prefix("a")
    idle = frame["a29"].mask(rng.random(rows) < 0.1)
    return frame.assign(a29=idle, decision=cells[:, :6].sum(axis=1) % 3)


def missing_cells(bench):
    """The incomplete model beside the classical one

    30 attributes of four values. The class is the sum of six of them modulo 3, and a tenth of one
    idle column is missing.
    """
    before = None
    for rows in (50_000, 500_000) if bench.full else (5_000, 50_000):
        frame = _modular(rows)
        (classical, theirs), (incomplete, ours) = (
            timed(lambda f=frame, m=model: mr.Problem(f, m).solve())
            for model in ("classical", "incomplete")
        )
        agree("the modular table", theirs.attributes, ours.attributes)
        yield {
            "rows": f"{rows:,}",
            "classical": duration(classical),
            "incomplete": duration(incomplete),
            "over classical": times(incomplete, classical),
            "over a tenth of the rows": times(incomplete, before) if before else "",
            "tuned to": "yes",
        }
        before = incomplete


def many_floats(bench):
    """The automatic radius and gamma on 100 float columns

    The columns are independent, and the class follows three of them.
    """
    rows, rng = 50_000 if bench.full else 3_000, np.random.default_rng(0)
    for name in "uniform", "normal", "lognormal":
        cells = getattr(rng, name)(size=(rows, 100))
        score = cells[:, :3].sum(axis=1)
        table = mr.Table(pd.DataFrame(cells).assign(decision=score > np.median(score)))
        fitting, model = timed(lambda t=table: mr.Neighborhood("auto").fitted(t))
        gamma, _ = timed(lambda t=table, m=model: mr.Problem(t, m).approximations())
        yield {
            "columns": f"{name}, {rows:,} rows",
            "radius": f"{model.radius:.3f}",
            "finding it": duration(fitting),
            "the positive region": duration(gamma),
            "tuned to": "yes",
        }


def greedy_neighbours(bench):
    """Significance under the other models

    The panel is generated genotypes with missing calls and no decision. The public tables are
    under the default neighborhood.
    """

    def row(name, table, model):
        seconds, best = timed(lambda: mr.Problem(table, model).solve("significance"))
        exact = "" if table.target is None else outcome(mr.Problem(table, model).solve())
        return {
            "table": name,
            "attributes": best.size,
            "time": duration(seconds),
            "exact": exact,
            "tuned to": "yes",
        }

    shape = (2_000, 20_000) if bench.full else (260, 1_286)
    panel = mr.Table(genotypes(*shape), None, missing=[NO_CALL])
    yield row("panel, {:,} x {:,}".format(*shape), panel, mr.Incomplete())
    for name, frame in bench.frames("libras", "kddcup"):
        yield row(name, mr.Table(frame), mr.Neighborhood())


SECTIONS = [missing_cells, many_floats, greedy_neighbours]
