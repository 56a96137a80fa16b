"""Operations on single words, for the compiled loops."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from minreduct.compiled import interpreted
from minreduct.compiled.kernels import INTERPRETED, inline

# Numba turns `uint64 + int` into a float, so words only ever meet words.
ZERO, ONE, ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)


def instruction(typing: Callable[..., Any]) -> Callable[..., Any]:
    """An operation that is written in LLVM's terms, and has a twin in `interpreted`."""
    if INTERPRETED:
        return getattr(interpreted, typing.__name__)
    return cast(Callable[..., Any], intrinsic(prefer_literal=True)(typing))


@instruction
def popcount(_: Any, word: Any) -> Any:
    """The number of set bits."""
    return types.int64(types.uint64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@instruction
def lowest(_: Any, word: Any) -> Any:
    """The place of the lowest set bit."""
    return types.int64(types.uint64), lambda _c, builder, _s, args: builder.cttz(
        args[0], ir.Constant(ir.IntType(1), 0)
    )


@instruction
def either(_: Any, condition: Any, if_so: Any, if_not: Any) -> Any:
    """One of two whole numbers, without the branch that LLVM would make of a plain choice."""

    def build(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        choice = builder.select(*args)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), build


@inline
def bit(place: int) -> np.uint64:
    """The bit that stands for a place, within the word `place >> 6`."""
    return ONE << np.uint64(place & 63)


@inline
def scramble(word: np.uint64) -> np.uint64:
    """A hash that maps no two words to the same one."""
    word = (word + ONE) * np.uint64(0x9E3779B97F4A7C15)
    return word ^ (word >> np.uint64(29))
