"""What the text of one cell means: a number, an interval, a label or a set of them."""

import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np

Number = int | float

MISSING_MARKS = ("?", "*")
MISSING_WORDS = frozenset(
    {"na", "n/a", "nan", "null", "<na>", "nat"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}  # failed formulas
)
"""Missing in a column that is otherwise numbers, and ordinary labels elsewhere."""

EXACT_FLOATS = 2**53
FORMULA = re.compile(r"[=+\-@].", re.DOTALL)
"""Text that a spreadsheet would evaluate."""
WHOLE = re.compile(r"0|-?[1-9][0-9]{0,200}")
"""A whole number in its one plain spelling."""
DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Listed(tuple[Any, ...]):
    """A cell that was a list, and so may hold states rather than the ends of an interval."""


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
_SIGN = re.compile("[%$\u20ac\xa3\xa5]")
_PADDED = re.compile(r"0\d+")
_MEASURE = re.compile(
    r"[+\-\u2212]?(?!0\d)[\d.,]*\d(?:[eE][+-]?\d+)?+"
    r"([ \xa0\u202f]?(?:[^\W\d_]|\xb0)(?:[^\W\d_]|[\xb0/^*\xb7]|-?[23]\b|-1\b){0,15}\.?)"
)
_NO_UNIT = re.compile(r"[^mgshlLKVWN \xb0]|st|nd|rd|th|\s?(?:more|less|plus|[aApP][mM])")
"""Most single letters straight after a number make it a code, such as `2b`."""
_MEMBER = re.compile(r"""\s*+("(?:[^"\\]|\\.)*+"|'[^']*+'(?=\s*,)|[^,]*+)\s*+,""")


def tidy(text: str) -> str:
    """Text without what the eye can't see: outer spaces, composed or decomposed accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\u200b", "").replace("\ufeff", ""))
        text = encodable(text)
    text = text.strip()
    if text[:1] == "'" and FORMULA.match(text.lstrip("'")):
        return text.lstrip("'")  # the apostrophe that keeps a spreadsheet from evaluating it
    return text


def encodable(text: str) -> str:
    """With any lone surrogate, which no file or terminal can hold, spelt out as an escape."""
    return text.encode(errors="backslashreplace").decode()


def number(cell: object, decimal: str = ".") -> Number | None:
    """The number that a cell holds, or None. Whole numbers are exact at any size."""
    if isinstance(cell, str):
        if not cell.isascii():
            cell = cell.translate(_FULL_WIDTH)
        if cell.endswith((")", "-")) and (match := _NEGATIVE.fullmatch(cell)):
            cell = f"-{match[1] or match[2]}"  # as accountants write it
        if len(cell) > 300 or not _NUMBER[decimal].fullmatch(cell):
            sign = -1 if cell.startswith(("-", "\u2212")) else 1
            return sign * np.inf if _INFINITE.fullmatch(cell) else None
        plain = cell.translate(_PLAIN[decimal])
        cell = float(plain) if "e" in plain.lower() else Decimal(plain)
    if isinstance(cell, int | np.integer | np.bool_) and not isinstance(cell, np.timedelta64):
        cell = Decimal(int(cell))
    if not isinstance(cell, float | np.floating | Decimal):
        return None
    value = float(str(cell)) if isinstance(cell, np.float32 | np.float16) else float(cell)
    exact = isinstance(cell, Decimal) or abs(value) <= EXACT_FLOATS
    return int(cell) if exact and value.is_integer() else value


def interval(cell: object, decimal: str = ".") -> tuple[Number, Number] | None:
    """The ends of `[lo, hi]`, `[lo; hi]`, a pair or a `pandas.Interval`, or None."""
    if isinstance(cell, str):
        if not (match := _BRACKETS.fullmatch(cell)):
            return None
        inside = match[1] or match[2] or ""
        cell = tuple(end.strip() for end in inside.split(interval_separator(inside)))
    elif hasattr(cell, "left") and hasattr(cell, "right"):
        cell = (cell.left, cell.right)
    if not isinstance(cell, tuple) or len(cell) != 2:
        return None
    lo, hi = number(cell[0], decimal), number(cell[1], decimal)
    return None if lo is None or hi is None else (lo, hi)


def interval_separator(text: str) -> str:
    return ";" if ";" in text else ", " if ", " in text else ","


def label(cell: object) -> str:
    """A cell as a label, in one spelling for `2`, `2.0` and `" 2 "`."""
    if isinstance(cell, float | np.floating):
        return str(number(cell))
    if isinstance(cell, frozenset | set):
        return f"{{{', '.join(sorted(set(map(_member, cell))))}}}"
    if isinstance(cell, tuple | list):
        return f"[{', '.join(map(_member, cell))}]"
    text = tidy(str(cell))
    if "." in text and _DECIMAL.fullmatch(text):
        text = text.rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def spelling(cell: object) -> str:
    """A cell as a nominal label: text stays as it is spelt, so `3.1` is not `3.10`."""
    return tidy(cell) if isinstance(cell, str) else label(cell)


def members(text: str) -> frozenset[str] | None:
    """The states in the label of a set, `{a, b}`, or of a list, `[a, b]`; else None."""
    if text[:1] + text[-1:] not in ("{}", "[]"):
        return None
    return frozenset(map(_state, filter(None, _MEMBER.findall(f"{text[1:-1]},"))))


def _member(cell: object) -> str:
    text = label(cell)
    return text if re.fullmatch(r"""[^,"']+""", text) else json.dumps(text, ensure_ascii=False)


def _state(text: str) -> str:
    if text[0] == text[-1] == '"':
        with suppress(ValueError):
            return str(json.loads(text))
    return label(text[1:-1] if len(text) > 1 and text[0] == text[-1] == "'" else text)


def unit_of(cell: object) -> str:
    """The unit after a number, as in `5.1 cm`, with any space before it."""
    match = isinstance(cell, str) and _MEASURE.fullmatch(cell)
    return match[1] if match and not _NO_UNIT.fullmatch(match[1]) else ""


def without_unit(found: list[Any]) -> tuple[list[Any], str]:
    """The cells without their unit, and that unit, if the same one follows every number."""
    unit = unit_of(found[0]) if found else ""
    if unit and all(unit_of(cell).strip() == unit.strip() for cell in found):
        return [cell.removesuffix(unit.strip()).strip() for cell in found], unit
    return _without_sign(found), ""


def _without_sign(found: list[Any]) -> list[Any]:
    """The cells without a currency or percent sign, if that is the only such sign among them."""
    texts = [cell for cell in found if isinstance(cell, str)]
    if len(units := set(_SIGN.findall("".join(texts)))) != 1:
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
