"""A line on the terminal for as long as work lasts."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer
from typing import Any

from minreduct.support.display import shown

_PATIENCE = 0.5
"""Seconds of work before progress is shown. Quicker commands never import Rich."""


@contextmanager
def working(activity: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """On a terminal, show a line while long work lasts: with a `total`, a bar.

    Yields a function that takes a new text and, for a bar, how much is done.
    """
    line: dict[str, Any] = {"description": activity, "completed": 0}
    displays: list[Any] = []
    stack = ExitStack()

    def appear() -> None:
        from rich import console, progress

        display = progress.Progress(
            progress.BarColumn() if total else progress.SpinnerColumn("line"),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=console.Console(stderr=True), transient=True, redirect_stdout=False,
        )  # fmt: skip
        display.add_task(total=total, **line)
        displays.append(stack.enter_context(display))

    def update(text: str, done: int = 0) -> None:
        line.update(description=shown(text), completed=done)
        for display in displays:
            display.update(display.task_ids[0], **line)

    timer = Timer(_PATIENCE, appear if sys.stderr.isatty() else lambda: None)
    timer.start()
    with stack:
        try:
            yield update
        finally:
            timer.cancel()
            timer.join()
