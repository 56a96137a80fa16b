"""What every criterion provides."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from minreduct.discernibility.decision_system import DecisionSystem
from minreduct.discernibility.pair_oracle import PairOracle
from minreduct.discernibility.table_oracle import TableOracle
from minreduct.errors import MinreductError
from minreduct.models import Model
from minreduct.relations.relation import NOBODY
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.support.bits import Indices, Mask
from minreduct.table import Table


class Criterion(ABC):
    """Says which pairs of rows must stay told apart, and how much of that some attributes keep."""

    name: ClassVar[str]
    description: str
    """What it keeps, as a clause for the report."""
    by_class: ClassVar[bool] = False
    """It asks which other classes an object stays together with, not only whether any."""

    @abstractmethod
    def required_pairs(self, system: DecisionSystem) -> RequiredPairs: ...

    def requires(
        self, system: DecisionSystem, required: RequiredPairs, first: int, second: int
    ) -> bool:
        """Whether two rows, whose objects are a required pair, are what makes it one."""
        decisions = system.decisions
        x, y = system.objects.of_row[[first, second]]
        mine, theirs = decisions.of_row[[first, second]]
        if mine == theirs or (decisions.ordered and mine < theirs):
            return False
        words = required.own_words
        return words is None or bool(
            (decisions.codes[theirs] & required.forbidden[x, :words]).any()
            or (decisions.down_codes[mine] & required.marks[y, words:]).any()
        )

    def measure(self, system: DecisionSystem, required: RequiredPairs, chosen: Mask) -> float:
        """By default, the rows that are in no required pair that the attributes leave together."""
        settled = system.relation.partners(chosen, required)[0] == NOBODY
        return int(system.objects.counts @ settled)

    def weights(self, system: DecisionSystem) -> Indices:
        """What settling each object counts for in the significance heuristic."""
        return np.ones(len(system.objects), np.intp)

    def oracle(self, system: DecisionSystem, whole: PairOracle, quality: float) -> TableOracle:
        """The oracle at some quality, given the one that asks for every required pair."""
        return whole

    def check(self, table: Table, model: Model | None, quality: float) -> None:
        """Refuse, without any work, what it can't be combined with. None is the automatic model."""
        self.check_decision(table)
        if quality < 1:
            raise self._only_positive("quality below 1")
        if model is not None and not model.monotone:
            raise self._only_positive("a pseudo-label or co-occurrence model")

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
        """What a report should add about an answer."""
        return []

    def why_empty(self, system: DecisionSystem) -> str:
        """Why no attribute is needed though there are several classes, and what to try."""
        return (
            f"the criterion holds with none at all. Try preserving 'pairs', or {system.model.finer}"
        )

    def _only_positive(self, cause: str) -> MinreductError:
        return MinreductError(f"With {cause}, the criterion must be 'positive', not {self.name!r}.")
