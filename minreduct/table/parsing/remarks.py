"""Things in a column that its owner may not have meant."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from unicodedata import normalize

from minreduct.errors import MinreductError
from minreduct.support.names import listing
from minreduct.table.column import MISSING, Column, Kind
from minreduct.table.parsing import cells
from minreduct.table.parsing.raw import Where

_MOST_LABELS = 20_000
"""Remarks look at no more, so that they take hundredths of a second for a column."""


def check_first_row(columns: Collection[Column], where: Where) -> None:
    """Refuse a first row of words above numbers, such as units or a second line of headings."""
    if any(column.kind is Kind.NUMBER and column.codes[0] != MISSING for column in columns):
        return
    headed = [column for column in columns if _is_word_above_numbers(column)]
    others = [column for column in columns if column not in headed[:1]]
    if len(headed) > 1 or (headed and others and all(map(_starts_apart, others))):
        words = listing((column.text(column.codes[0]) for column in headed), 3)
        raise MinreductError(
            f"In {where(0)} there are words ({words}) above columns of numbers. "
            "Delete a line of units or headings, or declare the columns nominal."
        )


def _starts_apart(column: Column) -> bool:
    """Whether the first cell is a dash that no other row has."""
    first = column.codes[0]
    return not column.text(first).strip("-\u2013\u2014") and (column.codes == first).sum() == 1


def _is_word_above_numbers(column: Column) -> bool:
    if column.kind is not Kind.TEXT or column.is_spelt or len(column.levels) < 4:
        return False
    first = column.codes[0]
    are_words = (cells.number(one) is None and not cells.DATE.match(one) for one in column.levels)
    only_first = all(word == (code == first) for code, word in enumerate(are_words))
    return only_first and int((column.codes == first).sum()) == 1


def remarks_on(columns: Iterable[Column]) -> list[str]:
    """A few notes for the report."""
    found = [remark for column in columns for remark in _remarks(column)]
    if len(found) > 6:
        found[5:] = [f"There are {len(found) - 5:,} more such remarks on other columns."]
    return found


def _remarks(column: Column) -> Iterator[str]:
    if column.kind is not Kind.TEXT:
        return
    labels = column.levels[:_MOST_LABELS].tolist()
    spellings: dict[str, list[str]] = {}
    for label in labels:
        plain = " ".join(normalize("NFKC", label).casefold().split()).removesuffix(".")
        spellings.setdefault(plain, []).append(label)
    if alike := [" / ".join(group) for group in spellings.values() if len(group) > 1]:
        yield (
            f"In {column.name!r}, labels that differ only in letter case, spacing or a full stop "
            f"count as different: {listing(alike, 4)}."
        )
    if marks := [mark for mark in cells.MISSING_MARKS if mark in spellings]:
        yield f"In {column.name!r}, {listing(marks)} is a value: it is not listed as missing."
    unit = next(filter(None, map(cells.unit_of, labels[:3])), "").strip()
    dated = any(map(cells.DATE.match, labels[:3]))

    def is_word(label: str) -> bool:
        if dated:
            return not cells.DATE.match(label)
        return not label.endswith(unit) or cells.number(label.removesuffix(unit).strip()) is None

    words = list(islice(filter(is_word, labels), len(labels) // 3 + 1))
    if column.is_spelt:
        absent = [word for word in words if word.lower() in cells.MISSING_WORDS]
        if absent and absent == words and len(labels) > len(words):
            yield f"In {column.name!r}, {listing(absent)} is a label: it is not listed as missing."
    elif labels and labels[0][:1] == "[" and all(ends := list(map(cells.interval, labels))):
        for label, pair in zip(labels, ends, strict=True):
            if pair and pair[0] > pair[1]:
                yield f"{column.name!r} is read as lists, not intervals, because of {label}."
                break
    elif words and len(labels) >= 3 * len(words):
        what = "dates" if dated else "numbers"
        yield f"{column.name!r} is read as labels, not {what}, because of {listing(words, 4)}."
