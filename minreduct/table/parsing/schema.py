"""How a table's columns come from raw ones, kept so that later rows are read the same way."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from minreduct.errors import MinreductError
from minreduct.support.names import Name, listing, positions
from minreduct.support.runtime import checkpoint, spread
from minreduct.table.column import Column, Kind, without_unused
from minreduct.table.parsing.encode import depends_on_counts, encode
from minreduct.table.parsing.maker import Spelling
from minreduct.table.parsing.raw import Cells, Declared, Factorised, Raw
from minreduct.table.parsing.twins import Twins, pairs_of_ends

_UNDECLARED = Declared()
_LONG = 10_000
"""Shorter columns take so little time outside Python that threads would only wait on each other."""
_MANY_CELLS = 500_000
"""On frames of numbers, threads cost more than they saved at 300,000 cells."""


@dataclass(frozen=True)
class Schema:
    spelling: Spelling
    declared: dict[Name, Declared]
    twins: Twins

    def column(self, raw: Raw, name: Name) -> Column:
        declared = self.declared.get(name, _UNDECLARED)
        ends = self.twins.get(name)
        if ends and (name not in raw.columns or all(end in raw.columns for end in ends)):
            number = Declared(Kind.NUMBER)
            lo, hi = (
                encode(end, _cells(raw, end), number, self.spelling, raw.where) for end in ends
            )
            cells, declared = pairs_of_ends(lo, hi), replace(declared, kind=Kind.INTERVAL)
        else:
            cells = _cells(raw, name)
        return encode(name, cells, declared, self.spelling, raw.where)

    def columns(self, raw: Raw, names: list[Name]) -> dict[Name, Column]:
        is_long = len(raw.index) >= _LONG
        if is_long and len(raw.index) * len(names) >= _MANY_CELLS:
            return dict(zip(names, spread(lambda one: self.column(raw, one), names), strict=True))
        columns: dict[Name, Column] = {}
        known: dict[tuple[str, ...], tuple[Column, NDArray[np.int32]]] = {}
        for count, name in enumerate(names, 1):
            if is_long or not count % 50:
                checkpoint()
            cells = raw.columns.get(name)
            if not isinstance(cells, Factorised) or name in self.declared or name in self.twins:
                columns[name] = self.column(raw, name)
                continue
            # A panel has thousands of columns of the same few texts, which mean the same in each.
            codes, values = without_unused(*cells)
            if (texts := tuple(values)) in known:
                like, meanings = known[texts]
                columns[name] = replace(like, name=name, codes=meanings.take(codes))
                continue
            columns[name] = column = self.column(raw, name)
            if not depends_on_counts(texts):
                meanings = np.empty(len(texts), np.int32)
                meanings[codes] = column.codes
                known[texts] = column, meanings
        return columns

    def settled(self, columns: list[Column]) -> "Schema":
        """The schema that holds later rows to what these columns turned out to be."""
        declared = {
            column.name: Declared(
                column.kind if len(column.levels) else None,
                column.nominal,
                column.order,
                column.preference,
                _doubtful_labels(column, self.spelling),
                column.unit,
            )
            for column in columns
        }
        return replace(self, declared=declared)


def _doubtful_labels(column: Column, spelling: Spelling) -> frozenset[str]:
    """The labels that later rows could give as a missing cell, or as a number."""
    if column.kind is not Kind.TEXT or not column.is_spelt:
        return _UNDECLARED.labels
    return frozenset(one for one in column.levels if "." in one or one in spelling.missing)


def _cells(raw: Raw, name: Name) -> Cells:
    if name in raw.columns:
        return raw.columns[name]
    names = list(raw.columns)
    try:
        return raw.columns[names[positions([name], names)[0]]]
    except MinreductError:
        raise MinreductError(
            f"The new rows lack the column {name!r}; they have {listing(names) or 'none'}. "
            "Columns are matched by name."
        ) from None
