"""Pages of sentences and grids, shown as text or as HTML. Whatever they hold stays text."""

import html
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

WIDTH = 100
"""Longer lines are hard to read, however wide the terminal."""
_NARROWEST_WRAP = 30
"""A last column with less room than a few words runs over instead."""


class Headline(str):
    """A sentence that should catch the eye."""


@dataclass(frozen=True)
class Grid:
    """Rows of cells. Numbers are aligned to the right, and the last column wraps."""

    rows: Sequence[Sequence[object]]
    header: Sequence[str] = ()
    indent: int = 0


Block = str | Grid


class Page:
    """`str` gives text, and a notebook shows HTML. An empty sentence is a blank line."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self.blocks = list(blocks)

    def __repr__(self) -> str:
        return self.text()

    def text(self, width: int = WIDTH, stress: Callable[[str], str] = str) -> str:
        """`stress` styles the lines of headlines and of grids' headers."""
        lines: list[str] = []
        for block in self.blocks:
            if isinstance(block, Grid):
                lines += _grid_lines(block, width, stress)
            else:
                lines += map(stress if isinstance(block, Headline) else str, _wrapped(block, width))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        # These classes keep a notebook from reading dollar signs as mathematics.
        body = "".join(_html(block) for block in self.blocks if block)
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def shown(value: object) -> str:
    """Text on one line, with control characters spelled out so that no terminal obeys them."""
    text = str(value)
    if text.isprintable():
        return text
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)


def listed(name: object) -> str:
    """A name as a member of a list, in quotes if it holds the comma that parts the members."""
    text = shown(name)
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


def joined(names: Iterable[object]) -> str:
    return ", ".join(map(listed, names))


def share(value: float) -> str:
    """Three decimals, or as many more as show that it is not 0 or 1."""
    texts = (f"{value:.{digits}f}" for digits in range(3, 9))
    return next((text for text in texts if float(text) not in (0, 1)), f"{value:.3f}")


def first_rows(
    rows: Iterable[Sequence[object]], count: int, most: int | None, header: Sequence[str] = ()
) -> Iterator[Block]:
    """A grid of at most `most` rows out of `count`, which says how many it leaves out."""
    if count:
        yield Grid(list(islice(rows, most)), header, indent=2)
    if most is not None and count > most:
        yield f"  and {count - most:,} more"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else shown(value)


def _span(text: str) -> int:
    """How many columns of a terminal the text takes."""
    if text.isascii() or max(text) < "\u0300":  # the first mark that takes no column
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _wrapped(text: str, width: int) -> list[str]:
    text = shown(text)
    if len(text) <= width:
        return [text]
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False) or [""]


def _grid_lines(grid: Grid, width: int, stress: Callable[[str], str]) -> Iterator[str]:
    if not grid.rows:
        return
    rows = [[_cell(value) for value in row] for row in (grid.header, *grid.rows) if row]
    spans = [max(map(_span, column)) for column in zip(*rows, strict=True)]
    numeric = [
        any(isinstance(value, int | float) for value in column)
        for column in zip(*grid.rows, strict=True)
    ]
    margin = grid.indent + sum(span + 2 for span in spans[:-1])
    for number, row in enumerate(rows):
        last, *rest = _wrapped(row[-1], max(width - margin, _NARROWEST_WRAP))
        cells = []
        for text, span, right in zip([*row[:-1], last], spans, numeric, strict=True):
            padding = " " * (span - _span(text))
            cells.append(padding + text if right else text + padding)
        line = (" " * grid.indent + "  ".join(cells)).rstrip()
        yield stress(line) if grid.header and number == 0 else line
        yield from (" " * margin + more for more in rest)


def _html(block: Block) -> str:
    if not isinstance(block, Grid):
        text = html.escape(shown(block))
        return (
            f"<p><strong>{text}</strong></p>" if isinstance(block, Headline) else f"<p>{text}</p>"
        )
    rows = [_html_row(block.header, "th"), *(_html_row(row, "td") for row in block.rows)]
    return f"<table>{''.join(rows)}</table>"


def _html_row(row: Sequence[object], tag: str) -> str:
    cells = "".join(
        f'<{tag} style="text-align: {"right" if isinstance(value, int | float) else "left"}">'
        f"{html.escape(_cell(value))}</{tag}>"
        for value in row
    )
    return cells and f"<tr>{cells}</tr>"
