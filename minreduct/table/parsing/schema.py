"""How a table's columns come from raw ones, kept so that later rows are read the same way."""

from dataclasses import dataclass, replace

from minreduct.errors import MinreductError
from minreduct.support.names import Name, listing, positions
from minreduct.table.column import Column, Kind
from minreduct.table.parsing.encode import Spelling, encode
from minreduct.table.parsing.raw import Cells, Declared, Raw
from minreduct.table.parsing.twins import Twins, pairs_of_ends

_UNDECLARED = Declared()


@dataclass(frozen=True)
class Reading:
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

    def settled(self, columns: list[Column]) -> "Reading":
        """The reading that holds later rows to what these columns turned out to be."""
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
