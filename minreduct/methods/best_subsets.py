"""The best attributes of each size by a criterion's measure, with proofs."""

from typing import NamedTuple

from minreduct.cover.partial.sizes import LeastLosses
from minreduct.criteria import Criterion
from minreduct.errors import MinreductError
from minreduct.formulation.of_table import TableFormulation
from minreduct.support.bits import Mask
from minreduct.support.names import as_tuple
from minreduct.support.overtime import overtime
from minreduct.support.runtime import OutOfTime


class BestSubset(NamedTuple):
    chosen: Mask
    value: float
    """Its measure, as a share of that of all attributes."""
    bound: float
    """No subset of its size has more."""
    optimal: bool
    sufficient: bool
    """It meets the problem's quality."""


class SubsetsInterrupted(KeyboardInterrupt):
    """Ctrl-C, with the `best` of each size so far."""

    def __init__(self, best: list[BestSubset]) -> None:
        super().__init__()
        self.best = best


def best_subsets(
    formulation: TableFormulation, criterion: Criterion, max_size: int
) -> list[BestSubset]:
    """From one attribute, or the kept ones, up to `max_size` or the first with a value of 1.

    At the time limit, each size has its best so far. Only where measuring one subset takes a good
    part of a second can the last sizes be lacking.
    """
    system, terms, options = formulation.system, formulation.terms, formulation.options
    if options.classes is not None:
        criterion = criterion.for_classes(as_tuple(options.classes))
    criterion.check(formulation.table, system.model, 1)
    if not system.model.monotone:
        raise MinreductError(
            "Under pseudo-labels or co-occurrence, adding an attribute can lower the quality, so "
            "nothing bounds the best of a size. Use the measure 'prediction', or a plain model."
        )
    measure = criterion.measured(system, criterion.required_pairs(system))
    sizes = range(max(1, int(terms.kept.sum())), min(max_size, int(terms.allowed.sum())) + 1)
    slack = measure.slack(options.quality or 1)
    least = LeastLosses(terms.cover(formulation.pair_oracle), measure, sizes)

    def so_far() -> list[BestSubset]:
        return [
            BestSubset(
                row.chosen, measure.share(row.loss), measure.share(row.bound),
                bool(row.bound >= row.loss - measure.tolerance), bool(row.loss <= slack),
            )
            for row in least.rows
        ]  # fmt: skip

    try:
        least.search()
    except (OutOfTime, KeyboardInterrupt) as stop:
        with overtime():
            least.pad()
        if not least.rows:
            raise
        if isinstance(stop, KeyboardInterrupt):
            raise SubsetsInterrupted(so_far()) from None
    return so_far()
