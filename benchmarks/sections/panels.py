"""Panels: redundancy beside the explicit program, and a panel of real size."""

import numpy as np
import pandas as pd

import minreduct as mr
from benchmarks.timing import agree, duration, lead, outcome, peak_megabytes, timed, wall
from instances.marker_panel import NO_CALL, genotypes

_PEER_LIMIT = 10


def _explicit_sets(frame):
    """The distinct entries of the discernibility matrix."""
    codes = np.column_stack([pd.factorize(cells)[0] for _, cells in frame.items()])
    sets = set()
    for place, row in enumerate(codes):
        differs = codes[place:] != row
        sets.update(map(bytes, differs[differs[:, -1], :-1]))
    return [np.flatnonzero(np.frombuffer(one, bool)).tolist() for one in sorted(sets) if any(one)]


def _cp_sat(sets, width, redundancy):
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    picks = [model.new_bool_var("") for _ in range(width)]
    for members in sets:
        model.add(sum(picks[one] for one in members) >= min(redundancy, len(members)))
    model.minimize(sum(picks))
    solver.parameters.max_time_in_seconds = _PEER_LIMIT
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 2
    seconds, status = wall(lambda: solver.solve(model))
    return seconds, round(solver.objective_value) if status == cp_model.OPTIMAL else None


def redundancy(bench):
    """Redundancy beside CP-SAT

    The classical model, preserving all pairs, one thread each. CP-SAT gets the explicit multicover
    program, with a row for each distinct entry of the discernibility matrix, and 10 s. Building
    that program is not counted; minreduct's time is from the table.
    """
    panel = genotypes(25, 30, no_calls=0)
    tables = [("generated panel", panel.assign(variety=panel.index))]
    if bench.full:
        names = "lymphography", "lung-cancer-complete", "vote", "soybean", "dermatology-complete"
        tables += bench.frames(*names)
    for name, frame in tables:
        sets = _explicit_sets(frame)
        for times in 2, 3:

            def solve(frame=frame, times=times):
                table = mr.Table(frame, identifiers=[], missing=[])
                problem = mr.Problem(table, "classical", "pairs", redundancy=times)
                return problem.solve(time_limit=_PEER_LIMIT, n_jobs=1)

            ours, best = timed(solve)
            theirs, size = _cp_sat(sets, frame.shape[1] - 1, times)
            agree(name, best.size, *[size] * bool(size and best.optimal))
            over = "" if size else "over "
            yield {
                "table": name,
                "redundancy": times,
                "attributes": outcome(best),
                "minreduct": duration(ours),
                "CP-SAT": over + duration(theirs),
                "ratio": over + lead(theirs, ours) if best.optimal else "-",
            }


def large_panel(bench):
    """A large marker panel

    Genotypes from `instances/marker_panel.py`, 2% of them missing, under the incomplete model with
    no decision. Greedy is the significance heuristic, pruned. Memory is what NumPy held at most.
    """
    samples, markers, limit = (2_000, 20_000, 30) if bench.full else (200, 1_000, 2)
    table = mr.Table(genotypes(samples, markers), None, missing=[NO_CALL])
    greedy, found = mr.Problem(table, "incomplete").solve("significance", time_limit=None), []
    peak = peak_megabytes(
        lambda: found.append(mr.Problem(table, "incomplete").solve(time_limit=limit))
    )
    yield {
        "panel": f"{samples:,} x {markers:,}",
        "greedy": f"{greedy.size} in {duration(greedy.seconds)}",
        "exact": f"{outcome(found[0])} in {duration(found[0].seconds)}",
        "peak memory": f"{peak:,.0f} MB",
    }


SECTIONS = [redundancy, large_panel]
