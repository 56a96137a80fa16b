"""Which pairs of objects must stay told apart, in a form that every relation can search."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minreduct.relations.objects import first_alike
from minreduct.support.bits import Words, nonempty
from minreduct.support.runtime import lazy


@dataclass(frozen=True, eq=False)
class RequiredPairs:
    """x must be told from y when y bears a mark that x forbids: `marks[y] & forbidden[x]`.

    Marks are bits, so a whole group of objects can be ruled out by the OR of theirs. A pair that
    all attributes together leave together is never required; where marks alone do not rule such
    pairs out, `sift` asks the relation to.
    """

    marks: Words
    forbidden: Words
    sift: bool = False
    own_words: int | None = None
    """How many leading words state what x asks for itself; the rest state what y asks."""

    @classmethod
    def everything(cls, count: int, sift: bool) -> "RequiredPairs":
        ones = np.ones((count, 1), np.uint64)
        return cls(ones, ones, sift)

    @classmethod
    def distinct(cls, count: int) -> "RequiredPairs":
        """Every pair of two different objects, whether or not it can be told apart."""
        marks = incomparable_codes(count)
        return cls(marks, ~marks)

    def mirrored(self) -> "RequiredPairs":
        """The same pairs, seen from y."""
        return RequiredPairs(self.forbidden, self.marks, self.sift)

    def binds(self, xs: NDArray[np.intp], ys: NDArray[np.intp]) -> NDArray[np.bool_]:
        return nonempty(self.marks[ys] & self.forbidden[xs])

    @lazy
    def labels(self) -> NDArray[np.int32]:
        """Under an equivalence, a pair is required exactly when its labels differ."""
        forbidden = self.forbidden[:, : self.own_words]
        labels = first_alike(forbidden.T)
        if self.sift:  # an object that forbids its own marks differs from every other
            alone = np.flatnonzero(nonempty(self.marks & forbidden))
            labels[alone] = alone
        return labels


def incomparable_codes(count: int) -> Words:
    """One word each, such that none lies within another."""
    numbers = np.arange(count, dtype=np.uint64)[:, None]
    return numbers | (~numbers << np.uint64(32))
