"""The options that fill, bin or widen a table."""

from dataclasses import dataclass
from typing import Annotated

from minreduct.cli.options.values import Texts, assignments, panel, split
from minreduct.errors import MinreductError
from minreduct.table import Table

_step = panel("Preparation")


@dataclass(frozen=True)
class Preparation:
    fill: Annotated[
        str | None, _step("mode", "Fill each missing cell with its column's commonest value.")
    ] = None
    bins: Annotated[
        Texts, _step("[NAME=]N", "Cut numbers into N bins, the decision too; or only that column.")
    ] = None
    binning: Annotated[
        str, _step("NAME", "How: uniform, quantile, kmeans, or mdl (between the classes; no N).")
    ] = "uniform"
    widen: Annotated[
        float | None, _step("K", "Make each number an interval, K standard deviations each way.")
    ] = None

    def prepare(self, table: Table) -> Table:
        if self.fill is not None:
            table = table.fill(self.fill)
        table = self._binned(table)
        return table if self.widen is None else table.widen(self.widen)

    def _binned(self, table: Table) -> Table:
        """Named columns are cut first, so that they keep their own number of bins."""
        known, supervised = (*table.attributes, table.decision), self.binning == "mdl"
        items = split(self.bins, (one for one in self.bins or () if one.count("=") == 1))
        if not items and self.binning not in ("uniform", "mdl"):
            raise MinreductError("--binning needs --bins, to say how many.")
        named = assignments([one for one in items if "=" in one], "--bins price=3", known)
        for name, count in named.items():
            table = table.bin(_whole(count), "uniform" if supervised else self.binning, [name])
        counts = [_whole(one) for one in items if "=" not in one]
        if counts or supervised:
            table = table.bin(counts[-1] if counts else None, self.binning)
        return table


def _whole(text: str) -> int:
    if not text.strip().isdecimal():
        raise MinreductError(f"--bins takes a whole number, as in 4 or price=3, not {text!r}.")
    return int(text)
