"""The tables of RSES, which Rseslib reads too."""

from collections.abc import Iterator
from itertools import islice

from minreduct.errors import MinreductError
from minreduct.io.formats.declarations import Line, declared_table, significant, unexpected, words
from minreduct.support.names import Name, counted
from minreduct.table.column import Kind
from minreduct.table.parsing.raw import Declared, Raw

_TYPES = {"symbolic": Declared(nominal=True), "numeric": Declared(Kind.NUMBER)}


def read_rses(lines: list[str]) -> Raw:
    content = significant(lines, "%#")
    next(content, None)  # TABLE and its name
    columns = [_attribute(line) for line in islice(content, _count(content, "ATTRIBUTES"))]
    promised = _count(content, "OBJECTS")
    data = list(content)
    raw = declared_table(columns, data, lambda line: words(line[1]))
    if len(data) != promised:
        raise MinreductError(
            f"The file says OBJECTS {promised} but has {counted(len(data), 'row')}. "
            "Check that it is whole, or correct the number."
        )
    raw.missing = ("?", "MISSING", "Missing", "missing", "NULL", "Null", "null")
    return raw


def _count(content: Iterator[Line], keyword: str) -> int:
    if (line := next(content, None)) is None:
        raise MinreductError(f"The file ends before its {keyword} line. Check that it is whole.")
    match line[1].upper().split():
        case [word, count] if word == keyword and count.isdecimal() and len(count) < 15:
            return int(count)
    raise unexpected(line, f"{keyword} and a number")


def _attribute(line: Line) -> tuple[Name, Declared]:
    match words(line[1]):
        case [name, kind, *_] if kind.lower() in _TYPES:
            return name, _TYPES[kind.lower()]
    raise unexpected(line, "an attribute's name, then symbolic or numeric")
