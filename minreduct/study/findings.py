"""What a validation found, as figures and in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from minreduct.results.reduct import Reduct
from minreduct.study.classifiers import CLASSIFIERS
from minreduct.study.scores import SCORES, beats_guessing
from minreduct.study.tabulation import records, span
from minreduct.study.trials import BASELINES
from minreduct.support.display import Block, Grid, Headline, Page, first_rows, joined
from minreduct.support.names import Name, counted

_MOST_SHOWN = 15
"""Attributes, so that the page fits a screen."""
_WEAK = 0.6
"""A ROC AUC below this is called weak, however sure. A chosen figure."""
_TITLES = {"all": "all attributes", "majority": "majority guess", "named": "your attributes"}
_HOW = {
    "reduct": "with the reduct found anew in each of",
    "named": "with your attributes in each of",
    "rules": "with the rules made anew in each of",
}


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    """The result of `validate`. It prints as a page.

    Attributes
    ----------
    scores : DataFrame
        A row for each answer and classifier: the mean `accuracy`, `balanced_accuracy` and
        `roc_auc`, each with its standard deviation over the folds (`_sd`); `chance_sd`, which is
        that of the mean ROC AUC under guessing; the `coverage`; and the number of `folds`.
    choices : tuple
        The attributes that each fold chose.
    reducts : tuple of Reduct
        One from each fold's training rows, if reducts were sought.
    minimum : Reduct or None
        The exact solver's answer on the whole table.
    shuffled : tuple of Reduct
        The same with the decision shuffled.
    notes : tuple of str
        What was sampled, or left unfinished.
    interrupted : bool
        Ctrl-C cut it short.

    Examples
    --------
    >>> import minreduct as mr, pandas as pd
    >>> frame = pd.DataFrame({"a": [0, 0, 0, 1] * 10, "d": ["no", "no", "no", "yes"] * 10})
    >>> mr.validate(frame, classifiers="knn").balanced_accuracy.loc["knn"].to_dict()
    {'reduct': 1.0, 'all': 1.0, 'majority': 0.5}
    """

    scores: pd.DataFrame
    choices: tuple[tuple[Name, ...], ...]
    reducts: tuple[Reduct, ...]
    minimum: Reduct | None
    shuffled: tuple[Reduct, ...]
    notes: tuple[str, ...] = ()
    interrupted: bool = False

    @property
    def accuracy(self) -> pd.DataFrame:
        """The share of held-out rows that were right, by classifier and answer."""
        return self._by_classifier("accuracy")

    @property
    def balanced_accuracy(self) -> pd.DataFrame:
        """The mean of that share over the classes, so that a rare one counts as much as any."""
        return self._by_classifier("balanced_accuracy")

    @property
    def roc_auc(self) -> pd.DataFrame:
        """How often a row outranks one of another class in the votes for its own."""
        return self._by_classifier("roc_auc")

    @property
    def chosen(self) -> "pd.Series[int]":
        """In how many folds each attribute was chosen, the commonest first."""
        counts: Counter[Name] = Counter(name for choice in self.choices for name in choice)
        index = pd.Index(list(counts), name="attribute", tupleize_cols=False)
        series = pd.Series(list(counts.values()), index, int, "folds")
        return series.sort_values(ascending=False, kind="stable")

    @property
    def predicts(self) -> bool | None:
        """Whether the answer's ROC AUC beats guessing. None if there are too few rows to tell."""
        return beats_guessing(self._own)

    @property
    def may_be_chance(self) -> bool | None:
        """It does not predict, and some shuffle needs no more. None where that is left open."""
        return False if self.predicts else self._matched_by_chance

    def to_dict(self) -> dict[str, Any]:
        """The same as plain data."""

        def bounds(reduct: Reduct) -> dict[str, Any]:
            return {key: getattr(reduct, key) for key in ("size", "cost", "lower_bound", "optimal")}

        def plain(frame: pd.DataFrame) -> Any:
            return frame.astype(object).where(frame.notna(), None).to_dict("index")

        folds = [{"attributes": list(one), "size": len(one)} for one in self.choices]
        for fold, reduct in zip(folds, self.reducts, strict=False):
            fold |= bounds(reduct)
        return {
            **{name: plain(self._by_classifier(name)) for name in SCORES},
            "scores": records(self.scores.reset_index()),
            "predicts": self.predicts,
            "folds": folds,
            "chosen": {str(name): int(count) for name, count in self.chosen.items()},
            "minimum": self.minimum and bounds(self.minimum),
            "shuffled": [bounds(one) for one in self.shuffled],
            "may_be_chance": self.may_be_chance,
            "notes": list(self.notes),
        }

    def page(self) -> Page:
        """The findings for reading."""
        parts = self._table(), self._verdict(), self._stability(), self._chance(), self.notes
        return Page([block for part in map(list, parts) if part for block in ("", *part)][1:])

    def __repr__(self) -> str:
        return self.page().text()

    def _repr_html_(self) -> str:
        return self.page()._repr_html_()

    @property
    def _answers(self) -> pd.Index:
        return self.scores.index.get_level_values("answer")

    @property
    def _own(self) -> pd.DataFrame:
        return self.scores[~self._answers.isin(BASELINES)]

    @property
    def _matched_by_chance(self) -> bool | None:
        if self.minimum is None or not self.shuffled:
            return None
        if any(one.cost <= self.minimum.lower_bound for one in self.shuffled):
            return True
        return False if all(one.lower_bound > self.minimum.cost for one in self.shuffled) else None

    def _by_classifier(self, score: str) -> pd.DataFrame:
        columns: dict[Any, dict[str, float]] = {}
        for row in self.scores.reset_index().to_dict("records"):
            columns.setdefault(row["answer"], {})[row["classifier"]] = row[score]
        return pd.DataFrame(columns).rename_axis("classifier")

    def _table(self) -> Iterator[Block]:
        how = _HOW.get(self._answers[0], "with the frontier found anew in each of")
        yield Headline(f"Held-out accuracy, {how} {counted(len(self.choices), 'fold')}")
        lines, last = [], None
        for row in records(self.scores.reset_index()):
            answer, judge = row["answer"], CLASSIFIERS.get(row["classifier"], "")
            if answer != "majority" or answer != last:
                title = "" if answer == last else _title(answer)
                figures = (_figure(row, score) for score in SCORES)
                lines.append([title, "" if answer == "majority" else judge, *figures])
            last = answer
        yield Grid(lines, ("", "", *SCORES.values()), indent=2)
        yield "Balanced accuracy counts each class alike. ± is the standard deviation over folds."

    def _verdict(self) -> Iterator[Block]:
        if self.predicts is None:
            yield Headline("There are too few rows, or classes, to tell this from guessing.")
        else:
            best = max(records(self._own), key=lambda row: row["roc_auc"] or 0)
            figure = f"ROC AUC up to {best['roc_auc']:.2f}"
            if not self.predicts:
                chance = f"which chance can give on these rows (0.50 ± {best['chance_sd']:.2f})"
                why = f"{figure}, {chance}" if best["chance_sd"] else "all rows get the same vote"
                yield Headline(f"No better than guessing: {why}.")
                if beats_guessing(self.scores[self._answers == "all"]):
                    yield "All attributes together do predict, so this answer misses what matters."
            else:
                weakly = ", but weakly" if best["roc_auc"] < _WEAK else ""
                yield Headline(f"It predicts{weakly}: {figure}, where guessing has 0.50.")
                guess = self.scores["accuracy"][self._answers == "majority"].max()
                if self._own["accuracy"].max() <= guess:
                    yield "Yet it is right no more often than always naming the commonest class."
        if self._answers[0] == "rules":
            accuracy, coverage = self.scores.iloc[0][["accuracy", "coverage"]]
            right = f", and are right on {accuracy / coverage:.1%} of those" if coverage else ""
            rest = " The other rows count as wrong." if coverage < 1 else ""
            yield f"The rules cover {coverage:.1%} of the held-out rows{right}.{rest}"

    def _stability(self) -> Iterator[Block]:
        if self._answers[0] == "named":
            yield "If you chose them by looking at these same rows, the scores are too kind."
        if not (self.reducts or self._answers.isin(["reduct", "enough"]).any()):
            return
        unproved, chosen = sum(not one.optimal for one in self.reducts), self.chosen
        doubt = f" ({unproved} not proved minimum)" if unproved else ""
        what = "Sizes that were enough" if "enough" in self._answers else "Sizes"
        yield Headline(f"{what} in the folds: {joined(map(len, self.choices))}{doubt}")
        lines = ([f"{count} of {len(self.choices)}", str(name)] for name, count in chosen.items())
        yield from first_rows(lines, len(chosen), _MOST_SHOWN, ("chosen in", "attribute"))

    def _chance(self) -> Iterator[Block]:
        if self.minimum is None or not self.shuffled:
            return
        if self.predicts and not any(one.size for one in self.shuffled):
            yield "With shuffled labels, no attribute is chosen at all."
            return
        least, *shuffled = (
            span(one.lower_bound, one.cost) for one in (self.minimum, *self.shuffled)
        )
        priced = any(one.cost != one.size for one in (self.minimum, *self.shuffled))
        what = "Least cost" if priced else "Minimum"
        yield Headline(f"{what}: {least}. With shuffled labels: {joined(shuffled)}.")
        if self._matched_by_chance is False:
            yield "Random labels need more, so the table has structure that they lack."
        elif self.predicts:
            yield "Here the size alone shows nothing: the held-out scores are the evidence."
        elif self.may_be_chance:
            yield "Random labels need no more, so it may be chance."
        else:
            yield "The bounds overlap. A longer time limit would tell whether it is chance."


def _title(answer: Any) -> str:
    return _TITLES.get(answer, answer) if isinstance(answer, str) else f"best {answer}"


def _figure(row: dict[str, Any], score: str) -> str:
    mean, deviation = row[score], row[f"{score}_sd"]
    if mean is None:
        return "-"
    if score == "roc_auc":
        return f"{mean:.3f}" + ("" if deviation is None else f" ± {deviation:.3f}")
    return f"{mean:6.1%}" + ("" if deviation is None else f" ± {100 * deviation:.1f}")
