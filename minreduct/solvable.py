"""What a table's problem and a bare collection can both do."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from minreduct.comparison import Methods, compare, named_methods
from minreduct.cover.bounds import Bounds
from minreduct.cover.branch_and_bound.cluster import check_executor
from minreduct.cover.cover import Cover
from minreduct.cover.enumeration.batches import Batches, all_reducts, cheapest_reducts
from minreduct.cover.exact import SOLVERS, minimise
from minreduct.cover.heuristics import HEURISTICS, pruned
from minreduct.cover.oracle import Oracle
from minreduct.errors import LimitError, MinreductError
from minreduct.prediction.preference import Preference
from minreduct.results.reduct import Interrupted, Moment, Reduct
from minreduct.results.reducts import Reducts
from minreduct.results.verdict import Verdict
from minreduct.support.bits import Mask, mask_of
from minreduct.support.names import Name, listing, one_of
from minreduct.support.runtime import CLOCK, OutOfTime, Run, lazy
from minreduct.table import Table
from minreduct.terms import Names, Terms

METHODS = ("exact", *HEURISTICS)


class Solvable(ABC):
    """Every `time_limit` is in seconds and covers its whole call; None means no limit.
    `n_jobs` is the number of threads, with -1 for all the cores that the process may use."""

    terms: Terms

    @property
    def attributes(self) -> tuple[Name, ...]:
        return self.terms.names

    @property
    def table(self) -> Table | None:
        return None

    @property
    @abstractmethod
    def oracle(self) -> Oracle: ...

    @lazy
    def cover(self) -> Cover:
        """The problem as solvers see it."""
        allowed, oracle = self.terms.allowed, self.oracle
        if oracle.monotone and not allowed.all() and not oracle.sufficient(allowed):
            raise self._impossible()
        return self.terms.cover(oracle)

    def solve(
        self,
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
        """A minimum reduct or, with a heuristic `method`, a quick one.

        At the time limit, the best reduct so far comes back with its bound. `prune` makes a
        heuristic drop redundant attributes. `executor` is a Dask client for the native search.
        `progress` is told each time a bound moves. `prefer="separation"` looks among the minima
        for the one that best separates the classes; with `slack`, also among the reducts that cost
        up to that much more, which are not `optimal`.
        """
        method, solver = one_of(method, METHODS, "method"), one_of(solver, SOLVERS, "solver")
        check_executor(executor)
        preference = Preference.of(prefer, slack, method, self.table)
        started, history, terms = CLOCK.now(), [], self.terms

        def report(bounds: Bounds) -> None:
            if bounds.best is not None:
                lower = terms.in_user_units(bounds.lower)
                history.append(Moment(CLOCK.now() - started, lower, terms.cost(bounds.best)))
                if progress:
                    progress(history[-1])

        def answer(bounds: Bounds, chosen: Mask | None = None, unpruned_size: int = 0) -> Reduct:
            chosen = bounds.best if chosen is None else chosen
            assert chosen is not None
            attributes, cost = terms.named(chosen), terms.cost(chosen)
            optimal = bounds.cover.cost(chosen) <= bounds.lower
            return Reduct(
                attributes, cost, cost if optimal else terms.in_user_units(bounds.lower),
                optimal, CLOCK.now() - started, method, bounds.solver or None,
                unpruned_size or len(attributes), prefer=prefer, history=tuple(history),
                **self._origin(),
            )  # fmt: skip

        bounds = None
        try:
            with Run.start(time_limit, n_jobs).active():
                bounds = Bounds(self.cover, report)
                if method != "exact":
                    return answer(bounds, unpruned_size=self._follow(method, bounds, prune))
                search = partial(minimise, bounds, solver, executor)
                if preference:
                    return answer(bounds, preference.choose(bounds, search, terms))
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
            raise self._impossible()
        return answer(bounds)

    def reducts(
        self,
        minimum: bool = False,
        *,
        limit: int | None = None,
        max_size: int | None = None,
        time_limit: float | None = None,
        n_jobs: int = -1,
    ) -> Reducts:
        """A lazy stream of all reducts, or with `minimum` all the cheapest ones."""
        now = copy.copy(self)
        now._require_sets()

        def batches(listed: bool) -> Batches:
            largest = len(now.attributes) if max_size is None else int(max_size)
            if minimum:
                yield from cheapest_reducts(now.cover, largest)
            else:
                yield from all_reducts(
                    now.cover, largest, (limit, max_size) != (None, None), listed
                )

        return Reducts(batches, self.attributes, limit, max_size, Run.start(time_limit, n_jobs))

    def count_reducts(
        self,
        minimum: bool = False,
        *,
        max_size: int | None = None,
        time_limit: float | None = None,
        n_jobs: int = -1,
    ) -> int:
        """The number of reducts. Running out of time is an error that gives the count so far."""
        reducts = self.reducts(minimum, max_size=max_size, time_limit=time_limit, n_jobs=n_jobs)
        count = reducts.count()
        if reducts.cut_short == "time_limit":
            raise LimitError(
                f"The time limit cut the count short, at {count:,}. Raise the time limit."
            )
        return count

    def core(self, *, time_limit: float | None = None, n_jobs: int = -1) -> tuple[Name, ...]:
        """The attributes that all the others together cannot do without."""
        with Run.start(time_limit, n_jobs).active():
            return self.terms.named(self._core())

    def check(self, attributes: Names) -> Verdict:
        """Judge a set of attributes, or a `Reduct`."""
        self.oracle  # noqa: B018 - built here, so that the copy shares it
        return Verdict(copy.copy(self), self.terms.mask(attributes))

    def compare(
        self,
        methods: Methods | None = None,
        *,
        solver: str = "auto",
        time_limit: float | None = 60,
        n_jobs: int = -1,
        executor: Any = None,
    ) -> pd.DataFrame:
        """The heuristics beside the exact answer, one row for each method.

        `methods` are built-in heuristics' names and functions from a problem to attributes. The
        true gap lies between `gap` and `gap_max`, which are equal once the minimum is proved.
        """
        one_of(solver, SOLVERS, "solver")
        with Run.start(time_limit, n_jobs).active():
            return compare(self, named_methods(methods), solver=solver, executor=executor)

    def _follow(self, method: str, bounds: Bounds, prune: bool) -> int:
        """Run a heuristic. Returns how many attributes it had before pruning."""
        cover = bounds.cover
        taken = HEURISTICS[method](cover)
        chosen = cover.kept | mask_of(taken, cover.width)
        if not cover.oracle.monotone and not cover.oracle.sufficient(chosen):
            raise MinreductError(f"The {method} heuristic finds no sufficient set. Use 'exact'.")
        bounds.record(pruned(cover, taken) if prune else chosen)
        # A heuristic adds nothing unless the kept attributes are insufficient.
        bounds.prove(cover.cost(cover.kept) + (cover.cheapest if taken else 0))
        return int(np.count_nonzero(chosen))

    def _impossible(self) -> MinreductError:
        excluded = listing(self.terms.named(~self.terms.allowed))
        return MinreductError(
            f"No reduct is possible without {excluded}: {self._obstacle(self.terms.allowed)}. "
            "Exclude fewer attributes."
        )

    def _require_sets(self) -> None:  # noqa: B027
        """Refuse, without any work, if the problem has no collection."""

    def _origin(self) -> dict[str, Any]:
        """The fields of a `Reduct` that say what problem it answers."""
        return {}

    @abstractmethod
    def _core(self) -> Mask: ...

    @abstractmethod
    def _quality(self, chosen: Mask) -> float: ...

    @abstractmethod
    def _witness(self, chosen: Mask) -> tuple[Any, ...]: ...

    @abstractmethod
    def _obstacle(self, chosen: Mask) -> str:
        """Why an insufficient candidate is so, as a clause."""
