"""What every criterion provides."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from minreduct.discernibility.approximate import Approximate, Guided
from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.errors import MinreductError
from minreduct.measures.counts import settled_rows
from minreduct.measures.table_measure import TableMeasure
from minreduct.models import Model
from minreduct.models.model import TOLERANCE
from minreduct.relations.relation import NOBODY
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Array, Indices, Mask, nonempty
from minreduct.support.names import counted
from minreduct.table import Column, Table

_CLASSES_SHOWN = 8
"""In a report: about as many as fill two lines."""


class Criterion(ABC):
    """Says which pairs of rows must stay told apart, and how much of that some attributes keep."""

    name: ClassVar[str]
    description: str
    """What it keeps, as a clause for the report."""
    exception_label: ClassVar[str] = "Given up"
    """What a report calls its exceptions."""
    by_class: ClassVar[bool] = False
    """It asks which other classes an object stays together with, not only whether any."""
    needs_blocks: ClassVar[bool] = False
    """It counts the classes in each block of identical rows, which only an equivalence has."""
    approximate: ClassVar[bool] = True
    """A quality below 1 has a meaning."""

    @abstractmethod
    def required_pairs(self, system: DecisionSystem) -> RequiredPairs: ...

    def requires(
        self, system: DecisionSystem, required: RequiredPairs, firsts: Indices, seconds: Indices
    ) -> Mask:
        """Of pairs of rows whose objects are a required pair, those that make it one."""
        decisions = system.decisions
        xs, ys = system.objects.of_row[firsts], system.objects.of_row[seconds]
        mine, theirs = decisions.of_row[firsts], decisions.of_row[seconds]
        differ = mine > theirs if decisions.ordered else mine != theirs
        if (words := required.own_words) is None:
            return differ
        return differ & (
            nonempty(decisions.codes[theirs] & required.forbidden[xs, :words])
            | nonempty(decisions.down_codes[mine] & required.marks[ys, words:])
        )

    def measured(self, system: DecisionSystem, required: RequiredPairs) -> TableMeasure:
        """By default, the rows that are in no required pair that the attributes leave together."""
        return settled_rows(system.relation, required, self.rows(system))

    def measure(self, system: DecisionSystem, required: RequiredPairs, chosen: Mask) -> float:
        return self.measured(system, required).value(chosen)

    def exceptions(self, system: DecisionSystem, required: RequiredPairs, chosen: Mask) -> Mask:
        """The table's rows that some attributes give up."""
        lost = system.relation.partners(chosen, required)[0] != NOBODY
        return (lost & (self.rows(system) > 0)).take(system.objects.of_row)

    def kept(
        self, system: DecisionSystem, required: RequiredPairs, chosen: Mask
    ) -> tuple[Array, Array]:
        """What each of the table's rows counts for, and how much of that some attributes keep."""
        had = (self.rows(system) > 0).take(system.objects.of_row)
        return had, had & ~self.exceptions(system, required, chosen)

    def rows(self, system: DecisionSystem) -> Indices:
        """How many of the rows that it looks after each object stands for."""
        return system.objects.counts

    def weights(self, system: DecisionSystem) -> Indices:
        """What settling each object counts for in the significance heuristic."""
        return np.ones(len(system.objects), np.intp)

    def oracle(self, system: DecisionSystem, whole: PairOracle, quality: float) -> TableOracle:
        """The oracle at some quality, given the one that asks for every required pair."""
        if quality == 1:
            return whole
        measure = self.measured(system, whole.required)
        slack = measure.slack(quality)
        if slack == measure.floor:  # too few rows for even one to be spared
            return Guided(whole, measure)
        return Approximate(whole, measure, slack)

    def check(self, table: Table, model: Model | None, quality: float) -> None:
        """Refuse, without any work, what it can't be combined with. None is the automatic model."""
        self.check_decision(table)
        if quality < 1 and not self.approximate:
            raise MinreductError(
                f"The criterion {self.name!r} has no quality below 1. Leave quality out, or "
                "preserve 'positive', 'pairs', 'granularity', 'majority' or 'entropy'."
            )
        if model is None:
            return
        if not model.monotone:
            raise self._only_positive("a pseudo-label or co-occurrence model")
        if model.graded:
            raise self._only_positive(f"the {model.name} model")
        if self.needs_blocks and not model.equivalence:
            raise MinreductError(
                f"The criterion {self.name!r} counts classes in blocks of identical rows, and the "
                f"{model.name} model has no blocks. Use the classical model, after binning any "
                "measurements, or preserve 'positive' or 'pairs'."
            )

    def check_decision(self, table: Table) -> None:
        if table.target is None:
            raise MinreductError(
                f"With the criterion {self.name!r}, the table must have a decision."
            )

    def for_classes(self, classes: tuple[Any, ...]) -> "Criterion":
        """The criterion for only some classes' rows, if that has a meaning."""
        raise self._only_positive("classes")

    def counted_classes(self, table: Table) -> Mask:
        """The levels of the decision whose rows it looks after."""
        return np.ones(0 if table.target is None else len(table.target.levels), np.bool_)

    def remarks(
        self, system: DecisionSystem, required: RequiredPairs, chosen: Mask, quality: float
    ) -> list[str]:
        """What a report should add about an answer. A rare class can pay the whole allowance."""
        if quality == 1 or not system.model.monotone:
            return []
        had, kept = self.kept(system, required, chosen)
        lost = np.count_nonzero(kept < had - TOLERANCE)
        label = "Less certain" if system.model.graded else self.exception_label
        remark = f"{label}: {lost:,} of {counted(int(np.count_nonzero(had)), 'row')}."
        if (target := system.table.target) is None or not lost:
            return [remark]
        return [f"{remark} Kept in each class: {_class_shares(target, had, kept)}."]

    def why_empty(self, system: DecisionSystem) -> str:
        """Why no attribute is needed though there are several classes, and what to try."""
        return (
            f"the criterion holds with none at all. Try preserving 'pairs', or {system.model.finer}"
        )

    def _only_positive(self, cause: str) -> MinreductError:
        return MinreductError(f"With {cause}, the criterion must be 'positive', not {self.name!r}.")


def _class_shares(target: Column, had: Array, kept: Array) -> str:
    """The hardest hit first."""
    had, kept = (np.bincount(target.codes, rows, len(target.levels)) for rows in (had, kept))
    classes = sorted(np.flatnonzero(had).tolist(), key=lambda code: kept[code] / had[code])
    shares = [
        f"{target.text(code)} {int(100 * kept[code] / had[code] + TOLERANCE)}% "
        f"({round(kept[code], 1):,.15g} of {round(had[code], 1):,.15g})"
        for code in classes[:_CLASSES_SHOWN]
    ]
    if more := len(classes[_CLASSES_SHOWN:]):
        shares.append(f"and no less in the other {more:,}")
    return ", ".join(shares)
