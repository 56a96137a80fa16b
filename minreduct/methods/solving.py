"""One run of the exact method or of a heuristic."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from minreduct.cover.bounds import Bounds, reduct_within
from minreduct.cover.branch_and_bound.cluster import check_executor
from minreduct.cover.exact import SOLVERS, minimise
from minreduct.cover.heuristics import HEURISTICS, pruned
from minreduct.errors import MinreductError
from minreduct.formulation.formulation import Formulation
from minreduct.methods.metaheuristic import search_locally
from minreduct.methods.preference import Preference
from minreduct.results.reduct import Interrupted, Moment, Reduct
from minreduct.support.bits import Mask, mask_of
from minreduct.support.names import one_of
from minreduct.support.runtime import CLOCK, OutOfTime, Run

METHODS = ("exact", *HEURISTICS, "local_search")


def solve(
    formulation: Formulation,
    method: str = "exact",
    solver: str = "auto",
    time_limit: float | None = 60,
    n_jobs: int = -1,
    *,
    prune: bool = True,
    prefer: str | None = None,
    slack: float = 0,
    executor: Any = None,
    progress: Callable[[Moment], None] | None = None,
) -> Reduct:
    """See `Problem.solve`."""
    method, solver = one_of(method, METHODS, "method"), one_of(solver, SOLVERS, "solver")
    check_executor(executor)
    preference = Preference.of(prefer, slack, method, formulation)
    started, history = CLOCK.now(), []

    def report(bounds: Bounds) -> None:
        if bounds.best is not None:
            terms = formulation.terms
            lower = terms.in_user_units(bounds.lower)
            history.append(Moment(CLOCK.now() - started, lower, terms.cost(bounds.best)))
            if progress:
                progress(history[-1])

    def answer(bounds: Bounds, chosen: Mask | None = None, unpruned_size: int = 0) -> Reduct:
        chosen, terms = bounds.best if chosen is None else chosen, formulation.terms
        assert chosen is not None
        if method == "exact" and bounds.cover is not formulation.cover:
            with Run().active():  # even past the limit, the answer must be a reduct
                chosen = reduct_within(formulation.cover, chosen, bounds.constraints)
        attributes, cost = terms.named(chosen), terms.cost(chosen)
        optimal = terms.meets(chosen, bounds.lower)
        return Reduct(
            attributes, cost, cost if optimal else terms.in_user_units(bounds.lower),
            optimal, CLOCK.now() - started, method, bounds.solver or None,
            unpruned_size or len(attributes), prefer=prefer, history=tuple(history),
            columns=formulation.columns(chosen), **formulation.origin(),
        )  # fmt: skip

    bounds = None
    try:
        with Run.start(time_limit, n_jobs).active():
            bounds = Bounds(
                formulation.paid_cover if method == "exact" else formulation.cover, report
            )
            if method == "local_search":
                search_locally(bounds)
                return answer(bounds)
            if method != "exact":
                return answer(bounds, unpruned_size=_follow(method, bounds, prune))
            search = partial(_minimise, formulation, bounds, solver, executor)
            if preference:
                return answer(bounds, preference.choose(bounds, search))
            search()
    except OutOfTime:
        if bounds is None or bounds.best is None:
            raise OutOfTime(
                "Not even one reduct was found within the time limit. Raise the time limit."
            ) from None
    except KeyboardInterrupt:
        if bounds is None or bounds.best is None:
            raise
        raise Interrupted(answer(bounds)) from None
    if bounds.best is None:
        raise formulation.impossible()
    return answer(bounds)


def _minimise(formulation: Formulation, bounds: Bounds, solver: str, executor: Any) -> None:
    """What `check` found counts only if the search falls short, so that no proved answer hangs on
    earlier calls."""
    checked, cover = formulation.checked, bounds.cover
    fallback = (
        None if checked is None else reduct_within(cover, checked | cover.kept, bounds.constraints)
    )
    try:
        minimise(bounds, solver, executor)
    finally:
        if fallback is not None:
            bounds.record(fallback)


def _follow(method: str, bounds: Bounds, prune: bool) -> int:
    """Run a heuristic. Returns how many attributes it had before pruning."""
    cover = bounds.cover
    taken = HEURISTICS[method](cover)
    chosen = cover.kept | mask_of(taken, cover.width)
    if not cover.monotone and not cover.oracle.sufficient(chosen):
        raise MinreductError(f"The {method} heuristic finds no sufficient set. Use 'exact'.")
    bounds.record(pruned(cover, taken) if prune else chosen)
    # A heuristic adds nothing unless the kept attributes are insufficient.
    bounds.prove(cover.cost(cover.kept) + (cover.cheapest if taken else 0))
    return int(np.count_nonzero(chosen))
