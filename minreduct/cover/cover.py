"""A covering problem: an oracle, and the user's terms."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minreduct.cover.constraints import Constraints, within
from minreduct.cover.oracle import ConstraintSource, Oracle
from minreduct.errors import MinreductError
from minreduct.support.bits import Mask
from minreduct.support.runtime import lazy

NO_COLLECTION = (
    "This model has no collection of discernibility sets, and no core: under pseudo-labels or "
    "co-occurrence, adding an attribute can lower the quality. Solving still finds a minimum, by "
    "trying subsets in order of size."
)


@dataclass(frozen=True, eq=False)
class Cover:
    """Find the cheapest sufficient candidate that holds `kept` and lies within `allowed`."""

    oracle: Oracle
    kept: Mask
    allowed: Mask
    costs: NDArray[np.int64]

    @classmethod
    def plain(cls, oracle: Oracle, costs: NDArray[np.int64]) -> "Cover":
        nothing = np.zeros(oracle.width, np.bool_)
        return cls(oracle, nothing, ~nothing, costs)

    @property
    def width(self) -> int:
        return self.oracle.width

    @property
    def monotone(self) -> bool:
        return self.oracle.source is not None

    @lazy
    def source(self) -> ConstraintSource:
        if self.oracle.source is None:
            raise MinreductError(NO_COLLECTION)
        return self.oracle.source

    @lazy
    def free(self) -> Mask:
        """The attributes that are open to choice."""
        return self.allowed & ~self.kept

    @lazy
    def cheapest(self) -> int:
        return int(self.costs[self.free].min(initial=self.dearest))

    @lazy
    def dearest(self) -> int:
        return int(self.costs[self.free].max(initial=1))

    @lazy
    def stride(self) -> int:
        """The least step from one budget to the next that is worth a proof of its own."""
        return max(self.cheapest, int(np.median(self.costs[self.free])) // 2)

    @lazy
    def _unrestricted(self) -> bool:
        return bool(self.allowed.all())

    def cost(self, chosen: Mask) -> int:
        return int(self.costs[chosen].sum())

    def missed(self, chosen: Mask) -> Constraints:
        constraints = self.source.missed(chosen)
        return constraints if self._unrestricted else within(constraints, self.allowed)

    def checked(self, answer: Mask) -> Mask:
        """An answer that was worked out from sets, once the oracle itself has accepted it."""
        if not self.oracle.sufficient(answer):
            raise RuntimeError("An answer failed its final check. This is a bug in minreduct.")
        return answer
