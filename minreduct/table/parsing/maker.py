"""Making a Column of values whose kind is known, and refusing those that can't be."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from minreduct.errors import MinreductError
from minreduct.support.names import Name
from minreduct.table.column import MISSING, Column, Kind, objects, renumbered
from minreduct.table.parsing import cells
from minreduct.table.parsing.distinct import each
from minreduct.table.parsing.numeric import code_intervals, code_numbers
from minreduct.table.parsing.raw import Declared, Where


@dataclass(frozen=True)
class Spelling:
    """How a source writes missing cells and fractions."""

    missing: frozenset[str]
    decimal: str | None = None
    asked: frozenset[str] = frozenset()
    """The marks that the user listed, which hold even for a declared label."""

    @cached_property
    def missing_numbers(self) -> list[cells.Number]:
        marks = self.missing.difference(cells.MISSING_MARKS)
        numbers = (cells.number(mark, self.decimal or ".") for mark in marks)
        return [number for number in numbers if number is not None]


@dataclass
class Maker:
    name: Name
    declared: Declared
    spelling: Spelling
    where: Where

    @property
    def spelt(self) -> bool:
        """Whether a label is its spelling."""
        return self.declared.nominal or self.declared.order is not None

    @property
    def marks(self) -> frozenset[str]:
        labels, spelling = self.declared.labels, self.spelling
        return spelling.missing - labels | spelling.asked if labels else spelling.missing

    def make(self, kind: Kind, codes: NDArray[np.int32], levels: NDArray[Any]) -> Column:
        declared = self.declared
        return Column(self.name, kind, codes, levels, declared.nominal, None, declared.preference)

    def ranked(self, codes: NDArray[np.int32], levels: NDArray[Any]) -> Column:
        if levels.dtype.kind in "ifO" and (marks := self.spelling.missing_numbers):
            known = np.array([level not in marks for level in levels.tolist()], dtype=bool)
            codes = renumbered(codes, np.where(known, known.cumsum() - 1, MISSING))
            levels = levels[known]
        if levels.dtype.kind in "fO" and len(levels):
            for code in (0, len(levels) - 1):
                if abs(levels[code]) == np.inf:
                    self.refuse(
                        codes, code, "an infinite value", "Give a number, or leave it empty"
                    )
        column = self.make(Kind.NUMBER, codes, levels)
        if self.declared.kind is Kind.TEXT:
            return self.labels(codes, [column.text(code) for code in range(len(levels))])
        if self.declared.kind is Kind.INTERVAL:
            return self.intervals(codes, [(level, level) for level in levels.tolist()])
        return column

    def numbers(self, codes: NDArray[Any], values: NDArray[Any]) -> Column:
        ranks, levels = code_numbers(values)
        return self.ranked(renumbered(codes, ranks), levels)

    def labels(self, codes: NDArray[Any], found: list[Any]) -> Column:
        labels = each(cells.spelling if self.spelt else cells.label, found)
        if declared := self.declared.labels:  # the number 1.0 stands for the label `1.0`
            spelt = {cells.label(one): one for one in sorted(declared, reverse=True)}
            pairs = zip(found, labels, strict=True)
            labels = [one if isinstance(cell, str) else spelt.get(one, one) for cell, one in pairs]
        known: dict[str, int] = {}
        marks = self.marks

        def code(label: str) -> int:
            absent = label in marks or ("." in label and cells.label(label) in marks)
            return MISSING if absent else known.setdefault(label, len(known))

        new_codes = each(code, labels)
        return self.make(Kind.TEXT, renumbered(codes, new_codes), objects(list(known)))

    def intervals(self, codes: NDArray[Any], pairs: Any) -> Column:
        ends = np.asarray(pairs, dtype=np.float64).reshape(-1, 2)
        lows, highs = ends.T
        for wrong, problem, fix in (
            (np.isinf(lows) | np.isinf(highs), "an infinite interval", "Give it two finite ends"),
            (np.isnan(lows) != np.isnan(highs), "half an interval", "Give both ends, or neither"),
            (lows > highs, "an interval that runs backwards", "Put the lower end first"),
        ):
            if wrong.any():
                code = int(wrong.argmax())
                lo, hi = map(cells.label, ends[code])
                self.refuse(codes, code, f"{problem}, [{lo}, {hi}]", fix)
        ranks, levels = code_intervals(ends)
        return self.make(Kind.INTERVAL, renumbered(codes, ranks), levels)

    def ordered(self, column: Column) -> Column:
        order = self.declared.order or ()
        if column.kind is Kind.TEXT:
            order = tuple(map(cells.spelling, order))
        elif all(cells.WHOLE.fullmatch(one) for one in order if isinstance(one, str)):
            order = tuple(cells.number(one) if isinstance(one, str) else one for one in order)
        else:  # the order has words that these rows happen to lack
            labels = [column.text(code) for code in range(len(column.levels))]
            return self.ordered(self.labels(column.codes, labels))
        column = replace(column, order=order)
        for code in set(range(len(column.levels))).difference(column.codes_of(order).tolist()):
            problem = f"{column.text(code)!r}, which its declared order lacks"
            self.refuse(column.codes, code, problem, "Correct it, or add it to the order")
        return column

    def refuse(self, codes: NDArray[Any], code: int, problem: str, fix: str) -> NoReturn:
        place = self.where(int((codes == code).argmax()))
        raise MinreductError(f"In {place}, column {self.name!r} has {problem}. {fix}.")
