"""Short vectors for the compiled loops, where Numba would not vectorise by itself.

`load` gives a vector. The arithmetic and bitwise operators, `smaller` and `larger` work item by
item, with a plain number standing for a vector of it. A comparison gives a word with a bit for each
item. LLVM lowers all this to whatever instructions the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from minreduct.compiled import interpreted
from minreduct.compiled.kernels import INTERPRETED
from minreduct.compiled.words import instruction

larger: Callable[[Any, Any], Any]
smaller: Callable[[Any, Any], Any]
larger, smaller = (interpreted.larger, interpreted.smaller) if INTERPRETED else (max, min)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any, count: int) -> None:
        self.item, self.count = item, count
        super().__init__(f"minreduct.vector({item} x {count})")


@register_model(_Vector)
class _InRegisters(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        item = manager.lookup(vector.item).get_value_type()
        super().__init__(manager, vector, ir.VectorType(item, vector.count))


def _as_vector(context: Any, builder: Any, value: Any, given: Any, vector: _Vector) -> Any:
    if given == vector:
        return value
    shape, place = context.get_value_type(vector), ir.IntType(32)
    item = context.cast(builder, value, given, vector.item)
    first = builder.insert_element(shape(ir.Undefined), item, place(0))
    return builder.shuffle_vector(first, first, ir.VectorType(place, vector.count)(None))


@instruction
def load(_: Any, array: Any, start: Any, count: Any) -> Any:
    """`count` items of an array, from flat position `start` on. The count must be a constant."""
    vector = _Vector(array.dtype, count.literal_value)

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        data = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        address = builder.bitcast(data, context.get_value_type(vector).as_pointer())
        return builder.load(address, align=1)

    return vector(array, types.int64, count), build


@instruction
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """Write a vector into an array, from flat position `start` on."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        data = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        builder.store(args[2], builder.bitcast(data, args[2].type.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.void(array, types.int64, vector), build


@instruction
def magnitude(_: Any, vector: Any) -> Any:
    """The absolute value of each float."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        shape = ir.FunctionType(args[0].type, [args[0].type])
        name = f"llvm.fabs.v{vector.count}f{vector.item.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)

    return vector(vector), build


@instruction
def filled(_: Any, value: Any, count: Any) -> Any:
    """A vector of one value."""
    vector = _Vector(types.unliteral(value), count.literal_value)
    return vector(vector.item, count), lambda context, builder, _, args: _as_vector(
        context, builder, args[0], vector.item, vector
    )


@instruction
def common_bits(_: Any, words: Any, marked: Any) -> Any:
    """The AND of the words that a comparison marked."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        flags = builder.trunc(args[1], ir.IntType(words.count))
        flags = builder.bitcast(flags, ir.VectorType(ir.IntType(1), words.count))
        shape = ir.FunctionType(args[1].type, [args[0].type])
        name = f"llvm.vector.reduce.and.v{words.count}i64"
        reduce = cgutils.get_or_insert_function(builder.module, shape, name)
        return builder.call(
            reduce, [builder.select(flags, args[0], builder.not_(args[0].type(None)))]
        )

    return types.uint64(words, types.uint64), build


def _define(operation: Any, build: Callable[..., Any], compares: bool = False) -> None:
    @type_callable(operation)  # type: ignore[untyped-decorator]
    def result_type(_: Any) -> Any:
        def of(a: Any, b: Any) -> Any:
            vector = a if isinstance(a, _Vector) else b
            return (types.uint64 if compares else vector) if isinstance(vector, _Vector) else None

        return of

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = next(given for given in signature.args if isinstance(given, _Vector))
        pairs = zip(args, signature.args, strict=True)
        result = build(builder, *(_as_vector(context, builder, *pair, vector) for pair in pairs))
        if compares:
            return builder.zext(builder.bitcast(result, ir.IntType(vector.count)), ir.IntType(64))
        return result

    for operands in (_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector):
        lower_builtin(operation, *operands)(lower)


def _comparison(sign: str) -> Callable[..., Any]:
    def build(builder: Any, a: Any, b: Any) -> Any:
        whole = isinstance(a.type.element, ir.IntType)
        return (builder.icmp_unsigned if whole else builder.fcmp_ordered)(sign, a, b)

    return build


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_define(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
for _sign, _operation in (
    ("==", operator.eq),
    ("!=", operator.ne),
    ("<=", operator.le),
    (">=", operator.ge),
):
    _define(_operation, _comparison(_sign), compares=True)
