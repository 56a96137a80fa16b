"""0-1 programs through PuLP and the CBC that it bundles.

We start CBC ourselves, because PuLP's own call can be neither stopped nor kept to its time limit.
"""

import math
import re
import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pulp

from minreduct.cover.ilp.guard import guarded_folder
from minreduct.cover.ilp.program import POLL, BackendError, Program, seconds_for_backend
from minreduct.support.bits import Array, Mask
from minreduct.support.runtime import checkpoint

_LARGEST_TOTAL = 1_000_000
"""Beyond this, CBC's tolerances could hide a whole unit of cost."""
_BOUND = re.compile(r"(?:best possible|Lower bound:|Continuous objective value is)\s+([-+.\de]+)")


def as_pulp(program: Program) -> tuple[Any, list[Any]]:
    """The program and its variables. They are named by number: PuLP rewrites other names."""
    problem = pulp.LpProblem("reduct", pulp.LpMinimize)
    picks = [
        problem.add_variable(f"x{place + 1}", int(fixed), most, pulp.LpInteger)
        for place, (fixed, most) in enumerate(zip(program.fixed, program.most, strict=True))
    ]
    problem += pulp.LpAffineExpression(zip(picks, program.costs.tolist(), strict=True)), "cost"
    for number, (variables, coefficients, least) in enumerate(program.rows(), 1):
        terms = zip([picks[variable] for variable in variables], coefficients, strict=True)
        problem += pulp.LpAffineExpression(terms) >= least, f"set{number}"
    return problem, picks


def solve(
    program: Program, start: Array, brief: bool, prove: Callable[[int], None]
) -> tuple[Mask | None, bool]:
    # Rounding costs down keeps every bound true.
    unit = -(-int(program.costs.sum()) // _LARGEST_TOTAL)
    program = replace(program, costs=program.costs // unit)
    problem, picks = as_pulp(program)
    for pick, value in zip(picks, start, strict=True):
        pick.varValue = int(value)
    cbc = pulp.COIN_CMD(path=pulp.PULP_CBC_CMD.pulp_cbc_path)
    with guarded_folder() as (folder, guard):
        layout = problem.writeMPS(str(folder / "program.mps"), rename=True)[:3]
        cbc.writesol(folder / "start", problem, *layout)
        if not _run(cbc.path, folder, guard, brief, lambda bound: prove(unit * bound)):
            return None, False
        _, values, *_, status = cbc.readsol_MPS(folder / "solution", problem, *layout)
    candidate = np.array([values[pick.name] > 0.5 for pick in picks]) | program.fixed
    if status == pulp.LpSolutionOptimal:  # the tree is exhausted, so this cost is the bound
        prove(unit * int(program.costs[candidate].sum()))
    return candidate, status == pulp.LpSolutionOptimal


def _run(
    binary: str, folder: Path, guard: Callable[[int], None], brief: bool,
    prove: Callable[[int], None],
) -> bool:  # fmt: skip
    """Run CBC in the folder, passing on the bounds in its log. False if it had to be killed."""
    seconds = min(seconds_for_backend(), 1e8)
    if seconds <= 0:
        return False
    # CBC overruns its limit, so it is asked to stop early, and killed if it has not by then.
    limits = f"-timeMode elapsed -sec {max(0.9 * seconds, seconds - 0.5)}" + " -maxNodes 50" * brief
    options = f"program.mps -mips start {limits} -solve -solution solution"
    with (folder / "log").open("w") as log:
        try:
            # In its own session, so that Ctrl-C comes to us and not to it.
            process = subprocess.Popen(
                [binary, *options.split()], cwd=folder, start_new_session=True,
                stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            )  # fmt: skip
        except OSError as error:
            raise BackendError("cbc", error) from error
    try:
        guard(process.pid)
        while process.poll() is None and seconds_for_backend() > 0:
            checkpoint()
            time.sleep(POLL / 10)
    finally:
        finished = process.poll() is not None
        process.kill()
        process.wait()
        for bound in _BOUND.findall(
            (folder / "log").read_text(errors="replace").rpartition("\n")[0]
        ):
            prove(math.ceil(float(bound) * (1 - 1e-5) - 1e-3))  # the log rounds to six digits
    if finished and (process.returncode or not (folder / "solution").exists()):
        raise BackendError("cbc", f"it ended with status {process.returncode} and no solution")
    return finished
