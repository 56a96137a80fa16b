"""How the hot loops are compiled.

Kernels allocate nothing: callers pass scratch arrays. That lets Numba leave out reference
counting, which would otherwise dominate the inner loops and double the time to compile.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

from minreduct.support.runtime import CLOCK

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered so that they vectorise. Infinities stay exact; NaN never occurs.
OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"nnan", "nsz", "reassoc"},
    "no_cfunc_wrapper": True,
}


def kernel(function: Function) -> Function:
    """A loop called from Python. It releases the GIL, and is cached on disk where possible."""
    try:
        return cast(Function, njit(function, nogil=True, cache=True, **OPTIONS))
    except RuntimeError:  # no writable folder for the cache
        return cast(Function, njit(function, nogil=True, **OPTIONS))


def inline(function: Function) -> Function:
    """A piece of a kernel."""
    return cast(Function, njit(function, forceinline=True, no_cpython_wrapper=True, **OPTIONS))


class _Compiling(event.Listener):  # type: ignore[misc]
    """Stops the clock while one of our kernels compiles, and says so."""

    depth = 0

    def on_start(self, happening: Any) -> None:
        if self.depth or happening.data["dispatcher"].py_func.__module__.startswith("minreduct"):
            if not self.depth:
                CLOCK.pause()
                logging.getLogger("minreduct").info("Compiling for this machine, once only.")
            self.depth += 1

    def on_end(self, happening: Any) -> None:
        if self.depth:
            self.depth -= 1
            if not self.depth:
                CLOCK.resume()


event.register("numba:compile", _Compiling())
