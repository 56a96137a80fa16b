"""Vectors of small whole numbers, beside the floats of `vectors`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from minreduct.compiled.words import instruction


def _call(builder: Any, name: str, result: Any, args: Any) -> Any:
    shape = args[0].type
    function = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(result, [arg.type for arg in args]),
        f"llvm.{name}.v{shape.count}i{shape.element.width}",
    )
    return builder.call(function, args)


@instruction
def less(_: Any, a: Any, b: Any) -> Any:
    """a - b in each lane, or 0 where b is more."""
    return a(a, a), lambda _c, builder, _s, args: _call(builder, "usub.sat", args[0].type, args)


@instruction
def highest(_: Any, a: Any, b: Any) -> Any:
    """The larger of two in each lane."""
    return a(a, a), lambda _c, builder, _s, args: _call(builder, "umax", args[0].type, args)


@instruction
def largest(_: Any, vector: Any) -> Any:
    """The most in any lane."""
    return vector.item(vector), lambda _c, builder, _s, args: _call(
        builder, "vector.reduce.umax", args[0].type.element, args
    )


@instruction
def raised(_: Any, counts: Any, marked: Any, amounts: Any) -> Any:
    """The counts, plus the amounts in the lanes that a comparison marked."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        flags = builder.bitcast(args[1], ir.VectorType(ir.IntType(1), counts.count))
        return builder.select(flags, builder.add(args[0], args[2]), args[0])

    return counts(counts, types.uint64, counts), build
