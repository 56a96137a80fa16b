"""How the hot loops are compiled.

Kernels allocate nothing: callers pass scratch arrays. That lets Numba leave out reference
counting, which would otherwise dominate the inner loops and double the time to compile.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import config, njit
from numba.core import event

from minreduct.compiled.cache import KernelCache
from minreduct.support.runtime import CLOCK

Function = TypeVar("Function", bound=Callable[..., Any])

INTERPRETED = bool(config.DISABLE_JIT)
"""Under NUMBA_DISABLE_JIT=1, kernels run as plain Python, where a debugger can follow them."""

# Sums may be reordered so that they vectorise. Infinities stay exact; NaN never occurs.
OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"nnan", "nsz", "reassoc"},
    "no_cfunc_wrapper": True,
}


def kernel(function: Function) -> Function:
    """A loop called from Python. It releases the GIL, and is cached on disk where possible."""
    compiled = njit(function, nogil=True, **OPTIONS)
    if not INTERPRETED:
        with suppress(RuntimeError, OSError):  # no writable folder for the cache, or no source
            compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """A piece of a kernel."""
    return cast(Function, njit(function, forceinline=True, no_cpython_wrapper=True, **OPTIONS))


class _Compiling(event.Listener):  # type: ignore[misc]
    """Stops the clock while one of our kernels compiles, and says so."""

    depth = 0

    def on_start(self, happening: Any) -> None:
        module = happening.data["dispatcher"].py_func.__module__ or ""  # none if made by exec
        if self.depth or module.partition(".")[0] == "minreduct":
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
