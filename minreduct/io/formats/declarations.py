"""What ARFF, RSES and ISF have in common: quoted words, and rows under declared columns."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from minreduct.errors import MinreductError
from minreduct.io.formats.layout import ragged
from minreduct.support.names import Name
from minreduct.table.parsing.raw import MAX_OBJECTS, Declared, Raw, by_name, check_size

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_WORD = re.compile(rf"(?:{QUOTED})(?![^\s,])|[^\s,]+")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

Line = tuple[int, str]


def significant(lines: list[str], comments: str) -> Iterator[Line]:
    """The number and text of each line that is neither blank nor a comment."""
    for number, line in enumerate(lines, 1):
        if (text := line.strip()) and text[0] not in comments:
            yield number, text


def unquoted(word: str) -> str:
    word = word.strip()
    if len(word) < 2 or word[0] not in "'\"" or word[-1] != word[0]:
        return word
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), word[1:-1])


def words(text: str) -> list[str]:
    """The words of a line, which spaces or commas separate."""
    return [unquoted(word) for word in _WORD.findall(text)]


def unexpected(line: Line, wanted: str) -> MinreductError:
    return MinreductError(f"In line {line[0]}, expected {wanted} but found {line[1][:60]!r}.")


def declared_table(
    columns: list[tuple[Name, Declared]], rows: Iterator[list[str]], numbers: list[int]
) -> Raw:
    """The rows, which stand on the numbered lines, under their columns."""
    check_size(len(numbers), len(columns), MAX_OBJECTS)
    grid = np.empty((len(numbers), len(columns)), dtype=object)
    for place, row in enumerate(rows):
        if len(row) != len(columns):
            raise ragged(numbers[place], len(row), len(columns))
        grid[place] = row
    named = by_name([name for name, _ in columns], list(grid.T))
    return Raw(named, pd.Index(numbers), "line", dict(columns), decimal=".")
