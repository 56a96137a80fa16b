"""Tables: reading them from files and frames, and encoding their columns."""

from minreduct.table.build import DEFAULT_DECISION
from minreduct.table.column import MISSING, Column, Kind
from minreduct.table.files import read_table
from minreduct.table.formats import FORMATS
from minreduct.table.table import Table
from minreduct.table.write import check_not_source, spreadsheet_safe

__all__ = [
    "DEFAULT_DECISION",
    "FORMATS",
    "MISSING",
    "Column",
    "Kind",
    "Table",
    "check_not_source",
    "read_table",
    "spreadsheet_safe",
]
