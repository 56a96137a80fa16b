"""Constraints as the compiled searches hold them: one word each, whatever their form.

| pool                 | array               | a constraint's entry                        |
|----------------------|---------------------|--------------------------------------|
| up to 64 attributes  | 1-D words           | the set itself                       |
| wider sets           | 2-D words           | its row number, plus one             |
| weighted rows        | 2-D bytes           | row number << 8, plus its need left  |

A met constraint is 0. Numba picks the functions by the pool's type, so each search is written once
and compiled only for the forms in use.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from minreduct.compiled.kernels import OPTIONS
from minreduct.compiled.vectors import load
from minreduct.compiled.words import ONE, ZERO, bit
from minreduct.cover.constraints import NEED, Constraints, is_weighted
from minreduct.support.bits import Array

Accessor = Callable[..., Any]


def as_pool(constraints: Constraints) -> Array:
    constraints = np.ascontiguousarray(constraints)
    return (
        constraints
        if is_weighted(constraints) or constraints.shape[1] > 1
        else constraints.reshape(-1)
    )


def _by_form(narrow: Accessor, wide: Accessor, weighted: Accessor) -> Accessor:
    def accessor(pool: Array, *more: Any) -> Any:
        return (narrow if pool.ndim == 1 else weighted if is_weighted(pool) else wide)(pool, *more)

    def select(pool: Any, *_: Any) -> Accessor:
        return narrow if pool.ndim == 1 else weighted if pool.dtype == types.uint8 else wide

    overload(accessor, jit_options={**OPTIONS, "forceinline": True}, strict=False)(select)
    return accessor


def _after_weighted(pool: Array, entry: np.uint64, attribute: int) -> np.uint64:
    weight = np.uint64(pool[entry >> np.uint64(8), np.uint64(attribute)])
    return entry - weight if weight < entry & np.uint64(NEED) else ZERO


def _options_weighted(pool: Array, entry: np.uint64, word: int, picks: int) -> np.uint64:
    share = (np.uint32(entry & np.uint64(NEED)) + np.uint32(picks - 1)) // np.uint32(picks)
    return load(pool, np.int64(entry >> np.uint64(8)) * pool.shape[1] + 64 * word, 64) >= share


words_of = _by_form(lambda pool: 1, lambda pool: pool.shape[1], lambda pool: pool.shape[1] >> 6)
"""`words_of(pool)`: how many words a set of attributes takes."""

entry_of = _by_form(
    lambda pool, row: pool[row],
    lambda pool, row: np.uint64(row + 1),
    lambda pool, row: np.uint64(row << 8 | NEED),
)
"""`entry_of(pool, row)`: a constraint before any attribute is taken."""

after = _by_form(
    lambda pool, entry, attribute: ZERO if entry & bit(attribute) else entry,
    lambda pool, entry, attribute: (
        ZERO if pool[entry - ONE, np.uint64(attribute >> 6)] & bit(attribute) else entry
    ),
    _after_weighted,
)
"""`after(pool, entry, attribute)`: the constraint once the attribute is taken."""

options = _by_form(
    lambda pool, entry, word, picks: entry,
    lambda pool, entry, word, picks: pool[entry - ONE, np.uint64(word)],
    _options_weighted,
)
"""`options(pool, entry, word, picks)`: one word of the attributes of which at least one must be
taken, if the constraint is to be met with `picks` more: those that bring an even share of its
need."""
