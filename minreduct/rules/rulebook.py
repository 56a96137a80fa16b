"""The rules of a table, and what they make of new rows."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.rules.induction import induce
from minreduct.rules.rule import Condition, Rule
from minreduct.rules.scales import AT_LEAST, AT_MOST, EQUAL, Bound, RowFinder, scales_of
from minreduct.support.bits import Array, Indices, Mask
from minreduct.support.display import Headline, Page, first_rows
from minreduct.support.names import Name, counted
from minreduct.support.runtime import checkpoint
from minreduct.table import Table
from minreduct.table.column import objects

_NO_RULE = -1


class Rules:
    """A sequence of `Rule`: the certain ones first, then by support."""

    def __init__(self, system: DecisionSystem, chosen: Mask, counted_classes: Mask) -> None:
        table, model = system.table, system.model
        assert table.target is not None
        columns = [table.columns[place] for place in np.flatnonzero(chosen)]
        scales = [scale for column in columns for scale in scales_of(column, model)]
        scales += scales_of(table.target, model, decides=True)
        finder = RowFinder([scale.places(scale.column) for scale in scales], len(table))
        self._table, self._scales = table, scales
        self._found = induce(scales, finder, counted_classes[table.target.codes])

        @cache
        def worded(bound: Bound) -> Condition:
            return scales[bound.scale].condition(bound.side, bound.rank)

        self._rules = [
            Rule(tuple(map(worded, bounds)), worded(conclusion), support, support / matches)
            for bounds, conclusion, support, matches in self._found
        ]

    def __len__(self) -> int:
        return len(self._rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._rules)

    def __getitem__(self, number: int) -> Rule:
        return self._rules[number]

    def __repr__(self) -> str:
        return self.page(most=20).text()

    def __str__(self) -> str:
        return self.page().text()

    def _repr_html_(self) -> str:
        return self.page(most=20)._repr_html_()

    @property
    def attributes(self) -> tuple[Name, ...]:
        """Those that some rule uses, which are all that new rows need have."""
        used = {condition.attribute for rule in self for condition in rule.conditions}
        return tuple(name for name in self._table.attributes if name in used)

    def page(self, most: int | None = None) -> Page:
        """The rules for reading: all of them, or the first `most`."""
        certain = sum(found.certain for found in self._found)
        rows = (
            (str(number), rule.support, rule.confidence, rule) for number, rule in enumerate(self)
        )
        title = Headline(f"{counted(len(self), 'rule')}, {certain:,} of them certain")
        header = "no.", "support", "confidence", "rule"
        return Page([title, *first_rows(rows, len(self), most, header)])

    def to_frame(self) -> pd.DataFrame:
        rows = [
            (
                rule.premise,
                str(rule.conclusion),
                len(rule.conditions),
                rule.support,
                rule.confidence,
            )
            for rule in self
        ]
        columns = ["if", "then", "length", "support", "confidence"]
        return pd.DataFrame(rows, pd.RangeIndex(len(rows), name="rule"), columns)

    def predict(self, frame: Any) -> "pd.Series[Any]":
        """The class of each row of a frame or table; None where the rules give no one class."""
        return pd.Series(self.explain(frame)["prediction"], name=self._table.decision)

    def explain(self, frame: Any) -> pd.DataFrame:
        """Each row's `prediction`, its `status`, and the numbers of the `rules` behind it.

        With a prediction, the status is `certain` or `uncertain`. Without, it is `no rule`,
        `conflict`, or `ambiguous` when at-least and at-most rules leave several classes. Rules
        that are not certain count only where the certain ones leave the class open.
        """
        finder = self._finder(frame)
        decision, rows = self._scales[-1], finder.count
        limits = np.array([[0], [len(decision) - 1]]).repeat(rows, axis=1)
        causes = np.full((2, rows), _NO_RULE)
        self._narrow(finder, limits, causes, np.ones(rows, np.bool_), certain=True)
        open_rows = limits[0] < limits[1]
        self._narrow(finder, limits, causes, open_rows, certain=False)
        low, high = limits
        cases = {
            "conflict": low > high,
            "certain": ~open_rows,
            "uncertain": low == high,
            "no rule": (causes == _NO_RULE).all(axis=0),
        }
        labels = [decision.condition(EQUAL, rank).value for rank in range(len(decision))]
        classes = objects([*labels, None])
        labelled = isinstance(frame, pd.DataFrame | Table)
        columns = {
            "prediction": pd.Series(classes[np.where(low == high, low, -1)], dtype=object),
            "status": np.select(list(cases.values()), list(cases), "ambiguous"),
            "rules": objects([tuple(sorted({*pair} - {_NO_RULE})) for pair in causes.T.tolist()]),
        }
        return pd.DataFrame(columns).set_axis(frame.index if labelled else pd.RangeIndex(rows))

    def _finder(self, frame: Any) -> RowFinder:
        names = self.attributes
        columns = dict(zip(names, self._table.conform(frame, names), strict=True))
        unused = np.empty(0, np.intp)
        places = [
            scale.places(columns[scale.column.name]) if scale.column.name in columns else unused
            for scale in self._scales
        ]
        return RowFinder(places, len(frame))

    def _narrow(
        self, finder: RowFinder, limits: Array, causes: Indices, among: Mask, certain: bool
    ) -> None:
        """Raise each row's lowest class and lower its highest, noting the rule that did it."""
        for number, rule in enumerate(self._found):
            checkpoint()
            if rule.certain != certain or not (firing := finder.meeting_all(rule.bounds)):
                continue
            rows = np.flatnonzero(finder.mask(firing) & among)
            _, side, rank = rule.conclusion
            for end, sign in enumerate((AT_LEAST, AT_MOST)):
                if side in (EQUAL, sign):
                    moved = rows[sign * limits[end, rows] < sign * rank]
                    limits[end, moved], causes[end, moved] = rank, number
