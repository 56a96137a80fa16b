"""The options that fill, bin or widen a table."""

from dataclasses import dataclass
from typing import Annotated

from minreduct.cli.options.values import panel
from minreduct.errors import MinreductError
from minreduct.table import Table

_step = panel("Preparation")


@dataclass(frozen=True)
class Preparation:
    fill: Annotated[
        str | None, _step("mode", "Fill each missing cell with its column's commonest value.")
    ] = None
    bins: Annotated[int | None, _step("N", "Cut numbers into N bins, the decision too.")] = None
    binning: Annotated[str, _step("NAME", "How: uniform, quantile or kmeans.")] = "uniform"
    widen: Annotated[
        float | None, _step("K", "Make each number an interval, K standard deviations each way.")
    ] = None

    def prepare(self, table: Table) -> Table:
        if self.fill is not None:
            table = table.fill(self.fill)
        if self.bins is not None:
            table = table.bin(self.bins, self.binning)
        elif self.binning != "uniform":
            raise MinreductError("--binning needs --bins, to say how many.")
        return table if self.widen is None else table.widen(self.widen)
