"""A plain Python twin of each instruction, by the same name, for NUMBA_DISABLE_JIT=1."""

from collections.abc import Callable
from typing import Any

import numpy as np


def _itemwise(operation: Any, swapped: bool = False) -> Callable[..., Any]:
    def apply(self: "Vector", other: Any) -> Any:
        operands = self.items, getattr(other, "items", other)
        result = operation(*(operands[::-1] if swapped else operands))
        if result.dtype != np.bool_:
            return Vector(result.astype(self.items.dtype))
        return np.uint64(sum(1 << place for place in np.flatnonzero(result).tolist()))

    return apply


class Vector:
    __array_ufunc__ = None  # so that a NumPy number on the left leaves the operation to us

    def __init__(self, items: Any) -> None:
        self.items = items

    __add__ = __radd__ = _itemwise(np.add)
    __mul__ = __rmul__ = _itemwise(np.multiply)
    __and__ = __rand__ = _itemwise(np.bitwise_and)
    __or__ = __ror__ = _itemwise(np.bitwise_or)
    __xor__ = __rxor__ = _itemwise(np.bitwise_xor)
    __sub__, __rsub__ = _itemwise(np.subtract), _itemwise(np.subtract, swapped=True)
    __truediv__, __rtruediv__ = _itemwise(np.divide), _itemwise(np.divide, swapped=True)
    __eq__, __ne__ = _itemwise(np.equal), _itemwise(np.not_equal)
    __le__, __ge__ = _itemwise(np.less_equal), _itemwise(np.greater_equal)


def _window(array: Any, start: int, count: int) -> Any:
    """Like the compiled access, this may run on past the end of a slice, into its padding."""
    flat = array.reshape(-1)
    return np.lib.stride_tricks.as_strided(flat, (int(start) + count,), (flat.itemsize,))[start:]


def load(array: Any, start: int, count: int) -> Vector:
    return Vector(_window(array, start, count).copy())


def store(array: Any, start: int, vector: Vector) -> None:
    _window(array, start, len(vector.items))[:] = vector.items


def filled(value: Any, count: int) -> Vector:
    return Vector(np.full(count, value))


def magnitude(vector: Vector) -> Vector:
    return Vector(np.abs(vector.items))


def common_bits(words: Vector, marked: np.uint64) -> np.uint64:
    flags = [int(marked) >> place & 1 == 1 for place in range(len(words.items))]
    return np.bitwise_and.reduce(words.items[flags])


def popcount(word: np.uint64) -> int:
    return int(word).bit_count()


def lowest(word: np.uint64) -> int:
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


def either(condition: bool, if_so: int, if_not: int) -> int:
    return int(if_so if condition else if_not)


def _on_numbers_or_vectors(operation: Any) -> Callable[[Any, Any], Any]:
    def apply(a: Any, b: Any) -> Any:
        a, b = (b, a) if isinstance(b, Vector) else (a, b)
        return _itemwise(operation)(a, b) if isinstance(a, Vector) else operation(a, b)

    return apply


larger, smaller = _on_numbers_or_vectors(np.maximum), _on_numbers_or_vectors(np.minimum)
highest = larger


def less(a: Vector, b: Vector) -> Vector:
    return Vector(a.items - np.minimum(a.items, b.items))


def largest(vector: Vector) -> Any:
    return vector.items.max()


def raised(counts: Vector, marked: np.uint64, amounts: Vector) -> Vector:
    flags = np.array([int(marked) >> place & 1 == 1 for place in range(len(counts.items))])
    return Vector(counts.items + amounts.items * flags)
