"""Word and vector operations for the compiled loops.

The vector ones are written in LLVM's terms, which it lowers to whatever the processor has.
Numba's cache does not notice an edit here: delete the `__pycache__` folders after one.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from minreduct.compiled import inline

# Numba turns `uint64 + int` into a float, so words only ever meet words.
ZERO, ONE, ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)
BLOCK = 64
LANES = 8

_WORD = ir.IntType(64)
_EIGHT_WORDS = ir.VectorType(_WORD, LANES)


class _Lanes(types.Type):  # type: ignore[misc]
    """`LANES` words, held in a vector register."""


_LANES = _Lanes("minreduct.lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _EIGHT_WORDS))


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


def _load(context: Any, builder: Any, signature: Any, args: Any, vector: Any) -> Any:
    """For arguments that begin (array, start): a vector of the array's items from there."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.load(builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer()), align=1)


def _repeated(builder: Any, value: Any, count: int) -> Any:
    vector, place = ir.VectorType(value.type, count), ir.IntType(32)
    first = builder.insert_element(vector(ir.Undefined), value, place(0))
    return builder.shuffle_vector(first, first, ir.VectorType(place, count)(None))


@_instruction
def at_least(_: Any, array: Any, start: Any, level: Any) -> Any:
    """A word that marks which of 64 bytes, from flat position `start` on, reach `level`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        levels = _repeated(builder, args[2], 64)
        octets = _load(context, builder, signature, args, levels.type)
        return builder.bitcast(builder.icmp_unsigned(">=", octets, levels), _WORD)

    return types.uint64(array, types.int64, types.uint8), build


@_instruction
def common_without(_: Any, array: Any, start: Any, bits: Any) -> Any:
    """The AND of those of `BLOCK` words, from `start` on, that have none of the bits."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = _repeated(builder, args[2], BLOCK)
        words, none = _load(context, builder, signature, args, bits.type), bits.type(None)
        lacking = builder.icmp_unsigned("==", builder.and_(words, bits), none)
        shape = ir.FunctionType(args[2].type, [words.type])
        name = f"llvm.vector.reduce.and.v{BLOCK}i64"
        reduce = cgutils.get_or_insert_function(builder.module, shape, name)
        return builder.call(reduce, [builder.select(lacking, words, builder.not_(none))])

    return types.uint64(array, types.int64, types.uint64), build


@_instruction
def full_lanes(_: Any) -> Any:
    return _LANES(), lambda _c, builder, _s, _a: builder.not_(_EIGHT_WORDS(None))


@_instruction
def and_lanes(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """The lanes ANDed with an array's words from flat position `start` on."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.and_(_load(context, builder, signature, args, _EIGHT_WORDS), args[2])

    return _LANES(array, types.int64, _LANES), build


@_instruction
def any_lane(_: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        whole = ir.IntType(64 * LANES)
        return builder.icmp_unsigned("!=", builder.bitcast(args[0], whole), whole(0))

    return types.boolean(_LANES), build


@inline
def bit(place: int) -> np.uint64:
    """The bit that stands for a place, within the word `place >> 6`."""
    return ONE << np.uint64(place & 63)


@inline
def scramble(word: np.uint64) -> np.uint64:
    """A hash that maps no two words to the same one."""
    word = (word + ONE) * np.uint64(0x9E3779B97F4A7C15)
    return word ^ (word >> np.uint64(29))
