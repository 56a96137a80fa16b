"""From raw cells to a Column. Text is factorised once, and only distinct values are inspected."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeGuard

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from minreduct.support.names import Name
from minreduct.table.column import MISSING, Column, Kind, objects, renumbered
from minreduct.table.parsing import bulk, cells
from minreduct.table.parsing.distinct import distinct, distinct_texts, each, with_missing
from minreduct.table.parsing.maker import Maker, Spelling
from minreduct.table.parsing.numeric import as_float64, code_numbers, exact_array
from minreduct.table.parsing.raw import Cells, Declared, Where

_FEW_NUMBERS = 10
"""Among no more than these, a word is one more grade, as in `2, 3, 4, 5more`."""
_FEW = 20
"""So few texts are read sooner one by one than through a call to Arrow."""
_TYPED: dict[str, Callable[[Any], Any]] = {
    "boolean": lambda values: values.astype(bool),
    "timedelta": lambda values: pd.to_timedelta(values).values,
}


def encode(name: Name, raw: Cells, declared: Declared, spelling: Spelling, where: Where) -> Column:
    """Read one column. Nothing in the result shares memory with `raw`."""
    if isinstance(raw, pd.Categorical) and declared.kind is None:
        declared = _with_categories(declared, raw)
    return _Encoder(name, declared, spelling, where).column(raw)


def depends_on_counts(texts: tuple[str, ...]) -> bool:
    """Whether a word among these texts could be refused as a slip, if few rows have it."""
    return len(texts) > _FEW_NUMBERS or any("[" in text or "(" in text for text in texts)


def _with_categories(declared: Declared, raw: pd.Categorical) -> Declared:
    ranges = isinstance(raw.categories, pd.IntervalIndex)
    if "*" in raw.categories:  # `?` comes with astype("category"), and still means unknown
        declared = replace(declared, labels=frozenset("*"))
    if raw.ordered and not declared.nominal:  # the ranges of pandas.cut are labels
        return replace(declared, order=tuple(raw.categories), kind=Kind.TEXT if ranges else None)
    return declared if ranges else replace(declared, nominal=True)


def _is_numeric_intervals(raw: Any) -> TypeGuard[pd.arrays.IntervalArray]:
    return isinstance(raw, pd.arrays.IntervalArray) and raw.left.dtype.kind in "iuf"


class _Encoder(Maker):
    """Finds out what the cells are."""

    def column(self, raw: Cells) -> Column:
        if isinstance(raw, np.ndarray) and raw.dtype.kind in "biufmM":
            column = self.ranked(*code_numbers(raw))
        elif _is_numeric_intervals(raw) and self.declared == Declared():
            ends = np.column_stack([as_float64(raw.left.values), as_float64(raw.right.values)])
            column = self.intervals(np.arange(len(ends)), ends)
        elif bulk.is_texts(raw):
            column = self._from_texts(raw)
        else:
            column = self._from_distinct(*distinct(raw))
        return column if self.declared.order is None else self.ordered(column)

    def _from_texts(self, texts: bulk.Texts) -> Column:
        sample = texts[:1000]
        varied = len(sample.unique()) > max(_FEW, len(sample) // 2)
        if varied and (column := self._in_bulk(None, texts)):
            return column
        codes, values = distinct_texts(texts)
        if not varied and len(values) > _FEW and (column := self._in_bulk(codes, values)):
            return column
        found = values.to_numpy(zero_copy_only=False)
        if varied and self.declared.kind is None and bulk.are_words(values, self.marks):
            return self.make(Kind.TEXT, codes.copy(), found)
        return self._one_by_one(codes, found)

    def _from_distinct(self, codes: NDArray[Any], values: NDArray[Any]) -> Column:
        if values.dtype != object:
            return self.numbers(codes, values)
        if len(values) > _FEW and {*map(type, values)} == {float}:  # as in a workbook
            return self.numbers(codes, values.astype(np.float64))
        if len(values) > _FEW and pd.api.types.infer_dtype(values) == "string":
            texts = pa.array(each(cells.tidy, values), pa.large_string())
            if column := self._in_bulk(codes, texts):
                return column
        return self._one_by_one(codes, values)

    def _in_bulk(self, codes: NDArray[Any] | None, texts: bulk.Texts) -> Column | None:
        """Without codes, there is a text for each row."""
        if self.spelt or self.declared.kind is Kind.TEXT:
            return None
        if not (found := bulk.measures(texts, self.marks, self.spelling.decimal)):
            return None
        values, unit = found
        if values.ndim == 2:
            codes = np.arange(len(texts)) if codes is None else codes
            return None if self.declared.kind is Kind.NUMBER else self.intervals(codes, values)
        ranks, levels = code_numbers(values)
        column = self.ranked(ranks if codes is None else renumbered(codes, ranks), levels)
        padded = levels.dtype == np.int64 and bulk.any_padded(texts)
        return self._as_written(column, unit, padded)

    def _one_by_one(self, codes: NDArray[Any], values: NDArray[Any]) -> Column:
        found = each(lambda cell: cells.tidy(cell) if isinstance(cell, str) else cell, values)
        marks, kind = self.marks, self.declared.kind
        codes, found = with_missing(codes, found, lambda cell: cell == "" or cell in marks)
        if kind is Kind.TEXT or (kind is None and _are_labels(found, self.spelt)):
            return self.labels(codes, found)
        kept_codes, kept = with_missing(codes, found, _is_missing_word)
        if (typed := _typed(kept)) is not None:
            return self.numbers(kept_codes, typed)
        return self._measures(kept_codes, kept) or self.labels(codes, found)

    def _measures(self, codes: NDArray[Any], found: list[Any]) -> Column | None:
        """Numbers or intervals, unless words among them make labels of all."""
        bare, unit = (found, "") if self.spelt else cells.without_unit(found)
        decimal = self._decimal(codes, bare)
        values: list[Any] = each(lambda cell: cells.number(cell, decimal), bare)
        if self.declared.kind is not Kind.NUMBER and None in values:
            ends = each(lambda cell: cells.interval(cell, decimal), bare)
            values = [one if pair is None else pair for one, pair in zip(values, ends, strict=True)]
        if None in values:
            self._check_words(codes, found, values)
            return None
        if any(isinstance(value, tuple) for value in values):
            pairs = [value if isinstance(value, tuple) else (value, value) for value in values]
            return self.intervals(codes, pairs)
        column = self.numbers(codes, exact_array(values))
        padded = column.levels.dtype == np.int64 and any(map(cells.is_padded, found))
        return self._as_written(column, unit, padded)

    def _as_written(self, column: Column, unit: str, padded: bool) -> Column:
        if unit and (earlier := self.declared.unit.strip()) and earlier != unit.strip():
            problem = f"a number in {unit.strip()}, where the table's are in {earlier}"
            self.refuse(column.codes, int(column.codes.max()), problem, "Convert it")
        return replace(column, unit=unit, padded=padded) if unit or padded else column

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
            self.refuse(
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
        rare = words < 0.05 * len(codes) and len(set(values) - {None}) > _FEW_NUMBERS
        if declared.kind or rare or words < ranges:
            code = values.index(None)
            what = "intervals" if ranges or declared.kind is Kind.INTERVAL else "numbers"
            fix = "Correct it, list it as missing, or declare the column nominal"
            self.refuse(codes, code, f"{found[code]!r} among {what}", fix)


def _are_labels(found: list[Any], spelt: bool) -> bool:
    """Whether it is plain, without reading them, that the cells are no numbers or intervals."""
    if spelt:  # whole numbers stay numbers, since that loses nothing
        return any(
            not cells.WHOLE.fullmatch(cell) if isinstance(cell, str) else isinstance(cell, tuple)
            for cell in found
        )
    words = all(isinstance(cell, str) and cell[0].isalpha() for cell in found)
    return (words and bool(found)) or any(map(_holds_states, found))


def _holds_states(cell: Any) -> bool:
    """Whether a cell is a set, or a list that can't be meant as an interval."""
    if not isinstance(cell, tuple):
        return isinstance(cell, frozenset)
    if (ends := cells.interval(cell)) is None:
        return len(cell) != 2 or None not in cell
    whole = all(isinstance(end, int) for end in ends)
    return isinstance(cell, cells.Listed) and whole and ends[0] > ends[1]


def _typed(found: list[Any]) -> NDArray[Any] | None:
    """The cells as one array, if they are all truth values, all durations or all times."""
    if not found:
        return None
    first = found[0]
    if isinstance(first, datetime.date | np.datetime64) or cells.DATE.match(str(first)):
        return bulk.times(pa.array(each(str, found), pa.large_string()))
    if not isinstance(first, str) and (kind := pd.api.types.infer_dtype(found)) in _TYPED:
        with suppress(pd.errors.OutOfBoundsTimedelta):
            return _TYPED[kind](objects(found))
    return None


def _is_missing_word(text: str) -> bool:
    return text.lower() in cells.MISSING_WORDS
