"""Rows that repeat others. Counted again, they would make chance look like evidence."""

from collections.abc import Collection, Sequence

import numpy as np
from pandas import factorize

from minreduct.auto.sample import FEWEST_ROWS
from minreduct.auto.scattering import repeated_ids
from minreduct.support.bits import Array, Indices
from minreduct.support.names import Name
from minreduct.support.runtime import checkpoint
from minreduct.table import Column, Kind

_FEWEST_READINGS, _ROWS_PER_READING = 20, 4
"""A column of numbers with this many values, and no more rows for each, nearly names the rows."""
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio, which is odd."""


def without_copies(
    columns: Sequence[Column], classes: Array, kept: Collection[Name] = ()
) -> Indices | None:
    """One of each set of rows that are the same evidence; None if all rows are to count.

    An id that is `kept` is meant to predict, so its rows are no copies.
    """
    for column in repeated_ids([one for one in columns if one.name not in kept]):
        order = np.random.default_rng(0).permutation(len(classes))  # a first row may be untypical
        _, firsts, places = np.unique(column.codes[order], return_index=True, return_inverse=True)
        if len(firsts) >= FEWEST_ROWS and (classes[order[firsts]][places] == classes[order]).all():
            return np.sort(order[firsts])
    return _distinct(columns, classes)


def _distinct(columns: Sequence[Column], classes: Array) -> Indices | None:
    """The first of equal rows, if a join or resampling must have repeated them.

    That is so if chance could not have made a single such pair, and some column of numbers nearly
    names the rows. Mere labels may well agree for a reason.
    """
    count = len(classes)
    finest = max((len(one.levels) for one in columns if one.kind is Kind.NUMBER), default=0)
    if not _FEWEST_READINGS <= finest < count:
        return None
    keys = classes.astype(np.uint64) * _HASH_FACTOR
    for column in columns:
        checkpoint()
        keys = (keys + column.codes.astype(np.uint64)) * _HASH_FACTOR
        keys ^= keys >> np.uint64(32)
    hashes = factorize(keys)[0]
    rows = np.flatnonzero(np.diff(np.maximum.accumulate(hashes), prepend=-1))
    if len(rows) == count or len(rows) // _ROWS_PER_READING > finest:
        return None
    pairs_by_chance = count**2.0
    for column in columns:
        checkpoint()
        pairs_by_chance *= np.square(np.bincount(column.codes + 1) / count).sum()
    if pairs_by_chance > 1:
        return None
    # Rows whose hashes merely collide are no copies.
    firsts, differs = rows[hashes], classes[rows[hashes]] != classes
    for column in columns:
        differs |= column.codes[firsts] != column.codes
    return np.union1d(rows, np.flatnonzero(differs))
