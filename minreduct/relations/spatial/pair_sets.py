"""The minimal collection, built from blocks of pairs with absorption as it goes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from minreduct.compiled.kernels import inline, kernel
from minreduct.compiled.words import ALL, ZERO, bit
from minreduct.cover.absorption import absorbed, check_size
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.relations.spatial.boxes import Geometry
from minreduct.support.bits import Array, Indices, Words, core_of, sizes
from minreduct.support.runtime import checkpoint, spread

_BLOCK = 256
"""Objects that are compared with one at a time: 2 KB for each word of their sets."""
_SIEVE = 24
"""The smallest sets absorb most others, so a block meets these before anything is written."""
_SORTING_AXES = 12
"""Even of two values each, so many axes part a million objects into single blocks."""
_FIRST_TASK, _LARGEST_TASK = 1 << 12, 1 << 21
"""In words of sets. The first are small, so that the sieve fills early; the largest take 16 MB."""
_TASKS = 8
"""In a round. It does not depend on the threads, so neither does the result."""
_MANY_SETS = 1000
"""Fewer are absorbed in far less time than a round takes, so new ones join them at once."""
_GOLDEN = 0.6180339887
"""Its multiples spread evenly over the unit interval."""

Check = Callable[[int], None]
"""Is told how many sets stand so far, and may refuse to go on."""


class _Scan(NamedTuple):
    """The objects in the order of the scan, with bounds on each block of them."""

    geometry: Geometry
    marks: Words
    forbidden: Words
    core_axes: Indices
    block_lo: Array
    block_hi: Array


def all_pair_sets(geometry: Geometry, required: RequiredPairs, seeds: Words, check: Check) -> Words:
    """The minimal sets of all required pairs. `seeds`, sets already known, save time."""
    if len(geometry.owner) == 0:
        return seeds
    # Only pairs that the core leaves together matter. Sorted by it, most blocks can be skipped.
    core = core_of(seeds, geometry.width)
    axes = np.flatnonzero(core[geometry.owner])[:_SORTING_AXES]
    order = np.lexsort([required.marks[:, 0], *geometry.lo[axes[::-1]]])
    lo, hi = geometry.lo.take(order, axis=1), geometry.hi.take(order, axis=1)
    scan = _in_blocks(
        geometry._replace(lo=lo, hi=hi), required.marks[order], required.forbidden[order], axes
    )
    # Taking objects from all over the table meets the small sets early.
    xs = np.argsort((np.arange(len(order)) * _GOLDEN) % 1)
    return _absorbing(scan, xs, geometry.symmetric, seeds, check)


def pair_sets_of(geometry: Geometry, required: RequiredPairs, seeds: Words, xs: Indices) -> Words:
    """The minimal sets among the seeds and the required pairs that some objects are in."""
    for scan in _both_ways(geometry, required):
        seeds = _absorbing(scan, xs, False, seeds, lambda count: check_size(count, geometry.width))
    return seeds


def lone_pair_sets(
    geometry: Geometry, required: RequiredPairs, known: Words, xs: Indices, allowed: Words
) -> Words:
    """The sets with at most one allowed member, beyond those known, of some objects' pairs."""
    lone = [known[:0]]
    for scan in _both_ways(geometry, required):
        for batch in _batches(scan, xs, False, known[:_SIEVE]):
            sets = batch & allowed
            lone.append(sets[sizes(sets) <= 1])
    return np.concatenate(lone)


def _both_ways(geometry: Geometry, required: RequiredPairs) -> Iterator[_Scan]:
    no_axes = geometry.owner[:0]
    yield _in_blocks(geometry, required.marks, required.forbidden, no_axes)
    if not geometry.symmetric:
        yield _in_blocks(geometry.reversed(), required.forbidden, required.marks, no_axes)


def _in_blocks(geometry: Geometry, marks: Words, forbidden: Words, axes: Indices) -> _Scan:
    starts = np.arange(0, len(marks), _BLOCK)
    lo = np.ascontiguousarray(np.minimum.reduceat(geometry.lo[axes], starts, axis=1).T)
    hi = np.ascontiguousarray(np.maximum.reduceat(geometry.hi[axes], starts, axis=1).T)
    return _Scan(geometry, np.ascontiguousarray(marks.T), forbidden, axes, lo, hi)


