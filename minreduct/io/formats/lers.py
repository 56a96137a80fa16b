"""The tables of LERS: roles in `< a a d >`, names in `[ ... ]`, then the rows."""

import re

from minreduct.errors import MinreductError
from minreduct.io.formats.declarations import assign_decision, declared_table, significant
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
    rows: list[list[str]] = []
    numbers = []
    for number, text in content:
        if not rows or len(rows[-1]) == len(names):
            rows.append([])
            numbers.append(number)
        begun, cells = len(rows[-1]), text.split()
        if begun + len(cells) > len(names):  # a row may go on over lines, but ends with one
            raise ragged(numbers[-1], begun or len(cells), len(names))
        rows[-1] += cells
    columns: list[tuple[Name, Declared]] = [(name, Declared()) for name in names]
    raw = declared_table(columns, rows, numbers)
    raw.missing = ("?", "*", "-")  # lost, "do not care", and as in the row's own class
    raw.ignored = [name for name, role in zip(names, roles, strict=True) if role == "x"]
    assign_decision(raw, [name for name, role in zip(names, roles, strict=True) if role == "d"])
    return raw
