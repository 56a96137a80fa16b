"""Cut and screen: from a table of measurements to a table of symbols that bear on the class.

Whatever scatters the rows tells them apart, so on raw measurements a random column serves a reduct
as well as any. Here such columns are set aside first, and the rest are cut between the classes.
"""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import numpy as np

from minreduct.auto.copies import without_copies
from minreduct.auto.scattering import MANY_LABELS, has_labels, repeated_ids, scatters
from minreduct.auto.screening import missing_by_class, screen
from minreduct.auto.thresholds import needs_cuts, place_cuts
from minreduct.support.bits import Array, Indices
from minreduct.support.names import Name
from minreduct.table import Column, Table
from minreduct.table.bins import Bin

BY_CHANCE = "no better than chance"
CONSTANT = "never varies"
EXCLUDED = "excluded"
AN_ID = "a repeated id"
SCATTERING = "too many labels for what it tells"
ONLY_MISSING = "telling only by its missing cells"


class CutTable(NamedTuple):
    table: Table
    cuts: dict[Name, tuple[Any, ...]]
    set_aside: dict[Name, str]


def scattering_symbols(
    table: Table,
    kept: Collection[Name],
    excluded: Collection[Name],
    groups: Iterable[Collection[Name]],
) -> dict[Name, str]:
    """What is set aside where nothing is cut: ids, and very many labels that tell little."""
    assert table.target is not None
    spared = set(kept).union(*groups)
    columns = [column for column in table.columns if column.name not in spared]
    one_stratum = np.zeros(len(table), np.intp)
    reasons = {
        column.name: SCATTERING
        for column in columns
        if has_labels(column, MANY_LABELS) and scatters(column, table.target.codes, one_stratum)
    } | {column.name: AN_ID for column in repeated_ids(columns)}
    if reasons:  # without those, the others could seldom stand in for the excluded
        reasons |= dict.fromkeys(excluded, EXCLUDED)
    return reasons if len(reasons) < len(table.columns) else {}


def cut_and_screen(
    table: Table,
    kept: Collection[Name],
    excluded: Collection[Name],
    groups: Iterable[Collection[Name]],
) -> CutTable:
    """Excluded columns are set aside too: once cut, the others could seldom stand in for them."""
    assert table.target is not None
    excluded, kept = set(excluded), set(kept)
    reasons = {one.name: AN_ID for one in repeated_ids(table.columns) if one.name not in kept} | {
        column.name: EXCLUDED if column.name in excluded else CONSTANT
        for column in table.columns
        if column.name in excluded or len(column.levels) < 2
    }
    # In order of name, so that no tie is broken by the order of the columns.
    columns = sorted(
        (one for one in table.columns if one.name not in reasons), key=lambda one: str(one.name)
    )
    rows = without_copies(table.columns, table.target.codes)
    passed, bins, scattering = _fit(columns, table.target.codes, rows, kept)
    for group in groups:
        if not passed.isdisjoint(group):
            passed.update(set(group) - excluded)
    staying = passed.union(kept)
    others = [one for one in table.columns if one.name not in staying and one.name not in excluded]
    gappy = missing_by_class(others, table.target.codes)
    reasons |= {one.name: ONLY_MISSING for one in gappy if reasons.get(one.name) != AN_ID}
    reasons |= dict.fromkeys(scattering, SCATTERING)
    set_aside = {
        name: reasons.get(name, BY_CHANCE) for name in table.attributes if name not in staying
    }
    table = table.without(set_aside)
    # A measurement that stays only with its group is not cut, so it tells no rows apart.
    steps = {
        column.name: bins.get(column.name) or Bin.after(column, ())
        for column in filter(needs_cuts, table.columns)
    }
    cuts = {name: step.cuts for name, step in steps.items()}
    return CutTable(table.prepared(steps), cuts, set_aside)


def _fit(
    columns: list[Column], classes: Array, rows: Indices | None, kept: set[Name]
) -> tuple[set[Name], dict[Name, Bin], list[Name]]:
    """The columns that pass or are kept, the bins of their measurements, and those that scatter."""
    if rows is not None:
        columns = [column.take(rows) for column in columns]
        columns, classes = [one for one in columns if len(one.levels) > 1], classes[rows]
    if not columns:
        return set(), {}, []
    screening = screen(columns, classes)
    wanted = set(np.flatnonzero(screening.passed | [one.name in kept for one in columns]).tolist())
    cuts = place_cuts(columns, classes, screening, wanted)
    bins = {
        columns[place].name: Bin.after(columns[place], codes, supervised=True)
        for place, codes in cuts.items()
    }
    scattering = [columns[place].name for place in np.flatnonzero(screening.scattering)]
    return {columns[place].name for place in wanted}, bins, scattering
