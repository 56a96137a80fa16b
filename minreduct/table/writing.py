"""Writing files that are safe to open and never replace the input."""

import csv
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from minreduct.errors import MinreductError
from minreduct.support.saving import replacing
from minreduct.table.column import Column, Kind, objects
from minreduct.table.parsing import cells

_SEPARATORS = {".csv": ",", ".txt": ",", "": ",", ".tsv": "\t", ".tab": "\t"}


def spreadsheet_safe(text: str) -> str:
    """Text that a spreadsheet shows rather than evaluates; `read_table` undoes the change."""
    if cells.FORMULA.match(text.lstrip()) and cells.number(text) is None:
        return f"'{text}"
    return text


def check_not_source(path: str | os.PathLike[str], source: Path | None) -> None:
    """Refuse to write to the file that a table was read from, under any of its names.

    The source `-` is standard input, which the shell may have opened on that very file.
    """
    same = False
    with suppress(OSError, ValueError, AttributeError):  # no such file, or no standard input
        if source is not None:
            read = os.fstat(sys.stdin.fileno()) if str(source) == "-" else source.stat()
            same = os.path.samestat(read, Path(path).stat())
    if same:
        raise MinreductError(f"{path} is the input file. Choose another name for the output.")


def separator_for(path: Path) -> str:
    if path.suffix.lower() not in _SEPARATORS:
        raise MinreductError(f"Tables are written as .csv or .tsv, not as {path.suffix}.")
    return _SEPARATORS[path.suffix.lower()]


def write_columns(path: Path, columns: Sequence[Column], missing: str) -> None:
    separator, texts = separator_for(path), []
    for column in columns:
        unit = column.unit if column.kind is Kind.NUMBER and column.ranges is None else ""
        levels = [spreadsheet_safe(column.text(code) + unit) for code in range(len(column.levels))]
        texts.append(objects([*levels, missing])[column.codes])
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(spreadsheet_safe(str(column.name)) for column in columns)
        writer.writerows(zip(*texts, strict=True))
