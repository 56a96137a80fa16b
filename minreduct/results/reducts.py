"""A stream of reducts that knows whether it was cut short."""

from collections.abc import Callable, Iterator
from numbers import Integral

import numpy as np
import pandas as pd

from minreduct.cover.enumeration.batches import Batches
from minreduct.errors import MinreductError
from minreduct.support.bits import Words, unpack
from minreduct.support.names import Name
from minreduct.support.runtime import OutOfTime, Run, checkpoint

_NAMED_AT_ONCE = 1 << 18
"""Reducts times attributes, so that a batch's names stay in the processor's cache."""


class Reducts(Iterator[tuple[Name, ...]]):
    """Yields each reduct once, as a tuple of names, in bounded memory.

    Once it ends, `cut_short` names the limit that stopped it, or is None if the list is whole.

    Examples
    --------
    >>> some = mr.Collection([{"a", "b", "c"}]).reducts(limit=2)
    >>> len(list(some)), some.cut_short
    (2, 'limit')
    """

    def __init__(
        self, batches: Callable[[bool], Batches], names: tuple[Name, ...],
        limit: int | None, max_size: int | None, run: Run,
    ) -> None:  # fmt: skip
        for option, value in ("limit", limit), ("max_size", max_size):
            if value is not None and not (isinstance(value, Integral) and value >= 0):
                raise MinreductError(f"{option} must be a whole number from 0 up, not {value!r}.")
        self._source, self._limit, self._run = batches, limit and int(limit), run
        self._names = np.fromiter(names, object, len(names))
        self._size_limited = max_size is not None and max_size < len(names)
        self._tuples = self._named()
        self._started = False
        self.cut_short: str | None = None
        """`"limit"`, `"time_limit"`, or `"max_size"` if larger reducts were not looked for."""

    def __next__(self) -> tuple[Name, ...]:
        return next(self._tuples)

    def count(self) -> int:
        """How many there are. This uses up the stream, and is faster than going through it."""
        return sum(count for count, _ in self._batches(listed=False))

    def attribute_counts(self) -> "pd.Series[int]":
        """How many of them hold each attribute. This uses up the stream."""
        counts, total = np.zeros(len(self._names), np.int64), 0
        for count, reducts in self._batches(listed=True):
            counts += unpack(reducts, len(self._names)).sum(axis=0)
            total += count
        index = pd.Index(self._names, name="attribute", tupleize_cols=False)
        series = pd.Series(counts, index, name="reducts")
        series.attrs["total"] = total
        return series

    def _named(self) -> Iterator[tuple[Name, ...]]:
        step = 1 + _NAMED_AT_ONCE // (len(self._names) + 1)
        for _, reducts in self._batches(listed=True, most=step):
            masks = unpack(reducts, len(self._names))
            names = self._names[masks.nonzero()[1]].tolist()
            ends = masks.sum(axis=1).cumsum().tolist()
            yield from map(tuple, map(names.__getitem__, map(slice, [0, *ends], ends)))

    def _batches(self, listed: bool, most: int = 1 << 16) -> Batches:
        if self._started:
            raise MinreductError("This stream of reducts has been read from. Call reducts() again.")
        self._started, room = True, self._limit
        source = _in_pieces(self._source(listed), most) if listed else self._source(listed)
        while True:
            try:
                with self._run.active():  # never across a yield, where the caller's code runs
                    checkpoint()
                    count, reducts = next(source)
            except StopIteration:
                self.cut_short = "max_size" if self._size_limited else None
                return
            except OutOfTime:
                self.cut_short = "time_limit"
                return
            if room is not None and count > room:
                self.cut_short = "limit"
                yield room, reducts[:room]
                return
            room = room and room - count
            yield count, reducts


def _in_pieces(batches: Batches, most: int) -> Iterator[tuple[int, Words]]:
    for _, reducts in batches:
        for piece in np.split(reducts, range(most, len(reducts), most)):
            yield len(piece), piece
