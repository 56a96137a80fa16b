"""Headers that say more than the columns' names."""

import re
from dataclasses import dataclass, field

from minreduct.io.formats.declarations import assign_decision
from minreduct.support.names import Name
from minreduct.table.column import Kind
from minreduct.table.parsing import cells
from minreduct.table.parsing.raw import Declared, Raw

_TYPES = {
    r"u?int(?:eger)?|(?:big|small|tiny)int|long|float|double|dbl|real|num(?:eric|erical|ber)?"
    r"|decimal|continuous|quantitative|double precision|[iuf](?=\d)": Declared(Kind.NUMBER),
    r"str(?:ing)?|text|n?(?:var)?char|character|chr|categor(?:y|ical)|cat|factor|fct|enum"
    r"|nominal|symbolic|qualitative|utf8|character varying": Declared(nominal=True),
    r"bool(?:ean)?|logical|lgl|binary|discrete|ord(?:inal)?|object|date|time|datetime|dttm"
    r"|timestamp": Declared(),
}
_SIZE = r"(?:8|16|32|64)?(?:\s?[(\[][\w, ]*[)\]])?"
_DECISIONS = ("decision", "class", "target", "output")
_CONDITIONS = ("condition", "conditional", "feature", "input", "attribute")


@dataclass(frozen=True)
class Header:
    """Columns are known here by their places."""

    names: list[str]
    rows: int = 1
    """How many rows it takes, blank ones aside."""
    declared: dict[int, Declared] = field(default_factory=dict)
    decisions: tuple[int, ...] = ()
    ignored: tuple[int, ...] = ()
    missing: tuple[str, ...] = ()
    short_rows: bool = False
    """A row may leave out missing cells at its end."""
    note: str | None = None

    def declare(self, raw: Raw, names: dict[int, Name]) -> None:
        raw.declared = {names[at]: one for at, one in self.declared.items() if at in names}
        raw.ignored = [names[at] for at in self.ignored if at in names]
        assign_decision(raw, [names[at] for at in self.decisions if at in names])
        raw.missing = self.missing
        raw.notes += filter(None, [self.note])


def typed_header(head: list[list[str]], lines: list[int]) -> Header | None:
    """Names above a line of types, and perhaps one of roles, as ROSETTA has them."""
    if len(head) < 3 or len(head[1]) < 2:
        return None
    types = [cell.strip() for cell in head[1]]
    declared = {place: one for place, cell in enumerate(types) if (one := _declared(cell))}
    if len(declared) * 2 <= sum(map(bool, head[0])) or mostly_recurs(head[1], head[2:]):
        return None
    unknown = {at: cell for at, cell in enumerate(types) if cell and at not in declared}
    if not head[0][0].strip():  # above the row labels
        unknown.pop(0, None)
    if unknown and not any(_has_numbers(head[2:], at, one) for at, one in declared.items()):
        return None
    roles = [cell.strip().lower() for cell in head[2]]
    only_roles = all(role in ("", *_DECISIONS, *_CONDITIONS) for role in roles)
    has_roles = only_roles and any(role in _CONDITIONS for role in roles)
    decisions = tuple(at for at, role in enumerate(roles) if has_roles and role in _DECISIONS)
    decisions += tuple(at for at, cell in unknown.items() if cell.lower() in _DECISIONS)
    note = f"Line {lines[1]} gives the columns' types. If it is data, say format='csv' (--format)."
    return Header(head[0], 2 + has_roles, declared, decisions, note=note)


def mostly_recurs(row: list[str], later: list[list[str]]) -> bool:
    """Whether most of a row's cells come again in their columns, as values do and types don't."""
    filled = [(place, cell) for place, cell in enumerate(row) if cell.strip()]
    again = sum(any(other[at : at + 1] == [cell] for other in later) for at, cell in filled)
    return again * 2 > len(filled)


def _has_numbers(rows: list[list[str]], place: int, declared: Declared) -> bool:
    """Whether a column bears out its numeric type, which is then no value of it."""
    below = (cell.strip() for row in rows for cell in row[place : place + 1])
    return declared.kind is Kind.NUMBER and any(cells.number(one) is not None for one in below)


def _declared(cell: str) -> Declared | None:
    text = cell.strip().lower().strip("<>")
    return next(
        (one for kind, one in _TYPES.items() if re.fullmatch(f"(?:{kind}){_SIZE}", text)), None
    )
