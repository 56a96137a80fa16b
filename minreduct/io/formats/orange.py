"""Orange's tab-separated files, headed by three lines: names, types and flags."""

import re

import pandas as pd

from minreduct.errors import MinreductError
from minreduct.io.formats.delimited import body_columns, split_cells, split_records
from minreduct.table.column import Kind
from minreduct.table.parsing.raw import Declared, Raw, by_name

_NUMERIC = ("c", "continuous", "numeric", "n")
_STRING = ("s", "string", "text")
_TYPES = (*_NUMERIC, *_STRING, "d", "discrete", "categorical", "t", "time", "")
_ASIDE = frozenset({"i", "ignore", "m", "meta", "w", "weight"})
_CLASS = frozenset({"c", "class"})


def is_orange(lines: list[str]) -> bool:
    """Whether the second line holds only types and the third only flags."""
    if len(lines) < 4 or "\t" not in lines[0] or not lines[1].strip():
        return False
    types = [cell.strip() for cell in lines[1].split("\t")]
    flags = [_flags(cell) for cell in lines[2].split("\t")]
    # Rows of one-letter values can pass for types and flags; a word or a blank tells them apart.
    spelt_out = any(len(flag) > 1 for cell in flags for flag in cell) or not all(flags)
    return (
        spelt_out
        and all(kind in _TYPES or " " in kind for kind in types)
        and all(cell <= _ASIDE | _CLASS for cell in flags)
        and (any(kind in _TYPES for kind in types if kind) or {"class"} in flags)
    )


def read_orange(lines: list[str]) -> Raw:
    records, numbers, widths = split_records(lines, 3, "\t")
    if not records:
        raise MinreductError("The file has no rows under its three header lines.")
    names = [name.strip() for name in split_cells(lines[0].rstrip(), "\t")]
    columns = body_columns(records, numbers, widths, len(names), "\t")
    raw = Raw(by_name(names, columns), pd.Index(numbers), "line", decimal=".", missing=("~",))
    types, flags = (line.split("\t") + [""] * len(names) for line in lines[1:3])
    for name, kind, flag in zip(names, map(str.strip, types), map(_flags, flags), strict=False):
        if kind in _NUMERIC:
            raw.declared[name] = Declared(Kind.NUMBER)
        elif kind not in ("", "t", "time"):
            raw.declared[name] = Declared(nominal=True)
        if flag & _CLASS and raw.decision is None:
            raw.decision = name
        elif flag or kind in _STRING:
            raw.ignored.append(name)
    return raw


def _flags(cell: str) -> set[str]:
    """The flags in a cell, without annotations such as `unit=mg`."""
    return {flag for flag in re.split(r"(?<!\\) ", cell.strip()) if flag and "=" not in flag}
