"""A moment past the time limit, or past Ctrl-C, in which to make what there is fit to hand over."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from minreduct.support.runtime import CLOCK, OutOfTime, Run, current_run

_SECONDS = 0.5
"""Half of the second within which every call stops."""


@contextmanager
def overtime() -> Iterator[None]:
    """The block is given up, with no error, if it takes longer."""
    with suppress(OutOfTime), Run(CLOCK.now() + _SECONDS, current_run().n_jobs).active():
        yield
