r"""Rseslib's own files: a line for each attribute between `\beginheader` and `\endheader`."""

import re

from minreduct.errors import MinreductError
from minreduct.io.formats.declarations import (
    Line,
    assign_decision,
    declared_table,
    nominal,
    significant,
    unexpected,
    words,
)
from minreduct.support.names import Name
from minreduct.table.column import Kind
from minreduct.table.parsing.raw import Declared, Raw

_KEYWORDS = ("conditional", "decision", "text", "skip", "numeric", "nominal")


def read_rseslib(lines: list[str]) -> Raw:
    content = significant(lines, "#")
    columns: list[tuple[Name, Declared]] = []
    roles: dict[Name, set[str]] = {}
    missing: list[str] = []
    for line in content:
        if line[1].startswith("\\e"):
            break
        if line[1].lower().split()[0] == "missing_value":
            missing += words(line[1])[1:]
        elif not line[1].startswith("\\b"):
            name, keywords, labels = _attribute(line)
            numeric = "numeric" in keywords and "text" not in keywords
            columns.append((name, Declared(Kind.NUMBER) if numeric else nominal(labels)))
            roles[name] = keywords
    else:
        raise MinreductError("The file has no \\endheader line. Check that it is whole.")
    data = list(content)
    stopped = all(text.endswith(".") for _, text in data)  # as in C4.5, a full stop may end each
    end = -1 if stopped else None
    raw = declared_table(columns, data, lambda line: _row(line[1][:end], len(columns)))
    raw.missing = tuple(missing)
    raw.ignored = [name for name, role in roles.items() if role & {"skip", "text"}]
    decisions = [name for name, role in roles.items() if "decision" in role and "skip" not in role]
    assign_decision(raw, decisions)
    return raw


def _attribute(line: Line) -> tuple[str, set[str], list[str]]:
    """Its name, its keywords, which may be cut short, and any list of labels."""
    text, _, listed = line[1].partition("{")
    name, *given = words(text) or [""]
    meant = [[one for one in _KEYWORDS if one.startswith(word.lower())] for word in given]
    if not given or any(len(keywords) != 1 for keywords in meant):
        raise unexpected(line, "a name and keywords such as conditional, nominal")
    return name, {keywords[0] for keywords in meant}, re.findall(r'"([^"]*)"', listed)


def _row(text: str, width: int) -> list[str]:
    spaced = text.split()
    commas = text.count(",") == width - 1 or ("," in text and len(spaced) != width)
    return text.split(",") if commas else spaced
