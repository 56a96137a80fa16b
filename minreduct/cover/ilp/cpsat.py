"""0-1 programs through OR-Tools' CP-SAT."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
from ortools.sat.python import cp_model

from minreduct.cover.ilp.program import POLL, BackendError, Program, seconds_for_backend
from minreduct.support.bits import Array, Mask
from minreduct.support.runtime import checkpoint

_BRIEF = 0.3
"""In CP-SAT's deterministic time, whose unit is meant to be about a second."""


def solve(
    program: Program, start: Array, brief: bool, prove: Callable[[int], None]
) -> tuple[Mask | None, bool]:
    model = cp_model.CpModel()
    picks = [
        model.new_int_var(int(fixed), most, "")
        for fixed, most in zip(program.fixed, program.most, strict=True)
    ]
    for variables, coefficients, least in program.rows():
        terms = [picks[variable] for variable in variables]
        model.add(cp_model.LinearExpr.weighted_sum(terms, coefficients) >= least)
    model.minimize(cp_model.LinearExpr.weighted_sum(picks, program.costs.tolist()))
    for pick, value in zip(picks, start, strict=True):
        model.add_hint(pick, int(value))

    solver = cp_model.CpSolver()
    # One worker gives the same answer on every run, and the full relaxation gives it bounds.
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.catch_sigint_signal = False
    solver.parameters.max_time_in_seconds = seconds_for_backend()
    solver.parameters.max_deterministic_time = _BRIEF if brief else math.inf
    bounds: list[float] = [0]
    solver.best_bound_callback = bounds.append
    with ThreadPoolExecutor(1) as thread:
        search = thread.submit(solver.solve, model)
        try:
            while not wait([search], POLL).done:
                prove(math.ceil(bounds[-1] - 1e-6))
                checkpoint()
        finally:
            while not search.done():  # a stop is lost if it comes before the search has begun
                solver.stop_search()
                wait([search], POLL)
    if failure := search.exception():
        raise BackendError("cpsat", failure) from failure
    status = search.result()
    if status == cp_model.UNKNOWN:
        return None, False
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise BackendError("cpsat", f"it answered {solver.status_name(status)}")
    prove(math.ceil(solver.best_objective_bound - 1e-6))
    return np.array([solver.value(pick) > 0 for pick in picks]), status == cp_model.OPTIMAL