def _absorbing(scan: _Scan, xs: Indices, one_way: bool, seeds: Words, check: Check) -> Words:
    sets, antichain = absorbed(seeds, check)
    pending: list[Words] = []

    def unabsorbed(task: Indices) -> Words:
        found = _batches(scan, task, one_way, sets[:_SIEVE])
        return np.concatenate([batch[antichain.spares(batch)] for batch in found])

    done, pairs = 0, _FIRST_TASK
    while done < len(xs):
        step = 1 + pairs // seeds.shape[1] // scan.marks.shape[1]
        tasks = [xs[start : start + step] for start in range(done, len(xs), step)[:_TASKS]]
        done += _TASKS * step
        news = spread(unabsorbed, tasks)
        pending += news
        # Tasks grow while little gets through; merging waits until it is worth the work.
        if sum(map(len, news)) < max(len(sets) // 4, _FIRST_TASK):
            pairs = min(2 * pairs, _LARGEST_TASK)
        can_wait = done < len(xs) and len(sets) >= _MANY_SETS
        if sum(map(len, pending)) > (len(sets) // 2 if can_wait else 0):
            sets, antichain = absorbed(np.concatenate([sets, *pending]), check)
            pending = []
    return sets


def _batches(scan: _Scan, xs: Indices, one_way: bool, sieve: Words) -> Iterator[Words]:
    words = sieve.shape[1]
    # Room for one object's pairs, and half a megabyte more.
    out = np.empty((scan.marks.shape[1] + (1 << 16) // words, words), np.uint64)
    scratch = np.empty((words + 2, _BLOCK), np.uint64)
    while len(xs):
        checkpoint()
        done, count = _pair_sets(scan, xs, one_way, sieve, scratch, out)
        xs = xs[done:]
        yield out[:count]


@inline
def _core_parts(scan: _Scan, x: int, block: int) -> bool:
    geometry = scan.geometry
    for place in range(len(scan.core_axes)):
        axis = scan.core_axes[place]
        if geometry.lo[axis, x] - geometry.down[axis] > scan.block_hi[block, place]:
            return True
        if geometry.hi[axis, x] + geometry.up[axis] < scan.block_lo[block, place]:
            return True
    return False


@inline
def _any(words: Array) -> bool:
    total = ZERO
    for place in range(len(words)):
        total |= words[place]
    return total != ZERO


@kernel
def _pair_sets(
    scan: _Scan, xs: Array, one_way: bool, sieve: Array, scratch: Array, out: Array
) -> tuple[int, int]:
    """The sets of required pairs that contain none of the sieve's, until `out` could overflow.

    Returns how many of `xs` were done and how many sets were written.
    """
    geometry, total, words, count = scan.geometry, scan.marks.shape[1], out.shape[1], 0
    for done in range(len(xs)):
        if count + total > len(out):
            return done, count
        x = xs[done]
        for block in range(x // _BLOCK if one_way else 0, len(scan.block_lo)):
            if _core_parts(scan, x, block):
                continue
            start, end = block * _BLOCK, min((block + 1) * _BLOCK, total)
            alive, outside = scratch[words, : end - start], scratch[words + 1]
            for y in range(len(alive)):
                alive[y] = ZERO
            for word in range(len(scan.marks)):
                marks, forbidden = scan.marks[word, start:end], scan.forbidden[x, word]
                for y in range(len(alive)):
                    alive[y] |= marks[y] & forbidden
            if not _any(alive):
                continue
            for word in range(words):
                for y in range(len(alive)):
                    scratch[word, y] = ZERO
            for axis in range(len(geometry.owner)):
                member, sets = bit(geometry.owner[axis]), scratch[geometry.owner[axis] >> 6]
                x_lo = geometry.lo[axis, x] - geometry.down[axis]
                x_hi = geometry.hi[axis, x] + geometry.up[axis]
                lo, hi = geometry.lo[axis, start:end], geometry.hi[axis, start:end]
                for y in range(len(alive)):
                    sets[y] |= member if (x_lo > hi[y]) | (x_hi < lo[y]) else ZERO
            for known in range(len(sieve)):
                for word in range(words):
                    sets, members = scratch[word], sieve[known, word]
                    for y in range(len(alive)):
                        outside[y] = (outside[y] if word else ZERO) | (members & ~sets[y])
                for y in range(len(alive)):
                    alive[y] &= ALL if outside[y] else ZERO
                if not _any(alive):
                    break
            else:
                for y in range(len(alive)):
                    if alive[y]:
                        members = ZERO
                        for word in range(words):
                            out[count, word] = scratch[word, y]
                            members |= scratch[word, y]
                        count += members != ZERO
    return len(xs), count
