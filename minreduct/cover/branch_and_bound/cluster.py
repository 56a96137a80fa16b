"""Searching subtrees on a Dask cluster."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from minreduct.cover.branch_and_bound.native import Findings, Searcher, explore, on_threads
from minreduct.cover.constraints import Constraints
from minreduct.cover.cover import Cover
from minreduct.errors import MinreductError
from minreduct.support.bits import Words
from minreduct.support.runtime import Run, checkpoint, seconds_left

_WORTH_SENDING = 2_000_000
"""Steps of one stack: below this, a task takes less time to do than to send."""


def check_executor(executor: Any) -> None:
    if executor is not None and not all(hasattr(executor, use) for use in ("submit", "nthreads")):
        raise MinreductError(
            f"executor must be a dask.distributed.Client, not {type(executor).__name__}. "
            "For threads, use n_jobs."
        )


def on_cluster(client: Any, cover: Cover) -> Searcher:
    """The very stacks that threads would get go to the workers, so the outcome is the same."""
    here = on_threads(cover)
    shared: list[Any] = []

    def search(
        constraints: Constraints,
        budget: int,
        stacks: list[Words],
        steps: int,
        job: Callable[[], None] | None,
    ) -> list[Findings]:
        if steps < _WORTH_SENDING:
            return here(constraints, budget, stacks, steps, job)
        # Sent as tasks, not scattered: the scheduler can then replace what a lost worker held.
        if not shared:
            shared.append(client.submit(_same, cover, pure=False))
        sent = client.submit(_same, constraints, pure=False)
        futures = [
            client.submit(_explore, seconds_left(), *shared, sent, budget, stack, steps, pure=False)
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
            found or explore(cover, constraints, budget, stack, steps)
            for found, stack in zip(findings, stacks, strict=True)
        ]

    return search


def _same(value: object) -> object:
    return value


def _explore(seconds: float, *task: Any) -> Findings:
    # Cancelling does not stop a running task, so each has a deadline of its own.
    with Run.start(None if math.isinf(seconds) else max(seconds, 1e-3), 1).active():
        return explore(*task)


def _outcome(future: Any) -> Findings | None:
    while True:
        checkpoint()
        with suppress(Exception):
            try:
                return future.result(timeout=0.1)
            except TimeoutError:
                if future.client.nthreads():
                    continue
        return None
