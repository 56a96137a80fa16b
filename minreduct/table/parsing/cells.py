"""What the text of one cell means: a number, an interval or a label."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np

Number = int | float

MISSING_MARKS = ("?", "*")
MISSING_WORDS = frozenset(
    {"na", "n/a", "nan", "null", "<na>"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}  # failed formulas
)
"""Missing in a column that is otherwise numbers, and ordinary labels elsewhere."""

EXACT_FLOATS = 2**53
FORMULA = re.compile(r"[=+\-@].", re.DOTALL)
"""Text that a spreadsheet would evaluate."""


def _number_pattern(point: str, group: str) -> re.Pattern[str]:
    grouped = (
        rf"[1-9]\d{{0,2}}(?:(?:[{group} '\u2019\xa0\u202f]\d{{3}})+|(?:{group}\d\d)+{group}\d{{3}})"
    )
    digits = rf"(?:\d+|{grouped})(?:{point}\d*)?|{point}\d+"
    return re.compile(rf"[+\-\u2212]?(?:{digits})(?:[eE][+-]?\d{{1,3}})?", re.ASCII)


_NUMBER = {".": _number_pattern(r"\.", ","), ",": _number_pattern(",", r"\.")}
_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(f"{group} '\u2019\xa0\u202f"), mark: ".", "\u2212": "-"})
    for mark, group in (".,", ",.")
}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF0B, 0xFF1A)}
_INFINITE = re.compile(r"[+\-\u2212]?(?:inf|infinity|\u221e)", re.IGNORECASE)
_BRACKETS = re.compile(r"\[(.*)\]|\((.*)\)")
_DECIMAL = re.compile(r"-?(?:0|[1-9]\d*)\.\d+")
_NEGATIVE = re.compile(r"\(([^,]+|\d{1,3}(?:,\d{3})+\.\d+)\)|(.+)-")
_UNIT = re.compile("[%$\u20ac\xa3\xa5]")
_PADDED = re.compile(r"0\d+")


def tidy(text: str) -> str:
    """Text without what the eye can't see: outer spaces, composed or decomposed accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\u200b", "").replace("\ufeff", ""))
    text = text.strip()
    if text[:1] == "'" and FORMULA.match(text.lstrip("'")):
        return text.lstrip("'")  # the apostrophe that keeps a spreadsheet from evaluating it
    return text


def number(cell: object, decimal: str = ".") -> Number | None:
    """The number that a cell holds, or None. Whole numbers are exact at any size."""
    if isinstance(cell, str):
        if not cell.isascii():
            cell = cell.translate(_FULL_WIDTH)
        if cell.endswith((")", "-")) and (match := _NEGATIVE.fullmatch(cell)):
            cell = f"-{match[1] or match[2]}"  # as accountants write it
        if len(cell) > 300 or not _NUMBER[decimal].fullmatch(cell):
            return float("inf") if _INFINITE.fullmatch(cell) else None
        plain = cell.translate(_PLAIN[decimal])
        cell = float(plain) if "e" in plain.lower() else Decimal(plain)
    if isinstance(cell, int | np.integer | np.bool_) and not isinstance(cell, np.timedelta64):
        cell = Decimal(int(cell))
    if not isinstance(cell, float | np.floating | Decimal):
        return None
    value = float(cell)
    exact = isinstance(cell, Decimal) or abs(value) <= EXACT_FLOATS
    return int(cell) if exact and value.is_integer() else value


def interval(cell: object, decimal: str = ".") -> tuple[Number, Number] | None:
    """The ends of `[lo, hi]`, `[lo; hi]`, a pair or a `pandas.Interval`, or None."""
    if isinstance(cell, str):
        if not (match := _BRACKETS.fullmatch(cell)):
            return None
        inside = match[1] or match[2] or ""
        separator = next((mark for mark in (";", ", ") if mark in inside), ",")
        cell = tuple(end.strip() for end in inside.split(separator))
    elif hasattr(cell, "left") and hasattr(cell, "right"):
        cell = (cell.left, cell.right)
    if not isinstance(cell, tuple) or len(cell) != 2:
        return None
    lo, hi = number(cell[0], decimal), number(cell[1], decimal)
    return None if lo is None or hi is None else (lo, hi)


def label(cell: object) -> str:
    """A cell as a label, in one spelling for `2`, `2.0` and `" 2 "`."""
    if isinstance(cell, float | np.floating):
        return str(number(cell))
    text = tidy(str(cell))
    if "." in text and _DECIMAL.fullmatch(text):
        text = text.rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def without_unit(found: list[Any]) -> list[Any]:
    """The cells without a currency or percent sign, if that is the only such sign among them."""
    texts = [cell for cell in found if isinstance(cell, str)]
    if len(units := set(_UNIT.findall("".join(texts)))) != 1:
        return found
    unit = units.pop()
    bare = [cell for cell in found if unit not in str(cell) and number(cell)]
    if unit == "%" and bare:  # 0.5 beside 50%
        return found
    return [cell.replace(unit, "").strip() if isinstance(cell, str) else cell for cell in found]


def is_padded(cell: object) -> bool:
    """Whether a cell is a code such as `007`."""
    return isinstance(cell, str) and bool(_PADDED.fullmatch(cell))


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some text leaves no doubt of: `0,5` does, `1,234` does not."""
    marks = set()
    for text in texts:
        point, comma = _NUMBER["."].fullmatch(text), _NUMBER[","].fullmatch(text)
        if bool(point) != bool(comma):
            marks.add("." if point else ",")
    return marks
