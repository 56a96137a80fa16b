"""Pairing columns such as `x_min` and `x_max` into one column of intervals."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from minreduct.errors import MinreductError
from minreduct.support.names import Name, as_tuple, positions
from minreduct.table.column import Column, objects
from minreduct.table.parsing.raw import Factorised

Twins = Mapping[Name, tuple[Name, Name]]

_ENDS = {"min": "max", "lo": "hi", "low": "high", "lower": "upper", "from": "to", "l": "u"}
_END = "|".join([*_ENDS, *_ENDS.values()])
_PATTERNS = (
    re.compile(rf"(?P<stem>.+?)[ _.\-]+\(?(?P<end>{_END})\)?", re.IGNORECASE),
    re.compile(rf"(?P<end>{_END})[ _.\-]+(?P<stem>.+)", re.IGNORECASE),
    re.compile(r"(?P<stem>.*[a-z0-9])(?P<end>Min|Max)"),
)


def find_twins(intervals: bool | Twins, names: Sequence[Name]) -> dict[Name, tuple[Name, Name]]:
    """For each interval column to be made, the columns with its lower and upper ends."""
    if not intervals:
        return {}
    if intervals is not True and not isinstance(intervals, Mapping):
        raise MinreductError('intervals is True, or names each pair: {"x": ("x_from", "x_until")}.')
    twins = {}
    for name, ends in (_by_affix(names) if intervals is True else intervals).items():
        places = positions(as_tuple(ends), names)
        if len(places) != 2:
            raise MinreductError(f"Give two columns for the interval {name!r}: (lo, hi).")
        twins[name] = (names[places[0]], names[places[1]])
        if name in names and name not in twins[name]:
            raise MinreductError(f"{name!r} would name both a column and an interval. Rename one.")
    return twins


def pairs_of_ends(lo: Column, hi: Column) -> Factorised:
    """A code for each row's pair of ends, and the distinct pairs; NaN stands for a missing cell."""
    width = len(hi.levels) + 1
    _, rows, codes = np.unique(
        lo.codes.astype(np.int64) * width + hi.codes, return_index=True, return_inverse=True
    )
    ends = [np.append(end.numbers(), np.nan)[end.codes[rows]].tolist() for end in (lo, hi)]
    return Factorised(codes, objects(list(zip(*ends, strict=True))))


def _by_affix(names: Sequence[Name]) -> Twins:
    found = {}
    for name in names:
        if match := next(filter(None, (p.fullmatch(str(name)) for p in _PATTERNS)), None):
            found[match["stem"], match["end"].lower()] = name
    twins: dict[Name, tuple[Name, Name]] = {
        stem: (name, found[stem, _ENDS[end]])
        for (stem, end), name in found.items()
        if (stem, _ENDS.get(end)) in found
    }
    if not twins:
        raise MinreductError(
            "No two columns are named like x_min and x_max. "
            'Name the pairs: intervals={"x": ("x_from", "x_until")} (--twins x=x_from,x_until).'
        )
    return twins
