"""The tables of LERS: roles in `< a a d >`, names in `[ ... ]`, then the rows."""

import re
from collections.abc import Iterable, Iterator

from minreduct.errors import MinreductError
from minreduct.io.formats.declarations import Line, assign_decision, declared_table, significant
from minreduct.io.formats.sheet import ragged
from minreduct.support.names import Name, counted
from minreduct.table.parsing.raw import Declared, Raw

_HEADER = re.compile(r"\s*<([adx\s]*)>\s*\[(.*)\]", re.IGNORECASE)


def read_lers(lines: list[str]) -> Raw:
    content = ((number, text.partition("!")[0]) for number, text in significant(lines, "!"))
    above = []
    for _, text in content:
        above.append(text)
        if re.search(r"(?<!\S)\]|\]\s*$", text):
            break
    if not (match := _HEADER.match(" ".join(above))):
        raise MinreductError("A LERS file starts with roles, < a a d >, and names, [ x y class ].")
    roles, names = "".join(match[1].lower().split()), match[2].split()
    if len(roles) != len(names) or not names:
        raise MinreductError(
            f"The file gives {counted(len(roles), 'role')} in < >, but "
            f"{counted(len(names), 'name')} in [ ]. Give one of each for every column."
        )
    columns: list[tuple[Name, Declared]] = [(name, Declared()) for name in names]
    raw = declared_table(columns, list(_rows(content, len(names))), lambda line: line[1].split())
    raw.missing = ("?", "*", "-")  # lost, "do not care", and as in the row's own class
    raw.ignored = [name for name, role in zip(names, roles, strict=True) if role == "x"]
    assign_decision(raw, [name for name, role in zip(names, roles, strict=True) if role == "d"])
    return raw


def _rows(lines: Iterable[Line], width: int) -> Iterator[Line]:
    """A row may go on over several lines, but ends with one."""
    start, row = 0, list[str]()
    for number, text in lines:
        start, cells = start if row else number, text.split()
        if len(row) + len(cells) > width:
            raise ragged(start, len(row or cells), width)
        row += cells
        if len(row) == width:
            yield start, " ".join(row)
            row = []
    if row:
        raise ragged(start, len(row), width)
