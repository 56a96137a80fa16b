"""Where to cut the measurements that passed the screen."""

from collections.abc import Collection, Sequence

import numpy as np

from minreduct.auto.sample import LEADERS, grid_of, strata_of
from minreduct.auto.screening import Screening
from minreduct.support.bits import Array
from minreduct.table import MISSING, Column
from minreduct.table.mdl import Splitter
from minreduct.table.preparation import is_measure

_ROUNDS = 2
"""Cuts that depend on each other are placed in turn, and then each once more."""

Cuts = dict[int, list[int]]
"""For the place of each column that is cut, the codes of the levels just below its cuts."""


def needs_cuts(column: Column) -> bool:
    """Two numbers, such as 0 and 1, read better as they are."""
    return is_measure(column) and len(column.levels) > 2


def place_cuts(
    columns: Sequence[Column], classes: Array, screening: Screening, wanted: Collection[int]
) -> Cuts:
    """At least one cut for each wanted measurement."""
    splitter = Splitter(classes)
    cuts = {
        place: splitter.cuts(column.codes, patient=True) or splitter.best(column.codes)
        for place, column in enumerate(columns)
        if place in wanted and needs_cuts(column)
    }
    ranked = screening.ranked
    _cut_in_pairs(columns, classes, screening.partners, ranked, cuts)
    leaders = ranked[:LEADERS]
    for place in [place for place in leaders if place in cuts] * _ROUNDS:
        others = [_bins(columns[other], cuts.get(other)) for other in leaders if other != place]
        if others:
            within = Splitter(classes, strata_of(others, classes))
            cuts[place] = within.moved(columns[place].codes, cuts[place])
    return cuts


def _cut_in_pairs(
    columns: Sequence[Column],
    classes: Array,
    partners: dict[int, int],
    ranked: list[int],
    cuts: Cuts,
) -> None:
    """A column that shows nothing alone is cut within its partner's bins, or at first quartiles."""
    unplaced = {place for place in cuts if place in partners}
    for place in [place for place in ranked if place in unplaced] * _ROUNDS:
        partner, codes = partners[place], columns[place].codes
        views = [] if partner in unplaced else [_bins(columns[partner], cuts.get(partner))]
        if partner in cuts:
            views += [grid_of([columns[partner]], count, count).cells[0] for count in (4, 2)]
        splitters = [Splitter(classes, strata_of([view], classes)) for view in views]
        found = (splitter.cuts(codes, patient=True) for splitter in splitters)
        cuts[place] = (
            next((one for one in found if one), []) or splitters[0].best(codes) or cuts[place]
        )
        unplaced.discard(place)


def _bins(column: Column, cuts: list[int] | None) -> Array:
    if cuts is None:
        return column.codes
    return np.where(column.codes == MISSING, MISSING, np.searchsorted(cuts, column.codes))
