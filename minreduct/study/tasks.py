"""Running a study's tasks on threads or on Dask. Neither a failure nor Ctrl-C loses the others."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Lock
from typing import Any

from minreduct.cover.branch_and_bound.cluster import check_executor
from minreduct.errors import MinreductError
from minreduct.support.runtime import Run, checkpoint, spread

Task = Callable[[], Any]
Progress = bool | Callable[[int, int], None]
"""True draws a bar, if standard error is a terminal. A function is told (done, total)."""

INTERRUPTED = "not run: interrupted"


@dataclass(frozen=True)
class Failure:
    """Stands for the result of a task that has none."""

    error: Exception | None = None
    """None if Ctrl-C came first."""

    @property
    def note(self) -> str:
        if self.error is None:
            return INTERRUPTED
        kind = "" if isinstance(self.error, MinreductError) else f"{type(self.error).__name__}: "
        return f"failed: {kind}{self.error}"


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
        checkpoint()  # after Ctrl-C, a search in another thread ends as if its time were up
        record(place, result)

    with suppress(KeyboardInterrupt), _meter(progress, len(tasks)) as tell, run.active():
        if executor is None:
            spread(work, range(len(tasks)))
        else:
            _on_cluster(executor, tasks, record)
    return [results.get(place, Failure()) for place in range(len(tasks))]


def _on_cluster(client: Any, tasks: Sequence[Task], record: Callable[[int, Any], None]) -> None:
    from distributed import as_completed

    places = {client.submit(_alone, task, pure=False): place for place, task in enumerate(tasks)}
    try:
        for future in as_completed(places, loop=client.loop):
            record(places[future], attempt(future.result))
    finally:
        client.cancel(list(places))


def _alone(task: Task) -> Any:
    with Run.start(None, 1).active():
        return attempt(task)


@contextmanager
def _meter(progress: Progress, total: int) -> Iterator[Callable[[int, int], None]]:
    if callable(progress):
        yield progress
    elif not (progress and sys.stderr.isatty()):
        yield lambda done, total: None
    else:
        from rich import console
        from rich import progress as bars

        columns = bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn()
        with bars.Progress(
            *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
        ) as bar:
            line = bar.add_task("", total=total)
            yield lambda done, total: bar.update(line, completed=done)
