"""What methods, verdicts and reports ask of a problem, be it a table's or a bare collection's."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

import pandas as pd

from minreduct.cover.cover import NO_COLLECTION, Cover
from minreduct.cover.oracle import Oracle
from minreduct.errors import MinreductError
from minreduct.formulation.terms import Terms
from minreduct.support.bits import Mask
from minreduct.support.names import Name, listing
from minreduct.support.runtime import lazy
from minreduct.table import Table


class Formulation(ABC):
    """Its problem never changes, so whatever holds one keeps to the problem as it was."""

    table: Table | None = None
    """As the user gave it."""
    asked_terms: Terms
    """On all attributes, where `terms` are on those that were not set aside."""
    checked: Mask | None = None
    """The cheapest candidate within the terms that `check` has found sufficient."""

    @property
    @abstractmethod
    def terms(self) -> Terms: ...

    @property
    @abstractmethod
    def oracle(self) -> Oracle: ...

    @property
    def posed_table(self) -> Table | None:
        """The table as the oracle sees it."""
        return None

    @lazy
    def cover(self) -> Cover:
        """The problem as solvers see it."""
        cover = self.terms.cover(self.oracle)
        if cover.monotone and not cover.allowed.all() and not self.oracle.sufficient(cover.allowed):
            raise self.impossible()
        return cover

    @lazy
    def paid_cover(self) -> Cover:
        """The problem with all that is free of charge taken, where more attributes can't hurt."""
        free = self.terms.free_of_charge
        takes = self.cover.monotone and free.any()
        return replace(self.cover, kept=self.cover.kept | free) if takes else self.cover

    def columns(self, chosen: Mask) -> tuple[Name, ...]:
        """The table's columns that some attributes stand for, in the table's order."""
        columns = self.terms.columns(chosen)
        if self.table is None or not self.terms.groups:
            return columns
        return tuple(filter(set(columns).__contains__, self.table.attributes))

    def remember(self, sufficient: Mask) -> None:
        terms = self.terms
        fits = not ((sufficient & ~terms.allowed) | (terms.kept & ~sufficient)).any()
        if fits and (self.checked is None or terms.cost(sufficient) < terms.cost(self.checked)):
            self.checked = sufficient

    def impossible(self) -> MinreductError:
        excluded = listing(self.terms.named(~self.terms.allowed))
        return MinreductError(
            f"No reduct is possible without {excluded}: {self.obstacle(self.terms.allowed)}. "
            "Exclude fewer attributes."
        )

    @property
    def has_sets(self) -> bool:
        """Whether there is a collection of discernibility sets. Saying so takes no work."""
        return True

    def require_sets(self) -> None:
        if not self.has_sets:
            raise MinreductError(NO_COLLECTION)

    def origin(self) -> dict[str, Any]:
        """The fields of a `Reduct` that say what problem it answers."""
        return {}

    @abstractmethod
    def core(self) -> Mask: ...

    @abstractmethod
    def quality(self, chosen: Mask) -> float: ...

    @abstractmethod
    def exceptions(self, chosen: Mask) -> pd.Index:
        """What a candidate gives up, as the user names it."""

    @abstractmethod
    def witness(self, chosen: Mask) -> tuple[Any, ...]:
        """What shows a candidate to be insufficient, as the user names it."""

    @abstractmethod
    def obstacle(self, chosen: Mask) -> str:
        """Why an insufficient candidate is so, as a clause."""
