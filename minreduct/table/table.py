"""The decision table."""

import copy
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minreduct.errors import MinreductError
from minreduct.support.names import Name, counted, listing, positions
from minreduct.table.bins import Bin
from minreduct.table.column import MISSING, Column
from minreduct.table.join import joined
from minreduct.table.parsing.build import DEFAULT_DECISION, Names, build, read_target
from minreduct.table.parsing.frames import from_memory
from minreduct.table.parsing.raw import Raw, check_size
from minreduct.table.parsing.remarks import remarks_on
from minreduct.table.parsing.twins import Twins
from minreduct.table.preparation import Step, binning, filling, widening
from minreduct.table.row_labels import RowLabels
from minreduct.table.writing import check_not_source, write_columns


class Table:
    """Rows described by attributes, with at most one decision. It never changes.

    Parameters
    ----------
    data : DataFrame, array or dict
        A pandas or Polars frame, a NumPy array, or columns by name.
    decision : name or None, default the last column
    missing : iterable, default `?` and `*`
        The cells that are missing, beside empty ones.
    identifiers : "auto" or names
        The columns that only label rows.
    nominal : names
        The columns whose numbers are labels.
    intervals : bool or mapping
        Pairs twin columns, such as `x_min` and `x_max`.
    decimal : {".", ","}, optional
        The decimal mark of numbers that are text.

    Examples
    --------
    >>> mr.Table({"fever": ["yes", "no"], "cough": ["no", "no"], "flu": ["yes", "no"]})
    <Table: 2 rows, 2 attributes, decision 'flu'>
    """

    def __init__(
        self,
        data: Any,
        decision: Name | None = DEFAULT_DECISION,
        *,
        missing: Iterable[Any] | None = None,
        identifiers: Names = "auto",
        nominal: Names = (),
        intervals: bool | Twins = False,
        decimal: str | None = None,
    ) -> None:
        raw = data if isinstance(data, Raw) else from_memory(data)
        parts = build(raw, decision, missing, identifiers, nominal, intervals, decimal)
        self._identifiers = parts.identifiers
        self._columns = parts.attributes
        self._target = parts.target
        self._attributes = tuple(column.name for column in parts.attributes)
        self._schema = parts.schema
        self._undecided = parts.undecided
        self._notes = tuple(raw.notes)
        self._source = raw.source
        self._steps: tuple[dict[Name, Step], ...] = ()
        self._rows = RowLabels.of(raw)

    def __len__(self) -> int:
        return len(self._rows.index)

    def __repr__(self) -> str:
        decision = "no decision" if self._target is None else f"decision {self.decision!r}"
        size = f"{counted(len(self), 'row')}, {counted(len(self._columns), 'attribute')}"
        return f"<Table: {size}, {decision}>"

    @property
    def attributes(self) -> tuple[Name, ...]:
        return self._attributes

    @property
    def columns(self) -> tuple[Column, ...]:
        """The condition attributes."""
        return self._columns

    @property
    def decision(self) -> Name | None:
        return None if self._target is None else self._target.name

    @property
    def target(self) -> Column | None:
        """The decision column, which has no missing cells."""
        return self._target

    @property
    def identifiers(self) -> tuple[Name, ...]:
        return tuple(column.name for column in self._identifiers)

    @property
    def saw_classes(self) -> bool:
        """Whether its bins were fitted to its rows' classes, which then cannot test them."""
        steps = (step for steps in self._steps for step in steps.values())
        return any(isinstance(step, Bin) and step.supervised for step in steps)

    @property
    def source(self) -> Path | None:
        return self._source.path if self._source else None

    @property
    def name(self) -> str | None:
        return self._source.name if self._source else None

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the results should know about how the table was read."""
        notes = list(self._notes)
        if self._identifiers:
            notes.append(f"Set aside as naming the rows: {listing(self.identifiers).rstrip('.')}.")
        if self._undecided:
            notes.append(f"Left out {counted(self._undecided, 'row')} without a decision.")
        if self._undecided > len(self):
            notes.append(f"{self.decision!r} is mostly empty. Is another column the decision?")
        return (*notes, *remarks_on(self._selected(None, labelled=False)))

    @property
    def index(self) -> pd.Index:
        """A frame's own row labels; for a file, its first identifier, or else positions."""
        if self._rows.lines is not None and self._identifiers:
            first = self._identifiers[0]
            return pd.Index(first.values().tolist(), name=first.name)
        return self._rows.index

    def row_label(self, position: int) -> str:
        """What a message calls a row."""
        for column in self._identifiers:
            if (code := column.codes[position]) != MISSING:
                text = column.text(code)
                return f"{column.name} {text}" if text.isdigit() else text
        return self._rows.text(position)

    def take(self, rows: ArrayLike) -> "Table":
        """The rows at these positions."""
        try:
            chosen = np.arange(len(self))[np.asarray(rows) if np.size(rows) else slice(0)].ravel()
        except IndexError:
            raise MinreductError(
                f"Rows are taken by position, from 0 to {len(self) - 1}."
            ) from None
        table = self._mapped(lambda column: column.take(chosen))
        table._rows = self._rows.take(chosen)
        return table

    def with_decisions_of(self, rows: ArrayLike) -> "Table":
        """The table with each row's decision taken from the row at another position."""
        table = copy.copy(self)
        table._target = self._target and self._target.take(np.asarray(rows))
        return table

    def append(self, frame: Any) -> "Table":
        """The table with more rows at its end, read and prepared as its own were."""
        raw, done = self._incoming(frame)
        check_size(len(self) + len(raw.index), len(self._columns))
        numbered = raw.index.equals(pd.RangeIndex(len(raw.index)))
        _, undecided = read_target(raw, self._schema, self.decision)
        for name in self.identifiers:
            raw.columns.setdefault(name, np.full(len(raw.index), np.nan))
        table = self._mapped(lambda column: joined(column, self._read(raw, column.name, done)))
        table._undecided += undecided
        table._rows = self._rows.extended(raw.index, numbered)
        return table

    def conform(self, frame: Any, names: Names | None = None) -> tuple[Column, ...]:
        """Some columns of other rows (a frame or a Table), read and prepared as this table was."""
        raw, done = self._incoming(frame)
        known = [column.name for column in self._selected(None, labelled=False)]
        wanted = self._attributes if names is None else [known[p] for p in positions(names, known)]
        return tuple(self._read(raw, name, done) for name in wanted)

    def fill(self, how: str = "mode") -> "Table":
        """Missing cells replaced by their column's commonest value."""
        return self.prepared(*filling(self._columns, how))

    def bin(
        self, n: int | None = None, strategy: str = "uniform", columns: Names | None = None
    ) -> "Table":
        """Measurements replaced by the ranges that they fall into.

        Parameters
        ----------
        n : int, optional
            The number of bins. `"mdl"` takes none.
        strategy : {"uniform", "quantile", "kmeans", "mdl"}
            Bins of equal width, of equal size, around k-means centres, or between the classes.
        columns : names, optional
            Cut only these, which may be dates or the decision. By default all numbers are cut, and
            the decision if it has over n values; `"mdl"` cuts all numbers and dates.

        References
        ----------
        Fayyad and Irani (1993), Multi-interval discretization of continuous-valued attributes for
        classification learning, IJCAI.

        Examples
        --------
        >>> table = mr.Table({"dose": [1, 2, 2, 7, 8, 8], "well": list("nnnyyy")})
        >>> table.bin(strategy="mdl").to_frame()["dose"].tolist()
        ['<= 4.5', '<= 4.5', '<= 4.5', '> 4.5', '> 4.5', '> 4.5']
        """
        return self.prepared(*binning(self._columns, self._target, n, strategy, columns))

    def widen(self, k: float) -> "Table":
        """Each number replaced by the interval of k standard deviations to either side."""
        return self.prepared(*widening(self._columns, k))

    def prepared(self, steps: Mapping[Name, Step], note: str = "") -> "Table":
        """The table after a fitted step for some of its columns, which later rows will take too."""
        if not steps:
            return self
        table = self._mapped(lambda one: steps[one.name](one) if one.name in steps else one)
        table._steps = (*self._steps, dict(steps))
        table._notes = (*self._notes, note) if note else self._notes
        return table

    def without(self, attributes: Names) -> "Table":
        """The table less some of its attributes."""
        places = set(positions(attributes, self._attributes, "attribute"))
        table = copy.copy(self)
        table._columns = tuple(one for at, one in enumerate(self._columns) if at not in places)
        table._attributes = tuple(column.name for column in table._columns)
        return table

    def to_frame(self, attributes: Names | None = None) -> pd.DataFrame:
        """The identifiers, the attributes (all by default) and the decision."""
        columns = {column.name: column.to_array() for column in self._selected(attributes)}
        return pd.DataFrame(columns, index=self._rows.index.copy())

    def write(self, path: str | os.PathLike[str], attributes: Names | None = None) -> None:
        """Save what `to_frame` gives, as CSV or TSV according to the file's name."""
        check_not_source(path, self.source)
        mark = "?" if "?" in self._schema.spelling.missing else ""
        write_columns(Path(path), self._selected(attributes), mark)

    def _selected(self, attributes: Names | None, labelled: bool = True) -> list[Column]:
        columns: Iterable[Column] = self._columns
        if attributes is not None:
            places = set(positions(attributes, self._attributes, "attribute"))
            columns = [self._columns[place] for place in sorted(places)]
        target = [] if self._target is None else [self._target]
        return [*(self._identifiers if labelled else ()), *columns, *target]

    def _mapped(self, change: Callable[[Column], Column]) -> "Table":
        table = copy.copy(self)
        table._identifiers = tuple(map(change, self._identifiers))
        table._columns = tuple(map(change, self._columns))
        table._target = self._target and change(self._target)
        return table

    def _incoming(self, frame: Any) -> tuple[Raw, int]:
        """Other rows, and how many of this table's preparation steps they have been through."""
        if not isinstance(frame, Table):
            return from_memory(frame), 0
        if frame._steps != self._steps[: len(frame._steps)]:
            raise MinreductError("The new rows were prepared differently. Give them unprepared.")
        columns = {column.name: column for column in frame._selected(None)}
        return Raw(columns, frame._rows.index), len(frame._steps)

    def _read(self, raw: Raw, name: Name, done: int) -> Column:
        prepared = name in raw.columns and any(name in steps for steps in self._steps[:done])
        column = raw.columns[name] if prepared else self._schema.column(raw, name)
        for steps in self._steps[done:]:
            if name in steps:
                column = steps[name](column)
        return column
