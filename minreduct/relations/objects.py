"""A table's distinct rows, packed so that comparing two takes a few word operations."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from minreduct.compiled.kernels import kernel
from minreduct.compiled.words import ALL, ONE, ZERO, scramble
from minreduct.support.bits import Array, Indices, Mask, Words
from minreduct.support.runtime import checkpoint, lazy
from minreduct.table import Column

_ROWS_AT_ONCE = 256
"""The cache lines of their slots take 16 KiB, which fits the nearest cache."""
_CACHED_GROUPS = 1 << 14
"""Each group uses a cache line of its own, and so many fill a second cache of 1 MiB."""


class Objects:
    """Rows that agree on every attribute are one object. Objects go in order of first row.

    Attribute a of object x is the bits `field[a]` of `packed[word[a], x]`.
    """

    def __init__(self, columns: Sequence[Column], row_count: int, merge: bool = True) -> None:
        self.columns = columns
        self.word, self.shift, self.field = _layout(columns)
        self.packed: Words = np.zeros((self.word.max(initial=0) + 1, row_count), np.uint64)
        for column, word, shift in zip(columns, self.word, self.shift, strict=True):
            checkpoint()
            _deposit(np.require(column.codes, requirements=["C", "W"]), shift, self.packed[word])
        self.of_row = self.rows = np.arange(row_count)
        if merge:
            first = first_alike(self.packed)
            is_first = first == self.rows
            if not is_first.all():
                self.rows = np.flatnonzero(is_first)
                self.of_row = (np.cumsum(is_first) - 1)[first]
                self.packed = self.packed.take(self.rows, axis=1)

    def __len__(self) -> int:
        return len(self.rows)

    @lazy
    def counts(self) -> Indices:
        """How many rows each object stands for."""
        return np.bincount(self.of_row, minlength=len(self))

    def codes(self, attribute: int) -> NDArray[np.int32]:
        codes = self.columns[attribute].codes
        return codes if len(codes) == len(self) else codes.take(self.rows)

    def fields(self, chosen: Mask) -> Words:
        """The bits of each word that belong to the chosen attributes."""
        fields = np.zeros(len(self.packed), np.uint64)
        np.add.at(fields, self.word[chosen], self.field[chosen])
        return fields


def first_alike(
    words: Words, fields: Words | None = None, count: int | None = None
) -> NDArray[np.int32]:
    """For each column of words (or the first `count`), the first that equals it in some bits."""
    count = words.shape[1] if count is None else count
    bits = (count * (6 if count < 1 << 15 else 2)).bit_length()
    first = np.empty(count, np.int32)
    _first_alike(
        np.ascontiguousarray(words), np.full(len(words), ALL) if fields is None else fields,
        64 - bits, (1 << count.bit_length()) - 1, np.zeros(1 << bits, np.uint32),
        np.empty(_ROWS_AT_ONCE, np.uint64), first,
    )  # fmt: skip
    return first


def _layout(columns: Sequence[Column]) -> tuple[Indices, Words, Words]:
    words, shifts, fields = [], [], []
    word = shift = 0
    for column in columns:
        width = max(1, len(column.levels).bit_length())  # one more value stands for a missing cell
        if shift + width > 64:
            word, shift = word + 1, 0
        words.append(word)
        shifts.append(shift)
        fields.append(((1 << width) - 1) << shift)
        shift += width
    return np.array(words, np.intp), np.array(shifts, np.uint64), np.array(fields, np.uint64)


@kernel
def _deposit(codes: Array, shift: np.uint64, words: Array) -> None:
    for row in range(len(codes)):
        words[row] |= np.uint64(codes[row] + 1) << shift


@kernel
def _first_alike(
    words: Array, fields: Array, drop: int, row_bits: int, slots: Array, scratch: Array,
    first: Array,
) -> None:  # fmt: skip
    """A slot holds a row's number plus one in `row_bits`, and some of its hash in the others."""
    groups, leading, leading_field = 0, words[0], fields[0]
    for start in range(0, len(first), _ROWS_AT_ONCE):
        keys, out = scratch[: len(first) - start], first[start:]
        for at in range(len(keys)):
            keys[at] = ZERO
        for word in range(len(words)):
            cells, field = words[word, start:], fields[word]
            for at in range(len(keys) if field else 0):
                keys[at] = scramble(keys[at] ^ (cells[at] & field))
        for at in range(len(keys)):
            keys[at] = scramble(keys[at])
        # With no branch to wait for, the processor fetches all these slots into its cache at once.
        for at in range(len(keys) if groups > _CACHED_GROUPS else 0):
            out[at] = slots[keys[at] >> np.uint64(drop)]
        for at in range(len(keys)):
            row, slot = np.uint64(start + at), keys[at] >> np.uint64(drop)
            tag = np.int64(keys[at] & np.uint64(0xFFFFFFFF)) & ~row_bits
            while slots[slot]:
                number = np.int64(slots[slot]) ^ tag
                if number <= row_bits:
                    other = np.uint64(number - 1)
                    difference, word = (leading[row] ^ leading[other]) & leading_field, 1
                    while word < len(words) and not difference:
                        difference = (words[word, row] ^ words[word, other]) & fields[word]
                        word += 1
                    if not difference:
                        out[at] = other
                        break
                slot = (slot + ONE) & np.uint64(len(slots) - 1)
            else:
                slots[slot], out[at], groups = tag | (start + at + 1), row, groups + 1
