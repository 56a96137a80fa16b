"""The cells of a file as columns: Arrow strings from text, or objects from a workbook."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from minreduct.errors import MinreductError
from minreduct.support.names import counted
from minreduct.support.runtime import checkpoint
from minreduct.table.column import objects
from minreduct.table.parsing import cells
from minreduct.table.parsing.bulk import Texts, is_texts
from minreduct.table.parsing.distinct import distinct, distinct_texts, each
from minreduct.table.parsing.raw import Cells, Factorised, check_size

BLANKS = " \t\xa0\x1a"
_CELLS_AT_ONCE = 2_000_000
"""Some hundredths of a second of Arrow's work."""
_WIDE = 200
"""With fewer columns, what each costs in Python comes to hundredths of a second in all."""

Body = tuple[list[Cells], NDArray[np.intp]]
"""Columns, and the line on which each of their rows starts."""


@dataclass(frozen=True)
class Sheet:
    """The rows that are not blank, before it is known which of them are the table's."""

    head: list[list[str]]
    """The first of them."""
    lines: list[int]
    """Where each of those starts."""
    body: Callable[[int, int, int], Body]
    """Takes a row of the head to start at, the fewest cells in a row, and how many columns."""


def ragged(line: int, found: int, width: int) -> MinreductError:
    fix = "Write ? for a missing cell" if found < width else "Quote cells that hold the separator"
    return MinreductError(
        f"The table has {counted(width, 'column')}, but line {line} has {counted(found, 'cell')}. "
        f"{fix}, or delete the line."
    )


def columns_of(rows: Iterable[list[str]], width: int) -> list[Texts]:
    """Rows of `width` cells each."""
    rows, pieces, count = iter(rows), [], 0
    while flat := list(chain.from_iterable(islice(rows, 1 + 100_000 // width))):
        if count:
            checkpoint()
        count += len(flat) // width
        check_size(count, width)
        pieces.append(pa.array(flat, pa.large_string()))
    flat_texts = pa.concat_arrays(pieces or [pa.array([], pa.large_string())])
    starts, columns = np.arange(count) * width, []
    for place in range(width):
        if len(pieces) > 1:
            checkpoint()
        columns.append(flat_texts.take(starts + place))
    return columns


def text_of(cell: Any) -> str:
    return cell if isinstance(cell, str) else "" if cell is None else cells.label(cell)


def as_texts(column: Cells) -> Texts:
    return column if is_texts(column) else pa.array(each(text_of, column), pa.large_string())


def holding(column: Cells, text: str) -> NDArray[np.bool_]:
    """Which cells are this text, but for spaces around them."""
    if not is_texts(column):
        codes, values = distinct(column)
        return holding(as_texts(objects([*values, None])), text)[codes]
    return pc.equal(pc.utf8_trim(column, BLANKS), text).to_numpy(zero_copy_only=False)


def rows_equal_to(columns: Sequence[Cells], row: Sequence[str]) -> NDArray[np.intp]:
    places = np.flatnonzero(holding(columns[0], row[0]))
    for column, text in zip(columns[1:], row[1:], strict=True):
        if not len(places):
            break
        places = places[holding(column.take(places), text)]
    return places


def transposed(columns: list[Cells]) -> list[Cells]:
    """Each row as a column."""
    if not is_texts(columns[0]):
        return list(np.column_stack(columns))
    width, lines = len(columns), []
    table = pa.table(columns, list(map(str, range(width))))
    for count, batch in enumerate(table.to_batches(1 + _CELLS_AT_ONCE // width)):
        if count:
            checkpoint()
        flat, height = pa.concat_arrays(batch.columns), batch.num_rows
        lines += _as_bytes(flat, (width, height), turn=True) or [
            flat.take(np.arange(row, len(flat), height)) for row in range(height)
        ]
    return lines


def compacted(columns: list[Cells]) -> list[Cells]:
    """The same columns. Those of a wide file share their few distinct cells, where they can."""
    if len(columns) < _WIDE or not is_texts(columns[0]):
        return columns
    height, done = len(columns[0]), []
    step = min(_WIDE, 1 + _CELLS_AT_ONCE // height)
    for start in range(0, len(columns), step):
        checkpoint()
        group = columns[start : start + step]
        flat = pa.concat_arrays([part for one in group for part in getattr(one, "chunks", [one])])
        done += _as_bytes(flat, (len(group), height), turn=False) or group
    return done


def _as_bytes(flat: Texts, shape: tuple[int, int], turn: bool) -> list[Cells] | None:
    """The rows of a matrix with one byte for each cell, if so few differ, as in a marker panel."""
    if len(flat[:1000].unique()) > 127 or len((coded := distinct_texts(flat))[1]) > 127:
        return None
    codes, values = coded[0].astype(np.int8).reshape(shape), coded[1].to_numpy(zero_copy_only=False)
    return [Factorised(row, values) for row in np.ascontiguousarray(codes.T if turn else codes)]
