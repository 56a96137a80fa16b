"""Sets of attributes, as booleans for clarity and as 64-bit words for speed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
"""One flag for each attribute; in two dimensions, one such row for each set."""
Words = NDArray[np.uint64]
"""A mask packed along its last axis: attribute a is bit `a % 64` of word `a // 64`."""
Indices = NDArray[np.intp]
Array = NDArray[Any]

_REVERSED = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little"))


def word_count(width: int) -> int:
    return max(1, -(-width // 64))


def pack(masks: Mask) -> Words:
    octets = np.packbits(masks, axis=-1, bitorder="little")
    packed = np.zeros((*masks.shape[:-1], 8 * word_count(masks.shape[-1])), np.uint8)
    packed[..., : octets.shape[-1]] = octets
    return packed.view(np.uint64)


def unpack(words: Words, width: int) -> Mask:
    octets = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=width, bitorder="little").view(np.bool_)


def sizes(words: Words) -> Indices:
    return np.bitwise_count(words).sum(axis=-1, dtype=np.intp)


def union(sets: Words, width: int) -> Mask:
    """The attributes that are in any of the sets."""
    return unpack(np.bitwise_or.reduce(sets, axis=0), width)


def core_of(sets: Words, width: int) -> Mask:
    """The attributes that are a set on their own."""
    return union(sets[sizes(sets) == 1], width)


def in_order(sets: Words) -> Words:
    """By size, and then as their members stand in the table."""
    octets = _REVERSED.take(np.ascontiguousarray(~sets).view(np.uint8))
    return sets[np.lexsort([*octets.view(">u8").T[::-1], sizes(sets)])]


def nonempty(words: Words) -> Mask:
    return words[:, 0] != 0 if words.shape[1] == 1 else np.asarray(words.any(axis=1))


def no_sets(width: int) -> Words:
    return np.empty((0, word_count(width)), np.uint64)


def mask_of(places: Any, width: int) -> Mask:
    mask = np.zeros(width, np.bool_)
    mask[places] = True
    return mask


def toggled(mask: Mask, place: Any) -> Mask:
    """The mask with one attribute added if it was absent, or removed if it was there."""
    mask = mask.copy()
    mask[place] ^= True
    return mask
