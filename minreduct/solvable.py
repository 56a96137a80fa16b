"""What a table's problem and a bare collection can both do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from minreduct.cover.enumeration.batches import Batches, all_reducts, cheapest_reducts
from minreduct.cover.exact import SOLVERS
from minreduct.errors import LimitError
from minreduct.formulation.formulation import Formulation
from minreduct.formulation.terms import Names
from minreduct.methods.comparison import Methods, compare, named_methods
from minreduct.methods.solving import solve
from minreduct.results.reduct import Moment, Reduct
from minreduct.results.reducts import Reducts
from minreduct.results.verdict import Verdict
from minreduct.support.bits import unpack
from minreduct.support.names import Name, one_of
from minreduct.support.runtime import Run


class Solvable:
    """The calls that `Problem` and `Collection` share."""

    _formulation: Formulation

    @property
    def attributes(self) -> tuple[Name, ...]:
        """What an answer is chosen from, in order."""
        return self._formulation.terms.names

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
        """A minimum reduct or, with a heuristic, a quick one.

        Parameters
        ----------
        method : {"exact", "significance", "frequency", "johnson", "local_search"}, default "exact"
        solver : {"auto", "native", "cbc", "cpsat"}, default "auto"
            For the exact method.
        time_limit : float or None, default 60
            Seconds. At the limit, the best reduct so far comes back with its bound.
        n_jobs : int, default -1
            Threads, with -1 for all cores. A proved answer is the same for any number.
        prune : bool, default True
            Drop a heuristic's redundant attributes.
        prefer : {"prediction", "separation"}, optional
            Choose among the minima by a leave-one-out score, or by how far each attribute parts
            the classes. On a table that `auto` has cut, the default is `"prediction"`.
        slack : float, default 0
            With `prefer`, also consider reducts that cost this much more. They are not `optimal`.
        executor : distributed.Client, optional
            A Dask cluster for the native search.
        progress : callable, optional
            Is told `(seconds, lower, upper)` each time a bound moves.

        Returns
        -------
        Reduct

        Examples
        --------
        >>> sets = mr.Collection([{"a", "b"}, {"b", "c"}])
        >>> best = sets.solve()
        >>> best.attributes, best.optimal
        (('b',), True)
        """
        return solve(
            self._formulation, method, solver, time_limit, n_jobs, prune=prune, prefer=prefer,
            slack=slack, executor=executor, progress=progress,
        )  # fmt: skip

    def reducts(
        self,
        minimum: bool = False,
        *,
        limit: int | None = None,
        max_size: int | None = None,
        time_limit: float | None = None,
        n_jobs: int = -1,
    ) -> Reducts:
        """A lazy stream of all reducts, as tuples of names.

        Parameters
        ----------
        minimum : bool, default False
            Only the smallest or, with costs, the cheapest.
        limit : int, optional
            Stop after so many.
        max_size : int, optional
            Only those of at most so many attributes.
        time_limit : float, optional
        n_jobs : int, default -1

        Examples
        --------
        >>> sets = mr.Collection([{"a", "b"}, {"b", "c"}])
        >>> sorted(sets.reducts())
        [('a', 'c'), ('b',)]
        """
        now = self._formulation
        now.require_sets()

        def batches(listed: bool) -> Batches:
            largest = now.cover.width if max_size is None else int(max_size)
            if minimum:
                yield from _cheapest(now, largest, listed)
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
        """The number of reducts. Running out of time is an error that gives the count so far.

        Parameters
        ----------
        minimum : bool, default False
            Only the smallest or, with costs, the cheapest.
        max_size : int, optional
            Only those of at most so many attributes.
        time_limit : float, optional
        n_jobs : int, default -1

        Examples
        --------
        >>> sets = mr.Collection([{"a", "b"}, {"b", "c"}])
        >>> sets.count_reducts(), sets.count_reducts(minimum=True)
        (2, 1)
        """
        reducts = self.reducts(minimum, max_size=max_size, time_limit=time_limit, n_jobs=n_jobs)
        count = reducts.count()
        if reducts.cut_short == "time_limit":
            raise LimitError(
                f"The time limit cut the count short, at {count:,}. Raise the time limit."
            )
        return count

    def core(self, *, time_limit: float | None = None, n_jobs: int = -1) -> tuple[Name, ...]:
        """The indispensable attributes: those that are in every reduct.

        Parameters
        ----------
        time_limit : float, optional
        n_jobs : int, default -1

        Examples
        --------
        >>> mr.Collection([{"a"}, {"b", "c"}]).core()
        ('a',)
        """
        with Run.start(time_limit, n_jobs).active():
            return self._formulation.terms.named(self._formulation.core())

    def check(self, attributes: Names) -> Verdict:
        """Judge some attributes: are they sufficient, and can any be dropped.

        Parameters
        ----------
        attributes : list of names, or a Reduct

        Returns
        -------
        Verdict

        Examples
        --------
        >>> sets = mr.Collection([{"a", "b"}, {"b", "c"}])
        >>> sets.check(["a", "b"]).redundant
        ('a',)
        """
        return Verdict(self._formulation, attributes, partial(solve, self._formulation))

    def compare(
        self,
        methods: Methods | None = None,
        *,
        solver: str = "auto",
        time_limit: float | None = 60,
        n_jobs: int = -1,
        executor: Any = None,
    ) -> pd.DataFrame:
        """The heuristics beside the exact answer, with a row for each method.

        The true gap lies between `gap` and `gap_max`, which are equal once the minimum is proved.
        A function is judged as it answered; `pruned_size` is what pruning would leave of that.

        Parameters
        ----------
        methods : list or dict, optional
            Built-in heuristics' names, and functions from a problem to attributes.
        solver, time_limit, n_jobs, executor
            As for `solve`. The methods share the time.

        Examples
        --------
        >>> sets = mr.Collection([{"a", "b"}, {"b", "c"}])
        >>> int(sets.compare().loc["johnson", "gap"])
        0
        """
        one_of(solver, SOLVERS, "solver")
        with Run.start(time_limit, n_jobs).active():
            named = named_methods(methods)
            return compare(self._formulation, self, named, solver=solver, executor=executor)


def _cheapest(formulation: Formulation, largest: int, listed: bool) -> Batches:
    cover, paid = formulation.cover, formulation.paid_cover
    if paid is cover:
        yield from cheapest_reducts(cover, largest)
        return
    # Each cheapest choice of the attributes with a price is completed by free ones in every way.
    for _, optima in cheapest_reducts(paid, cover.width):
        for allowed in unpack(optima, cover.width):
            kept = allowed & ~formulation.terms.free_of_charge
            yield from all_reducts(
                replace(cover, kept=kept, allowed=allowed), largest, True, listed
            )
