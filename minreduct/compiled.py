"""How the hot loops are compiled, and the processor instructions that they share.

Kernels allocate nothing: callers pass scratch arrays. That lets Numba leave out reference
counting, which would otherwise dominate the inner loops and double the time to compile.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import event
from numba.extending import intrinsic

from minreduct.runtime import CLOCK

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba turns `uint64 + int` into a float, so words only ever meet words.
ZERO, ONE, ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)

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


def _instruction(typing: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(typing))


@_instruction
def popcount(_: Any, word: Any) -> Any:
    """The number of set bits."""
    return types.int64(types.uint64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@_instruction
def lowest(_: Any, word: Any) -> Any:
    """The place of the lowest set bit."""
    return types.int64(types.uint64), lambda _c, builder, _s, args: builder.cttz(
        args[0], ir.Constant(ir.IntType(1), 0)
    )


@_instruction
def at_least(_: Any, array: Any, start: Any, level: Any) -> Any:
    """A word that marks which of 64 bytes, from flat position `start` on, reach `level`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer())
        first = builder.insert_element(vector(ir.Undefined), args[2], ir.IntType(32)(0))
        levels = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)(None))
        reached = builder.icmp_unsigned(">=", builder.load(address, align=1), levels)
        return builder.bitcast(reached, ir.IntType(64))

    return types.uint64(array, types.int64, types.uint8), build


@inline
def bit(place: int) -> np.uint64:
    """The bit that stands for a place, within the word `place >> 6`."""
    return ONE << np.uint64(place & 63)


@inline
def scramble(word: np.uint64) -> np.uint64:
    """A hash of a word; repeated, a stream of pseudo-random ones."""
    word = (word + ONE) * np.uint64(0x9E3779B97F4A7C15)
    return word ^ (word >> np.uint64(29))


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
