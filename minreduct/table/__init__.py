"""Decision tables, as encoded columns."""

from minreduct.table.column import MISSING, Column, Kind
from minreduct.table.parsing.build import DEFAULT_DECISION
from minreduct.table.table import Table
from minreduct.table.writing import check_not_source, spreadsheet_safe

__all__ = [
    "DEFAULT_DECISION",
    "MISSING",
    "Column",
    "Kind",
    "Table",
    "check_not_source",
    "spreadsheet_safe",
]
