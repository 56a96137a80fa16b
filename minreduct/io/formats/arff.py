"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re

from minreduct.errors import MinreductError
from minreduct.io.formats.declarations import (
    QUOTED,
    Line,
    declared_table,
    significant,
    unexpected,
    unquoted,
    words,
)
from minreduct.support.names import Name, one_of, positions
from minreduct.table.column import Kind
from minreduct.table.parsing import cells
from minreduct.table.parsing.raw import Declared, Raw

_KEYWORD = re.compile(r"@(relation|attribute|inputs?|outputs?|data)\b\s*(.*)", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"({QUOTED}|[^\s{{]++)\s*+(?:\{{(.*)\}}|([a-zA-Z]+).*)")
_CELL = re.compile(rf"\s*+((?:\d++\s++)?(?:{QUOTED})\s*+|[^,]*+),")
_COMMENT = re.compile(rf"({QUOTED})|\s%.*")


def read_arff(lines: list[str]) -> Raw:
    content = ((number, _uncommented(text)) for number, text in significant(lines, "%"))
    columns: list[tuple[Name, Declared]] = []
    labels: list[list[str]] = []
    roles: dict[str, list[str]] = {}
    for line in content:
        if not (match := _KEYWORD.fullmatch(line[1])):
            raise unexpected(line, "@attribute or @data")
        keyword = match[1].lower().removesuffix("s")
        if keyword == "data":
            break
        if keyword == "attribute":
            name, declared, values = _attribute(line, match[2])
            columns.append((name, declared))
            labels.append(values)
        elif keyword != "relation":
            roles[keyword] = [unquoted(name) for name in _split(match[2]) if name.strip()]
    data = list(content)
    zeros = [values[0] if values else "0" for values in labels]
    rows = (
        _sparse(line, zeros) if line[1][0] == "{" else _dense(line, len(zeros)) for line in data
    )
    raw = declared_table(columns, rows, [number for number, _ in data])
    raw.missing = ("<null>",)
    for (column, _), values in zip(columns, labels, strict=True):
        _check_labels(raw, column, values)
    _assign_roles(raw, roles)
    return raw


def _uncommented(text: str) -> str:
    return _COMMENT.sub(r"\1", text).strip() if "%" in text else text


def _attribute(line: Line, text: str) -> tuple[str, Declared, list[str]]:
    if not (match := _ATTRIBUTE.fullmatch(text)):
        raise unexpected(line, "an attribute's name and type")
    name, kind = unquoted(match[1]), (match[3] or "").lower()
    if match[2] is not None:
        values = _split(match[2]) if "," in match[2] else words(match[2])
        return name, Declared(nominal=True), [unquoted(value) for value in values]
    if kind in ("numeric", "real", "integer"):
        return name, Declared(Kind.NUMBER), []
    if kind in ("string", "date"):
        return name, Declared(nominal=True), []
    raise unexpected(line, "the type numeric, real, integer, string, date or {a list}")


def _split(text: str) -> list[str]:
    return _CELL.findall(f"{text},") if "'" in text or '"' in text else text.split(",")


def _dense(line: Line, width: int) -> list[str]:
    row = _split(line[1])
    if len(row) == 1 < width:
        return words(line[1])
    if len(row) == width + 1 and not row[-1]:
        row.pop()
    return [unquoted(cell) for cell in row] if "'" in line[1] or '"' in line[1] else row


def _sparse(line: Line, zeros: list[str]) -> list[str]:
    """A row such as `{0 a, 3 2.5}`; a cell left out is 0, or its column's first label."""
    text = line[1].rstrip(", ")
    if not text.endswith("}"):
        raise unexpected(line, "a row that ends with }")
    row = zeros.copy()
    for entry in filter(str.strip, _split(text[1:-1])):
        match = re.fullmatch(r"([0-9]{1,9})\s+(.+)", entry.strip())
        if not match or int(match[1]) >= len(row):
            raise unexpected((line[0], entry), f"a column number below {len(row)} and a value")
        row[int(match[1])] = unquoted(match[2])
    return row


def _check_labels(raw: Raw, name: Name, values: list[str]) -> None:
    if not values:
        return
    allowed = {*map(cells.label, values), "", *cells.MISSING_MARKS, *raw.missing}
    column = raw.columns[name].tolist()
    for value in dict.fromkeys(column):
        if cells.label(value) not in allowed:
            raise MinreductError(
                f"In {raw.where(column.index(value))}, column {name!r} has {value.strip()!r}, "
                "which its @attribute line does not list. Correct one of them."
            )


def _assign_roles(raw: Raw, roles: dict[str, list[str]]) -> None:
    """Follow KEEL's @inputs and @outputs."""
    names = [str(name) for name in raw.columns]
    if outputs := roles.get("output"):
        raw.decision = one_of(outputs[0], names, "output attribute")
        raw.ignored = list(outputs[1:])
    if inputs := roles.get("input"):
        used = {names[place] for place in positions(inputs, names, "input attribute")}
        raw.decision = raw.decision or names[-1]
        raw.ignored = [name for name in names if name not in used]
