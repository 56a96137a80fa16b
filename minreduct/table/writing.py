"""Writing files that are safe to open and never replace the input."""

import csv
import os
from collections.abc import Sequence
from pathlib import Path

from minreduct.errors import MinreductError
from minreduct.support.saving import replacing
from minreduct.table.column import Column, objects
from minreduct.table.parsing import cells

_SEPARATORS = {".csv": ",", ".txt": ",", "": ",", ".tsv": "\t", ".tab": "\t"}


def spreadsheet_safe(text: str) -> str:
    """Text that a spreadsheet shows rather than evaluates; `read_table` undoes the change."""
    if cells.FORMULA.match(text.lstrip()) and cells.number(text) is None:
        return f"'{text}"
    return text


def check_not_source(path: str | os.PathLike[str], source: Path | None) -> None:
    """Refuse to write to the file that a table was read from, under any of its names."""
    if source is not None and source.exists() and Path(path).exists() and source.samefile(path):
        raise MinreductError(f"{path} is the input file. Choose another name for the output.")


def separator_for(path: Path) -> str:
    if path.suffix.lower() not in _SEPARATORS:
        raise MinreductError(f"Tables are written as .csv or .tsv, not as {path.suffix}.")
    return _SEPARATORS[path.suffix.lower()]


def write_columns(path: Path, columns: Sequence[Column], missing: str) -> None:
    separator, texts = separator_for(path), []
    for column in columns:
        levels = [spreadsheet_safe(column.text(code)) for code in range(len(column.levels))]
        texts.append(objects([*levels, missing])[column.codes])
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(spreadsheet_safe(str(column.name)) for column in columns)
        writer.writerows(zip(*texts, strict=True))
