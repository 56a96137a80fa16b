"""What formats that declare their columns share: quoted words, and rows under columns."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

import pandas as pd

from minreduct.errors import MinreductError
from minreduct.io.formats.sheet import columns_of, ragged
from minreduct.support.names import Name
from minreduct.support.runtime import checkpoint
from minreduct.table.column import objects
from minreduct.table.parsing import cells
from minreduct.table.parsing.distinct import distinct
from minreduct.table.parsing.raw import MAX_OBJECTS, Declared, Factorised, Raw, by_name, check_size

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
WORD = re.compile(rf"(?:{QUOTED})(?![^\s,])|[^\s,]+")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

Line = tuple[int, str]


def significant(lines: list[str], comments: str) -> Iterator[Line]:
    """The number and text of each line that is neither blank nor a comment."""
    for number, line in enumerate(lines, 1):
        if not number % 10_000:
            checkpoint()
        if (text := line.strip()) and text[0] not in comments:
            yield number, text


def unquoted(word: str) -> str:
    word = word.strip()
    if len(word) < 2 or word[0] not in "'\"" or word[-1] != word[0]:
        return word
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), word[1:-1])


def words(text: str) -> list[str]:
    """The words of a line, which spaces or commas separate."""
    if "'" not in text and '"' not in text:
        return text.replace(",", " ").split()
    return [unquoted(word) for word in WORD.findall(text)]


def unexpected(line: Line, wanted: str) -> MinreductError:
    return MinreductError(f"In line {line[0]}, expected {wanted} but found {line[1][:60]!r}.")


def declared_table(
    columns: list[tuple[Name, Declared]], rows: list[Line], split: Callable[[Line], list[str]]
) -> Raw:
    """The rows under their columns. `split` gives a row's cells."""
    check_size(len(rows), len(columns), MAX_OBJECTS)
    if not columns:
        raise MinreductError("The file declares no attribute. Check that it is whole.")

    def whole(line: Line) -> list[str]:
        if len(row := split(line)) != len(columns):
            raise ragged(line[0], len(row), len(columns))
        return row

    texts = columns_of(map(whole, rows), len(columns))
    named = by_name([name for name, _ in columns], texts)
    return Raw(named, pd.Index([number for number, _ in rows]), "line", dict(columns), decimal=".")


def hold_to_labels(raw: Raw, name: Name, labels: Collection[str], declaration: str) -> None:
    """Refuse a cell that is not among a column's labels. `1.0` may stand for a label `1`."""
    known = {cells.label(one): one for one in labels}
    known |= {one: one for one in map(cells.tidy, labels)}
    codes, values = distinct(raw.columns[name])
    texts = [cells.tidy(value) for value in values]
    for code, text in enumerate(texts):
        if (label := known.get(text, known.get(cells.label(text)))) is not None:
            texts[code] = label
        elif text not in ("", *cells.MISSING_MARKS, *raw.missing):
            raise MinreductError(
                f"In {raw.where(int((codes == code).argmax()))}, column {name!r} has {text!r}, "
                f"which its {declaration} does not list. Correct one of them."
            )
    raw.columns[name] = Factorised(codes, objects(texts))


def nominal(labels: Iterable[str] = ()) -> Declared:
    return Declared(nominal=True, labels=frozenset(map(cells.tidy, labels)))


def assign_decision(raw: Raw, decisions: list[Name]) -> None:
    """Of several declared decisions, the first is taken, and the others are no attributes."""
    raw.decision = decisions[0] if decisions else None
    raw.ignored += decisions[1:]
