"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from contextlib import suppress

import pandas as pd

from minreduct.io.formats.declarations import (
    QUOTED,
    WORD,
    Line,
    assign_decision,
    declared_table,
    hold_to_labels,
    nominal,
    significant,
    unexpected,
    unquoted,
)
from minreduct.support.names import Name, one_of, positions
from minreduct.table.column import Kind
from minreduct.table.parsing.distinct import distinct
from minreduct.table.parsing.raw import Declared, Factorised, Raw

_KEYWORD = re.compile(r"@(relation|attribute|inputs?|outputs?|data)\b\s*(.*)", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"({QUOTED}|[^\s{{]++)\s*+(?:\{{(.*)\}}|([a-zA-Z]+).*)")
_DATE = re.compile(rf"(?:{QUOTED}|\S++)\s++date\s++(.+)", re.IGNORECASE)
_CELL = re.compile(rf"\s*+((?:\d++\s++)?(?:{QUOTED})\s*+|[^,]*+),")
_COMMENT = re.compile(rf"((?<![^\s,{{])(?:{QUOTED}))|%.*")
_SPACED_COMMENT = re.compile(rf"({QUOTED})|\s%.*")
_PERCENT_LABEL = re.compile(r"""@attribute[^{%]*+\{[^}'"%]*+%[^}]*+\}""", re.IGNORECASE)
"""Weka refuses a bare label such as `5%`, but other programs write one."""
_DATE_FIELDS = {"yyyy": "%Y", "MM": "%m", "dd": "%d", "HH": "%H", "mm": "%M", "ss": "%S"}
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*+([0-9.eE+-]++)\s*+\}$")


def read_arff(lines: list[str]) -> Raw:
    comment = _SPACED_COMMENT if any(map(_PERCENT_LABEL.match, lines)) else _COMMENT
    content = (
        (number, comment.sub(r"\1", text).strip() if "%" in text else text)
        for number, text in significant(lines, "%")
    )
    dates: dict[Name, str] = {}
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
            if date := _DATE.fullmatch(match[2]):
                dates[name] = unquoted(date[1])
        elif keyword != "relation":
            roles[keyword] = [unquoted(name) for name in _split(match[2]) if name.strip()]
    data = list(content)
    zeros = [values[0] if values else "0" for values in labels]
    raw = declared_table(columns, data, lambda line: _row(line, zeros))
    raw.missing = ("<null>",)
    for (column, _), values in zip(columns, labels, strict=True):
        if values:
            hold_to_labels(raw, column, values, "@attribute line")
    for column, pattern in dates.items():
        _read_dates(raw, column, pattern)
    if any(text.endswith("}") and _WEIGHT.search(text) for _, text in data):
        raw.notes.append("The rows' weights are not used: each row counts once.")
    _assign_roles(raw, roles)
    return raw


def _read_dates(raw: Raw, name: Name, pattern: str) -> None:
    """Follow a date attribute's pattern, which is Java's. An unusual one leaves labels."""
    format = re.sub("|".join(_DATE_FIELDS), lambda field: _DATE_FIELDS[field[0]], pattern)
    codes, values = distinct(raw.columns[name])
    with suppress(ValueError, re.error):
        dates = pd.to_datetime([value.strip() for value in values], format=format.replace("'", ""))
        raw.columns[name] = Factorised(codes, dates.to_numpy())


def _attribute(line: Line, text: str) -> tuple[str, Declared, list[str]]:
    if not (match := _ATTRIBUTE.fullmatch(text)):
        raise unexpected(line, "an attribute's name and type")
    name, kind = unquoted(match[1]), (match[3] or "").lower()
    if match[2] is not None:
        values = _split(match[2]) if "," in match[2] else WORD.findall(match[2])
        labels = [_cell(value) for value in values]
        return name, nominal(labels), labels
    if kind in ("numeric", "real", "integer"):
        return name, Declared(Kind.NUMBER), []
    if kind in ("string", "date"):
        return name, Declared(nominal=kind == "string"), []
    raise unexpected(line, "the type numeric, real, integer, string, date or {a list}")


def _split(text: str) -> list[str]:
    return _CELL.findall(f"{text},") if "'" in text or '"' in text else text.split(",")


def _cell(text: str) -> str:
    """A bare `?` is a missing cell, but a quoted one may be a label."""
    return "" if text.strip() == "?" else unquoted(text)


def _row(line: Line, zeros: list[str]) -> list[str]:
    number, text = line
    if text.endswith("}") and (weight := _WEIGHT.search(text)):
        text = text[: weight.start()].rstrip(", \t")
    return _sparse((number, text), zeros) if text[:1] == "{" else _dense(text, len(zeros))


def _dense(text: str, width: int) -> list[str]:
    row = _split(text)
    if len(row) < width and len(spaced := WORD.findall(text)) == width:
        row = spaced  # to Weka, spaces part cells just as commas do
    if len(row) == width + 1 and not row[-1]:
        row.pop()
    return list(map(_cell, row)) if "'" in text or '"' in text or "?" in text else row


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
        row[int(match[1])] = _cell(match[2])
    return row


def _assign_roles(raw: Raw, roles: dict[str, list[str]]) -> None:
    """Follow KEEL's @inputs and @outputs."""
    names = [str(name) for name in raw.columns]
    if outputs := roles.get("output"):
        assign_decision(raw, [one_of(name, names, "output attribute") for name in outputs])
    if inputs := roles.get("input"):
        used = {names[place] for place in positions(inputs, names, "input attribute")}
        raw.decision = raw.decision or names[-1]
        raw.ignored = [name for name in names if name not in used]
