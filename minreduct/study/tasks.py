"""Running a study's tasks on threads or on Dask.

Neither a failure, nor the time limit, nor Ctrl-C loses the tasks that were finished.
"""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Lock
from typing import Any, TypeVar

from minreduct.cover.branch_and_bound.cluster import check_executor
from minreduct.errors import MinreductError
from minreduct.methods.comparison import INTERRUPTED
from minreduct.support.progress import working
from minreduct.support.runtime import CLOCK, OutOfTime, Run, checkpoint, seconds_left, spread

Result = TypeVar("Result")
Task = Callable[[], Any]
Progress = bool | Callable[[int, int], None]
"""True draws a bar, if standard error is a terminal. A function is told (done, total)."""

LATE = "not finished within the time limit"


@dataclass(frozen=True)
class Failure:
    """Stands for the result of a task that has none."""

    error: Exception | None = None
    """None if Ctrl-C came first."""

    @property
    def cut_short(self) -> bool:
        """Nothing was wrong with the task: Ctrl-C or the time limit ended it."""
        return self.error is None or isinstance(self.error, OutOfTime)

    @property
    def note(self) -> str:
        if self.error is None:
            return INTERRUPTED
        kind = "" if isinstance(self.error, MinreductError) else f"{type(self.error).__name__}: "
        return f"failed: {LATE}" if self.cut_short else f"failed: {kind}{self.error}"


@dataclass(frozen=True)
class Allowance:
    """The time for one task's search."""

    time_limit: float | None
    share: float
    """Of the time that the whole study has left when the search starts."""

    @classmethod
    def among(cls, tasks: int, time_limit: float | None, n_jobs: int) -> "Allowance":
        """With that many tasks still to start. Half of its turn is left for its classifiers."""
        return cls(time_limit, min(Run.start(None, n_jobs).jobs / tasks, 1) / 2)

    def spend(self, search: Callable[..., Result]) -> Result:
        """A search that finds nothing in its share gets more: some folds are better than none."""
        most, seconds = self.time_limit or math.inf, max(self.share * seconds_left(), 0.01)
        while seconds < most:
            with suppress(OutOfTime):
                return search(time_limit=seconds)
            checkpoint()
            seconds *= 4
        return search(time_limit=self.time_limit)


def attempt(task: Task) -> Any:
    try:
        return task()
    except Exception as error:
        return Failure(error)


def run_all(tasks: Sequence[Task], n_jobs: int, executor: Any, progress: Progress) -> list[Any]:
    """Each task's result, or its `Failure`."""
    check_executor(executor)
    run, results, lock = Run.start(None, n_jobs), {}, Lock()

    def record(place: int, result: Any) -> None:
        with lock:
            results[place] = result
            tell(len(results), len(tasks))

    def work(place: int) -> None:
        result = attempt(tasks[place])
        if CLOCK.now() < run.deadline:
            checkpoint()  # after Ctrl-C, a search in another thread ends as if its time were up
        record(place, result)

    unfinished = Failure(OutOfTime(LATE))
    try:
        with suppress(OutOfTime), _meter(progress, len(tasks)) as tell, run.active():
            if executor is None:
                with _own_warning_filters():
                    spread(work, range(len(tasks)))
            else:
                _on_cluster(executor, tasks, record)
    except KeyboardInterrupt:
        unfinished = Failure()
    return [results.get(place, unfinished) for place in range(len(tasks))]


@contextmanager
def _own_warning_filters() -> Iterator[None]:
    """scikit-learn empties and refills the filters that all threads share. In a race they stay
    empty, and it then warns of a misuse that never was, which no filter is left to stop."""
    show = warnings.showwarning

    def unless_spurious(message: Warning | str, *where: Any, **more: Any) -> None:
        if "sklearn.utils.parallel.delayed" not in str(message):
            show(message, *where, **more)

    with warnings.catch_warnings():
        warnings.showwarning = unless_spurious
        yield


def _on_cluster(client: Any, tasks: Sequence[Task], record: Callable[[int, Any], None]) -> None:
    from distributed import as_completed

    checkpoint()
    seconds = None if math.isinf(left := seconds_left()) else max(left, 1e-3)
    places = {
        client.submit(_alone, task, seconds, pure=False): place for place, task in enumerate(tasks)
    }
    try:
        with suppress(TimeoutError):
            for future in as_completed(places, loop=client.loop, timeout=seconds):
                record(places[future], attempt(future.result))
    finally:
        client.cancel(list(places))


def _alone(task: Task, time_limit: float | None) -> Any:
    # Cancelling does not stop a running task, so each has a deadline of its own.
    with Run.start(time_limit, 1).active():
        return attempt(task)


@contextmanager
def _meter(progress: Progress, total: int) -> Iterator[Callable[[int, int], None]]:
    if callable(progress) or not progress:
        yield progress or (lambda done, total: None)
    else:
        with working(f"0 of {total}", total) as update:
            yield lambda done, total: update(f"{done} of {total}", done)
