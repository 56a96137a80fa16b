"""Searching subtrees on threads, or on a Dask cluster."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import call
from typing import Any, TypeVar

from minreduct.errors import MinreductError
from minreduct.support.bits import Words
from minreduct.support.runtime import Run, checkpoint, seconds_left, spread

Findings = TypeVar("Findings")

_WORTH_SENDING = 2_000_000
"""Steps of one stack: below this, a task takes less time to do than to send."""


def check_executor(executor: Any) -> None:
    if executor is not None and not all(hasattr(executor, use) for use in ("submit", "nthreads")):
        raise MinreductError(
            f"executor must be a dask.distributed.Client, not {type(executor).__name__}. "
            "For threads, use n_jobs."
        )
    if getattr(executor, "status", None) in ("closing", "closed"):
        raise MinreductError("The Dask client is closed. Open a new one, or leave out executor.")


class Workers:
    """The very stacks that threads would get go to a `client`, so the outcome is the same."""

    def __init__(self, client: Any = None) -> None:
        self._client = client
        self._ground: Any = None

    def forget(self) -> None:
        """The ground has changed, and must be sent again."""
        self._ground = None

    def map(
        self, explore: Callable[[Any, Any, Words, int], Findings], ground: Any, aim: Any,
        stacks: list[Words], steps: int, job: Callable[[], None] | None = None,
    ) -> list[Findings]:  # fmt: skip
        """`explore(ground, aim, stack, steps)` for each stack, and one more job meanwhile.

        The ground stays the same from round to round, and the aim need not.
        """
        client = self._client
        if client is None or steps < _WORTH_SENDING:
            jobs: list[Any] = [partial(explore, ground, aim, stack, steps) for stack in stacks]
            outcomes: list[Any] = spread(call, [job, *jobs] if job else jobs)
            return outcomes[-len(jobs) :]
        # Sent as tasks, not scattered: the scheduler can then replace what a lost worker held.
        if self._ground is None:
            self._ground = client.submit(_same, ground, pure=False)
        task = explore, self._ground, client.submit(_same, aim, pure=False)
        futures = [
            client.submit(_in_time, seconds_left(), *task, stack, steps, pure=False)
            for stack in stacks
        ]
        try:
            if job:
                job()
            findings = [_outcome(future) for future in futures]
        finally:
            for future in futures:
                future.release()
        # A stack that did not come back is searched here; no bound ever rests on a lost one.
        return [
            found or explore(ground, aim, stack, steps)
            for found, stack in zip(findings, stacks, strict=True)
        ]


def _same(value: object) -> object:
    return value


def _in_time(seconds: float, explore: Callable[..., Findings], *task: Any) -> Findings:
    # Cancelling does not stop a running task, so each has a deadline of its own.
    with Run.start(None if math.isinf(seconds) else max(seconds, 1e-3), 1).active():
        return explore(*task)


def _outcome(future: Any) -> Any:
    while True:
        checkpoint()
        with suppress(Exception):
            try:
                return future.result(timeout=0.1)
            except TimeoutError:
                if future.client.nthreads():
                    continue
        return None
