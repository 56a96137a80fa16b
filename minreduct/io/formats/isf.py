"""The information system files of jMAF."""

import re

from minreduct.errors import MinreductError
from minreduct.io.formats.declarations import (
    Line,
    declared_table,
    hold_to_labels,
    significant,
    unexpected,
    words,
)
from minreduct.support.names import Name, one_of
from minreduct.table.column import Kind
from minreduct.table.parsing.raw import Declared, Raw

_ATTRIBUTE = re.compile(r"([+-]?)([^:]+):\s*(?:\[(.*)\]|\((\w+)\)),?")


def read_isf(lines: list[str]) -> Raw:
    sections = _sections(lines)
    preferences = {}
    for line in sections.get("PREFERENCES", []):
        name, _, preference = (part.strip() for part in line[1].partition(":"))
        if preference.lower() not in ("gain", "cost", "none"):
            raise unexpected(line, "a name, a colon, and gain, cost or none")
        preferences[name] = preference.lower()

    columns: list[tuple[Name, Declared]] = []
    ignored: list[Name] = []
    decision = None
    for line in sections["ATTRIBUTES"]:
        if match := _ATTRIBUTE.fullmatch(line[1]):
            name = match[2].strip()
            columns.append((name, _declared(match[3], match[4], preferences.get(name))))
            if match[1] == "-":
                ignored.append(name)
        elif line[1].lower().startswith("decision:"):
            decision = line[1].partition(":")[2].strip()
        else:
            raise unexpected(line, "an attribute such as + price: (continuous)")

    raw = declared_table(columns, sections["EXAMPLES"], lambda line: words(line[1]))
    names = [str(name) for name in raw.columns]
    for name in preferences.keys() - raw.columns.keys():
        one_of(name, names, "attribute for the preference of")
    for column, declared in columns:
        if declared.order:
            hold_to_labels(raw, column, declared.order, "list of values")
    raw.decision = one_of(decision, names, "decision attribute") if decision else None
    raw.ignored = ignored
    return raw


def _sections(lines: list[str]) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {}
    current: list[Line] = []
    for line in significant(lines, "#%"):
        if line[1].startswith("**"):
            current = sections.setdefault(line[1][2:].strip().upper(), [])
        else:
            current.append(line)
    for needed in ("ATTRIBUTES", "EXAMPLES"):
        if needed not in sections:
            raise MinreductError(f"The file has no **{needed} section. Check that it is whole.")
    return sections


def _declared(values: str | None, domain: str | None, preference: str | None) -> Declared:
    numeric = (domain or "").lower() in ("continuous", "integer")
    kind = Kind.NUMBER if numeric else None
    order = None if values is None else tuple(words(values))
    labels = frozenset(order or ()) - {"?"}
    if preference not in ("gain", "cost"):
        return Declared(kind, nominal=preference == "none" or not numeric, labels=labels)
    return Declared(kind, False, order, "gain" if preference == "gain" else "cost", labels)
