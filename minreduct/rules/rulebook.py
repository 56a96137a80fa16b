"""The rules of a table, and what they make of new rows."""

from collections.abc import Iterator
from typing import Any, overload

import numpy as np
import pandas as pd

from minreduct.auto.choice import Choice
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.rules.demands import Demands
from minreduct.rules.drafts import SCALE, UNKNOWN, Bound, Draft, Packed, place_of, rank_of
from minreduct.rules.firing import NO_RULE, Verdicts, fire
from minreduct.rules.induction import Induction
from minreduct.rules.rule import Condition, Rule
from minreduct.support.bits import Mask
from minreduct.support.display import Headline, Page, first_rows
from minreduct.support.names import Name, counted
from minreduct.support.runtime import OutOfTime, lazy
from minreduct.table import Table
from minreduct.table.column import objects


class Rules:
    """A sequence of `Rule`, as `Problem.rules` makes it.

    Rules that forgive come in the order of their support. Otherwise the certain ones come first.

    Attributes
    ----------
    complete : bool
        False if the time limit or Ctrl-C cut the list short.

    Examples
    --------
    >>> import pandas as pd
    >>> import minreduct as mr
    >>> frame = pd.DataFrame({"dose": range(100), "effect": ["no"] * 60 + ["yes"] * 40})
    >>> frame.loc[7, "effect"] = "yes"
    >>> rules = mr.Problem(mr.Table(frame, identifiers=[])).rules(min_confidence=0.9)
    >>> print(*rules, sep="\\n")
    if dose <= 59.5 then effect = no
    if dose > 59.5 then effect = yes
    >>> rules.predict(pd.DataFrame({"dose": [12, 59.7]})).tolist()
    ['no', 'yes']
    """

    def __init__(
        self,
        system: DecisionSystem,
        chosen: Mask,
        counted_classes: Mask,
        demands: Demands = Demands(),  # noqa: B008
        choice: Choice | None = None,
    ) -> None:
        self._table, self._demands, self.complete = system.table, demands, False
        self._conditions: dict[tuple[int, ...], Condition] = {}
        induction = Induction(system, chosen, counted_classes)
        try:
            induction.run(demands, choice)
            self.complete = True
        except OutOfTime:
            pass
        except KeyboardInterrupt:
            raise RulesInterrupted(self) from None
        finally:
            self._forgives, self._marks = induction.forgives, induction.marks
            self._scales, self._drafts = induction.finished()

    def __len__(self) -> int:
        return len(self._drafts)

    def __iter__(self) -> Iterator[Rule]:
        return map(self._worded, self._drafts)

    @overload
    def __getitem__(self, number: int) -> Rule: ...
    @overload
    def __getitem__(self, number: slice) -> list[Rule]: ...
    def __getitem__(self, number: int | slice) -> Rule | list[Rule]:
        if isinstance(number, slice):
            return list(map(self._worded, self._drafts[number]))
        return self._worded(self._drafts[number])

    def __repr__(self) -> str:
        return self.page(most=20).text()

    def __str__(self) -> str:
        return self.page().text()

    def _repr_html_(self) -> str:
        return self.page(most=20)._repr_html_()

    @lazy
    def attributes(self) -> tuple[Name, ...]:
        """Those that some rule uses, which are all that new rows need have."""
        scales = np.unique(Packed.of(self._drafts).bounds[:, SCALE])
        used = {self._scales[scale].column.name for scale in scales}
        return tuple(name for name in self._table.attributes if name in used)

    def page(self, most: int | None = None) -> Page:
        """The rules for reading: all of them, or the first `most`."""
        certain = sum(draft.support == draft.matches for draft in self._drafts)
        rows = (
            (str(number), rule.support, rule.confidence, rule) for number, rule in enumerate(self)
        )
        title = Headline(f"{counted(len(self), 'rule')}, {certain:,} of them certain")
        header = "no.", "support", "confidence", "rule"
        return Page([title, *first_rows(rows, len(self), most, header), *self._remarks()])

    def to_frame(self) -> pd.DataFrame:
        """A row for each rule: `if`, `then`, `length`, `support` and `confidence`."""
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
        return self._classes(frame, self._fire(frame))

    def explain(self, frame: Any) -> pd.DataFrame:
        """Each row's `prediction`, its `status`, and the numbers of the `rules` behind it.

        With a prediction, the status is `certain` or `uncertain`. Without, it is `no rule`,
        `conflict`, or `ambiguous` when at-least and at-most rules leave several classes. A rule
        does not count where it contradicts a more confident one.
        """
        verdicts = low, high, *causes = self._fire(frame)
        certain = np.array([*(draft.support == draft.matches for draft in self._drafts), True])
        cases = {
            "conflict": low > high,
            "certain": (low == high) & certain[causes[0]] & certain[causes[1]],
            "uncertain": low == high,
            "no rule": np.maximum(*causes) == NO_RULE,
        }
        pairs = zip(*(numbers.tolist() for numbers in causes), strict=True)
        return (
            self._classes(frame, verdicts)
            .to_frame("prediction")
            .assign(
                status=np.select(list(cases.values()), list(cases), "ambiguous"),
                rules=objects([tuple(sorted({*pair} - {NO_RULE})) for pair in pairs]),
            )
        )

    def _remarks(self) -> Iterator[str]:
        confidence, support = self._demands.min_confidence, self._demands.min_support
        if not self.complete:
            yield "Cut short: these are the rules so far, and some rows may have none."
        elif not self._drafts and (confidence or support > 1):
            yield "None was found with that confidence and support. Ask for less."
        elif not self._drafts and self._forgives:
            yield (
                "No conditions single out a class. For where each one gathers, give a low "
                "min_confidence (--min-confidence)."
            )
        elif self._marks is not None and (named := ~np.isnan(self._marks)).any():
            yield (
                f"They name a class for {named.mean():.1%} of the table's rows, and the right one "
                f"for {self._marks[named].mean():.1%} of those. Expect less on new rows."
            )
        has_exceptions = any(draft.confidence < 1 for draft in self._drafts)
        if self._forgives and confidence is None and has_exceptions:
            yield (
                "They allow exceptions, and keep only conditions that are more than chance. "
                "For certain rules, give a min_confidence (--min-confidence) of 1."
            )

    def _worded(self, draft: Draft) -> Rule:
        # On each scale, the lower bound comes first.
        bounds = sorted(map(tuple, draft.bounds.tolist()), key=lambda one: (one[0], -one[2]))
        conditions = tuple(map(self._condition, bounds))
        return Rule(conditions, self._condition(draft.conclusion), draft.support, draft.confidence)

    def _condition(self, bound: tuple[int, ...]) -> Condition:
        if bound not in self._conditions:
            self._conditions[bound] = self._scales[bound[SCALE]].condition(Bound(*bound))
        return self._conditions[bound]

    def _fire(self, frame: Any) -> Verdicts:
        columns = dict(
            zip(self.attributes, self._table.conform(frame, self.attributes), strict=True)
        )
        places = np.full((len(self._scales), len(frame)), UNKNOWN, np.int32)
        for cells, scale in zip(places, self._scales, strict=True):
            if scale.column.name in columns:
                cells[:] = scale.places(columns[scale.column.name])
        return fire(self._drafts, places, len(self._scales[-1]))

    def _classes(self, frame: Any, verdicts: Verdicts) -> "pd.Series[Any]":
        decision = self._scales[-1]
        places = map(place_of, range(len(decision)))
        labels = [decision.condition(Bound(-1, place, place)).value for place in places]
        ranks = np.where(verdicts.low == verdicts.high, rank_of(verdicts.low), -1)
        index = frame.index if isinstance(frame, pd.DataFrame | Table) else None
        return pd.Series(objects([*labels, None])[ranks], index, object, self._table.decision)


class RulesInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped the search for rules. `rules` has those so far."""

    def __init__(self, rules: Rules) -> None:
        super().__init__("the rules so far are in this exception's .rules")
        self.rules = rules
