"""From raw cells to a Column. Text is factorised once, and only distinct values are inspected."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minreduct.errors import MinreductError
from minreduct.support.names import Name
from minreduct.table.column import MISSING, Column, Kind, objects, renumbered
from minreduct.table.parsing import cells
from minreduct.table.parsing.distinct import distinct, with_missing
from minreduct.table.parsing.numeric import code_intervals, code_numbers, exact_array
from minreduct.table.parsing.raw import Cells, Declared, Where

_PLAIN_NUMBERS = re.compile(r"[0-9eE+\-. ]*")
_TYPED: dict[str, Callable[[Any], Any]] = {
    "boolean": lambda values: values.astype(bool),
    "date": lambda values: pd.to_datetime(values, utc=True).tz_convert(None).values,
    "datetime": lambda values: pd.to_datetime(values, utc=True).tz_convert(None).values,
    "timedelta": lambda values: pd.to_timedelta(values).values,
}


@dataclass(frozen=True)
class Spelling:
    """How a source writes missing cells and fractions."""

    missing: frozenset[str]
    decimal: str | None = None

    @property
    def missing_numbers(self) -> list[cells.Number]:
        marks = self.missing.difference(cells.MISSING_MARKS)
        numbers = (cells.number(mark, self.decimal or ".") for mark in marks)
        return [number for number in numbers if number is not None]


def encode(name: Name, raw: Cells, declared: Declared, spelling: Spelling, where: Where) -> Column:
    """Read one column. Nothing in the result shares memory with `raw`."""
    if isinstance(raw, pd.Categorical) and declared.kind is None:
        declared = _with_categories(declared, raw)
    return _Encoder(name, declared, spelling, where).column(raw)


def _with_categories(declared: Declared, raw: pd.Categorical) -> Declared:
    ranges = isinstance(raw.categories, pd.IntervalIndex)
    if raw.ordered and not declared.nominal:  # the ranges of pandas.cut are labels
        return replace(declared, order=tuple(raw.categories), kind=Kind.TEXT if ranges else None)
    return declared if ranges else replace(declared, nominal=True)


def _is_numeric_intervals(raw: Any) -> TypeGuard[pd.arrays.IntervalArray]:
    return isinstance(raw, pd.arrays.IntervalArray) and raw.left.dtype.kind in "iuf"


@dataclass
class _Encoder:
    name: Name
    declared: Declared
    spelling: Spelling
    where: Where

    def column(self, raw: Cells) -> Column:
        if isinstance(raw, np.ndarray) and raw.dtype.kind in "biufmM":
            column = self._from_numbers(*code_numbers(raw))
        elif _is_numeric_intervals(raw) and self.declared == Declared():
            ends = np.column_stack([raw.left, raw.right])
            column = self._intervals(np.arange(len(ends)), ends)
        else:
            column = self._from_distinct(*distinct(raw))
        return column if self.declared.order is None else self._ordered(column)

    def _make(self, kind: Kind, codes: NDArray[np.int32], levels: NDArray[Any]) -> Column:
        declared = self.declared
        return Column(self.name, kind, codes, levels, declared.nominal, None, declared.preference)

    def _from_numbers(self, codes: NDArray[np.int32], levels: NDArray[Any]) -> Column:
        if levels.dtype.kind in "ifO" and (marks := self.spelling.missing_numbers):
            known = np.array([level not in marks for level in levels.tolist()], dtype=bool)
            codes = renumbered(codes, np.where(known, known.cumsum() - 1, MISSING))
            levels = levels[known]
        if levels.dtype.kind in "fO" and len(levels):
            for code in (0, len(levels) - 1):
                if abs(levels[code]) == np.inf:
                    self._refuse(
                        codes, code, "an infinite value", "Give a number, or leave it empty"
                    )
        column = self._make(Kind.NUMBER, codes, levels)
        if self.declared.kind is Kind.TEXT:
            return self._labels(codes, [column.text(code) for code in range(len(levels))])
        if self.declared.kind is Kind.INTERVAL:
            return self._intervals(codes, [(level, level) for level in levels.tolist()])
        return column

    def _numbers(self, codes: NDArray[Any], values: NDArray[Any]) -> Column:
        ranks, levels = code_numbers(values)
        return self._from_numbers(renumbered(codes, ranks), levels)

    def _from_distinct(self, codes: NDArray[Any], values: NDArray[Any]) -> Column:
        if values.dtype != object:
            return self._numbers(codes, values)
        inferred = pd.api.types.infer_dtype(values)
        if inferred in _TYPED:
            return self._numbers(codes, _TYPED[inferred](values))
        if inferred == "string" and (floats := self._plain_floats(values)) is not None:
            return self._numbers(codes, floats)
        found = [cells.tidy(cell) if isinstance(cell, str) else cell for cell in values]
        marks = self.spelling.missing
        codes, found = with_missing(codes, found, lambda cell: cell == "" or cell in marks)
        declared = self.declared
        if declared.kind is Kind.TEXT or (
            declared.nominal and declared.kind is None and any(map(_is_code, found))
        ):
            return self._labels(codes, found)
        return self._by_content(codes, found)

    def _plain_floats(self, texts: NDArray[Any]) -> NDArray[np.float64] | None:
        """The usual column of numbers in one step; None if any cell needs a closer look."""
        if self.spelling.decimal == "," or self.declared.nominal or self.declared.kind is Kind.TEXT:
            return None
        if not _PLAIN_NUMBERS.fullmatch("".join(texts)):
            return None
        try:
            floats = texts.astype(np.float64)
        except ValueError:
            return None
        return floats if np.abs(floats).max() < cells.EXACT_FLOATS else None

    def _by_content(self, codes: NDArray[Any], found: list[Any]) -> Column:
        kind = self.declared.kind
        if kind is None and found and all(_is_word(cell) for cell in found):
            return self._labels(codes, found)
        kept_codes, kept = with_missing(codes, found, _is_missing_word)
        bare = kept if self.declared.nominal or self.declared.order else cells.without_unit(kept)
        decimal = self._decimal(kept_codes, bare)
        values: list[Any] = [cells.number(cell, decimal) for cell in bare]
        if kind is not Kind.NUMBER and None in values:
            values = [
                cells.interval(cell, decimal) if value is None else value
                for cell, value in zip(bare, values, strict=True)
            ]
        if None in values:
            self._check_words(kept_codes, kept, values)
            return self._labels(codes, found)
        if any(isinstance(value, tuple) for value in values):
            ends = [value if isinstance(value, tuple) else (value, value) for value in values]
            return self._intervals(kept_codes, ends)
        return self._numbers(kept_codes, exact_array(values))

    def _decimal(self, codes: NDArray[Any], found: list[Any]) -> str:
        """The column's decimal mark, where the source has not settled it."""
        texts = [cell for cell in found if isinstance(cell, str)]
        if self.spelling.decimal or not any("," in text for text in texts):
            return self.spelling.decimal or "."
        marks = cells.decimal_marks(texts)
        if len(marks) == 1:
            return marks.pop()
        if all(
            cells.number(text, ".") is not None or cells.number(text, ",") is not None
            for text in texts
        ):
            doubtful = next(text for text in texts if "," in text)
            self._refuse(
                codes,
                found.index(doubtful),
                f"{doubtful!r}, whose comma could mark decimals or thousands",
                "Name the decimal mark, as in decimal=',' (--decimal ,), or declare it nominal",
            )
        return "."

    def _check_words(self, codes: NDArray[Any], found: list[Any], values: list[Any]) -> None:
        """Refuse words that look like slips among numbers or intervals."""
        declared = self.declared
        if declared.kind is None and (declared.nominal or declared.order):
            return
        counts = np.bincount(codes[codes != MISSING], minlength=len(values))
        words = counts[[value is None for value in values]].sum()
        ranges = counts[[isinstance(value, tuple) for value in values]].sum()
        rare = words < 0.05 * len(codes) and len(set(values) - {None}) > 10
        if declared.kind or rare or words < ranges:
            code = values.index(None)
            what = "intervals" if ranges or declared.kind is Kind.INTERVAL else "numbers"
            fix = "Correct it, list it as missing, or declare the column nominal"
            self._refuse(codes, code, f"{found[code]!r} among {what}", fix)

    def _labels(self, codes: NDArray[Any], found: list[Any]) -> Column:
        known: dict[str, int] = {}
        marks = self.spelling.missing
        new_codes = [
            MISSING if label in marks else known.setdefault(label, len(known))
            for label in map(cells.label, found)
        ]
        return self._make(Kind.TEXT, renumbered(codes, new_codes), objects(list(known)))

    def _intervals(self, codes: NDArray[Any], pairs: Any) -> Column:
        ends = np.array(pairs, dtype=np.float64).reshape(-1, 2)
        for wrong, problem, fix in (
            (np.isinf(ends).any(axis=1), "an infinite interval", "Give it two finite ends"),
            (np.isnan(ends).sum(axis=1) == 1, "half an interval", "Give both ends, or neither"),
            (ends[:, 0] > ends[:, 1], "an interval that runs backwards", "Put the lower end first"),
        ):
            if wrong.any():
                code = int(wrong.argmax())
                lo, hi = map(cells.label, ends[code])
                self._refuse(codes, code, f"{problem}, [{lo}, {hi}]", fix)
        ranks, levels = code_intervals(ends)
        return self._make(Kind.INTERVAL, renumbered(codes, ranks), levels)

    def _ordered(self, column: Column) -> Column:
        order = self.declared.order or ()
        if column.kind is Kind.TEXT:
            order = tuple(map(cells.label, order))
        elif all(cells.number(one) is not None for one in order if isinstance(one, str)):
            order = tuple(cells.number(one) if isinstance(one, str) else one for one in order)
        else:  # the order has words that these rows happen to lack
            labels = [column.text(code) for code in range(len(column.levels))]
            return self._ordered(self._labels(column.codes, labels))
        for code in set(range(len(column.levels))).difference(column.codes_of(order).tolist()):
            problem = f"{column.text(code)!r}, which its declared order lacks"
            self._refuse(column.codes, code, problem, "Correct it, or add it to the order")
        return replace(column, order=order)

    def _refuse(self, codes: NDArray[Any], code: int, problem: str, fix: str) -> NoReturn:
        place = self.where(int((codes == code).argmax()))
        raise MinreductError(f"In {place}, column {self.name!r} has {problem}. {fix}.")


def _is_word(cell: Any) -> bool:
    return isinstance(cell, str) and cell[0].isalpha()


def _is_missing_word(text: str) -> bool:
    return text.lower() in cells.MISSING_WORDS


def _is_code(cell: Any) -> bool:
    """Whether reading a label as a number or an interval could lose something."""
    return isinstance(cell, tuple) or cells.is_padded(cell) or "," in str(cell)
