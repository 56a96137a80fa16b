"""The exact method: a greedy start, presolve, and the solver that suits the problem's shape."""

import importlib
import logging
from typing import Any

import numpy as np

from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.native import solve_native
from minreduct.cover.by_cost import solve_by_cost
from minreduct.cover.constraints import members, unmet
from minreduct.cover.cover import Cover
from minreduct.cover.ilp.partial_program import solve_by_partial_programs
from minreduct.cover.ilp.program import BackendError, solve_by_programs
from minreduct.cover.minimal_sets import sets_if_few
from minreduct.cover.oracle import Listed
from minreduct.cover.partial.minimum import solve_partial
from minreduct.cover.presolve import presolve
from minreduct.errors import MinreductError
from minreduct.support.bits import Words, sizes, union

SOLVERS = ("auto", "native", "cbc", "cpsat")

_QUICK_LISTING = 20_000_000
"""Nanoseconds: little beside loading a 0-1 solver."""
_FEW_SETS = 20_000
"""Presolve and a program over more would take longer than sets on demand."""


def minimise(bounds: Bounds, solver: str = "auto", executor: Any = None) -> None:
    """Close the bounds, or raise `OutOfTime` and leave them as far as they got."""
    cover = bounds.cover
    if not cover.monotone:
        if solver not in ("auto", "native"):
            raise MinreductError(
                f"The {solver} solver needs discernibility sets, and this model has none. "
                "Use the auto solver, which tries subsets in order of size."
            )
        bounds.solver = "by size"
        solve_by_cost(bounds)
        return
    if cover.oracle.allowance:
        bounds.solver = "native" if solver == "auto" else solver
        if bounds.solver == "native":
            solve_partial(bounds, executor)
        else:
            _start(bounds)
            solve_by_partial_programs(bounds, _backend(solver))
        return
    _start(bounds)
    if bounds.closed:
        return
    # A table's whole collection is worth building only for the 0-1 route, which gains most.
    affordable = 0 if _route(bounds, solver)[0] == "native" else _QUICK_LISTING
    sets = sets_if_few(cover, _FEW_SETS) if cover.source.listing_effort <= affordable else None
    if sets is None:
        _run(bounds, solver, executor)
    else:
        _solve_in_parts(bounds, sets, solver, executor)


def _start(bounds: Bounds) -> None:
    bounds.complete(bounds.cover.kept)
    # A reduct that holds more than the forced attributes shows that they are not enough.
    bounds.prove(bounds.cover.cost(bounds.forced()) + bounds.cover.cheapest)


def _route(bounds: Bounds, solver: str) -> tuple[str, ...]:
    """The solvers to try, in order.

    Search wins where few attributes are to be chosen or the sets are dense. Where many are to be
    chosen for sparse sets, only a linear relaxation bounds well.
    """
    if solver != "auto":
        return (solver,)
    assert bounds.best is not None
    forced = bounds.forced()
    sets = members(unmet(bounds.constraints, forced))
    in_play = np.count_nonzero(union(sets, bounds.cover.width))
    to_choose = np.count_nonzero(bounds.best & ~forced)
    if to_choose <= 12 or in_play <= 50 or sizes(sets).mean() > 0.1 * in_play:
        return ("native",)
    return "cpsat", "cbc", "native"


def _run(bounds: Bounds, solver: str, executor: Any) -> None:
    for name in _route(bounds, solver):
        bounds.solver = name
        try:
            if name == "native":
                solve_native(bounds, executor)
            else:
                solve_by_programs(bounds, _backend(name))
            return
        except BackendError as error:
            if solver != "auto":
                raise
            logging.getLogger("minreduct").info("%s Going on with another.", error)


def _backend(name: str) -> Any:
    try:
        return importlib.import_module(f"minreduct.cover.ilp.{name}").solve
    except ImportError as error:
        raise BackendError(name, error) from error


def _solve_in_parts(bounds: Bounds, sets: Words, solver: str, executor: Any) -> None:
    cover = bounds.cover
    chosen, parts = presolve(sets, cover.costs)
    chosen |= cover.kept
    settled = cover.cost(chosen)
    pieces: list[Bounds] = []
    ready = False

    def combine(piece: Bounds | None = None) -> None:
        if not ready:
            return
        for part, other in zip(parts, pieces, strict=True):
            chosen[part.attributes] = other.best
        bounds.solver = piece.solver if piece else bounds.solver
        if cover.cost(chosen) < bounds.upper:
            bounds.record(cover.checked(chosen.copy()))
        bounds.prove(settled + sum(other.lower for other in pieces))

    for part in parts:
        oracle = Listed(part.sets, len(part.attributes))
        pieces.append(Bounds(Cover.plain(oracle, cover.costs[part.attributes]), combine))
        pieces[-1].constraints = part.sets
        _start(pieces[-1])
    ready = True
    combine()
    for piece in pieces:
        if not piece.closed and not bounds.closed:
            _run(piece, solver, executor)
