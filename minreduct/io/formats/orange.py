"""Orange's headers: three lines of names, types and flags, or one of cells such as `cD#play`."""

import re

from minreduct.io.formats.declarations import nominal
from minreduct.io.formats.headers import Header, mostly_recurs
from minreduct.table.column import Kind
from minreduct.table.parsing.raw import Declared

_NUMERIC = ("c", "continuous", "numeric", "n")
_STRING = ("s", "string", "text")
_DISCRETE = ("d", "discrete", "categorical")
_TYPES = (*_NUMERIC, *_STRING, *_DISCRETE, "t", "time")
_CLASS = frozenset({"c", "class"})
_FLAGS = _CLASS | {"i", "ignore", "m", "meta", "w", "weight"}
_MISSING = ("?", "~", ".", "NA", "nan")
_PREFIXED = re.compile(r"(?=[^#])([cimw]{0,2})([CDNST]?)([cimw]{0,2})#(\w.*)", re.DOTALL)


def orange_header(head: list[list[str]], lines: list[int], known: bool) -> Header | None:
    """The header, if it is one of Orange's. Unless that is `known`, it must be unlike data."""
    by_line = {line - lines[0]: row for line, row in zip(lines[1:3], head[1:3], strict=True)}
    flagged = len(head) > 2 and any(cell.strip() in ("class", "meta") for cell in head[2])
    header = (
        (_three_lines(head, {1: head[1], 2: head[2]}, known) if flagged else None)
        or _three_lines(head, by_line, known)  # either line may be blank
        or _one_line(head[0], known)
    )
    return header or (_header(head[0], 1, [], []) if known else None)


def _three_lines(head: list[list[str]], rows: dict[int, list[str]], known: bool) -> Header | None:
    types = [cell.strip() for cell in rows.get(1, [])]
    if not all(kind in ("", *_TYPES) or " " in kind for kind in types):
        return None
    flags = [{flag for flag in _words(cell) if "=" not in flag} for cell in rows.get(2, [])]
    if not all(cell <= _FLAGS for cell in flags):
        return None
    taken = 1 + (1 in rows) + (2 in rows)
    spelt_out = any(len(flag) > 1 for cell in flags for flag in cell)
    typed = any(kind in _TYPES for kind in types) and not set(types) <= {"", *_STRING}
    # Rows of one-letter values can pass for types and flags, but have no blanks, and recur.
    lettered = len(flags) >= len(head[0]) and all(flags) and max(map(len, types), default=0) < 2
    evident = (spelt_out and (typed or {"class"} in flags)) or (typed and not lettered)
    like_data = any(mostly_recurs(row, head[taken:]) for row in head[1:taken])
    if known or (evident and (not like_data or (spelt_out and typed)) and len(head) > taken):
        return _header(head[0], taken, types, flags)
    return None


def _one_line(cells: list[str], known: bool) -> Header | None:
    matches = [_PREFIXED.fullmatch(cell.strip()) for cell in cells]
    names = [match[4] if match else cell for match, cell in zip(matches, cells, strict=True)]
    types = [match[2].lower() if match else "" for match in matches]
    flags = [set(match[1] + match[3]) if match else set() for match in matches]
    # C#4 is a musical note.
    worded = [match for match in matches if match and not match[4].isdigit()]
    if not worded or (len(set(names)) < len(set(cells)) and not known):
        return None
    return _header(names, 1, types, flags)


def _header(names: list[str], rows: int, types: list[str], flags: list[set[str]]) -> Header:
    declared = {place: _declared(kind) for place, kind in enumerate(types)}
    decisions = tuple(at for at, cell in enumerate(flags) if cell and cell <= _CLASS)
    aside = {at for at, cell in enumerate(flags) if cell - _CLASS}
    aside |= {at for at, kind in enumerate(types) if kind in _STRING and at not in decisions}
    return Header(names, rows, declared, decisions, tuple(sorted(aside)), _MISSING, short_rows=True)


def _declared(kind: str) -> Declared:
    if kind in _NUMERIC:
        return Declared(Kind.NUMBER)
    return Declared() if kind in ("", "t", "time") else nominal(set(_words(kind)) - {"?"})


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", cell.strip()) if word]
