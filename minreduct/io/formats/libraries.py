"""Calling on another library to read a file."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

from minreduct.errors import MinreductError
from minreduct.support.runtime import checkpoint

Result = TypeVar("Result")


def read_by_library(read: Callable[[], Result], what: str) -> Result:
    """No such call can be stopped, so it runs on a thread that a time limit or Ctrl-C can leave."""
    outcome: Future[Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(read())
        except MinreductError as error:
            outcome.set_exception(error)
        except BaseException as error:  # a damaged file can make Rust panic, which is no Exception
            outcome.set_exception(MinreductError(f"The file can't be read as {what}: {error}"))

    Thread(target=work, daemon=True).start()
    while not wait([outcome], timeout=0.2).done:
        checkpoint()
    return outcome.result()
