"""The hitting-set format of the PACE 2025 challenge.

After `p hs ELEMENTS SETS`, each line lists one set's elements, numbered from 1. A line that starts
with `c` is a comment; ours of the form `c name 3 "price"` give the elements' names, as JSON.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from numbers import Integral

from minreduct.cover.absorption import check_size
from minreduct.errors import LimitError, MinreductError
from minreduct.support.names import Name, counted

MOST_ELEMENTS = 1_000_000

_HEADER = re.compile(rb"p\s+hs\s+(\d{1,30})\s+(\d{1,30})")
_NAME = re.compile(rb'c name (\d{1,9}) (".*"|-?\d+)')


def parse_hgr(data: bytes) -> tuple[list[list[Name]], list[Name]]:
    """The sets, and all the elements in order."""
    lines = [line.strip() for line in data.removeprefix(b"\xef\xbb\xbf").splitlines()]
    content = ((at, line) for at, line in enumerate(lines, 1) if line[:1] not in (b"", b"c"))
    width, count = _header(*next(content, (1, b"")))
    names = _names(lines, width)
    sets = [[names[_place(word, width, at)] for word in line.split()] for at, line in content]
    if len(sets) != count:
        raise MinreductError(
            f"The header promises {counted(count, 'set')}, but the file has {len(sets):,}. "
            "Check that it is whole, or mend the header."
        )
    return sets, names


def hgr_lines(sets: Iterable[list[int]], count: int, names: Sequence[Name]) -> Iterator[str]:
    """`sets` hold places among the names."""
    yield f"p hs {len(names)} {count}"
    if list(names) != list(range(1, len(names) + 1)):
        for number, name in enumerate(names, 1):
            yield f"c name {number} {quoted(name)}"
    for places in sets:
        yield " ".join(str(place + 1) for place in places)


def quoted(name: Name) -> str:
    """A name as one line of ASCII."""
    return json.dumps(int(name) if isinstance(name, Integral) else str(name))


def _header(at: int, line: bytes) -> tuple[int, int]:
    if not (match := _HEADER.fullmatch(line)):
        raise MinreductError(f"Line {at} must be the header of an .hgr file: 'p hs ELEMENTS SETS'.")
    width, count = map(int, match.groups())
    if width > MOST_ELEMENTS:
        raise LimitError(f"Line {at} declares {width:,} elements; the limit is {MOST_ELEMENTS:,}.")
    try:
        check_size(count, width)
    except LimitError as error:
        raise LimitError(f"Line {at} declares {count:,} sets. {error}") from None
    return width, count


def _names(lines: list[bytes], width: int) -> list[Name]:
    names: list[Name] = list(range(1, width + 1))
    for match in filter(None, map(_NAME.fullmatch, lines)):
        with suppress(ValueError):  # someone else's comment
            if 1 <= int(match[1]) <= width:
                names[int(match[1]) - 1] = json.loads(match[2])
    if len(set(names)) < width:
        raise MinreductError("The 'c name' lines give two elements one name. Rename one.")
    return names


def _place(word: bytes, width: int, at: int) -> int:
    if word.isdigit() and len(word) < 20 and 1 <= int(word) <= width:
        return int(word) - 1
    raise MinreductError(
        f"Line {at} has {word[:20].decode(errors='replace')!r}, "
        f"but elements are whole numbers from 1 to {width}."
    )
