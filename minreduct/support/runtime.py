"""The deadline and the threads of one call.

Work is done in short slices with a `checkpoint()` between them, so a time limit or Ctrl-C is
noticed promptly without any compiled loop having to watch a flag.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, cached_property
from numbers import Integral, Real
from threading import Event
from typing import Any, TypeVar

from minreduct.errors import LimitError, MinreductError

Item = TypeVar("Item")
Result = TypeVar("Result")


class lazy(cached_property[Result]):
    """`cached_property` without the lock that Python 3.11 shares among all instances, which would
    make one thread wait, past its time limit, for work on another thread's problem."""

    def __get__(self, instance: Any, owner: Any = None) -> Result:  # type: ignore[override]
        if instance is None:
            return self  # type: ignore[return-value]
        return instance.__dict__.setdefault(self.attrname, self.func(instance))


class OutOfTime(LimitError):
    """The time limit has passed."""


class Stopwatch:
    """A clock that stands still while kernels compile, which no time limit covers."""

    def __init__(self) -> None:
        self._state: tuple[float, float | None] = (0.0, None)

    def now(self) -> float:
        lost, paused_at = self._state
        return (time.perf_counter() if paused_at is None else paused_at) - lost

    def pause(self) -> None:
        self._state = (self._state[0], time.perf_counter())

    def resume(self) -> None:
        self._state = (time.perf_counter() - self.now(), None)


CLOCK = Stopwatch()


@cache
def usable_cores() -> int:
    from joblib import cpu_count  # here, since a small problem is solved before it would load

    return int(cpu_count())


def check_time_limit(time_limit: float | None) -> None:
    if time_limit is not None and not (isinstance(time_limit, Real) and time_limit > 0):
        raise MinreductError(
            f"The time limit must be a positive number of seconds, not {time_limit!r}."
        )


@dataclass(frozen=True)
class Run:
    deadline: float = math.inf
    n_jobs: int = -1
    stops: tuple[Event, ...] = ()
    """The run is over once any of these is set."""

    @classmethod
    def start(cls, time_limit: float | None, n_jobs: int = -1) -> "Run":
        """A run within the current one: it ends no later, and takes no more threads."""
        check_time_limit(time_limit)
        if not isinstance(n_jobs, Integral) or n_jobs == 0:
            raise MinreductError(
                "n_jobs (--jobs) must be 1 or more, or -1 for all cores, -2 for all but one and "
                f"so on, not {n_jobs!r}."
            )
        outer = current_run()
        deadline = CLOCK.now() + (math.inf if time_limit is None else float(min(time_limit, 1e18)))
        jobs = int(n_jobs) if n_jobs >= -1 else max(usable_cores() + 1 + int(n_jobs), 1)
        fewest = min({jobs, outer.n_jobs} - {-1}, default=-1)
        return cls(min(deadline, outer.deadline), fewest, outer.stops)

    @property
    def jobs(self) -> int:
        return usable_cores() if self.n_jobs == -1 else self.n_jobs

    @contextmanager
    def active(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Run] = ContextVar("run")
_threads = ThreadPoolExecutor(256, "minreduct")
"""Threads start only when needed, so the ceiling need just be above any machine's cores."""


def current_run() -> Run:
    return _current.get(None) or Run()


def seconds_left() -> float:
    run = _current.get(None)
    if run is None:
        return math.inf
    return 0.0 if any(stop.is_set() for stop in run.stops) else run.deadline - CLOCK.now()


def share_of_time(sharers: int) -> float:
    """An equal part of the seconds left. Never 0, which is no valid time limit."""
    return max(seconds_left() / sharers, 1e-9)


def checkpoint() -> None:
    if seconds_left() <= 0:
        raise OutOfTime("The time limit passed before the work was done. Raise the time limit.")


def spread(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`function` of each item, in order, on this run's threads. The first failure stops all."""
    run = current_run()
    results: dict[int, Result] = {}
    failures: list[BaseException] = []
    queue = enumerate(items)
    jobs = min(run.jobs, len(items)) if len(items) > 1 else 1
    stop = Event()
    inner = replace(run, n_jobs=1, stops=(*run.stops, stop)) if jobs > 1 else run

    def work() -> None:
        try:
            with inner.active():
                for place, item in queue:
                    checkpoint()
                    results[place] = function(item)
        except BaseException as failure:
            failures.append(failure)
            stop.set()

    helpers = [_threads.submit(work) for _ in range(jobs - 1)]
    try:
        work()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    finally:
        stop.set()
    if failures:
        raise min(failures, key=lambda failure: isinstance(failure, OutOfTime))
    return [results[place] for place in range(len(items))]


@contextmanager
def in_background(function: Callable[[], object]) -> Iterator[None]:
    """Give a spare thread, if the run has one, to `function` until the block ends."""
    run, stop = current_run(), Event()

    def work() -> None:
        with replace(run, n_jobs=1, stops=(*run.stops, stop)).active():
            function()

    helper = _threads.submit(work) if run.jobs > 1 else None
    try:
        yield
    finally:
        stop.set()
        failure = helper.exception() if helper and not helper.cancel() else None
        if failure and not isinstance(failure, OutOfTime):
            raise failure
