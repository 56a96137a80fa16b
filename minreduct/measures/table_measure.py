"""What the measure of a table can say beyond its losses."""

import math
from collections.abc import Sequence

from minreduct.cover.oracle import Gain
from minreduct.cover.partial.measure import Measure
from minreduct.models.model import TOLERANCE
from minreduct.support.bits import Mask


class TableMeasure(Measure):
    """A candidate's value is what it would have with no loss, less its loss."""

    ceiling: float
    """The value with no loss."""

    @property
    def whole(self) -> float:
        """The value of all attributes."""
        return self.ceiling - self.floor

    def value(self, chosen: Mask) -> float:
        return self.ceiling - self.loss(chosen)

    def share(self, loss: float) -> float:
        """The value that a loss leaves, as a share of the whole; 1 if that is 0."""
        if loss <= self.floor + self.tolerance:
            return 1.0
        return max(float(self.ceiling - loss) / self.whole, 0.0)

    def slack(self, quality: float) -> float:
        """The most that a candidate may lose and still have that share of the whole value."""
        if self.tolerance:
            return self.ceiling - quality * self.whole + self.tolerance
        return self.ceiling - math.ceil(quality * self.whole - TOLERANCE)

    def gains(self, chosen: Mask) -> Sequence[Gain]:
        """What adding an attribute would gain, and then what breaks ties."""
        loss, unit = self.loss(chosen), self.tolerance or 1
        return [lambda attributes: ((loss - self.losses(chosen, attributes)) / unit).round()]
