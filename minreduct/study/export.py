"""A study's table as CSV, Markdown or LaTeX, in which every name stays plain text."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from minreduct.errors import MinreductError
from minreduct.study.latex import tabulars
from minreduct.support.display import shown
from minreduct.support.saving import replacing
from minreduct.table import check_not_source, spreadsheet_safe

_FIGURE = re.compile(r"-?|-?\d[\d .,±*%()\[\]/e+-]*")
"""Text that is aligned as numbers are, such as `7 (9)` or `5.2 ± 0.4`."""


def as_csv(frame: pd.DataFrame) -> str:
    def safe(cell: Any) -> Any:
        return spreadsheet_safe(_text(cell)) if isinstance(cell, str | tuple) else cell

    cells = _flat(frame).astype(object)
    return cells.map(safe).rename(columns=safe).to_csv(index=False, lineterminator="\n")


def as_markdown(frame: pd.DataFrame) -> str:
    header, *body = _rows(frame, lambda text: re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text))
    rule = ["--:" if numeric else "---" for numeric in _numeric(frame)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *body))


def as_latex(frame: pd.DataFrame) -> str:
    """One `tabular`, or several if a page cannot hold it."""
    rows = _rows(frame, str)
    naming = {*frame.index.names, "method", "run", "against"}
    keys = [place for place, name in enumerate(rows[0]) if place == 0 or name in naming]
    return tabulars(rows, _numeric(frame), keys)


_FORMS = {".csv": as_csv, ".md": as_markdown, ".tex": as_latex}


def form_of(path: str | os.PathLike[str]) -> Callable[[pd.DataFrame], str]:
    form = _FORMS.get(Path(path).suffix.lower())
    if form is None:
        raise MinreductError(f"Can't tell how to write {path}. End its name in .csv, .md or .tex.")
    return form


def export(frame: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Save a study's frame, though never over one of its tables. Every name stays plain text.

    Parameters
    ----------
    frame : DataFrame
    path : path
        Ending in `.csv`, `.md` or `.tex`. The last is a `tabular` that needs no package. If a page
        cannot hold it, it is set smaller, and split.

    Examples
    --------
    >>> import minreduct as mr, pathlib, tempfile
    >>> sets = mr.Collection([["a", "b"], ["b", "c"]])
    >>> study = mr.compare({"chain": sets}, [])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     mr.export(study[["table", "size"]], path := pathlib.Path(folder, "sizes.md"))
    ...     print(path.read_text(), end="")
    | table | size |
    | --- | --: |
    | chain | 1 |
    """
    text = form_of(path)(frame)
    for source in frame.attrs.get("sources", ()):
        check_not_source(path, Path(source))
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """With its index as columns, unless that only counts the rows."""
    unnamed = frame.index.names == [None]
    return frame.reset_index(drop=unnamed and pd.api.types.is_integer_dtype(frame.index))


def _numeric(frame: pd.DataFrame) -> list[bool]:
    return [
        cells.dtype.kind in "iuf" or all(_FIGURE.fullmatch(_text(cell)) for cell in cells)
        for _, cells in _flat(frame).items()
    ]


def _rows(frame: pd.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    flat = _flat(frame)
    rows: list[Any] = [flat.columns, *flat.itertuples(index=False)]
    return [[escape(shown(" ".join(_text(cell).split()))) for cell in row] for row in rows]


def _text(cell: Any) -> str:
    if isinstance(cell, tuple | list):
        return ", ".join(map(str, cell))
    if pd.isna(cell):
        return ""
    if isinstance(cell, float):
        return f"{cell:.4g}" if 1e-4 <= abs(cell) < 1000 else f"{round(cell, 6):.15g}"
    return str(cell)
