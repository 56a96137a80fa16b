"""Columns that come together, and so count as one attribute."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.support.names import Name, positions
from minreduct.table.column import Column, Kind, objects

Members = dict[Name, tuple[Name, ...]]
"""Each attribute, in order, with the table's columns that it stands for."""


def members_of(columns: Sequence[Name], groups: Mapping[Name, Any]) -> Members:
    """A group stands where its first column stood. Every other column stands for itself."""
    owners: dict[int, Name] = {}
    for group, names in groups.items():
        places = positions(names, columns, "attribute")
        if not places:
            raise MinreductError(f"The group {group!r} is empty. Name its columns.")
        for place in places:
            if owners.setdefault(place, group) != group:
                raise MinreductError(
                    f"{columns[place]!r} is in both {owners[place]!r} and {group!r}. "
                    "Groups may not overlap: put it in one of them."
                )
    members: dict[Name, list[Name]] = {}
    for place, name in enumerate(columns):
        if name in groups and place not in owners:
            raise MinreductError(f"{name!r} names both a group and a column. Rename the group.")
        members.setdefault(owners.get(place, name), []).append(name)
    return {attribute: tuple(names) for attribute, names in members.items()}


def as_one(name: Name, columns: Sequence[Column]) -> Column:
    """A column with a level for each combination of some columns' cells."""
    if len(columns) == 1 and columns[0].name == name:
        return columns[0]
    codes = np.zeros(len(columns[0].codes), np.int64)
    for column in columns:
        codes = pd.factorize(codes * (len(column.levels) + 1) + column.codes + 1)[0]
    labels = [
        f"({', '.join(column.text(column.codes[row]) for column in columns)})"
        for row in np.unique(codes, return_index=True)[1].tolist()
    ]
    return Column(name, Kind.TEXT, codes.astype(np.int32), objects(labels), nominal=True)
