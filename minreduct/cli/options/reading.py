"""The options that make a table of a file."""

from dataclasses import dataclass
from typing import Annotated, Any

from minreduct.cli.options.values import Texts, assignments, panel, split
from minreduct.errors import MinreductError
from minreduct.io.files import read_table
from minreduct.io.formats import FORMATS
from minreduct.table import DEFAULT_DECISION, Table

_columns, _file = map(panel, ("Columns", "File (guessed unless given)"))


@dataclass(frozen=True)
class Reading:
    decision: Annotated[
        str | None, _columns("NAME", "The column to be explained; by default the last.")
    ] = None
    no_decision: Annotated[
        bool,
        _columns(None, "Tell all rows apart: find the table's smallest key.", "--no-decision"),
    ] = False
    missing: Annotated[
        Texts,
        _columns("CELLS", "What marks a missing cell, beside an empty cell; by default ? and *."),
    ] = None
    identifiers: Annotated[
        Texts, _columns("NAMES", "Columns that only name the rows; '' for none. Else guessed.")
    ] = None
    nominal: Annotated[Texts, _columns("NAMES", "Columns whose values are mere labels.")] = None
    intervals: Annotated[
        bool, _columns(None, "Pair columns such as x_min and x_max as intervals.", "--intervals")
    ] = False
    twins: Annotated[
        Texts, _columns("NAME=LO,HI", "Pair two columns as one of intervals. May be repeated.")
    ] = None
    format: Annotated[str | None, _file("NAME", f"{', '.join(FORMATS)} or hgr.")] = None
    header: Annotated[
        bool | None, _file(None, "Whether the first row holds names.", "--header/--no-header")
    ] = None
    skip: Annotated[int | None, _file("N", "Lines above the header.")] = None
    transpose: Annotated[
        bool, _file(None, "Attributes run down the file; the header names the rows.", "--transpose")
    ] = False
    separator: Annotated[
        str | None, _file("CHAR", "What stands between cells, 'tab' or 'space'.")
    ] = None
    decimal: Annotated[str | None, _file("CHAR", "The decimal mark: '.' or ','.")] = None
    encoding: Annotated[str | None, _file("NAME", "Such as utf-8 or cp1252.")] = None
    sheet: Annotated[
        str | None, _file("NAME", "A workbook's sheet (#0 is the first), or a MATLAB matrix.")
    ] = None

    def keywords(self) -> dict[str, Any]:
        """What `read_table` takes beside the path."""
        if self.no_decision and self.decision is not None:
            raise MinreductError("Give --decision or --no-decision, not both.")
        if self.intervals and self.twins:
            raise MinreductError("Give --intervals or --twins, not both.")
        twins = assignments(self.twins, "--twins size=from,until")
        decision = DEFAULT_DECISION if self.decision is None else self.decision
        sheet = self.sheet or ""
        return {
            "decision": None if self.no_decision else decision,
            "missing": split(self.missing) if self.missing else None,
            "identifiers": split(self.identifiers) if self.identifiers else "auto",
            "nominal": split(self.nominal),
            "intervals": {name: split([ends]) for name, ends in twins.items()} or self.intervals,
            "decimal": self.decimal,
            "format": self.format,
            "header": self.header,
            "skip": self.skip,
            "transpose": self.transpose,
            "separator": self.separator,
            "encoding": self.encoding,
            "sheet": int(sheet[1:]) if sheet[:1] == "#" and sheet[1:].isdecimal() else self.sheet,
        }

    def read(self, path: str) -> Table:
        return read_table(path, **self.keywords())
