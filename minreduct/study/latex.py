"""Cells as LaTeX tabulars that fit a page, with no package.

The page is that of the `article` class: 345 by 550 points at its smallest. A table too large for
it is set in smaller type, then its long cells wrap, and then it is split into several tabulars.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

_ESCAPES = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$",
    "[": "{[}", "*": "{*}",  # at the start of a row, these would be options of the \\ before it
}  # fmt: skip
_EMS = (
    dict.fromkeys(" .,:;!'ijl[]|-f", 0.34) | dict.fromkeys("()rst_", 0.4)
    | dict.fromkeys("0123456789acegoz*$/", 0.5) | dict.fromkeys("bdhknpquvxy", 0.56)
    | dict.fromkeys("MW", 1.03)
)  # fmt: skip
"""The widths of Computer Modern's characters, rounded up."""
_OTHER_EMS = 0.84
_WRAPS = (26, 18, 12)
"""Widths to try for a cell, in ems. Three of the narrowest still fit side by side."""


class _Type(NamedTuple):
    """What a page holds in one size of type. The lines leave room for a caption."""

    ems: float
    padding: float
    lines: int


_NORMAL, _SMALL = _Type(33, 1.2, 32), _Type(40.5, 0.71, 48)
_SMALL_TYPE = r"{\fontsize{8}{9.5}\selectfont\setlength{\tabcolsep}{3pt}"

Rows = list[list[str]]


def tabulars(rows: Rows, numeric: Sequence[bool], keys: Sequence[int]) -> str:
    """The first row is the header. It and the `keys` columns are repeated in every part."""
    if len(rows) <= _NORMAL.lines and len(_panels(rows, keys, _NORMAL)) == 1:
        return _tabular(rows[:1], rows[1:], numeric, range(len(numeric)))
    for wrapped in _wrappings(rows):
        panels = _panels([line for row in wrapped for line in row], keys, _SMALL)
        if len(panels) == 1:
            break
    parts = []
    for panel in panels:
        header, *body = ([line for line in row if any(line[p] for p in panel)] for row in wrapped)
        pages = _pages(body, _SMALL.lines - len(header))
        parts += [_tabular(header, page, numeric, panel) for page in pages]
    return _SMALL_TYPE + "%\n" + "\\par\\medskip\\noindent\n".join(parts) + "}\n"


def escaped(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))


def _ems(text: str) -> float:
    return sum(_EMS.get(character, _OTHER_EMS) for character in text)


def _wrappings(rows: Rows) -> Iterator[list[Rows]]:
    """Each row as lines, ever narrower. Titles then also break, where their columns gain by it."""
    yield [_lines(row, [_WRAPS[0]] * len(row)) for row in rows]
    for most in _WRAPS:
        body = [_lines(row, [most] * len(row)) for row in rows[1:]]
        words = [max(map(_ems, _words(title))) for title in rows[0]]
        widths = [
            min(max([word, *(_ems(row[place]) for row in rows[1:])]), most)
            for place, word in enumerate(words)
        ]
        yield [_lines(rows[0], widths), *body]


def _words(text: str) -> list[str]:
    return re.split(r"(?<=[ _])", text)


def _lines(row: list[str], widths: Sequence[float]) -> Rows:
    return [list(line) for line in zip_longest(*map(_wrapped, row, widths), fillvalue="")]


def _wrapped(text: str, most: float) -> list[str]:
    """It breaks after a space or an underscore, and within a word only if that is too long."""
    lines = [""]
    for word in _words(text):
        for piece in [word] if _ems(word.rstrip()) <= most else word:
            if lines[-1] and _ems(lines[-1] + piece.rstrip()) > most:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def _panels(rows: Rows, keys: Sequence[int], size: _Type) -> list[list[int]]:
    """Groups of columns, each as wide as the page allows. A column too wide stands in its own."""
    widths = [max(map(_ems, column)) + size.padding for column in zip(*rows, strict=True)]
    panels = [list(keys)]
    for place in (place for place in range(len(widths)) if place not in keys):
        if sum(widths[other] for other in panels[-1]) + widths[place] > size.ems:
            panels.append(list(keys))
        panels[-1].append(place)
    return [sorted(panel) for panel in panels]


def _pages(rows: list[Rows], most: int) -> Iterator[Rows]:
    """A row's lines stay together, unless they alone overflow a page."""
    page: Rows = []
    for row in rows:
        if page and len(page) + len(row) > most:
            yield page
            page = []
        page += row
        while len(page) > most > 0:
            yield page[:most]
            page = page[most:]
    yield page


def _tabular(header: Rows, body: Rows, numeric: Sequence[bool], columns: Sequence[int]) -> str:
    def lines(rows: Rows) -> list[str]:
        return [" & ".join(escaped(row[place]) for place in columns) + r" \\" for row in rows]

    sides = "".join("r" if numeric[place] else "l" for place in columns)
    start, rule = rf"\begin{{tabular}}{{{sides}}}", r"\hline"
    return "\n".join([start, rule, *lines(header), rule, *lines(body), rule, "\\end{tabular}\n"])
