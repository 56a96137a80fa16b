"""Things in a column that are allowed, but that its owner may not have meant."""

from collections.abc import Iterator

from minreduct.names import listing
from minreduct.table import cells
from minreduct.table.column import Column, Kind


def remarks(column: Column) -> Iterator[str]:
    if column.kind is not Kind.TEXT:
        return
    labels = column.levels.tolist()
    spellings: dict[str, list[str]] = {}
    for label in labels:
        spellings.setdefault(" ".join(label.casefold().split()), []).append(label)
    if alike := [" / ".join(group) for group in spellings.values() if len(group) > 1]:
        yield (
            f"In {column.name!r}, labels that differ only in letter case or spacing count as "
            f"different: {listing(alike, 4)}."
        )
    if marks := [mark for mark in cells.GAP_MARKS if mark in spellings]:
        yield f"In {column.name!r}, {listing(marks)} counts as a value: it is not listed as missing."
    if column.nominal or column.order:
        return
    words = [label for label in labels if cells.number(label) is None]
    if words and len(labels) >= 3 * len(words):
        yield f"{column.name!r} is read as labels, not numbers, because of {listing(words, 4)}."
